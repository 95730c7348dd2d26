// Statements from the dependency tree: each verb and noun, with every two of its slots.
#include <algorithm>

#include "core/facts/statements.h"

namespace ielm::facts {
namespace {

constexpr size_t kMostSlots = 256, kMostStatements = 20000;
constexpr int kMostModifiers = 2, kMostDepth = 4;

const WordSet kPointsInTime(U"in on at during");
const WordSet kLocatives(U"in at near on");
// What such a verb's object is, its subject has or does: "has a capital", "made an acquisition".
const WordSet kLightVerbs(
    U"have has had having make makes made complete completes completed completing close closed "
    U"conclude concluded finalize finalized finalise finalised maintain maintains maintained");
// With one of these, the noun alone is not true of its holder.
const WordSet kPrivatives(
    U"vice deputy assistant associate under step great shadow honorary fake false supposed alleged "
    U"would-be future potential possible prospective proposed planned pending intended expected "
    U"likely next failed attempted aborted abandoned cancelled canceled rumored rumoured aspiring");
const WordSet kRanks(
    U"prime executive chief general senior foreign managing vice deputy assistant "
    U"associate financial operating");

struct Slot {
  std::string name;
  int filler;
  int verb = -1;  // that puts it there, for a noun
};
using Slots = std::vector<Slot>;

class Frames {
 public:
  Frames(const Tree& tree, const Vocabulary& vocabulary, const Listed& listed,
         std::vector<Filler>& fillers, std::vector<Statement>& statements)
      : tree_(tree),
        vocabulary_(vocabulary),
        listed_(listed),
        fillers_(fillers),
        out_(statements) {}

  void read() {
    for (int node = 0; node < tree_.size() && out_.size() < kMostStatements; ++node) {
      if (tree_.node_of(node) != node) continue;
      const Dep dep = tree_.dep(node);
      if (tree_.name(node) != Name::kNone) {
        read_name(node);
      } else if (tree_.is_noun(node)) {
        read_noun(node);
      } else if (tree_.is_verb(node) ||
                 (tree_.pos(node) == Pos::kAdj && (dep == Dep::kAcomp || dep == Dep::kConj))) {
        read_verb(node);
      }
    }
  }

 private:
  std::string lemma(int node) const { return vocabulary_.lemma(sentence_.text_of(node)); }
  int add(Filler filler) {
    fillers_.push_back(filler);
    return static_cast<int>(fillers_.size()) - 1;
  }

  // The fillers that a node and its list stand for: a name rather than a noun that describes it.
  void fill(const std::string& slot, int first, Slots& slots, int verb = -1, int depth = 0) {
    if (first < 0 || depth > kMostDepth) return;
    for (const int node : tree_.listed_from(first)) {
      if (slots.size() >= kMostSlots) return;
      const int filler = tree_.filler_at(node), name = tree_.is_noun(node) ? name_for(node) : -1;
      if (const int antecedent = tree_.antecedent_of(node); antecedent >= 0) {
        fill_one(slot, antecedent, slots, verb, depth + 1);
      } else if (name >= 0) {
        fill(slot, name, slots, verb, depth + 1);
      } else if (filler >= 0) {
        slots.push_back({slot, filler, verb});
        add_parts(slot, node, slots, verb, depth);
      }
    }
  }

  // The same without the rest of its list, which a clause or an apposition is seldom about.
  void fill_one(const std::string& slot, int node, Slots& slots, int verb = -1, int depth = 0) {
    if (tree_.name(node) == Name::kLoc && tree_.dep(node) == Dep::kAppos &&
        tree_.name(tree_.head(node)) == Name::kLoc) {
      node = tree_.head(node);
    }
    if (node < 0 || tree_.is_denied(node)) return;
    if (tree_.is_noun(node) && name_for(node) >= 0)
      return fill(slot, name_for(node), slots, verb, depth);
    if (tree_.filler_at(node) >= 0) slots.push_back({slot, tree_.filler_at(node), verb});
  }

