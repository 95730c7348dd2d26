// Reads a sentence as statements: two fillers, and the words that join them.
#pragma once

#include "core/facts/context.h"

namespace ielm::facts {

// A cue is "WORDS|SLOT|SLOT": the lemmas of a verb or a noun, and where the two fillers stand.
//   S the subject of a verb with an object   I that of one without   O its object, in either voice
//   H who or what a noun is said of          P its owner             M a name before it
//   T the subject of the clause, for a noun that has no owner    N how many there are of it
//   when  a date, with or without "in" or "on"      any other slot is a preposition
// "Ada was born in Oslo" has bear|O|in, and "Ada's son Jon" has son|H|P. A triple's cue is its
// normalised relation, with the slots 1 and 2. ielm_fast/kb/phrases.py makes the same from a
// schema.
struct Statement {
  std::string cue;
  int one, other;      // numbers of fillers
  int verb;            // whose stance and time it has; -1 if it is taken for granted
  bool loose = false;  // the cue leaves out a word that may matter: "director" in "art director"
  double confidence = 1;
  bool from_triple = false;
};

// The WORDS of a schema's cues. A statement with other words gets no cue, since none would match.
// "=ice hockey" is one of a label's values, and "=" takes any nouns that say what kind of thing
// something is: "horror" in "a horror film".
struct Heads {
  std::unordered_set<std::string> words;
  bool all = false;     // every statement gets its cue
  bool values = false;  // some of them start with "="
};

// Both may add fillers, such as the title in a longer noun phrase.
void read_tree(const Tree& tree, const Heads& heads, Context& context, std::vector<Filler>& fillers,
               std::vector<Statement>& statements);
// The paper's mapping. `source` is the tree's sentence, or the same one with another engine's
// triples.
void read_triples(const Tree& tree, const Sentence& source, std::vector<Filler>& fillers,
                  std::vector<Statement>& statements);

// The office or occupation that a noun phrase ends in, as a new filler, or -1.
int add_title(const Tree& tree, int noun, std::vector<Filler>& fillers);

}  // namespace ielm::facts
