// A sentence's noun phrases, and how each hangs on another. Word order decides where it can, and
// the dependency tree where it cannot.
#pragma once

#include <list>

#include "core/entities/mentions.h"
#include "core/entities/word_set.h"
#include "core/graph/few.h"

namespace ielm::graph {

struct NounPhrase {
  enum Sort : uint8_t { kNoun, kPronoun, kName, kDate, kAmount };
  enum Link : uint8_t {
    kFree,
    kPreposition,  // the mayor [of Oslo]
    kConjunct,     // Oslo and [Bergen]
    kApposition,   // Oslo, [the capital]
    kContainer,    // Dover, [Ohio]
    kExample,      // cities such as [Oslo]
    kAside,        // Oslo ([1048])
    kInside        // an owner, a title or a modifier, which is part of its parent
  };

  int first, last, head;
  Sort sort = kNoun;
  int start = first;  // with its owner, its title and its determiner
  const Mention* mention = nullptr;
  Link link = kFree;
  int parent = -1;
  Few preposition{};
  int owner = -1;      // [Korvex]'s chief
  int title = -1;      // [chief] Ilse Varnek
  int same = -1;       // the phrase that this one only describes
  int honorific = -1;  // a word
  Few modifiers{};     // the names and dates among the words before its head
  Few children{};
};

class Phrases {
 public:
  // The words before `defined` are one name, whatever the model takes them for.
  Phrases(const Sentence& sentence, int defined);

  std::vector<NounPhrase> all;  // the whole ones first, in order; then the parts of names' phrases

  // The outermost phrase with this word, or -1. An owner is part of what it owns.
  int at(int word) const { return outer_[word]; }

  int size() const { return static_cast<int>(sentence_.tokens.size()); }
  const Token& token(int word) const { return sentence_.tokens[word]; }
  Pos pos(int word) const { return sentence_.words[word].pos; }
  Dep dep(int word) const { return sentence_.words[word].dep; }
  Thing thing(int word) const { return sentence_.words[word].kind; }
  int head(int word) const { return word + sentence_.words[word].head; }
  bool essential(int word) const { return sentence_.words[word].essential; }
  bool plural(int word) const { return sentence_.words[word].plural; }
  bool is(int word, TextView form) const { return token(word).form == form_number(form); }
  bool in_name(int word) const { return names_[word]; }
  bool in_amount(int word) const {
    return names_[word] && is_value(names_[word]->type) && names_[word]->type != Name::kDate;
  }
  bool is_verb(int word) const { return pos(word) == Pos::kVerb || pos(word) == Pos::kAux; }
  bool is_subject(const NounPhrase& phrase) const {
    return dep(phrase.head) == Dep::kNsubj || dep(phrase.head) == Dep::kNsubjpass;
  }
  entities::Pronoun pronoun(int word) const { return entities::pronoun_at(sentence_, word); }
  bool is_possessive(int word) const;
  // The first of the words of one part of speech that this one is listed with.
  int first_conjunct(int word) const;
  // A word that depends on this one by that label, or -1.
  int child(int word, Dep label) const {
    for (int other = 0; other < size(); ++other) {
      if (dep(other) == label && head(other) == word && other != word) return other;
    }
    return -1;
  }
  bool is_mark(int word) const;
  bool is_dash(int word) const {
    const TextView text = sentence_.text_of(word);
    return token(word).shape == kUncased &&
           text.find_first_not_of(U"-\u2012\u2013\u2014\u2212") == text.npos;
  }
  // Where the dash is in a word such as "1868-1949", or 0.
  size_t dash_between_years(int word) const;
  Name type(int phrase) const;

 private:
  void impose(Mention name);
  void find_dates();
  void find_chunks();
  int chunk_end(int first) const;
  NounPhrase describe(int first, int last) const;
  void take_apart(int phrase);
  int add_part(int parent, NounPhrase part);
  void find_owners();
  void find_links();
  void link(int phrase, int previous, const Few& gap);
  bool lists_on(int phrase) const;
  bool among_places(int phrase) const;

  const Sentence& sentence_;
  std::vector<const Mention*> names_, heads_;  // by word
  std::list<Mention> imposed_;
  std::vector<int> outer_;
  int whole_ = 0;
};

}  // namespace ielm::graph
