// Splits a sentence into the words that the default model labels.
// ielm_fast/reference/words.py is the same rule as a regular expression.
#pragma once

#include <vector>

#include "core/text/unicode.h"

namespace ielm {

// What a word's spelling says of it.
enum Spelling : uint8_t {
  kContent,
  kSeparator,  // never at the edge of a slot
  kOpening,
  kClosing,
  kQuote,
  kNegator,
  kQuestionMark,
  kConjunction,
  kApostrophe,  // a single quote, or the mark of a plural possessive
  kFullStop,
  kJoiner,  // the "and" of a fixed name
  kHole     // U+FFFC, which a reader leaves for words that it could not render
};

// The subwords are in lower case, so this is how the model sees capitals and word edges.
enum Shape : uint8_t { kContinuation, kLowerCase, kCapitalised, kUpperCase, kUncased };

// A word with more subwords keeps its first three and its last.
constexpr int kMostPieces = 4;

// A word of a sentence. The splitter sets its place, and a Lexicon the rest.
struct Token {
  int32_t start, end;
  int32_t form = 0;  // form_number of its canonical form
  int32_t pieces[kMostPieces] = {};
  uint8_t piece_count = 0, spelling = kContent, shape = kUncased;
  int8_t english = 0;  // evidence that the sentence is English

  TextView in(TextView text) const { return text.substr(start, end - start); }
};

inline bool is_capitalised(const Token& token) {
  return token.shape == kCapitalised || token.shape == kUpperCase;
}

// With `pretokenized`, on white space alone.
void split_words(TextView text, bool pretokenized, std::vector<Token>& tokens);

// Sets `form` to the word in lower case, without accents, and with one way to write each quote,
// dash and bracket.
void canonical(TextView word, Text& form);

// Stands for a canonical form; it can be compared with form_number(U"and") at no cost.
constexpr int32_t form_number(TextView form) {
  uint32_t hash = 2166136261u;
  for (const char32_t code : form) hash = (hash ^ code) * 16777619u;
  return static_cast<int32_t>((hash ^ hash >> 15) & 0x7fffffff);
}

Spelling spelling_of(TextView form);
Shape shape_of(TextView word);

// "-40" without its minus, ".85" without its point, or "O-" without its sign.
TextView without_signs(TextView word);
// Whether a word, such as "$" or ">", is a part of the number after it.
bool leads_a_value(TextView word);

}  // namespace ielm
