// What the dependency tree says of a triple, and of the verbs that have none.
#include "core/graph/finder.h"

namespace ielm::graph {
namespace {

constexpr int kLongestGleaned = 120, kImpliedWas = 3;
static_assert(std::string_view(kImpliedForms[kImpliedWas]) == "was _");
const WordSet kDirections(
    U"north south east west northeast northwest southeast southwest north-east north-west "
    U"south-east south-west");
const WordSet kImplying(U"went began started continued managed");
const WordSet kSequence(U"after before since upon while");
const WordSet kLying(U"is are lies lie located situated");
const WordSet kDoubting(
    U"if unless whether may might could would should must will shall can according allegedly "
    U"reportedly");

}  // namespace

bool Finder::tree_has_subject(const Triple& triple, int phrase) const {
  int verb = triple.anchor;
  for (int steps = 0; steps < 6; ++steps, verb = phrases_.head(verb)) {
    const Dep dep = phrases_.dep(verb);
    int subject = -1, object = -1;
    for (int word = 0; word < phrases_.size(); ++word) {
      if (word == verb || phrases_.head(word) != verb) continue;
      const Dep own = phrases_.dep(word);
      if (own == Dep::kNsubj || own == Dep::kNsubjpass) subject = word;
      if (own == Dep::kDobj) object = word;
    }
    if (steps && object >= 0 && is_in_list(object, phrase)) return true;  // "asked her to go"
    if (subject >= 0 && is_in_list(subject, phrase)) return true;
    if (subject >= 0 && !is(subject, kRelatives)) return false;
    if (dep == Dep::kRelcl || dep == Dep::kAcl || dep == Dep::kAmod || dep == Dep::kAppos) {
      // A participle that the tree hangs on a verb has lost its noun.
      return is_in_list(phrases_.head(verb), phrase) ||
             (dep == Dep::kAcl && !steps && phrases_.is_verb(phrases_.head(verb)) &&
              all_[phrase].last + 1 == verb && named(phrase));
    }
    if (phrases_.head(verb) == verb) break;
  }
  return true;  // the tree has no view
}

bool Finder::is_in_list(int word, int phrase) const {
  const auto first_of = [&](int own) {
    for (int steps = 0; steps < 100 && all_[own].parent >= 0; ++steps, own = all_[own].parent) {
      if (all_[own].link == NounPhrase::kPreposition) break;
    }
    return own;
  };
  const int other = phrases_.at(word);
  return other >= 0 && (first_of(other) == first_of(phrase) || meant(other) == meant(phrase) ||
                        (entity(other) >= 0 && entity(other) == entity(phrase)));
}

bool Finder::tree_has_argument(int phrase) const {
  const auto among = [](const Words& words, int word) {
    return std::count(words.begin(), words.end(), word) > 0;
  };
  int word = all_[phrase].head;
  for (int steps = 0; steps < 16 && phrases_.head(word) != word; ++steps) {
    word = phrases_.head(word);
    if (word == triple_->anchor) return true;
    if (!phrases_.is_verb(word)) continue;
    if (among(triple_->relation.words, word)) return true;
    if (inside_[word]) continue;
    // Verbs in a list may share an argument, and a participle has its noun's.
    const int anchor = triple_->anchor;
    const bool shared =
        (phrases_.dep(word) == Dep::kConj && phrases_.head(word) == anchor && word - anchor <= 3) ||
        (phrases_.dep(anchor) == Dep::kConj && phrases_.head(anchor) == word &&
         all_[phrase].last < word);
    return shared;
  }
  // A noun that the tree hangs on nothing speaks for neither side.
  return phrases_.head(word) == word && among(triple_->object.words, word) &&
         !phrases_.is_verb(word);
}

bool Finder::takes_place(int word) const {
  const int above = phrases_.head(word);
  switch (phrases_.dep(word)) {
    case Dep::kXcomp:
      return is(above, kImplying) && word - above <= 3;
    case Dep::kPcomp:
      return is(above, kSequence) && phrases_.is_verb(phrases_.head(above));
    default:
      return phrases_.dep(word) == Dep::kPrep && is(word, kSequence);
  }
}

int Finder::tree_subject(int verb) const {
  for (int steps = 0; steps < 6; ++steps, verb = phrases_.head(verb)) {
    for (int word = 0; word < phrases_.size(); ++word) {
      const Dep own = phrases_.dep(word);
      if (phrases_.head(word) == verb && (own == Dep::kNsubj || own == Dep::kNsubjpass) &&
          !is(word, kRelatives)) {
        return phrases_.at(word);
      }
    }
    const Dep dep = phrases_.dep(verb);
    if (dep == Dep::kRelcl || dep == Dep::kAcl) return phrases_.at(phrases_.head(verb));
    // A title that opens its sentence is the subject, whatever the parse made of its words.
    const int opening = verb ? phrases_.at(verb - 1) : -1;
    if (phrases_.head(verb) == verb && opening >= 0 && all_[opening].start == 0 && named(opening))
      return opening;
    if (dep != Dep::kConj && dep != Dep::kAdvcl && !takes_place(verb)) break;
  }
  return -1;
}

Words Finder::subtree(int top) const {
  Words words;
  for (int word = 0; word < phrases_.size(); ++word) {
    int up = word;
    for (int steps = 0; steps < 32 && up != top && phrases_.head(up) != up; ++steps)
      up = phrases_.head(up);
    if (up == top) words.push_back(word);
  }
  return words;
}

bool Finder::is_plain(int verb) const {
  for (int steps = 0; steps < 6; ++steps, verb = phrases_.head(verb)) {
    const Word& own = sentence_.words[verb];
    if (own.role == kAnchor && (own.negated || own.modality != kAsserted)) return false;
    if (phrases_.head(verb) == verb) break;
    const bool embedded = own.dep == Dep::kCcomp || own.dep == Dep::kXcomp ||
                          own.dep == Dep::kCsubj || own.dep == Dep::kPcomp;
    if (embedded && !takes_place(verb)) return false;
  }
  const auto hedged = [](const Triple& other) {
    return other.negated || other.modality != kAsserted || !other.attribution.empty();
  };
  const auto doubts = [](const Token& token) {
    return token.spelling == kNegator || token.spelling == kQuestionMark ||
           (kDoubting.has(token) &&
            (token.shape == kLowerCase || token.form != form_number(U"may")));
  };
  return std::none_of(sentence_.triples.begin(), sentence_.triples.end(), hedged) &&
         std::none_of(sentence_.tokens.begin(), sentence_.tokens.end(), doubts);
}

bool Finder::leaves_a_name(int verb) const {
  for (int phrase = 0; phrase < count(); ++phrase) {
    if (all_[phrase].sort != NounPhrase::kDate && !named(phrase)) continue;
    const int64_t start = span(phrase).start;
    const auto reaches = [&](const Edge& edge) {
      return edge.object_span.start == start || edge.subject_span.start == start;
    };
    if (std::any_of(edges_.begin(), edges_.end(), reaches)) continue;
    int word = phrases_.head(all_[phrase].head);
    for (int steps = 0; steps < 16 && (!phrases_.is_verb(word) || phrases_.at(word) >= 0); ++steps)
      word = phrases_.head(word);
    if (word == verb) return true;
  }
  return false;
}

void Finder::read_bearing(int phrase) {
  const NounPhrase& own = all_[phrase];
  const int direction = own.start - 2;
  if (direction < 0 || !phrases_.is(direction + 1, U"of") || !is(direction, kDirections) ||
      phrases_.token(direction).shape != kLowerCase || !named(meant(phrase)) ||
      (direction > 1 && phrases_.is(direction - 1, U"the") && !phrases_.is(direction - 2, U"to"))) {
    return;
  }
  int verb = direction;
  for (int steps = 0; steps < 12 && !phrases_.is_verb(verb); ++steps) verb = phrases_.head(verb);
  const int subject = is(verb, kLying) ? tree_subject(verb) : -1;
  if (subject < 0 || !is_plain(verb)) return;
  triple_ = nullptr, claim_ = {}, others_.clear();
  claim_.confidence = kGleanedConfidence;
  gleaning_ = true;
  add(meant(subject), with({"is"}, {direction, direction + 1}), meant(phrase));
}

void Finder::read_from_tree(int verb) {
  if (!phrases_.is_verb(verb) || phrases_.at(verb) >= 0 || phrases_.size() > kLongestGleaned)
    return;
  const Dep dep = phrases_.dep(verb);
  if (dep == Dep::kAux || dep == Dep::kAuxpass || !leaves_a_name(verb)) return;
  const int subject = tree_subject(verb);
  if (subject < 0 || !named(meant(subject)) || !is_plain(verb)) return;
  // A purpose may not be reached, and the tree is least sure of a clause far from its noun.
  if (const int aux = phrases_.child(verb, Dep::kAux);
      aux >= 0 && phrases_.is(aux, U"to") && !takes_place(verb))
    return;
  for (int word = all_[subject].last + 1; word < verb; ++word) {
    const int between = phrases_.at(word);
    if ((dep == Dep::kAcl || dep == Dep::kRelcl) && between >= 0 &&
        all_[between].sort != NounPhrase::kPronoun)
      return;
  }
  Triple triple{};
  RenderedTriple rendered;
  triple.anchor = verb, triple.confidence = kGleanedConfidence;
  const Few named_by = range(all_[subject].start, all_[subject].last);
  triple.subject.words.assign(named_by.begin(), named_by.end());
  bool helped = false, passive = false;
  if (dep == Dep::kXcomp) {
    triple.relation.words.push_back(phrases_.head(verb));
    if (const int particle = phrases_.child(phrases_.head(verb), Dep::kPrt); particle >= 0)
      triple.relation.words.push_back(particle);
  }
  for (int word = 0; word < phrases_.size(); ++word) {
    // The second "in" of "served in Oslo and in Bergen" is the verb's as well.
    const int first = phrases_.pos(word) == Pos::kAdp ? phrases_.first_conjunct(word) : word;
    const Dep own = phrases_.dep(first);
    if (word != verb && phrases_.head(first) != verb) continue;
    if (word == verb || own == Dep::kAux || own == Dep::kAuxpass || own == Dep::kPrt) {
      triple.relation.words.push_back(word);
      helped |= word < verb;
    } else if ((own == Dep::kDobj || own == Dep::kAttr || own == Dep::kOprd) &&
               triple.object.words.empty()) {
      triple.object = {subtree(word), kObject};
    } else if (own == Dep::kPrep || own == Dep::kAgent ||
               (own == Dep::kConj && phrases_.pos(word) == Pos::kAdp) ||
               (own == Dep::kNpadvmod && sentence_.words[word].name == Name::kDate)) {
      triple.qualifiers.push_back({subtree(word), kOther});
      rendered.qualifiers.push_back(render(sentence_, triple.qualifiers.back().words));
      passive |= own == Dep::kAgent;
    }
  }
  rendered.object = render(sentence_, triple.object.words);
  if (phrases_.pos(verb) == Pos::kAux && triple.object.words.empty()) return;
  const TextView form = sentence_.text_of(verb);
  const bool ongoing = form.size() > 4 && form.substr(form.size() - 3) == U"ing";
  if (!helped && ongoing && dep == Dep::kAdvcl) return;  // whose it is, the tree cannot say
  if (!helped && (dep == Dep::kAcl || passive) && !ongoing) triple.implied = kImpliedWas;
  gleaning_ = true;
  read(triple, rendered);
  triple_ = nullptr;
}

}  // namespace ielm::graph
