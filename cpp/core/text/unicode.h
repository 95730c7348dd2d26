// What Unicode says of a code point. The core has no tables of its own: its host describes each
// block of code points once, when a text first uses it.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ielm {

using Text = std::u32string;
using TextView = std::u32string_view;

// [start, end) in code points.
struct Span {
  int64_t start, end;

  TextView in(TextView text) const { return text.substr(start, end - start); }
};

namespace unicode {

constexpr char32_t kLast = 0x10ffff, kReplacement = 0xfffd;
constexpr int kBlockSize = 256;

enum Property : uint8_t {
  kSpace = 1,
  kWordPart = 2,  // a letter, a number or an underscore
  kLetter = 4,
  kDigit = 8,
  kLower = 16,
  kUpper = 32,
  kPictograph = 64,
  kCurrency = 128
};

struct Block {
  std::array<uint8_t, kBlockSize> properties;
  std::array<Text, kBlockSize> folded;  // in lower case, without accents
};

// Any thread may call these.
struct Host {
  void (*describe)(char32_t first, Block& block);
  char32_t (*entity)(TextView name);  // what HTML means by "&name;", or 0
};

inline Host host{};
inline std::array<std::atomic<const Block*>, (kLast + 1) / kBlockSize> blocks{};

const Block& load_block(char32_t code);

inline const Block& block_of(char32_t code) {
  const Block* block = blocks[code / kBlockSize].load(std::memory_order_acquire);
  return block ? *block : load_block(code);
}

inline bool has(char32_t code, int properties) {
  return block_of(code).properties[code % kBlockSize] & properties;
}

inline bool is_surrogate(char32_t code) { return code >= 0xd800 && code <= 0xdfff; }
inline bool is_line_end(char32_t code) {
  return (code >= '\n' && code <= '\r') || code == 0x85 || code == 0x2028 || code == 0x2029;
}
// White space, and the marks of no width that stand for it.
inline bool is_blank(char32_t code) {
  return has(code, kSpace) || code == 0xfeff || code == 0x200b;
}

inline bool among(char32_t code, TextView codes) { return codes.find(code) != TextView::npos; }
// Whether `word` is one of `words`, which spaces part.
bool listed(TextView word, TextView words);

// The code point at `index`, or 0 outside the text.
inline char32_t at(TextView text, ptrdiff_t index) {
  return static_cast<size_t>(index) < text.size() ? text[static_cast<size_t>(index)] : 0;
}

// Appends `text` in lower case and without accents.
void fold(TextView text, Text& out);
// In these three, a surrogate becomes U+FFFD.
Text encodable(Text text);
void append_utf8(TextView text, std::string& out);
std::string utf8(TextView text);

}  // namespace unicode
}  // namespace ielm
