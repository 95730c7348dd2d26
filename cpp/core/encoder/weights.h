// A model folder's weights, checked and packed for the kernels.
#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/encoder/kernels.h"

namespace ielm::encoder {

// A tensor of weights.safetensors. Its values need not be aligned.
struct Stored {
  std::string dtype;
  std::vector<int64_t> shape;
  const char* data;
  size_t bytes;
};

using StoredWeights = std::map<std::string, Stored>;

// The weights are whole, but the kernels have no code for their shape.
struct Unsupported : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// Owns zeroed arrays that start on cache lines.
class Arena {
 public:
  template <typename T>
  T* make(size_t count) {
    const size_t lines = count * sizeof(T) / sizeof(Line) + 1;
    return reinterpret_cast<T*>(arrays_.emplace_back(std::make_unique<Line[]>(lines)).get());
  }

 private:
  struct alignas(64) Line {
    unsigned char bytes[64];
  };
  std::vector<std::unique_ptr<Line[]>> arrays_;
};

struct Weights {
  // Throws std::invalid_argument for damaged weights. "pieces.rows" is borrowed; the rest is
  // copied.
  Weights(const StoredWeights& stored, int lanes);

  Network network{};
  int vocabulary = 0, shapes = 0, columns = 0, pointer_heads = 0;

 private:
  Arena arena_;
  std::vector<Layer> layers_;
};

}  // namespace ielm::encoder
