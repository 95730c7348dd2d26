// How each noun phrase hangs on an earlier one.
#include "core/graph/phrases.h"

namespace ielm::graph {
namespace {

constexpr int kLongestAddress = 4;  // places, as in "Dover, Kent, England, UK"
const WordSet kExampleMarks(U"such including like");
const WordSet kSettlements(U"communities villages towns cities counties states provinces");

}  // namespace

void Phrases::find_owners() {
  for (int phrase = 1; phrase < whole_; ++phrase) {
    NounPhrase &owner = all[phrase - 1], &owned = all[phrase];
    int next = owner.last + 1;
    const bool marked = is(next, U"'s") || (is(next, U"'") && dep(next) == Dep::kCase);
    if (marked
            ? is_verb(next)
            : !is_possessive(owner.head) || names_[owner.head] || dep(owner.head) != Dep::kPoss) {
      continue;
    }
    for (next += marked;
         next < owned.start && (token(next).spelling == kQuote || pos(next) == Pos::kAdj);) {
      ++next;
    }
    if (next != owned.start) continue;
    owner.link = NounPhrase::kInside;
    owner.parent = owned.title < 0 ? phrase : owned.title;
    all[owner.parent].owner = phrase - 1;
    owned.start = owner.start;
    std::fill(outer_.begin() + owned.start, outer_.begin() + owned.last, phrase);
  }
}

void Phrases::find_links() {
  // The phrase before, and the words since, outside and inside each open bracket.
  struct Level {
    int previous = -1;
    Few gap{};
  };
  std::vector<Level> levels(1);
  for (int word = 0; word < size(); ++word) {
    const int phrase = outer_[word], spelling = token(word).spelling;
    if (phrase >= 0) {
      Level& level = levels.back();
      if (level.previous >= 0) {
        link(phrase, level.previous, level.gap);
      } else if (levels.size() > 1 && level.gap.empty() && levels.end()[-2].gap.empty()) {
        // "Joseph (son of Jacob)"
        const bool describes = all[phrase].sort == NounPhrase::kNoun &&
                               thing(all[phrase].head) == Thing::kPer &&
                               is(std::min(all[phrase].last + 1, size() - 1), U"of");
        all[phrase].link = describes ? NounPhrase::kApposition : NounPhrase::kAside;
        all[phrase].parent = levels.end()[-2].previous;
      }
      if (all[phrase].parent < 0) all[phrase].link = NounPhrase::kFree;
      if (all[phrase].parent >= 0) all[all[phrase].parent].children.push_back(phrase);
      level = {phrase};
      word = all[phrase].last;
    } else if (spelling == kOpening) {
      levels.emplace_back();
    } else if (spelling == kClosing) {
      if (levels.size() > 1) levels.pop_back();
    } else if (spelling != kQuote && spelling != kApostrophe && pos(word) != Pos::kDet) {
      levels.back().gap.push_back(word);
    }
  }
}

// Whether a list goes on after this phrase, or ends with "and" after it.
bool Phrases::lists_on(int phrase) const {
  for (int word = all[phrase].last + 1, brackets = 0; word < size(); ++word) {
    brackets += token(word).spelling == kOpening;
    if (brackets) {
      brackets -= token(word).spelling == kClosing;
      continue;
    }
    if (token(word).spelling == kConjunction) {
      return word + 1 < size() && outer_[word + 1] >= 0 &&
             dep(all[outer_[word + 1]].head) == Dep::kConj;
    }
    if (outer_[word] < 0 && !is(word, U",")) break;
  }
  return false;
}

// Whether the places that commas join to this one make a list, and no address. A list is long, or
// ends in "and" and a place that has no region of its own.
bool Phrases::among_places(int phrase) const {
  const auto place = [&](int word) {
    const int found = word >= 0 && word < size() ? outer_[word] : -1;
    return found >= 0 && type(found) == Name::kLoc ? found : -1;
  };
  const auto beside = [&](int comma, int step) {
    if (comma < 0 || comma >= size() || !is(comma, U",")) return -1;
    const bool article = comma + 1 < size() && step > 0 && pos(comma + 1) == Pos::kDet;
    return place(comma + step + article);
  };
  int count = 1, last = phrase;
  for (int at = phrase; count < kLongestAddress + 1 && (at = beside(all[at].start - 1, -1)) >= 0;) {
    ++count;
  }
  for (int at; count < kLongestAddress + 1 && (at = beside(all[last].last + 1, 1)) >= 0; ++count) {
    last = at;
  }
  if (count > kLongestAddress) return true;
  int word = all[last].last + 1;
  word += word < size() && is(word, U",");
  if (word + 1 >= size() || token(word).spelling != kConjunction) return false;
  if (count == kLongestAddress) return true;
  const int final = place(word + 1 + (pos(word + 1) == Pos::kDet));
  return final >= 0 && dep(all[final].head) != Dep::kNsubj && beside(all[final].last + 1, 1) < 0;
}

void Phrases::link(int phrase, int previous, const Few& gap) {
  NounPhrase& own = all[phrase];
  const auto earlier = [&](int word) {
    const int found = outer_[head(word)];
    return found >= 0 && all[found].last < own.start ? found : -1;
  };
  const auto attach = [&](NounPhrase::Link link, int parent) {
    own.link = link, own.parent = parent;
  };
  Few words;
  bool joined = false;
  for (const int word : gap) {
    const bool joins = token(word).spelling == kConjunction || token(word).spelling == kJoiner;
    if (!joins && !is_mark(word)) words.push_back(word);
    joined |= joins;
  }
  if (words.empty()) {
    int root = own.head;  // a name's own head may be any of its words
    for (int steps = own.last - own.start; steps && outer_[head(root)] == phrase; --steps) {
      root = head(root);
    }
    const bool comma = gap.size() == 1 && is(gap[0], U",");
    const NounPhrase& last = all[previous];  // "Perry and Knott counties, Kentucky"
    const bool region = last.sort == NounPhrase::kNoun && thing(last.head) == Thing::kLoc &&
                        !last.modifiers.empty() && !is(last.start, U"the") &&
                        type(last.modifiers.back()) == Name::kLoc;
    const Name before = region ? Name::kLoc : type(previous);
    const bool modifies = dep(last.head) == Dep::kCompound || dep(last.head) == Dep::kNmod;
    const bool named = own.sort == NounPhrase::kName && own.start == own.first;
    if (gap.empty() && named && modifies && last.sort == NounPhrase::kNoun && !plural(last.head) &&
        token(last.head).shape == kLowerCase && own.start <= last.last + 2) {
      attach(NounPhrase::kApposition, previous);  // "the Premier League club Everton"
    } else if (joined && gap.size() == 1 && modifies && type(previous) == Name::kPer &&
               type(phrase) == Name::kPer) {
      attach(NounPhrase::kConjunct, previous);  // "Ada and Jon Holt"
    } else if (comma && type(phrase) == Name::kLoc &&
               (before == Name::kLoc || before == Name::kOrg) && !among_places(phrase) &&
               (dep(root) == Dep::kAppos || (dep(root) == Dep::kConj && !lists_on(phrase)) ||
                dep(root) == Dep::kNpadvmod)) {
      attach(NounPhrase::kContainer, previous);
    } else if (!gap.empty() && is(gap[0], U";") &&
               type(phrase) != type(std::max(earlier(root), 0))) {
      // "Ada became a judge; Jon, a priest"
    } else if (dep(root) == Dep::kConj) {
      // In "the councils of A, B and C", the names are one list.
      const int listed = earlier(root);
      const bool alike = listed >= 0 && last.parent == listed && plural(all[listed].head) &&
                         last.link == NounPhrase::kPreposition && own.sort == NounPhrase::kName &&
                         type(phrase) == type(previous) && all[listed].sort == NounPhrase::kNoun;
      // In "a hall built by Roe, who died there, and the Opera", the list is not of builders.
      if (listed >= 0 && type(listed) == Name::kPer && named && type(phrase) != Name::kPer) {
        for (int word = all[listed].last; word < own.start; ++word) {
          if (dep(word) == Dep::kRelcl) return;
        }
      }
      attach(NounPhrase::kConjunct, alike ? previous : listed);
    } else if (dep(root) == Dep::kAppos && !joined &&
               !(gap.size() == 1 && is(gap[0], U":") && head(last.head) == last.head)) {
      attach(NounPhrase::kApposition, earlier(root));
    }
  } else if (words.size() <= 2 && kExampleMarks.has(token(words[0])) && !joined) {
    int found = earlier(words.back());
    if (found < 0) found = previous;
    for (const int child : all[found].children) {  // "a number of camps, including"
      if (!plural(all[found].head) && all[child].link == NounPhrase::kPreposition) found = child;
    }
    if (plural(all[found].head)) attach(NounPhrase::kExample, found);
  } else if (std::all_of(words.begin(), words.end(), [&](int w) { return pos(w) == Pos::kAdp; })) {
    if (words.size() > 1 && is(words[0], U"than")) return;  // the other half of a comparison
    const bool of = gap.size() == 1 && is(gap[0], U"of");
    const int first = first_conjunct(words[0]);  // "the head of A and of B"
    const int parent = of ? previous : joined && first == words[0] ? -1 : earlier(first);
    if (parent < 0 || (all[parent].sort == NounPhrase::kDate && !of)) return;
    attach(NounPhrase::kPreposition, parent);
    own.preposition = words;
    NounPhrase& noun = all[parent];
    if (!of || type(phrase) != Name::kLoc || !is(noun.start, U"the")) return;
    // "The town of Vik", "the New Zealand town of Vik" and "the villages of Vik and Lom"
    const int between = noun.head - noun.start - 1;
    const bool placed =
        between > 0 && names_[noun.start + 1] && names_[noun.start + 1]->last == noun.head - 1;
    const bool one = kPlaceNouns.has(token(noun.head)) && noun.sort == NounPhrase::kNoun &&
                     (between == 0 || placed);
    if (one || (kSettlements.has(token(noun.head)) && lists_on(phrase))) noun.same = phrase;
  }
}

}  // namespace ielm::graph
