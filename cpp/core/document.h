// The pass over each document's sentences in their order, after the model has read them.
#pragma once

#include "core/entities/documents.h"
#include "core/graph/builder.h"

namespace ielm {

// One pass goes with a document from batch to batch. It takes analyses whose new documents have
// been resolved, and ends the coreference of the one that goes on from the batch before.
class DocumentPass {
 public:
  DocumentPass(bool with_graph, bool with_slots)
      : with_graph_(with_graph), with_slots_(with_slots) {}

  void run(Analysis& analysis) {
    resolver_ = entities::resolve_open_document(analysis, std::move(resolver_));
    for (size_t place = 0; place < analysis.passages.size(); ++place) {
      const Passage& passage = analysis.passages[place];
      for (size_t index = passage.first; index < passage.last; ++index) {
        if (with_slots_) entities::resolve_slots(analysis.sentences[index]);
        if (!with_graph_) continue;
        graph.add(passage, analysis.sentences[index]);
        if (graph.full()) graph.end_document(passage, place);
      }
      if (passage.ends) graph.end_document(passage, place);
    }
  }

  graph::Builder graph;

 private:
  bool with_graph_, with_slots_;
  std::shared_ptr<entities::Resolver> resolver_;
};

}  // namespace ielm
