// The learned step: scores a pair of mentions for the model's relations.
// ielm_fast/model/pairs.py is the same formula, with which the weights are trained.
#pragma once

#include <array>

#include "core/facts/fillers.h"

namespace ielm::facts {

struct PairWeights {
  std::vector<int> edges;       // of the buckets of distance
  std::vector<float> distance;  // [buckets, kPairWidth]
  std::vector<float> matrix;    // [relations, kPairWidth]
  std::vector<float> bias;
};

class PairScorer {
 public:
  // The sentence has its vectors.
  PairScorer(const PairWeights& weights, const Sentence& sentence);

  void choose(const Filler& subject, const Filler& object);
  // A relation's log-odds for the chosen pair.
  float logit(int relation) const;

 private:
  const PairWeights& weights_;
  const float* vectors_;
  std::vector<float> running_;
  std::array<float, kPairWidth> hidden_;
};

}  // namespace ielm::facts
