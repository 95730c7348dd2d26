#include "core/entities/boundaries.h"

#include <utility>

#include "core/entities/mentions.h"
#include "core/entities/word_set.h"

namespace ielm::entities {
namespace {

constexpr int kLongestTitle = 14;  // words

class Mender {
 public:
  Mender(const Sentence& sentence, std::vector<Mention>& names)
      : sentence_(sentence), tokens_(sentence.tokens), words_(sentence.words), names_(names) {}

  // In a heading, capitals say nothing.
  bool is_heading() const {
    return std::none_of(tokens_.begin(), tokens_.end(), [](const Token& token) {
      return token.shape == kLowerCase && !kMinorWords.has(token);
    });
  }

  void read_quotations();
  void add_untagged();
  void take_in_neighbours();
  void join();

 private:
  int size() const { return static_cast<int>(words_.size()); }
  bool is(int word, TextView form) const {
    return word >= 0 && word < size() && tokens_[word].form == form_number(form);
  }
  bool touches_next(int word) const { return tokens_[word].end == tokens_[word + 1].start; }
  int head(int word) const { return word + words_[word].head; }
  bool modifies(int word, int first, int last) const {
    const Dep dep = words_[word].dep;
    return (dep == Dep::kCompound || dep == Dep::kAmod || dep == Dep::kNmod) &&
           head(word) >= first && head(word) <= last;
  }
  // A word that has a capital for its own sake, and is no title such as "Mayor".
  bool is_proper(int word) const {
    const Word& own = words_[word];
    return word && tokens_[word].shape == kCapitalised && own.pos == Pos::kPropn &&
           own.kind != Thing::kPer && own.kind != Thing::kTime &&
           tokens_[word - 1].spelling != kQuote && !is(word - 1, U":");
  }
  bool is_year(int word) const {
    const TextView text = sentence_.text_of(word);
    return text.size() == 4 && text >= U"1500" && text < U"2100" &&
           text.find_first_not_of(U"0123456789") == text.npos;
  }
  std::vector<Mention>::iterator from(int word) const {
    return std::find_if(names_.begin(), names_.end(),
                        [&](const Mention& name) { return name.last >= word; });
  }
  bool is_free(int word) const {
    const auto next = from(word);
    return next == names_.end() || next->first > word;
  }
  void read_quotation(int first, int last);
  // Makes one name of these words, unless one that is there reaches beyond them.
  void impose(int first, int last, Name type);

