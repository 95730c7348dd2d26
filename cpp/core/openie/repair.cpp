#include "core/openie/repair.h"

#include <utility>

#include "core/openie/slots.h"
#include "core/openie/syntax.h"
#include "core/openie/vetoes.h"

namespace ielm {
namespace {

class Repairer {
 public:
  Repairer(const Labelled& sentence, Triple& triple)
      : sentence_(sentence), triple_(triple), anchor_(triple.anchor) {}

  bool run() {
    const bool parsed = sentence_.dep(anchor_) != Dep::kDep;
    const bool mendable = parsed && !triple_.relation.words.empty();
    if (mendable && triple_.subject.words.empty()) borrow_subject();
    if (triple_.subject.words.empty()) return false;
    if (mendable) {
      take_verb();
      each_argument([&](Words& words) { fill_brackets(words); });
      choose_subject();
      take_adverb();
      place_preposition();
      each_argument([&](Words& words) { complete_nouns(words); });
      each_argument([&](Words& words) { join_preposition(words); });
      drop_if(triple_.qualifiers, [&](const Argument& own) { return is_empty(own.words); });
      if (is_empty(triple_.object.words)) triple_.object = {};
      take_stranded_preposition();
    }
    if (triple_.object.words.empty() && !triple_.qualifiers.empty()) promote_qualifier();
    if (triple_.object.words.empty()) return false;
    return !parsed || !states_nothing(sentence_, triple_);
  }

 private:
  bool is_free(int word) const {
    return word >= 0 && word < sentence_.size && sentence_.label(anchor_, word) == kNone;
  }

  // The labels were wrong in one place, so they may well be in another.
  void doubt() { triple_.evidence[kRepaired] = 1; }

  template <typename Action>
  void each_argument(const Action& action) {
    action(triple_.subject.words);
    if (!triple_.object.words.empty()) action(triple_.object.words);
    for (Argument& qualifier : triple_.qualifiers) action(qualifier.words);
  }

  // A verb with no subject has that of the verb which it is joined to, or the noun it hangs on.
  void borrow_subject() {
    const int above = sentence_.head(anchor_);
    Words& words = triple_.subject.words;
    if (sentence_.dep(anchor_) == Dep::kConj && sentence_.words[above].role == kAnchor) {
      for (int word = 0; word < above; ++word) {
        if (sentence_.label(above, word) == kSubject && is_free(word)) words.push_back(word);
      }
    } else if (sentence_.dep(anchor_) == Dep::kAcl && triple_.implied &&
               is_noun(sentence_, above) && is_free(above)) {
      words = {above};
    }
    doubt();
  }

  // "Were not; given a key" becomes "were not given; a key".
  void take_verb() {
    Words& object = triple_.object.words;
    if (object.size() < 2 || object[0] != anchor_ || child(sentence_, anchor_, Dep::kDobj) < 0)
      return;
    triple_.relation.words.push_back(anchor_);
    object.erase(object.begin());
  }

  // Brackets in the middle of a noun phrase stay in it: "the Paint Council (PC) report".
  void fill_brackets(Words& words) const {
    for (size_t index = 1; index < words.size(); ++index) {
      const int before = words[index - 1], after = words[index];
      if (after - before < 4 || sentence_.spelling(before + 1) != kOpening ||
          sentence_.spelling(after - 1) != kClosing || !is_noun(sentence_, after)) {
        continue;
      }
      append(words, before + 1, after);
      std::sort(words.begin(), words.end());
    }
  }

  // Where the model wavers between two subjects, the parse chooses, or else the nearer one stands.
  // Other pieces stay if they hang together with that one.
  void choose_subject() {
    Words& words = triple_.subject.words;
    if (words.back() - words[0] + 1 == static_cast<int>(words.size())) return;
    std::vector<Words> pieces;
    for (const int word : words) {
      if (pieces.empty() || pieces.back().back() + 1 < word) pieces.emplace_back();
      pieces.back().push_back(word);
    }
    const int noun = subject_of(sentence_, anchor_);
    Words chosen = pieces[0];
    for (const Words& piece : pieces) {
      if (piece[0] < anchor_) chosen = piece;
    }
    for (const Words& piece : pieces) {
      if (holds(piece, noun)) chosen = piece;
    }
    const auto hangs_on = [&](const Words& lower, const Words& upper) {
      return std::any_of(lower.begin(), lower.end(), [&](int word) {
        return sentence_.pos(word) != Pos::kPunct && holds(upper, sentence_.head(word));
      });
    };
    for (const Words& piece : pieces) {
      if (piece[0] == chosen[0] || hangs_on(piece, chosen) || hangs_on(chosen, piece)) continue;
      drop_if(words, [&](int word) { return holds(piece, word); });
      doubt();
    }
  }

  // "Korva hereby; grants" becomes "Korva; hereby grants".
  void take_adverb() {
    Words &subject = triple_.subject.words, &relation = triple_.relation.words;
    const int last = subject.back();
    if (subject.size() > 1 && last + 1 == relation[0] && sentence_.pos(last) == Pos::kAdv &&
        sentence_.head(last) == anchor_) {
      relation.insert(relation.begin(), last);
      subject.pop_back();
    }
  }

