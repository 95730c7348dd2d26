// What may be the subject or the object of a fact.
#pragma once

#include "core/analysis.h"
#include "core/facts/vocabulary.h"

namespace ielm::facts {

// A bit for each type of Name, of which kNone is a common noun phrase, and then these.
using Kinds = uint32_t;
constexpr Kinds kind_of(Name type) { return Kinds{1} << static_cast<int>(type); }
constexpr Kinds kNoun = kind_of(Name::kNone), kTitle = kind_of(Name::kCount),
                kCount = kTitle << 1,  // "500" in "500 people"
    kMember = kTitle << 2,             // a word that a schema lists among a label's values
    kAddress = kTitle << 3;            // of a web site
inline constexpr const char* kOtherKinds[] = {"TITLE", "COUNT", "MEMBER", "URL"};

struct Filler {
  int first, last;     // tokens, `last` included
  int32_t start, end;  // in the sentence's text; they may cut a token, as in "Oslo-based"
  Mention::Form form;
  Name type;
  Kinds kinds;
  const Mention* mention = nullptr;  // where coreference counts
  bool resolved = false;             // it stands for the name that is its mention's antecedent

  bool named() const { return form == Mention::kName || resolved; }
  bool overlaps(const Filler& other) const { return start < other.end && other.start < end; }
};

// The mentions, in order, and then some parts of them. With `resolve`, by their antecedents' types.
std::vector<Filler> fillers_of(const Sentence& sentence, bool resolve);

// Whole tokens as a filler of these kinds.
Filler words_as(const Sentence& sentence, int first, int last, Kinds kinds,
                Name type = Name::kNone);

// Where a word such as "Oslo-based" or "45-year-old" has its last hyphen, or 0.
int32_t hyphen_in(const Sentence& sentence, int word);

std::string text_of(const Sentence& sentence, const Filler& filler);
Span span_of(const Sentence& sentence, const Filler& filler);

}  // namespace ielm::facts
