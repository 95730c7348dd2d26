#include "core/openie/compose.h"

#include <algorithm>
#include <numeric>

namespace ielm {
namespace {

// A coordination that would take one anchor past this many triples stays whole.
constexpr size_t kMostPerAnchor = 100;

enum EvidenceIndex {
  kBias,
  kSalience,
  kQuality,
  kFit,
  kWasSplit,
  kLaterConjunct,
  kImplied,
  kDerived
};

bool holds(const Words& words, int word) {
  return std::binary_search(words.begin(), words.end(), word);
}

template <typename Test>
void drop_if(Words& words, const Test& test) {
  words.erase(std::remove_if(words.begin(), words.end(), test), words.end());
}

Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

class Composer {
 public:
  Composer(const Labelled& sentence, const ComposeOptions& options)
      : sentence_(sentence), options_(options) {}

  std::vector<Fact> run() {
    for (int anchor = sentence_.own_first; anchor < sentence_.own_last; ++anchor) {
      if (sentence_.words[anchor].role != kAnchor) continue;
      for (Fact& fact : distribute(read(anchor))) {
        tidy(fact);
        if (options_.binary) {
          for (Fact& part : binary_parts(fact)) keep(std::move(part));
        } else {
          keep(std::move(fact));
        }
      }
    }
    return std::move(facts_);
  }

 private:
  const uint8_t* row(int anchor) const {
    return sentence_.cells + int64_t{anchor} * sentence_.size;
  }
  int spelling(int word) const { return sentence_.tokens[word].spelling; }
  int tag(int word) const { return sentence_.words[word].tag; }

  std::vector<Argument> segments(int anchor) const {
    std::vector<Argument> found;
    const uint8_t* cells = row(anchor);
    for (int word = 0, previous = kNone; word < sentence_.size; ++word) {
      const int label = cells[word] & kLabelMask;
      if (label != kNone) {
        if (label != previous || cells[word] & kStarts) {
          found.push_back({{}, label, (cells[word] & kClause) != 0});
        }
        found.back().words.push_back(word);
      }
      previous = label;
    }
    return found;
  }

  Fact read(int anchor) const {
    const Word& word = sentence_.words[anchor];
    Fact fact{};
    fact.anchor = anchor;
    fact.implied = word.implied;
    fact.modality = asks(anchor) ? int{kQuestion} : int{word.modality};
    fact.negated = word.negated;
    fact.evidence = {1, std::min(word.salience, 6.f), word.quality,
                     -std::sqrt(std::max(-word.fit, 0.f))};
    fact.evidence[kImplied] = word.implied != 0;
    for (Argument& segment : segments(anchor)) {
      if (segment.label == kAttribution) {
        if (fact.attribution.empty()) fact.attribution = segment.words;
      } else if (segment.label >= kTime) {
        fact.qualifiers.push_back(std::move(segment));
      } else {
        Argument& slot = segment.label == kSubject    ? fact.subject
                         : segment.label == kRelation ? fact.relation
                                                      : fact.object;
        // Where the model wavers between two subjects, the one nearer to the anchor stands.
        if (segment.label == kSubject && !slot.words.empty() &&
            std::min(slot.words.size(), segment.words.size()) == 1 &&
            segment.words[0] > slot.words.back() + 1) {
          if (segment.words[0] > anchor) continue;
          slot.words.clear();
        }
        if (slot.words.empty()) slot.clause = segment.clause;
        slot.words = joined(std::move(slot.words), segment.words);
      }
    }
    if (fact.object.words.empty() && !fact.qualifiers.empty()) promote_qualifier(fact);
    guard_negation(fact);
    return fact;
  }

  // The first qualifier after the anchor, or else the last one, stands in for a missing object.
  static void promote_qualifier(Fact& fact) {
    const auto chosen = std::find_if(fact.qualifiers.begin(), fact.qualifiers.end() - 1,
                                     [&](const Argument& q) { return q.words[0] > fact.anchor; });
    fact.object = std::move(*chosen);
    fact.qualifiers.erase(chosen);
  }

