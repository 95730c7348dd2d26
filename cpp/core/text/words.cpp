#include "core/text/words.h"

#include <algorithm>

namespace ielm {
namespace {

using namespace unicode;

constexpr TextView kSigns = U"-+<>~\u2212\u2013\u00b1\u2264\u2265\u2248";
// A value's sign follows one of these, a currency or a space. After anything else it is a dash.
constexpr TextView kBeforeValues = U"([{=:\"\u201c";
constexpr TextView kApostrophes = U"'\u2019\u00b4\u02bc";
constexpr TextView kLikeApostrophes = U"`\u2018\u2032\uff07";  // only in "n't"
// What is left of an auxiliary when its "nt" is taken off.
constexpr TextView kAuxiliaries =
    U"do does did is are was were has have had could would should must need ai ca wo";

bool is_word(char32_t code) { return has(code, kWordPart) && code != U'\u02bc'; }
bool is_digit(char32_t code) { return has(code, kDigit); }
bool is_capital(char32_t code) { return code >= 'A' && code <= 'Z'; }
char32_t lower(char32_t code) { return is_capital(code) ? code + ('a' - 'A') : code; }

// How many characters of sign and decimal point stand at `start` before a number.
int sign_length(TextView text, int start) {
  int end = start;
  if (among(at(text, end), U"<>") && at(text, end + 1) == '=') end += 2;
  for (const int most = end + 2; end < most && among(at(text, end), kSigns);) {
    if (end > start && text[end] == text[end - 1]) return 0;
    ++end;
  }
  if (at(text, end) == '.') return is_digit(at(text, end + 1)) ? end + 1 - start : 0;
  const bool money =
      has(at(text, end), kCurrency) && is_digit(at(text, end + 1 + (at(text, end + 1) == '.')));
  return money || is_digit(at(text, end)) ? end - start : 0;
}

// Each rule gives the end of the word that starts at `start`, or 0 where it does not apply.
class Splitter {
 public:
  explicit Splitter(TextView text) : text_(text) {}

  int word_end(int start) const {
    const int run = run_end(start);
    if (run > start) {
      if (int end = before_negation(start, run)) return end;
      if (run == static_cast<int>(text_.size()) || text_[run] == ' ') return run;
      if (int end = negation(start)) return end;
      if (int end = abbreviation(start, run)) return end;
      if (int end = graded(start, run)) return end;
      return compound(start);
    }
    if (int end = clitic(start)) return end;
    if (int end = signed_value(start)) return end;
    return mark(start);
  }

 private:
  char32_t get(int index) const { return at(text_, index); }

  int run_end(int index) const {
    while (is_word(get(index))) ++index;
    return index;
  }

  // Whether the lower-case `letters` stand at `start`, in any case, and end a word.
  int spelled(int start, TextView letters) const {
    for (const char32_t letter : letters) {
      if (lower(get(start++)) != letter) return 0;
    }
    return is_word(get(start)) ? 0 : start;
  }

  int negation(int start) const {
    const char32_t mark = get(start + 1);
    return lower(get(start)) == 'n' && (among(mark, kApostrophes) || among(mark, kLikeApostrophes))
               ? spelled(start + 2, U"t")
               : 0;
  }

  // The "did" of "didn't" or "didnt". "Wont to" is no denial.
  int before_negation(int start, int run) const {
    if (run - start > 1 && negation(run - 1)) return run - 1;
    if (run - start < 4 || run - start > 8 || !spelled(run - 2, U"nt")) return 0;
    if (get(run) == '-' && is_word(get(run + 1))) return 0;
    Text stem;
    for (int index = start; index < run - 2; ++index) stem += lower(text_[index]);
    return listed(stem, kAuxiliaries) && !(stem == U"wo" && spelled(run, U" to")) ? run - 2 : 0;
  }

  int clitic(int start) const {
    if (!among(get(start), kApostrophes)) return 0;
    for (const TextView letters : {U"s", U"re", U"ve", U"ll", U"d", U"m"}) {
      if (int end = spelled(start + 1, letters)) return end;
    }
    return 0;
  }

  // "U.S.", and a short word's full stop where the sentence goes on.
  int abbreviation(int start, int run) const {
    int end = start;
    while (is_word(get(end)) && !is_digit(get(end)) && get(end) != '_' && get(end + 1) == '.') {
      end += 2;
    }
    if (end - start >= 4) return end;
    if (get(run) != '.') return 0;
    if (!(is_capital(get(start)) && run - start <= 5) &&
        !listed(text_.substr(start, run - start), U"etc v vs al")) {
      return 0;
    }
    int next = run + 1;
    while (has(get(next), kSpace)) ++next;
    return is_word(get(next)) || among(get(next), U",;(&") ? run + 1 : 0;
  }

  // "O-", "AA+", "C++" and "C#".
  int graded(int start, int run) const {
    if (run - start > 4 || !is_capital(get(start))) return 0;
    for (int index = start; index < run; ++index) {
      if (!is_capital(text_[index]) && !is_digit(text_[index])) return 0;
    }
    const bool twice = get(run) == '+' && get(run + 1) == '+';
    const int end = run + (twice ? 2 : among(get(run), U"-+#\u2212"));
    return end > run && !is_word(get(end)) && get(end) != '-' ? end : 0;
  }

