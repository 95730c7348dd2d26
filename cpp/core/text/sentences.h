// Finds the sentences of a document, as offsets into the text as given.
#pragma once

#include <functional>
#include <vector>

#include "core/text/unicode.h"

namespace ielm {

// A segmenter sees this many characters at a time, which bounds its memory and a sentence's length.
constexpr int64_t kSentenceBlock = 20000;

// Gives the offsets inside a block at which sentences start, in rising order.
using Segmenter = std::function<std::vector<int64_t>(TextView block)>;

// The segmenter's own sentences, without the white space around them.
std::vector<Span> segmented(TextView text, const Segmenter& segmenter);

// For input with one sentence a line.
std::vector<Span> sentences_of_lines(TextView text);

// For English running text. Headings and items stand alone, and footnote marks end a sentence.
std::vector<Span> sentences_of_prose(Text text, const Segmenter& segmenter);

}  // namespace ielm
