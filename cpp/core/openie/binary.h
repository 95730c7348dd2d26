// Short triples with no qualifiers, for graphs.
#pragma once

#include "core/openie/compose.h"

namespace ielm {

std::vector<Triple> binary_parts(const Labelled& sentence, Triple triple);

}  // namespace ielm
