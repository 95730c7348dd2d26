// The one analysis of a batch of sentences, which triples, pronouns, facts and the graph all read.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/entities/mention.h"
#include "core/openie/compose.h"
#include "core/text/cleaning.h"

namespace ielm {

namespace entities {
class Resolver;
}

// A slot as it is given out: its text in UTF-8, and its spans in the document.
struct Slot {
  std::string text;
  std::vector<Span> spans;
};

struct RenderedTriple {
  Slot subject, relation, object;
  std::vector<Slot> qualifiers;
  std::optional<std::string> attribution, subject_resolved, object_resolved;
};

struct Sentence {
  enum Status : uint8_t { kRead, kOtherLanguage, kFailed };

  Text source;          // as it stands in its document
  int64_t offset = 0;   // there
  int64_t number = 0;   // among its document's sentences
  bool quoted = false;  // it starts on a quoted line of a mail
  bool is_title = false;
  Status status = kRead;

  Cleaned cleaned;
  std::vector<Token> tokens;    // their places are in text()
  std::vector<Word> words;      // what the model says of each token
  std::vector<float> vectors;   // kept on request: the scores after the labels', for each token
  std::vector<Triple> triples;  // the most confident first; slots are numbers of tokens
  std::vector<RenderedTriple> rendered;  // one for each triple
  bool has_stance = true;                // the paper's method gives none
  std::vector<Mention> mentions;         // in order of their heads; only on request

  TextView text() const { return cleaned.origins.empty() ? source : cleaned.text; }
  TextView text_of(int token) const { return tokens[token].in(text()); }

  // Where a token lies in the document.
  Span span_of(int token) const {
    const int32_t start = tokens[token].start, end = tokens[token].end;
    if (cleaned.origins.empty()) return {offset + start, offset + end};
    return {offset + cleaned.origins[start].start, offset + cleaned.origins[end - 1].end};
  }
};

// Consecutive sentences of one document: [first, last) of an analysis.
struct Passage {
  std::string doc_id;
  std::optional<std::string> source, title;
  std::vector<int64_t> pages;  // the offsets at which the document's pages start, if it has any
  size_t first = 0, last = 0;
  bool starts = true, ends = true;      // the document has no earlier sentences, and no later ones
  std::optional<size_t> title_index{};  // the title as a sentence, if the model is to read it
};

struct Analysis {
  std::vector<Passage> passages;
  std::vector<Sentence> sentences;               // the passages' own, and then any titles
  std::shared_ptr<entities::Resolver> resolver;  // of a document that starts here and goes on
};

}  // namespace ielm
