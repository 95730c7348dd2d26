// What may be the subject or the object of a fact.
#pragma once

#include "core/analysis.h"
#include "core/entities/word_set.h"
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

inline const WordSet kRelatives(U"who whom whose which that where when");

// A name that may stand in an earlier sentence. A title that the text has not used has no `text`.
struct Earlier {
  Mention mention;
  std::string text;
  Span span;
  Kinds kinds;
};

struct Filler {
  int first, last;     // tokens, `last` included
  int32_t start, end;  // in the sentence's text; they may cut a token, as in "Oslo-based"
  Mention::Form form;
  Name type;
  Kinds kinds;
  int head = last;                   // a nominal may go on after it: "cancer of the lung"
  const Mention* mention = nullptr;  // where coreference counts
  bool resolved = false;             // it stands for the name that is its mention's antecedent
  bool guessed = false;              // by the document's topic, and not by coreference
  const Earlier* earlier = nullptr;  // what it stands for, if it has no words of its own

  // Equal for the fillers that stand for one thing.
  int thing() const { return mention && mention->cluster >= 0 ? mention->cluster : -1 - start; }
  bool named() const { return form == Mention::kName || resolved; }
  bool overlaps(const Filler& other) const {
    return !earlier && !other.earlier && start < other.end && other.start < end;
  }
};

// The mentions, in order, and then some parts of them. With `resolve`, by their antecedents' types.
std::vector<Filler> fillers_of(const Sentence& sentence, bool resolve);

// Whole tokens as a filler of these kinds.
Filler words_as(const Sentence& sentence, int first, int last, Kinds kinds,
                Name type = Name::kNone);

// An earlier name, in the place of this word.
Filler standing_for(const Sentence& sentence, const Earlier& name, int word);

// Mends the tagger's commonest slips in the fillers that stand for a sentence's mentions, and cuts
// the names out of words such as "Oslo-based" and "1921–1999".
void mend_names(const Sentence& sentence, std::vector<Filler>& fillers);

uint64_t name_key(const Sentence& sentence, int first, int last);
std::string text_of(const Sentence& sentence, const Filler& filler);
Span span_of(const Sentence& sentence, const Filler& filler);

}  // namespace ielm::facts