  const Sentence& sentence_;
  const std::vector<Token>& tokens_;
  const std::vector<Word>& words_;
  std::vector<Mention>& names_;
};

void Mender::impose(int first, int last, Name type) {
  const auto start = from(first);
  const auto end =
      std::find_if(start, names_.end(), [&](const Mention& name) { return name.first > last; });
  if (start != end && (start->first < first || end[-1].last > last)) return;
  names_.insert(names_.erase(start, end), {first, last, last, Mention::kName, type});
}

void Mender::read_quotations() {
  for (int word = 0, open = -1; word < size(); ++word) {
    if (tokens_[word].spelling != kQuote) continue;
    if (open >= 0 && touches_next(word - 1)) {
      read_quotation(std::exchange(open, -1) + 1, word - 1);
    } else if (word + 1 < size() && touches_next(word)) {
      open = word;
    }
  }
}

// What is quoted with the capitals of a title is one: "Take a Letter, Miss Roe".
void Mender::read_quotation(int first, int last) {
  last -= tokens_[last].spelling == kSeparator || tokens_[last].spelling == kFullStop;
  if (first >= last || last - first >= kLongestTitle || !is_capitalised(tokens_[first]) ||
      tokens_[last].shape == kLowerCase) {
    return;
  }
  int capitals = 0;
  for (int word = first; word <= last; ++word) {
    if (tokens_[word].shape == kLowerCase && !kMinorWords.has(tokens_[word])) return;
    capitals += tokens_[word].shape == kCapitalised;
  }
  const auto tagged = from(first);
  const bool whole = tagged != names_.end() && tagged->last == last &&
                     tagged->first <= first + is(first, U"the") && !is_value(tagged->type);
  const bool nickname = first > 1 && words_[first - 2].name == Name::kPer;
  if (capitals > 1 && !whole && !nickname) impose(first, last, Name::kWork);
}

// "The Great Journey", and "the genus Ortalis".
void Mender::add_untagged() {
  for (int last = size() - 1; last > 0; --last) {
    if (!is_proper(last) || !is_free(last) || modifies(last, last + 1, size())) continue;
    int first = last;
    while (first > 1 && tokens_[first - 1].shape == kCapitalised &&
           modifies(first - 1, first, last) && words_[first - 1].kind != Thing::kPer) {
      --first;
    }
    const bool of = is(last + 1, U"of") && is(first - 1, U"the") && !kPlaceNouns.has(tokens_[last]);
    const bool held = of && last + 2 < size() && !is_free(last + 2 + is(last + 2, U"the"));
    if (first < last || held || tokens_[last].piece_count > 1) {
      const Name type = type_of(words_[last].kind);
      impose(first, last, type == Name::kNone ? Name::kMisc : type);
    }
    last = first;
  }
}

// "The 2016 Olympics", "Euro 2008" and "the Greater Oslo Region".
void Mender::take_in_neighbours() {
  for (size_t index = 0; index < names_.size(); ++index) {
    const Mention name = names_[index];
    if (is_value(name.type) || name.type == Name::kPer || name.type == Name::kNorp) continue;
    int first = name.first, last = name.last;
    while (first && is_free(first - 1) && is_proper(first - 1) && modifies(first - 1, first, last))
      --first;
    if (name.type == Name::kEvent && first && is_year(first - 1) && head(first - 1) >= first) {
      --first;
    } else if (name.type == Name::kEvent && last + 1 < size() && is_year(last + 1) &&
               head(last + 1) <= last && head(last + 1) >= first) {
      ++last;
    }
    if (first == name.first && last == name.last) continue;
    impose(first, last, name.type);
    index = static_cast<size_t>(from(name.last) - names_.begin());
  }
}

// "The Supreme Court of Estonia" and "the United States Senate" are named by where they are.
void Mender::join() {
  for (size_t index = 1; index < names_.size(); ++index) {
    const Mention &one = names_[index - 1], &next = names_[index];
    if (is_value(one.type) || is_value(next.type) || one.type == Name::kPer ||
        next.type == Name::kPer || next.type == Name::kNorp) {
      continue;
    }
    const int gap = next.first - one.last - 1;
    const bool the = is(one.last + 2, U"the") && (one.first == one.last || next.type == Name::kLoc);
    const bool of =
        is(one.last + 1, U"of") && gap == 1 + the &&
        (is(one.first - 1, U"the") || is(one.first - 1, U",")) && one.type != Name::kNorp &&
        one.type != Name::kWork && one.last - one.first < 2 &&
        (one.type != Name::kLoc || is(one.first - 1, U"the") || one.first == one.last) &&
        !modifies(next.last, next.last + 1, size()) &&
        std::all_of(&tokens_[one.first], &tokens_[one.last + 1], is_common_word);
    const bool compound =
        !gap && next.last - next.first <= (one.type != Name::kNorp) &&
        std::all_of(&tokens_[next.first], &tokens_[next.last] + 1, is_common_word) &&
        next.type != Name::kWork && modifies(one.last, next.first, next.last);
    if (!of && !compound) continue;
    impose(one.first, next.last, of ? one.type : next.type);
    --index;
  }
}

}  // namespace

void mend_boundaries(const Sentence& sentence, std::vector<Mention>& names) {
  Mender mender(sentence, names);
  if (mender.is_heading()) return;
  mender.read_quotations();
  mender.add_untagged();
  mender.take_in_neighbours();
  mender.join();
}

}  // namespace ielm::entities