  // "Oslo" for "the city of Oslo", and "Ada" for the poet in "Ada is a poet who lives here".
  int name_for(int noun) const {
    const int holder = tree_.holder_of(noun).node, of = tree_.child(noun, Dep::kPrep);
    if (holder >= 0 && tree_.dep(noun) != Dep::kPobj && tree_.dep(noun) != Dep::kOprd &&
        !tree_.is_noun(holder) && !is_value(tree_.name(holder))) {
      return holder;
    }
    if (holder > noun && !tree_.is_noun(holder) && tree_.head(holder) == noun) return holder;
    static const WordSet kPlaces(
        U"city town village state province county district municipality island suburb borough "
        U"parish commune territory kingdom");
    const int place = tree_.is(of, U"of") ? tree_.child(of, Dep::kPobj) : -1;
    return tree_.name(place) == Name::kLoc && tree_.is(noun, kPlaces) &&
                   tree_.is(tree_.child(noun, Dep::kDet), U"the")
               ? place
               : -1;
  }

  // The places that hold a place, the title in a noun phrase, and the number of some people.
  void add_parts(const std::string& slot, int node, Slots& slots, int verb, int depth) {
    const bool oblique = slot[0] >= 'a';
    for (const int child : tree_.children(node)) {
      if (oblique && tree_.name(node) == Name::kLoc && tree_.name(child) == Name::kLoc &&
          tree_.dep(child) == Dep::kAppos && slot != "of") {
        fill(slot, child, slots, verb, depth + 1);
      } else if (tree_.dep(child) == Dep::kNummod && tree_.name(child) == Name::kNum &&
                 sentence_.words[node].kind == Thing::kPer) {
        Filler count = fillers_[tree_.filler_at(child)];
        count.kinds = kCount;
        slots.push_back({slot, add(count), verb});
      }
    }
    const int title = tree_.is_noun(node) ? add_title(tree_, vocabulary_, node, fillers_) : -1;
    if (title >= 0) slots.push_back({slot, title, verb});
  }

  // One that a parser has hung on a date, or on a place, is as a rule the verb's too.
  void add_prepositions(int node, Slots& slots, int depth = 0) {
    for (const int child : tree_.children(node)) {
      const bool date = tree_.name(child) == Name::kDate;
      if (date && !depth &&
          (tree_.dep(child) == Dep::kNpadvmod || tree_.dep(child) == Dep::kDobj)) {
        slots.push_back({"when", tree_.filler_at(child)});
        add_prepositions(child, slots, depth + 1);
      }
      if (!tree_.is_preposition(child) || depth > kMostDepth || tree_.is_denied(child)) continue;
      const int object = tree_.child(child, Dep::kPobj);
      const Name type = tree_.name(object);
      if (depth && tree_.is(child, U"of")) continue;
      const bool when = type == Name::kDate && tree_.is(child, kPointsInTime);
      const bool agent = tree_.is(child, U"by") && !tree_.is_noun(node) && !depth &&
                         tree_.name(node) == Name::kNone && type != Name::kDate &&
                         (tree_.dep(child) == Dep::kAgent || passive_);
      fill(when ? "when" : agent ? "S" : lemma(child), object, slots);
      add_prepositions(child, slots, depth + 1);
      const bool place =
          type == Name::kLoc || (tree_.is_noun(object) && tree_.is(child, kLocatives) &&
                                 tree_.name(name_for(object)) == Name::kLoc);
      if (type != Name::kDate && !place) continue;
      for (int part = object, step = 0; part >= 0 && step < kMostDepth; ++step) {
        add_prepositions(part, slots, depth + 1);
        part = tree_.child(part, Dep::kAppos);
        if (tree_.name(part) != type) break;
      }
    }
  }

  void state(const std::string& words, const Slot& one, const Slot& other, int verb, bool loose) {
    if (one.name == other.name || fillers_[one.filler].overlaps(fillers_[other.filler])) return;
    const bool ordered = one.name < other.name;
    const Slot &a = ordered ? one : other, &b = ordered ? other : one;
    out_.push_back({words + '|' + a.name + '|' + b.name, a.filler, b.filler, verb, loose});
  }
  void state(const std::string& words, const Slots& some, const Slots& others, int verb) {
    for (const Slot& one : some) {
      for (const Slot& other : others) state(words, one, other, verb, false);
    }
  }

