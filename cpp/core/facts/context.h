// What a document's earlier sentences tell of a later one's fillers.
#pragma once

#include "core/facts/tree.h"

namespace ielm::facts {

// The forms of the nouns by which a thing has been called: "film", or "party" in "Labour Party".
using Nouns = std::vector<int32_t>;

class Context {
 public:
  Context() = default;
  // `title` is the model's reading of the document's title, or null.
  explicit Context(const Sentence* title);

  // Takes in a sentence. A subject "it", "she" or "the film" that is unresolved may be the topic.
  void read(const Tree& tree, std::vector<Filler>& fillers);

  // What the title names, if the sentence before was about that.
  const Earlier* topic() const { return on_topic_ && topic_ ? &*topic_ : nullptr; }
  // Whether the text has named its title's topic, as an encyclopedia's article does.
  bool is_article() const { return topic_ && !topic_->text.empty(); }
  // The place or the nationality that these words of a longer name have stood for by themselves.
  const Earlier* place(const Sentence& sentence, const Vocabulary& vocabulary, int first,
                       int last) const;
  // True the first time that it is asked of a thing.
  bool is_new(const Filler& filler) { return asked_.insert(filler.thing()).second; }
  const Nouns& nouns_of(int thing) const;

 private:
  struct Described {
    Nouns nouns;
    bool work = false;
  };

  bool stands_for_topic(const Tree& tree, const Filler& filler) const;
  void note_name(const Sentence& sentence, const Vocabulary& vocabulary, const Filler& name);
  void note_noun(const Filler& filler, int32_t noun);

  std::optional<Earlier> topic_;
  bool on_topic_ = true, stays_on_topic_ = true;
  std::unordered_map<uint64_t, Earlier> places_;
  std::unordered_map<int, Described> things_;
  std::vector<int> passing_;
  std::unordered_set<int> asked_;
};

}  // namespace ielm::facts
