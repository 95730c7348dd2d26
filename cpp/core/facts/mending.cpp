#include <algorithm>

#include "core/entities/mentions.h"
#include "core/facts/fillers.h"

namespace ielm::facts {
namespace {

using unicode::at;
using unicode::has;

constexpr int kLongestTitle = 12;  // words

void discard(Filler& filler) {
  filler.form = Mention::kNominal, filler.type = Name::kNone;
  filler.kinds = 0, filler.mention = nullptr, filler.resolved = false;
}

bool ends_in_year(TextView text, int32_t end) {
  const auto digit = [&](int back) { return has(at(text, end - back), unicode::kDigit); };
  return digit(1) && digit(2) && digit(3) && digit(4) && !digit(5);
}

// Cuts "1921–1999" and "3 May 1921 – 9 June 1999" down to the first date, and gives the second.
std::optional<Filler> split_range(const Sentence& sentence, Filler& range) {
  const TextView text = sentence.text();
  if (range.type != Name::kDate || !ends_in_year(text, range.end)) return {};
  for (int32_t dash = range.start + 4; dash + 4 < range.end; ++dash) {
    const int32_t end = dash - (text[dash - 1] == ' ');
    if (!unicode::among(text[dash], U"-–—−") || !ends_in_year(text, end)) continue;
    Filler later = range;
    later.start = dash + 1 + (text[dash + 1] == ' '), range.end = end;
    while (sentence.tokens[later.first].end <= later.start) ++later.first;
    while (sentence.tokens[range.last].start >= range.end) --range.last;
    range.head = range.last;
    later.mention = range.mention = nullptr;
    return later;
  }
  return {};
}

// The tagger has only the sentence to go by for a name that it has never seen, and often takes a
// firm for its product or for its founders.
bool may_be_a_firm(const Sentence& sentence, const Mention& name) {
  const Dep dep = sentence.words[name.head].dep;
  if (name.type == Name::kProduct || name.type == Name::kMisc ||
      (name.type == Name::kPer && name.start == name.last && name.antecedent.empty() &&
       (dep == Dep::kDobj || dep == Dep::kNsubjpass))) {
    return name.first == name.last && sentence.tokens[name.first].piece_count > 1;
  }
  return name.type == Name::kPer && name.last == name.first + 2 &&
         sentence.text_of(name.first + 1) == U"&";
}

// Makes a filler of the name in "New York-based".
void add_hyphenated(const Sentence& sentence, int word, std::vector<Filler>& fillers) {
  const TextView text = sentence.text(), own = sentence.text_of(word);
  if (!has(own[0], unicode::kUpper) || !unicode::among('-', own)) return;
  const int32_t hyphen = sentence.tokens[word].start + static_cast<int32_t>(own.rfind('-'));
  const TextView rest = text.substr(hyphen + 1, sentence.tokens[word].end - hyphen - 1);
  const bool place = rest == U"based" || rest == U"born";
  if (!place && rest != U"led" && (rest.size() < 5 || rest.substr(rest.size() - 2) != U"ed"))
    return;
  auto name = std::find_if(fillers.begin(), fillers.end(), [&](const Filler& filler) {
    return filler.form == Mention::kName &&
           (filler.last == word || (filler.last == word - 1 && filler.type == Name::kLoc && place));
  });
  if (name == fillers.end()) {
    name = fillers.insert(name, words_as(sentence, word, word, 0, Name::kOrg));
  }
  name->last = name->head = word, name->end = hyphen, name->mention = nullptr,
  name->resolved = false;
  if (place) name->type = Name::kLoc;
  name->kinds = kind_of(name->type);
}

void add_year_ranges(const Sentence& sentence, std::vector<Filler>& fillers) {
  for (int word = 0; word < static_cast<int>(sentence.tokens.size()); ++word) {
    const Token& token = sentence.tokens[word];
    if (token.end - token.start != 9 || !ends_in_year(sentence.text(), token.end) ||
        !ends_in_year(sentence.text(), token.start + 4)) {
      continue;
    }
    const Filler range = words_as(sentence, word, word, kind_of(Name::kDate), Name::kDate);
    const auto holds = [&](const Filler& own) { return own.overlaps(range); };
    const auto own = std::find_if(fillers.begin(), fillers.end(), holds);
    if (own == fillers.end()) {
      fillers.push_back(range);
    } else if (own->first == own->last) {
      *own = range;
    }
  }
}

void make_name(const Sentence& sentence, int first, int last, Name type, Filler& filler) {
  const Mention* mention = filler.mention;
  filler = words_as(sentence, first, last, kind_of(type), type);
  filler.mention = mention;
}

// A rare word with a capital is a name of some kind: "the family Noctuidae".
void find_rare_name(const Sentence& sentence, int head, Filler& noun) {
  const Token& token = sentence.tokens[head];
  if (sentence.words[head].pos != Pos::kPropn || token.shape != kCapitalised ||
      token.piece_count < 2)
    return;
  int first = head;
  while (first > std::max(noun.first, 1) && is_capitalised(sentence.tokens[first - 1]) &&
         sentence.words[first - 1].name == Name::kNone) {
    --first;
  }
  make_name(sentence, first, head, Name::kMisc, noun);
}

// So are two rare words that open a definition: "Dracaena braunii is a species".
void find_binomial(const Sentence& sentence, Filler& noun) {
  const std::vector<Token>& tokens = sentence.tokens;
  if (noun.first == 0 && noun.last == 1 && tokens.size() > 2 && tokens[0].piece_count > 1 &&
      tokens[1].piece_count > 1 && tokens[1].shape == kLowerCase &&
      tokens[2].form == form_number(U"is")) {
    make_name(sentence, 0, 1, Name::kMisc, noun);
  }
}

// In "Blue Night is a film", the words before "is" are one name, and that of a work.
void find_defined_name(const Sentence& sentence, std::vector<Filler>& fillers) {
  static const WordSet kLinks(U"of the and in a an to on for from with at or 's & : - ! ? ,");
  static const WordSet kVerbs(U"is was"), kArticles(U"a an the");
  const std::vector<Token>& tokens = sentence.tokens;
  const int size = static_cast<int>(tokens.size()), first = tokens[0].spelling == kQuote;
  const auto in_title = [&](int word) {
    return is_capitalised(tokens[word]) || has(sentence.text_of(word)[0], unicode::kDigit);
  };
  int end = first;
  while (end < size && end <= kLongestTitle && (in_title(end) || kLinks.has(tokens[end]))) ++end;
  int verb = end + (end < size && tokens[end].spelling == kQuote);
  if (verb < size && tokens[verb].spelling == kOpening) {
    while (verb < size && tokens[verb++].spelling != kClosing) {
    }
  }
  if (end == first || !in_title(end - 1) || sentence.words[end - 1].pos == Pos::kPron ||
      verb + 2 >= size || !kVerbs.has(tokens[verb]) || !kArticles.has(tokens[verb + 1])) {
    return;
  }
  Name type = Name::kNone;
  for (int word = size - 1; word > verb; --word) {
    const Word& own = sentence.words[word];
    if (own.dep == Dep::kAttr && word + own.head == verb) type = entities::type_of(own.kind);
  }
  const auto outside = [&](const Filler& filler) { return filler.last >= end; };
  const auto after = std::find_if(fillers.begin(), fillers.end(), outside);
  if (type == Name::kNone || after == fillers.begin()) return;
  Filler& name = after[-1];
  if (name.form == Mention::kName && name.last == end - 1 &&
      (type != Name::kWork || name.first <= first + 1)) {
    name.kinds |= kind_of(type);
  } else if (type == Name::kWork && sentence.words[first].dep != Dep::kPrep) {
    std::for_each(fillers.begin(), after - 1, discard);
    make_name(sentence, first, end - 1, type, name);
  }
}

}  // namespace

void mend_names(const Sentence& sentence, std::vector<Filler>& fillers) {
  const size_t count = sentence.mentions.size();
  for (size_t index = 0; index < count; ++index) {
    const Mention& mention = sentence.mentions[index];
    const Token& token = sentence.tokens[mention.head];
    Filler& filler = fillers[index];
    // Neither "who" nor the "U." of "U. S." is a thing.
    const TextView text = sentence.text_of(mention.head);
    const bool initial = text.size() == 2 && text[1] == '.' && !is_value(mention.type);
    if (mention.first == mention.last &&
        (initial || (token.shape == kLowerCase && kRelatives.has(token)))) {
      discard(filler);
    } else if (mention.form == Mention::kName && may_be_a_firm(sentence, mention)) {
      filler.kinds |= kind_of(Name::kOrg);
    } else if (filler.kinds == kNoun && mention.form == Mention::kNominal) {
      find_rare_name(sentence, mention.head, filler);
      find_binomial(sentence, filler);
    }
  }
  find_defined_name(sentence, fillers);
  add_year_ranges(sentence, fillers);
  for (size_t index = 0, found = fillers.size(); index < found; ++index) {
    if (const auto later = split_range(sentence, fillers[index])) fillers.push_back(*later);
  }
  for (int word = 0; word < static_cast<int>(sentence.tokens.size()); ++word) {
    add_hyphenated(sentence, word, fillers);
  }
}

}  // namespace ielm::facts
