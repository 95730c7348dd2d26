// Attention within one short window, for kernels.cpp.
//
// Each lane of a vector holds another query, so the softmax needs no sums across lanes, and lanes
// past the window's end, which read other rows, cannot reach a result.
#pragma once

#include "core/encoder/products.h"

namespace ielm::encoder {
namespace {

constexpr int kHeadPairs = kHeadWidth / 2, kHeadVectors = kHeadWidth / kLanes;

struct Attention {
  const Layer& layer;
  const int16_t* qkv;  // of the window's first subword
  uint8_t* context;    // likewise; rows past its end are overwritten too
  int width, length;

  IELM_INLINE void run(int head) const {
    Ints values[kLongestWindow / 2][kHeadVectors];
    for (int key = 0; key < length; key += 2) {
      IELM_UNROLLED for (int index = 0; index < kHeadVectors; index += 2) {
        const int16_t* from = at(key, 2, head) + index * kLanes;
        const Pair pairs = interleave<16>(load<Ints>(from), load<Ints>(from + stride()));
        values[key / 2][index] = pairs.low;
        values[key / 2][index + 1] = pairs.high;
      }
    }
    int first = 0;
    for (; first + kLanes < length; first += 2 * kLanes) attend<2>(head, first, values);
    if (first < length) attend<1>(head, first, values);
  }

 private:
  IELM_INLINE ptrdiff_t stride() const { return 3 * width + kHeadWidth; }

  IELM_INLINE const int16_t* at(int row, int part, int head) const {
    return qkv + row * stride() + part * width + head * kHeadWidth;
  }

  // For kVectors vectors of queries, from `first` on.
  template <int kVectors>
  IELM_INLINE void attend(int head, int first, const Ints (*values)[kHeadVectors]) const {
    Floats logits[kLongestWindow + 8][kVectors], tops[kVectors], shares[kVectors];
    Ints weights[kLongestWindow / 2][kVectors];
    score(head, first, logits, tops);
    // The top weight is the largest power of two that keeps the sum of weighted values in range.
    const float top_bits = length <= 32 ? 13 : length <= 64 ? 12 : 11;
    IELM_UNROLLED for (int index = 0; index < kVectors; ++index) {
      const Floats base = tops[index] - top_bits;
      logits[length][index] = splat(-__builtin_inff());
      Ints sum{};
      for (int key = 0; key < length; key += 2) {
        const Ints even = rounded_power_of_two(logits[key][index] - base);
        const Ints odd = rounded_power_of_two(logits[key + 1][index] - base);
        weights[key / 2][index] = even | shifted(odd, 16);
        ShortDot::add(sum, weights[key / 2][index], Ints{} + 0x10001);
      }
      shares[index] = 1 / to_floats(sum);
    }
    const int count = length - first < kVectors * kLanes ? length - first : kVectors * kLanes;
    for (int query = 0; query < count; query += 4) {
      for (int index = 0; index < kHeadVectors; index += 2) {
        Ints sums[4][2];
        multiply<ShortDot>(sums, {reinterpret_cast<char*>(weights) + 4 * query, 4, sizeof *weights},
                           *values + index, sizeof *values, (length + 1) / 2);
        const int column = head * kHeadWidth + index * kLanes;
        IELM_UNROLLED for (int row = 0; row < 4; ++row) {
          const Floats share =
              FloatDot::broadcast(reinterpret_cast<char*>(shares) + 4 * (query + row));
          const auto mean = [&](int half) {
            return fused(to_floats(sums[row][half]) * share,
                         load(layer.context_scales + column + half * kLanes), splat(128));
          };
          store_bytes(context + (first + query + row) * width + column, mean(0), mean(1));
        }
      }
    }
  }

  template <int kVectors>
  IELM_INLINE void score(int head, int first, Floats (*logits)[kVectors],
                         Floats (&tops)[kVectors]) const {
    constexpr int kKeys = 8 / kVectors;
    Ints queries[kHeadPairs][kVectors];
    IELM_UNROLLED for (int index = 0; index < kVectors; ++index) {
      transpose(at(first + index * kLanes, 0, head), 2 * stride(), kHeadPairs, *queries + index,
                kVectors);
      tops[index] = splat(-__builtin_inff());
    }
    const Floats scale = splat(layer.logit_scales[head]);
    const float* biases = layer.distances + head * kBiasStride + kLogitStride + first;
    for (int key = 0; key < length; key += kKeys) {
      Ints sums[kKeys][kVectors];
      multiply<ShortDot>(sums, {at(key, 1, head), 2 * stride(), 4}, queries, sizeof *queries,
                         kHeadPairs);
      IELM_UNROLLED for (int row = 0; row < kKeys; ++row) {
        if (key + row == length) break;
        IELM_UNROLLED for (int index = 0; index < kVectors; ++index) {
          const Floats bias = load(biases + index * kLanes - key - row);
          logits[key + row][index] = fused(to_floats(sums[row][index]), scale, bias);
          tops[index] = larger(tops[index], logits[key + row][index]);
        }
      }
    }
  }
};

}  // namespace
}  // namespace ielm::encoder
