// A stretch of a sentence that stands for something.
#pragma once

#include <string>

#include "core/openie/word.h"
#include "core/text/cleaning.h"

namespace ielm {

// The cluster of the thing that a document's title names. It may have no mention.
constexpr int kTopicCluster = 0;

// Names do not overlap, and dates and amounts count as names. A nominal is a base noun phrase, and
// may hold names: "the Korvex board". No two mentions have the same head.
struct Mention {
  enum Form : uint8_t { kName, kNominal, kPronoun };

  int first, last, head;  // numbers of tokens, `last` included
  Form form;
  Name type;             // of a nominal or a pronoun, the type of name that its thing would have
  int start = first;     // with the article or the title before a name
  int cluster = -1;      // the thing, numbered within its document; it never changes once given
  int likely = -1;       // the cluster of a pronoun's best antecedent, where that is not sure
  int describes = -1;    // the cluster of X, in "X, a painter" and "X is a film"
  float confidence = 1;  // that it belongs with the cluster's other mentions
  // The fullest way that the thing has been called, if that says more than this mention does.
  std::string antecedent{};
  Span antecedent_span{};  // in the document; empty if the antecedent is the title
};

inline constexpr const char* kMentionForms[] = {"name", "nominal", "pronoun"};

inline bool is_value(Name type) {
  return type == Name::kDate || type == Name::kNum || type == Name::kMoney ||
         type == Name::kQuantity || type == Name::kTime;
}

}  // namespace ielm
