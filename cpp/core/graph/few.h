// A list of numbers of words or phrases. Most are short, and those need no allocation.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

namespace ielm::graph {

class Few {
 public:
  Few() = default;
  Few(const int* first, const int* last) { append(first, last); }
  Few(std::initializer_list<int> items) : Few(items.begin(), items.end()) {}
  Few(const std::vector<int>& items) : Few(items.data(), items.data() + items.size()) {}
  // Declared so that a move copies, and never leaves a size without its items.
  Few(const Few&) = default;
  Few& operator=(const Few&) = default;

  size_t size() const { return size_; }
  bool empty() const { return !size_; }
  int* begin() { return many_.empty() ? few_ : many_.data(); }
  int* end() { return begin() + size_; }
  const int* begin() const { return many_.empty() ? few_ : many_.data(); }
  const int* end() const { return begin() + size_; }
  int operator[](size_t index) const { return begin()[index]; }
  int back() const { return end()[-1]; }
  bool has(int item) const { return std::find(begin(), end(), item) != end(); }

  void push_back(int item) {
    if (size_ == kInPlace && many_.empty()) many_.assign(few_, few_ + kInPlace);
    if (!many_.empty() && size_ == many_.size()) many_.resize(2 * size_);
    begin()[size_++] = item;
  }
  void append(const int* first, const int* last) {
    for (; first != last; ++first) push_back(*first);
  }
  void append(const Few& more) { append(more.begin(), more.end()); }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }

 private:
  static constexpr size_t kInPlace = 12;

  size_t size_ = 0;
  int few_[kInPlace] = {};
  std::vector<int> many_;  // holds them all, once there have been more
};

}  // namespace ielm::graph
