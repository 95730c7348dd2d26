#include "core/facts/pairs.h"

#include <algorithm>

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

const std::vector<float>& PairScorer::logits(const Filler& subject, const Filler& object) {
  const int gap = object.first - subject.first;
  const auto& edges = weights_.edges;
  const auto bucket = std::upper_bound(edges.begin(), edges.end(), gap) - edges.begin();
  const float* distance = &weights_.distance[bucket * kWidth];
  const float *s0 = vectors_ + subject.first * kRow, *s1 = vectors_ + subject.last * kRow,
              *o0 = vectors_ + object.first * kRow + kWidth,
              *o1 = vectors_ + object.last * kRow + kWidth,
              *from = &running_[subject.first * kWidth], *to = &running_[object.first * kWidth];
  std::array<float, kWidth> hidden;
  for (size_t column = 0; column < kWidth; ++column) {
    const float one = (s0[column] + s1[column]) / 2, other = (o0[column] + o1[column]) / 2;
    hidden[column] = one + other + one * other +
                     (to[column] - from[column]) / static_cast<float>(gap) + distance[column];
  }
  logits_ = weights_.bias;
  const size_t relations = logits_.size();
  float* sums = logits_.data();
  for (size_t column = 0; column < kWidth; ++column) {
    const float value = hidden[column], *row = &weights_.matrix[column * relations];
    if (value <= 0) continue;
    for (size_t relation = 0; relation < relations; ++relation)
      sums[relation] += value * row[relation];
  }
  return logits_;
}

}  // namespace ielm::facts