  // "written and directed by Ada", "born and raised in Oslo".
  void add_shared(int verb, Slots& slots) {
    const auto adjacent = [&](int first, int second) {
      for (int word = first + 1; word < second; ++word) {
        const Pos pos = tree_.pos(word);
        if (pos != Pos::kPunct && pos != Pos::kCconj && pos != Pos::kVerb && pos != Pos::kAdv)
          return false;
      }
      return first < second && tree_.is_verb(first) && tree_.is_verb(second);
    };
    int last = verb, first = verb;
    while (adjacent(last, tree_.child(last, Dep::kConj))) last = tree_.child(last, Dep::kConj);
    while (tree_.dep(first) == Dep::kConj && adjacent(tree_.head(first), first)) {
      first = tree_.head(first);
    }
    for (const int other : {first, last}) {
      if (other == verb) continue;
      if (!passive_) fill("O", tree_.child(other, Dep::kDobj), slots);
      add_prepositions(other, slots);
    }
  }

  void read_verb(int verb) {
    const Controller subject = tree_.subject_of(verb);
    const bool copula = tree_.is_copula(verb), adjective = tree_.pos(verb) == Pos::kAdj;
    const int object = tree_.child(verb, Dep::kDobj), above = tree_.head(verb);
    const int particle = tree_.child(verb, Dep::kPrt);
    const int stance = adjective ? tree_.verb_above(verb) : verb;
    const std::string words =
        (copula ? "be" : lemma(verb)) + (particle < 0 ? "" : ' ' + lemma(particle));
    passive_ = subject.passive || adjective;
    Slots core, rest;
    if (tree_.name(object) != Name::kDate) fill(passive_ ? "O2" : "O", object, rest);
    add_prepositions(verb, rest);
    add_shared(verb, rest);
    bool gap = tree_.dep(verb) == Dep::kRelcl && !passive_ && object < 0 && !copula &&
               subject.node > above && tree_.antecedent_of(subject.node) < 0;
    for (const int child : tree_.children(verb)) {
      const Dep dep = tree_.dep(child);
      if (dep == Dep::kOprd) fill("as", child, rest);
      if (dep == Dep::kDative && !tree_.is_preposition(child)) fill("to", child, rest);
      if (dep == Dep::kAdvmod && tree_.antecedent_of(child) >= 0) {
        const Name type = tree_.name(above);
        fill_one(type == Name::kDate ? "when" : type == Name::kLoc ? "in" : "at", above, rest);
      }
      gap = gap && (child > subject.node || dep == Dep::kMark || child == subject.node);
      if (copula && dep == Dep::kAttr) add_complement(child, rest);
      if (copula && (dep == Dep::kAcomp || dep == Dep::kAttr)) add_age(child, subject.node, verb);
    }
    if (gap) fill_one("O", above, rest);
    const auto is_object = [](const Slot& slot) { return slot.name == "O"; };
    const bool transitive =
        !copula && (object >= 0 || std::any_of(rest.begin(), rest.end(), is_object));
    const std::string role = copula ? "I" : passive_ ? "O" : transitive ? "S" : "I";
    const bool modifies = subject.node == above && tree_.dep(verb) != Dep::kConj;
    modifies ? fill_one(role, subject.node, core) : fill(role, subject.node, core);
    state(words, core, rest, stance);
    for (const Slot& one : rest) {
      for (const Slot& other : rest) {
        if (one.name == "O" && !copula) state(words, one, other, stance, false);
      }
    }
    // A noun may be a part of the phrase: "holds a stake in", "died at the age of".
    passive_ = false;
    if (tree_.is_noun(object)) {
      for (const int noun : tree_.listed_from(object)) {
        Slots further = rest;
        add_prepositions(noun, further);
        state(words + ' ' + lemma(noun), core, further, stance);
      }
    }
    for (const int child : tree_.children(verb)) {
      const int noun = tree_.is_preposition(child) ? tree_.child(child, Dep::kPobj) : -1;
      if (!tree_.is_noun(noun)) continue;
      Slots further;
      add_prepositions(noun, further);
      state(words + ' ' + lemma(child) + ' ' + lemma(noun), core, further, stance);
    }
  }

  // What follows "is", as it stands.
  void add_complement(int first, Slots& slots) {
    for (const int node : tree_.listed_from(first)) {
      if (tree_.filler_at(node) >= 0) slots.push_back({"O", tree_.filler_at(node)});
    }
  }

  // "Ada, 45,", "45-year-old Ada" and "is 45 years old".
  void add_age(int node, int holder, int verb) {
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
    if (!digits || digits > 3 || !(bare || rest == U"-year-old" || rest == U" years old")) return;
    age.end = age.start + static_cast<int32_t>(digits), age.last = word;
    Slots holders;
    fill_one("P", holder, holders);
    if (holders.empty() || (bare && !(fillers_[holders[0].filler].kinds & kind_of(Name::kPer))))
      return;
    state("age", holders, {{"H", add(age)}}, verb);
  }

