// Mends a triple whose slots are no whole phrases, by the model's own parse.
#pragma once

#include "core/openie/compose.h"

namespace ielm {

// Returns false if the triple states nothing, however it is mended.
bool repair(const Labelled& sentence, Triple& triple);

}  // namespace ielm
