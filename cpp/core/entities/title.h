// A document's title, which names its topic unless it is a headline or a phrase.
#pragma once

#include "core/entities/mentions.h"
#include "core/entities/names.h"

namespace ielm::entities {

constexpr int64_t kOpeningSentences = 3;  // in which an article introduces its topic

class Title {
 public:
  // From the model's reading of it, or from null if the document has none.
  explicit Title(const Sentence* title);

  std::string text;         // without the bracket that tells it from its namesakes
  bool proper = false;      // it is written as a name is
  Name type = Name::kNone;  // where the model takes it for one name
  float feminine = 0;

  // Makes one name of each place where a sentence spells the title out. `opening` says that the
  // sentence is among the document's first, and that the topic has had no mention.
  void mark(const Sentence& sentence, bool opening, std::vector<Mention>& names) const;
  bool is_named_by(const ProperName& name, bool opening) const;
  // Whether a person has the title's given name, and a surname that is not in it.
  bool has_another_surname(const ProperName& name) const;
  // Whether a nominal has the title's words, as "beavers" has those of "Beaver".
  bool is_noun(const Sentence& sentence, const Mention& nominal) const;

  bool has_word(int32_t form) const;
  // The "film" of "The Glass Pier (2004 film)", or 0.
  int32_t noun() const { return noun_; }
  ProperName name(const std::string& kind) const { return parse_name(name_, kind); }

 private:
  int spelled_at(const Sentence& sentence, int word, bool any_case) const;

  std::vector<Token> tokens_;
  Text name_;  // of a place, without the ", Ohio"
  size_t name_tokens_ = 0;
  int32_t noun_ = 0, plurals_[2] = {};
  ProperName as_person_, as_thing_;
};

}  // namespace ielm::entities