  // "Ada Lind (1921–1999)" and "Ada Lind (born Ada Holt; 3 May 1921 – 9 June 1999)".
  void add_life(int person) {
    const int open = fillers_[person].last + 1;
    if (open >= tree_.size() || sentence_.tokens[open].spelling != kOpening) return;
    int close = open;
    for (int depth = 1; depth && close + 1 < tree_.size() && close < open + 60;) {
      const int spelling = sentence_.tokens[++close].spelling;
      depth += (spelling == kOpening) - (spelling == kClosing);
    }
    std::vector<int> dates;
    for (int other = 0; other < given_; ++other) {
      const Filler& date = fillers_[other];
      if (date.type == Name::kDate && date.first > open && date.last < close)
        dates.push_back(other);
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
  }

  void read_name(int node) {
    const int number = tree_.filler_at(node), above = tree_.head(node);
    const Filler name = fillers_[number];
    if (is_value(name.type)) return;
    if (name.type == Name::kPer) add_life(number);
    if (const int32_t end = sentence_.tokens[name.last].end; name.end < end) {
      const std::string words =
          vocabulary_.lemma(sentence_.text().substr(name.end + 1, end - name.end - 1));
      Slots modified;
      fill_one("O", above, modified);
      return state(words, modified, {{name.type == Name::kLoc ? "in" : "S", number}}, -1);
    }
    Slots rest;
    passive_ = false;
    add_prepositions(node, rest);
    for (const int child : tree_.children(node)) {
      const Name type = tree_.name(child);
      const Dep dep = tree_.dep(child);
      if (dep == Dep::kAppos || dep == Dep::kAmod) add_age(child, node, -1);
      if (type == Name::kNone && dep != Dep::kPoss) continue;
      const int other = tree_.filler_at(child);
      if (other < 0) continue;
      if (dep == Dep::kPoss) {
        state("have", {"S", other}, {"O", number}, -1, false);
      } else if (dep == Dep::kAppos && type == Name::kLoc && name.type == Name::kLoc) {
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

  bool modifies(int word, int noun) const {
    const Dep dep = tree_.dep(word);
    return word >= 0 && tree_.node_of(word) == word && tree_.name(word) == Name::kNone &&
           (dep == Dep::kCompound || dep == Dep::kAmod || dep == Dep::kNmod) &&
           (tree_.head(word) > word && tree_.head(word) <= std::max(noun, tree_.head(noun)));
  }

  // A title before a name leaves the words before it on the name.
  void add_owners(int noun, Slots& slots) {
    const int above = tree_.head(noun);
    const bool title = above > noun && tree_.name(above) != Name::kNone &&
                       (tree_.dep(noun) == Dep::kCompound || tree_.dep(noun) == Dep::kNmod);
    for (const int node : {noun, title ? above : -1}) {
      if (node < 0) continue;
      for (const int child : tree_.children(node)) {
        const Name type = tree_.name(child);
        if (type == Name::kNum && node == noun && tree_.dep(child) == Dep::kNummod) {
          slots.push_back({"N", tree_.filler_at(child)});
        }
        if (child >= noun || (is_value(type) && type != Name::kDate)) continue;
        if (tree_.dep(child) == Dep::kPoss) {
          fill("P", child, slots);
        } else if (type != Name::kNone && !tree_.is_preposition(child)) {
          const Filler& name = fillers_[tree_.filler_at(child)];
          if (name.end < sentence_.tokens[name.last].end) continue;
          fill(type == Name::kNorp || is_value(type) ? "M" : "P", child, slots);
        } else if (modifies(child, noun) && tree_.pos(child) != Pos::kVerb) {
          for (const int inner : tree_.children(child)) {
            if (tree_.name(inner) != Name::kNone && inner < child) fill("M", inner, slots);
          }
        }
      }
    }
  }

  void read_noun(int noun) {
    const int above = tree_.head(noun);
    if (tree_.is_denied(noun) ||
        (modifies(noun, above) && tree_.is_noun(above) && tree_.dep(noun) == Dep::kCompound)) {
      return;
    }
    const Controller holder = tree_.holder_of(noun);
    Slots slots;
    passive_ = false;
    if (holder.verb >= 0 || holder.node > noun) {
      fill("H", holder.node, slots, holder.verb);
    } else {
      fill_one("H", holder.node, slots);
    }
    const size_t holders = slots.size();
    add_owners(noun, slots);
    add_prepositions(noun, slots);
    // "the founder and head of Korvex"
    const int next = tree_.child(noun, Dep::kConj),
              before = tree_.dep(noun) == Dep::kConj ? above : -1;
    if (holders && tree_.child(noun, Dep::kPrep) < 0 && tree_.is_noun(next) &&
        tree_.child(next, Dep::kDet) < 0) {
      add_prepositions(tree_.child(next, Dep::kPrep) < 0 && tree_.child(next, Dep::kConj) >= 0
                           ? tree_.child(next, Dep::kConj)
                           : next,
                       slots);
    }
    if (holders && tree_.is_noun(before) && tree_.child(noun, Dep::kDet) < 0 &&
        tree_.child(noun, Dep::kPrep) < 0) {
      add_owners(before, slots);
      if (tree_.child(before, Dep::kPrep) > noun) add_prepositions(before, slots);
    }
    const int verb = tree_.verb_above(noun);
    add_clause(noun, verb, slots);
    if (holders)
      read_class(noun, {slots.begin(), slots.begin() + static_cast<ptrdiff_t>(holders)}, slots);

    // The longest first, down to the noun alone.
    int first = noun;
    while (noun - first < kMostModifiers && modifies(first - 1, noun)) --first;
    for (const int child : tree_.children(noun)) {
      if (child < first && tree_.is(child, kPrivatives)) return;
    }
    std::vector<std::pair<std::string, bool>> keys;
    for (int start = first; start <= noun; ++start) {
      std::string words = lemma(start);
      for (int word = start + 1; word <= noun; ++word) words += ' ' + lemma(word);
      keys.emplace_back(std::move(words), start > first && tree_.is_noun(start - 1));
      if (tree_.is(start, kPrivatives)) break;
    }
    if (holders && title_at(noun) && (!tree_.is(first, kPrivatives) || tree_.is(first, kRanks))) {
      keys.emplace_back("TITLE", false);
    }
    for (size_t one = 0; one < slots.size(); ++one) {
      for (size_t other = one + 1; other < slots.size(); ++other) {
        const Slot &a = slots[one], &b = slots[other];
        // Between two other slots the noun may be an event, which a clause can deny.
        const int stance = one < holders && b.name != "T" ? std::max(a.verb, b.verb) : verb;
        if (one >= holders && !took_place(noun)) continue;
        for (const auto& [words, loose] : keys) state(words, a, b, stance, loose);
      }
    }
  }

  bool title_at(int noun) const { return vocabulary_.titles.count(lemma(noun)) > 0; }

  // Not after a word such as "abandoned" or "plans for".
  bool took_place(int noun) const {
    static const std::unordered_set<std::string> kUndoing{
        "abandon",   "cancel",      "block",     "reject",   "oppose", "propose",  "plan",
        "seek",      "consider",    "explore",   "discuss",  "deny",   "prevent",  "avoid",
        "delay",     "postpone",    "drop",      "withdraw", "call",   "scrap",    "veto",
        "terminate", "pursue",      "negotiate", "expect",   "await",  "collapse", "fail",
        "fall",      "bid",         "offer",     "proposal", "talk",   "rumor",    "rumour",
        "agree",     "agreement",   "approve",   "approval", "want",   "demand",   "urge",
        "attempt",   "possibility", "risk",      "halt"};
    const int above = tree_.head(noun);
    const int governor = tree_.is_preposition(above) ? tree_.head(above) : above;
    return governor < 0 || !kUndoing.count(lemma(governor));
  }

  // What a noun's clause adds: "Oslo has a mayor", "its seat is in Oslo", "is a star in the group".
  void add_clause(int noun, int verb, Slots& slots) {
    int item = noun;
    while (tree_.dep(item) == Dep::kConj && tree_.head(item) >= 0) item = tree_.head(item);
    const int above = tree_.head(item);
    const Dep dep = tree_.dep(item);
    if ((dep == Dep::kNsubj && tree_.is_copula(above)) || dep == Dep::kNsubjpass) {
      passive_ = false;
      const size_t before = slots.size();
      if (tree_.is_verb(above)) add_prepositions(above, slots);
      for (size_t index = before; index < slots.size(); ++index) slots[index].verb = above;
    }
    const auto owns = [](const Slot& slot) { return slot.name == "P"; };
    const auto of = [](const Slot& slot) { return slot.name == "of"; };
    const size_t size = slots.size();
    if (verb < 0) return;
    if (dep == Dep::kDobj && tree_.is(above, kLightVerbs)) {
      if (std::none_of(slots.begin(), slots.end(), owns)) {
        fill("P", tree_.subject_of(verb).node, slots, verb);
      }
      add_prepositions(verb, slots);
    } else if (dep == Dep::kPobj && size) {
      const bool with = tree_.is(above, U"with") &&
                        std::none_of(slots.begin(), slots.end(), owns) &&
                        sentence_.words[noun].kind != Thing::kPer;
      const int host = tree_.head(above);
      if (!with && std::any_of(slots.begin(), slots.end(), of) && name_for(noun) < 0) return;
      if (tree_.is_verb(host)) {
        fill(with ? "P" : "T", tree_.subject_of(host).node, slots, host);
      } else if (tree_.is_noun(host) && name_for(host) >= 0) {
        fill(with ? "P" : "T", name_for(host), slots, verb);
      }
    }
  }

  // "Ada is a Danish ice hockey coach in Oslo" says what she is, where, and of what kind.
  void read_class(int noun, const Slots& holders, const Slots& slots) {
    const int verb = holders[0].verb;
    int first = noun;
    while (noun - first < 8 && first &&
           (modifies(first - 1, noun) || sentence_.words[first].phrase == Phrase::kInside)) {
      if (tree_.is(--first, kPrivatives) && !tree_.is(first, kRanks)) return;
    }
    Slots said;
    if (const int title = add_title(tree_, vocabulary_, noun, fillers_); title >= 0) {
      said.push_back({"O", title});
    }
    for (const Slot& slot : slots) {
      if (slot.name[0] >= 'a' ? slot.name != "of" : slot.name == "M") said.push_back(slot);
    }
    for (const Slot& holder : holders) {
      for (const Slot& slot : said) state("be", {"I", holder.filler}, slot, verb, slot.name != "O");
    }
    for (const int child : tree_.children(noun)) {
      if (tree_.dep(child) == Dep::kAmod)
        add_age(child, tree_.node_of(fillers_[holders[0].filler]), verb);
    }
    if (!listed_) return;
    for (int start = first; start < noun; ++start) {
      for (int last = std::min(start + 2, noun - 1); last >= start; --last) {
        std::string words = '=' + lemma(start);
        for (int word = start + 1; word <= last; ++word) words += ' ' + lemma(word);
        if (!listed_(words + "|H|M")) continue;
        state(words, holders, {{"M", add(words_as(sentence_, start, last, kMember))}}, verb);
        start = last;
        break;
      }
    }
  }

  const Tree& tree_;
  const Sentence& sentence_ = tree_.sentence();
  const Vocabulary& vocabulary_;
  const Listed& listed_;
  std::vector<Filler>& fillers_;
  const int given_ = static_cast<int>(fillers_.size());
  std::vector<Statement>& out_;
  bool passive_ = false;  // of the verb being read, so that "by" gives its agent
};

}  // namespace

int add_title(const Tree& tree, const Vocabulary& vocabulary, int noun,
              std::vector<Filler>& fillers) {
  const Sentence& sentence = tree.sentence();
  if (!vocabulary.titles.count(vocabulary.lemma(sentence.text_of(noun))) ||
      sentence.words[noun].kind > Thing::kPer) {
    return -1;
  }
  int first = noun;
  while (first && noun - first < 3 && tree.name(tree.node_of(first - 1)) == Name::kNone &&
         (tree.is(first - 1, kRanks) ||
          (tree.is_noun(first - 1) && tree.dep(first - 1) == Dep::kCompound))) {
    --first;
  }
  fillers.push_back(words_as(sentence, first, noun, kTitle));
  return static_cast<int>(fillers.size()) - 1;
}

void read_tree(const Tree& tree, const Vocabulary& vocabulary, const Listed& listed,
               std::vector<Filler>& fillers, std::vector<Statement>& statements) {
  Frames(tree, vocabulary, listed, fillers, statements).read();
}

}  // namespace ielm::facts
