#include "core/openie/syntax.h"

#include <algorithm>

#include "core/entities/word_set.h"

namespace ielm {
namespace {

constexpr int kDeepest = 12;
const WordSet kRelatives(U"that which who whom");

}  // namespace

bool is_relative(const Token& token) { return kRelatives.has(token); }

bool has_verb(const Labelled& sentence, const Words& words) {
  return std::any_of(words.begin(), words.end(), [&](int word) {
    return is_verb(sentence, word) && sentence.dep(word) != Dep::kAmod;
  });
}

int phrase_end(const Labelled& sentence, int first, int top) {
  const auto under = [&](int word) {
    for (int steps = 0; steps < kDeepest && word != top; ++steps) word = sentence.head(word);
    return word == top;
  };
  while (first < sentence.size && under(first)) ++first;
  return first;
}

int subject_of(const Labelled& sentence, int verb) {
  for (int steps = 0; steps < kDeepest; ++steps) {
    const Dep dep = sentence.dep(verb);
    const int above = sentence.head(verb);
    const int own = child(sentence, verb, Dep::kNsubj, Dep::kNsubjpass, Dep::kCsubj, Dep::kExpl);
    const bool relative = own >= 0 && dep == Dep::kRelcl && is_relative(sentence.tokens[own]);
    if (own >= 0 && !relative) return own;
    if (is_one_of(dep, Dep::kRelcl, Dep::kAcl, Dep::kAmod)) return above;
    if (above == verb || dep == Dep::kCcomp) break;
    const int object = dep == Dep::kXcomp ? child(sentence, above, Dep::kDobj) : -1;
    if (object >= 0) return object;  // "asked her to go"
    verb = above;
  }
  return -1;
}

bool is_adverbial_participle(const Labelled& sentence, int anchor) {
  if (!sentence.words[anchor].implied || !is_verb(sentence, anchor)) return false;
  const int first = sentence.dep(anchor) == Dep::kConj ? sentence.head(anchor) : anchor;
  return is_one_of(sentence.dep(first), Dep::kAdvcl, Dep::kPcomp, Dep::kXcomp);
}

}  // namespace ielm
