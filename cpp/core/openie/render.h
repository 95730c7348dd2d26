// From triples as numbers of words to their text, and from that to columns.
#pragma once

#include "core/analysis.h"
#include "core/columns/column.h"

namespace ielm {

// Neighbouring words share a span unless more than one plain space parts them in the document.
void add_span(const Sentence& sentence, int word, std::vector<Span>& spans);
Slot render(const Sentence& sentence, const Words& words);

// Puts a sentence's triples in order, and renders them.
void render_triples(Sentence& sentence);

// The page on which an offset lies, counted from 1, or 0 if the document has no pages.
int64_t page_of(const Passage& passage, int64_t offset);

// Adds a list of [start, end] pairs to a column.
void add_spans(const std::vector<Span>& spans, Column& column);

// Adds a row for each triple to a table that has the fields of ielm_fast.Triple.
void add_triples(const Analysis& analysis, Column& table);

}  // namespace ielm
