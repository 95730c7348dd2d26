// Words of a closed class, such as the articles, by their canonical forms.
#pragma once

#include <algorithm>

#include "core/text/words.h"

namespace ielm {

class WordSet {
 public:
  explicit WordSet(TextView parted_by_spaces) {
    for (TextView rest = parted_by_spaces; !rest.empty();) {
      const size_t end = std::min(rest.find(' '), rest.size());
      forms_.push_back(form_number(rest.substr(0, end)));
      filter_ |= bit_of(forms_.back());
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    std::sort(forms_.begin(), forms_.end());
  }

  bool has(const Token& token) const {
    return filter_ & bit_of(token.form) &&
           std::binary_search(forms_.begin(), forms_.end(), token.form);
  }

 private:
  static uint64_t bit_of(int32_t form) { return uint64_t{1} << form % 64; }

  std::vector<int32_t> forms_;
  uint64_t filter_ = 0;  // rules out most other words at once
};

// Those that a title leaves in lower case.
inline const WordSet kMinorWords(
    U"a an the of for and or but in on at to by with from as 's v. vs.");
// "The city of Oslo" is Oslo.
inline const WordSet kPlaceNouns(
    U"city town village state province island county municipality borough district commune");

}  // namespace ielm
