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
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    std::sort(forms_.begin(), forms_.end());
  }

  bool has(const Token& token) const {
    return std::binary_search(forms_.begin(), forms_.end(), token.form);
  }

 private:
  std::vector<int32_t> forms_;
};

}  // namespace ielm
