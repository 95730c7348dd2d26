#include "core/graph/wording.h"

namespace ielm::graph {
namespace {

const WordSet kQuantifiers(U"many several various numerous other few such own more most certain");

bool has_clause(const Phrases& phrases, int noun) {
  return phrases.child(noun, Dep::kRelcl) >= 0 || phrases.child(noun, Dep::kAcl) >= 0;
}

}  // namespace

Few range(int first, int last) {
  Few words;
  for (int word = first; word <= last; ++word) words.push_back(word);
  return words;
}

std::string text_of(const Sentence& sentence, int first, int last) {
  std::string text;
  for (int word = first; word <= last; ++word) {
    if (word > first && sentence.tokens[word - 1].end < sentence.tokens[word].start) text += ' ';
    unicode::append_utf8(sentence.text_of(word), text);
  }
  return text;
}

Few noun_words(const Phrases& phrases, const NounPhrase& phrase, size_t most, bool names) {
  Few words{phrase.head};
  // "The only state that has no army" is not the only state.
  const int next = std::min(phrase.head + 1, phrases.size() - 1);
  const bool narrowed = phrase.start < phrase.head && phrases.is(phrase.start, U"the") &&
                        (phrases.is_verb(next) || phrases.pos(next) == Pos::kPart ||
                         phrases.pos(next) == Pos::kPron) &&
                        has_clause(phrases, phrase.head);
  for (int word = phrase.head - 1; word >= phrase.first && words.size() < most; --word) {
    const Pos pos = phrases.pos(word);
    if (pos == Pos::kDet || pos == Pos::kPron || phrases.is(word, U",")) break;
    if (narrowed && pos != Pos::kNoun && pos != Pos::kPropn && !phrases.in_name(word)) break;
    const bool hyphen = phrases.is_dash(word + 1) || phrases.is_dash(word);
    const bool numeric = pos == Pos::kNum || pos == Pos::kSym;
    if (numeric && !hyphen && (!phrases.in_name(word) || phrases.in_amount(word))) break;
    const bool loose = (phrases.is_mark(word) && !phrases.is_dash(word)) || numeric ||
                       kQuantifiers.has(phrases.token(word));
    if ((loose && !hyphen) || (phrases.in_name(word) && !names)) continue;
    words.push_back(word);
  }
  while (words.size() > 1 &&
         (phrases.is_mark(words.back()) || phrases.is(words.back(), U"so") ||
          phrases.pos(words.back()) == Pos::kCconj || phrases.pos(words.back()) == Pos::kAdp)) {
    words.pop_back();
  }
  std::reverse(words.begin(), words.end());
  return words;
}

void append_plain(const Sentence& sentence, const Phrases& phrases, const Few& words, bool proper,
                  std::string& text) {
  for (size_t index = 0; index < words.size(); ++index) {
    const int word = words[index];
    const Token& token = phrases.token(word);
    if (index && (words[index - 1] != word - 1 || phrases.token(word - 1).end < token.start)) {
      text += ' ';
    }
    TextView rest = sentence.text_of(word);
    if (token.shape == kLowerCase) {
      unicode::append_utf8(rest, text);
      continue;
    }
    const bool inner = std::any_of(rest.begin() + 1, rest.end(), [](char32_t code) {
      return unicode::has(code, unicode::kUpper | unicode::kDigit);
    });
    const bool letter = rest.size() == 1 && phrases.pos(word) != Pos::kDet;  // "vitamin C"
    const bool kept = phrases.in_name(word) || (proper && word && phrases.pos(word) != Pos::kNoun &&
                                                phrases.pos(word) != Pos::kDet);
    if (unicode::has(rest[0], unicode::kUpper) && !inner && !letter && !kept) {
      // Latin, Greek and Cyrillic capitals lie 32 before their small letters, or right before.
      const char32_t capital = rest[0];
      const bool near = capital >= 0x100 && capital < 0x180;
      const char32_t small = capital + (near ? 1 : 32);
      unicode::append_utf8({unicode::has(small, unicode::kLower) ? &small : &capital, 1}, text);
      rest.remove_prefix(1);
    }
    unicode::append_utf8(rest, text);
  }
}

bool ends_with(const std::string& text, const std::string& end) {
  return text.size() >= end.size() && text.compare(text.size() - end.size(), end.size(), end) == 0;
}

std::string ascii_lower(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c;
  return text;
}

}  // namespace ielm::graph
