#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/columns/column.h"

namespace ielm {
namespace {

constexpr size_t kLongestNumber = 32;

bool needs_escape(char byte) {
  return (static_cast<unsigned char>(byte) < 0x20) | (byte == '"') | (byte == '\\');
}

class JsonWriter {
 public:
  std::string lines(const Column& table) {
    for (int64_t row = 0; row < table.size; ++row) {
      value(table, row);
      put('\n');
    }
    out_.resize(used_);
    return std::move(out_);
  }

 private:
  char* room(size_t size) {
    if (out_.size() - used_ < size) out_.resize(2 * (used_ + size));
    return out_.data() + used_;
  }
  void put(char byte) {
    *room(1) = byte;
    ++used_;
  }
  void put(std::string_view text) {
    std::memcpy(room(text.size()), text.data(), text.size());
    used_ += text.size();
  }

  template <typename Number>
  std::string_view number(Number value) {
    char* start = room(kLongestNumber);
    const auto size = std::to_chars(start, start + kLongestNumber, value).ptr - start;
    used_ += static_cast<size_t>(size);
    return {start, static_cast<size_t>(size)};
  }

  void string(std::string_view text) {
    uint8_t escapes = 0;
    for (const char byte : text) escapes |= needs_escape(byte);
    put('"');
    if (escapes) {
      for (const char byte : text) needs_escape(byte) ? escape(byte) : put(byte);
    } else {
      put(text);
    }
    put('"');
  }

  void escape(char byte) {
    put('\\');
    const size_t named = std::string_view("\"\\\b\f\n\r\t").find(byte);
    if (named != std::string_view::npos) return put("\"\\bfnrt"[named]);
    put(byte < 16 ? "u000" : "u001");
    put("0123456789abcdef"[byte % 16]);
  }

  void value(const Column& column, int64_t row) {
    if (column.is_null(row)) return put("null");
    switch (column.type) {
      case Column::kString:
        return string(column.string(row));
      case Column::kInteger:
        number(column.numbers[row]);
        return;
      case Column::kUnsigned:
        number(static_cast<uint64_t>(column.numbers[row]));
        return;
      case Column::kReal:
        if (!std::isfinite(column.real(row))) return put("null");
        if (number(column.real(row)).find_first_of(".e") == std::string_view::npos) put(".0");
        return;
      case Column::kBoolean:
        return put(column.boolean(row) ? "true" : "false");
      case Column::kList:
        put('[');
        for (int64_t item = column.offsets[row]; item < column.offsets[row + 1]; ++item) {
          if (item > column.offsets[row]) put(',');
          value(column.items(), item);
        }
        return put(']');
      case Column::kStruct:
        put('{');
        for (const auto& field : column.children) {
          if (&field != column.children.data()) put(',');
          string(field->name);
          put(':');
          value(*field, row);
        }
        return put('}');
    }
  }

  std::string out_;
  size_t used_ = 0;
};

}  // namespace

std::string json_lines(const Column& table) { return JsonWriter().lines(table); }

}  // namespace ielm
