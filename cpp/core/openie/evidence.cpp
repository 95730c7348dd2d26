#include "core/openie/evidence.h"

#include <cmath>
#include <numeric>

#include "core/openie/slots.h"
#include "core/openie/syntax.h"

namespace ielm {
namespace {

// "Ada's brother" and "Korva's mill" state a fact; "the fire's start" hardly does.
bool owns_a_thing(const Labelled& sentence, int mark) {
  const Thing kind = sentence.words[sentence.head(sentence.head(mark))].kind;
  return is_one_of(kind, Thing::kPer, Thing::kOrg, Thing::kLoc, Thing::kWork);
}

}  // namespace

double misfit(const Word& word) { return -std::sqrt(std::max(-word.fit, 0.f)); }

void gather_evidence(const Labelled& sentence, Triple& triple) {
  const Word& word = sentence.words[triple.anchor];
  const Words& object = triple.object.words;
  Evidence& evidence = triple.evidence;
  evidence[kBias] = 1;
  evidence[kSalience] = std::min(word.salience, 6.f);
  evidence[kQuality] = word.quality;
  evidence[kFit] = misfit(word);
  evidence[kImplied] = word.implied != 0;
  evidence[kNearAnchor] = word.salience < 0;
  evidence[kAdverbObject] = object.size() == 1 && sentence.pos(object[0]) == Pos::kAdv;
  evidence[kPossessive] = word.dep == Dep::kCase;
  evidence[kOwnedThing] = word.dep == Dep::kCase && owns_a_thing(sentence, triple.anchor);
}

void keep_confident(const ComposeOptions& options, std::vector<Triple>& triples) {
  for (Triple& triple : triples) {
    const double logit = std::inner_product(triple.evidence.begin(), triple.evidence.end(),
                                            options.weights.begin(), 0.0);
    triple.confidence = 1 / (1 + std::exp(-logit));
  }
  drop_if(triples, [&](const Triple& triple) { return triple.confidence < options.threshold; });
}

}  // namespace ielm
