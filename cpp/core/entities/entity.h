// What a document has said so far of one thing.
#pragma once

#include <array>
#include <memory>

#include "core/entities/syntax.h"

namespace ielm::entities {

// How a mention calls its thing.
enum class Wording : uint8_t {
  kFullName,
  kOneWordName,
  kPronoun,
  kDefinite,
  kOwned,
  kIndefinite,
  kBare,
  kList
};

struct Occurrence {
  int64_t sentence = -1, position = 0;  // counted in sentences and in words, over the document
  int mention = -1;                     // in that sentence
  Wording wording = Wording::kBare;
  Site site{};
  float confidence = 1;  // that it is of its thing
};

struct Entity {
  // The ways that a word can have been used of it, the most telling last.
  enum Use : uint8_t { kUnused, kModifier, kInName, kHead, kDescription };
  static constexpr size_t kMostWords = 24;

  int cluster;
  Name type = Name::kNone;          // of its first name, if it has one
  Thing kind = Thing::kOther;       // by that name or by its first noun
  Thing described = Thing::kOther;  // by the first description to give a kind
  bool named = false, plural = false, list = false;
  bool opens = false;      // it is the document's first subject
  bool led = false;        // it has been the subject of a main clause
  bool in_title = false;   // the title has its name among other words
  bool shortened = false;  // it has been called by one word of its name
  bool newcomer = false;   // only a headline has mentioned it

  std::string label{};  // its fullest name, or else its latest noun phrase, if it has had one
  Span span{};          // of the label's name or base phrase
  int fullness = 0;

  float feminine = 0;  // log-odds
  float she = 0;  // the confidences of the "she"s that have stood for it, less those of the "he"s
  uint8_t pronouns = 0;  // a bit for each family that has stood for it
  int mentions = 0, subjects = 0, nouns = 0;
  int generality = 0;  // of the most general noun to describe it
  float salience = 0;  // as of its last mention
  Occurrence last{};
  int64_t last_noun = -1;   // the latest sentence to call it by more than a pronoun
  int64_t last_spoke = -1;  // the latest in which it was the subject beside a quotation
  // How it stood in the sentence of its last mention, and in the two before: see `prominence_of`.
  std::array<uint8_t, 3> prominence{};
  std::vector<std::pair<int32_t, Use>> words{};

  bool is(Thing thing) const { return kind == thing || described == thing; }
  bool called(Pronoun::Family family) const { return pronouns >> family & 1; }

  Use use_of(int32_t form) const {
    for (const auto& [own, use] : words) {
      if (own == form) return use;
    }
    return kUnused;
  }

  void note(int32_t form, Use use) {
    for (auto& [own, known] : words) {
      if (own == form) return void(known = std::max(known, use));
    }
    if (words.empty()) words.reserve(4);
    if (words.size() < kMostWords) words.emplace_back(form, use);
  }

  // It halves with each sentence that does not mention the thing.
  float salience_at(int64_t sentence) const {
    return salience / static_cast<float>(1 << std::min<int64_t>(sentence - last.sentence, 20));
  }

  uint8_t prominence_at(int64_t sentence) const {
    const int64_t before = last.sentence - sentence;
    return before >= 0 && before < 3 ? prominence[static_cast<size_t>(before)] : uint8_t{0};
  }

  void mention(const Occurrence& now) {
    const uint8_t standing = prominence_of(now.site);
    prominence = {std::max(standing, prominence_at(now.sentence)), prominence_at(now.sentence - 1),
                  prominence_at(now.sentence - 2)};
    salience = salience_at(now.sentence) + standing * now.confidence;
    ++mentions, subjects += now.site.is_subject();
    if (now.wording != Wording::kPronoun) last_noun = now.sentence, ++nouns;
    led |= standing == 5;
    if (now.site.speaks) last_spoke = now.sentence;
    last = now;
  }

  // From 1, for a mention inside another phrase, to 5, for the subject of a main clause.
  static uint8_t prominence_of(const Site& site) {
    if (site.is_subject()) return site.depth ? 4 : 5;
    if (site.function == Function::kPossessor) return 3;
    return site.function <= Function::kOblique && !site.bracketed ? 2 : 1;
  }
};

using EntityPointer = std::shared_ptr<Entity>;

}  // namespace ielm::entities
