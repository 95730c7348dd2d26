// Cuts a sentence that is too long for a model into overlapping windows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace ielm {

// Ranges of words with at most `budget` subwords each; neighbours share about a third. `sizes`
// gives each word's subwords, and none is over the budget. A word without subwords counts as one.
inline std::vector<std::pair<int, int>> windows_of(const std::vector<int>& sizes, int budget) {
  std::vector<int64_t> before{0};
  for (const int size : sizes) before.push_back(before.back() + std::clamp(size, 1, budget));
  const auto reaching = [&](int64_t total) {
    return static_cast<int>(std::lower_bound(before.begin(), before.end(), total) - before.begin());
  };
  std::vector<std::pair<int, int>> found;
  for (int first = 0;;) {
    const int last = reaching(before[first] + budget + 1) - 1;
    found.emplace_back(first, last);
    if (last == static_cast<int>(sizes.size())) return found;
    first = std::max(first + 1,
                     reaching(std::max(before[last] - budget / 3, before[last + 1] - budget)));
  }
}

}  // namespace ielm
