// What the finder gives to Python: rows of ielm_fast.kb.claims.Claim.
#pragma once

#include "core/facts/finder.h"

namespace ielm::facts {

struct Claim {
  const Rule* rule;
  int subject, object;  // numbers of fillers
  int verb;             // whose time it has
  double confidence;
  FactEvidence evidence;
  const std::string *cue, *attribution;
  int relation = -1;  // the column that the learned step went by
};

class ClaimWriter {
 public:
  // `relation` and `evidence` are written only if the table ends in those columns.
  explicit ClaimWriter(Column& table);

  void write(const Tree& tree, const std::vector<Filler>& fillers, const Claim& claim,
             size_t sentence, const Passage& passage);

 private:
  Column& table_;
  Column* evidence_;
};

}  // namespace ielm::facts
