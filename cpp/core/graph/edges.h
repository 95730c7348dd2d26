// A sentence's edges: those of its triples, and those that its noun phrases hold.
#pragma once

#include "core/graph/entities.h"

namespace ielm::graph {

struct Qualifier {
  std::string text;
  int label;
};

struct Edge {
  int subject, object;  // entities
  Span subject_span, object_span;
  std::string relation;
  std::vector<Span> relation_spans;
  double confidence;
  bool negated = false;
  bool filler = false;  // as "Roe has Roe's car" is, unless one of the two needs it
  bool naming = false;  // its object is another name for its subject
  int modality = kAsserted;
  std::optional<std::string> attribution{}, time{};  // as written
  std::vector<Qualifier> qualifiers{};               // the other arguments of its verb
};

// `of_phrases` is what `entities.read` gave for the sentence.
std::vector<Edge> find_edges(const Sentence& sentence, Phrases& phrases,
                             const std::vector<int>& of_phrases, Entities& entities);

}  // namespace ielm::graph
