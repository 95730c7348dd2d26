// A sentence as a person reads it: a hyphen at a line's end joined, escapes decoded, and footnote
// marks, citations and a mail's quoting left out.
#pragma once

#include "core/text/lexicon.h"

namespace ielm {

struct Cleaned {
  Text text;
  std::vector<Span> origins;  // where each character came from; both are empty if nothing changed
};

// `quoted` says that the sentence starts on a quoted line of a mail.
Cleaned clean(TextView sentence, bool quoted, const Lexicon& lexicon);

}  // namespace ielm
