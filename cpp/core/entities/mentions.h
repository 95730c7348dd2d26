// From the model's tags for single words to a sentence's mentions.
#pragma once

#include "core/analysis.h"

namespace ielm::entities {

struct Pronoun {
  // The first four are those of the third person.
  enum Family : uint8_t { kHe, kShe, kIt, kThey, kI, kWe, kYou, kFamilies };
  enum Case : uint8_t { kPlain, kObjective, kPossessive, kReflexive };

  Family family = kFamilies;  // which stands for no personal pronoun
  Case form = kPlain;

  bool is_of_a_person() const { return family <= kShe || family == kI; }
};

inline constexpr const char* kPronounFamilies[] = {"he", "she", "it", "they", "I", "we", "you"};

// Every personal pronoun, in lower case.
const std::vector<std::pair<TextView, Pronoun>>& pronouns();
Pronoun pronoun_at(const Sentence& sentence, int word);

// The names, dates and amounts, in order.
std::vector<Mention> find_names(const Sentence& sentence);

// Sets the sentence's mentions to these names, and the nominals and pronouns around them.
void set_mentions(Sentence& sentence, std::vector<Mention> names);

// The words from `first` to `last`, as they stand in the cleaned text.
inline TextView text_between(const Sentence& sentence, int first, int last) {
  const int32_t start = sentence.tokens[first].start;
  return sentence.text().substr(start, sentence.tokens[last].end - start);
}

constexpr int kCommonPieces = 11000;  // a vocabulary is in order of frequency

inline bool is_common_word(const Token& token) {
  return token.piece_count == 1 && token.pieces[0] < kCommonPieces;
}

Name type_of(Thing thing);
Thing thing_of(Name type);

}  // namespace ielm::entities
