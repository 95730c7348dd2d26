// The things that one document speaks of.
#pragma once

#include <array>
#include <unordered_map>

#include "core/graph/wording.h"

namespace ielm::graph {

constexpr size_t kTypes = std::size(kNameTypes);

struct Entity {
  enum Kind : uint8_t { kName, kConcept, kValue, kLocal };

  Kind kind;
  std::string label;
  size_t sentence;  // the first to mention it, counted within the document
  std::vector<std::string> names{};
  std::array<float, kTypes> votes{};
  int same = -1;  // the entity that it turned out to be
  int mentions = 0, edges = 0;
  bool indefinite = false;  // "a barge" is a concept until "it" or "the barge" takes it up
  bool generic = false;  // "beavers" and "insulin" are the same in any document, and "a son" is not
  bool ordinary = false;  // a common word with an article and a capital: "the Senate"
  bool topic = false, described = false;
  bool of_topic = false;         // "the cast", in an article on a film
  std::string addressed{};       // "Dr. Roe"
  Name confirmed = Name::kNone;  // the type that a pronoun or a description gives it
  std::string born{};            // a date, as written
  std::optional<std::string> within{}, sense{};

  Name type() const;
  float& vote(Name type) { return votes[static_cast<size_t>(type)]; }
};

class Entities {
 public:
  explicit Entities(const std::optional<std::string>& title);

  std::vector<Entity> all;

  // How many words at the start of a document's first sentence are the name of its topic, as in
  // "The 1953 Tour of Brittany was a race"; 0 if the sentence is no such definition.
  int defined_by(const Sentence& sentence) const;
  // Counts a sentence's mentions, and returns the entity of each phrase, or -1.
  const std::vector<int>& read(const Sentence& sentence, const Phrases& phrases, size_t number);
  // Notes that a description, such as "a film" or "the novelist", is of an entity.
  void describe(int entity, int description, Thing thing);
  // Gives the topic its title, after the last sentence. One that had no mention is added.
  void name_topic();
  // The topic, while the latest sentences have been about it; otherwise -1.
  int present_topic() const;

  size_t sentence() const { return sentence_; }  // the latest
  bool is_topic(int entity) const { return root(entity) == topic(); }
  bool is_title(int entity) const { return all[root(entity)].label == title_; }
  // Makes one entity of two, which keeps the first's label.
  void unite(int entity, int other);

  int add(Entity entity);
  int root(int entity) const;
  Entity& operator[](int entity) { return all[root(entity)]; }

 private:
  int first_mention(const Sentence& sentence, const Phrases& phrases, int phrase, size_t number);
  void note_name(const Sentence& sentence, const Phrases& phrases, int phrase, Entity& entity);
  // Whether a name near the start of the document is that of its topic.
  bool opens(const Phrases& phrases, int phrase, const std::string& name) const;
  int topic() const { return topic_ < 0 ? -1 : root(topic_); }
  int taken_up(const Sentence& sentence, const Phrases& phrases, int phrase) const;
  int taken_up_by_pronoun(const Phrases& phrases, int phrase) const;
  bool shortens_topic(const Sentence& sentence, const Phrases& phrases, int phrase) const;
  void adopt_title(Entity& entity, const std::string& title);
  void add_name(Entity& entity, const std::string& name);

  std::string title_, sense_;    // "Mars" and "planet", of "Mars (planet)"
  int topic_ = -1, focus_ = -1;  // the second is the latest named subject
  size_t sentence_ = 0;
  std::unordered_map<int, int> clusters_;
  std::unordered_map<std::string, int> owned_;  // "her father", by owner and noun
  std::vector<int> found_;
};

}  // namespace ielm::graph
