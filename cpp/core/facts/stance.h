// Whether a sentence gives a fact as true, on whose word, and for what time.
#pragma once

#include "core/facts/tree.h"

namespace ielm::facts {

// With one of these, what a noun names is not so, or not yet.
inline const WordSet kUnrealised(
    U"fake false supposed alleged would-be future potential possible prospective proposed planned "
    U"pending intended expected likely next failed attempted aborted abandoned cancelled canceled "
    U"rumored rumoured aspiring");

struct Stance {
  bool real = true;
  const std::string* attribution = nullptr;
};

// Of a verb, as said of two nodes. With a verb of -1 it is real.
Stance stance_of(const Tree& tree, int verb, int one, int other);

// The verb that says something of the ends of a path, or -1 if they are in one noun phrase.
int verb_on(const Tree& tree, const std::vector<int>& path);

// Whether a path joins two clauses that each have their own subject, or no path joins the two.
bool crosses_clauses(const Tree& tree, const std::vector<int>& path);

// Whether a noun for an event has no word such as "planned" or "abandoned" that undoes it.
bool took_place(const Tree& tree, int noun);

// The node of the date at which a verb or a noun took place, or -1.
int date_of(const Tree& tree, int node);

}  // namespace ielm::facts