  // Runs of letters and digits, and the marks that join them.
  int compound(int end) const {
    while (true) {
      for (char32_t code;
           is_word(code = get(end)) || (code >= 0x300 && code <= 0x36f) || code == 0xad;) {
        ++end;
      }
      const int joint = joint_length(end);
      if (!joint || !is_word(get(end + joint))) return end;
      end += joint;
    }
  }

  int joint_length(int index) const {
    const char32_t code = get(index), next = get(index + 1);
    if (among(code, U"-\u2010\u2011&./@")) return 1;
    if (code == '\\') return next == '/' ? 2 : 0;
    if (among(code, U",:\u2013")) return is_digit(get(index - 1)) && is_digit(next);
    if (code == '^') return 1 + among(next, U"-+\u2212");
    if (code == U'\u207b') return 1;
    return among(code, kApostrophes) && !clitic(index) && !spelled(index + 1, U"t");
  }

  int signed_value(int start) const {
    const char32_t before = get(start - 1);
    if (start && !is_blank(before) && !has(before, kCurrency) && !among(before, kBeforeValues)) {
      return 0;
    }
    const int length = sign_length(text_, start);
    if (!length) return 0;
    return is_digit(get(start + length)) ? compound(start + length) : start + length + 1;
  }

  int mark(int start) const {
    const char32_t code = get(start);
    int end = start + 1;
    if (get(end) == code && among(code, U"`'")) return end + 1;
    if (get(end) == code && among(code, U"-.")) {
      while (get(end) == code) ++end;
      return end;
    }
    if (among(code, U"<>") && get(end) == '=') return end + 1;
    if (code == '-' && among(get(start + 1), U"LR") && among(get(start + 2), U"RSC") &&
        get(start + 3) == 'B' && get(start + 4) == '-') {
      return start + 5;
    }
    while (get(end) == 0xfe0f || get(end) == 0x200d) ++end;
    return end;
  }

  TextView text_;
};

// The one way to write a quote, a dash or a bracket, or 0 for any other word.
char32_t plain_mark(TextView word) {
  if (word.size() == 1) {
    if (among(word[0], U"\u201c\u201d\u201e\u00ab\u00bb")) return '"';
    if (among(word[0], U"`\u2018")) return '\'';
    if (among(word[0], U"\u2013\u2015")) return U'\u2014';
    if (among(word[0], U"[{")) return '(';
    return among(word[0], U"]}") ? ')' : 0;
  }
  if (word == U"``" || word == U"''") return '"';
  if (word == U"--" || word == U"---") return U'\u2014';
  if (word.size() == 5 && word[0] == '-' && word[4] == '-' && lower(word[3]) == 'b' &&
      among(lower(word[2]), U"rsc")) {
    return lower(word[1]) == 'l' ? '(' : lower(word[1]) == 'r' ? ')' : 0;
  }
  return 0;
}

}  // namespace

void split_words(TextView text, bool pretokenized, std::vector<Token>& tokens) {
  const Splitter splitter(text);
  const auto size = static_cast<int32_t>(text.size());
  tokens.reserve(text.size() / 4 + 2);
  for (int32_t start = 0, end; start < size; start = end) {
    end = start + 1;
    if (is_blank(text[start])) continue;
    if (pretokenized) {
      while (end < size && !has(text[end], kSpace)) ++end;
    } else {
      end = splitter.word_end(start);
    }
    tokens.push_back({start, end});
  }
}

void canonical(TextView word, Text& form) {
  form.clear();
  const char32_t mark = word.empty() || has(word[0], kWordPart) ? 0 : plain_mark(word);
  if (mark) return form.push_back(mark);
  fold(word, form);
}

Spelling spelling_of(TextView form) {
  if (form.empty() || (form[0] >= 0x2600 && form[0] != 0xfffc && has(form[0], kPictograph))) {
    return kSeparator;
  }
  if (form.size() == 1) {
    switch (form[0]) {
      case ',':
      case ';':
      case ':':
      case '-':
      case U'\u2014':
        return kSeparator;
      case '.':
      case '!':
        return kFullStop;
      case '(':
        return kOpening;
      case ')':
        return kClosing;
      case '"':
        return kQuote;
      case '\'':
        return kApostrophe;
      case '?':
        return kQuestionMark;
      case 0xfffc:
        return kHole;
      default:
        return kContent;
    }
  }
  if (form == U"...") return kSeparator;
  if (form == U"and" || form == U"or") return kConjunction;
  if (form == U"not" || form == U"n't" || form == U"never" || form == U"cannot") return kNegator;
  return kContent;
}

Shape shape_of(TextView word) {
  if (word.empty()) return kUncased;
  if (has(word[0], kLower)) return kLowerCase;
  if (!has(word[0], kUpper)) return kUncased;
  const auto small = [](char32_t code) { return has(code, kLower); };
  return word.size() > 1 && std::none_of(word.begin(), word.end(), small) ? kUpperCase
                                                                          : kCapitalised;
}

TextView without_signs(TextView word) {
  if (word.size() < 2) return word;
  if (is_capital(word[0])) {
    return word.substr(0, word.find_last_not_of(U"-+#\u2212") + 1);
  }
  if (is_word(word[0])) return word;
  const bool money = has(word.back(), kCurrency) && among(word[0], kSigns);
  return word.substr(money ? word.size() - 1 : sign_length(word, 0));
}

bool leads_a_value(TextView word) {
  return has(word.back(), kCurrency)
             ? word.size() <= 3
             : listed(word, U"< > <= >= ~ \u2212 \u00b1 \u2264 \u2265 \u2248");
}

}  // namespace ielm
