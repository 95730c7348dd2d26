// A verb's slots, in either voice.
#include <algorithm>

#include "core/facts/frames.h"

namespace ielm::facts {

// "written and directed by Ada", "born and raised in Oslo".
void Frames::add_shared(int verb, Slots& slots) {
  const auto adjacent = [&](int first, int second) {
    for (int word = first + 1; word < second; ++word) {
      const Pos pos = tree_.pos(word);
      if (pos != Pos::kPunct && pos != Pos::kCconj && pos != Pos::kVerb && pos != Pos::kAdv)
        return false;
    }
    return first < second && tree_.is_verb(first) && tree_.is_verb(second);
  };
  int last = verb, first = verb;
  while (adjacent(last, tree_.child(last, Dep::kConj))) last = tree_.child(last, Dep::kConj);
  while (tree_.dep(first) == Dep::kConj && adjacent(tree_.head(first), first)) {
    first = tree_.head(first);
  }
  for (const int other : {first, last}) {
    if (other == verb) continue;
    if (!passive_) fill("O", tree_.child(other, Dep::kDobj), slots);
    add_prepositions(other, slots);
  }
}

void Frames::read_verb(int verb) {
  const Controller subject = tree_.subject_of(verb);
  const bool copula = tree_.is_copula(verb), adjective = tree_.pos(verb) == Pos::kAdj;
  const int object = tree_.child(verb, Dep::kDobj), above = tree_.head(verb);
  const int particle = tree_.child(verb, Dep::kPrt);
  const int stance = adjective ? tree_.verb_above(verb) : verb;
  const std::string words =
      (copula ? "be" : lemma(verb)) + (particle < 0 ? "" : ' ' + lemma(particle));
  passive_ = subject.passive || adjective;
  Slots core, rest;
  if (tree_.name(object) != Name::kDate) fill(passive_ ? "O2" : "O", object, rest);
  add_prepositions(verb, rest);
  add_shared(verb, rest);
  bool gap = tree_.dep(verb) == Dep::kRelcl && !passive_ && object < 0 && !copula &&
             subject.node > above && tree_.antecedent_of(subject.node) < 0;
  for (const int child : tree_.children(verb)) {
    const Dep dep = tree_.dep(child);
    if (dep == Dep::kOprd) fill("as", child, rest);
    if (dep == Dep::kDative && !tree_.is_preposition(child)) fill("to", child, rest);
    if (dep == Dep::kAdvmod && tree_.antecedent_of(child) >= 0) {
      const Name type = tree_.name(above);
      fill_one(type == Name::kDate ? "when" : type == Name::kLoc ? "in" : "at", above, rest);
    }
    gap = gap && (child > subject.node || dep == Dep::kMark || child == subject.node);
    if (copula && dep == Dep::kAttr) add_complement(child, rest);
    if (copula && (dep == Dep::kAcomp || dep == Dep::kAttr)) add_age(child, subject.node, verb);
  }
  if (gap) fill_one("O", above, rest);
  const auto is_object = [](const Slot& slot) { return slot.name == "O"; };
  const bool transitive =
      !copula && (object >= 0 || std::any_of(rest.begin(), rest.end(), is_object));
  const std::string role = copula ? "I" : passive_ ? "O" : transitive ? "S" : "I";
  const bool modifies = subject.node == above && tree_.dep(verb) != Dep::kConj;
  modifies ? fill_one(role, subject.node, core) : fill(role, subject.node, core);
  if (!adjective && lacks_subject(verb)) {
    fill_with_topic(role, verb, core);
    if (role == "I" && !copula) fill_with_topic("O", verb, core);  // "Founded in 1921."
  }
  state(words, core, rest, stance);
  for (const Slot& one : rest) {
    for (const Slot& other : rest) {
      if (one.name == "O" && !copula) state(words, one, other, stance, false);
    }
  }
  // A noun may be a part of the phrase: "holds a stake in", "died at the age of".
  passive_ = false;
  if (tree_.is_noun(object)) {
    for (const int noun : tree_.listed_from(object)) {
      Slots further = rest;
      add_prepositions(noun, further);
      state(words + ' ' + lemma(noun), core, further, stance);
    }
  }
  for (const int child : tree_.children(verb)) {
    const int noun = tree_.is_preposition(child) ? tree_.child(child, Dep::kPobj) : -1;
    if (!tree_.is_noun(noun)) continue;
    Slots further;
    add_prepositions(noun, further);
    state(words + ' ' + lemma(child) + ' ' + lemma(noun), core, further, stance);
  }
}

// What follows "is", as it stands.
void Frames::add_complement(int first, Slots& slots) {
  for (const int node : tree_.listed_from(first)) {
    if (tree_.filler_at(node) >= 0) slots.push_back({"O", tree_.filler_at(node)});
  }
}

}  // namespace ielm::facts
