#include "core/text/cleaning.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace ielm {
namespace {

using namespace unicode;

constexpr int kLongestNote = 40, kLongestCitation = 200, kLongestEscape = 10, kLongestWord = 64;
constexpr TextView kSuperscripts = U"\u2070\u00b9\u00b2\u00b3\u2074\u2075\u2076\u2077\u2078\u2079";
// After these words, numbers in square brackets are a value or a noun.
constexpr TextView kBeforeBracketedValues =
    U"a an the is are was were be of in on at to by from with as see and or than like "
    U"range interval list array vector index equals returns gives yields";

bool is_ascii_digit(char32_t code) { return code >= '0' && code <= '9'; }

// Each rule that applies at a place writes what is read there, and gives the place to go on from.
class Cleaner {
 public:
  Cleaner(TextView text, bool quoted, const Lexicon& lexicon)
      : text_(text), size_(static_cast<int>(text.size())), quoted_(quoted), lexicon_(lexicon) {}

  Cleaned run() {
    for (int index = 0; index < size_;) {
      const char32_t code = text_[index];
      const int next = code >= 'a' && code <= 'z' ? 0 : edit(code, index);
      index = next ? next : index + 1;
    }
    if (done_) replace(size_, size_, 0);
    return std::move(out_);
  }

 private:
  char32_t get(int index) const { return at(text_, index); }

  int edit(char32_t code, int index) {
    if (code == '&') return escape(index);
    if (code == '[') return note(index);
    if (code == 0x1b) return colour(index);
    if (code == '(') return citation(index);
    if (code == '-' || code == 0x2010 || code == 0xad) return hyphen(index);
    if (is_line_end(code)) return replace(index + 1, after_quoting(index + 1), 0);
    return code > 0x7f ? raised_mark(index) : 0;
  }

  // Reads [start, end) as `code`, or as nothing if that is 0.
  int replace(int start, int end, char32_t code) {
    if (start == end && start < size_) return end;
    for (; done_ < start; ++done_) put(text_[done_], done_, done_ + 1);
    if (code) put(code, start, end);
    return done_ = end;
  }

  void put(char32_t code, int start, int end) {
    out_.text += code;
    out_.origins.push_back({start, end});
  }

  // Leaves out an aside with the spaces before it, and keeps the words around it apart.
  int omit(int start, int end) {
    while (start > done_ && has(text_[start - 1], kSpace)) --start;
    return replace(start, end, has(get(end), kWordPart) ? ' ' : 0);
  }

  Text folded(int start, int end) const {
    Text form;
    fold(text_.substr(start, end - start), form);
    return form;
  }

  int letters_before(int end) const {
    int start = end;
    while (end - start < kLongestWord && has(get(start - 1), kLetter)) --start;
    return start;
  }

  int closing(int start, char32_t mark, int most) const {
    const size_t found = text_.substr(start, most).find(mark);
    return found == TextView::npos ? 0 : start + static_cast<int>(found);
  }

  int escape(int start) {
    const int end = closing(start, ';', kLongestEscape + 1);
    if (end < start + 3) return 0;
    const TextView name = text_.substr(start + 1, end - start - 1);
    const char32_t code = name[0] == '#' ? numbered(name.substr(1)) : host.entity(name);
    return code ? replace(start, end + 1, code) : 0;
  }

  // What a terminal takes for a change of colour, as in a saved log.
  int colour(int start) {
    if (get(start + 1) != '[') return 0;
    int end = start + 2;
    while (is_ascii_digit(get(end)) || get(end) == ';') ++end;
    return among(get(end), U"mK") ? replace(start, end + 1, 0) : 0;
  }

  static char32_t numbered(TextView digits) {
    const bool hex = among(digits[0], U"xX");
    char32_t code = 0;
    for (const char32_t digit : digits.substr(hex)) {
      const size_t value = TextView(U"0123456789abcdef").find(digit | 0x20);
      if (value >= (hex ? 16u : 10u)) return 0;
      code = code * (hex ? 16 : 10) + static_cast<char32_t>(value);
    }
    return code >= ' ' && code <= kLast && !is_surrogate(code) ? code : 0;
  }

  // The place after a line's ">" marks. Outside a quoted mail, ">" before a number compares.
  int after_quoting(int start) const {
    int end = start, marks = 0;
    for (int index = start; among(get(index), U"> \t"); ++index) {
      if (text_[index] == '>') end = index + 1, ++marks;
    }
    const char32_t next = get(end + (get(end) == ' '));
    return marks == 1 && !quoted_ && has(next, kDigit | kCurrency) ? start : end;
  }

