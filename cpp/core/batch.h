// What a back end does with a batch. The CPU's is in batch.cpp, and CUDA's in cuda/batch.cu.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "core/openie/labelling.h"
#include "core/paper/best.h"

namespace ielm {

using paper::Path;
using paper::WalkOptions;

// Where the work runs: the CPU reads `threads`, and CUDA the rest.
struct Executor {
  int threads;
  int device;
  uintptr_t stream;
};

struct NotFinite : std::invalid_argument {
  explicit NotFinite(int sentence)
      : std::invalid_argument("attention holds a NaN or an infinity in sentence " +
                              std::to_string(sentence) + " of the batch") {}
};

struct DeviceFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Ordered by sentence, pair of chunks, direction and rank.
struct Paths {
  std::vector<Path> paths;
  std::vector<int32_t> relations;
};

// A Word for each node, and a square of cells for each sentence, in which anchors' rows are set.
struct Labelling {
  std::vector<Word> words;
  std::vector<uint8_t> cells;
};

// Where each sentence's square starts when they are stored one after another, and their total.
inline std::vector<int64_t> square_offsets(const Layout& layout) {
  std::vector<int64_t> offsets(layout.sentences + size_t{1});
  for (int32_t sentence = 0; sentence < layout.sentences; ++sentence) {
    offsets[sentence + 1] =
        offsets[sentence] + int64_t{layout.size(sentence)} * layout.size(sentence);
  }
  return offsets;
}

// The tensors and the layout have been validated; the layout is in host memory.
std::vector<double> merge_batch(const Tensor& attention, const Layout& layout, Heads heads,
                                const Executor& executor);
Paths search_batch(const Tensor& attention, const Layout& layout, Heads heads,
                   const WalkOptions& options, const Executor& executor);
Labelling label_batch(const Tensor& attention, const Tensor& scores, const Layout& layout,
                      const Executor& executor);

}  // namespace ielm
