// The default model on a CPU: python/ielm_fast/model/network.py in int8, with each layer fused.
#pragma once

#include <functional>

#include "core/encoder/weights.h"
#include "core/tensor.h"

namespace ielm::encoder {

// Those that this processor has and this build has kernels for, best last. There may be none.
std::vector<std::string> instruction_sets();

struct Scratch;

// One window after the last layer. Its heads are computed when they are asked for. The tensors
// have a batch of one, and last until the visit ends.
class Encoded {
 public:
  int length() const { return length_; }

  // [1, 1, subwords, columns], of the first `columns` scores.
  Tensor scores(int columns);

  // Computes, in logits(), the rows of `count` subwords for heads [first_head, last_head).
  void point(int first_head, int last_head, const int32_t* subwords, int count);
  void point(int first_head, int last_head);  // every row

  // [1, pointer heads, subwords, subwords]. Rows that point() was not asked for mean nothing.
  Tensor logits() const;

 private:
  friend class Encoder;
  Encoded(const Kernels& kernels, const Weights& weights, Scratch& scratch, int row, int length);

  const Kernels& kernels_;
  const Weights& weights_;
  Scratch& scratch_;
  const uint8_t* bytes_;
  int length_;
};

class Encoder {
 public:
  // The memory of "pieces.rows" must outlive the encoder. Throws Unsupported for an instruction
  // set or a shape without kernels, and std::invalid_argument for damaged weights.
  Encoder(const StoredWeights& stored, const std::string& instruction_set);

  int columns() const { return weights_.columns; }
  int pointer_heads() const { return weights_.pointer_heads; }

  // Calls visit(index, encoded) for each window in turn, on this thread. Many threads may run at
  // once. A window's result does not depend on the others, or on the instruction set.
  void run(const Window* windows, size_t count,
           const std::function<void(size_t, Encoded&)>& visit) const;

 private:
  void check(const Window& window) const;

  const Kernels& kernels_;
  Weights weights_;
};

}  // namespace ielm::encoder
