// Head reduction on the CPU, with vector instructions chosen at run time.
#pragma once

#include <string>
#include <vector>

#include "core/merge.h"

namespace ielm {

// Reduces the heads of one sentence's top-left square of `side` subwords into `square`.
void reduce_heads(const Tensor& attention, int item, int side, Heads heads, float* square);

// The instruction sets that this processor has, best last. The best is used unless another is set.
std::vector<std::string> instruction_sets();
void use_instruction_set(const std::string& name);

}  // namespace ielm
