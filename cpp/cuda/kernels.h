// What one GPU thread does with one item: a cell of merged attention, a pair of chunks, or a word.
#pragma once

#include <cuda_runtime.h>

#include "core/openie/labelling.h"
#include "core/paper/walk.h"

namespace ielm {

using Count = unsigned long long;  // as atomicAdd spells it

struct Grid {
  Layout layout;
  const int64_t* squares;  // see square_offsets
  int32_t* bad;            // one more than the number of a sentence that is not finite, or 0
};

// The i with offsets[i] <= item < offsets[i + 1].
template <typename T>
__device__ int32_t owner_of(const T* offsets, int32_t count, int64_t item) {
  int32_t low = 0;
  for (int32_t high = count; high - low > 1;) {
    const int32_t middle = low + (high - low) / 2;
    (offsets[middle] <= item ? low : high) = middle;
  }
  return low;
}

template <Heads kHeads>
struct ReducedCell {
  const Tensor& attention;
  int item;
  IELM_SHARED float operator()(int query, int key) const {
    return reduce_cell<kHeads>(attention, item, query, key);
  }
};

// Reduces the heads and merges in one pass. Neighbouring threads read neighbouring keys.
template <Heads kHeads>
struct MergeJob {
  Grid grid;
  Tensor attention;
  double* weights;

  __device__ void operator()(int64_t cell, int64_t) const {
    const int32_t sentence = owner_of(grid.squares, grid.layout.sentences, cell);
    const Node* nodes = grid.layout.of(sentence);
    const auto within = static_cast<int32_t>(cell - grid.squares[sentence]);
    const int32_t size = grid.layout.size(sentence);
    weights[cell] = merge_cell(nodes[within / size], nodes[within % size],
                               ReducedCell<kHeads>{attention, sentence});
    if (!is_finite(weights[cell])) atomicMax(grid.bad, sentence + 1);
  }
};

struct Pair {
  int32_t sentence, left, right;
};

// `used` counts paths and relation nodes, also those that there was no room for.
struct Found {
  Path* paths;
  int32_t* relations;
  Count path_room, relation_room;
  Count* used;
};

struct PathSink {
  const Found& found;
  int32_t sentence;

  __device__ void operator()(Path path, const Step* trail, int last) const {
    const Count place = atomicAdd(found.used, Count{1});
    const Count first = atomicAdd(found.used + 1, static_cast<Count>(path.length));
    if (place >= found.path_room || first + path.length > found.relation_room) return;
    path.sentence = sentence;
    path.relation = static_cast<int32_t>(first);
    unwind(path, trail, last, found.relations + first);
    found.paths[place] = path;
  }
};

struct WalkJob {
  Grid grid;
  const double* weights;
  const Pair* pairs;
  WalkOptions options;
  WalkScratch scratch;  // for all threads
  int64_t steps;        // in each thread's trail
  Found found;

  __device__ void operator()(int64_t item, int64_t thread) const {
    const Pair pair = pairs[item];
    Walk walk(weights + grid.squares[pair.sentence], grid.layout.of(pair.sentence),
              grid.layout.size(pair.sentence), options,
              {scratch.hypotheses + thread * hypothesis_count(options.beam),
               scratch.trail + thread * steps});
    PathSink sink{found, pair.sentence};
    walk.run(pair.left, pair.right, sink);
  }
};

struct LabelJob {
  Grid grid;
  Tensor attention, scores;
  Word* words;
  uint8_t* cells;
  Backpointer* scratch;  // one for each cell

  __device__ void operator()(int64_t node, int64_t) const {
    const int32_t sentence = owner_of(grid.layout.offsets, grid.layout.sentences, node);
    const int32_t size = grid.layout.size(sentence);
    const auto index = static_cast<int32_t>(node - grid.layout.offsets[sentence]);
    const int64_t row = grid.squares[sentence] + int64_t{index} * size;
    Labeller labeller(attention, scores, sentence, grid.layout.of(sentence), size);
    if (!labeller.run(index, words[node], cells + row, scratch + row))
      atomicMax(grid.bad, sentence + 1);
  }
};

}  // namespace ielm
