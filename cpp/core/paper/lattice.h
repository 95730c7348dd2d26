// A sentence as the paper's search sees it: where a path may go, and what each step scores.
#pragma once

#include "core/merge.h"

namespace ielm::paper {

struct WalkOptions {
  int32_t beam;
  double threshold;
  bool contiguous;      // the relation's words are neighbours in the sentence
  bool through_chunks;  // a relation may hold noun chunks
  bool both_directions;
  bool one_per_pair;    // report only the more confident of the two directions
  bool per_subword;     // a path's length counts subwords, and not nodes
  bool whole_beam;      // report every path left in the beam, not only the best
  bool causal;          // a step reads the later node's row
  int32_t max_triples;  // report only a sentence's most confident paths; 0 for all

  // Whether each direction between two chunks is reported, whatever the other finds.
  IELM_SHARED bool two_ways() const { return both_directions && !one_per_pair; }
};

struct Lattice {
  Weights weights;
  const Node* nodes;
  int32_t size;
  WalkOptions options;

  IELM_SHARED double weight(int32_t from, int32_t to) const {
    if (!options.causal) return weights.at(from, to);
    const int32_t later = from > to ? from : to;
    return weights.at(later, from + to - later);
  }

  IELM_SHARED bool is_chunk(int32_t node) const { return nodes[node].kind == kChunk; }

  // Whether a relation may hold it.
  IELM_SHARED bool is_word(int32_t node) const {
    return nodes[node].kind <= (options.through_chunks ? kChunk : kWord);
  }

  IELM_SHARED int32_t length(int32_t node) const {
    return options.per_subword ? divisor(nodes[node]) : 1;
  }
};

#ifdef __CUDACC__
#pragma nv_exec_check_disable  // the host passes it host code
#endif
template <typename Visit>
IELM_SHARED void for_each_pair(const Node* nodes, int32_t size, const Visit& visit) {
  for (int32_t left = 0; left < size; ++left) {
    if (nodes[left].kind != kChunk) continue;
    for (int32_t right = left + 1; right < size; ++right) {
      if (nodes[right].kind == kChunk) visit(left, right);
    }
  }
}

constexpr double kTie = 1e-9;       // scores this close differ only by the order of their sums
constexpr double kLowest = -1e300;  // below any score, and still finite when thousands are added

IELM_SHARED double larger(double a, double b) { return a > b ? a : b; }

// For comparing with a confidence that adds the same weights in another order.
IELM_SHARED double just_below(double confidence) {
  return confidence - kTie * (1 + larger(confidence, -confidence));
}

// Fills `highest` with the `most` highest of score(0) to score(count - 1), in descending order.
template <typename Score>
IELM_SHARED void find_highest(double* highest, int32_t most, int32_t count, const Score& score) {
  constexpr int32_t kFew = 16;  // places, which cost less than a mispredicted branch
  for (int32_t place = 0; place < most; ++place) highest[place] = kLowest;
  for (int32_t index = 0; index < count; ++index) {
    const double offered = score(index);
    if (most > kFew && offered <= highest[most - 1]) continue;
    double above = offered;
    for (int32_t place = 0; place < most; ++place) {
      const double held = highest[place];
      highest[place] = larger(held, above < offered ? above : offered);
      above = held;
    }
  }
}

// Cuts one thread's memory into arrays. Given no memory, it measures how much they need.
struct Arena {
  int64_t* memory;
  int64_t used = 0;  // in items of `memory`

  template <typename T>
  IELM_SHARED T* take(int64_t count) {
    T* array = memory ? reinterpret_cast<T*>(memory + used) : nullptr;
    used += (count * sizeof(T) + sizeof *memory - 1) / sizeof *memory;
    return array;
  }
};

}  // namespace ielm::paper
