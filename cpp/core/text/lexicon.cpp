#include "core/text/lexicon.h"

#include <algorithm>
#include <stdexcept>

#include "core/text/language.h"

namespace ielm {
namespace {

using namespace unicode;

constexpr size_t kLongestWord = 64;  // the rest of a longer one is not cut into subwords

bool is_alphanumeric(char32_t code) { return has(code, kWordPart) && code != '_'; }

uint32_t key_of(TextView form, bool continues) {
  return static_cast<uint32_t>(form_number(form)) << 2 | 2u | continues;
}

}  // namespace

Lexicon::Lexicon(const std::vector<Text>& pieces,
                 const std::vector<std::pair<Text, int>>& stop_words,
                 const std::vector<std::pair<Text, Text>>& fixed_names) {
  size_t size = 16;
  while (size < 3 * (pieces.size() + stop_words.size()) / 2) size *= 2;
  table_.resize(size);
  for (size_t number = 0; number < pieces.size(); ++number) {
    const TextView text = pieces[number];
    const bool continues = text.size() > 2 && text.substr(0, 2) == U"##";
    insert(text.substr(continues ? 2 : 0), continues).piece = static_cast<int32_t>(number);
    longest_ = std::max(longest_, text.size());
  }
  for (const auto& [word, english] : stop_words) {
    Entry& entry = insert(word, false);
    entry.stop_word = true;
    entry.english = static_cast<int8_t>(std::clamp(english, -100, 100));
  }
  for (const auto& [left, right] : fixed_names) {
    fixed_names_.emplace_back(form_number(left), form_number(right));
  }
  std::sort(fixed_names_.begin(), fixed_names_.end());
  start_ = piece(U"[CLS]", false);
  unknown_ = piece(U"[UNK]", false);
  if (start_ < 0 || unknown_ < 0) throw std::invalid_argument("it lacks [CLS] or [UNK]");
}

// Where a form is in the table, or else the empty place that it would take.
size_t Lexicon::place(TextView form, bool continues) const {
  const uint32_t key = key_of(form, continues);
  for (size_t index = key >> 2;; ++index) {
    const Entry& entry = table_[index &= table_.size() - 1];
    if (!entry.key || (entry.key == key && TextView(&texts_[entry.text], entry.length) == form)) {
      return index;
    }
  }
}

Lexicon::Entry& Lexicon::insert(TextView form, bool continues) {
  if (form.size() > UINT16_MAX) throw std::invalid_argument("a subword is too long");
  Entry& entry = table_[place(form, continues)];
  if (!entry.key) {
    entry.key = key_of(form, continues);
    entry.text = static_cast<uint32_t>(texts_.size());
    entry.length = static_cast<uint16_t>(form.size());
    texts_ += form;
  }
  return entry;
}

void Lexicon::describe(TextView text, std::vector<Token>& tokens) const {
  Text form;
  for (Token& token : tokens) {
    describe(token.in(text), has(at(text, token.start - 1), kLetter), token, form);
  }
  for (size_t index = 1; index + 1 < tokens.size(); ++index) {
    if (tokens[index].form == form_number(U"and") &&
        std::binary_search(fixed_names_.begin(), fixed_names_.end(),
                           std::pair{tokens[index - 1].form, tokens[index + 1].form})) {
      tokens[index].spelling = kJoiner;
    }
  }
}

// The model reads a value without its sign, which stays in the word's form and text.
void Lexicon::describe(TextView word, bool attached, Token& token, Text& form) const {
  canonical(word, form);
  if (word.size() <= 3 && among(at(form, 0), U"n") && form.back() == 't' &&
      (word.size() == 3 ? !has(word[1], kWordPart) || word[1] == U'\u02bc'
                        : attached || word == U"nt")) {
    form = U"n't";
  } else if (attached && among(word[0], U"\u00b4\u02bc")) {
    form.front() = '\'';
  }
  token.form = form_number(form);
  token.spelling = spelling_of(form);
  if (const TextView bare = without_signs(word); bare.size() != word.size()) {
    canonical(word = bare, form);
  }
  token.shape = shape_of(word);
  const Entry& entry = table_[place(form, false)];
  token.piece_count = 0;
  if (entry.piece >= 0) {
    token.pieces[token.piece_count++] = entry.piece;
  } else {
    cut(TextView(form).substr(0, kLongestWord), token);
  }
  const bool accented =
      std::any_of(word.begin(), word.end(), [](char32_t c) { return c > 0x7f && c < 0xfb00; });
  token.english = static_cast<int8_t>(english(form, entry, token, accented));
}

// WordPiece, on each run of letters and digits and on each other mark: the longest subword first.
void Lexicon::cut(TextView form, Token& token) const {
  int32_t found[kLongestWord];
  size_t count = 0;
  for (size_t first = 0, last; first < form.size(); first = last) {
    last = first + 1;
    if (has(form[first], kSpace)) continue;
    while (is_alphanumeric(form[first]) && is_alphanumeric(at(form, last))) ++last;
    const size_t before = count;
    for (size_t start = first, end; start < last; start = end) {
      int32_t number = -1;
      for (end = std::min(last, start + longest_); end > start; --end) {
        if ((number = piece(form.substr(start, end - start), start > first)) >= 0) break;
      }
      if (number < 0) count = before, end = last;
      found[count++] = number < 0 ? unknown_ : number;
    }
  }
  if (!count) found[count++] = unknown_;
  token.piece_count = static_cast<uint8_t>(std::min<size_t>(count, kMostPieces));
  std::copy_n(found, token.piece_count, token.pieces);
  token.pieces[token.piece_count - 1] = found[count - 1];
}

int Lexicon::english(TextView form, const Entry& entry, const Token& token, bool accented) const {
  if (const int letters = other_script_letters(form)) {
    if (letters == 1) return 0;                                        // a symbol, as in "β cells"
    return token.shape == kUncased ? -5 * std::min(letters, 3) : -10;  // it may be a whole clause
  }
  if (!std::all_of(form.begin(), form.end(), [](char32_t code) { return has(code, kLetter); })) {
    return 0;
  }
  // A stop word that English text also has, as in its names, tells a little.
  if (entry.stop_word) return entry.english ? entry.english : -3;
  if (entry.piece >= 0) return accented ? 0 : 10;
  if (accented) return -6;
  for (const TextView ending : {U"s", U"ed", U"ing", U"ly"}) {
    const size_t stem = form.size() - std::min(ending.size(), form.size());
    if (stem >= 5 && form.substr(stem) == ending) return knows(form.substr(0, stem)) ? 5 : 1;
  }
  return -3;
}

}  // namespace ielm
