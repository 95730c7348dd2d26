// What must hold of a triple whatever the model says: a value keeps its sign, and no triple spans
// words that a reader could not render.
#pragma once

#include "core/analysis.h"

namespace ielm {

void guard_values(Sentence& sentence);

}  // namespace ielm
