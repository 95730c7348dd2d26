// What facts need to know of English words.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/text/words.h"

namespace ielm::facts {

struct Vocabulary {
  // By canonical form. A word that is as a rule an adjective or an adverb has an empty one.
  std::unordered_map<std::string, std::string> lemmas;
  std::unordered_set<std::string> titles;  // the lemmas of offices and occupations

  // Without a prefix such as "co-", which leaves the relation as it is.
  std::string lemma(TextView word) const;
  // The paper's form of a phrase: lemmas, without auxiliaries, adjectives, adverbs or determiners.
  // An empty word stands for a name inside the phrase, which goes along with its preposition.
  std::string normalise(const std::vector<TextView>& words) const;
};

}  // namespace ielm::facts
