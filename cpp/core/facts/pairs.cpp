#include "core/facts/pairs.h"

#include <algorithm>
#include <numeric>

namespace ielm::facts {
namespace {

constexpr size_t kWidth = kPairWidth, kRow = 3 * kWidth;

}  // namespace

PairScorer::PairScorer(const PairWeights& weights, const Sentence& sentence)
    : weights_(weights), vectors_(sentence.vectors.data()) {
  running_.resize(sentence.tokens.size() * kWidth);
  for (size_t word = 0; word < sentence.tokens.size(); ++word) {
    const float* between = vectors_ + word * kRow + 2 * kWidth;
    float* sum = &running_[word * kWidth];
    std::copy_n(between, kWidth, sum);
    for (size_t column = 0; word && column < kWidth; ++column)
      sum[column] += (sum - kWidth)[column];
  }
}

void PairScorer::choose(const Filler& subject, const Filler& object) {
  const int gap = object.first - subject.first;
  const auto& edges = weights_.edges;
  const auto bucket = std::upper_bound(edges.begin(), edges.end(), gap) - edges.begin();
  const float* distance = &weights_.distance[bucket * kWidth];
  const float *s0 = vectors_ + subject.first * kRow, *s1 = vectors_ + subject.last * kRow,
              *o0 = vectors_ + object.first * kRow + kWidth,
              *o1 = vectors_ + object.last * kRow + kWidth,
              *from = &running_[subject.first * kWidth], *to = &running_[object.first * kWidth];
  for (size_t column = 0; column < kWidth; ++column) {
    const float one = (s0[column] + s1[column]) / 2, other = (o0[column] + o1[column]) / 2;
    const float between = (to[column] - from[column]) / static_cast<float>(gap);
    hidden_[column] = std::max(one + other + one * other + between + distance[column], 0.f);
  }
}

float PairScorer::logit(int relation) const {
  constexpr size_t kLanes = 8;  // separate sums, which a compiler can keep in vectors
  static_assert(kWidth % kLanes == 0);
  const float* row = &weights_.matrix[static_cast<size_t>(relation) * kWidth];
  float sums[kLanes] = {};
  for (size_t column = 0; column < kWidth; column += kLanes) {
    for (size_t lane = 0; lane < kLanes; ++lane)
      sums[lane] += hidden_[column + lane] * row[column + lane];
  }
  return std::accumulate(sums, sums + kLanes, weights_.bias[relation]);
}

}  // namespace ielm::facts
