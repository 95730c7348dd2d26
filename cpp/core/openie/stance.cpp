#include "core/openie/stance.h"

#include "core/entities/word_set.h"
#include "core/openie/slots.h"
#include "core/openie/syntax.h"

namespace ielm {
namespace {

const WordSet kConditions(U"if unless");
const WordSet kIndefinite(U"a an");
const WordSet kRefuting(U"false untrue deny denies denied dispute disputes disputed");
const WordSet kNobody(U"no nobody none neither");
const WordSet kDegrees(U"only just merely simply least all even");

// Whether the anchor's sentence ends in a question mark that is not a quotation's own.
bool asks(const Labelled& sentence, int anchor) {
  bool quoted = false;
  for (int word = anchor; word < sentence.size && sentence.spelling(word) != kFullStop; ++word) {
    if (sentence.spelling(word) == kQuote || sentence.spelling(word) == kOpening ||
        sentence.spelling(word) == kClosing) {
      quoted = !quoted;
    }
    if (sentence.spelling(word) == kQuestionMark && (!quoted || word + 1 == sentence.size))
      return true;
  }
  return false;
}

// Whatever the model says, a "not" in the relation or right before one of its words negates.
void guard_negation(const Labelled& sentence, Triple& triple) {
  Words& relation = triple.relation.words;
  for (size_t index = 0; index < relation.size(); ++index) {
    const int before = relation[index] - 1;
    if (before >= 0 && relation[index] <= triple.anchor && sentence.spelling(before) == kNegator &&
        sentence.label(triple.anchor, before) == kNone) {
      relation.insert(relation.begin() + static_cast<ptrdiff_t>(index++), before);
    }
  }
  for (int word : relation) triple.negated |= sentence.spelling(word) == kNegator;
}

bool denies(const Token& token) { return token.spelling == kNegator || kNobody.has(token); }

// "It is not false that", "nobody denies that": the model sees a denial, but there are two.
bool is_denied_twice(const Labelled& sentence, int anchor) {
  if (sentence.dep(anchor) != Dep::kCcomp) return false;
  int verb = sentence.head(anchor);
  if (sentence.dep(verb) == Dep::kAcomp) verb = sentence.head(verb);
  const int verdict = std::max(verb, child(sentence, verb, Dep::kAcomp));
  if (verdict > anchor || !kRefuting.has(sentence.tokens[verdict])) return false;
  const Token* tokens = sentence.tokens;
  return std::any_of(tokens + std::max(verdict - 3, 0), tokens + verdict, denies) &&
         std::none_of(tokens + verdict, tokens + phrase_end(sentence, anchor, anchor), denies);
}

// That of the nearest clause above a word. In "will notify them by posting a notice", the posting
// is as far off as the notifying.
int modality_above(const Labelled& sentence, int word) {
  for (int steps = 0; steps < 6; ++steps) {
    word = sentence.head(word);
    const Word& own = sentence.words[word];
    if (own.role == kAnchor && !own.implied && is_verb(sentence, word)) return own.modality;
  }
  return kAsserted;
}

// What the parse makes of a claim that the model takes for asserted.
int modality_by_syntax(const Labelled& sentence, int anchor) {
  const int mark = child(sentence, anchor, Dep::kMark);
  if (mark >= 0 && kConditions.has(sentence.tokens[mark])) return kConditional;
  // The model learned no stance for what it would not choose, and an infinitive is seldom a fact.
  const int helper = sentence.words[anchor].salience < 0 ? child(sentence, anchor, Dep::kAux) : -1;
  if (helper >= 0 && sentence.pos(helper) == Pos::kPart) return kPossible;
  if (is_adverbial_participle(sentence, anchor)) return modality_above(sentence, anchor);
  const int first = sentence.dep(anchor) == Dep::kConj ? sentence.head(anchor) : anchor;
  if (!is_one_of(sentence.dep(first), Dep::kRelcl, Dep::kAcl) ||
      (first && sentence.spelling(first - 1) == kSeparator))
    return kAsserted;
  // "Must come with a manual that explains it" does not say that there is such a manual.
  const int noun = sentence.head(first);
  if (sentence.pos(noun) != Pos::kNoun || sentence.label(anchor, noun) != kSubject)
    return kAsserted;
  const int article = child(sentence, noun, Dep::kDet, Dep::kPoss, Dep::kNummod);
  if (article >= 0 && sentence.tokens[article].form == form_number(U"any")) return kConditional;
  const bool indefinite = article < 0 || kIndefinite.has(sentence.tokens[article]);
  return indefinite && modality_above(sentence, noun) != kAsserted ? kPossible : kAsserted;
}

// The Y of "X, not Y", if it is a phrase of the same rank as the argument that ends with X.
Words alternative(const Labelled& sentence, const Words& argument, int negator) {
  const int top = is_preposition(sentence, negator + 1) ? negator + 1 : sentence.head(negator);
  const int rival = sentence.head(top), above = sentence.head(rival);
  const bool level = is_preposition(sentence, top) ||
                     (holds(argument, rival) && (!holds(argument, above) || above == argument[0]));
  Words words;
  if (top > negator && level && !is_verb(sentence, top) &&
      !kDegrees.has(sentence.tokens[negator + 1])) {
    append(words, negator + 1, phrase_end(sentence, negator + 1, top));
  }
  return words;
}

// Puts `words` in the place of the argument that has the word `last`, and denies the result.
Triple denial_of(const Labelled& sentence, Triple triple, int last, Words words) {
  Words &relation = triple.relation.words, &slot = slot_holding(triple, last)->words;
  const int negator = words[0] - 1;
  if (!is_preposition(sentence, words[0])) {
    if (is_preposition(sentence, slot[0])) words.insert(words.begin(), slot[0]);
  } else if (&slot == &triple.object.words && is_preposition(sentence, relation.back())) {
    relation.back() = words[0];
    words.erase(words.begin());
  }
  slot = std::move(words);
  // "Not" goes after a helping verb or a copula, and otherwise first.
  relation.insert(relation.begin() + (sentence.pos(relation[0]) == Pos::kAux), negator);
  triple.negated = true;
  return triple;
}

}  // namespace

void take_stance(const Labelled& sentence, Triple& triple) {
  const int anchor = triple.anchor;
  const Word& word = sentence.words[anchor];
  // Format 1 parses nothing, so each of its anchors counts as a main verb.
  const bool main = is_one_of(word.dep, Dep::kRoot, Dep::kDep);
  triple.modality = main && asks(sentence, anchor) ? int{kQuestion} : int{word.modality};
  if (triple.modality == kAsserted && !main) triple.modality = modality_by_syntax(sentence, anchor);
  triple.negated = word.negated && !is_denied_twice(sentence, anchor);
  if (word.negated && !triple.negated && triple.modality == kAsserted) triple.modality = kPossible;
  guard_negation(sentence, triple);
}

std::optional<Triple> take_contrast(const Labelled& sentence, Triple& triple) {
  const auto is_negator = [&](int word) { return sentence.spelling(word) == kNegator; };
  const auto links = [&](int word) {
    return sentence.spelling(word) == kSeparator || sentence.pos(word) == Pos::kCconj;
  };
  const Words& relation = triple.relation.words;
  if (relation.empty() || std::any_of(relation.begin(), relation.end(), is_negator)) return {};
  for (int negator = 2; negator + 1 < sentence.size; ++negator) {
    if (!is_negator(negator) || !links(negator - 1)) continue;
    const int last = negator - 2 - (negator > 2 && links(negator - 2));
    const Argument* first = slot_holding(triple, last);
    if (!first || first == &triple.relation || first->clause) continue;
    // Where the model takes this "not" into the triple, it may also deny the wrong half.
    const bool held = slot_holding(triple, negator) != nullptr;
    const Words words = alternative(sentence, first->words, negator);
    if (words.empty() ||
        (triple.negated && (!held || std::any_of(sentence.tokens, sentence.tokens + last, denies))))
      continue;
    const auto contrasts = [&](int word) { return word > last && word <= words.back(); };
    drop_if(triple.subject.words, contrasts);
    drop_if(triple.object.words, contrasts);
    for (Argument& qualifier : triple.qualifiers) drop_if(qualifier.words, contrasts);
    drop_if(triple.qualifiers, [](const Argument& own) { return own.words.empty(); });
    triple.negated = false;
    return denial_of(sentence, triple, last, words);
  }
  return {};
}

}  // namespace ielm
