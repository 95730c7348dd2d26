// From the labelled words of a sentence to its triples.
#pragma once

#include <array>
#include <vector>

#include "core/openie/labelling.h"

namespace ielm {

// What a word's spelling says of it.
enum Spelling : int32_t {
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
  kJoiner  // the "and" of a fixed name
};

// A word's place in its sentence, in code points; `form` is equal for equal words.
struct Token {
  int32_t start, end, spelling, form;
};

using Words = std::vector<int>;

struct Argument {
  Words words;
  int label = kNone;
  bool clause = false;
};

// What a confidence is computed from: 1, salience, quality, fit, and how the triple was derived.
constexpr int kEvidence = 8;
using Evidence = std::array<double, kEvidence>;

struct Fact {
  int anchor;
  Argument subject, relation, object;
  std::vector<Argument> qualifiers;
  Words attribution;
  int implied, modality;
  bool negated;
  Evidence evidence;
  double confidence;
};

struct ComposeOptions {
  bool binary;
  double threshold;
  Evidence weights;  // confidence = sigmoid(weights . evidence)
};

// A sentence, or a window of a long one. Only anchors in [own_first, own_last) give facts.
struct Labelled {
  const Token* tokens;
  const Word* words;
  const uint8_t* cells;
  int size, own_first, own_last;
};

std::vector<Fact> compose(const Labelled& sentence, const ComposeOptions& options);

}  // namespace ielm
