// The edges of a triple: one for each argument of its verb.
#include "core/graph/finder.h"

namespace ielm::graph {
namespace {

constexpr double kSure = 0.75;  // such a triple's subject and object stand, whatever the tree says

const WordSet kBe(U"is are was were be been being am 's 're 'm");
// Their past tense is their participle too.
const WordSet kMaking(
    U"founded co-founded established formed created built opened launched released published "
    U"recorded produced developed designed introduced");
const WordSet kAfterNouns(U"of like than");
const WordSet kLinking(U"become becomes became remain remains remained");

}  // namespace

int Finder::phrase_at(int word) const {
  int phrase = phrases_.at(word);
  if (phrase >= 0 && !inside_[all_[phrase].head]) {
    const NounPhrase& whole = all_[phrase];  // the slot may be its title alone
    if (whole.title >= 0 && inside_[all_[whole.title].head]) return whole.title;
    if (whole.sort != NounPhrase::kName || word < whole.first) phrase = -1;
  }
  return phrase;
}

void Finder::read(const Triple& triple, const RenderedTriple& rendered) {
  const std::string_view form = kImpliedForms[triple.implied];
  if (form.find("born") != form.npos || form.find("died") != form.npos) return;
  const bool verbless = triple.relation.words.empty();
  if (phrases_.in_name(triple.anchor)) return;
  const auto verbal = [&](int word) { return phrases_.is_verb(word); };
  const Words& said = triple.relation.words;
  if (!triple.implied && triple.confidence < kSure &&
      std::none_of(said.begin(), said.end(), verbal))
    return;
  if (verbless) return;  // `read_nominal` reads phrases
  triple_ = &triple;
  claim_ = {};
  claim_.confidence = triple.confidence;
  claim_.negated = triple.negated, claim_.modality = triple.modality;
  claim_.attribution = rendered.attribution;
  others_.clear();
  if (triple.object.label == kTime) claim_.time = rendered.object.text;
  for (size_t index = 0; index < triple.qualifiers.size(); ++index) {
    const Argument& own = triple.qualifiers[index];
    others_.push_back({own.words, rendered.qualifiers[index].text, own.label});
    if (own.label == kTime && !claim_.time) claim_.time = rendered.qualifiers[index].text;
  }
  if (!triple.qualifiers.empty() && !triple.object.words.empty()) {
    others_.push_back({triple.object.words, rendered.object.text, kOther});
  }
  int first = subject_of(triple);
  if (first < 0 || (is(all_[first].start, kDenying) && !triple.negated)) return;
  if (triple.confidence < kSure && !tree_has_subject(triple, first)) return;
  // "Millions of birds" and "some of them"
  const NounPhrase& number = all_[first];
  if ((entity(first) < 0 || (number.sort == NounPhrase::kAmount && number.first == number.last)) &&
      !number.children.empty() && all_[number.children[0]].link == NounPhrase::kPreposition &&
      common(number.children[0])) {
    others_.push_back({triple.subject.words, rendered.subject.text, kOther});
    first = number.children[0];
  }
  if (phrases_.pos(triple.anchor) == Pos::kAdp && triple.implied) return;
  Few subjects;
  each_conjunct(first, [&](int own) {
    const bool list = all_[own].same > own;  // "his sons Alan, David and Thomas"
    each_conjunct(list ? all_[own].same : own, [&](int one) {
      if (list || one == own) subjects.push_back(meant(one));
    });
  });
  // A concept's label is short, and the rest of the subject says which of them are meant.
  if (common(subjects[0]) && subjects.size() == 1 &&
      triple.subject.words.back() > all_[first].last) {
    others_.push_back({triple.subject.words, rendered.subject.text, kOther});
  }
  // "Laws that ban it include" is no fact of laws.
  const int clause = std::max(phrases_.child(all_[first].head, Dep::kRelcl),
                              phrases_.child(all_[first].head, Dep::kAcl));
  if (clause >= 0 && entity(first) >= 0 && entities_[entity(first)].kind == Entity::kConcept &&
      all_[first].same < 0) {
    if (inside_[clause] && phrases_.plural(all_[first].head)) return;
    entities_[entity(first)].generic = false;
  }
  for (const int subject : subjects) {
    if (!shares_a_head(subject)) read_arguments(subject, triple, form);
  }
  read_passive(triple);
}

void Finder::read_arguments(int subject, const Triple& triple, std::string_view form) {
  const size_t gap = form.find('_');
  Relation verb{std::string(form.substr(0, gap ? gap - 1 : 0))};
  Few pool = triple.relation.words;
  pool.append(triple.object.words);
  mark(pool);
  // The verb ends before the first noun phrase or preposition after the anchor.
  const size_t own = triple.relation.words.size();
  size_t end = 0;
  const auto is_preposition = [&](int word) {
    return phrases_.pos(word) == Pos::kAdp && phrases_.dep(word) != Dep::kPrt;
  };
  const auto is_noun = [&](int word) { return word != triple.anchor && phrase_at(word) >= 0; };
  while (end < own && (pool[end] <= triple.anchor || !is_noun(pool[end]))) ++end;
  while (end && pool[end - 1] > triple.anchor && is_preposition(pool[end - 1])) --end;
  Few core;
  for (size_t index = 0; index < end; ++index) {
    if (!phrases_.in_name(pool[index])) core.push_back(pool[index]);
  }
  if (!core.empty() && is(core[0], kBe)) verb.text.clear();
  if (verb.text.empty() && !core.empty() && phrases_.is(core[0], U"born")) verb.text = "was";
  verb = with(std::move(verb), core) + form.substr(std::min(gap + 2, form.size()));
  bool copula = false;
  for (const int word : core) {
    if (phrases_.is_verb(word) || phrases_.pos(word) == Pos::kAdj || is_preposition(word))
      copula = is(word, kBe) || is(word, kLinking);
  }

  const int object = end < pool.size() ? phrase_at(pool[end]) : -1;
  if (const std::optional<int> whole = whole_of(subject, object, copula)) {
    verb = with_noun({}, subject) + verb.text;
    verb.words.append(core);
    if (*whole < 0) implied_subject_ = entities_.present_topic();
    if (*whole >= 0 && copula && object >= 0 && named(object) && plain())
      descriptions_.emplace_back(subject, object);
    if (*whole >= 0) subject = *whole;
    copula &= !(object >= 0 && common(object));
  } else if (common(subject)) {
    held_.push_back(subject);
  }
  const Few rest(pool.begin() + end, pool.end());
  const Relation further = read_slot(subject, verb, rest, own - end, copula, triple.object.clause);
  for (const Argument& qualifier : triple.qualifiers) {
    if (qualifier.clause || qualifier.words.empty()) continue;
    mark(qualifier.words);
    const Relation& lead = in_office_ && qualifier.label == kTime ? *in_office_ : further;
    further_ = lead.text != verb.text;
    fronted_ = qualifier.words[0] < all_[subject].head && qualifier.words[0] < triple.anchor;
    read_slot(subject, lead, qualifier.words, 0, false, false, qualifier.label);
  }
  implied_subject_ = -1, further_ = fronted_ = false;
  in_office_.reset();
}

std::optional<Relation> Finder::completed(const Relation& relation, int object) const {
  const int verb = phrases_.head(all_[object].head), next = all_[object].last + 1;
  if (phrases_.dep(all_[object].head) == Dep::kNpadvmod) {
    if (all_[object].sort == NounPhrase::kDate) return relation + (is_day(object) ? "on" : "in");
    if (common(object) || phrases_.type(object) == Name::kTime) return {};
  }
  if (phrases_.dep(all_[object].head) != Dep::kDobj) return relation;
  if (const int to = phrases_.child(verb, Dep::kDative); to >= 0 && to < all_[object].head)
    return relation + "someone";
  if (const int word = phrases_.child(verb, Dep::kOprd); word >= next) {
    const int phrase = phrases_.at(word);
    if (phrase < 0) return with(relation, {word});
    return common(phrase) ? with_noun(relation, phrase) : relation;
  }
  const bool controls = next + 1 < phrases_.size() && phrases_.is(next, U"to") &&
                        phrases_.dep(next + 1) == Dep::kXcomp && phrases_.head(next + 1) == verb;
  // Nor does "regarded reason as a gift" stop at reason.
  const bool needed = next < phrases_.size() && phrases_.essential(next) &&
                      (phrases_.is(next, U"as") || phrases_.is(next, U"to"));
  if ((controls || (needed && common(meant(object)))) && all_[object].children.empty()) return {};
  return relation;
}

void Finder::read_passive(const Triple& triple) {
  if (!is(triple.anchor, kMaking) || !plain() || triple.object.words.empty()) return;
  mark(triple.object.words);
  const int word = phrases_.child(triple.anchor, Dep::kDobj);
  if (word < 0 || !inside_[word] || phrases_.at(word) < 0) return;
  const int made = meant(phrases_.at(word));
  if (!named(made) || is_person(made)) return;
  for (const Argument& qualifier : triple.qualifiers) {
    if (qualifier.clause || qualifier.label == kOther || qualifier.words.empty()) continue;
    if (qualifier.words[0] && qualifier.words[0] < triple.anchor)
      continue;  // perhaps another verb's
    mark(qualifier.words);
    further_ = true;
    read_slot(made, with({"was"}, {triple.anchor}), qualifier.words, 0, false, false,
              qualifier.label);
  }
  further_ = false;
}

Relation Finder::read_slot(int subject, Relation verb, const Few& words, size_t in_relation,
                           bool copula, bool clause, int label) {
  Few lead;
  bool first = true, pending = false;  // the second: a noun of the relation awaits its object
  bool lost = false;                   // a direct object began, and has had no head
  int brackets = 0;
  for (size_t index = 0; index < words.size(); ++index) {
    const int word = words[index], phrase = phrase_at(word);
    const int spelling = phrases_.token(word).spelling;
    if (phrase < 0) brackets += (spelling == kOpening) - (spelling == kClosing && brackets);
    if (brackets || spelling == kClosing) continue;
    if (phrase < 0) {
      const bool modifier = phrases_.dep(word) == Dep::kAmod && phrases_.head(word) > word &&
                            phrases_.at(phrases_.head(word)) >= 0;
      if (phrases_.at(word) < 0 && !modifier) lead.push_back(word);
      continue;
    }
    const bool folded = index < in_relation;
    while (index + 1 < words.size() && phrases_.at(words[index + 1]) == phrases_.at(word)) ++index;
    if (only_modifies(phrase)) {
      lost |= lead.empty();
      continue;
    }
    const Lead kind = lead_of(lead);
    if (hangs_inside(phrase) && !first) {
      lead.clear();
      continue;
    }
    if (kind == kClauseLead || is_subject(phrase) || (clause && kind == kBare && first)) break;
    if (!first && (kind == kBare || (kind == kVerbal && !pending))) break;
    const bool circumstance = !(first && label == kObject) && !pending;
    // Of "after living in Oslo in 1990", only Oslo goes with the main verb too.
    const bool clausal = circumstance && kind == kVerbal;
    if (clausal && (phrases_.pos(lead[0]) != Pos::kAdp || !named(meant(phrase)))) break;
    if (circumstance && !is_circumstance(verb, phrase)) break;
    const bool stray = circumstance && !lead.empty() && is(lead[0], kAfterNouns);
    const bool sure = first && label == kObject && claim_.confidence >= kSure;
    if (stray || !(sure || tree_has_argument(phrase))) {
      if (first && label == kObject && kind == kBare) verb = verb + "something";
      break;
    }
    const bool date = all_[phrase].sort == NounPhrase::kDate;
    const bool direct = kind == kBare && label == kObject;
    const char* implied = !date ? "to" : is_day(phrase) ? "on" : "in";
    const Relation relation = with(verb, lead) + (kind != kBare || direct ? "" : implied);
    const bool passing = phrases_.type(phrase) == Name::kTime || is_vague_time(phrase, label);
    const bool role = !lead.empty() && phrases_.is(lead.back(), U"as");
    // "Is 12 km east of"
    const bool distance =
        all_[phrase].sort == NounPhrase::kAmount && direct && index + 2 < words.size() &&
        phrases_.at(words[index + 1]) < 0 && phrases_.pos(words[index + 1]) != Pos::kAdp &&
        phrases_.pos(words[index + 2]) == Pos::kAdp && !phrases_.is_mark(words[index + 1]) &&
        !phrases_.is_verb(words[index + 1]);
    pending = distance || (folded && common(phrase) && !hangs_next(words, index + 1));
    for (const int child : all_[phrase].children) {  // "on the night of 21 May"
      if (passing && kind == kPrepositional && all_[child].sort == NounPhrase::kDate &&
          all_[child].link == NounPhrase::kPreposition) {
        const Few& own = all_[child].preposition;  // "for ten years from 1990"
        reach(subject, phrases_.is(own[0], U"of") ? relation : with(verb, own), child, false);
      }
    }
    if (!pending && !(passing && (label != kObject || kind != kBare)) &&
        (kind != kBare || direct || date || phrases_.dep(all_[phrase].head) == Dep::kDative)) {
      if (!claim_.time && date && !direct) {
        claim_.time = text_of(sentence_, all_[phrase].first, all_[phrase].last);
      }
      if (const auto whole = direct ? completed(relation, phrase) : relation) {
        reach(subject, *whole, phrase, (copula && direct) || (role && first),
              fronted_ && !role && !locates(relation) ? kDeepest : 0);
      }
      if (copula && direct && plain() && named(subject)) describe(subject, phrase);
    }
    if (clausal) break;
    if (first && label == kObject) {
      // "Was put to death", "came to power"
      const bool fixed = common(phrase) && is_idiom(phrase) && all_[phrase].children.empty() &&
                         phrases_.is(all_[phrase].first - 1, U"to");
      if (kind == kVerbal && phrases_.pos(lead.back()) == Pos::kAdp) {
        lead.pop_back();
        verb = with(verb, lead);
      } else if (role && common(phrase)) {
        in_office_ = with_noun(relation, phrase);
      } else if ((!passing || (direct && phrases_.dep(all_[phrase].head) == Dep::kDobj)) &&
                 (direct || kind == kVerbal || pending || fixed || (copula && common(phrase)))) {
        verb = direct_object(relation, phrase, copula);
      }
    }
    first = false;
    lead.clear();
  }
  // "Is famous", before "for its bridges".
  const auto adjective = [&](int word) { return phrases_.pos(word) == Pos::kAdj; };
  const auto verbal = [&](int word) { return phrases_.is_verb(word); };
  if (first && label == kObject &&
      (std::any_of(lead.begin(), lead.end(), adjective) ||
       std::any_of(lead.begin(), lead.end(), verbal))) {
    return lead.size() <= 3 ? with(verb, lead) : verb + "something";
  }
  return first && (clause || lost) ? verb + "something" : verb;
}

bool Finder::is_circumstance(const Relation& verb, int phrase) const {
  // "Were jailed for their belief in God" is not "were jailed in God".
  const NounPhrase& own = all_[phrase];
  if (own.link == NounPhrase::kPreposition && own.sort != NounPhrase::kDate && common(own.parent) &&
      phrases_.dep(all_[own.parent].head) == Dep::kPobj && !is_vague_time(own.parent, kOther) &&
      (phrases_.type(phrase) != Name::kLoc ||
       phrases_.thing(all_[own.parent].head) == Thing::kPer)) {
    return false;
  }
  // "To be" says nothing without what follows it.
  return verb.words.empty() || !is(verb.words.back(), kBe) || phrases_.type(phrase) == Name::kLoc;
}

Finder::Lead Finder::lead_of(const Few& lead) const {
  Lead found = kBare;
  for (const int word : lead) {
    const Pos pos = phrases_.pos(word);
    if (pos == Pos::kSconj || phrases_.dep(word) == Dep::kMark) return kClauseLead;
    if (phrases_.is_verb(word) || pos == Pos::kAdj) found = kVerbal;
    if (pos == Pos::kAdp && found == kBare) found = kPrepositional;
  }
  return found;
}

bool Finder::is_subject(int phrase) const {
  const int word = all_[phrase].head;
  const Dep dep = phrases_.dep(word);
  return (dep == Dep::kNsubj || dep == Dep::kNsubjpass) && word > triple_->anchor &&
         phrases_.head(word) > word;
}

Relation Finder::direct_object(const Relation& relation, int phrase, bool copula) const {
  const int thing = meant(phrase);
  const NounPhrase& own = all_[phrase];
  if (own.sort == NounPhrase::kNoun && (copula || (!named(phrase) && thing == phrase))) {
    const auto of = [&](int child) {
      return all_[child].link == NounPhrase::kPreposition &&
             phrases_.is(all_[child].preposition[0], U"of");
    };
    if (!copula && std::any_of(own.children.begin(), own.children.end(), of))
      return relation + "something";
    return copula ? with_noun(relation, phrase) : with(relation, {own.head});
  }
  if (own.sort == NounPhrase::kAmount && own.last - own.first < 3)
    return with_noun(relation, phrase);
  if (phrases_.is(triple_->anchor, U"born")) return relation;  // its object is only a name
  const bool person = entity(thing) >= 0 && entities_[entity(thing)].type() == Name::kPer;
  return relation + (person ? "someone" : "something");
}

void Finder::describe(int subject, int predicate) {
  each_conjunct(predicate, [&](int own) {
    if (implied_subject_ >= 0 || !common(own) || all_[own].same >= 0 ||
        phrases_.plural(all_[own].head))
      return;
    all_[own].same = subject;
    predicates_.push_back(own);
    if (own == predicate) descriptions_.emplace_back(own, subject);
  });
}

}  // namespace ielm::graph
