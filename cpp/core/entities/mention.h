// A stretch of a sentence that stands for something.
#pragma once

#include <cstdint>

namespace ielm {

enum class Name : uint8_t;

// Names do not overlap, and dates and amounts count as names. A nominal is a base noun phrase, and
// may hold names: "the Korvex board". No two mentions have the same head.
struct Mention {
  enum Form : uint8_t { kName, kNominal, kPronoun };

  int first, last, head;  // numbers of tokens, `last` included
  Form form;
  Name type;             // of a nominal or a pronoun, the type of name that its thing would have
  int cluster = -1;      // the thing, numbered within its document; it never changes once given
  float confidence = 1;  // that it belongs with the cluster's earlier mentions
};

}  // namespace ielm
