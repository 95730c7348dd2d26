// Head reduction and merging on the CPU, with vector instructions chosen at run time.
#pragma once

#include <string>
#include <vector>

#include "core/merge.h"

namespace ielm {

// One sentence of a batch. Its nodes lie within the first `side` subwords.
struct Merging {
  const Tensor& attention;
  int item, side;
  const Node* nodes;
  int size;
  Heads heads;
  float* square;  // scratch, side by side
  double* rows;   // scratch, size by side
  double* out;    // size by size
};

// Equals merge_cell for each pair of nodes. Returns whether all of them are finite.
bool merge_sentence(const Merging& job);

// The instruction sets that this processor has, best last. The best is used unless another is set.
std::vector<std::string> instruction_sets();
void use_instruction_set(const std::string& name);

}  // namespace ielm
