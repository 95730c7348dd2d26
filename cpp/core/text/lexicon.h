// A model's vocabulary: from a word to its subwords.
#pragma once

#include <utility>

#include "core/text/words.h"

namespace ielm {

class Lexicon {
 public:
  // `pieces` are WordPiece subwords, with [CLS] and [UNK] among them. `stop_words` says how far
  // other languages' commonest words speak for English. `fixed_names` has the words on either side
  // of the "and" in names such as Trinidad and Tobago.
  Lexicon(const std::vector<Text>& pieces, const std::vector<std::pair<Text, int>>& stop_words,
          const std::vector<std::pair<Text, Text>>& fixed_names);

  int32_t start() const { return start_; }
  int32_t unknown() const { return unknown_; }
  // Whether a canonical form is one subword.
  bool knows(TextView form) const { return piece(form, false) >= 0; }

  // Fills in all but the place of each of a text's tokens.
  void describe(TextView text, std::vector<Token>& tokens) const;

 private:
  struct Entry {
    uint32_t key = 0;  // 0 where the table is empty
    uint32_t text = 0;
    int32_t piece = -1;
    uint16_t length = 0;
    bool stop_word = false;
    int8_t english = 0;
  };

  size_t place(TextView form, bool continues) const;
  Entry& insert(TextView form, bool continues);
  int32_t piece(TextView form, bool continues) const {
    return table_[place(form, continues)].piece;
  }
  void describe(TextView word, bool attached, Token& token, Text& form) const;
  void cut(TextView form, Token& token) const;
  int english(TextView form, const Entry& entry, const Token& token, bool accented) const;

  std::vector<Entry> table_;
  Text texts_;
  std::vector<std::pair<int32_t, int32_t>> fixed_names_;
  size_t longest_ = 1;
  int32_t start_, unknown_;
};

}  // namespace ielm
