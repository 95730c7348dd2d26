// Statements from the dependency tree: each verb and noun, with every two of its slots.
#pragma once

#include "core/facts/statements.h"

namespace ielm::facts {

// These belong to a title.
inline const WordSet kRanks(
    U"prime executive chief general senior foreign managing vice deputy assistant "
    U"associate financial operating");

inline const WordSet kPlaces(
    U"city town village state province county district municipality island suburb borough parish "
    U"commune territory kingdom capital region prefecture department neighborhood neighbourhood "
    U"country cities towns villages states provinces counties districts municipalities islands "
    U"suburbs regions countries");

class Frames {
 public:
  Frames(const Tree& tree, const Heads& heads, Context& context, std::vector<Filler>& fillers,
         std::vector<Statement>& statements)
      : tree_(tree), heads_(heads), context_(context), fillers_(fillers), out_(statements) {}

  void read();

 private:
  struct Slot {
    std::string name;
    int filler;
    int verb = -1;  // that puts it there, for a noun
  };
  using Slots = std::vector<Slot>;

  // frames.cpp
  const std::string& lemma(int node) const { return tree_.lemma(node); }
  int add(Filler filler);
  void fill(const std::string& slot, int first, Slots& slots, int verb = -1, int depth = 0);
  void fill_one(const std::string& slot, int node, Slots& slots, int verb = -1, int depth = 0);
  void fill_with_topic(const std::string& slot, int word, Slots& slots, int verb = -1);
  bool lacks_subject(int verb) const;
  int name_for(int noun) const;
  int name_before(int noun) const;
  int whole_of(int noun) const;
  void add_wider_places();
  void add_parts(const std::string& slot, int node, Slots& slots, int verb, int depth);
  void add_prepositions(int node, Slots& slots, int depth = 0);
  void state(const std::string& words, const Slot& one, const Slot& other, int verb, bool loose);
  void state(const std::string& words, const Slots& some, const Slots& others, int verb);

  // nouns.cpp
  bool modifies(int word, int noun) const;
  void add_owners(int noun, Slots& slots);
  void read_noun(int noun);
  void add_clause(int noun, int verb, Slots& slots);
  void read_class(int noun, const Slots& holders, const Slots& slots);

  // verbs.cpp
  void add_shared(int verb, Slots& slots);
  void read_verb(int verb);
  void add_complement(int first, Slots& slots);

  // names.cpp
  void add_age(int node, int holder, int verb);
  void add_life(int person);
  void add_seat(int number, Slots& slots);
  void read_name(int node);

  const Tree& tree_;
  const Sentence& sentence_ = tree_.sentence();
  const Vocabulary& vocabulary_ = tree_.vocabulary();
  const Heads& heads_;
  Context& context_;
  std::vector<Filler>& fillers_;
  const int given_ = static_cast<int>(fillers_.size());
  std::vector<Statement>& out_;
  std::string latest_words_;  // that were looked for in `heads_`
  bool latest_wanted_ = false;
  bool passive_ = false;  // of the verb being read, so that "by" gives its agent
};

}  // namespace ielm::facts
