// What one GPU thread does with one item: a cell of merged attention, a pair of chunks, a sentence
// or a word.
#pragma once

#include <cuda_runtime.h>

#include "core/batch.h"

namespace ielm {

using Count = unsigned long long;  // as atomicAdd spells it

struct Grid {
  Layout layout;
  const int64_t* squares;  // see square_offsets
  int32_t* bad;            // one more than the number of a sentence that is not finite, or 0
};

// The i with offsets[i] <= item < offsets[i + 1].
template <typename T>
IELM_SHARED int32_t owner_of(const T* offsets, int32_t count, int64_t item) {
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

  __device__ int32_t* add(Path path) const {
    const Count place = atomicAdd(found.used, Count{1});
    const Count first = atomicAdd(found.used + 1, static_cast<Count>(path.length));
    if (place >= found.path_room || first + path.length > found.relation_room) return nullptr;
    path.sentence = sentence;
    path.relation = static_cast<int32_t>(first);
    found.paths[place] = path;
    return found.relations + first;
  }
};

// An item is a pair of chunks. With `max_triples` it is a sentence, since one pair's paths then
// rule out another's.
struct WalkJob {
  Grid grid;
  const double* weights;
  const Pair* pairs;
  WalkOptions options;
  int64_t* memory;  // for all threads
  int64_t arena_size;
  Found found;

  __device__ void operator()(int64_t item, int64_t thread) const {
    const int32_t sentence =
        options.max_triples ? static_cast<int32_t>(item) : pairs[item].sentence;
    const int32_t size = grid.layout.size(sentence);
    const paper::Lattice lattice{
        {weights + grid.squares[sentence], size, 1}, grid.layout.of(sentence), size, options};
    paper::Arena arena{memory + thread * arena_size};
    PathSink sink{found, sentence};
    if (options.max_triples) {
      paper::BestPaths(lattice, arena).run(sink);
    } else {
      paper::Walk(lattice, arena)
          .between(pairs[item].left, pairs[item].right, sink, options.threshold);
    }
  }
};

struct Tally {
  Count row_bytes;
  int32_t bad;  // as in Grid
};

struct LabelJob {
  Grid grid;
  Tensor attention, scores;
  Word* words;
  uint8_t* cells;
  Backpointer* scratch;  // one for each cell
  uint8_t* rows;         // anchors' rows of `cells` in any order, each after its node's number
  Count* row_bytes;

  __device__ void operator()(int64_t node, int64_t) const {
    const int32_t sentence = owner_of(grid.layout.offsets, grid.layout.sentences, node);
    const int32_t size = grid.layout.size(sentence);
    const auto index = static_cast<int32_t>(node - grid.layout.offsets[sentence]);
    const int64_t row = grid.squares[sentence] + int64_t{index} * size;
    Labeller labeller(attention, scores, sentence, grid.layout.of(sentence), size);
    Word word{};
    if (!labeller.run(index, word, cells + row, scratch + row)) atomicMax(grid.bad, sentence + 1);
    words[node] = word;
    if (word.role == kPlain) return;
    const auto number = static_cast<int32_t>(node);
    uint8_t* record = rows + atomicAdd(row_bytes, static_cast<Count>(sizeof number + size));
    memcpy(record, &number, sizeof number);
    memcpy(record + sizeof number, cells + row, size);
  }
};

}  // namespace ielm
