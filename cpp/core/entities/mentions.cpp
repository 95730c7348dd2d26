#include "core/entities/mentions.h"

#include <algorithm>

#include "core/entities/boundaries.h"

namespace ielm::entities {
namespace {

constexpr int kLongestName = 40;  // words; a longer run of tags is a table or a list

constexpr std::pair<Thing, Name> kThings[] = {{Thing::kPer, Name::kPer},
                                              {Thing::kOrg, Name::kOrg},
                                              {Thing::kLoc, Name::kLoc},
                                              {Thing::kWork, Name::kWork},
                                              {Thing::kEvent, Name::kEvent}};

Pronoun pronoun_of(int32_t form) {
  constexpr int32_t kSlots = 512;  // few enough to stay in cache, and enough for most to be empty
  static const auto slots = [] {
    std::array<std::pair<int32_t, Pronoun>, kSlots> made{};
    for (const auto& [text, pronoun] : pronouns()) {
      int32_t slot = form_number(text) % kSlots;
      while (made[slot].first) slot = (slot + 1) % kSlots;
      made[slot] = {form_number(text), pronoun};
    }
    return made;
  }();
  int32_t slot = form % kSlots;
  while (slots[slot].first && slots[slot].first != form) slot = (slot + 1) % kSlots;
  return slots[slot].second;
}

// No name starts or ends with one of these.
bool is_loose(const Token& token) {
  return token.spelling == kSeparator || token.spelling == kFullStop || token.spelling == kQuote ||
         token.spelling == kApostrophe || token.spelling == kConjunction ||
         token.spelling == kHole || token.form == form_number(U"'s");
}

// Adds the words as a name of the type that most of them have, or in a tie the last.
void add_name(const Sentence& sentence, int first, int last, std::vector<Mention>& names) {
  const std::vector<Token>& tokens = sentence.tokens;
  int open = 0;
  for (int word = first; word <= last; ++word) {
    open += (tokens[word].spelling == kOpening) - (tokens[word].spelling == kClosing);
  }
  const auto loose = [&](int word) {
    const int spelling = tokens[word].spelling;
    return is_loose(tokens[word]) || (open && (spelling == kOpening || spelling == kClosing));
  };
  const auto article = [&](int word) {
    return tokens[word].form == form_number(U"the") && tokens[word].shape == kLowerCase;
  };
  while (first <= last && (loose(first) || article(first))) ++first;
  const auto dangles = [&](int word) {
    const Pos pos = sentence.words[word].pos;
    return (pos == Pos::kAdp && tokens[word].shape == kLowerCase &&
            sentence.words[word].name != Name::kWork) ||
           tokens[word].form == form_number(U"the");
  };
  while (first <= last && (loose(last) || dangles(last))) --last;
  if (first > last) return;
  const Word& only = sentence.words[first];
  if (first == last && tokens[first].shape == kLowerCase && !is_value(only.name) &&
      only.name != Name::kNorp && only.pos != Pos::kPropn && only.pos != Pos::kNoun) {
    return;
  }
  int votes[static_cast<int>(Name::kCount)] = {};
  Name type = Name::kNone;
  for (int word = first; word <= last; ++word) {
    const Name own = sentence.words[word].name;
    if (++votes[static_cast<int>(own)] >= votes[static_cast<int>(type)]) type = own;
  }
  names.push_back({first, last, last, Mention::kName, type});
}

bool is_noun(const Word& word) { return word.pos == Pos::kNoun || word.pos == Pos::kPropn; }

}  // namespace

Name type_of(Thing thing) {
  for (const auto& [own, type] : kThings) {
    if (own == thing) return type;
  }
  return Name::kNone;
}

Thing thing_of(Name type) {
  for (const auto& [thing, own] : kThings) {
    if (own == type) return thing;
  }
  return Thing::kOther;
}

const std::vector<std::pair<TextView, Pronoun>>& pronouns() {
  using P = Pronoun;
  // clang-format off
  static const std::vector<std::pair<TextView, Pronoun>> all = {
      {U"he", {P::kHe}}, {U"him", {P::kHe, P::kObjective}}, {U"his", {P::kHe, P::kPossessive}},
      {U"himself", {P::kHe, P::kReflexive}},
      {U"she", {P::kShe}}, {U"hers", {P::kShe}}, {U"her", {P::kShe, P::kObjective}},
      {U"herself", {P::kShe, P::kReflexive}},
      {U"it", {P::kIt}}, {U"its", {P::kIt, P::kPossessive}}, {U"itself", {P::kIt, P::kReflexive}},
      {U"they", {P::kThey}}, {U"theirs", {P::kThey}}, {U"them", {P::kThey, P::kObjective}},
      {U"their", {P::kThey, P::kPossessive}}, {U"themselves", {P::kThey, P::kReflexive}},
      {U"i", {P::kI}}, {U"me", {P::kI}}, {U"myself", {P::kI}}, {U"my", {P::kI, P::kPossessive}},
      {U"we", {P::kWe}}, {U"us", {P::kWe}}, {U"ourselves", {P::kWe}},
      {U"our", {P::kWe, P::kPossessive}},
      {U"you", {P::kYou}}, {U"yourself", {P::kYou}}, {U"your", {P::kYou, P::kPossessive}}};
  // clang-format on
  return all;
}

Pronoun pronoun_at(const Sentence& sentence, int word) {
  const Token& token = sentence.tokens[word];
  Pronoun pronoun = pronoun_of(token.form);
  if (pronoun.family == Pronoun::kFamilies) return pronoun;
  // "US" and "IT" are no pronouns, nor is the "I" of "Phase I".
  const bool doubtful = token.shape == kUpperCase || token.form == form_number(U"i");
  if (doubtful && sentence.words[word].pos != Pos::kPron) return {};
  if (token.form == form_number(U"her") && sentence.words[word].dep == Dep::kPoss)
    pronoun.form = Pronoun::kPossessive;
  return pronoun;
}

std::vector<Mention> find_names(const Sentence& sentence) {
  const std::vector<Word>& words = sentence.words;
  const int size = static_cast<int>(words.size());
  const auto goes_on = [&](int word) {
    const Name own = words[word].name, before = words[word - 1].name;
    return own != Name::kNone && !words[word].name_starts &&
           sentence.tokens[word].spelling != kHole &&
           (own == before || (!is_value(own) && !is_value(before) && own != Name::kNorp));
  };
  std::vector<Mention> names;
  for (int first = 0, last; first < size; first = last + 1) {
    last = first;
    if (words[first].name == Name::kNone) continue;
    while (last + 1 < size && last + 1 - first < kLongestName && goes_on(last + 1)) ++last;
    if (first < last || pronoun_at(sentence, first).family == Pronoun::kFamilies ||
        words[first].pos != Pos::kPron) {
      add_name(sentence, first, last, names);
    }
  }
  mend_boundaries(sentence, names);
  return names;
}

void set_mentions(Sentence& sentence, std::vector<Mention> names) {
  const std::vector<Word>& words = sentence.words;
  const int size = static_cast<int>(words.size());
  std::vector<Mention>& mentions = sentence.mentions;
  mentions.clear();
  mentions.reserve(names.size() + words.size() / 3 + 1);
  auto name = names.begin();
  // The open phrase's first word, and the last of its words that could be its head.
  int start = 0, head = -1;
  const auto close = [&](int next) {
    if (head >= 0 && (mentions.empty() || mentions.back().head < head)) {
      mentions.push_back({start, head, head, Mention::kNominal, type_of(words[head].kind)});
    } else if (head >= 0 && !is_value(mentions.back().type)) {
      mentions.back().start = std::min(start, mentions.back().first);
    }
    start = next, head = -1;
  };
  for (int word = 0; word < size; ++word) {
    const int spelling = sentence.tokens[word].spelling;
    const bool after_name = head == word - 1 && !mentions.empty() && mentions.back().head == head &&
                            mentions.back().type != Name::kNorp;
    if (words[word].phrase != Phrase::kInside ||
        (word && words[word - 1].phrase == Phrase::kOutside)) {
      close(word);
    }
    if (name != names.end() && name->first == word) {
      word = head = name->last;
      mentions.push_back(std::move(*name++));
    } else if (const Pronoun pronoun = pronoun_at(sentence, word);
               pronoun.family != Pronoun::kFamilies) {
      close(word + 1);
      const Name type = pronoun.is_of_a_person() ? Name::kPer : Name::kNone;
      mentions.push_back({word, word, word, Mention::kPronoun, type});
    } else if (spelling == kOpening || spelling == kHole || words[word].dep == Dep::kCase ||
               (start == word && spelling != kContent) ||
               (spelling == kSeparator && head == word - 1) ||
               (spelling == kConjunction && after_name)) {
      close(word + 1);
    } else if (is_noun(words[word]) && spelling == kContent) {
      head = word;
    }
  }
  close(size);
}

}  // namespace ielm::entities
