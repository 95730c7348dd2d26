// Lists whose items each make a triple.
#pragma once

#include "core/openie/compose.h"

namespace ielm {

// A triple for each choice of conjuncts.
std::vector<Triple> distribute(const Labelled& sentence, Triple whole);

}  // namespace ielm
