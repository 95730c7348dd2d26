#include "core/entities/title.h"

#include <algorithm>

#include "core/entities/word_set.h"

namespace ielm::entities {
namespace {

constexpr size_t kLongestTitle = 16;  // words

const WordSet kCopulas(U"is was are were (");

bool is_subsequence(const std::vector<std::string>& some, const std::vector<std::string>& all) {
  auto next = some.begin();
  for (const std::string& word : all) next += next != some.end() && *next == word;
  return next == some.end();
}

bool is_numeral(const std::string& word) {
  return word.size() > 1 && word.find_first_not_of("ivx") == word.npos;
}

}  // namespace

Title::Title(const Sentence* title) {
  if (!title || title->tokens.empty()) return;
  tokens_ = title->tokens;
  const auto bracket = std::find_if(tokens_.rbegin(), tokens_.rend() - 1,
                                    [](const Token& token) { return token.spelling == kOpening; });
  if (tokens_.back().spelling == kClosing && bracket != tokens_.rend() - 1) {
    noun_ = tokens_.end()[-2].form;
    tokens_.erase(bracket.base() - 1, tokens_.end());
  }
  if (tokens_.size() > kLongestTitle) return;
  int last = static_cast<int>(tokens_.size()) - 1;
  const std::vector<Mention> names = find_names(*title);
  for (const Mention& name : names) {
    const bool starts =
        name.first == 0 || (name.first == 1 && (tokens_[0].form == form_number(U"the") ||
                                                gender_of_title(title->text_of(0))));
    const bool ends =
        name.last == last || (name.last < last && tokens_[name.last + 1].form == form_number(U","));
    if (!starts || !ends || is_value(name.type)) continue;
    type = name.type, feminine = title->words[name.first].feminine;
    if (type == Name::kLoc && names.back().type == Name::kLoc) last = name.last;
  }
  proper =
      type != Name::kNone || std::all_of(tokens_.begin(), tokens_.end(), [](const Token& token) {
        return token.shape != kLowerCase || kMinorWords.has(token);
      });
  name_ = text_between(*title, 0, last), name_tokens_ = static_cast<size_t>(last) + 1;
  text = unicode::utf8(name_);
  as_person_ = name("PER"), as_thing_ = name("ORG");
  Text plural;
  canonical(title->text_of(last), plural);
  plurals_[0] = form_number(plural + U"s"), plurals_[1] = form_number(plural + U"es");
}

bool Title::has_word(int32_t form) const {
  return std::any_of(tokens_.begin(), tokens_.end(),
                     [&](const Token& t) { return t.form == form; });
}

// The last word of the title if it starts at `word`, or -1.
int Title::spelled_at(const Sentence& sentence, int word, bool any_case) const {
  if (word + name_tokens_ > sentence.tokens.size()) return -1;
  for (size_t index = 0; index < name_tokens_; ++index) {
    const Token &own = tokens_[index], &token = sentence.tokens[word + index];
    if (own.form != token.form) return -1;
    if (!any_case && own.shape != token.shape && !(index && kMinorWords.has(own))) return -1;
  }
  return word + static_cast<int>(name_tokens_) - 1;
}

void Title::mark(const Sentence& sentence, bool opening, std::vector<Mention>& names) const {
  const int size = static_cast<int>(sentence.tokens.size());
  for (int first = 0; name_tokens_ && first < size; ++first) {
    // An article opens with its title, perhaps in quotation marks, and then "is" or a bracket.
    const bool quoted = first == 1 && sentence.tokens[0].spelling == kQuote;
    const int opener = opening && (first == 0 || quoted) ? spelled_at(sentence, first, true) : -1;
    const bool opens = opener >= 0 && opener + 1 + quoted < size &&
                       kCopulas.has(sentence.tokens[opener + 1 + quoted]);
    const int last = opens ? opener : spelled_at(sentence, first, false);
    if (last < 0 || (last + 2 >= size && first == 0)) continue;  // the title again, as a heading
    const auto from = std::find_if(names.begin(), names.end(),
                                   [&](const Mention& name) { return name.last >= first; });
    const auto to =
        std::find_if(from, names.end(), [&](const Mention& name) { return name.first > last; });
    if (from != to && (from->first < first || to[-1].last > last)) continue;  // a longer name
    // At a sentence's start one capital says nothing, but "Le jour se lève is" has a name's tags.
    const bool capitals = std::any_of(sentence.tokens.begin() + std::max(first, 1),
                                      sentence.tokens.begin() + last + 1, is_capitalised);
    const bool defined = opens && (sentence.words[last].pos == Pos::kPropn || noun_ || quoted ||
                                   (from != to && to[-1].last == last));
    if (!(proper && capitals) && !defined) continue;
    const bool tagged = to - from == 1 && from->first <= first + 1 && from->last == last;
    if (tagged && is_value(from->type) && !defined) continue;
    const Name own = tagged && !is_value(from->type) ? from->type
                     : type == Name::kNone           ? Name::kMisc
                                                     : type;
    names.insert(names.erase(from, to), {first, last, last, Mention::kName, own});
    first = last;
  }
}

bool Title::is_named_by(const ProperName& name, bool opening) const {
  if (!name_tokens_) return false;
  const std::vector<std::string>& words = name.words;
  const ProperName& own = name.person() ? as_person_ : as_thing_;
  if (!name.suffix.empty() && !own.suffix.empty() && name.suffix != own.suffix) return false;
  if (words == own.words) return true;
  if (!name.person() && !name.suffix.empty() != !own.suffix.empty()) {
    if (name.words == parse_name(name_, name.kind).words) return true;
  }
  if (!proper) return false;
  if (const size_t comma = name_.find(U", "); opening && comma != Text::npos) {
    if (words == parse_name(TextView(name_).substr(0, comma), name.kind).words) return true;
  }
  // An article starts with the full name: "Korvex Industries AB", "William Jefferson Clinton".
  if (opening && is_subsequence(own.words, words) &&
      (name.person() || (name.kind == "ORG" && type != Name::kLoc && words[0] == own.words[0]))) {
    return words.size() <= own.words.size() + 3;
  }
  if (!name.person()) return false;
  // The model seldom takes "Olav V of Norway" or "Ian R. Holt Jr." for one name.
  if (opening && own.words.size() > 2 && words[0] == own.words[0]) {
    const std::string& second = own.words[1];
    if (name.lone() ? second == "of" || second == "the" || is_numeral(second)
                    : words.back() == own.words.back()) {
      return true;
    }
  }
  if (type != Name::kPer && !(opening && own.words.size() == 2)) return false;
  if (opening && name.lone() && is_subsequence(words, own.words)) return true;
  // "Otto II Rask" is a forebear of the title's Otto Rask, unless the text opens with him.
  if (!opening && std::any_of(words.begin(), words.end(), is_numeral) &&
      std::none_of(own.words.begin(), own.words.end(), is_numeral)) {
    return false;
  }
  return shortens(name, own) || (opening && words.back() == own.words.back()) ||
         (words[0] == own.words[0] && words.back() == own.words.back());
}

bool Title::has_another_surname(const ProperName& name) const {
  const std::vector<std::string>& own = as_person_.words;
  return own.size() > 1 && own[0] == name.words[0] &&
         !std::count(own.begin(), own.end(), name.words.back());
}

bool Title::is_noun(const Sentence& sentence, const Mention& nominal) const {
  const int size = static_cast<int>(name_tokens_), first = nominal.last + 1 - size;
  if (!size || first < nominal.first || first > nominal.first + 1) return false;
  if (first > nominal.first && sentence.words[nominal.first].pos != Pos::kDet) return false;
  for (int index = 0; index + 1 < size; ++index) {
    if (sentence.tokens[first + index].form != tokens_[index].form) return false;
  }
  const int32_t head = sentence.tokens[nominal.last].form;
  return head == tokens_[name_tokens_ - 1].form || head == plurals_[0] || head == plurals_[1];
}

}  // namespace ielm::entities
