#include "core/openie/repair.h"

#include <utility>

#include "core/entities/word_set.h"
#include "core/openie/slots.h"
#include "core/openie/syntax.h"

namespace ielm {
namespace {

const WordSet kAsking(U"what whatever how which whichever who whom whose");
const WordSet kSettings(U"extent manner fashion way");
const WordSet kNothing(U"no nothing nobody none");
const WordSet kPersons(U"i we you he she they");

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
      each_argument([&](Words& words) { complete_nouns(words); });
      each_argument([&](Words& words) { join_preposition(words); });
      drop_if(triple_.qualifiers, [&](const Argument& own) { return is_empty(own.words); });
      if (is_empty(triple_.object.words)) triple_.object = {};
      take_stranded_preposition();
    }
    if (triple_.object.words.empty() && !triple_.qualifiers.empty()) promote_qualifier();
    if (triple_.object.words.empty()) return false;
    return !parsed || !(asks(triple_.subject.words) || asks(triple_.object.words) || dangles() ||
                        has_no_referent());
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

  bool is_premodifier(int word) const {
    return sentence_.head(word) > word && is_one_of(sentence_.dep(word), Dep::kDet, Dep::kAmod,
                                                    Dep::kCompound, Dep::kNummod, Dep::kQuantmod);
  }

  // An argument neither starts nor ends inside a base noun phrase.
  void complete_nouns(Words& words) {
    const auto goes_on = [&](int word) {
      return word >= 0 && word + 1 < sentence_.size && is_premodifier(word) &&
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
    return words.size() < 3 &&
           std::all_of(
               words.begin(), words.end(),
               [&](int word) {
                 return is_preposition(sentence_, word) ||
                        is_one_of(sentence_.pos(word), Pos::kSconj, Pos::kCconj, Pos::kPart) ||
                        (word < anchor_ && is_relative(sentence_.tokens[word]));
               });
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

  // A participle takes its clause's subject on trust. That is safe for someone who can act; but in
  // "the work involves tagging birds" and "it fell, breaking a vase", the subject does no such
  // thing.
  bool dangles() const {
    if (!is_adverbial_participle(sentence_, anchor_) ||
        child(sentence_, anchor_, Dep::kDobj, Dep::kCcomp) < 0 ||
        child(sentence_, anchor_, Dep::kNsubj) >= 0)
      return false;
    const Words& words = triple_.subject.words;
    const bool means = sentence_.tokens[sentence_.head(anchor_)].form == form_number(U"by");
    return std::none_of(words.begin(), words.end(), [&](int word) {
      const Word& own = sentence_.words[word];
      if (holds(words, sentence_.head(word))) return false;
      return own.pos == Pos::kPron
                 ? kPersons.has(sentence_.tokens[word])
                 : means || own.pos == Pos::kPropn || is_one_of(own.kind, Thing::kPer, Thing::kOrg);
    });
  }

  // "No file sent to us" and "to the extent allowed by law" speak of no file and no extent.
  bool has_no_referent() const {
    const int noun = sentence_.head(anchor_);
    const Words& words = triple_.subject.words;
    if (!is_one_of(sentence_.dep(anchor_), Dep::kAcl, Dep::kRelcl, Dep::kAmod) ||
        !holds(words, noun))
      return false;
    return kNothing.has(sentence_.tokens[words[0]]) || kSettings.has(sentence_.tokens[noun]);
  }

  // The first qualifier after the anchor, or else the last one, stands in for a missing object.
  void promote_qualifier() {
    auto& qualifiers = triple_.qualifiers;
    const auto chosen = std::find_if(qualifiers.begin(), qualifiers.end() - 1,
                                     [&](const Argument& q) { return q.words[0] > anchor_; });
    triple_.object = std::move(*chosen);
    qualifiers.erase(chosen);
  }

  // "She knows what films he made" does not say that he made "what films".
  bool asks(const Words& words) const {
    return words[0] < anchor_ && sentence_.dep(anchor_) != Dep::kRoot &&
           kAsking.has(sentence_.tokens[words[0]]) && !has_verb(sentence_, words);
  }

  const Labelled& sentence_;
  Triple& triple_;
  const int anchor_;
};

}  // namespace

bool repair(const Labelled& sentence, Triple& triple) { return Repairer(sentence, triple).run(); }

}  // namespace ielm
