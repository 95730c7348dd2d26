#include "core/columns/json.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ielm {
namespace {

constexpr size_t kLongestNumber = 26, kLongestEscape = 6;
constexpr size_t kRun = 32;  // a short text is copied as this many bytes, which takes no call

bool needs_escape(char byte) {
  return (static_cast<unsigned char>(byte) < 0x20) | (byte == '"') | (byte == '\\');
}

size_t count_escapes(std::string_view text) {
  constexpr size_t kBlock = 240;  // so that the count fits a byte, and the loop vectorises
  size_t total = 0;
  for (size_t start = 0; start < text.size(); start += kBlock) {
    uint8_t count = 0;
    for (const char byte : text.substr(start, kBlock)) count += needs_escape(byte);
    total += count;
  }
  return total;
}

// Each of these writes at `out`, and returns the place after what it wrote.
char* put(char* out, std::string_view text) { return std::copy(text.begin(), text.end(), out); }

char* put_escaped(char* out, std::string_view text) {
  for (const char byte : text) {
    if (!needs_escape(byte)) {
      *out++ = byte;
      continue;
    }
    *out++ = '\\';
    if (const size_t named = std::string_view("\"\\\b\f\n\r\t").find(byte);
        named != std::string_view::npos) {
      *out++ = "\"\\bfnrt"[named];
    } else {
      out = put(out, byte < 16 ? "u000" : "u001");
      *out++ = "0123456789abcdef"[byte % 16];
    }
  }
  return out;
}

template <typename Number>
char* put_number(char* out, Number value) {
  return std::to_chars(out, out + kLongestNumber, value).ptr;
}

char* put_real(char* out, double value) {
  if (!std::isfinite(value)) return put(out, "null");
  char* end = put_number(out, value);
  const bool whole = std::none_of(out, end, [](char byte) { return byte == '.' || byte == 'e'; });
  return whole ? put(end, ".0") : end;
}

// What is the same for all of a column's rows.
class Writer {
 public:
  explicit Writer(const Column& column) : column_(column) {
    if (column.type == Column::kString) escapes_ = count_escapes(column.bytes);
    for (const auto& child : column.children) children_.emplace_back(*child);
    key_.resize(kLongestEscape * column.name.size() + kRun);
    char* end = put(put_escaped(put(key_.data(), "\""), column.name), "\":");
    key_size_ = static_cast<size_t>(end - key_.data());
  }

  // At least as many bytes as all the rows take.
  size_t room() const {
    const bool number = column_.type != Column::kString && children_.empty();
    size_t total = column_.size * (key_size_ + 2 + (number ? kLongestNumber : 4));
    total += column_.bytes.size() + kLongestEscape * escapes_;
    for (const Writer& child : children_) total += child.room();
    return total;
  }

  char* value(char* out, int64_t row) const {
    if (column_.is_null(row)) return put(out, "null");
    switch (column_.type) {
      case Column::kString:
        return string(out, column_.string(row));
      case Column::kInteger:
        return put_number(out, column_.numbers[row]);
      case Column::kUnsigned:
        return put_number(out, static_cast<uint64_t>(column_.numbers[row]));
      case Column::kReal:
        return put_real(out, column_.real(row));
      case Column::kBoolean:
        return column_.boolean(row) ? put(out, "true") : put(out, "false");
      case Column::kList:
        return list(out, column_.offsets[row], column_.offsets[row + 1]);
      default:
        return object(out, row);
    }
  }

 private:
  char* string(char* out, std::string_view text) const {
    *out++ = '"';
    out = escapes_ && count_escapes(text) ? put_escaped(out, text) : put(out, text);
    *out++ = '"';
    return out;
  }

  char* list(char* out, int64_t first, int64_t last) const {
    *out++ = '[';
    for (int64_t item = first; item < last; ++item) {
      out = children_[0].value(out, item);
      *out++ = ',';
    }
    out -= first < last;
    *out++ = ']';
    return out;
  }

  char* object(char* out, int64_t row) const {
    *out++ = '{';
    for (const Writer& field : children_) {
      std::memcpy(out, field.key_.data(), kRun);
      if (field.key_size_ > kRun) std::memcpy(out, field.key_.data(), field.key_size_);
      out = field.value(out + field.key_size_, row);
      *out++ = ',';
    }
    out -= !children_.empty();
    *out++ = '}';
    return out;
  }

  const Column& column_;
  std::vector<Writer> children_;
  std::string key_;
  size_t key_size_, escapes_ = 0;
};

}  // namespace

JsonLines::JsonLines(const Column& table) {
  const Writer writer(table);
  bytes_.reset(new char[writer.room() + kRun]);
  char* out = bytes_.get();
  for (int64_t row = 0; row < table.size; ++row) {
    out = writer.value(out, row);
    *out++ = '\n';
  }
  size_ = static_cast<size_t>(out - bytes_.get());
}

}  // namespace ielm
