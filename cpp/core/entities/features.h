// What the ranker is told of a mention and of each thing that it may stand for.
#pragma once

#include "core/entities/entity.h"
#include "core/entities/ranker.h"

namespace ielm::entities {

// The mention to be resolved.
struct Anaphor {
  const Sentence& sentence;
  const Syntax& syntax;
  Occurrence at;
  Question question;
  Pronoun pronoun{};
  int generality = 0;                       // of a nominal's noun
  float feminine = 0;                       // log-odds
  std::array<const Entity*, 2> subjects{};  // of its own verb, and of the verb above that
  const Entity* pointed = nullptr;  // what the model takes a pronoun for, within the sentence
};

struct Candidate {
  EntityPointer entity;
  Occurrence later{};  // its next name in the sentence, if it has one
  Features features{};
};

// Fills in the features of the candidates, which come latest first.
void describe(const Anaphor& anaphor, std::vector<Candidate>& candidates);

}  // namespace ielm::entities
