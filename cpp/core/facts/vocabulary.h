// What facts need to know of English words.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/text/words.h"

namespace ielm::facts {

// The key of a name, from that of the words before its last one.
constexpr uint64_t with_form(uint64_t key, int32_t form) {
  return key * 0x9e3779b97f4a7c15 + static_cast<uint64_t>(form);
}

struct Vocabulary {
  // By canonical form. A word that is as a rule an adjective or an adverb has an empty one.
  std::unordered_map<std::string, std::string> lemmas;
  std::unordered_set<std::string> titles;  // the lemmas of offices and occupations
  std::unordered_set<uint64_t> idioms;  // by key; they end in a title and are none: "running mate"
  std::unordered_map<uint64_t, uint64_t> places;  // by the keys of names: "Danish" is "Denmark"
  std::unordered_set<uint64_t> known_places;      // the values of `places`

  // Without a prefix such as "co-", which leaves the relation as it is.
  std::string lemma(TextView word) const;
  // The paper's form of a phrase: lemmas, without auxiliaries, adjectives, adverbs or determiners.
  // An empty word stands for a name inside the phrase, which goes along with its preposition.
  std::string normalise(const std::vector<TextView>& words) const;
};

}  // namespace ielm::facts
