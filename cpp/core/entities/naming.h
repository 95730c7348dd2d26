// Which of a document's named things each name stands for.
#pragma once

#include "core/entities/memory.h"
#include "core/entities/title.h"

namespace ielm::entities {

// A name where it stands.
struct NameUse {
  NameUse(const Sentence& sentence, Mention& name, const Site& place, int64_t sentence_number);

  const Sentence& in;
  Mention& mention;
  const Site& site;
  int64_t now;
  ProperName parsed;
  uint64_t spelling = 0;  // a digest of its words
  float feminine = 0;     // by the title before it
};

class Naming {
 public:
  Naming(Memory& memory, const Title& title) : memory_(memory), title_(title) {}

  // The things that the name may stand for. It may turn out to be a person's after all.
  std::vector<EntityPointer> find(NameUse& name) const;
  // Whether a name in brackets is another for the one before: its acronym, or a defined term.
  static bool is_alias(const NameUse& name, const Mention& before);
  // Records that a thing has been called by the name.
  void add(const NameUse& name, const EntityPointer& entity);

  bool has_word(int32_t form) const { return memory_.called(form)[0] != nullptr; }

 private:
  std::vector<EntityPointer> look_up(const ProperName& parsed, const NameUse& name) const;
  EntityPointer from_headline(const NameUse& name) const;
  bool is_birth_name_of_topic(const NameUse& name) const;
  void set_label(const NameUse& name, Entity& entity) const;

  Memory& memory_;
  const Title& title_;
  NameDirectory directory_;
  std::unordered_map<int, EntityPointer> by_cluster_;
  std::unordered_map<uint64_t, EntityPointer> by_spelling_;
};

// The words from `first` to `last`, written as a slot would be.
std::string label_of(const Sentence& sentence, int first, int last);

}  // namespace ielm::entities
