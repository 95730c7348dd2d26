// What the encoder asks of an instruction set. Plain data only: kernels.cpp is compiled once for
// each set, and must share no inline function with code that runs on any processor.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ielm::encoder {

// python/ielm_fast/model/shape.py holds the same five numbers.
constexpr int kLongestWindow = 128;
constexpr int kReach = 16;
constexpr int kHeadWidth = 32;
constexpr double kRotaryBase = 200;
constexpr float kNormEpsilon = 1e-5f;

constexpr int kPanel = 64;       // a matrix's columns are packed, and computed, this many at a time
constexpr int kSpareRows = 32;   // whole tiles may run this far past the last row or query
constexpr int kBlockRows = 192;  // subwords that go through the layers together
constexpr int kLogitStride = kLongestWindow + kSpareRows;
// A head's bias for each distance from -kLogitStride up, so that a row of them is one load.
constexpr int kBiasStride = 2 * kLogitStride;
// Queries, keys and values are scaled to within this, so that no sum of theirs overflows 32 bits.
constexpr int kLargestShort = 8191;

// Column c of a product is scales[c] * (unsigned bytes . cells) + biases[c].
struct Matrix {
  const int8_t* cells;  // [panel][depth / 4][kPanel][4], except in Layer::down
  const float *scales, *biases;
  int depth, columns;  // both multiples of kPanel
};

// A layer norm, whose output times `to_bytes`, plus 128, is the next product's input.
struct Norm {
  const float *gains, *biases;
  float to_bytes;
};

struct Layer {
  Matrix qkv;                 // gives shorts
  const float* logit_scales;  // for each head, from a product of shorts to a logit in base 2
  const float* distances;     // [head][kBiasStride], in base 2, by query minus key
  const float*
      context_scales;  // for each column, from a value's short to the byte that `mix` reads
  Matrix mix;
  Norm mix_norm;
  Matrix up;    // gives bytes, and their cut at zero is the ReLU
  Matrix down;  // [depth][columns], each row in the order that Kernels::lanes describes
  Norm down_norm;
};

struct Network {
  int width, feed_forward, depth;
  const int8_t* pieces;
  const float *piece_scales, *shapes, *positions;
  Norm norm;
  const Layer* layers;
  Matrix scores, query, key;
  const float* distances;  // [pointer head][kBiasStride], by key minus query
  const float* rotations;  // [position][cosines, then sines]
};

// A sentence, or part of a long one, with its start token.
struct Window {
  const int32_t *pieces, *shapes;
  int length;
};

// Each has kBlockRows + kSpareRows rows.
struct Activations {
  float* states;    // of `width`
  uint8_t* bytes;   // of `width`: the input of the next product
  int16_t* qkv;     // of 3 * `width` + kHeadWidth; the odd number of cache lines spreads them out
  uint8_t* hidden;  // of `feed_forward`
};

constexpr int kWidestFeedForward = 4096;

struct Kernels {
  // 32-bit lanes in a vector. Within each run of 4 * lanes cells of a row of Layer::down, cell
  // 16 * a + 4 * b + c belongs to column lanes * b + 4 * a + c, which interleaving then undoes.
  int lanes;
  // Leaves the last layer's output for the windows, one after another, in `bytes`.
  void (*encode)(const Network&, const Window* windows, int count, const Activations&);
  // Fills the panels that hold columns [first, last) of `out`, whose rows are as wide as `matrix`.
  void (*project)(const Matrix& matrix, const uint8_t* bytes, int rows, int first, int last,
                  float* out);
  // Fills the rows at `positions` of one head's `logits`. `queries` has a row for each position
  // and `keys` one for each of `length` subwords, both from project(); they are overwritten.
  void (*point)(const Network&, int head, float* queries, const int32_t* positions, int count,
                float* keys, int length, float* logits);
};

extern const Kernels kAvx2, kAvxVnni, kAvx512Vnni;

}  // namespace ielm::encoder
