// Finds one sentence's edges. subjects.cpp and clauses.cpp read its triples, tree.cpp checks and
// completes them by the dependency tree, nominals.cpp reads its noun phrases, and edges.cpp makes
// the edges for all of them.
#pragma once

#include "core/graph/edges.h"
#include "core/openie/render.h"

namespace ielm::graph {

constexpr double kGleanedConfidence = 0.5, kNominalConfidence = 0.75, kFoldedShare = 0.9;
constexpr int kDeepest = 3;  // nouns that a relation may take in: "is member of board of"
inline const WordSet kRelatives(U"who whom which that");
inline const WordSet kDenying(U"no neither none");
inline const WordSet kLocating(U"in within at near on from");

// A relation so far: its text, and those of its words that stand in the sentence.
struct Relation {
  std::string text;
  Few words{};

  friend Relation operator+(Relation relation, std::string_view implied) {
    if (!implied.empty() && !relation.text.empty()) relation.text += ' ';
    relation.text += implied;
    return relation;
  }
};

class Finder {
 public:
  Finder(const Sentence& sentence, Phrases& phrases, const std::vector<int>& of_phrases,
         Entities& entities)
      : sentence_(sentence),
        phrases_(phrases),
        all_(phrases.all),
        of_phrases_(of_phrases),
        entities_(entities),
        inside_(sentence.tokens.size()) {}

  std::vector<Edge> run();

 private:
  int count() const { return static_cast<int>(all_.size()); }
  bool is(int word, const WordSet& set) const { return set.has(phrases_.token(word)); }
  int entity(int phrase) const {
    return of_phrases_[phrase] < 0 ? -1 : entities_.root(of_phrases_[phrase]);
  }
  // Also "she" or "the film", where it is known who or what that is.
  bool named(int phrase) const {
    return entity(phrase) >= 0 && entities_[entity(phrase)].kind == Entity::kName;
  }
  bool common(int phrase) const { return all_[phrase].sort == NounPhrase::kNoun && !named(phrase); }
  bool is_group(int phrase) const { return phrases_.type(phrase) == Name::kNorp; }
  int meant(int phrase) const {
    for (int steps = 0; all_[phrase].same >= 0 && steps < 4; ++steps) phrase = all_[phrase].same;
    return phrase;
  }
  Span span(int phrase) const {
    return {sentence_.span_of(all_[phrase].first).start, sentence_.span_of(all_[phrase].last).end};
  }

  Relation with(Relation relation, const Few& words) const;
  Relation with_noun(const Relation& relation, int phrase) const;

  // `object` is an entity, and `at` its phrase.
  void add(int subject, const Relation& relation, int at, int object, double share = 1);
  void add(int subject, const Relation& relation, int object, double share = 1) {
    add(subject, relation, object, entity(object), share);
  }

  // "Korvex CEO Ilse Varnek", "Varnek, its CEO" and "its CEO, Varnek" are of one person.
  void find_description(int phrase);

  // The subject that a phrase set off by a comma describes, or -1: "A native of Oslo, she ..." and
  // "She was born in Oslo, the daughter of ...".
  int described_from_afar(int phrase) const;

  // Whether a phrase's child is part of the argument that is being read.
  bool belongs(int child) const {
    const NounPhrase& own = all_[child];
    const bool of = own.preposition.size() == 1 && phrases_.is(own.preposition[0], U"of");
    return !triple_ || inside_[own.head] || of || own.link == NounPhrase::kContainer ||
           (own.link == NounPhrase::kConjunct && !inside_[all_[own.parent].head]);
  }

  template <typename Visit>
  void each_conjunct(int phrase, const Visit& visit, int depth = 0) {
    visit(phrase);
    for (const int child : all_[phrase].children) {
      const NounPhrase::Link link = all_[child].link;
      if (link == NounPhrase::kConjunct && belongs(child) && depth < 100) {
        each_conjunct(child, visit, depth + 1);
      }
    }
  }

