#include "core/entities/names.h"

#include <algorithm>

namespace ielm::entities {
namespace {

using Strings = std::vector<std::string>;

// A word that many names share finds only the latest of them.
constexpr size_t kMostPerKey = 48;

// Maps each of its words to itself, or with "word=value" to that value.
class Table {
 public:
  explicit Table(std::string_view items) {
    while (!items.empty()) {
      const std::string_view item = items.substr(0, items.find(' '));
      const size_t sign = item.find('=');
      values_[item.substr(0, sign)] = item.substr(sign + 1);
      items.remove_prefix(std::min(item.size() + 1, items.size()));
    }
  }
  bool has(std::string_view word) const { return values_.count(word); }
  std::string_view get(std::string_view word, std::string_view otherwise = "") const {
    const auto found = values_.find(word);
    return found == values_.end() ? otherwise : found->second;
  }
  Strings words() const {
    Strings all;
    for (const auto& item : values_) all.emplace_back(item.first);
    return all;
  }

 private:
  std::unordered_map<std::string_view, std::string_view> values_;
};

// Each title, with the gender that it gives away. Those that are also given names are left out.
const Table kFormsOfAddress(
    "mr=m mister=m sir=m herr=m senor=m mrs=f ms=f miss=f madam=f mme=f dame=f frau=f senora=f "
    "mx dr prof rev hon");
const Table kOffices(
    "lord=m king=m prince=m emperor=m sheikh=m lady=f queen=f princess=f "
    "doctor professor reverend pope cardinal archbishop bishop rabbi imam "
    "president vice prime minister chancellor premier secretary ambassador senator sen rep "
    "representative governor gov mayor judge justice chief chairman chairwoman ceo general gen "
    "admiral adm colonel col major maj captain capt lieutenant lt sergeant sgt");
const Table kGenerations(
    "junior=jr senior=sr jr sr ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi");
const Table kDegrees("phd md esq mba qc kc obe mbe cbe mp");
const Table kLegalForms(
    "incorporated=inc corporation=corp company=co limited=ltd inc corp co ltd llc llp lp plc pty "
    "pte gmbh ag kg kgaa se sa sas sarl spa srl nv bv ab asa oy oyj kk");
const Table kSpelledOut("&=and st=saint mt=mount univ=university intl=international");
const Table kJoiners("of for and the on in de del la");

bool is_word(char32_t code) { return unicode::has(code, unicode::kWordPart); }
bool is_hyphen(char32_t code) { return code == '-' || code == U'\u2010' || code == U'\u2011'; }

std::string_view initial(std::string_view word) {
  size_t end = 1;
  while (end < word.size() && (word[end] & 0xc0) == 0x80) ++end;
  return word.substr(0, end);
}

bool is_title(std::string_view word) { return kFormsOfAddress.has(word) || kOffices.has(word); }

// In lower case, and up to any full stop.
std::string key_of(TextView word) {
  Text key;
  unicode::fold(word.substr(0, word.find('.')), key);
  return unicode::utf8(key);
}

char gender_of(std::string_view title) {
  const std::string_view value = kFormsOfAddress.get(title, kOffices.get(title));
  return value.size() == 1 ? value[0] : '\0';
}

// A person's hyphens join words, and a thing's part them; a thing's dotted letters are one word.
Strings words_of(TextView key, bool person) {
  Strings words;
  const auto at = [&](size_t index) { return index < key.size() ? key[index] : U'\0'; };
  const auto dotted = [&](size_t index) { return is_word(at(index)) && at(index + 1) == '.'; };
  for (size_t index = 0; index < key.size();) {
    if (!is_word(key[index])) {
      if (key[index++] == '&') words.emplace_back("&");
      continue;
    }
    std::string& word = words.emplace_back();
    const auto take = [&] { unicode::append_utf8(key.substr(index++, 1), word); };
    if (!person && dotted(index) && dotted(index + 2)) {
      for (; dotted(index); ++index) take();
      if (is_word(at(index)) && !is_word(at(index + 1))) take();
      continue;
    }
    while (is_word(at(index))) {
      take();
      index += (at(index) == '\'' || (person && is_hyphen(at(index)))) && is_word(at(index + 1));
    }
    while (at(index) == '+' || at(index) == '#') take();
  }
  return words;
}

void replace(Text& text, TextView old, TextView fresh) {
  if (const size_t place = text.find(old); place != Text::npos) {
    text.replace(place, old.size(), fresh);
  }
}

void parse_person(Text key, ProperName& name) {
  if (key.size() > 1 && key.compare(key.size() - 2, 2, U"'s") == 0) key.resize(key.size() - 2);
  replace(key, U"ph.d", U"phd");
  replace(key, U"m.d.", U"md");
  for (size_t start = 0, end; start <= key.size(); start = end + 1) {
    end = std::min(key.find(',', start), key.size());
    Strings part = words_of(TextView(key).substr(start, end - start), true);
    // A last word is a suffix only after a name, in this part or an earlier one.
    for (; part.size() > (name.words.empty() ? 1u : 0u); part.pop_back()) {
      if (!kGenerations.has(part.back()) && !kDegrees.has(part.back())) break;
      name.suffix = std::string(kGenerations.get(part.back(), name.suffix));
    }
    name.words.insert(name.words.begin(), part.begin(), part.end());  // "Varnek, Ilse"
  }
  if (name.words.empty()) name.words.push_back(unicode::utf8(key));
  auto title = name.words.begin();
  for (; title + 1 != name.words.end() && is_title(*title); ++title) {
    if (const char gender = gender_of(*title)) name.gender = gender;
  }
  name.words.erase(name.words.begin(), title);
}

void add_acronyms(ProperName& name) {
  for (const bool joiners : {false, true}) {
    std::string letters;
    int count = 0;
    for (const std::string& word : name.words) {
      if (joiners || !kJoiners.has(word)) letters += initial(word), ++count;
    }
    if (count > 1 && !std::count(name.acronyms.begin(), name.acronyms.end(), letters)) {
      name.acronyms.push_back(letters);
    }
  }
}

// Two to ten capitals, each with a full stop or an ampersand at most.
bool is_acronym(TextView text) {
  if (text.substr(0, 4) == U"the " || text.substr(0, 4) == U"The ") text.remove_prefix(4);
  int capitals = 0;
  for (size_t index = 0; index < text.size(); ++index, ++capitals) {
    if (!unicode::has(text[index], unicode::kUpper)) return false;
    index += index + 1 < text.size() && unicode::among(text[index + 1], U".&");
  }
  return capitals >= 2 && capitals <= 10;
}

void parse_thing(TextView text, const Text& key, ProperName& name) {
  Strings& words = name.words = words_of(key, false);
  if (is_acronym(text)) {
    for (const std::string& word : words) name.letters += word == "&" ? "" : word;
  }
  for (std::string& word : words) word = std::string(kSpelledOut.get(word, word));
  if (words.empty()) words.push_back(unicode::utf8(key));
  if (words.size() == 1) return;
  add_acronyms(name);
  while (name.kind == "ORG" && words.size() > 1 && kLegalForms.has(words.back())) {
    if (name.suffix.empty()) name.suffix = kLegalForms.get(words.back());
    words.resize(words.size() - (words.size() > 2 && words.end()[-2] == "and" ? 2 : 1));
  }
  if (!name.suffix.empty()) add_acronyms(name);
}

std::string joined(const Strings& words) {
  std::string all;
  for (const std::string& word : words) all += word;
  return all;
}

bool abbreviates(const std::string& one, const std::string& other) {
  return one == other || one == initial(other) || other == initial(one);
}

// Whether one person's given names are among the other's, in their order.
bool given_in_order(const Strings& some, const Strings& all) {
  auto next = all.begin();
  const auto end = all.end() - 1;
  return std::all_of(some.begin(), some.end() - 1, [&](const std::string& word) {
    next = std::find_if(next, end, [&](const std::string& own) { return abbreviates(word, own); });
    return next != end && (++next, true);
  });
}

// "Ilse M. Varnek" after "Ilse Varnek", and a name after its own acronym. A name is given in full
// at first, so a later "Ilse Marie Varnek" is as a rule a relative.
bool lengthens(const ProperName& name, const ProperName& earlier) {
  if (!name.person()) {
    return earlier.letters.size() > 2 &&
           std::count(name.acronyms.begin(), name.acronyms.end(), earlier.letters);
  }
  const auto is_initial = [](const std::string& word) { return word == initial(word); };
  return earlier.words.size() == 2 && name.words.size() > 2 && earlier.words[0] == name.words[0] &&
         earlier.words.back() == name.words.back() && name.suffix == earlier.suffix &&
         std::all_of(name.words.begin() + 1, name.words.end() - 1, is_initial) &&
         shortens(earlier, name);
}

}  // namespace

ProperName parse_name(TextView text, std::string kind) {
  ProperName name{std::move(kind)};
  Text key;
  unicode::fold(text, key);
  const auto blank = [](char32_t code) { return unicode::has(code, unicode::kSpace); };
  key.erase(key.begin(), std::find_if_not(key.begin(), key.end(), blank));
  key.erase(std::find_if_not(key.rbegin(), key.rend(), blank).base(), key.end());
  if (key.size() > 4 && key.compare(0, 3, U"the") == 0 && blank(key[3])) key.erase(0, 4);
  name.person() ? parse_person(std::move(key), name) : parse_thing(text, key, name);
  return name;
}

Strings legal_forms() { return kLegalForms.words(); }

bool is_legal_form(TextView word) { return kLegalForms.has(key_of(word)); }

bool is_form_of_address(TextView word) { return kFormsOfAddress.has(key_of(word)); }

char gender_of_title(TextView word) { return gender_of(key_of(word)); }

bool shortens(const ProperName& brief, const ProperName& full) {
  if (std::count(full.acronyms.begin(), full.acronyms.end(), brief.letters)) return true;
  const bool clash = (!brief.suffix.empty() && brief.suffix != full.suffix &&
                      (brief.person() || !full.suffix.empty())) ||
                     (brief.gender && full.gender && brief.gender != full.gender);
  if (brief.kind != full.kind || clash) return false;
  const Strings &some = brief.words, &all = full.words;
  if (some == all || joined(some) == joined(all)) return true;
  const auto [unmatched, rest] = std::mismatch(some.begin(), some.end(), all.begin(), all.end());
  const bool begins = unmatched == some.end();
  if (!brief.person()) {  // no "Bank" for "Bank of Oslo"
    const auto joins = [](const std::string& word) { return kJoiners.has(word); };
    return brief.kind == "ORG" && begins && std::none_of(rest, all.end(), joins);
  }
  if (some.size() == 1) return (begins || some[0] == all.back()) && some[0] != initial(some[0]);
  return begins || (some.back() == all.back() && given_in_order(some, all));
}

void NameDirectory::add(const ProperName& name, int thing) {
  const std::string whole = '=' + joined(name.words);
  for (const int known : by_key_[whole]) {
    const ProperName& other = entries_[known].name;
    if (entries_[known].thing == thing && other.kind == name.kind && other.words == name.words &&
        other.suffix == name.suffix && other.gender == name.gender) {
      return;
    }
  }
  const auto entry = static_cast<int>(entries_.size());
  entries_.push_back({name, thing});
  const auto index = [&](const std::string& key) {
    std::vector<int>& own = by_key_[key];
    if (own.size() == kMostPerKey) own.erase(own.begin());
    if (own.empty() || own.back() != entry) own.push_back(entry);
  };
  index(whole);
  index(name.words[0]);
  index(name.words.back());
  for (const std::string& letters : name.acronyms) index(letters);
}

std::vector<int> NameDirectory::find(const ProperName& name) const {
  std::vector<int> near, exact;
  const auto look_up = [&](const std::string& key) {
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) return;
    for (const int entry : found->second) {
      const auto& [other, thing] = entries_[entry];
      if (!shortens(name, other) && !lengthens(name, other)) continue;
      const bool same =
          other.words == name.words && (!name.person() || other.suffix == name.suffix);
      (same && !name.lone() ? exact : near).push_back(thing);
    }
  };
  look_up('=' + joined(name.words));
  if (exact.empty()) {
    look_up(name.words.back());
    if (name.words.size() > 1) look_up(name.words[0]);
    if (!name.letters.empty()) look_up(name.letters);
    for (const std::string& letters : name.acronyms) look_up(letters);
  }
  std::vector<int>& things = exact.empty() ? near : exact;
  std::sort(things.begin(), things.end());
  things.erase(std::unique(things.begin(), things.end()), things.end());
  return std::move(things);
}

}  // namespace ielm::entities
