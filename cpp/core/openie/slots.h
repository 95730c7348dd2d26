// The words of a triple's slots.
#pragma once

#include <algorithm>

#include "core/openie/compose.h"

namespace ielm {

inline bool holds(const Words& words, int word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

template <typename Item, typename Test>
void drop_if(std::vector<Item>& items, const Test& test) {
  items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

inline Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline void append(Words& words, int first, int last) {
  for (int word = first; word < last; ++word) words.push_back(word);
}

// The runs of words that a row labels.
std::vector<Argument> segments(const Labelled& sentence, int anchor);

// The slot that has a word, if any.
Argument* slot_holding(Triple& triple, int word);

// Takes punctuation off the edges, and balances brackets and quotes.
void tidy(const Labelled& sentence, Words& words);
void tidy(const Labelled& sentence, Triple& triple);

}  // namespace ielm
