// Head reduction and merging on the CPU, with vector instructions chosen at run time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/merge.h"

namespace ielm {

// Merges one sentence after another in the same memory.
class Merger {
 public:
  // merge_cell for each pair of nodes, valid until the next call; or nothing if one is not finite.
  std::optional<Weights> run(const Tensor& attention, int item, const Node* nodes, int size,
                             Heads heads);

 private:
  std::vector<float> square_;
  std::vector<double> band_, out_;
};

// The instruction sets that this processor has, best last. The best is used unless another is set.
std::vector<std::string> instruction_sets();
void use_instruction_set(const std::string& name);

}  // namespace ielm
