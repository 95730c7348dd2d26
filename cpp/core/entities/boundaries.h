// The tagger decides word by word, and so cuts some names short. Capitals, quotation marks and the
// dependency tree show where they really start and end.
#pragma once

#include "core/analysis.h"

namespace ielm::entities {

// Lengthens, joins and adds names. They stay in order, and do not overlap.
void mend_boundaries(const Sentence& sentence, std::vector<Mention>& names);

}  // namespace ielm::entities