  // Edges from the subject to a phrase, and to the names that it holds.
  void reach(int subject, const Relation& relation, int phrase, bool predicate, int depth = 0);
  void reach_one(int subject, const Relation& relation, int phrase, bool predicate, int depth);

  // The kind of thing that a noun says, as a new concept.
  int kind_of(int phrase, int subject);
  // The tree takes the phrase for a part of a later one: "[drawing] lessons".
  bool only_modifies(int phrase) const;
  // The first phrase that hangs on this one in that way, or -1.
  int linked(int phrase, NounPhrase::Link link) const {
    for (const int child : all_[phrase].children) {
      if (all_[child].link == link) return child;
    }
    return -1;
  }
  int next_conjunct(int phrase) const { return linked(phrase, NounPhrase::kConjunct); }
  // In "Greek and Roman coins" and "health and safety rules", the first word is no phrase.
  bool shares_a_head(int phrase) const;

  // "In connection with"
  bool is_idiom(int phrase) const {
    const NounPhrase& own = all_[phrase];
    return own.first == own.head && !phrases_.plural(own.head) && own.first > 0 &&
           phrases_.pos(own.first - 1) == Pos::kAdp;
  }

  void reach_name(int subject, const Relation& relation, int phrase, double share);
  // Born in Dover, Ohio, is born in Ohio.
  void reach_region(int subject, Relation relation, int region, double share);

  void mark(const Few& words) {
    std::fill(inside_.begin(), inside_.end(), false);
    for (const int word : words) inside_[word] = true;
  }

  // The phrase that a marked word starts or belongs to, if its head is marked too.
  int phrase_at(int word) const;

  bool hangs_inside(int phrase) const {
    const NounPhrase& own = all_[phrase];
    return own.parent >= 0 && own.link != NounPhrase::kInside && inside_[all_[own.parent].head];
  }

  int subject_of(const Triple& triple);

  // The model says who does what twice: in its triples and in its tree. Where the two differ, one
  // of them is wrong, and there is no edge.
  bool tree_has_subject(const Triple& triple, int phrase) const;

  // Whether a word's phrase is this one, another name for it, or in one list with it.
  bool is_in_list(int word, int phrase) const;

  // Whether the tree puts a phrase under the triple's verb, with no other verb between them.
  bool tree_has_argument(int phrase) const;

  // Whether a clause happens if its main clause does, with the same subject: "went on [to teach]",
  // "[after] [leaving]".
  bool takes_place(int word) const;

  // The subject that the tree gives a verb, as a phrase, or -1.
  int tree_subject(int verb) const;

  // A verb's words in the tree, in order.
  Words subtree(int top) const;

  // Whether a verb with no triple of its own is sure to state a plain fact.
  bool is_plain(int verb) const;

  // Whether a name or a date under this verb has no edge yet.
  bool leaves_a_name(int verb) const;

  // Gleans the names and dates that the tree gives a verb, and that its triples left out.
  void read_from_tree(int verb);
  // "Lies north of Oslo, and 20 km west of Hamar"
  void read_bearing(int phrase);
  void read(const Triple& triple, const RenderedTriple& rendered);
  void read_arguments(int subject, const Triple& triple, std::string_view form);

  // The entity, as a phrase or -1 for the topic, of which a subject is only a part or an aspect.
  std::optional<int> whole_of(int subject, int object, bool copula) const;
  // A verb with the words that it needs after its object: "called it [unjust]". None if that is a
  // verb with a triple of its own, as in "asked the men [to stay]".
  std::optional<Relation> completed(const Relation& verb, int object) const;
  // "She founded Korvex in 1961" also says when Korvex was founded.
  void read_passive(const Triple& triple);

  // "The mayor is Roe" and "the population was 500", in an article on a town.
  bool is_attribute(int subject, int object, bool copula) const;

  bool plain() const {
    return !claim_.negated && claim_.modality == kAsserted && !claim_.attribution;
  }

