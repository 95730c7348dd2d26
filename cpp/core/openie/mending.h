// What only a whole sentence shows, since the model reads a window and decides word by word.
#pragma once

#include "core/analysis.h"

namespace ielm {

// Makes a root of one word in each cycle of heads, so that every walk upward ends.
void break_cycles(std::vector<Word>& words);

// "After joining Korva" gives "joining", since "was joining" would say that it was under way.
void bare_participles(Sentence& sentence);

// Gives a triple for each item of a list that is too long for the model, by its commas.
void split_long_lists(Sentence& sentence);

}  // namespace ielm
