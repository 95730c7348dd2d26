// Coreference within one document.
#pragma once

#include <memory>

#include "core/analysis.h"

namespace ielm::entities {

struct Ranker;  // the fitted weights, from a model folder

// Takes a document's sentences in order. A mention that it is unsure of starts a cluster.
class Resolver {
 public:
  Resolver(std::shared_ptr<const Ranker> ranker, const std::optional<std::string>& title);
  Resolver(Resolver&&) noexcept;
  ~Resolver();

  // Fills the sentence's mentions, in order of their heads.
  void read(Sentence& sentence);
  // Fills `subject_resolved` and `object_resolved`, for the sentence that was read last.
  void resolve_slots(Sentence& sentence) const;

  // The cluster that the title names, or -1. It may have no mention, or only pronouns.
  int topic() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ielm::entities
