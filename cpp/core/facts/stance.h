// Whether a sentence gives a fact as true, on whose word, and for what time.
#pragma once

#include "core/facts/tree.h"

namespace ielm::facts {

struct Stance {
  bool real = true;
  const std::string* attribution = nullptr;
};

// Of a verb, as said of two nodes. With a verb of -1 it is real.
Stance stance_of(const Tree& tree, int verb, int one, int other);

// The verb that says something of the ends of a path, or -1 if they are in one noun phrase.
int verb_on(const Tree& tree, const std::vector<int>& path);

// The node of the date at which a verb or a noun took place, or -1.
int date_of(const Tree& tree, int node);

}  // namespace ielm::facts
