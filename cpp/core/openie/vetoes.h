// Triples that the model's own parse shows to be no claim of their sentence.
#pragma once

#include "core/openie/compose.h"

namespace ielm {

// The triple has a subject and an object.
bool states_nothing(const Labelled& sentence, const Triple& triple);

}  // namespace ielm
