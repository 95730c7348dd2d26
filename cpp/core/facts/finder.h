// Finds a schema's facts in an analysis whose mentions are known.
#pragma once

#include <iterator>

#include "core/columns/column.h"
#include "core/facts/pairs.h"
#include "core/facts/rules.h"
#include "core/facts/statements.h"

namespace ielm::facts {

// A fact has two log-odds, and the higher counts: one for a cue that states it, and one for the
// learned step. Each is a weighted sum of its own evidence.
inline constexpr const char* kFactEvidence[] = {"phrase",
                                                "phrase derived",
                                                "phrase loose",
                                                "phrase doubted",
                                                "phrase believed",
                                                "phrase with a noun",
                                                "phrase from a triple",
                                                "phrase by its noun",
                                                "phrase of the topic",
                                                "learned",
                                                "learned odds",
                                                "learned hinted",
                                                "learned stated",
                                                "learned steps",
                                                "learned against a phrase",
                                                "learned pronoun",
                                                "learned noun",
                                                "learned with its word",
                                                "learned with its noun",
                                                "learned with another noun",
                                                "learned in an article",
                                                "learned weakly hinted"};
using FactEvidence = std::array<double, std::size(kFactEvidence)>;

struct Finder {
  std::shared_ptr<const Vocabulary> vocabulary;
  std::unordered_map<std::string, std::vector<Rule>> cues;
  std::unordered_map<std::string, std::vector<int>> words;  // the predicates whose cues have each
  Learned learned;                                          // by the column of `pairs`
  PairWeights pairs;
  FactEvidence weights;
  std::vector<FactEvidence> learned_weights;  // for each column of `pairs`
  double threshold;
  bool resolve;  // a mention stands for its antecedent
  bool paper;    // only the triples are read, and their scores are no probabilities
  NounLists nouns{};
  Heads heads{};

  void add_cue(const std::string& cue, const Rule& rule);

  // Adds rows of ielm_fast.kb.claims.Claim. `triples` is the same sentences with the triples to
  // map, which may be `analysis` itself. `context` goes with a document from batch to batch.
  void find(const Analysis& analysis, const Analysis& triples, Context& context,
            Column& table) const;
  // The same for every real statement, with its cue and no rule.
  void observe(const Analysis& analysis, const Analysis& triples, Context& context,
               Column& table) const;
};

}  // namespace ielm::facts
