// Questions to the model's dependency parse, which it makes apart from the triples' labels.
// Heads may form cycles here, so every walk is bounded. A model of format 1 parses nothing.
#pragma once

#include "core/openie/compose.h"

namespace ielm {

template <typename Value, typename... Others>
bool is_one_of(Value value, Others... others) {
  return ((value == others) || ...);
}

inline bool is_verb(const Labelled& sentence, int word) {
  return is_one_of(sentence.pos(word), Pos::kVerb, Pos::kAux);
}

inline bool is_noun(const Labelled& sentence, int word) {
  return is_one_of(sentence.pos(word), Pos::kNoun, Pos::kPropn, Pos::kNum);
}

inline bool is_preposition(const Labelled& sentence, int word) {
  return sentence.pos(word) == Pos::kAdp && sentence.dep(word) != Dep::kPrt;
}

inline bool is_premodifier(const Labelled& sentence, int word) {
  return sentence.head(word) > word && is_one_of(sentence.dep(word), Dep::kDet, Dep::kAmod,
                                                 Dep::kCompound, Dep::kNummod, Dep::kQuantmod);
}

bool is_relative(const Token& token);

// The last word that hangs on `head` by one of `deps`, or -1.
template <typename... Deps>
int child(const Labelled& sentence, int head, Deps... deps) {
  for (int word = sentence.size - 1; word >= 0; --word) {
    if (word + sentence.words[word].head == head && word != head &&
        is_one_of(sentence.dep(word), deps...)) {
      return word;
    }
  }
  return -1;
}

bool has_verb(const Labelled& sentence, const Words& words);

// Where the run of words that starts at `first`, and lies under `top`, ends.
int phrase_end(const Labelled& sentence, int first, int top);

// The noun that a verb is said of, which may be that of a verb above it; -1 if there is none.
int subject_of(const Labelled& sentence, int verb);

// Whether the anchor is a participle that borrows the subject of its clause: "after joining".
bool is_adverbial_participle(const Labelled& sentence, int anchor);

}  // namespace ielm
