#include "core/graph/phrases.h"

#include "core/entities/names.h"

namespace ielm::graph {
namespace {

const WordSet kMonths(
    U"january february march april may june july august september october november december jan. "
    U"feb. mar. apr. aug. sep. sept. oct. nov. dec.");
const WordSet kBeforeYears(U"in since until till from by before after of ( , and to between");
const WordSet kNoTitles(U"nee born aka alias name nickname title term word");

NounPhrase::Sort sort_of(Name type) {
  if (type == Name::kDate) return NounPhrase::kDate;
  return is_value(type) ? NounPhrase::kAmount : NounPhrase::kName;
}

bool is_number(TextView word, size_t least, size_t most) {
  const auto digit = [](char32_t code) { return code >= '0' && code <= '9'; };
  return word.size() >= least && word.size() <= most &&
         std::all_of(word.begin(), word.end(), digit);
}

}  // namespace

Phrases::Phrases(const Sentence& sentence, int defined)
    : sentence_(sentence), names_(size()), heads_(size()), outer_(size(), -1) {
  for (const Mention& mention : sentence.mentions) {
    // A plural noun that starts its sentence only looks like a name.
    const bool common = mention.last == 0 && plural(0) &&
                        (pos(0) == Pos::kNoun || mention.type == Name::kPer) &&
                        mention.cluster != kTopicCluster && !is_value(mention.type);
    if (mention.form == Mention::kName && !common && pos(mention.head) != Pos::kSconj &&
        !(mention.first == mention.last && token(mention.first).shape == kLowerCase &&
          !is_value(mention.type))) {
      std::fill(names_.begin() + mention.first, names_.begin() + mention.last + 1, &mention);
    } else {
      heads_[mention.head] = &mention;
    }
  }
  find_dates();
  if (defined) {
    const bool quoted =
        defined > 2 && token(0).spelling == kQuote && token(defined - 1).spelling == kQuote;
    const int last = defined - 1 - quoted, first = quoted || (last && is(0, U"the"));
    Mention name{first, last, last, Mention::kName, Name::kMisc};
    const Mention* known = names_[last] ? names_[last] : heads_[last];
    name.cluster = known && known->cluster >= 0 ? known->cluster : kTopicCluster;
    if (known && known->type != Name::kNone && !is_value(known->type) && known->first <= 1)
      name.type = known->type;
    impose(std::move(name));
  }
  all.reserve(sentence.mentions.size() + 4);
  find_chunks();
  whole_ = static_cast<int>(all.size());
  for (int phrase = 0; phrase < whole_; ++phrase) take_apart(phrase);
  find_owners();
  find_links();
}

bool Phrases::is_possessive(int word) const {
  return pronoun(word).form == entities::Pronoun::kPossessive || is(word, U"whose");
}

bool Phrases::is_mark(int word) const {
  const int spelling = token(word).spelling;
  return pos(word) == Pos::kPunct || (spelling >= kSeparator && spelling <= kQuote) ||
         spelling == kFullStop || spelling == kQuestionMark;
}

int Phrases::first_conjunct(int word) const {
  for (int steps = 0; steps < 32 && dep(word) == Dep::kConj && pos(head(word)) == pos(word);
       ++steps) {
    word = head(word);
  }
  return word;
}

Name Phrases::type(int phrase) const {
  const NounPhrase& own = all[phrase];
  return own.sort >= NounPhrase::kName && names_[own.head] ? names_[own.head]->type : Name::kNone;
}

size_t Phrases::dash_between_years(int word) const {
  const TextView text = sentence_.text_of(word);
  const size_t dash = text.find_first_of(U"-\u2013\u2014");
  const bool years = dash != text.npos && is_number(text.substr(0, dash), 3, 4) &&
                     is_number(text.substr(dash + 1), 3, 4);
  return years ? dash : 0;
}

void Phrases::impose(Mention name) {
  for (const int edge : {name.first, name.last}) {
    if (const Mention* cut = names_[edge]) {
      std::replace(names_.begin() + cut->first, names_.begin() + cut->last + 1, cut,
                   static_cast<const Mention*>(nullptr));
    }
  }
  const Mention& kept = imposed_.emplace_back(std::move(name));
  std::fill(names_.begin() + kept.first, names_.begin() + kept.last + 1, &kept);
}

// A date in the calendar's own forms needs no model, and is never cut or joined to the next.
void Phrases::find_dates() {
  const auto number = [&](int word, size_t least, size_t most) {
    return word >= 0 && word < size() && is_number(sentence_.text_of(word), least, most);
  };
  for (int word = 0; word < size(); ++word) {
    if (token(word).shape == kLowerCase) continue;
    int first = word, last = word;
    const Mention* tagged = names_[word];
    if (kMonths.has(token(word))) {
      if (number(word - 1, 1, 2)) {
        --first;
      } else if (number(word + 1, 1, 2)) {
        ++last;
      }
      const int comma = last + 1 < size() && is(last + 1, U",");
      if (number(last + 1 + comma, comma ? 4 : 3, 4)) last += 1 + comma;
      if (first == last || (tagged && !is_value(tagged->type) && last - first < 2)) continue;
    } else {
      if (!unicode::has(sentence_.text_of(word)[0], unicode::kDigit)) continue;
      const bool year = number(word, 4, 4) && sentence_.text_of(word) < U"2100" &&
                        sentence_.text_of(word) >= U"1000";
      const bool counts = word + 1 < size() && pos(word + 1) == Pos::kNoun && plural(word + 1);
      const bool whole = tagged && (tagged->type == Name::kDate ? tagged->first == tagged->last
                                                                : tagged->type != Name::kNum);
      const bool placed =
          word && (kBeforeYears.has(token(word - 1)) || is_dash(word - 1)) && !counts;
      const bool ranged = word + 1 < size() && (is_dash(word + 1) || is(word + 1, U"to"));
      const bool bare = !tagged || tagged->type == Name::kNum || ranged ||
                        (word && (is_dash(word - 1) || is(word - 1, U"to")));
      if (whole || !placed || !bare || !(year || dash_between_years(word))) continue;
    }
    impose({first, last, last, Mention::kName, Name::kDate});
    word = last;
  }
}

void Phrases::find_chunks() {
  for (int first = 0; first < size(); ++first) {
    const bool tagged = sentence_.words[first].phrase != Phrase::kOutside;
    const bool nominal =
        pos(first) == Pos::kNoun || pos(first) == Pos::kPropn || pos(first) == Pos::kPron;
    if (!names_[first] && (is_mark(first) || !(tagged || nominal))) continue;
    const int end = chunk_end(first);
    int last = end;
    const auto can_head = [&](int word) {
      const Pos own = pos(word);
      return names_[word] || own == Pos::kNoun || own == Pos::kPropn || own == Pos::kPron ||
             own == Pos::kNum;
    };
    while (last >= first && !can_head(last)) --last;
    if (last < first) continue;
    all.push_back(describe(first, last));
    first = last;
  }
}

int Phrases::chunk_end(int first) const {
  int last = first;
  for (; last + 1 < size(); ++last) {
    const int next = last + 1;
    if (names_[next] && names_[next] == names_[last]) continue;
    if (sentence_.words[next].phrase != Phrase::kInside) break;
    const bool dated = names_[last] && names_[last]->type == Name::kDate;
    if (dated && (is_mark(next) || is_dash(next) || pos(next) == Pos::kAdp)) break;
    if (is_possessive(last) && !names_[last]) break;
    const int spelling = token(next).spelling;
    if (spelling == kOpening || dep(next) == Dep::kCase) break;
    const bool parts = is(next, U",") || spelling == kConjunction;
    const bool heads = names_[last] && names_[last]->type != Name::kNorp;
    if (parts && (heads || (is(next, U",") && pos(last) == Pos::kNoun))) break;
  }
  return last;
}

NounPhrase Phrases::describe(int first, int last) const {
  NounPhrase phrase{first, last, last};
  if (const Mention* name = names_[last]) {
    phrase.mention = name;
    phrase.sort = sort_of(name->type);
    phrase.first = name->first;
  } else {
    phrase.mention = heads_[last];
    if (pos(last) == Pos::kPron || is_possessive(last)) phrase.sort = NounPhrase::kPronoun;
    if (pos(last) == Pos::kNum && first == last) phrase.sort = NounPhrase::kAmount;
    // "400 people" is an amount, and "the two sisters" or "a 40-metre tower" is not.
    int number = first;
    while (number < last && !names_[number] && pos(number) != Pos::kNum &&
           pos(number) != Pos::kDet && pos(number) != Pos::kNoun) {
      ++number;
    }
    if (number < last && plural(last) &&
        (names_[number] ? in_amount(number) : pos(number) == Pos::kNum)) {
      phrase.sort = NounPhrase::kAmount;
    }
  }
  if (phrase.sort == NounPhrase::kAmount) {  // "more than", "about"
    while (phrase.first > 0 && head(phrase.first - 1) >= phrase.first &&
           head(phrase.first - 1) <= last && !names_[phrase.first - 1] &&
           (dep(phrase.first - 1) == Dep::kQuantmod || pos(phrase.first - 1) == Pos::kSym ||
            (pos(head(phrase.first - 1)) == Pos::kNum && pos(phrase.first - 1) != Pos::kDet &&
             !is_mark(phrase.first - 1))) &&
           (all.empty() || phrase.first - 1 > all.back().last)) {
      --phrase.first;
    }
    phrase.start = std::min(phrase.start, phrase.first);
  }
  return phrase;
}

int Phrases::add_part(int parent, NounPhrase part) {
  part.link = NounPhrase::kInside;
  part.parent = parent;
  all.push_back(std::move(part));
  return static_cast<int>(all.size()) - 1;
}

// Finds the title before a name, and the names before a noun.
void Phrases::take_apart(int phrase) {
  const int start = all[phrase].start, first = all[phrase].first;
  std::fill(outer_.begin() + start, outer_.begin() + all[phrase].last + 1, phrase);
  int end = all[phrase].head;
  if (all[phrase].sort == NounPhrase::kName) {
    for (end = first - 1; end >= 0 && (is(end, U".") || token(end).spelling == kQuote);) --end;
    if (end >= 0 && is_capitalised(token(end)) &&
        entities::is_form_of_address(sentence_.text_of(end))) {
      all[phrase].honorific = end--;
    }
    if (end < start) return;
    // A capitalised word is a title only before a person's name. Elsewhere it is more of the name.
    const bool part_of_name = end && token(end).shape != kLowerCase && type(phrase) != Name::kPer;
    if (!part_of_name && !names_[end] && !kNoTitles.has(token(end)) &&
        (pos(end) == Pos::kNoun || pos(end) == Pos::kPropn)) {
      NounPhrase title{start, end, end};
      title.same = phrase;
      const int part = add_part(phrase, std::move(title));
      all[phrase].title = part;
      phrase = part;
    } else {
      ++end;
    }
  } else if (all[phrase].sort != NounPhrase::kNoun) {
    return;
  }
  for (int word = start; word < end; ++word) {
    const Mention* name = names_[word];
    if (!name || name->last != word || sort_of(name->type) == NounPhrase::kAmount) continue;
    NounPhrase modifier{name->first, word, word, sort_of(name->type)};
    modifier.mention = name;
    const int part = add_part(phrase, std::move(modifier));
    all[phrase].modifiers.push_back(part);
  }
}

}  // namespace ielm::graph
