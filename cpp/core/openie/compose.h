// From the labelled words of a sentence to its triples.
#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <vector>

#include "core/openie/labelling.h"
#include "core/text/words.h"

namespace ielm {

inline constexpr const char* kQualifierRoles[] = {"time", "place", "other"};  // from kTime on
inline constexpr const char* kModalityNames[kModalities] = {"asserted", "possible", "conditional",
                                                            "question", "planned",  "required"};
// Words that a relation holds without a span; "_" stands for its words from the text.
inline constexpr const char* kImpliedForms[kImplieds] = {
    "_",         "is _",    "are _",           "was _",         "were _",        "has _",
    "have _",    "is in _", "is _ of",         "was born in _", "was born on _", "died in _",
    "died on _", "lived _", "is abbreviated _"};

// Each plural form comes right after its singular.
enum Implied { kImpliedAre = 2, kImpliedWere = 4, kImpliedHave = 6 };

using Words = std::vector<int>;

struct Argument {
  Words words;
  int label = kNone;
  bool clause = false;
};

// What a confidence is computed from.
enum EvidenceIndex {
  kBias,
  kSalience,  // these three are the anchor's
  kQuality,
  kFit,
  kWasSplit,
  kLaterConjunct,
  kImplied,
  kDerived,     // a binary triple made from a qualifier
  kListFit,     // that of the lists which were split
  kNearAnchor,  // the model only nearly chose the anchor
  kRepaired,
  kAdverbObject,
  kPossessive,
  kOwnedThing  // a possessive of a person, an organisation, a place or a work
};
inline constexpr const char* kEvidenceNames[] = {
    "bias",           "salience",      "quality",    "fit",        "split",
    "later conjunct", "implied",       "derived",    "list fit",   "near anchor",
    "repaired",       "adverb object", "possessive", "owned thing"};
constexpr size_t kEvidence = std::size(kEvidenceNames);
using Evidence = std::array<double, kEvidence>;

struct Triple {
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

// A sentence, or a window of a long one. Only anchors in [own_first, own_last) give triples.
struct Labelled {
  const Token* tokens;
  const Word* words;
  const uint8_t* cells;
  int size, own_first, own_last;

  const uint8_t* row(int anchor) const { return cells + int64_t{anchor} * size; }
  int spelling(int word) const { return tokens[word].spelling; }
  int tag(int word) const { return words[word].tag; }
  int label(int anchor, int word) const { return row(anchor)[word] & kLabelMask; }
  Pos pos(int word) const { return words[word].pos; }
  Dep dep(int word) const { return words[word].dep; }
  int head(int word) const { return std::clamp(word + words[word].head, 0, size - 1); }
};

// The triples have their evidence, but as yet no confidence.
std::vector<Triple> compose(const Labelled& sentence, const ComposeOptions& options);

}  // namespace ielm
