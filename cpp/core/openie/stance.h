// Whether a triple is denied or supposed: the model's word, checked against plain signs.
#pragma once

#include <optional>

#include "core/openie/compose.h"

namespace ielm {

void take_stance(const Labelled& sentence, Triple& triple);

// If an argument is the X of "X, not Y": takes Y out of the triple, and returns Y's denied one.
std::optional<Triple> take_contrast(const Labelled& sentence, Triple& triple);

}  // namespace ielm
