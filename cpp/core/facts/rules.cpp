#include "core/facts/rules.h"

#include <algorithm>

namespace ielm::facts {

Calling calling_of(const Rule& rule, const NounLists& lists, const Nouns& subject,
                   const Nouns& object) {
  Calling found = Calling::kUnknown;
  for (const auto& [list, nouns] :
       {std::pair(rule.subject_nouns, &subject), std::pair(rule.object_nouns, &object)}) {
    if (list < 0) continue;
    const auto wanted = [&forms = lists[list]](int32_t noun) { return forms.count(noun) > 0; };
    if (std::any_of(nouns->begin(), nouns->end(), wanted)) return Calling::kSo;
    if (!nouns->empty()) found = Calling::kOtherwise;
  }
  return found;
}

const Fitting::Rules& Fitting::of(const Filler& one, const Filler& other) {
  const auto [found, added] = known_.try_emplace(uint64_t{one.kinds} << 32 | other.kinds);
  if (!added) return found->second;
  for (const auto& own : learned_) {
    const Rule& rule = own.second;
    if (rule.inverse ? fits(rule, other, one) : fits(rule, one, other))
      found->second.push_back(&own);
  }
  return found->second;
}

}  // namespace ielm::facts
