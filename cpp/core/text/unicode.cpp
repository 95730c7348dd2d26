#include "core/text/unicode.h"

#include <algorithm>
#include <memory>

namespace ielm::unicode {

// No lock is held while the host runs, since it may need one of its own.
const Block& load_block(char32_t code) {
  auto fresh = std::make_unique<Block>();
  host.describe(code - code % kBlockSize, *fresh);
  const Block* earlier = nullptr;
  return blocks[code / kBlockSize].compare_exchange_strong(earlier, fresh.get()) ? *fresh.release()
                                                                                 : *earlier;
}

bool listed(TextView word, TextView words) {
  for (size_t start = 0, end; start < words.size(); start = end + 1) {
    end = std::min(words.find(' ', start), words.size());
    if (words.substr(start, end - start) == word) return true;
  }
  return false;
}

void fold(TextView text, Text& out) {
  for (ptrdiff_t index = 0; index < static_cast<ptrdiff_t>(text.size()); ++index) {
    const char32_t code = text[index];
    if (code < 128) {
      out.push_back(code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code);
    } else if (code == U'\u03a3' && has(at(text, index - 1), kLower | kUpper) &&
               !has(at(text, index + 1), kLower | kUpper)) {
      out.push_back(U'\u03c2');  // a sigma has another form at a word's end
    } else {
      out += block_of(code).folded[code % kBlockSize];
    }
  }
}

Text encodable(Text text) {
  for (char32_t& code : text) code = is_surrogate(code) ? kReplacement : code;
  return text;
}

void append_utf8(TextView text, std::string& out) {
  char32_t bits = 0;
  for (const char32_t code : text) bits |= code;
  const size_t before = out.size();
  out.resize(before + text.size() * (bits < 0x80 ? 1 : 4));
  char* next = out.data() + before;
  if (bits < 0x80) {
    std::transform(text.begin(), text.end(), next, [](char32_t c) { return static_cast<char>(c); });
    return;
  }
  for (char32_t code : text) {
    if (is_surrogate(code)) code = kReplacement;
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *next++ = static_cast<char>((more ? 0xff80u >> more : 0) | code >> 6 * more);
    while (more--) *next++ = static_cast<char>(0x80 | (code >> 6 * more & 0x3f));
  }
  out.resize(static_cast<size_t>(next - out.data()));
}

std::string utf8(TextView text) {
  std::string out;
  append_utf8(text, out);
  return out;
}

}  // namespace ielm::unicode
