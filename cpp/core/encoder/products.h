// Matrix products for kernels.cpp: dense ones in tiles that stay in registers, and a sparse one.
#pragma once

#include "core/encoder/kernels.h"
#include "core/encoder/simd.h"

namespace ielm::encoder {
namespace {

// The left factor of a product, in items of four bytes. Its strides count bytes.
struct Left {
  const void* first;
  ptrdiff_t row_stride, step_stride;
};

// sums[r][v] is the sum over steps of the left item (r, step) times vector v of the step's row of
// `right`, whose rows lie `stride` bytes apart.
template <typename Dot, int kRows, int kVectors>
IELM_INLINE void multiply(typename Dot::Vector (&sums)[kRows][kVectors], const Left& left,
                          const void* right, ptrdiff_t stride, int steps) {
  using Vector = typename Dot::Vector;
  IELM_UNROLLED for (int row = 0; row < kRows; ++row) {
    IELM_UNROLLED for (int index = 0; index < kVectors; ++index) sums[row][index] = Vector{};
  }
  const char *items = static_cast<const char*>(left.first), *line = static_cast<const char*>(right);
  do {
    Vector vectors[kVectors];
    IELM_UNROLLED for (int index = 0; index < kVectors; ++index) {
      vectors[index] = load<Vector>(line + index * sizeof(Vector));
    }
    IELM_UNROLLED for (int row = 0; row < kRows; ++row) {
      const Vector item = Dot::broadcast(items + row * left.row_stride);
      IELM_UNROLLED for (int index = 0; index < kVectors; ++index) {
        Dot::add(sums[row][index], item, vectors[index]);
      }
    }
    items += left.step_stride;
    line += stride;
  } while (--steps);
}

// Item `step` of each of kLanes rows of `from` becomes a vector at to[step * to_stride].
template <typename Vector>
IELM_INLINE void transpose(const void* from, ptrdiff_t stride, int steps, Vector* to,
                           int to_stride) {
  for (int step = 0; step < steps; step += 4, to += 4 * to_stride) {
    const char* corner = static_cast<const char*>(from) + 4 * step;
    const auto rows = [&](int first) { return load_runs(corner + first * stride, 4 * stride); };
    const Pair upper = interleave<32>(rows(0), rows(1)), lower = interleave<32>(rows(2), rows(3));
    const Pair left = interleave<64>(upper.low, lower.low);
    const Pair right = interleave<64>(upper.high, lower.high);
    to[0] = Vector(left.low);
    to[to_stride] = Vector(left.high);
    to[2 * to_stride] = Vector(right.low);
    to[3 * to_stride] = Vector(right.high);
  }
}

// Brings the next matrix into the second-level cache, a share at a time. All the layers' weights
// do not fit there together.
class Prefetcher {
 public:
  Prefetcher(const Matrix* next, int shares)
      : cells_(next ? next->cells : nullptr),
        size_(next ? next->depth * next->columns : 0),
        share_(size_ / shares + 1) {}

  IELM_INLINE void advance() {
    for (due_ += share_; done_ < due_ && done_ < size_; done_ += 64) {
      __builtin_prefetch(cells_ + done_, 0, 2);
    }
  }