  // Whether the anchor's sentence ends in a question mark that is not a quotation's own.
  bool asks(int anchor) const {
    bool quoted = false;
    for (int word = anchor; word < sentence_.size && spelling(word) != kFullStop; ++word) {
      if (spelling(word) == kQuote || spelling(word) == kOpening || spelling(word) == kClosing) {
        quoted = !quoted;
      }
      if (spelling(word) == kQuestionMark && (!quoted || word + 1 == sentence_.size)) return true;
    }
    return false;
  }

  // Whatever the model says, a "not" in the relation or right before one of its words negates.
  void guard_negation(Fact& fact) const {
    Words& relation = fact.relation.words;
    for (size_t index = 0; index < relation.size(); ++index) {
      const int before = relation[index] - 1;
      if (before >= 0 && relation[index] <= fact.anchor && spelling(before) == kNegator &&
          (row(fact.anchor)[before] & kLabelMask) == kNone) {
        relation.insert(relation.begin() + static_cast<ptrdiff_t>(index++), before);
      }
    }
    for (int word : relation) fact.negated |= spelling(word) == kNegator;
  }

  static Argument* slot_holding(Fact& fact, int word) {
    for (Argument* slot : {&fact.subject, &fact.relation, &fact.object}) {
      if (holds(slot->words, word)) return slot;
    }
    for (Argument& qualifier : fact.qualifiers) {
      if (holds(qualifier.words, word)) return &qualifier;
    }
    return nullptr;
  }

  std::vector<Argument> conjuncts_of(int coordinator) const {
    std::vector<Argument> found;
    for (Argument& segment : segments(coordinator)) {
      const int before = segment.words[0] - 1;
      if (!found.empty() && found.back().words.back() == before - 1 &&
          spelling(before) == kJoiner) {
        found.back().words = joined(joined(found.back().words, {before}), segment.words);
      } else {
        found.push_back(std::move(segment));
      }
    }
    return found;
  }

  // A fact for each choice of conjuncts. Wider coordinations go first, as they hold the others.
  std::vector<Fact> distribute(Fact whole) const {
    std::vector<std::pair<int, std::vector<Argument>>> lists;
    for (int word = 0; word < sentence_.size; ++word) {
      if (sentence_.words[word].role != kCoordinator || !(row(whole.anchor)[word] & kSplits))
        continue;
      if (spelling(word) == kJoiner) continue;
      std::vector<Argument> conjuncts = conjuncts_of(word);
      if (conjuncts.size() > 1 && conjuncts.front().words.back() < word &&
          conjuncts.back().words.front() > word) {
        lists.emplace_back(word, std::move(conjuncts));
      }
    }
    const auto width = [](const auto& list) {
      return list.second.back().words.back() - list.second.front().words.front();
    };
    std::stable_sort(lists.begin(), lists.end(),
                     [&](const auto& a, const auto& b) { return width(a) > width(b); });
    std::vector<Fact> facts{std::move(whole)};
    for (const auto& [coordinator, conjuncts] : lists) {
      if (facts.size() * conjuncts.size() > kMostPerAnchor) continue;
      std::vector<Fact> next;
      for (Fact& fact : facts) split(std::move(fact), coordinator, conjuncts, next);
      facts = std::move(next);
    }
    return facts;
  }

