// The pass over each document's sentences in their order, after the model has read them.
#pragma once

#include "core/graph/builder.h"

namespace ielm {

// One pass goes with a document from batch to batch.
class DocumentPass {
 public:
  explicit DocumentPass(bool with_graph) : with_graph_(with_graph) {}

  void run(Analysis& analysis) {
    for (size_t place = 0; place < analysis.passages.size(); ++place) {
      const Passage& passage = analysis.passages[place];
      const int topic = -1;
      for (size_t index = passage.first; index < passage.last; ++index) {
        if (!with_graph_) continue;
        graph.add(passage, analysis.sentences[index]);
        if (graph.full()) graph.end_document(passage, topic, place);
      }
      if (passage.ends) graph.end_document(passage, topic, place);
    }
  }

  graph::Builder graph;

 private:
  bool with_graph_;
};

}  // namespace ielm
