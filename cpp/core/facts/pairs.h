// The learned step: scores a pair of mentions for the model's relations.
// ielm_fast/model/pairs.py is the same formula, with which the weights are trained.
#pragma once

#include <array>

#include "core/facts/fillers.h"

namespace ielm::facts {

struct PairWeights {
  std::vector<int> edges;       // of the buckets of distance
  std::vector<float> distance;  // [buckets, kPairWidth]
  std::vector<float> matrix;    // [kPairWidth, relations]
  std::vector<float> bias;
};

class PairScorer {
 public:
  // The sentence has its vectors.
  PairScorer(const PairWeights& weights, const Sentence& sentence);

  // Each relation's log-odds. They last until the next call.
  const std::vector<float>& logits(const Filler& subject, const Filler& object);

 private:
  const PairWeights& weights_;
  const float* vectors_;
  std::vector<float> running_, logits_;
};

}  // namespace ielm::facts