  static void split(Fact fact, int coordinator, const std::vector<Argument>& conjuncts,
                    std::vector<Fact>& out) {
    std::vector<const Words*> inside;
    if (const Argument* slot = slot_holding(fact, coordinator)) {
      for (const Argument& conjunct : conjuncts) {
        if (holds(slot->words, conjunct.words.front()) ||
            holds(slot->words, conjunct.words.back())) {
          inside.push_back(&conjunct.words);
        }
      }
    }
    if (inside.size() < 2) return out.push_back(std::move(fact));
    const int first = inside.front()->front(), last = inside.back()->back();
    for (const Words* conjunct : inside) {
      Fact& part = out.emplace_back(fact);
      drop_if(slot_holding(part, coordinator)->words,
              [&](int word) { return word >= first && word <= last && !holds(*conjunct, word); });
      part.evidence[kWasSplit] = 1;
      if (conjunct != inside.front()) part.evidence[kLaterConjunct] = 1;
    }
  }

  void tidy(Fact& fact) const {
    for (Argument* slot : {&fact.subject, &fact.relation, &fact.object}) tidy(slot->words);
    tidy(fact.attribution);
    for (Argument& qualifier : fact.qualifiers) tidy(qualifier.words);
    auto& all = fact.qualifiers;
    all.erase(
        std::remove_if(all.begin(), all.end(), [](const Argument& q) { return q.words.empty(); }),
        all.end());
  }

  void tidy(Words& words) const {
    trim(words);
    const auto apostrophe = [&](int word) { return spelling(word) == kApostrophe; };
    if (std::count_if(words.begin(), words.end(), apostrophe) == 1) {
      const int first = words.front(), last = words.back();
      drop_if(words, [&](int word) { return apostrophe(word) && (word == first || word == last); });
    }
    balance(words, kOpening, kClosing);
    balance(words, kQuote, kQuote);
    const auto opens = [&](int word) { return spelling(word) == kOpening; };
    if (std::count_if(words.begin(), words.end(), opens) == 1 && opens(words.front()) &&
        spelling(words.back()) == kClosing) {
      words = Words(words.begin() + 1, words.end() - 1);
    }
    trim(words);
    const auto mark = [&](int word) {
      return spelling(word) >= kSeparator && spelling(word) <= kQuote;
    };
    if (std::all_of(words.begin(), words.end(), mark)) words.clear();
  }

  void trim(Words& words) const {
    const auto loose = [&](int word) {
      return spelling(word) == kSeparator || spelling(word) == kQuestionMark ||
             spelling(word) == kFullStop || spelling(word) == kConjunction;
    };
    while (!words.empty() && loose(words.back())) words.pop_back();
    words.erase(words.begin(), std::find_if_not(words.begin(), words.end(), loose));
  }

  // A mark without its partner takes it from just outside the slot, or else is dropped.
  void balance(Words& words, int opening, int closing) const {
    Words open, stray;
    for (int word : words) {
      if (spelling(word) == closing && !open.empty()) {
        open.pop_back();
      } else if (spelling(word) == opening) {
        open.push_back(word);
      } else if (spelling(word) == closing) {
        stray.push_back(word);
      }
    }
    if (open.empty() && stray.empty()) return;
    const int before = words.front() - 1, after = words.back() + 1;
    Words& closers = opening == closing ? open : stray;
    if (!open.empty() && open.back() != words.back() && after < sentence_.size &&
        spelling(after) == closing) {
      open.pop_back();
      words.push_back(after);
    } else if (!closers.empty() && closers.front() != words.front() && before >= 0 &&
               spelling(before) == opening) {
      closers.erase(closers.begin());
      words.insert(words.begin(), before);
    }
    drop_if(words, [&](int word) { return holds(open, word) || holds(stray, word); });
  }

  // Takes the prepositions off the front of an argument.
  Words take_lead(Words& words) const {
    if (words.empty()) return {};
    const auto rest = std::find_if(words.begin(), words.end() - 1, [&](int word) {
      return tag(word) != kPreposition && tag(word) != kPhraseTail;
    });
    const Words lead(words.begin(), rest);
    words.erase(words.begin(), rest);
    return lead;
  }