  int holder_of(int phrase) const;

  // Reads the phrases of a slot, of whose words the first `in_relation` are the relation's. Returns
  // the relation for the verb's further arguments, which takes in its direct object.
  Relation read_slot(int subject, Relation verb, const Few& words, size_t in_relation, bool copula,
                     bool clause, int label = kObject);

  // Whether a phrase after a verb's object is an argument of that verb.
  bool is_circumstance(const Relation& verb, int phrase) const;
  bool locates(const Relation& relation) const {
    return !relation.words.empty() && is(relation.words.back(), kLocating);
  }

  enum Lead { kBare, kPrepositional, kVerbal, kClauseLead };
  Lead lead_of(const Few& lead) const;

  // Of a clause of its own, which has its own triple.
  bool is_subject(int phrase) const;

  // "The ninth season of Lost" is more than a time.
  bool is_vague_time(int phrase, int label) const {
    const int part = linked(phrase, NounPhrase::kPreposition);
    if (part >= 0 && phrases_.type(part) == Name::kWork && holder_of(phrase) == part) return false;
    return all_[phrase].sort != NounPhrase::kDate && !named(phrase) &&
           (label == kTime || phrases_.thing(all_[phrase].head) == Thing::kTime);
  }

  // Whether the next phrase of a slot hangs on an earlier one.
  bool hangs_next(const Few& words, size_t index) const {
    while (index < words.size() && phrase_at(words[index]) < 0) ++index;
    return index == words.size() || hangs_inside(phrase_at(words[index]));
  }

  Relation direct_object(const Relation& relation, int phrase, bool copula) const;

  // After "Jaws is a film", what is said of that film is said of Jaws.
  void describe(int subject, int predicate);

  // What a phrase takes for granted holds whatever its sentence denies or doubts.
  void read_nominal(int phrase);

  // "The Oslo-based Korvex", in which the place is only a part of a word.
  void read_base(int phrase);

  // "His sons Alan and David": each is among the sons.
  void reach_plural(int name, int noun);

  // A subject such as "Roe's father" or "a church in Oslo" is one thing, joined to that name.
  void read_held(int phrase);
  // "Her marriage to Roe" joins her to Roe.
  void read_owned(int phrase);
  void read_beside_name(int phrase, int child);

  bool is_day(int date) const { return all_[date].last - all_[date].first > 1; }
  bool is_person(int phrase) const { return entities_[entity(phrase)].type() == Name::kPer; }

  // "Turin (Italian: Torino)" and "Turin (also Torino)"
  void read_other_names(int phrase, int bracket, int close);
  // "Ada Roe (born 1950)", "Ada Roe (Oslo, 1890 - 1950)" and "Jaws (1975)". Returns the word
  // that closes the bracket.
  int read_dates(int phrase, int bracket);

  const Sentence& sentence_;
  const Phrases& phrases_;
  std::vector<NounPhrase>& all_;
  const std::vector<int>& of_phrases_;
  Entities& entities_;

  const Triple* triple_ = nullptr;  // the one that is being read, if any
  struct Other {                    // one of its arguments
    const Words& words;
    const std::string& text;
    int label;
  };
  Edge claim_{};  // what all its edges share
  std::vector<Other> others_;
  std::vector<uint8_t> inside_;  // the words of the slot that is being read
  bool gleaning_ = false;        // only names and dates that no edge has reached are wanted
  bool further_ = false;         // an argument after the verb's object is being read
  bool fronted_ = false;         // and it stands before the subject
  int implied_subject_ = -1;     // an entity that stands in for the subject

  std::optional<Relation> in_office_;  // "served as mayor", which the verb's dates are of

  int dated_ = -1;  // the latest bracket whose dates were read
  Few held_, predicates_;
  std::vector<std::pair<int, int>> descriptions_;  // each with the phrase that it describes
  std::vector<Edge> edges_;
};

}  // namespace ielm::graph
