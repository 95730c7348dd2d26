// The text of labels and relations.
#pragma once

#include "core/graph/phrases.h"

namespace ielm::graph {

// The words from `first` to `last`.
Words range(int first, int last);
// A common noun's own words: without determiners and numbers, and at most `most` of them.
Words noun_words(const Phrases& phrases, const NounPhrase& phrase, size_t most, bool names);
// In lower case but for names and acronyms. `proper` also keeps the capital of a proper noun.
std::string plain_text(const Sentence& sentence, const Phrases& phrases, const Words& words,
                       bool proper = false);
std::string ascii_lower(std::string text);

}  // namespace ielm::graph
