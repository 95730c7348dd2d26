// Where each mention stands in its sentence's dependency tree.
#pragma once

#include "core/entities/mentions.h"

namespace ielm::entities {

enum class Function : uint8_t {
  kSubject,
  kPassiveSubject,
  kObject,
  kAgent,      // written by [her]
  kOblique,    // lived in [Oslo]
  kOfNoun,     // the mayor of [Oslo]
  kPossessor,  // [Oslo]'s mayor
  kModifier,   // the [Oslo] office
  kOther
};

enum class Article : uint8_t { kNone, kThe, kThis, kIndefinite, kOwner, kOther };

struct Site {
  int root;  // the mention's highest word, or that of the phrase that it is listed after
  Function function;
  Article article;
  int verb = -1;          // the nearest above it
  int depth = 0;          // how many clauses lie above that verb's
  int describes = -1;     // a mention: X, in "X, a painter" and "X is a film"
  int listed_after = -1;  // the first mention of its list
  int list_end = -1;      // for that first one, the last
  bool in_subject = false, bracketed = false, quoted = false;
  bool speaks = false;  // a subject outside the quotation marks of its sentence

  bool is_subject() const { return function <= Function::kPassiveSubject; }
};

// Takes a document's sentences in order.
class Syntax {
 public:
  void read(const Sentence& sentence);

  const Site& operator[](int mention) const { return sites_[mention]; }
  // The innermost mention with this word, or -1.
  int mention_at(int word) const { return word < 0 ? -1 : nodes_[word].mention; }
  // These two give -1 where there is none. A verb may share the subject of a verb above it.
  int head(int word) const { return nodes_[word].head; }
  int subject_of(int verb) const;
  int verb_above(int word) const;
  bool dominates(int upper, int word) const;
  bool has_child(int word, Dep dep) const {
    return word >= 0 && nodes_[word].children >> static_cast<int>(dep) & 1;
  }
  // As in "It is hard to say" and "It seems that they left".
  bool anticipates_a_clause(int mention) const;

 private:
  struct Node {
    int head = -1, subject = -1, mention = -1;
    uint64_t children = 0;  // a bit for each label
    bool bracketed = false, quoted = false;
  };

  Dep dep(int word) const { return sentence_->words[word].dep; }
  void read_words();
  int root_of(int mention) const;
  void place(int mention);
  Function function_of(int root) const;
  Article article_of(int mention) const;
  void find_description(int mention);
  void find_definition();
  void read_quotations();

  const Sentence* sentence_ = nullptr;
  bool has_quotation_ = false;
  int open_quotation_ = 0;  // for how many more sentences one that has not closed may go on
  std::vector<Node> nodes_;
  std::vector<Site> sites_;
};

}  // namespace ielm::entities
