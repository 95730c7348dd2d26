// Results in Arrow's memory layout. A table is a struct column, with a child for each field.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ielm {

struct Column {
  enum Type { kString, kInteger, kUnsigned, kReal, kBoolean, kList, kStruct };

  Column(std::string column_name, Type column_type)
      : name(std::move(column_name)), type(column_type) {}

  std::string name;
  Type type;
  std::vector<std::shared_ptr<Column>> children;  // a list's items, or a struct's fields
  int64_t size = 0, nulls = 0;
  std::vector<uint8_t> validity;    // a bit for each row; empty while there is no null
  std::vector<int32_t> offsets{0};  // of strings and lists
  std::string bytes;                // UTF-8, or a bit for each boolean
  std::vector<int64_t> numbers;     // the bits of integers and reals

  Column& field(std::string_view wanted) const {
    for (const auto& child : children) {
      if (child->name == wanted) return *child;
    }
    throw std::invalid_argument("there is no column named " + std::string(wanted));
  }
  Column& items() const { return *children.front(); }

  void add_string(std::string_view text) {
    bytes += text;
    close(bytes.size());
  }
  void add_optional(const std::optional<std::string>& text) {
    text ? add_string(*text) : add_null();
  }
  void add_integer(int64_t value) {
    numbers.push_back(value);
    end_row();
  }
  void add_real(double value) {
    int64_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    add_integer(bits);
  }
  void add_boolean(bool value) {
    put_bit(bytes, value);
    end_row();
  }
  // After the list's items have been added.
  void end_list() { close(static_cast<size_t>(items().size)); }
  // A struct calls this after each of its fields has been added to.
  void end_row() {
    if (nulls) put_bit(validity, true);
    ++size;
  }
  void add_null();

  bool is_null(int64_t row) const { return nulls && !bit(validity, row); }
  std::string_view string(int64_t row) const {
    return std::string_view(bytes).substr(offsets[row], offsets[row + 1] - offsets[row]);
  }
  double real(int64_t row) const {
    double value;
    std::memcpy(&value, &numbers[row], sizeof value);
    return value;
  }
  bool boolean(int64_t row) const { return bit(bytes, row); }

 private:
  template <typename Bits>
  static bool bit(const Bits& bits, int64_t row) {
    return bits[row / 8] >> row % 8 & 1;
  }
  template <typename Bits>
  void put_bit(Bits& bits, bool value) const {
    if (size % 8 == 0) bits.push_back(0);
    const int mask = 1 << size % 8;
    bits.back() =
        static_cast<typename Bits::value_type>(value ? bits.back() | mask : bits.back() & ~mask);
  }
  void close(size_t end) {
    if (end > INT32_MAX) throw std::length_error("the column " + name + " is over 2 GB in a batch");
    offsets.push_back(static_cast<int32_t>(end));
    end_row();
  }
};

inline void Column::add_null() {
  if (!nulls++) validity.assign((size + 7) / 8, 0xff);
  put_bit(validity, false);
  if (type == kString || type == kList) {
    offsets.push_back(offsets.back());
  } else if (type == kBoolean) {
    put_bit(bytes, false);
  } else if (type == kStruct) {
    for (const auto& child : children) child->add_null();
  } else {
    numbers.push_back(0);
  }
  ++size;
}

}  // namespace ielm
