// The text of labels and relations.
#pragma once

#include "core/graph/phrases.h"

namespace ielm::graph {

// The words from `first` to `last`.
Few range(int first, int last);
// Those words as a slot would have them.
std::string text_of(const Sentence& sentence, int first, int last);
// A common noun's own words: without determiners and numbers, and at most `most` of them.
Few noun_words(const Phrases& phrases, const NounPhrase& phrase, size_t most, bool names);
// In lower case but for names and acronyms. `proper` also keeps the capital of a proper noun.
void append_plain(const Sentence& sentence, const Phrases& phrases, const Few& words, bool proper,
                  std::string& text);
inline std::string plain_text(const Sentence& sentence, const Phrases& phrases, const Few& words,
                              bool proper = false) {
  std::string text;
  append_plain(sentence, phrases, words, proper, text);
  return text;
}
bool ends_with(const std::string& text, const std::string& end);
std::string ascii_lower(std::string text);

}  // namespace ielm::graph