 private:
  const int8_t* cells_;
  int size_, share_, due_ = 0, done_ = 0;
};

#ifdef IELM_DOT
constexpr int kTileRows = 6;
#else
constexpr int kTileRows = 4;
#endif
constexpr int kTileVectors = kRegisters / 8;

IELM_INLINE Floats scaled(const Matrix& matrix, int column, Ints sum) {
  return fused(to_floats(sum), load(matrix.scales + column), load(matrix.biases + column));
}

template <int kRows, typename Finish>
IELM_INLINE void tile(const Matrix& matrix, const uint8_t* bytes, int row, int column,
                      const Finish& finish) {
  const int within = column % kPanel;
  Ints sums[kRows][kTileVectors];
  multiply<ByteDot>(sums, {bytes + row * matrix.depth, matrix.depth, 4},
                    matrix.cells + (column - within) * matrix.depth + 4 * within, 4 * kPanel,
                    matrix.depth / 4);
  IELM_UNROLLED for (int index = 0; index < kTileVectors; index += 2) {
    const int at = column + index * kLanes;
    IELM_UNROLLED for (int down = 0; down < kRows; ++down) {
      finish(row + down, at, scaled(matrix, at, sums[down][index]),
             scaled(matrix, at + kLanes, sums[down][index + 1]));
    }
  }
}

// Calls finish(row, column, a, b) with each two vectors of the product's columns [first, last).
// An odd number of rows is rounded up.
template <typename Finish>
__attribute__((noinline)) void product(const Matrix matrix, const uint8_t* bytes, int rows,
                                       int first, int last, const Matrix* next,
                                       const Finish finish) {
  constexpr int kColumns = kTileVectors * kLanes;
  Prefetcher ahead(next, (last - first) / kColumns * (rows / kTileRows) + 1);
  for (int column = first; column < last; column += kColumns) {
    int row = 0;
    for (; row + kTileRows - 1 <= rows; row += kTileRows) {
      ahead.advance();
      tile<kTileRows>(matrix, bytes, row, column, finish);
    }
    for (; row < rows; row += 2) tile<2>(matrix, bytes, row, column, finish);
  }
}

// The bytes of one row that are not zero. After a ReLU they are about one in twelve.
struct alignas(64) Sparse {
  uint32_t items[kWidestFeedForward + 64];  // a byte, and above it where its row of a matrix starts
  uint8_t values[kWidestFeedForward + 64];
  int count;

  IELM_INLINE void find(const uint8_t* row, const Matrix& matrix) {
    uint32_t* end = items;
    for (int first = 0; first < matrix.depth; first += 64) {
      end = append_nonzero(end, row + first, first, matrix.columns << 8);
    }
    store(end, Ints{});
    count = end - items;
  }

  IELM_INLINE void take_values() {
    for (int slot = 0; slot < count; slot += 64) {
      IELM_UNROLLED for (int at = slot; at < slot + 64; at += 2 * kLanes) {
        store_bytes(values + at, load<Ints>(items + at) & 255,
                    load<Ints>(items + at + kLanes) & 255);
      }
    }
  }
};

// Adds kRuns * 4 vectors of a sparse row's product to `state`. Four rows of the matrix at a time
// are interleaved, as a dense matrix's are when it is packed.
template <int kRuns>
IELM_INLINE void add_sparse_columns(const Sparse& row, const Matrix& matrix, int column,
                                    float* state) {
  Ints sums[kRuns][4];
  IELM_UNROLLED for (int index = 0; index < 4 * kRuns; ++index) sums[index / 4][index % 4] = Ints{};
  for (int slot = 0; slot < row.count; slot += 4) {
    const Ints values = ByteDot::broadcast(row.values + slot);
    IELM_UNROLLED for (int run = 0; run < kRuns; ++run) {
      const int8_t* cells = matrix.cells + column + run * sizeof(Ints);
      const auto line = [&](int index) {
        return load<Ints>(cells + (row.items[slot + index] >> 8));
      };
      const Pair upper = interleave<8>(line(0), line(1)), lower = interleave<8>(line(2), line(3));
      const Pair left = interleave<16>(upper.low, lower.low);
      const Pair right = interleave<16>(upper.high, lower.high);
      ByteDot::add(sums[run][0], values, left.low);
      ByteDot::add(sums[run][1], values, left.high);
      ByteDot::add(sums[run][2], values, right.low);
      ByteDot::add(sums[run][3], values, right.high);
    }
  }
  IELM_UNROLLED for (int index = 0; index < 4 * kRuns; ++index) {
    const int at = column + index * kLanes;
    store(state + at, load(state + at) + scaled(matrix, at, sums[index / 4][index % 4]));
  }
}

IELM_INLINE void add_sparse_product(const Sparse& row, const Matrix& matrix, float* state) {
  constexpr int kRuns = kRegisters / 8, kRun = 4 * kLanes;
  int column = 0;
  for (; column + kRuns * kRun <= matrix.columns; column += kRuns * kRun) {
    add_sparse_columns<kRuns>(row, matrix, column, state);
  }
  for (; column < matrix.columns; column += kRun) add_sparse_columns<1>(row, matrix, column, state);
}

}  // namespace
}  // namespace ielm::encoder
