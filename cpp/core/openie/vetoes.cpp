#include "core/openie/vetoes.h"

#include "core/entities/word_set.h"
#include "core/openie/slots.h"
#include "core/openie/syntax.h"

namespace ielm {
namespace {

const WordSet kAsking(U"what whatever how which whichever who whom whose");
const WordSet kOpeners(U"where when whom whose");
const WordSet kSettings(U"extent manner fashion way");
const WordSet kNothing(U"no nothing nobody none");
const WordSet kClasses(U"men women children people");
const WordSet kPersons(U"i we you he she they");

// A participle takes its clause's subject on trust. That is safe for someone who can act; but in
// "the work involves tagging birds" and "it fell, breaking a vase", the subject does no such
// thing.
bool dangles(const Labelled& sentence, const Triple& triple) {
  if (!is_adverbial_participle(sentence, triple.anchor) ||
      child(sentence, triple.anchor, Dep::kDobj, Dep::kCcomp) < 0 ||
      child(sentence, triple.anchor, Dep::kNsubj) >= 0)
    return false;
  const Words& words = triple.subject.words;
  const bool means = sentence.tokens[sentence.head(triple.anchor)].form == form_number(U"by");
  return std::none_of(words.begin(), words.end(), [&](int word) {
    const Word& own = sentence.words[word];
    if (holds(words, sentence.head(word))) return false;
    return own.pos == Pos::kPron
               ? kPersons.has(sentence.tokens[word])
               : means || own.pos == Pos::kPropn || is_one_of(own.kind, Thing::kPer, Thing::kOrg);
  });
}

// "No file sent to us" and "to the extent allowed by law" speak of no file and no extent.
bool has_no_referent(const Labelled& sentence, const Triple& triple) {
  const int noun = sentence.head(triple.anchor);
  const Words& words = triple.subject.words;
  if (!is_one_of(sentence.dep(triple.anchor), Dep::kAcl, Dep::kRelcl, Dep::kAmod) ||
      !holds(words, noun))
    return false;
  return kNothing.has(sentence.tokens[words[0]]) || kSettings.has(sentence.tokens[noun]);
}

// "She knows what films he made" does not say that he made "what films".
bool asks(const Labelled& sentence, const Triple& triple, const Words& words) {
  return words[0] < triple.anchor && sentence.dep(triple.anchor) != Dep::kRoot &&
         kAsking.has(sentence.tokens[words[0]]) && !has_verb(sentence, words);
}

// "The map that it shows as a table" says nothing without the map.
bool lacks_antecedent(const Labelled& sentence, const Triple& triple) {
  const int anchor = triple.anchor, noun = sentence.head(anchor);
  if (sentence.dep(anchor) != Dep::kRelcl || sentence.label(anchor, noun) != kNone || noun > anchor)
    return false;
  const auto stands_for_it = [](const Token& token) { return kOpeners.has(token); };
  return triple.subject.words[0] > noun &&
         std::none_of(sentence.tokens + noun, sentence.tokens + anchor, stands_for_it) &&
         child(sentence, anchor, Dep::kDobj, Dep::kAttr, Dep::kAcomp, Dep::kCcomp, Dep::kXcomp) <
             anchor;
}

// "Forbids; the use of"
bool breaks_off(const Labelled& sentence, const Words& words) {
  const int last = words.back();
  return sentence.dep(last) == Dep::kPrep && sentence.head(last) == last - 1 &&
         is_noun(sentence, last - 1) && !has_verb(sentence, words);
}

// "A children's home" names a kind of home, and no owner.
bool classifies(const Labelled& sentence, const Triple& triple) {
  return sentence.dep(triple.anchor) == Dep::kCase && triple.anchor > 0 &&
         kClasses.has(sentence.tokens[triple.anchor - 1]);
}

}  // namespace

bool states_nothing(const Labelled& sentence, const Triple& triple) {
  return asks(sentence, triple, triple.subject.words) ||
         asks(sentence, triple, triple.object.words) || dangles(sentence, triple) ||
         has_no_referent(sentence, triple) || lacks_antecedent(sentence, triple) ||
         breaks_off(sentence, triple.object.words) || classifies(sentence, triple);
}

}  // namespace ielm