  int hyphen(int index) {
    const bool soft = text_[index] == 0xad;
    int next = index + 1;
    while (among(get(next), U" \t")) ++next;
    if (!is_line_end(get(next)) || !has(get(index - 1), kWordPart)) {
      return soft ? replace(index, index + 1, 0) : 0;
    }
    while (is_line_end(get(next))) ++next;
    for (next = after_quoting(next); has(get(next), kSpace);) ++next;
    int end = next;
    while (end - next < kLongestWord && has(get(end), kLetter)) ++end;
    const int start = letters_before(index);
    const Text left = folded(start, index), right = folded(next, end);
    if (!has(get(next), kWordPart)) return 0;
    if (lexicon_.knows(left + right) && !left.empty() && has(get(next), kLower)) {
      return replace(index, next, 0);
    }
    if (!soft && listed(right, U"and or to")) return 0;  // "pre- and post-war"
    const bool compound = left.size() < 2 || right.empty() ||
                          (has(get(next), kUpper) && has(get(index - 1), kLower)) ||
                          get(start - 1) == '-' || get(end) == '-' ||
                          (lexicon_.knows(left) && lexicon_.knows(right) && right.size() > 2 &&
                           !listed(right, U"ing ers est ion ions ness less ment able ful ted"));
    return replace(compound && !soft ? index + 1 : index, next, 0);
  }

  // "[3]", "[3, 5-7]", "[b]" and "[citation needed]", but not "x[3]" or "the range [1, 5]".
  int note(int start) {
    const int end = closing(start, ']', kLongestNote);
    if (end < start + 2) return 0;
    const TextView inside = text_.substr(start + 1, end - start - 1);
    if (is_note(inside)) return omit(start, end + 1);
    const bool spaced = has(get(start - 1), kSpace);
    const int word = letters_before(start - spaced);
    const Text before = folded(word, start - spaced);
    if (inside.size() == 1 && inside[0] >= 'a' && inside[0] <= 'h') {
      const bool follows = among(get(start - 1), U".,;)") || (start && done_ == start) ||
                           (!spaced && before.size() > 2 && has(get(word), kUpper));
      return follows && !has(get(end + 1), kLetter) ? omit(start, end + 1) : 0;
    }
    if (!rising_numbers(inside)) return 0;
    bool value = false;
    if (start == 0) {
      value = has(get(end + 2), kLower);
    } else if (spaced) {
      value = listed(before, kBeforeBracketedValues) || among(get(start - 2), U"=:");
    } else if (!before.empty()) {
      value = before.size() == 1 || among(get(word - 1), U"_.") ||
              (has(get(word), kLower) && before.size() < 6 && !lexicon_.knows(before)) ||
              listed(before, U"array list") || has_code();
    }
    return value ? 0 : omit(start, end + 1);
  }

  // Whether the sentence has other marks of a program's text: "a_b", "f()" or "x[y]".
  bool has_code() {
    if (!has_code_) {
      has_code_ = among('_', text_) || text_.find(U"()") != TextView::npos;
      for (int index = 1; index < size_ && !*has_code_; ++index) {
        if (text_[index] != '[' || !has(text_[index - 1], kLetter)) continue;
        const int end = closing(index, ']', kLongestNote);
        const TextView inside = text_.substr(index + 1, std::max(end - index - 1, 0));
        has_code_ = inside.size() > 1 && !is_note(inside) && !rising_numbers(inside);
      }
    }
    return *has_code_;
  }

  static bool is_note(TextView inside) {
    return among(' ', inside) &&
           listed(inside.substr(0, inside.find(' ')), U"citation clarification note nb");
  }

  static bool rising_numbers(TextView list) {
    int previous = 0, number = 0;
    for (size_t index = 0; index <= list.size(); ++index) {
      const char32_t code = at(list, index);
      if (is_ascii_digit(code)) {
        if ((number = 10 * number + static_cast<int>(code - '0')) > 999) return false;
      } else if (code && !among(code, U",- \u2013")) {
        return false;
      } else if (is_ascii_digit(at(list, index - 1))) {
        if (number <= previous) return false;
        previous = std::exchange(number, 0);
      }
    }
    return is_ascii_digit(list[0]);
  }

  // "(Orlo et al., 2011)".
  int citation(int start) {
    const int end = closing(start, ')', kLongestCitation);
    if (!start || end < start + 12 || !has(get(start + 1), kUpper)) return 0;
    const TextView inside = text_.substr(start + 1, end - start - 1);
    const int last = end - 1 - has(get(end - 1), kLower);
    const bool dated = std::all_of(&text_[last - 3], &text_[last + 1], is_ascii_digit);
    return dated && !among('(', inside) && inside.find(U" et al") != TextView::npos
               ? omit(start, end + 1)
               : 0;
  }

  // A dagger, or raised digits after a word that is too long to be a unit.
  int raised_mark(int start) {
    int end = start;
    while (among(get(end), kSuperscripts) || among(get(end), U"\u2020\u2021")) ++end;
    if (end == start || has(get(end), kWordPart)) return end > start ? end : 0;
    const int word = letters_before(start);
    const bool follows = among(get(start - 1), U".,;\u201d") ||
                         (start - word > 3 && !listed(folded(word, start), kLongUnits));
    return follows ? omit(start, end) : end;
  }

  static constexpr TextView kLongUnits =
      U"metre metres meter meters mile miles inch inches foot feet yard yards kilometres "
      U"kilometers second sigma";

  TextView text_;
  int size_;
  bool quoted_;
  const Lexicon& lexicon_;
  Cleaned out_;
  int done_ = 0;
  std::optional<bool> has_code_;
};

}  // namespace

Cleaned clean(TextView sentence, bool quoted, const Lexicon& lexicon) {
  return Cleaner(sentence, quoted, lexicon).run();
}

}  // namespace ielm
