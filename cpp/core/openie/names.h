// Amounts and dates that the model, which decides word by word, has cut in pieces.
#pragma once

#include "core/analysis.h"

namespace ielm {

// Makes one name of "9" and "million", and of "4", "June" and "2009".
void join_values(Sentence& sentence);

}  // namespace ielm
