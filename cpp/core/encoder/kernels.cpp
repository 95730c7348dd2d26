// The network's layers, fused. This file is compiled once for each instruction set, with
// IELM_KERNELS as the name of the result.
//
// No step mixes rows of two windows, and each row meets the same operations in the same order
// wherever it lies, so a window's result does not depend on its block.
#include "core/encoder/kernels.h"

#include "core/encoder/attention.h"

namespace ielm::encoder {
namespace {

// Normalises one row in place, and writes it as bytes too.
IELM_INLINE void normalise(const Norm norm, int width, float* state, uint8_t* bytes) {
  Floats sums[kStripes] = {}, squares[kStripes] = {};
  for (int column = 0; column < width; column += kStripes * kLanes) {
    IELM_UNROLLED for (int stripe = 0; stripe < kStripes; ++stripe) {
      const Floats value = load(state + column + stripe * kLanes);
      sums[stripe] += value;
      squares[stripe] = fused(value, value, squares[stripe]);
    }
  }
  const float share = 1.0f / width, mean = total(sums) * share;
  const float variance = __builtin_fabsf(total(squares) * share - mean * mean);
  const float spread = _mm_sqrt_ss(_mm_set_ss(variance + kNormEpsilon))[0];
  const Floats scale = splat(1 / spread), shift = scale * -mean;
  const auto finish = [&](int column) {
    const Floats value = fused(fused(load(state + column), scale, shift), load(norm.gains + column),
                               load(norm.biases + column));
    store(state + column, value);
    return fused(value, splat(norm.to_bytes), splat(128));
  };
  for (int column = 0; column < width; column += 2 * kLanes) {
    store_bytes(bytes + column, finish(column), finish(column + kLanes));
  }
}

void normalise_rows(const Norm& norm, int width, int rows, const Activations held) {
  for (int row = 0; row < rows; ++row) {
    normalise(norm, width, held.states + row * width, held.bytes + row * width);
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
  Sparse sparse[2];  // a row is read a turn early, so that its stores have landed when it is used
  sparse[0].read(held.hidden, down);
  for (int row = 0; row < rows; ++row) {
    ahead.advance();
    if (row + 1 < rows) sparse[(row + 1) % 2].read(held.hidden + (row + 1) * down.depth, down);
    add_sparse_product(sparse[row % 2], down, held.states + row * down.columns);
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
              store(held.qkv + row * stride + column, to_shorts(a, b));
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
