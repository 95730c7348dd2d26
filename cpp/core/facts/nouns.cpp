// A common noun's slots: who it is said of, its owner, and its prepositions.
#include <algorithm>

#include "core/facts/frames.h"
#include "core/facts/stance.h"

namespace ielm::facts {
namespace {

constexpr int kMostModifiers = 2;

// What such a verb's object is, its subject has or does: "has a capital", "made an acquisition".
const WordSet kLightVerbs(
    U"have has had having make makes made complete completes completed completing close closed "
    U"conclude concluded finalize finalized report reports reported finalise finalised maintain "
    U"maintains maintained");

// A minister, or a director "of Public Relations", is not of an organisation, whatever the tags
// say.
bool has_portfolio(const Tree& tree, int noun, const std::vector<Filler>& fillers) {
  static const WordSet kOffices(U"minister secretary");
  static const WordSet kFields(
      U"finance treasury accounting marketing sales operations relations affairs issues resources "
      U"analysis strategy policy planning development engineering compliance programs");
  const int of = tree.child(noun, Dep::kPrep), name = tree.filler_at(tree.child(of, Dep::kPobj));
  return tree.is(noun, kOffices) ||
         (name >= 0 && fillers[name].first == of + 1 && tree.is(fillers[name].last, kFields));
}

// Whether a name beside a noun can be what that stands for. In "GSA, all branches of the army" it
// is another item of a list, and in "the crisis (Allison, 1971)" a source.
bool may_stand_beside(const Tree& tree, int noun, int name) {
  if (tree.name(name) == Name::kNone) return true;
  const Word& word = tree.sentence().words[noun];
  if (word.plural && name < noun && tree.dep(noun) == Dep::kAppos) {
    return tree.dep(name) == Dep::kConj || tree.child(name, Dep::kConj) >= 0;
  }
  return !(name > noun && tree.is(noun + 1, U"(") && tree.name(name) == Name::kPer &&
           word.kind != Thing::kPer);
}

// With such a word, the noun alone is not true of its holder.
bool is_privative(const Tree& tree, int word) {
  static const WordSet kLesser(U"vice deputy assistant associate under step shadow honorary");
  return tree.is(word, kLesser) || tree.is(word, kUnrealised);
}

}  // namespace

bool Frames::modifies(int word, int noun) const {
  const Dep dep = tree_.dep(word);
  return word >= 0 && tree_.node_of(word) == word && tree_.name(word) == Name::kNone &&
         (dep == Dep::kCompound || dep == Dep::kAmod || dep == Dep::kNmod) &&
         (tree_.head(word) > word && tree_.head(word) <= std::max(noun, tree_.head(noun)));
}

// A title before a name leaves the words before it on the name.
void Frames::add_owners(int noun, Slots& slots) {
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

void Frames::read_noun(int noun) {
  const int above = tree_.head(noun);
  // A term that is being defined says nothing: the Holt Division ("Holt Unit").
  const bool term = noun + 2 < tree_.size() && sentence_.tokens[noun + 1].spelling == kQuote &&
                    sentence_.tokens[noun + 2].spelling == kClosing;
  if (term || tree_.is_denied(noun) ||
      (modifies(noun, above) && tree_.is_noun(above) && tree_.dep(noun) == Dep::kCompound)) {
    return;
  }
  Controller holder = tree_.holder_of(noun);
  if (holder.node < 0) holder.node = name_for(noun);
  if (holder.verb < 0 && !may_stand_beside(tree_, noun, holder.node)) holder.node = -1;
  Slots slots;
  passive_ = false;
  if (holder.verb >= 0 || (holder.node > noun && sentence_.words[noun].plural)) {
    fill("H", holder.node, slots, holder.verb);
  } else {
    fill_one("H", holder.node, slots);
  }
  if (holder.verb >= 0 && lacks_subject(holder.verb))
    fill_with_topic("H", noun, slots, holder.verb);
  const size_t holders = slots.size();
  add_owners(noun, slots);
  add_prepositions(noun, slots);
  // "King Harald of Norway"
  if (holder.node == above && above > noun && tree_.name(above) == Name::kPer &&
      slots.size() == holders) {
    const int of = tree_.child(above, Dep::kPrep);
    if (tree_.is(of, U"of")) fill("of", tree_.child(of, Dep::kPobj), slots);
  }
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

  if (slots.size() < 2) return;
  // The longest first, down to the noun alone.
  int first = noun;
  while (noun - first < kMostModifiers && modifies(first - 1, noun)) --first;
  for (const int child : tree_.children(noun)) {
    if (child < first && is_privative(tree_, child)) return;
  }
  std::vector<std::pair<std::string, bool>> keys;
  for (int start = first; start <= noun; ++start) {
    std::string words = lemma(start);
    for (int word = start + 1; word <= noun; ++word) words += ' ' + lemma(word);
    keys.emplace_back(std::move(words), start > first && tree_.is_noun(start - 1));
    if (is_privative(tree_, start)) break;
  }
  if (holders && !has_portfolio(tree_, noun, fillers_) && vocabulary_.titles.count(lemma(noun)) &&
      (!is_privative(tree_, first) || tree_.is(first, kRanks))) {
    keys.emplace_back("TITLE", false);
  }
  const bool happened = slots.size() < holders + 2 || took_place(tree_, noun);
  for (size_t one = 0; one < slots.size(); ++one) {
    for (size_t other = one + 1; other < slots.size(); ++other) {
      const Slot &a = slots[one], &b = slots[other];
      // Between two other slots the noun may be an event, which a clause can deny.
      const int stance = one < holders && b.name != "T" ? std::max(a.verb, b.verb) : verb;
      if (one >= holders && !happened) continue;
      for (const auto& [words, loose] : keys) {
        // "40 sales employees" are not all of them.
        if (!loose || (a.name != "N" && b.name != "N")) state(words, a, b, stance, loose);
      }
    }
  }
}

// What a noun's clause adds: "Oslo has a mayor", "its seat is in Oslo", "is a star in the group".
void Frames::add_clause(int noun, int verb, Slots& slots) {
  int item = noun;
  while (tree_.dep(item) == Dep::kConj && tree_.head(item) >= 0) item = tree_.head(item);
  const int above = tree_.head(item);
  const Dep dep = tree_.dep(item);
  if ((dep == Dep::kNsubj && tree_.is_copula(above)) || dep == Dep::kNsubjpass) {
    passive_ = false;
    const size_t before = slots.size();
    if (tree_.is_verb(above)) add_prepositions(above, slots);
    for (size_t index = before; index < slots.size(); ++index) {
      slots[index].verb = above;
      if (slots[index].name == "S") slots[index].name = "by";
    }
  }
  const auto owns = [](const Slot& slot) { return slot.name == "P"; };
  const auto of = [](const Slot& slot) { return slot.name == "of"; };
  // In an article on a town, "The population is 900" and "The mayor is Ada" are about that town.
  const int own = tree_.filler_at(noun);
  if ((dep == Dep::kNsubj || dep == Dep::kNsubjpass) && tree_.head(above) < 0 && !slots.empty() &&
      context_.is_article() && tree_.is(tree_.child(noun, Dep::kDet), U"the") && own >= 0 &&
      !fillers_[own].resolved && tree_.child(noun, Dep::kPrep) < 0 &&
      tree_.child(noun, Dep::kRelcl) < 0 && std::none_of(slots.begin(), slots.end(), owns)) {
    fill_with_topic("P", noun, slots, above);
  }
  const size_t size = slots.size();
  if (verb < 0) return;
  if (dep == Dep::kDobj && tree_.is(above, kLightVerbs)) {
    if (std::none_of(slots.begin(), slots.end(), owns)) {
      fill("P", tree_.subject_of(verb).node, slots, verb);
    }
    add_prepositions(verb, slots);
  } else if (dep == Dep::kPobj && size) {
    // A film "with music by" has that music. One "twinned with the town of" has no town.
    const bool with =
        tree_.is(above, U"with") && std::none_of(slots.begin(), slots.end(), owns) &&
        !(tree_.is(noun, kPlaces) && tree_.is(tree_.child(noun, Dep::kDet), U"the")) &&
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
void Frames::read_class(int noun, const Slots& holders, const Slots& slots) {
  const int verb = holders[0].verb;
  int first = noun;
  while (noun - first < 8 && first &&
         (modifies(first - 1, noun) || sentence_.words[first].phrase == Phrase::kInside)) {
    if (is_privative(tree_, --first) && !tree_.is(first, kRanks)) return;
  }
  Slots said;
  if (const int title = add_title(tree_, noun, fillers_); title >= 0) {
    said.push_back({"O", title});
  }
  const bool place = tree_.is(noun, kPlaces);
  for (const Slot& slot : slots) {
    if (place && (slot.name == "of" || slot.name == "P") &&
        fillers_[slot.filler].type == Name::kLoc &&
        name_for(noun) != tree_.node_of(fillers_[slot.filler])) {
      said.push_back({"in", slot.filler});
    }
    if (slot.name[0] >= 'a' ? slot.name != "of" : slot.name == "M") said.push_back(slot);
  }
  for (const Slot& holder : holders) {
    for (const Slot& slot : said) state("be", {"I", holder.filler}, slot, verb, slot.name != "O");
  }
  for (const int child : tree_.children(noun)) {
    if (tree_.dep(child) == Dep::kAmod)
      add_age(child, tree_.node_of(fillers_[holders[0].filler]), verb);
  }
  if (!heads_.values) return;
  const size_t before = out_.size();
  for (int start = first; start < noun; ++start) {
    for (int last = std::min(start + 2, noun - 1); last >= start; --last) {
      std::string words = '=' + lemma(start);
      for (int word = start + 1; word <= last; ++word) words += ' ' + lemma(word);
      if (tree_.pos(last) == Pos::kVerb || !heads_.words.count(words)) continue;
      state(words, holders, {{"M", add(words_as(sentence_, start, last, kMember))}}, verb);
      start = last;
      break;
    }
  }
  if (out_.size() > before || !heads_.words.count("=")) return;
  for (first = noun; modifies(first - 1, noun) && tree_.pos(first - 1) == Pos::kNoun &&
                     !is_capitalised(sentence_.tokens[first - 1]);) {
    --first;
  }
  if (first < noun)
    state("=", holders, {{"M", add(words_as(sentence_, first, noun - 1, kMember))}}, verb);
}

}  // namespace ielm::facts
