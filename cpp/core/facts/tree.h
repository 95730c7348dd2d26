// A sentence's dependency tree, in which each name is one node, and who does what in it.
#pragma once

#include "core/facts/fillers.h"

namespace ielm::facts {

inline const WordSet kPointsInTime(U"in on at during");

// A noun's or a verb's argument that stands elsewhere in the tree.
struct Controller {
  int node = -1;
  int verb = -1;         // the verb that says so, if one does
  bool passive = false;  // the verb's subject undergoes it
};

class Tree {
 public:
  Tree(const Sentence& sentence, const Vocabulary& vocabulary, const std::vector<Filler>& fillers);

  const Sentence& sentence() const { return sentence_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }
  const std::string& lemma(int word) const;
  int size() const { return static_cast<int>(nodes_.size()); }
  // The node that stands for a word: the highest word of its name, or else itself.
  int node_of(int word) const { return nodes_[word].top; }
  int node_of(const Filler& filler) const { return node_of(filler.head); }
  // These give -1 where there is none.
  int head(int node) const { return node < 0 ? -1 : nodes_[node].head; }
  int filler_at(int node) const { return node < 0 ? -1 : nodes_[node].filler; }
  int child(int node, Dep wanted) const;
  int verb_above(int node) const;
  const std::vector<int>& children(int node) const { return nodes_[node].children; }

  Dep dep(int node) const { return node < 0 ? Dep::kDep : nodes_[node].dep; }
  Pos pos(int node) const { return node < 0 ? Pos::kX : sentence_.words[node].pos; }
  bool is(int node, TextView form) const {
    return node >= 0 && node < size() && sentence_.tokens[node].form == form_number(form);
  }
  bool is(int node, const WordSet& words) const {
    return node >= 0 && node < size() && words.has(sentence_.tokens[node]);
  }
  Name name(int node) const { return node < 0 ? Name::kNone : nodes_[node].name; }
  bool is_verb(int node) const;
  bool is_noun(int node) const;  // a common one
  bool is_copula(int node) const;
  bool is_preposition(int node) const;

  Controller subject_of(int verb) const;
  // Who or what a common noun is said of: Ada in "Ada is a poet" and in "the poet Ada".
  Controller holder_of(int noun) const;
  // The first name in "cities such as Oslo and Lima" or in "its cities include Oslo", or -1.
  int example_of(int noun) const;
  // Whether they are two places of one list, or items that "respectively" does not pair.
  bool are_apart(int one, int other) const;
  // Whether a word is in a long run of capitalised ones, such as a letter's head, which has no
  // syntax.
  bool is_in_heading(int word) const;
  // The noun that "who", "which" or "where" stands for, or -1 for any other word.
  int antecedent_of(int word) const;
  // The node and the later items of its list; none that is denied, or one of several options.
  std::vector<int> listed_from(int node) const;
  bool is_denied(int node) const;
  // The nodes from one to the other, or none if they have different roots.
  std::vector<int> path(int from, int to) const;

 private:
  struct Node {
    int top, head = -1, depth = 0, filler = -1;
    Dep dep = Dep::kDep;
    Name name = Name::kNone;
    std::vector<int> children{};
  };

  void find_depths();
  void link_places(const std::vector<Filler>& fillers);
  bool may_be_passive(int verb) const;
  Controller said_of(int noun) const;
  std::pair<int, int> place_in_list(int node) const;

  const Sentence& sentence_;
  const Vocabulary& vocabulary_;
  std::vector<Node> nodes_;
  mutable std::vector<std::string> lemmas_;  // each is looked up when it is first needed
  bool respective_ = false;
};

}  // namespace ielm::facts
