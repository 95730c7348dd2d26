// From attention between subwords to attention between nodes.
#pragma once

#include "core/tensor.h"

namespace ielm {

enum class Heads { kMean, kMax };

// Unlike std::max, keeps a NaN from either side, so that it is reported.
template <Heads kHeads>
IELM_SHARED float combine(float total, float value) {
  if constexpr (kHeads == Heads::kMean) return total + value;
  return ((value > total) | (value != value)) ? value : total;
}

template <Heads kHeads>
IELM_SHARED float finish(float total, int64_t heads) {
  return kHeads == Heads::kMean ? total / static_cast<float>(heads) : total;
}

template <Heads kHeads>
IELM_SHARED float reduce_cell(const Tensor& attention, int item, int query, int key) {
  float total = attention.at(item, 0, query, key);
  for (int64_t head = 1; head < attention.shape[1]; ++head) {
    total = combine<kHeads>(total, attention.at(item, head, query, key));
  }
  return finish<kHeads>(total, attention.shape[1]);
}

// For a mean over a node's subwords, which is zero if it has none.
IELM_SHARED int32_t divisor(const Node& node) {
  return node.last - node.first > 1 ? node.last - node.first : 1;
}

IELM_SHARED double per_subword(double total, const Node& node) {
  return divisor(node) > 1 ? total / divisor(node) : total;
}

// The mean over `from`'s subwords as queries of the sum over `to`'s subwords as keys.
template <typename Cell>
IELM_SHARED double merge_cell(const Node& from, const Node& to, const Cell& cell) {
  double total = 0;
  for (int query = from.first; query < from.last; ++query) {
    for (int key = to.first; key < to.last; ++key) total += cell(query, key);
  }
  return per_subword(total, from);
}

// A sentence's merged attention.
struct Weights {
  const double* cells;
  int32_t from_stride, to_stride;

  IELM_SHARED double at(int32_t from, int32_t to) const {
    return cells[from * from_stride + to * to_stride];
  }
};

}  // namespace ielm
