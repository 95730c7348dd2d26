#include "core/openie/names.h"

#include <algorithm>

namespace ielm {
namespace {

bool is_number(TextView word, size_t least, size_t most) {
  const auto digit = [](char32_t code) { return code >= '0' && code <= '9'; };
  return word.size() >= least && word.size() <= most &&
         std::all_of(word.begin(), word.end(), digit);
}

void join_numbers(Sentence& sentence) {
  for (size_t index = 1; index < sentence.words.size(); ++index) {
    Word &number = sentence.words[index - 1], &scale = sentence.words[index];
    if (number.name == Name::kNone || scale.name == Name::kNone || number.pos != Pos::kNum ||
        !unicode::listed(sentence.text_of(static_cast<int>(index)),
                         U"hundred thousand million billion trillion")) {
      continue;
    }
    // A number that goes on from a currency keeps its type.
    const bool goes_on =
        index > 1 && !number.name_starts && sentence.words[index - 2].name == number.name;
    number.name = scale.name = goes_on ? number.name : scale.name;
    scale.name_starts = false;
  }
}

void join_dates(Sentence& sentence) {
  for (int year = 1; year < static_cast<int>(sentence.words.size()); ++year) {
    if (!is_value(sentence.words[year].name) || sentence.tokens[year - 1].shape != kCapitalised ||
        !is_number(sentence.text_of(year), 4, 4) ||
        !unicode::listed(sentence.text_of(year - 1),
                         U"January February March April May June July August September October "
                         U"November December")) {
      continue;
    }
    const int first = year - 1 - (year > 1 && is_number(sentence.text_of(year - 2), 1, 2));
    if (sentence.words[first].name != Name::kDate) sentence.words[first].name_starts = true;
    for (int word = first; word <= year; ++word) {
      sentence.words[word].name = Name::kDate;
      if (word > first) sentence.words[word].name_starts = false;
    }
  }
}

}  // namespace

void join_values(Sentence& sentence) {
  join_numbers(sentence);
  join_dates(sentence);
}

}  // namespace ielm
