// The edges that noun phrases take for granted: titles, appositions, owners, places and dates.
#include <utility>

#include "core/graph/finder.h"

namespace ielm::graph {
namespace {

const WordSet kRelating(U"of from by");
const WordSet kRegions(U"state province county municipality borough district region");
const WordSet kAlso(U"also or formerly officially");
const WordSet kBirth(U"born b b. nee"), kDeath(U"died d d.");

}  // namespace

void Finder::find_description(int phrase) {
  NounPhrase& own = all_[phrase];
  if (own.link == NounPhrase::kApposition) {
    NounPhrase& parent = all_[own.parent];
    const auto describes = [&](const NounPhrase& noun) {
      return noun.sort == NounPhrase::kNoun ||
             (noun.sort == NounPhrase::kAmount && !phrases_.in_name(noun.head) &&
              phrases_.plural(noun.head)) ||
             (noun.sort == NounPhrase::kAmount && phrases_.is(noun.head, U"one"));
    };
    if (describes(own) && parent.sort == NounPhrase::kName) own.same = own.parent;
    if (describes(own) && describes(parent)) own.same = parent.same;
    if (describes(parent) && own.sort == NounPhrase::kName && parent.same < 0) {
      parent.same = phrase;
      descriptions_.emplace_back(own.parent, phrase);
    }
  }
  // "The Apulia region" is Apulia.
  if (common(phrase) && own.same < 0 && !own.modifiers.empty() && own.owner < 0 &&
      is(own.head, kRegions)) {
    const int name = own.modifiers.back();
    const bool whole = all_[name].last + 1 == own.head && named(name) &&
                       all_[name].first <= own.first + phrases_.is(own.first, U"the") &&
                       phrases_.type(name) == Name::kLoc;
    if (whole) {
      own.same = name;
      all_[name].children = std::exchange(own.children, {});
      entities_[entity(name)].names.push_back(text_of(sentence_, all_[name].first, own.head));
      return predicates_.push_back(phrase);
    }
  }
  if (own.link == NounPhrase::kFree) own.same = std::max(own.same, described_from_afar(phrase));
  if (own.link == NounPhrase::kConjunct && own.sort == NounPhrase::kNoun) {
    const NounPhrase& parent = all_[own.parent];  // "Roe, a poet and a judge, ..."
    if (parent.same >= 0 && parent.same < own.parent) own.same = parent.same;
  }
  if (own.same >= 0 && own.link != NounPhrase::kConjunct &&
      (descriptions_.empty() || descriptions_.back().first != phrase)) {
    descriptions_.emplace_back(phrase, own.same);
  }
}

int Finder::described_from_afar(int phrase) const {
  const NounPhrase& own = all_[phrase];
  const Dep dep = phrases_.dep(own.head);
  const int verb = phrases_.head(own.head);
  const bool one = phrases_.is(own.head, U"one");
  if (!(one || (common(phrase) && !phrases_.plural(own.head))) || own.owner >= 0 ||
      !phrases_.is_verb(verb) || (own.start && !phrases_.is(own.start - 1, U",")) ||
      (dep != Dep::kNpadvmod && dep != Dep::kAdvcl && dep != Dep::kAppos && dep != Dep::kAttr &&
       dep != Dep::kOprd && dep != Dep::kDep) ||
      (own.start && !phrases_.is(verb, U"born"))) {
    return -1;
  }
  const int subject = tree_subject(verb);
  if (subject < 0 || !named(subject)) return -1;
  const bool person = phrases_.thing(own.head) == Thing::kPer;
  const bool fits = one || (person == is_person(subject) && (person || dep != Dep::kNpadvmod));
  return fits && phrases_.thing(own.head) != Thing::kTime ? subject : -1;
}

int Finder::holder_of(int phrase) const {
  const NounPhrase& own = all_[phrase];
  if (own.owner >= 0) return named(meant(own.owner)) ? meant(own.owner) : -1;
  for (const int child : own.children) {
    const NounPhrase& other = all_[child];
    if (other.link == NounPhrase::kPreposition && phrases_.is(other.preposition[0], U"of") &&
        named(meant(child))) {
      return meant(child);
    }
  }
  return -1;
}

void Finder::read_nominal(int phrase) {
  triple_ = nullptr;
  claim_ = {};
  claim_.confidence = kNominalConfidence;
  others_.clear();
  const NounPhrase& own = all_[phrase];
  if (own.same >= 0 && own.link != NounPhrase::kConjunct && !predicates_.has(phrase)) {
    const Relation being{"is"};
    const bool of = all_[own.same].parent == phrase && !all_[own.same].preposition.empty();
    if ((own.sort == NounPhrase::kAmount || of) && phrases_.plural(own.head)) {
      // "Three singles: A, B and C" and "the towns of A and B" have their edges from their verb.
    } else if (phrases_.plural(own.head)) {
      each_conjunct(own.same, [&](int one) { reach_plural(one, phrase); });
    } else if (own.same < phrase) {
      reach(own.same, being, phrase, true);
    } else {
      reach_one(own.same, being, phrase, true, 0);
    }
  }
  if (held_.has(phrase)) read_held(phrase);
  if (own.link != NounPhrase::kInside) read_base(phrase);
  if (own.sort != NounPhrase::kName) return;
  if (own.owner >= 0 && named(meant(own.owner))) add(meant(own.owner), {"has"}, phrase);

  for (const int child : own.children) read_beside_name(phrase, child);
  // Other names and honours may stand before the bracket.
  int next = own.last + 1;
  next += next < phrases_.size() && phrases_.token(next).spelling == kQuote;
  const auto passed = [&](int word) {
    return phrases_.token(word).spelling != kOpening && !phrases_.is_verb(word) &&
           (phrases_.is_mark(word) || phrases_.token(word).shape != kLowerCase || is(word, kBirth));
  };
  while (own.start == 0 && next < phrases_.size() && passed(next)) ++next;
  // The first bracket may give only how the name is said.
  for (int tries = 0; tries < 2 && next < phrases_.size() && next > dated_ &&
                      phrases_.token(next).spelling == kOpening;
       ++tries) {
    next = read_dates(phrase, dated_ = next) + 1;
    if (own.start == 0) read_other_names(phrase, dated_, next - 1);
  }
}

void Finder::read_base(int phrase) {
  constexpr TextView kEnding = U"-based";
  const NounPhrase& own = all_[phrase];
  const int subject = meant(phrase), last = own.sort == NounPhrase::kName ? own.first : own.head;
  if (own.start >= last || !named(subject)) return;
  const Name type = entities_[entity(subject)].type();
  if (type != Name::kPer && type != Name::kOrg) return;
  for (int word = own.start; word < last; ++word) {
    const TextView text = sentence_.text_of(word);
    if (!unicode::has(text[0], unicode::kUpper) || text.size() <= kEnding.size() ||
        text.substr(text.size() - kEnding.size()) != kEnding) {
      continue;
    }
    int first = word;
    while (first > own.start && sentence_.words[first - 1].name == Name::kLoc) --first;
    Entity place{Entity::kName, text_of(sentence_, first, word), entities_.sentence()};
    place.label.resize(place.label.size() - kEnding.size());
    place.mentions = 1, place.vote(Name::kLoc) = 1;
    const size_t before = edges_.size();
    add(subject, {"is based in"}, phrase, entities_.add(std::move(place)));
    if (edges_.size() == before) continue;
    const int64_t end = sentence_.span_of(word).end - static_cast<int64_t>(kEnding.size());
    edges_.back().object_span = {sentence_.span_of(first).start, end};
  }
}

void Finder::reach_plural(int name, int noun) {
  if (!named(name)) return;
  const int same = all_[noun].same;
  all_[noun].same = name;
  reach_one(name, {"is among"}, noun, true, 0);
  all_[noun].same = same;
}

void Finder::read_held(int phrase) {
  const NounPhrase& own = all_[phrase];
  const size_t before = edges_.size();
  claim_.filler = true;
  if (const int holder = holder_of(phrase); holder >= 0) add(holder, {"has"}, phrase);
  for (const int name : own.modifiers) {
    if (all_[name].sort == NounPhrase::kName && !is_group(name)) add(name, {"has"}, phrase);
  }
  claim_.filler = false;
  for (const int child : own.children) {
    const NounPhrase& other = all_[child];
    if (!named(meant(child)) || meant(child) == holder_of(phrase)) continue;
    if (other.link == NounPhrase::kPreposition && !phrases_.is_mark(other.preposition[0] - 1)) {
      reach(phrase, with({phrases_.plural(own.head) ? "are" : "is"}, other.preposition), child,
            false);
    } else if (other.link == NounPhrase::kExample) {
      reach(phrase, {"include"}, child, false);
    }
  }
  if (edges_.size() > before && entity(phrase) >= 0)
    entities_[entity(phrase)].kind = Entity::kLocal;
}

void Finder::read_owned(int phrase) {
  const NounPhrase& own = all_[phrase];
  if (!common(phrase) || own.same >= 0 || own.owner < 0 || !named(meant(own.owner)) ||
      phrases_.thing(own.head) == Thing::kPer) {
    return;
  }
  const int owner = meant(own.owner);
  gleaning_ = true;
  for (const int child : own.children) {
    const Few& preposition = all_[child].preposition;
    if (preposition.empty() || phrases_.is_mark(preposition[0] - 1)) continue;
    reach(owner,
          with(with_noun({}, phrase) + (phrases_.plural(own.head) ? "were" : "was"), preposition),
          child, false, kDeepest);
  }
  gleaning_ = false;
}

void Finder::read_beside_name(int phrase, int child) {
  const NounPhrase& other = all_[child];
  const Name type = phrases_.type(phrase), other_type = phrases_.type(meant(child));
  if (other.link == NounPhrase::kContainer) {
    add(phrase, {"is in"}, child);
    Entity& place = entities_[entity(phrase)];
    if (place.within || type != Name::kLoc || entity(phrase) == entity(child)) return;
    place.within = text_of(sentence_, other.first, other.last);
    for (int outer = child; outer >= 0; outer = linked(outer, NounPhrase::kContainer)) {
      if (all_[outer].start != all_[all_[outer].parent].last + 2) break;  // after a bracket
      place.names.push_back(text_of(sentence_, all_[phrase].first, all_[outer].last));
    }
  } else if (other.link == NounPhrase::kPreposition && other.sort == NounPhrase::kDate) {
    // "The Smith Act of 1940"
    const bool dated = type == Name::kEvent || type == Name::kWork || type == Name::kMisc;
    if (dated && phrases_.is(other.preposition[0], U"of")) add(phrase, {"is from"}, child);
  } else if (other.link == NounPhrase::kPreposition && other.preposition.size() == 1 &&
             all_[meant(child)].sort == NounPhrase::kName && !is_group(phrase)) {
    const int word = other.preposition[0];
    const bool placed = is(word, kLocating) && other_type == Name::kLoc && type != Name::kPer &&
                        type != Name::kWork && type != Name::kProduct;
    // In "a translation by Roe of Faust", the title is not Roe's.
    const bool thing = other_type == Name::kWork || other_type == Name::kMisc;
    if (placed || (is(word, kRelating) && !(type == Name::kPer && thing))) {
      add(phrase, with({"is"}, other.preposition), meant(child));
    }
  }
}

void Finder::read_other_names(int phrase, int bracket, int close) {
  for (int word = bracket + 2; word < close; ++word) {
    const int other = phrases_.at(word);
    if (other < 0 || all_[other].start != word || all_[other].sort != NounPhrase::kName) continue;
    if (phrases_.is(word - 1, U"born") && is_person(other)) add(phrase, {"was born"}, other);
    const int before = word - 1 - (phrases_.token(word - 1).spelling == kQuote);
    const bool language = phrases_.is(before, U":") && is_capitalised(phrases_.token(before - 1));
    const int after = all_[other].last + 1;
    if ((language || is(before, kAlso)) && after <= close && after < phrases_.size() &&
        phrases_.is_mark(after) && !phrases_.is(after, U":")) {
      add(phrase, {phrases_.is(before, U"formerly") ? "was called" : "is also called"}, other);
    }
  }
}

int Finder::read_dates(int phrase, int bracket) {
  Few dates;
  bool born = false, dash = false;  // "died" does for the dash
  int places[2] = {-1, -1};         // of birth and of death
  int word = bracket + 1;
  for (int depth = 1; word < phrases_.size(); ++word) {
    const int spelling = phrases_.token(word).spelling, at = phrases_.at(word);
    if (!(depth += (spelling == kOpening) - (spelling == kClosing))) break;
    if (at >= 0 && all_[at].sort == NounPhrase::kDate && all_[at].last == word) dates.push_back(at);
    born |= dates.empty() && is(word, kBirth);
    const bool place = at >= 0 && all_[at].start == word && phrases_.type(at) == Name::kLoc &&
                       all_[at].link != NounPhrase::kContainer;
    if (place && (phrases_.is(word - 1, U"in") || phrases_.is(word - 1, U",") ||
                  phrases_.is_dash(word - 1) || word == bracket + 1 ||
                  (!dates.empty() && all_[dates.back()].last == word - 1))) {
      if (places[dash] < 0) places[dash] = at;
    }
    dash |= dates.size() == 1 && (phrases_.is_dash(word) || is(word, kDeath));
  }
  if (dates.empty() || entity(phrase) < 0) return word;
  const int last = all_[dates.back()].last;
  if (const size_t cut = phrases_.dash_between_years(last); cut && is_person(phrase)) {
    const TextView years = sentence_.text_of(last);
    for (const bool death : {false, true}) {
      Entity year = entities_[entity(dates.back())];
      year.label = unicode::utf8(death ? years.substr(cut + 1) : years.substr(0, cut));
      claim_.time = year.label;
      add(phrase, {death ? "died in" : "was born in"}, dates.back(),
          entities_.add(std::move(year)));
    }
    claim_.time.reset();
    return word;
  }
  const auto state = [&](const char* relation, int date) {
    claim_.time = entities_[entity(date)].label;
    add(phrase, Relation{relation} + (is_day(date) ? "on" : "in"), date);
  };
  // Of the living, one date is the day of birth.
  born |= dates.size() == 1 && !dash && is_day(dates[0]) && is_person(phrase) &&
          word + 1 < phrases_.size() && phrases_.is(word + 1, U"is");
  if (!is_person(phrase) && !born) {
    if (dates.size() == 1 && word == bracket + 2 &&
        entities_[entity(phrase)].type() == Name::kWork) {
      state("came out", dates[0]);
    }
  } else if (born || (dash && dates.size() == 2)) {
    state("was born", dates[0]);
    if (dash && dates.size() == 2) state("died", dates[1]);
    claim_.time.reset();
    if (places[0] >= 0) add(phrase, {"was born in"}, places[0]);
    if (places[1] >= 0 && dates.size() == 2) add(phrase, {"died in"}, places[1]);
  }
  claim_.time.reset();
  return word;
}

}  // namespace ielm::graph
