// What stands beside a name: a place, an age, or the dates of a life.
#include <algorithm>

#include "core/facts/frames.h"

namespace ielm::facts {

// "Ada, 45,", "45-year-old Ada" and "is 45 years old".
void Frames::add_age(int node, int holder, int verb) {
  const TextView text = sentence_.text();
  int word = node;
  if (tree_.is(node, U"old") && node >= 2) word = node - 2;
  if (tree_.name(node) != Name::kNone) word = fillers_[tree_.filler_at(node)].first;
  const int last = tree_.name(node) == Name::kNone ? node : fillers_[tree_.filler_at(node)].last;
  Filler age = words_as(sentence_, word, last, kind_of(Name::kNum), Name::kNum);
  const TextView whole = text.substr(age.start, age.end - age.start);
  const size_t digits = std::min(whole.find_first_not_of(U"0123456789"), whole.size());
  const TextView rest = whole.substr(digits);
  const bool bare = rest.empty() && (verb >= 0 || (word && tree_.is(word - 1, U",")));
  const bool possible = digits && (digits < 3 || (digits == 3 && whole < U"125"));
  if (!possible || !(bare || rest == U"-year-old" || rest == U" years old")) return;
  age.end = age.start + static_cast<int32_t>(digits), age.last = age.head = word;
  Slots holders;
  fill_one("P", holder, holders);
  if (holders.empty() || (bare && !(fillers_[holders[0].filler].kinds & kind_of(Name::kPer))))
    return;
  state("age", holders, {{"H", add(age)}}, verb);
}

// "Ada Lind (1921–1999)" and "Ada Lind (born Ada Holt; 3 May 1921 – 9 June 1999)".
void Frames::add_life(int person) {
  // A title or another name may come between: "Ada Lind, née Holt (1921–1999)".
  int open = fillers_[person].last + 1;
  const auto opens = [&](int word) {
    return word < tree_.size() && sentence_.text_of(word)[0] == '(';
  };
  if (tree_.is(open, U",") && tree_.dep(tree_.node_of(fillers_[person])) == Dep::kNsubj) {
    const int verb = tree_.head(tree_.node_of(fillers_[person]));
    while (open < std::min(verb, fillers_[person].last + 6) && !opens(open)) ++open;
  }
  if (!opens(open)) return;
  int close = open;
  for (int depth = 1; depth && close + 1 < tree_.size() && close < open + 60;) {
    const int spelling = sentence_.tokens[++close].spelling;
    depth += (spelling == kOpening) - (spelling == kClosing);
  }
  std::vector<int> dates;
  for (int other = 0; other < given_; ++other) {
    const Filler& date = fillers_[other];
    if (date.type == Name::kDate && date.first > open && date.last < close) dates.push_back(other);
  }
  if (dates.size() != 2) return;
  const Filler &born = fillers_[dates[0]], &died = fillers_[dates[1]];
  const auto year = [&](const Filler& date) {
    int number = 0;
    for (const char32_t digit : sentence_.text().substr(std::max(date.end - 4, 0), 4)) {
      number = digit >= '0' && digit <= '9' ? number * 10 + static_cast<int>(digit - '0') : 0;
    }
    return number;
  };
  const TextView between = sentence_.text().substr(born.end, std::max(died.start - born.end, 0));
  // A shorter range is as likely a term of office.
  if (between.find_first_of(U"-–—−") == TextView::npos || year(died) - year(born) < 18) return;
  state("bear", {"O", person}, {"when", dates[0]}, -1, false);
  state("die", {"I", person}, {"when", dates[1]}, -1, false);
  const size_t dash = born.end + between.find_first_of(U"-–—−");
  for (int other = 0; other < given_; ++other) {
    const Filler& place = fillers_[other];
    if (place.type != Name::kLoc || place.first < born.first || place.last > close) continue;
    const bool birth = static_cast<size_t>(place.start) < dash;
    state(birth ? "bear" : "die", {birth ? "O" : "I", person}, {"in", other}, -1, true);
  }
}

// An institution's name tells where it is, if the document has that place by itself too:
// "University of Oslo", "Danish Navy". So does "Western Peru". A firm's name, or a river's, does
// not.
void Frames::add_seat(int number, Slots& slots) {
  static const WordSet kInstitutions(
      U"university college school academy institute museum library hospital airport station "
      U"cathedral council parliament assembly congress senate representatives government ministry "
      U"department court commission board police army navy force forces corps party league "
      U"orchestra association society railway railways team club federation committee bureau "
      U"agency authority service guard cabinet treasury municipality stadium zoo theatre opera "
      U"gallery "
      U"centre center diocese archdiocese administration legislature exchange metro railroad "
      U"church castle palace borough conservatory election cup championship");
  static const WordSet kCompass(U"northern southern eastern western central greater");
  constexpr int kLongestPlace = 3, kLongestName = 12;  // words
  const Filler name = fillers_[number];
  if ((name.type != Name::kOrg && name.type != Name::kLoc && name.type != Name::kEvent) ||
      name.first == name.last || name.last - name.first > kLongestName || name.thing() < 0) {
    return;
  }
  bool seated = name.type == Name::kLoc && tree_.is(name.first, kCompass);
  for (int word = name.first; word <= name.last; ++word)
    seated = seated || tree_.is(word, kInstitutions);
  for (int last = name.last; seated && last >= name.first; --last) {
    for (int first = std::max(name.first, last + 1 - kLongestPlace); first <= last; ++first) {
      if (first == last && tree_.is(first, kPlaces)) continue;
      const Earlier* place = context_.place(sentence_, vocabulary_, first, last);
      if (!place || place->mention.cluster == name.thing() ||
          last - first == name.last - name.first)
        continue;
      if (!context_.is_new(name)) return;
      return slots.push_back({place->mention.type == Name::kLoc ? "in" : "M",
                              add(standing_for(sentence_, *place, name.head))});
    }
  }
}

void Frames::read_name(int node) {
  const int number = tree_.filler_at(node), above = tree_.head(node);
  const Filler name = fillers_[number];
  if (is_value(name.type)) return;
  if (name.type == Name::kPer) add_life(number);
  if (const int32_t end = sentence_.tokens[name.last].end; name.end < end) {
    const std::string words =
        vocabulary_.lemma(sentence_.text().substr(name.end + 1, end - name.end - 1));
    Slots modified;
    fill_one("O", above, modified);
    return state(words, modified, {{name.type == Name::kLoc ? "in" : "S", number}},
                 tree_.is_noun(above) ? tree_.holder_of(above).verb : -1);
  }
  Slots rest;
  passive_ = false;
  add_prepositions(node, rest);
  add_seat(number, rest);
  // Whatever the parser makes of "Castle Park in Bristol", a place is where it is said to be.
  const int next = name.last + 1;
  if (name.type == Name::kLoc && tree_.is(next, U"in") && tree_.head(next) != node) {
    fill("in", tree_.child(next, Dep::kPobj), rest);
  }
  const bool fixed = name.type == Name::kLoc || name.type == Name::kOrg;
  // "Red Harbour (1995)", "the Battle of Oslo (9 April 1940)"
  const int open =
      name.last + 1 +
      (name.last + 1 < tree_.size() && sentence_.tokens[name.last + 1].spelling == kQuote);
  if (name.kinds & (kind_of(Name::kWork) | kind_of(Name::kEvent)) && open + 2 < tree_.size() &&
      sentence_.tokens[open].spelling == kOpening &&
      tree_.name(tree_.node_of(open + 1)) == Name::kDate) {
    const int date = tree_.filler_at(tree_.node_of(open + 1)), close = fillers_[date].last + 1;
    if (close < tree_.size() && sentence_.tokens[close].spelling == kClosing &&
        fillers_[date].end == sentence_.tokens[close - 1].end) {
      rest.push_back({"when", date});
    }
  }
  for (const int child : tree_.children(node)) {
    const Name type = tree_.name(child);
    const Dep dep = tree_.dep(child);
    if (dep == Dep::kAppos || dep == Dep::kAmod || child < node) add_age(child, node, -1);
    if (type == Name::kNone && dep != Dep::kPoss) continue;
    const int other = tree_.filler_at(child);
    if (other < 0) continue;
    if (dep == Dep::kPoss) {
      state("have", {"S", other}, {"O", number}, -1, false);
      // "Japan's Sony". The tagger takes many an unknown owner for a place.
      const uint64_t owner = name_key(sentence_, fillers_[other].first, fillers_[other].last);
      if (fixed && type == Name::kLoc && vocabulary_.known_places.count(owner))
        rest.push_back({"in", other});
    } else if (dep == Dep::kAppos && type == Name::kLoc && fixed) {
      // A bracket may hold only another name for it.
      const bool again = name.type == Name::kLoc || sentence_.tokens[fillers_[other].first].form ==
                                                        sentence_.tokens[name.first].form;
      if (again && !tree_.is(name.last + 1, U",")) continue;
      rest.push_back({"in", other});
    } else if (dep == Dep::kAppos && fillers_[other].first == name.last + 2 &&
               sentence_.tokens[name.last + 1].spelling == kOpening && name.type == type &&
               sentence_.tokens[child].shape == kUpperCase) {
      state("abbreviate", {"O", number}, {"as", other}, -1, false);
    } else if (dep == Dep::kAmod || dep == Dep::kCompound || dep == Dep::kNmod) {
      rest.push_back({"M", other});
    }
  }
  for (const Slot& slot : rest) state("be", {"I", number}, slot, -1, true);
}

}  // namespace ielm::facts
