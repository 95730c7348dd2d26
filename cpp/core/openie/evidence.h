// How far to trust a triple.
#pragma once

#include "core/openie/compose.h"

namespace ielm {

// An anchor's or a coordinator's fit as evidence: 0 if its row is sure, and less the more it
// wavers.
double misfit(const Word& word);

// The evidence of a triple's anchor. Repairs and lists add their own.
void gather_evidence(const Labelled& sentence, Triple& triple);

// Gives each triple its confidence, and drops those under the threshold.
void keep_confident(const ComposeOptions& options, std::vector<Triple>& triples);

}  // namespace ielm
