// Which entity a triple is of.
#include "core/graph/finder.h"

namespace ielm::graph {
namespace {

constexpr size_t kLeadSentences = 12;
const WordSet kIncluding(U"include included");
const WordSet kMaking(U"filming shooting recording production construction development");
const WordSet kPhases(U"began started commenced continued resumed ended");

}  // namespace

int Finder::subject_of(const Triple& triple) {
  mark(triple.subject.words);
  if (triple.subject.clause) return -1;
  for (const int word : triple.subject.words) {
    if (is(word, kRelatives) && triple.subject.words.size() == 1) {
      for (int up = triple.anchor, steps = 0; steps < 4; up = phrases_.head(up), ++steps) {
        if (phrases_.dep(up) == Dep::kRelcl) return phrases_.at(phrases_.head(up));
      }
      return -1;
    }
    if (const int phrase = phrase_at(word); phrase >= 0 && !only_modifies(phrase)) return phrase;
    if (phrases_.at(word) < 0 && (phrases_.is_verb(word) || phrases_.pos(word) == Pos::kSconj)) {
      break;
    }
  }
  return -1;
}

// "Its editor is Roe" and "the capital of Peru lies on the coast" are facts of the journal and of
// Peru. "Roe's father" is a thing of his own.
std::optional<int> Finder::whole_of(int subject, int object, bool copula) const {
  if (!common(subject)) return {};
  const NounPhrase& own = all_[subject];
  int holder = holder_of(subject);
  // "The largest town in Kent is Dover", "museums in Oslo include"
  if (holder < 0 && own.children.size() == 1 && named(meant(own.children[0]))) {
    const bool names = copula && object >= 0 && named(object) && phrases_.is(own.start, U"the") &&
                       phrases_.is(own.last + 1, U"in");
    const bool lists = is(triple_->anchor, kIncluding) && is(own.last + 1, kLocating) &&
                       all_[own.children[0]].children.empty();
    if (names || lists) holder = meant(own.children[0]);
  }
  if (holder < 0) {
    if (!is_attribute(subject, object, copula)) return {};
    return -1;
  }
  if (copula && object >= 0 && !common(object) && all_[object].start == triple_->anchor + 1)
    return holder;
  const auto is_holder = [&](int child) {
    return meant(child) == holder && next_conjunct(child) < 0;
  };
  const Thing kind = phrases_.thing(own.head);
  const bool one = !phrases_.plural(own.head) && kind != Thing::kOther && kind != Thing::kEvent;
  if ((one && !copula) || (kind == Thing::kPer && own.owner >= 0) ||
      !std::all_of(own.children.begin(), own.children.end(), is_holder)) {
    return {};
  }
  return holder;
}

bool Finder::is_attribute(int subject, int object, bool copula) const {
  const NounPhrase& own = all_[subject];
  const int topic = entities_.present_topic();
  if (topic < 0 || entity(subject) < 0 || entity(subject) == topic) return false;
  const bool person = entities_[topic].type() == Name::kPer;
  // "Other novels include", and "Notable pupils include"
  if (is(triple_->anchor, kIncluding) && phrases_.plural(own.head) && own.children.empty() &&
      own.modifiers.empty() && own.owner < 0 && phrases_.pos(own.start) == Pos::kAdj &&
      (!person || phrases_.thing(own.head) == Thing::kWork) && object >= 0 &&
      named(meant(object))) {
    return true;
  }
  if (person) return false;
  // "Filming began in Oslo"
  if (own.head == 0 && own.children.empty() && is(0, kMaking) && is(triple_->anchor, kPhases))
    return true;
  const auto restricts = [&](int child) {
    return all_[child].link == NounPhrase::kPreposition && all_[child].sort != NounPhrase::kDate;
  };
  if (!phrases_.is(own.start, U"the") || !own.modifiers.empty() || own.same >= 0 ||
      own.head - own.first > 3 || own.owner >= 0 ||
      std::any_of(own.children.begin(), own.children.end(), restricts)) {
    return false;
  }
  if (copula && object >= 0 && all_[object].sort >= NounPhrase::kName) return true;
  // An article opens with its topic's parts, as things that need no introduction.
  Entity& part = entities_[entity(subject)];
  const bool people = phrases_.thing(own.head) == Thing::kPer && phrases_.plural(own.head);
  part.of_topic |= part.mentions == 1 && part.sentence < kLeadSentences && !people &&
                   phrases_.head(triple_->anchor) == triple_->anchor;
  return part.of_topic;
}

}  // namespace ielm::graph