  // Cuts an argument back to its first noun phrase, and returns a prepositional phrase that
  // followed it.
  Words take_tail(Argument& argument, bool cut_phrases) const {
    Words& words = argument.words;
    if (argument.clause || words.empty()) return {};
    const auto cut = std::find_if(words.begin() + 1, words.end(), [&](int word) {
      return tag(word) == kClauseTail || (cut_phrases && tag(word) == kPhraseTail);
    });
    Words tail;
    if (cut != words.end() && tag(*cut) == kPhraseTail) tail.assign(cut, words.end());
    words.erase(cut, words.end());
    tidy(words);
    return tail;
  }

  // Makes `argument` the object of `fact`, and goes on through the phrases that hang on it.
  // Returns the fact with the argument's first noun phrase.
  Fact attach(Fact fact, Argument argument, std::vector<Fact>& out) const {
    fact.relation.words = joined(std::move(fact.relation.words), take_lead(argument.words));
    const Words tail = take_tail(argument, true);
    fact.object = std::move(argument);
    out.push_back(fact);
    if (!tail.empty()) attach(absorbing_object(fact), {tail}, out);
    return fact;
  }

  static Fact absorbing_object(Fact fact) {
    fact.relation.words = joined(std::move(fact.relation.words), fact.object.words);
    fact.evidence[kDerived] = 1;
    return fact;
  }

  std::vector<Fact> binary_parts(Fact fact) const {
    std::vector<Fact> parts;
    const std::vector<Argument> qualifiers = std::move(fact.qualifiers);
    fact.qualifiers.clear();
    take_tail(fact.subject, false);
    const Fact core = attach(fact, fact.object, parts);
    for (const Argument& qualifier : qualifiers) {
      const bool adverb =
          tag(qualifier.words.back()) == kAdverb && tag(qualifier.words[0]) != kPreposition;
      if (!core.object.clause && !qualifier.clause && !adverb) {
        attach(absorbing_object(core), qualifier, parts);
      }
    }
    return parts;
  }

  bool same_text(const Words& one, const Words& other) const {
    return std::equal(one.begin(), one.end(), other.begin(), other.end(), [&](int a, int b) {
      return sentence_.tokens[a].form == sentence_.tokens[b].form;
    });
  }

  static Words arguments(const Fact& fact) {
    Words words = fact.object.words;
    for (const Argument& qualifier : fact.qualifiers)
      words = joined(std::move(words), qualifier.words);
    std::sort(words.begin(), words.end());
    return words;
  }

  // Whether `fact` says nothing that `other` does not.
  bool repeats(const Fact& fact, const Fact& other) const {
    if (!same_text(fact.subject.words, other.subject.words) ||
        !same_text(fact.relation.words, other.relation.words) || fact.negated != other.negated ||
        fact.modality != other.modality || !same_text(fact.attribution, other.attribution) ||
        (fact.relation.words.empty() && fact.implied != other.implied)) {
      return false;
    }
    const Words few = arguments(fact), many = arguments(other);
    return same_text(few, many) || std::includes(many.begin(), many.end(), few.begin(), few.end());
  }

  void keep(Fact fact) {
    if (fact.subject.words.empty() || fact.object.words.empty()) return;
    if (fact.relation.words.empty() && fact.implied == 0) return;
    const double logit = std::inner_product(fact.evidence.begin(), fact.evidence.end(),
                                            options_.weights.begin(), 0.0);
    fact.confidence = 1 / (1 + std::exp(-logit));
    if (fact.confidence < options_.threshold) return;
    for (Fact& other : facts_) {
      if (repeats(fact, other)) return;
      if (repeats(other, fact)) {
        other = std::move(fact);
        return;
      }
    }
    facts_.push_back(std::move(fact));
  }

  const Labelled& sentence_;
  const ComposeOptions& options_;
  std::vector<Fact> facts_;
};

}  // namespace

std::vector<Fact> compose(const Labelled& sentence, const ComposeOptions& options) {
  return Composer(sentence, options).run();
}

}  // namespace ielm
