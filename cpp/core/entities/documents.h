// Coreference for a batch of passages, and its results as slots and as columns.
#pragma once

#include "core/analysis.h"
#include "core/columns/column.h"
#include "core/entities/ranker.h"

namespace ielm::entities {

// Replaces an analysis's triples by those that another engine found in the same passages. A slot's
// words become those that its spans touch, which may be none.
void take_triples(Analysis& from, Analysis& into);

// Gives mentions to the documents that start in this batch. Batches may come in any order.
void resolve_new_documents(Analysis& analysis, const std::shared_ptr<const Ranker>& ranker,
                           Trace* trace = nullptr);

// Then, in the batches' order, to the document that goes on from the batch before, whose result
// is `open`. Returns the resolver of the document that the next batch goes on with, if any.
std::shared_ptr<Resolver> resolve_open_document(Analysis& analysis, std::shared_ptr<Resolver> open);

// Fills `subject_resolved` and `object_resolved` where a slot is a mention with an antecedent.
void resolve_slots(Sentence& sentence);

// Adds a row for each mention to a table that has the fields of entities.coreference.Mention.
void add_mentions(const Analysis& analysis, Column& table);

}  // namespace ielm::entities
