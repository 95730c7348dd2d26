// A schema's rules, and which fillers they take.
#pragma once

#include "core/facts/context.h"

namespace ielm::facts {

// How a cue came into a schema: as a phrase, from a label or a phrase by word formation, or as a
// hint, which only supports the learned step.
enum Standing { kGiven, kDerived, kHint };

// A way to a predicate: from a cue's two slots, or from a learned relation's subject and object.
struct Rule {
  int number;  // by which Python knows it
  int predicate;
  bool inverse;  // the second is the fact's subject
  Kinds subject, object;
  Standing standing;
  int subject_nouns, object_nouns;  // places in Finder::nouns, or -1
};

using Learned = std::vector<std::pair<int, Rule>>;           // each with its relation's column
using NounLists = std::vector<std::unordered_set<int32_t>>;  // of forms

inline bool fits(const Rule& rule, const Filler& subject, const Filler& object) {
  return rule.subject & subject.kinds && rule.object & object.kinds;
}

// How the nouns that the text has for a rule's arguments compare with those that the rule wants.
enum class Calling { kUnknown, kOtherwise, kSo };
Calling calling_of(const Rule& rule, const NounLists& lists, const Nouns& subject,
                   const Nouns& object);

// The learned step's rules that two fillers fit, which depend only on their kinds.
class Fitting {
 public:
  using Rules = std::vector<const Learned::value_type*>;

  explicit Fitting(const Learned& learned) : learned_(learned) {}

  const Rules& of(const Filler& one, const Filler& other);

 private:
  const Learned& learned_;
  std::unordered_map<uint64_t, Rules> known_;
};

}  // namespace ielm::facts