  // A relation's last preposition leads into the object, and not into some other phrase.
  void place_preposition() {
    Words &relation = triple_.relation.words, &object = triple_.object.words;
    const int last = relation.back();
    if (relation.size() < 2 || last <= anchor_ || object.empty() || object[0] > last ||
        !is_preposition(sentence_, last))
      return;
    Argument* governed = slot_holding(triple_, last + 1);
    if (!governed || governed == &triple_.subject) return;
    relation.pop_back();
    if (governed != &triple_.object) {
      governed->words.insert(governed->words.begin(), last);
    } else {
      const auto rest = std::find(object.begin(), object.end(), last + 1);
      triple_.qualifiers.push_back({joined({last}, Words(rest, object.end())), kOther});
      object.erase(rest, object.end());
    }
    doubt();
  }

  // An argument neither starts nor ends inside a base noun phrase.
  void complete_nouns(Words& words) {
    const auto goes_on = [&](int word) {
      return word >= 0 && word + 1 < sentence_.size && is_premodifier(sentence_, word) &&
             sentence_.words[word + 1].phrase == Phrase::kInside;
    };
    const size_t size = words.size();
    while (is_free(words[0] - 1) && goes_on(words[0] - 1))
      words.insert(words.begin(), words[0] - 1);
    while (is_free(words.back() + 1) && goes_on(words.back())) words.push_back(words.back() + 1);
    if (words.size() > size) doubt();
  }

  // An argument that ends in a preposition is joined to what that governs, if that is there.
  void join_preposition(Words& words) {
    auto& qualifiers = triple_.qualifiers;
    Words& object = triple_.object.words;
    if (words.empty() || !is_preposition(sentence_, words.back()) || has_verb(sentence_, words))
      return;
    doubt();
    const int next = words.back() + 1;
    const auto follows = [&](const Argument& own) {
      return !own.words.empty() && own.words[0] == next;
    };
    const auto qualifier = std::find_if(qualifiers.begin(), qualifiers.end(), follows);
    const int noun = child(sentence_, words.back(), Dep::kPobj, Dep::kPcomp);
    if (qualifier != qualifiers.end()) {
      words = joined(std::move(words), std::exchange(qualifier->words, {}));
    } else if (follows(triple_.object) && &words != &triple_.subject.words) {
      if (!take_aside(words)) object = joined(std::exchange(words, {}), object);
    } else if (noun >= next && is_free(next) && is_free(noun)) {
      const int end = phrase_end(sentence_, next, words.back());
      for (int word = next; word < end && is_free(word); ++word) words.push_back(word);
    } else if (&words != &object && &words != &triple_.subject.words) {
      words.clear();
    }
  }

  // In "means, without limitation, code", the preposition governs only what the commas enclose.
  bool take_aside(Words& preposition) {
    Words& object = triple_.object.words;
    const auto parts = [&](int word) { return sentence_.spelling(word) == kSeparator; };
    const auto comma = std::find_if(object.begin(), object.end(), parts);
    if (comma == object.end() || !preposition[0] || !parts(preposition[0] - 1)) return false;
    preposition.insert(preposition.end(), object.begin(), comma);
    object.erase(object.begin(), comma + 1);
    return true;
  }

  // Whether these are only words of grammar, such as "in" or "which".
  bool is_empty(const Words& words) const {
    const auto is_grammar = [&](int word) {
      return is_preposition(sentence_, word) ||
             is_one_of(sentence_.pos(word), Pos::kSconj, Pos::kCconj, Pos::kPart) ||
             (word < anchor_ && is_relative(sentence_.tokens[word]));
    };
    return words.size() < 3 && std::all_of(words.begin(), words.end(), is_grammar);
  }

  // "The plan that she spoke of" gives "spoke of".
  void take_stranded_preposition() {
    Words& relation = triple_.relation.words;
    const Words& object = triple_.object.words;
    const int next = relation.back() + 1;
    if (object.empty() || object[0] > anchor_ || !is_free(next) || !is_preposition(sentence_, next))
      return;
    if (child(sentence_, next, Dep::kPobj, Dep::kPcomp) < next) relation.push_back(next);
  }

  // The first qualifier after the anchor, or else the last one, stands in for a missing object.
  void promote_qualifier() {
    auto& qualifiers = triple_.qualifiers;
    const auto chosen = std::find_if(qualifiers.begin(), qualifiers.end() - 1,
                                     [&](const Argument& q) { return q.words[0] > anchor_; });
    triple_.object = std::move(*chosen);
    qualifiers.erase(chosen);
  }

  const Labelled& sentence_;
  Triple& triple_;
  const int anchor_;
};

}  // namespace

bool repair(const Labelled& sentence, Triple& triple) { return Repairer(sentence, triple).run(); }

}  // namespace ielm
