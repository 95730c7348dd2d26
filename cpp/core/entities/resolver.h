// Coreference within one document.
#pragma once

#include "core/entities/features.h"
#include "core/entities/naming.h"

namespace ielm::entities {

// Takes a document's sentences in order. A mention that it is unsure of starts a cluster.
class Resolver {
 public:
  // `title` is the model's reading of the document's title, or null.
  Resolver(std::shared_ptr<const Ranker> ranker, const Sentence* title);
  Resolver(const Resolver&) = delete;
  Resolver& operator=(const Resolver&) = delete;

  // Fills the sentence's mentions, in order of their heads.
  void read(Sentence& sentence, Trace* trace = nullptr);

 private:
  struct Decision {
    EntityPointer best;  // null if having no antecedent is likelier than any candidate
    bool sure = false;   // it is over the threshold
  };

  Mention& mention(int index) const { return sentence_->mentions[index]; }
  Occurrence occurrence(int index) const;
  Decision decide(const Anaphor& anaphor);
  void propose(const EntityPointer& entity);

  bool is_short_for_topic(const NameUse& name, const std::vector<EntityPointer>& bearers) const;
  void identify_name(int index);
  void identify_untagged_name(int index);
  EntityPointer unmentioned_topic(int index, Pronoun::Family family);
  void read_list(int first, int last);
  void finish(int index);

  // In pronouns.cpp.
  bool stays_with_topic(const Anaphor& anaphor, const Entity& chosen) const;
  void read_pronoun(int index);
  void propose_for_pronoun(Anaphor& anaphor);
  void read_speaker(int index, Pronoun::Family family);

  // In nominals.cpp.
  void read_nominal(int index);
  void read_description(int index);
  EntityPointer antecedent_of_nominal(int index);
  EntityPointer only_one_of_its_sort(const Anaphor& anaphor) const;
  void label_nominal(int index, Entity& entity) const;
  void note_noun(const EntityPointer& entity, int first, int head, Entity::Use use);

  std::shared_ptr<const Ranker> ranker_;
  const Title title_;
  Memory memory_;
  Naming naming_{memory_, title_};
  int64_t now_ = 0, position_ = 0;  // the sentence's number, and that of its first word
  bool opened_ = false;
  // The cluster of each "I", "we" and "you": the author's, and the sentence's quoted speaker's.
  std::array<std::array<int, Pronoun::kFamilies>, 2> speakers_{};

  Sentence* sentence_ = nullptr;
  Trace* trace_ = nullptr;
  Syntax syntax_;
  std::vector<EntityPointer> entities_;  // of each mention
  std::vector<Candidate> candidates_;
};

}  // namespace ielm::entities
