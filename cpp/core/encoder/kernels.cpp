// The network's layers, fused. This file is compiled once for each instruction set, with
// IELM_KERNELS as the name of the result.
//
// No step mixes rows of two windows, and each row meets the same operations in the same order
// wherever it lies, so a window's result does not depend on its block.
#include "core/encoder/kernels.h"

#include "core/encoder/attention.h"

namespace ielm::encoder {
namespace {

// A row's sums are kept in this many parts at any width of vector, so that they round alike.
constexpr int kParts = 16;

// The total of each of kLanes rows of parts.
IELM_INLINE Floats totals(const float (&parts)[kLanes][kParts]) {
  Floats columns[kParts];
  transpose(parts, sizeof *parts, kParts, columns, 1);
  IELM_UNROLLED for (int index = 1; index < kParts; ++index) columns[0] += columns[index];
  return columns[0];
}

// Normalises up to kLanes rows in place, and writes them as bytes too.
IELM_INLINE void normalise(const Norm norm, int width, int rows, float* states, uint8_t* bytes) {
  alignas(Floats) float sums[kLanes][kParts] = {}, squares[kLanes][kParts] = {};
  for (int row = 0; row < rows; ++row) {
    IELM_UNROLLED for (int part = 0; part < kParts; part += kLanes) {
      Floats sum{}, square{};
      for (int column = part; column < width; column += 4 * kParts) {
        const auto value = [&](int index) {
          return load(states + row * width + column + index * kParts);
        };
        const Floats a = value(0), b = value(1), c = value(2), d = value(3);
        sum += (a + b) + (c + d);
        square += fused(a, a, b * b) + fused(c, c, d * d);
      }
      store(sums[row] + part, sum);
      store(squares[row] + part, square);
    }
  }
  const Floats means = totals(sums) * (1.0f / width);
  const Floats variances = larger(totals(squares) * (1.0f / width) - means * means, Floats{});
  float scales[kLanes], shifts[kLanes];
  store(scales, 1 / square_root(variances + kNormEpsilon));
  store(shifts, load(scales) * -means);
  for (int column = 0; column < width; column += 4 * kLanes) {
    Floats gains[4], biases[4];
    IELM_UNROLLED for (int index = 0; index < 4; ++index) {
      gains[index] = load(norm.gains + column + index * kLanes);
      biases[index] = load(norm.biases + column + index * kLanes);
    }
    for (int row = 0, at = column; row < rows; ++row, at += width) {
      const Floats scale = splat(scales[row]), shift = splat(shifts[row]);
      const auto finish = [&](int index) {
        float* state = states + at + index * kLanes;
        const Floats value = fused(fused(load(state), scale, shift), gains[index], biases[index]);
        store(state, value);
        return fused(value, splat(norm.to_bytes), splat(128));
      };
      store_bytes(bytes + at, finish(0), finish(1));
      store_bytes(bytes + at + 2 * kLanes, finish(2), finish(3));
    }
  }
}

void normalise_rows(const Norm& norm, int width, int rows, const Activations held) {
  for (int row = 0; row < rows; row += kLanes) {
    normalise(norm, width, rows - row < kLanes ? rows - row : kLanes, held.states + row * width,
              held.bytes + row * width);
  }
}

void embed(const Network& network, const Window& window, float* state) {
  const int width = network.width;
  for (int index = 0; index < window.length; ++index, state += width) {
    const int8_t* piece = network.pieces + ptrdiff_t{window.pieces[index]} * width;
    const Floats scale = splat(network.piece_scales[window.pieces[index]]);
    const float* shape = network.shapes + window.shapes[index] * width;
    const float* position = network.positions + index * width;
    for (int column = 0; column < width; column += kLanes) {
      store(state + column, fused(load_bytes(piece + column), scale,
                                  load(shape + column) + load(position + column)));
    }
  }
}

__attribute__((noinline)) void attend(const Attention attention) {
  for (int head = 0; head < attention.width / kHeadWidth; ++head) attention.run(head);
}

__attribute__((noinline)) void add_down(const Matrix down, int rows, const Matrix* next,
                                        const Activations held) {
  Prefetcher ahead(next, rows);
  // A row takes three turns, so that each step finds the stores of the step before it landed.
  Sparse sparse[3];
  for (int row = -2; row < rows; ++row) {
    ahead.advance();
    if (row + 2 < rows) sparse[(row + 2) % 3].find(held.hidden + (row + 2) * down.depth, down);
    if (row + 1 < rows && row + 1 >= 0) sparse[(row + 1) % 3].take_values();
    if (row >= 0) add_sparse_product(sparse[row % 3], down, held.states + row * down.columns);
  }
}

void encode(const Network& network, const Window* windows, int count, const Activations& given) {
  const Activations held = given;  // a copy, which the compiler knows no store can change
  const int width = network.width, hidden = network.feed_forward, stride = 3 * width + kHeadWidth;
  int rows = 0;
  for (int index = 0; index < count; rows += windows[index++].length) {
    embed(network, windows[index], held.states + rows * width);
  }
  normalise_rows(network.norm, width, rows, held);
  for (int depth = 0; depth < network.depth; ++depth) {
    const Layer& layer = network.layers[depth];
    product(layer.qkv, held.bytes, rows, 0, 3 * width, &layer.mix,
            [=](int row, int column, Floats a, Floats b) {
              store(held.qkv + row * stride + column, to_shorts(rounded(a), rounded(b)));
            });
    for (int index = 0, row = 0; index < count; row += windows[index++].length) {
      attend(
          {layer, held.qkv + row * stride, held.bytes + row * width, width, windows[index].length});
    }
    product(layer.mix, held.bytes, rows, 0, width, &layer.up,
            [=](int row, int column, Floats a, Floats b) {
              float* state = held.states + row * width + column;
              store(state, load(state) + a);
              store(state + kLanes, load(state + kLanes) + b);
            });
    normalise_rows(layer.mix_norm, width, rows, held);
    product(layer.up, held.bytes, rows, 0, hidden, &layer.down,
            [=](int row, int column, Floats a, Floats b) {
              store_bytes(held.hidden + row * hidden + column, a, b);
            });
    add_down(layer.down, rows,
             depth + 1 < network.depth ? &network.layers[depth + 1].qkv : &network.key, held);
    normalise_rows(layer.down_norm, width, rows, held);
  }
}

void project(const Matrix& matrix, const uint8_t* bytes, int rows, int first, int last,
             float* out) {
  product(matrix, bytes, rows, first - first % kPanel, last, nullptr,
          [out, stride = matrix.columns](int row, int column, Floats a, Floats b) {
            store(out + row * stride + column, a);
            store(out + row * stride + column + kLanes, b);
          });
}

IELM_INLINE void rotate(float* vector, const float* rotation) {
  for (int low = 0, high = kHeadPairs; low < kHeadPairs; low += kLanes, high += kLanes) {
    const Floats first = load(vector + low), second = load(vector + high);
    const Floats cosine = load(rotation + low), sine = load(rotation + high);
    store(vector + low, fused(first, cosine, -(second * sine)));
    store(vector + high, fused(second, cosine, first * sine));
  }
}

void point(const Network& network, int head, float* queries, const int32_t* positions, int count,
           float* keys, int length, float* logits) {
  const int stride = network.key.columns;
  queries += head * kHeadWidth;
  keys += head * kHeadWidth;
  for (int query = 0; query < count; ++query) {
    rotate(queries + query * stride, network.rotations + positions[query] * kHeadWidth);
  }
  for (int key = 0; key < length; ++key) {
    rotate(keys + key * stride, network.rotations + key * kHeadWidth);
  }
  const float* biases = network.distances + head * kBiasStride + kLogitStride;
  for (int key = 0; key < length; key += 2 * kLanes) {
    Floats columns[kHeadWidth][2];
    for (int half = 0; half < 2; ++half) {
      transpose(keys + (key + half * kLanes) * stride, 4 * stride, kHeadWidth, *columns + half, 2);
    }
    for (int query = 0; query < count; query += 4) {
      Floats sums[4][2];
      multiply<FloatDot>(sums, {queries + query * stride, 4 * stride, 4}, columns, sizeof *columns,
                         kHeadWidth);
      IELM_UNROLLED for (int row = 0; row < 4; ++row) {
        if (query + row == count) break;
        const int position = positions[query + row];
        IELM_UNROLLED for (int half = 0; half < 2; ++half) {
          const int at = key + half * kLanes;
          store(logits + position * kLogitStride + at,
                sums[row][half] + load(biases + at - position));
        }
      }
    }
  }
}

}  // namespace

const Kernels IELM_KERNELS = {kLanes, encode, project, point};

}  // namespace ielm::encoder
