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

// A coordinator, and its conjuncts.
using List = std::pair<int, std::vector<Argument>>;

class Composer {
 public:
  Composer(const Labelled& sentence, const ComposeOptions& options)
      : sentence_(sentence), options_(options) {}

  std::vector<Triple> run() {
    for (int anchor = sentence_.own_first; anchor < sentence_.own_last; ++anchor) {
      if (sentence_.words[anchor].role != kAnchor) continue;
      for (Triple& triple : distribute(read(anchor))) {
        tidy(triple);
        if (options_.binary) {
          for (Triple& part : binary_parts(triple)) keep(std::move(part));
        } else {
          keep(std::move(triple));
        }
      }
    }
    return std::move(triples_);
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

  Triple read(int anchor) const {
    const Word& word = sentence_.words[anchor];
    Triple triple{};
    triple.anchor = anchor;
    triple.implied = word.implied;
    // Format 1 parses nothing, so each of its anchors counts as a main verb.
    const bool main = word.dep == Dep::kRoot || word.dep == Dep::kDep;
    triple.modality = main && asks(anchor) ? int{kQuestion} : int{word.modality};
    triple.negated = word.negated;
    triple.evidence = {1, std::min(word.salience, 6.f), word.quality,
                       -std::sqrt(std::max(-word.fit, 0.f))};
    triple.evidence[kImplied] = word.implied != 0;
    for (Argument& segment : segments(anchor)) {
      if (segment.label == kAttribution) {
        if (triple.attribution.empty()) triple.attribution = segment.words;
      } else if (segment.label >= kTime) {
        triple.qualifiers.push_back(std::move(segment));
      } else {
        Argument& slot = segment.label == kSubject    ? triple.subject
                         : segment.label == kRelation ? triple.relation
                                                      : triple.object;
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
    if (triple.object.words.empty() && !triple.qualifiers.empty()) promote_qualifier(triple);
    guard_negation(triple);
    return triple;
  }

  // The first qualifier after the anchor, or else the last one, stands in for a missing object.
  static void promote_qualifier(Triple& triple) {
    const auto chosen = std::find_if(triple.qualifiers.begin(), triple.qualifiers.end() - 1,
                                     [&](const Argument& q) { return q.words[0] > triple.anchor; });
    triple.object = std::move(*chosen);
    triple.qualifiers.erase(chosen);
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
  void guard_negation(Triple& triple) const {
    Words& relation = triple.relation.words;
    for (size_t index = 0; index < relation.size(); ++index) {
      const int before = relation[index] - 1;
      if (before >= 0 && relation[index] <= triple.anchor && spelling(before) == kNegator &&
          (row(triple.anchor)[before] & kLabelMask) == kNone) {
        relation.insert(relation.begin() + static_cast<ptrdiff_t>(index++), before);
      }
    }
    for (int word : relation) triple.negated |= spelling(word) == kNegator;
  }

  static Argument* slot_holding(Triple& triple, int word) {
    for (Argument* slot : {&triple.subject, &triple.relation, &triple.object}) {
      if (holds(slot->words, word)) return slot;
    }
    for (Argument& qualifier : triple.qualifiers) {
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

  // A triple for each choice of conjuncts. Wider coordinations go first, as they hold the others.
  std::vector<Triple> distribute(Triple whole) const {
    std::vector<List> lists;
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
    const auto unpaired = [&](const auto& list) { return !sentence_.words[list.first].paired; };
    const auto paired = std::stable_partition(lists.begin(), lists.end(), unpaired);
    std::vector<Triple> triples = pair_off(std::move(whole), {paired, lists.end()});
    for (auto list = lists.begin(); list != paired; ++list) {
      if (triples.size() * list->second.size() > kMostPerAnchor) continue;
      std::vector<Triple> next;
      for (Triple& triple : triples) split(std::move(triple), list->first, list->second, next);
      triples = std::move(next);
    }
    return triples;
  }

  // "A and B joined X and Y, respectively". Lists that cannot be paired off stay whole.
  std::vector<Triple> pair_off(Triple whole, const std::vector<List>& lists) const {
    if (lists.size() < 2) return {std::move(whole)};
    const size_t count = lists[0].second.size();
    std::vector<Triple> triples(count, whole), parts;
    for (const auto& [coordinator, conjuncts] : lists) {
      for (size_t index = 0; index < count; ++index) {
        parts.clear();
        split(triples[index], coordinator, conjuncts, parts);
        if (parts.size() != count) return {std::move(whole)};
        triples[index] = std::move(parts[index]);
      }
    }
    return triples;
  }

  void split(Triple triple, int coordinator, const std::vector<Argument>& conjuncts,
             std::vector<Triple>& out) const {
    std::vector<const Words*> inside;
    if (const Argument* slot = slot_holding(triple, coordinator)) {
      for (const Argument& conjunct : conjuncts) {
        if (holds(slot->words, conjunct.words.front()) ||
            holds(slot->words, conjunct.words.back())) {
          inside.push_back(&conjunct.words);
        }
      }
    }
    if (inside.size() < 2) return out.push_back(std::move(triple));
    const int first = inside.front()->front(), last = inside.back()->back();
    const auto announces = [&](int word) {  // "both"
      return sentence_.words[word].dep == Dep::kPreconj && word >= first - 3 && word <= first;
    };
    for (const Words* conjunct : inside) {
      Triple& part = out.emplace_back(triple);
      drop_if(slot_holding(part, coordinator)->words, [&](int word) {
        return (word >= first && word <= last && !holds(*conjunct, word)) || announces(word);
      });
      part.evidence[kWasSplit] = 1;
      if (conjunct != inside.front()) part.evidence[kLaterConjunct] = 1;
    }
  }

  void tidy(Triple& triple) const {
    for (Argument* slot : {&triple.subject, &triple.relation, &triple.object}) tidy(slot->words);
    tidy(triple.attribution);
    for (Argument& qualifier : triple.qualifiers) tidy(qualifier.words);
    auto& all = triple.qualifiers;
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

  bool essential(int word) const { return sentence_.words[word].essential != 0; }
  bool set_off(int word) const {
    return spelling(word) == kOpening || spelling(word - 1) == kSeparator ||
           spelling(word - 1) == kOpening;
  }

  // Cuts an argument at the first tail that `may_cut` allows, and returns the tail if it is a
  // prepositional phrase.
  template <typename Test>
  Words take_tail(Argument& argument, const Test& may_cut) const {
    Words& words = argument.words;
    if (argument.clause || words.empty()) return {};
    const auto cut = std::find_if(words.begin() + 1, words.end(), [&](int word) {
      return (tag(word) == kClauseTail || tag(word) == kPhraseTail) && may_cut(word);
    });
    Words tail;
    if (cut != words.end() && tag(*cut) == kPhraseTail) tail.assign(cut, words.end());
    words.erase(cut, words.end());
    tidy(words);
    return tail;
  }

  // Makes `argument` the object of `triple`, and goes on through the phrases that hang on it.
  // Returns the triple with the argument's first noun phrase.
  Triple attach(Triple triple, Argument argument, std::vector<Triple>& out) const {
    triple.relation.words = joined(std::move(triple.relation.words), take_lead(argument.words));
    // "Sold no shares in Korva" does not say that no shares were sold.
    const Words tail =
        take_tail(argument, [&](int word) { return !triple.negated && !essential(word); });
    triple.object = std::move(argument);
    out.push_back(triple);
    if (!tail.empty()) attach(absorbing_object(triple), {tail}, out);
    return triple;
  }

  static Triple absorbing_object(Triple triple) {
    triple.relation.words = joined(std::move(triple.relation.words), triple.object.words);
    triple.evidence[kDerived] = 1;
    return triple;
  }

  // A part may say less than the whole triple, but nothing else. So a subject loses only its
  // asides, and a qualifier that the claim needs is in every part. A denial needs them all.
  std::vector<Triple> binary_parts(Triple triple) const {
    std::vector<Argument> optional;
    const std::vector<Argument> qualifiers = std::move(triple.qualifiers);
    triple.qualifiers.clear();
    take_tail(triple.subject, [&](int word) { return tag(word) == kClauseTail && set_off(word); });
    for (const Argument& qualifier : qualifiers) {
      const bool adverb =
          tag(qualifier.words.back()) == kAdverb && tag(qualifier.words[0]) != kPreposition;
      const bool phrase = !triple.object.clause && !qualifier.clause && !adverb;
      if (!triple.negated && !essential(qualifier.words[0])) {
        if (phrase) optional.push_back(qualifier);
      } else if (phrase) {
        triple.relation.words =
            joined(std::move(triple.relation.words), take_lead(triple.object.words));
        triple.relation.words = joined(std::move(triple.relation.words), triple.object.words);
        triple.object = qualifier;
      } else {
        triple.object.words = joined(std::move(triple.object.words), qualifier.words);
        triple.object.clause = true;
      }
    }
    std::vector<Triple> parts;
    const Triple core = attach(triple, triple.object, parts);
    if (core.object.clause) return parts;
    for (const Argument& qualifier : optional) attach(absorbing_object(core), qualifier, parts);
    return parts;
  }

  bool same_text(const Words& one, const Words& other) const {
    return std::equal(one.begin(), one.end(), other.begin(), other.end(), [&](int a, int b) {
      return sentence_.tokens[a].form == sentence_.tokens[b].form;
    });
  }

  static Words arguments(const Triple& triple) {
    Words words = triple.object.words;
    for (const Argument& qualifier : triple.qualifiers)
      words = joined(std::move(words), qualifier.words);
    std::sort(words.begin(), words.end());
    return words;
  }

  // Whether `triple` says nothing that `other` does not.
  bool repeats(const Triple& triple, const Triple& other) const {
    if (!same_text(triple.subject.words, other.subject.words) ||
        !same_text(triple.relation.words, other.relation.words) ||
        triple.negated != other.negated || triple.modality != other.modality ||
        !same_text(triple.attribution, other.attribution) ||
        (triple.relation.words.empty() && triple.implied != other.implied)) {
      return false;
    }
    const Words few = arguments(triple), many = arguments(other);
    return same_text(few, many) || std::includes(many.begin(), many.end(), few.begin(), few.end());
  }

  void keep(Triple triple) {
    if (triple.subject.words.empty() || triple.object.words.empty()) return;
    if (triple.relation.words.empty() && triple.implied == 0) return;
    const double logit = std::inner_product(triple.evidence.begin(), triple.evidence.end(),
                                            options_.weights.begin(), 0.0);
    triple.confidence = 1 / (1 + std::exp(-logit));
    if (triple.confidence < options_.threshold) return;
    for (Triple& other : triples_) {
      if (repeats(triple, other)) return;
      if (repeats(other, triple)) {
        other = std::move(triple);
        return;
      }
    }
    triples_.push_back(std::move(triple));
  }

  const Labelled& sentence_;
  const ComposeOptions& options_;
  std::vector<Triple> triples_;
};

}  // namespace

std::vector<Triple> compose(const Labelled& sentence, const ComposeOptions& options) {
  return Composer(sentence, options).run();
}

}  // namespace ielm
