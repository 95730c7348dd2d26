// From a subject and a relation to edges: to a phrase, and to the names that it holds.
#include "core/graph/finder.h"

namespace ielm::graph {
namespace {

constexpr size_t kRelationWords = 9, kFoldedWords = 3, kMostEdges = 400;
constexpr double kLeastShare = 0.6;  // which four regions in a row leave
// Doubtful triples are more often right of a name than elsewhere.
constexpr double kLeastNamed = 0.4, kLeastCommon = 0.6;
const WordSet kFillers(
    U"also then later subsequently eventually finally currently now still however thus therefore "
    U"just both today soon again already further additionally");
const WordSet kHaving(U"has have had");
const WordSet kLightNouns(U"place part order addition");
const WordSet kPlacing(U"in on from"), kBeside(U"at on near");
const WordSet kReceiving(U"to for from with as into by on in against");

bool is_known_as(const std::string& relation) {
  const auto has = [&](const char* word) { return relation.find(word) != relation.npos; };
  return ends_with(relation, " as") && (has("known") || has("referred"));
}

}  // namespace

std::vector<Edge> Finder::run() {
  for (int phrase = 0; phrase < count(); ++phrase) find_description(phrase);
  // In the order of the text, so that "is a film" comes before "a film directed by".
  Few order = range(0, static_cast<int>(sentence_.triples.size()) - 1);
  std::sort(order.begin(), order.end(), [&](int a, int b) {
    return std::pair(sentence_.triples[a].anchor, a) < std::pair(sentence_.triples[b].anchor, b);
  });
  edges_.reserve(order.size() + 4);
  for (const int index : order) read(sentence_.triples[index], sentence_.rendered[index]);
  for (int word = 0; word < phrases_.size(); ++word) read_from_tree(word);
  for (int phrase = 0; phrase < count(); ++phrase) read_bearing(phrase);
  gleaning_ = false;
  for (int phrase = 0; phrase < count(); ++phrase) read_nominal(phrase);
  for (int phrase = 0; phrase < count(); ++phrase) read_owned(phrase);
  for (int phrase = 0; phrase < count(); ++phrase) {
    const int holder = common(phrase) && all_[phrase].same < 0 ? holder_of(phrase) : -1;
    const auto touches = [&](const Edge& edge) {
      return edge.subject == entity(holder) || edge.object == entity(holder);
    };
    const Thing kind = phrases_.thing(all_[phrase].head);
    if (all_[phrase].owner < 0 && kind != Thing::kPer && kind != Thing::kOrg) continue;
    if (holder >= 0 && std::none_of(edges_.begin(), edges_.end(), touches)) read_held(phrase);
  }
  for (const auto& [description, phrase] : descriptions_) {
    const NounPhrase& own = all_[description];
    if (entity(phrase) < 0 || phrases_.plural(own.head)) continue;
    entities_.describe(entity(phrase), own.mention ? of_phrases_[description] : -1,
                       phrases_.thing(own.head));
  }
  return std::move(edges_);
}

Relation Finder::with(Relation relation, const Few& words) const {
  Few kept;
  for (const int word : words) {
    const bool loose = phrases_.is_mark(word) && !phrases_.is(word, U"-");
    const bool only =
        phrases_.is(word, U"not") && word + 1 < phrases_.size() && phrases_.is(word + 1, U"only");
    const bool loose_start = kept.empty() && phrases_.is_mark(word);
    if (!loose && !loose_start && !only && !is(word, kFillers) &&
        phrases_.pos(word) != Pos::kCconj &&
        (phrases_.pos(word) != Pos::kDet || is(word, kDenying))) {
      kept.push_back(word);
    }
  }
  while (!kept.empty() && phrases_.is_mark(kept.back())) kept.pop_back();
  relation.words.append(kept);
  if (!kept.empty() && !relation.text.empty()) relation.text += ' ';
  append_plain(sentence_, phrases_, kept, false, relation.text);
  return relation;
}

Relation Finder::with_noun(const Relation& relation, int phrase) const {
  const NounPhrase& own = all_[phrase];
  if (own.sort == NounPhrase::kNoun) {
    return with(relation, noun_words(phrases_, own, kFoldedWords, false));
  }
  Relation longer = relation + text_of(sentence_, own.first, own.last);
  if (own.first == 0) longer = with(relation, range(own.first, own.last));
  return longer;
}

void Finder::add(int subject, const Relation& relation, int at, int object, double share) {
  const size_t words = 1 + std::count(relation.text.begin(), relation.text.end(), ' ');
  const int start = implied_subject_ >= 0 ? implied_subject_ : entity(subject);
  if (start < 0 || object < 0 || start == object || relation.text.empty() ||
      words > kRelationWords || edges_.size() >= kMostEdges) {
    return;
  }
  // "In 328 or 329" is neither, and "was one" needs the sentence before it.
  const NounPhrase& end = all_[at];
  const bool either = (end.start && phrases_.is(end.start - 1, U"or")) ||
                      (end.last + 1 < phrases_.size() && phrases_.is(end.last + 1, U"or"));
  if ((either && end.sort == NounPhrase::kDate) ||
      (end.first == end.last && phrases_.is(end.head, U"one")))
    return;
  const bool names =
      entities_[start].kind == Entity::kName || entities_[object].kind == Entity::kName;
  if (claim_.confidence < (names ? kLeastNamed : kLeastCommon)) return;
  // What follows shows that the phrase is only a part: "[Roe] 's late 'Essays'", "[number] one".
  if (const int next = end.last + 1;
      triple_ && end.link != NounPhrase::kInside && next < phrases_.size()) {
    const bool numbered = phrases_.dep(next) == Dep::kNummod && phrases_.head(next) == end.head;
    if (phrases_.dep(next) == Dep::kCase || (numbered && common(at))) return;
  }
  if (!names && end.sort == NounPhrase::kPronoun) return;
  // An "it" that stands for nothing is as a rule empty: "made it to", "it is said".
  const auto empty = [&](int thing) { return entities_[thing].label == "it"; };
  const bool linking = triple_ && phrases_.pos(triple_->anchor) != Pos::kVerb;
  if (empty(object) || (empty(start) && linking && (!names || words < 3))) return;
  // "Kim was born Yuri Irsenovich", and a title that is another name of what its text defines.
  const bool born = relation.text == "was born" && entities_[start].type() == Name::kPer;
  const bool known_as = is_known_as(relation.text);
  const bool naming = known_as || ends_with(relation.text, " called");
  if (end.sort == NounPhrase::kName && plain() && entities_[start].kind == Entity::kName &&
      ((born && is_person(at)) || (naming && entities_.is_title(object)))) {
    return entities_.unite(start, object);
  }
  if (gleaning_ && !(entities_[object].kind == Entity::kName || all_[at].sort == NounPhrase::kDate))
    return;
  // "One was slain" and "91 were enrolled" need the sentence before them too.
  if (all_[subject].sort == NounPhrase::kAmount && all_[subject].first == all_[subject].last)
    return;
  const Entity& thing = entities_[object];
  for (const Edge& other : edges_) {
    const bool ends =
        other.subject == start &&
        (entities_.root(other.object) == object ||
         (thing.kind != Entity::kName && entities_[other.object].label == thing.label));
    if (gleaning_ && (ends || other.object_span.start == span(at).start)) return;
    if (ends && other.relation == relation.text && other.negated == claim_.negated &&
        other.modality == claim_.modality &&
        (other.time == claim_.time || !triple_ || other.object_span.start == span(at).start)) {
      return;
    }
    // A phrase adds nothing to what a triple has said of the same two.
    if (!triple_ && other.object_span.start == span(at).start &&
        other.object_span.end == span(at).end && other.subject == start &&
        (ends || all_[at].sort != NounPhrase::kDate)) {
      return;
    }
  }
  Edge& edge = edges_.emplace_back(claim_);
  edge.subject = start, edge.object = object;
  edge.subject_span = span(subject), edge.object_span = span(at);
  edge.relation = relation.text;
  Few in_order = relation.words;
  std::sort(in_order.begin(), in_order.end());
  for (const int word : in_order) add_span(sentence_, word, edge.relation_spans);
  edge.confidence *= share;
  edge.naming = known_as && plain() && named(at) && !is_group(at);
  // "A ship sank off Oslo" speaks of one ship.
  if (entities_[start].indefinite && all_[at].sort >= NounPhrase::kName) {
    entities_[start].kind = Entity::kLocal;
  }
  if (all_[at].sort == NounPhrase::kDate && plain() && relation.text.rfind("was born", 0) == 0) {
    entities_[start].born = entities_[object].label;
  }
  for (const auto& [argument, text, label] : others_) {
    if (!std::count(argument.begin(), argument.end(), all_[at].head))
      edge.qualifiers.push_back({text, label});
  }
}

void Finder::reach(int subject, const Relation& relation, int phrase, bool predicate, int depth) {
  const bool between = !relation.words.empty() && phrases_.is(relation.words.back(), U"between") &&
                       relation.text.find("between") != relation.text.npos &&
                       next_conjunct(phrase) >= 0;
  each_conjunct(phrase, [&](int own) {
    if (shares_a_head(own)) return;
    if (!between) return reach_one(subject, relation, own, predicate, depth);
    Relation bound = relation;
    const char* words = all_[phrase].sort != NounPhrase::kDate ? "between something and"
                        : own == phrase                        ? "from"
                                                               : "until";
    bound.text.replace(bound.text.rfind("between"), bound.text.npos, words);
    reach_one(subject, bound, own, predicate, depth);
  });
}

bool Finder::only_modifies(int phrase) const {
  const NounPhrase& own = all_[phrase];
  if (own.link == NounPhrase::kInside || own.sort == NounPhrase::kDate) return false;
  const int first = phrases_.first_conjunct(own.head);
  const Dep dep = phrases_.dep(first);
  const int above = phrases_.head(first);
  return (dep == Dep::kCompound || dep == Dep::kAmod || dep == Dep::kNmod) && above > own.last &&
         phrases_.at(above) >= 0 && phrases_.pos(own.last + 1) != Pos::kAdp &&
         (own.sort != NounPhrase::kName ||
          (phrases_.pos(above) == Pos::kNoun && !phrases_.plural(above)));
}

bool Finder::shares_a_head(int phrase) const {
  const NounPhrase& own = all_[phrase];
  const bool bare = common(phrase) && own.start == own.head;
  if (!(bare || is_group(phrase)) || phrases_.plural(own.head)) return false;
  int last = phrase;
  for (int steps = 0; steps < 20 && next_conjunct(last) >= 0; ++steps) {
    if (bare && phrases_.plural(all_[last].head)) return false;
    last = next_conjunct(last);
  }
  const NounPhrase& end = all_[last];
  return last != phrase && end.sort == NounPhrase::kNoun && end.first < end.head &&
         phrases_.pos(end.first) != Pos::kDet &&
         (!bare || (phrases_.pos(end.head - 1) == Pos::kNoun && phrases_.plural(end.head)));
}

void Finder::reach_one(int subject, const Relation& relation, int phrase, bool predicate,
                       int depth) {
  const double share = depth ? kFoldedShare : 1;
  const bool describes = predicate && all_[phrase].sort == NounPhrase::kNoun &&
                         (!named(phrase) || entity(phrase) == entity(subject)) &&
                         (all_[phrase].same < 0 || meant(phrase) == subject);
  if (!describes && all_[phrase].same >= 0 && meant(phrase) != subject) {
    // "Has four children: A and B" says more than "has A".
    const bool having = !relation.words.empty() && is(relation.words.back(), kHaving);
    const Relation fuller = having ? with(relation, {all_[phrase].head}) : relation;
    each_conjunct(meant(phrase), [&](int own) { reach_name(subject, fuller, own, share); });
    // "In the U.S. state of Ohio"
    if (!all_[phrase].modifiers.empty() && all_[phrase].modifiers[0] != meant(phrase) &&
        is(all_[phrase].head, kPlaceNouns)) {
      reach_region(subject, relation, all_[phrase].modifiers[0], share);
    }
    return;
  }
  const NounPhrase& own = all_[phrase];
  const bool part =
      own.sort == NounPhrase::kAmount || (own.sort == NounPhrase::kPronoun && entity(phrase) < 0);
  if (!describes && !common(phrase) && !part) return reach_name(subject, relation, phrase, share);
  if (is(own.first, kDenying) && !claim_.negated) return;

  const bool holds = own.owner >= 0 || !own.modifiers.empty() || !own.children.empty();
  const Relation folded = holds ? with_noun(relation, phrase) : Relation{};
  const size_t before = edges_.size();
  bool said = false;  // the noun has its place in a relation, and needs no node
  const auto hold = [&](int name, const char* preposition) {
    if (fronted_ && depth == kDeepest) return;
    add(subject, folded + preposition, name, kFoldedShare * share);
    said |= edges_.size() > before;
  };
  if (own.owner >= 0 && named(meant(own.owner))) hold(meant(own.owner), "of");
  for (const int name : own.modifiers) {
    if (all_[name].sort == NounPhrase::kDate) {
      if (describes && !claim_.negated) add(subject, folded + "from", name, kFoldedShare);
    } else if (!is_group(name)) {
      if (name == own.modifiers.back()) hold(name, "of");
    }
  }
  for (const int child : own.children) {
    const NounPhrase& other = all_[child];
    if (other.link == NounPhrase::kContainer) {
      reach_region(subject, relation, child, share);
    } else if (other.link == NounPhrase::kExample && belongs(child)) {
      reach(subject, relation, child, false, depth);
    } else if (other.link == NounPhrase::kPreposition && belongs(child) && depth < kDeepest) {
      const size_t had = edges_.size();
      reach(subject, with(folded, other.preposition), child, false, depth + 1);
      const bool of = phrases_.is(other.preposition[0], U"of");
      // "A town in Kent" is a town, but "the oldest town in Kent" is not the oldest.
      const bool whole = own.sort == NounPhrase::kAmount
                             ? !of || phrases_.type(phrase) == Name::kMoney
                             : !of && !depth && !phrases_.is(own.first, U"the") && own.owner < 0 &&
                                   !is_idiom(phrase);
      said |= edges_.size() > had && (claim_.negated || !whole);
      // Nor is "home to many" home.
      said |= own.sort == NounPhrase::kNoun && !phrases_.plural(own.head) &&
              own.start == own.head && phrases_.thing(own.head) != Thing::kPer &&
              (describes || of || is_idiom(phrase)) &&
              (describes || phrases_.essential(other.preposition[0]));
    }
  }
  if (said || (fronted_ && !describes && own.sort != NounPhrase::kAmount)) return;
  if (own.first == own.head && is(own.head, kLightNouns)) return;
  if (is_idiom(phrase) && own.last + 1 < phrases_.size() && phrases_.essential(own.last + 1))
    return;
  // "Had it in mind", "as commander in chief", "as a result"
  if ((further_ || depth > 1) && is_idiom(phrase) && is(own.first - 1, kPlacing)) return;
  if (phrases_.is(own.head, U"result") && own.start && phrases_.is(own.start - 1, U"as")) return;
  // In "she got her degree", the degree is hers already.
  const bool own_thing = own.owner >= 0 && entity(own.owner) == entity(subject) &&
                         phrases_.thing(own.head) != Thing::kPer;
  // What is only a circumstance of a verb with an object is kept as a qualifier.
  const bool preposition = !relation.words.empty() && is(relation.words.back(), kReceiving);
  if (further_ && own.sort != NounPhrase::kAmount && (own_thing || depth || !preposition)) return;
  if (!describes && !own_thing) return add(subject, relation, phrase, share);
  add(subject, relation, phrase, kind_of(phrase, subject), share);
}

int Finder::kind_of(int phrase, int subject) {
  const NounPhrase& own = all_[phrase];
  // A nationality stays in its concept, since as a node it would join thousands of strangers.
  Few words = noun_words(phrases_, own, kFoldedWords, false);
  for (const int name : own.modifiers) {
    if (is_group(name) && words.size() <= kFoldedWords) {
      words.append(range(all_[name].first, all_[name].last));
      std::sort(words.begin(), words.end());
    }
  }
  const size_t home = entities_[entity(subject) < 0 ? 0 : entity(subject)].sentence;
  Entity kind{Entity::kConcept, plain_text(sentence_, phrases_, words), home};
  kind.mentions = 1;
  return entities_.add(std::move(kind));
}

void Finder::reach_name(int subject, const Relation& relation, int phrase, double share) {
  add(subject, relation, phrase, share);
  const bool place = phrases_.type(phrase) == Name::kLoc;
  if (!place && (relation.words.empty() || !phrases_.is(relation.words.back(), U"at"))) return;
  for (const int child : all_[phrase].children) {
    const NounPhrase& other = all_[child];
    const bool in = other.link == NounPhrase::kPreposition && belongs(child) &&
                    (phrases_.is(other.preposition[0], U"in") ||
                     (phrases_.is(other.preposition[0], U"of") && place));
    if (in || other.link == NounPhrase::kContainer)
      reach_region(subject, relation, meant(child), share);
  }
}

void Finder::reach_region(int subject, Relation relation, int region, double share) {
  if (claim_.negated || share < kLeastShare || phrases_.type(region) != Name::kLoc) return;
  // What is "in the east of Kent, England" is in England, and not in the east of it.
  Few& words = relation.words;
  const auto drop_word = [&] {
    relation.text.erase(std::min(relation.text.rfind(' '), relation.text.size()));
    words.pop_back();
  };
  if (words.size() > 3 && phrases_.is(words.back(), U"of") && is(words.end()[-3], kLocating) &&
      phrases_.thing(words.end()[-2]) != Thing::kPer) {
    drop_word(), drop_word();
  }
  if (!locates(relation)) return;
  if (const size_t space = relation.text.rfind(' ');
      is(words.back(), kBeside) && space != relation.text.npos) {
    relation.text.replace(space + 1, relation.text.npos, "in");
  }
  reach_name(subject, relation, region, share * kFoldedShare);
}

std::vector<Edge> find_edges(const Sentence& sentence, Phrases& phrases,
                             const std::vector<int>& of_phrases, Entities& entities) {
  return Finder(sentence, phrases, of_phrases, entities).run();
}

}  // namespace ielm::graph
