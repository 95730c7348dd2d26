#include "core/graph/edges.h"

#include "core/openie/render.h"

namespace ielm::graph {
namespace {

constexpr size_t kRelationWords = 9, kFoldedWords = 3, kMostEdges = 400;
constexpr int kDeepest = 2;  // nouns that a relation may take in: "is member of board of"
constexpr double kNominalConfidence = 0.75, kFoldedShare = 0.9;

const WordSet kFillers(
    U"also then later subsequently eventually finally currently now still however thus therefore "
    U"just both today soon again already further additionally");
const WordSet kBe(U"is are was were be been being am 's 're 'm");
const WordSet kLinking(U"become becomes became remain remains remained");
const WordSet kRelatives(U"who whom which that");
const WordSet kDenying(U"no neither none");
const WordSet kLocating(U"in at near on from");
const WordSet kRelating(U"of from by");
const WordSet kLightNouns(U"place part");
const WordSet kReceiving(U"to for from with as into by on in against");
const WordSet kBirth(U"born b b. nee");

// A relation so far: its text, and those of its words that stand in the sentence.
struct Relation {
  std::string text;
  Words words{};

  Relation operator+(std::string_view implied) const {
    Relation longer = *this;
    if (!implied.empty()) longer.text.append(text.empty() ? "" : " ").append(implied);
    return longer;
  }
};

class Finder {
 public:
  Finder(const Sentence& sentence, Phrases& phrases, const std::vector<int>& of_phrases,
         Entities& entities)
      : sentence_(sentence),
        phrases_(phrases),
        all_(phrases.all),
        of_phrases_(of_phrases),
        entities_(entities),
        inside_(sentence.tokens.size()) {}

  std::vector<Edge> run() {
    for (int phrase = 0; phrase < count(); ++phrase) find_description(phrase);
    // In the order of the text, so that "is a film" comes before "a film directed by".
    std::vector<size_t> order(sentence_.triples.size());
    for (size_t index = 0; index < order.size(); ++index) order[index] = index;
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
      return sentence_.triples[a].anchor < sentence_.triples[b].anchor;
    });
    for (const size_t index : order) read(sentence_.triples[index], sentence_.rendered[index]);
    for (int phrase = 0; phrase < count(); ++phrase) read_nominal(phrase);
    for (const auto& [description, phrase] : descriptions_) {
      const NounPhrase& own = all_[description];
      if (entity(phrase) < 0 || phrases_.plural(own.head)) continue;
      entities_.describe(entity(phrase), own.mention ? of_phrases_[description] : -1,
                         phrases_.thing(own.head));
    }
    return std::move(edges_);
  }

 private:
  int count() const { return static_cast<int>(all_.size()); }
  bool is(int word, const WordSet& set) const { return set.has(phrases_.token(word)); }
  int entity(int phrase) const {
    return of_phrases_[phrase] < 0 ? -1 : entities_.root(of_phrases_[phrase]);
  }
  // Also "she" or "the film", where it is known who or what that is.
  bool named(int phrase) const {
    return entity(phrase) >= 0 && entities_[entity(phrase)].kind == Entity::kName;
  }
  bool common(int phrase) const { return all_[phrase].sort == NounPhrase::kNoun && !named(phrase); }
  bool is_group(int phrase) const { return phrases_.type(phrase) == Name::kNorp; }
  int meant(int phrase) const {
    for (int steps = 0; all_[phrase].same >= 0 && steps < 4; ++steps) phrase = all_[phrase].same;
    return phrase;
  }
  Span span(int phrase) const {
    return {sentence_.span_of(all_[phrase].first).start, sentence_.span_of(all_[phrase].last).end};
  }

  Relation with(Relation relation, const Words& words) const {
    Words kept;
    for (const int word : words) {
      const bool loose = phrases_.is_mark(word) && !phrases_.is(word, U"-");
      const bool only =
          phrases_.is(word, U"not") && word + 1 < phrases_.size() && phrases_.is(word + 1, U"only");
      if (!loose && !only && !is(word, kFillers) && phrases_.pos(word) != Pos::kCconj &&
          (phrases_.pos(word) != Pos::kDet || is(word, kDenying))) {
        kept.push_back(word);
      }
    }
    while (!kept.empty() && phrases_.is_mark(kept.back())) kept.pop_back();
    while (!kept.empty() && phrases_.is_mark(kept.front())) kept.erase(kept.begin());
    relation.words.insert(relation.words.end(), kept.begin(), kept.end());
    return relation + plain_text(sentence_, phrases_, kept);
  }

  Relation with_noun(const Relation& relation, int phrase) const {
    const NounPhrase& own = all_[phrase];
    if (own.sort == NounPhrase::kNoun) {
      return with(relation, noun_words(phrases_, own, kFoldedWords, false));
    }
    Relation longer = relation + render(sentence_, range(own.first, own.last)).text;
    if (own.first == 0) longer = with(relation, range(own.first, own.last));
    return longer;
  }

  // `object` is an entity, and `at` its phrase.
  void add(int subject, const Relation& relation, int at, int object, double share = 1) {
    const size_t words = 1 + std::count(relation.text.begin(), relation.text.end(), ' ');
    const int start = implied_subject_ >= 0 ? implied_subject_ : entity(subject);
    if (start < 0 || object < 0 || start == object || relation.text.empty() ||
        words > kRelationWords || edges_.size() >= kMostEdges) {
      return;
    }
    for (const Edge& other : edges_) {
      const bool ends = other.subject == start && entities_.root(other.object) == object;
      if (ends && other.relation == relation.text && other.negated == claim_.negated &&
          other.modality == claim_.modality && (other.time == claim_.time || !triple_)) {
        return;
      }
      // A phrase adds nothing to what a triple has said of the same two.
      if (!triple_ && other.object_span.start == span(at).start && other.subject == start &&
          (ends || all_[at].sort != NounPhrase::kDate)) {
        return;
      }
    }
    Edge& edge = edges_.emplace_back(claim_);
    edge.subject = start, edge.object = object;
    edge.subject_span = span(subject), edge.object_span = span(at);
    edge.relation = relation.text;
    Words in_order = relation.words;
    std::sort(in_order.begin(), in_order.end());
    edge.relation_spans = render(sentence_, in_order).spans;
    edge.confidence *= share;
    // "A ship sank off Oslo" speaks of one ship.
    if (entities_[start].indefinite && all_[at].sort >= NounPhrase::kName) {
      entities_[start].kind = Entity::kLocal;
    }
    if (all_[at].sort == NounPhrase::kDate && plain() && relation.text.rfind("was born", 0) == 0) {
      entities_[start].born = object;
    }
    for (const auto& [argument, qualifier] : others_) {
      const auto holds = [&argument = argument](int word) {
        return std::count(argument->begin(), argument->end(), word) > 0;
      };
      if (!holds(all_[at].head)) edge.qualifiers.push_back(qualifier);
    }
  }
  void add(int subject, const Relation& relation, int object, double share = 1) {
    add(subject, relation, object, entity(object), share);
  }

  // "Korvex CEO Ilse Varnek", "Varnek, its CEO" and "its CEO, Varnek" are of one person.
  void find_description(int phrase) {
    NounPhrase& own = all_[phrase];
    if (own.link == NounPhrase::kApposition) {
      NounPhrase& parent = all_[own.parent];
      const auto describes = [&](const NounPhrase& noun) {
        return noun.sort == NounPhrase::kNoun ||
               (noun.sort == NounPhrase::kAmount && phrases_.is(noun.head, U"one"));
      };
      if (describes(own) && parent.sort == NounPhrase::kName) own.same = own.parent;
      if (describes(parent) && own.sort == NounPhrase::kName && parent.same < 0) {
        parent.same = phrase;
        descriptions_.emplace_back(own.parent, phrase);
      }
    }
    if (own.link == NounPhrase::kConjunct && own.sort == NounPhrase::kNoun) {
      const NounPhrase& parent = all_[own.parent];  // "Roe, a poet and a judge, ..."
      if (parent.same >= 0 && parent.same < own.parent) own.same = parent.same;
    }
    if (own.same >= 0 && own.link != NounPhrase::kConjunct &&
        (descriptions_.empty() || descriptions_.back().first != phrase)) {
      descriptions_.emplace_back(phrase, own.same);
    }
  }

  // Whether a phrase's child is part of the argument that is being read.
  bool belongs(int child) const {
    const NounPhrase& own = all_[child];
    const bool of = own.preposition.size() == 1 && phrases_.is(own.preposition[0], U"of");
    return !triple_ || inside_[own.head] || of || own.link == NounPhrase::kContainer;
  }

  template <typename Visit>
  void each_conjunct(int phrase, const Visit& visit, int depth = 0) {
    visit(phrase);
    for (const int child : all_[phrase].children) {
      const NounPhrase::Link link = all_[child].link;
      if (link == NounPhrase::kConjunct && belongs(child) && depth < 100) {
        each_conjunct(child, visit, depth + 1);
      }
    }
  }

  // Edges from the subject to a phrase, and to the names that it holds.
  void reach(int subject, const Relation& relation, int phrase, bool predicate, int depth = 0) {
    each_conjunct(phrase, [&](int own) { reach_one(subject, relation, own, predicate, depth); });
  }

  void reach_one(int subject, const Relation& relation, int phrase, bool predicate, int depth) {
    const double share = depth ? kFoldedShare : 1;
    const bool describes = predicate && all_[phrase].sort == NounPhrase::kNoun &&
                           (!named(phrase) || entity(phrase) == entity(subject)) &&
                           (all_[phrase].same < 0 || meant(phrase) == subject);
    if (!describes && all_[phrase].same >= 0 && meant(phrase) != subject) {
      phrase = meant(phrase);
      return each_conjunct(phrase, [&](int own) { reach_name(subject, relation, own, share); });
    }
    const NounPhrase& own = all_[phrase];
    const bool part =
        own.sort == NounPhrase::kAmount || (own.sort == NounPhrase::kPronoun && entity(phrase) < 0);
    if (!describes && !common(phrase) && !part) return reach_name(subject, relation, phrase, share);
    if (is(own.first, kDenying) && !claim_.negated) return;

    const Relation folded = with_noun(relation, phrase);
    const size_t before = edges_.size();
    bool said = false;  // the noun has its place in a relation, and needs no node
    const auto hold = [&](int name, const char* preposition) {
      add(subject, folded + preposition, name, kFoldedShare * share);
      said |= edges_.size() > before;
    };
    if (own.owner >= 0 && named(meant(own.owner))) hold(meant(own.owner), "of");
    for (const int name : own.modifiers) {
      if (all_[name].sort == NounPhrase::kDate) {
        if (describes && !claim_.negated) add(subject, folded + "from", name, kFoldedShare);
      } else if (!is_group(name)) {
        if (name == own.modifiers.back()) hold(name, "of");
      } else if (describes && !claim_.negated && name == own.modifiers.back()) {
        add(subject, relation, name, kFoldedShare);
      }
    }
    for (const int child : own.children) {
      const NounPhrase& other = all_[child];
      if (other.link == NounPhrase::kExample && belongs(child)) {
        reach(subject, relation, child, false, depth);
      } else if (other.link == NounPhrase::kPreposition && belongs(child) && depth < kDeepest) {
        const size_t had = edges_.size();
        reach(subject, with(folded, other.preposition), child, false, depth + 1);
        const bool of = phrases_.is(other.preposition[0], U"of");
        // "A town in Kent" is a town, but "the oldest town in Kent" is not the oldest.
        const bool whole = own.sort == NounPhrase::kAmount
                               ? !of || phrases_.type(phrase) == Name::kMoney
                               : !of && !depth && !phrases_.is(own.first, U"the") &&
                                     own.owner < 0 && !is_idiom(phrase);
        said |= edges_.size() > had && (claim_.negated || !whole);
      }
    }
    if (said) return;
    if (own.first == own.head && is(own.head, kLightNouns)) return;
    // In "she got her degree", the degree is hers already.
    const bool own_thing = own.owner >= 0 && entity(own.owner) == entity(subject) &&
                           phrases_.thing(own.head) != Thing::kPer;
    // What is only a circumstance of a verb with an object is kept as a qualifier.
    const bool preposition = !relation.words.empty() && is(relation.words.back(), kReceiving);
    if (further_ && own.sort != NounPhrase::kAmount && (own_thing || depth || !preposition)) return;
    if (!describes && !own_thing) return add(subject, relation, phrase, share);
    const Words words = noun_words(phrases_, own, kFoldedWords, false);
    const size_t home = entities_[entity(subject) < 0 ? 0 : entity(subject)].sentence;
    Entity kind{Entity::kConcept, plain_text(sentence_, phrases_, words), home};
    kind.mentions = 1;
    add(subject, relation, phrase, entities_.add(std::move(kind)), share);
  }

  // "In connection with"
  bool is_idiom(int phrase) const {
    const NounPhrase& own = all_[phrase];
    return own.first == own.head && !phrases_.plural(own.head) && own.first > 0 &&
           phrases_.pos(own.first - 1) == Pos::kAdp;
  }

  void reach_name(int subject, const Relation& relation, int phrase, double share) {
    add(subject, relation, phrase, share);
    // Born in Dover, Ohio, is born in Ohio.
    const bool locates = !relation.words.empty() && is(relation.words.back(), kLocating);
    if (!locates || claim_.negated || phrases_.type(phrase) != Name::kLoc) return;
    for (const int child : all_[phrase].children) {
      const NounPhrase& other = all_[child];
      const bool in = other.link == NounPhrase::kPreposition && belongs(child) &&
                      phrases_.is(other.preposition[0], U"in") &&
                      phrases_.type(child) == Name::kLoc;
      if ((in || other.link == NounPhrase::kContainer) && share > 0.6) {
        reach_name(subject, relation, child, share * kFoldedShare);
      }
    }
  }

  void mark(const Words& words) {
    std::fill(inside_.begin(), inside_.end(), false);
    for (const int word : words) inside_[word] = true;
  }

  // The phrase that a marked word starts or belongs to, if its head is marked too.
  int phrase_at(int word) const {
    int phrase = phrases_.at(word);
    if (phrase >= 0 && !inside_[all_[phrase].head]) {
      const NounPhrase& whole = all_[phrase];  // the slot may be its title or its owner alone
      const int title = whole.title, owner = title >= 0 ? all_[title].owner : whole.owner;
      if (title >= 0 && inside_[all_[title].head]) return title;
      if (owner >= 0 && inside_[all_[owner].head]) return owner;
      if (whole.sort != NounPhrase::kName || word < whole.first) phrase = -1;
    }
    return phrase;
  }

  bool hangs_inside(int phrase) const {
    const NounPhrase& own = all_[phrase];
    return own.parent >= 0 && own.link != NounPhrase::kInside && inside_[all_[own.parent].head];
  }

  int subject_of(const Triple& triple) {
    mark(triple.subject.words);
    if (triple.subject.clause) return -1;
    for (const int word : triple.subject.words) {
      if (is(word, kRelatives) && triple.subject.words.size() == 1) {
        for (int up = triple.anchor, steps = 0; steps < 4; up = phrases_.head(up), ++steps) {
          if (phrases_.dep(up) == Dep::kRelcl) return phrases_.at(phrases_.head(up));
        }
        return -1;
      }
      if (const int phrase = phrase_at(word); phrase >= 0) return phrase;
      if (phrases_.at(word) < 0 && (phrases_.is_verb(word) || phrases_.pos(word) == Pos::kSconj)) {
        break;
      }
    }
    return -1;
  }

  // The model says who does what twice: in its triples and in its tree. Where the two differ, one
  // of them is wrong, and there is no edge.
  bool tree_has_subject(const Triple& triple, int phrase) const {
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
        return is_in_list(phrases_.head(verb), phrase);
      }
      if (phrases_.head(verb) == verb) break;
    }
    return true;  // the tree has no view
  }

  // Whether a word's phrase is this one, another name for it, or in one list with it.
  bool is_in_list(int word, int phrase) const {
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

  // Whether the tree puts a phrase under the triple's verb, with no other verb between them.
  bool tree_has_argument(int phrase) const {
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
      const bool shared = (phrases_.dep(word) == Dep::kConj && phrases_.head(word) == anchor &&
                           word - anchor <= 3) ||
                          (phrases_.dep(anchor) == Dep::kConj && phrases_.head(anchor) == word &&
                           all_[phrase].last < word);
      return shared;
    }
    return false;
  }

  void read(const Triple& triple, const RenderedTriple& rendered) {
    const std::string_view form = kImpliedForms[triple.implied];
    if (form.find("born") != form.npos || form.find("died") != form.npos) return;
    const bool verbless = triple.relation.words.empty();
    if (phrases_.in_name(triple.anchor)) return;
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
      others_.push_back({&own.words, {rendered.qualifiers[index].text, own.label}});
      if (own.label == kTime && !claim_.time) claim_.time = rendered.qualifiers[index].text;
    }
    if (!triple.qualifiers.empty()) {
      others_.push_back({&triple.object.words, {rendered.object.text, kOther}});
    }
    int first = subject_of(triple);
    if (first < 0 || (is(all_[first].start, kDenying) && !triple.negated)) return;
    if (!tree_has_subject(triple, first)) return;
    // "Millions of birds" and "some of them"
    const NounPhrase& number = all_[first];
    if ((entity(first) < 0 ||
         (number.sort == NounPhrase::kAmount && number.first == number.last)) &&
        !number.children.empty() && all_[number.children[0]].link == NounPhrase::kPreposition &&
        common(number.children[0])) {
      others_.push_back({&triple.subject.words, {rendered.subject.text, kOther}});
      first = number.children[0];
    }
    if (phrases_.pos(triple.anchor) == Pos::kAdp && triple.implied) return;
    Words subjects;
    each_conjunct(first, [&](int own) {
      const bool list = all_[own].same > own;  // "his sons Alan, David and Thomas"
      each_conjunct(list ? all_[own].same : own, [&](int one) {
        if (list || one == own) subjects.push_back(meant(one));
      });
    });
    // A concept's label is short, and the rest of the subject says which of them are meant.
    if (common(subjects[0]) && subjects.size() == 1 &&
        triple.subject.words.back() > all_[first].last) {
      others_.push_back({&triple.subject.words, {rendered.subject.text, kOther}});
    }
    for (const int subject : subjects) read_arguments(subject, triple, form);
  }

  void read_arguments(int subject, const Triple& triple, std::string_view form) {
    const size_t gap = form.find('_');
    Relation verb{std::string(form.substr(0, gap ? gap - 1 : 0))};
    Words pool = triple.relation.words;
    pool.insert(pool.end(), triple.object.words.begin(), triple.object.words.end());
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
    Words core(pool.begin(), pool.begin() + static_cast<ptrdiff_t>(end));
    core.erase(std::remove_if(core.begin(), core.end(), [&](int w) { return phrases_.in_name(w); }),
               core.end());
    verb = with(verb, core) + form.substr(std::min(gap + 2, form.size()));
    const auto last_verb = std::find_if(core.rbegin(), core.rend(), [&](int word) {
      return phrases_.is_verb(word) || phrases_.pos(word) == Pos::kAdj || is_preposition(word);
    });
    const bool copula =
        last_verb != core.rend() && (is(*last_verb, kBe) || is(*last_verb, kLinking));

    // "Its editor is Roe" and "the capital of Peru is Lima" are facts of the journal and of Peru.
    int holder = common(subject) ? holder_of(subject) : -1;
    const int object = end < pool.size() ? phrase_at(pool[end]) : -1;
    if (copula && holder < 0 && object >= 0 && is_attribute(subject, object)) {
      verb = with_noun({}, subject) + verb.text;
      verb.words.insert(verb.words.end(), core.begin(), core.end());
      implied_subject_ = entities_.present_topic();
    } else if (copula && holder >= 0 && !(object >= 0 && common(object))) {
      verb = with_noun({}, subject) + verb.text;
      verb.words.insert(verb.words.end(), core.begin(), core.end());
      if (object >= 0 && named(object) && plain()) descriptions_.emplace_back(subject, object);
      subject = holder;
    } else if (common(subject)) {
      held_.push_back(subject);
    }
    pool.erase(pool.begin(), pool.begin() + static_cast<ptrdiff_t>(end));
    const Relation further =
        read_slot(subject, verb, pool, own - end, copula, triple.object.clause);
    for (const Argument& qualifier : triple.qualifiers) {
      if (qualifier.clause) continue;
      mark(qualifier.words);
      further_ = further.text != verb.text;
      read_slot(subject, further, qualifier.words, 0, false, false, qualifier.label);
    }
    implied_subject_ = -1, further_ = false;
  }

  // "The mayor is Roe" and "the population was 500", in an article on a town.
  bool is_attribute(int subject, int object) const {
    const NounPhrase& own = all_[subject];
    const int topic = entities_.present_topic();
    const auto restricts = [&](int child) {
      return all_[child].link == NounPhrase::kPreposition && all_[child].sort != NounPhrase::kDate;
    };
    return topic >= 0 && entities_[topic].type() != Name::kPer && common(subject) &&
           phrases_.is(own.start, U"the") && own.modifiers.empty() && own.same < 0 &&
           own.head - own.first <= 2 && own.owner < 0 && all_[object].sort >= NounPhrase::kName &&
           std::none_of(own.children.begin(), own.children.end(), restricts);
  }

  bool plain() const {
    return !claim_.negated && claim_.modality == kAsserted && !claim_.attribution;
  }

  int holder_of(int phrase) const {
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

  // Reads the phrases of a slot, of whose words the first `in_relation` are the relation's. Returns
  // the relation for the verb's further arguments, which takes in its direct object.
  Relation read_slot(int subject, Relation verb, const Words& words, size_t in_relation,
                     bool copula, bool clause, int label = kObject) {
    Words lead;
    bool first = true, pending = false;  // the second: a noun of the relation awaits its object
    int brackets = 0;
    for (size_t index = 0; index < words.size(); ++index) {
      const int word = words[index], phrase = phrase_at(word);
      const int spelling = phrases_.token(word).spelling;
      if (phrase < 0) brackets += (spelling == kOpening) - (spelling == kClosing && brackets);
      if (brackets || spelling == kClosing) continue;
      if (phrase < 0) {
        if (phrases_.at(word) < 0) lead.push_back(word);
        continue;
      }
      const bool folded = index < in_relation;
      while (index + 1 < words.size() && phrases_.at(words[index + 1]) == phrases_.at(word))
        ++index;
      const Lead kind = lead_of(lead);
      if (hangs_inside(phrase) && !first) {
        lead.clear();
        continue;
      }
      if (kind == kClauseLead || is_subject(phrase) || (clause && kind == kBare && first)) break;
      if (!first && (kind == kBare || (kind == kVerbal && !pending))) break;
      const bool stray_of =
          !lead.empty() && phrases_.is(lead[0], U"of") && !(first && label == kObject) && !pending;
      if (stray_of || !tree_has_argument(phrase)) {
        if (first && label == kObject && kind == kBare) verb = verb + "something";
        break;
      }
      const bool date = all_[phrase].sort == NounPhrase::kDate;
      const bool direct = kind == kBare && label == kObject;
      const Relation relation = with(verb, lead) + (kind != kBare || direct ? ""
                                                    : date                  ? "in"
                                                                            : "to");
      const bool passing = phrases_.type(phrase) == Name::kTime || is_vague_time(phrase, label);
      pending = folded && common(phrase) && !hangs_next(words, index + 1);
      if (!pending && !(passing && (label != kObject || kind != kBare)) &&
          (kind != kBare || direct || date || phrases_.dep(all_[phrase].head) == Dep::kDative)) {
        if (!claim_.time && date && !direct) {
          claim_.time = render(sentence_, range(all_[phrase].first, all_[phrase].last)).text;
        }
        const bool role = !lead.empty() && phrases_.is(lead.back(), U"as");
        reach(subject, relation, phrase, (copula && direct) || (role && first));
        if (copula && direct && plain() && named(subject)) describe(subject, phrase);
      }
      if (first && label == kObject && kind == kVerbal && phrases_.pos(lead.back()) == Pos::kAdp) {
        lead.pop_back();
        verb = with(verb, lead);
      } else if (first && label == kObject && !passing && (direct || kind == kVerbal || pending)) {
        verb = direct_object(relation, phrase, copula);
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
    return first && clause ? verb + "something" : verb;
  }

  enum Lead { kBare, kPrepositional, kVerbal, kClauseLead };

  Lead lead_of(const Words& lead) const {
    Lead found = kBare;
    for (const int word : lead) {
      const Pos pos = phrases_.pos(word);
      if (pos == Pos::kSconj || phrases_.dep(word) == Dep::kMark) return kClauseLead;
      if (phrases_.is_verb(word) || pos == Pos::kAdj) found = kVerbal;
      if (pos == Pos::kAdp && found == kBare) found = kPrepositional;
    }
    return found;
  }

  // Of a clause of its own, which has its own triple.
  bool is_subject(int phrase) const {
    const int word = all_[phrase].head;
    const Dep dep = phrases_.dep(word);
    return (dep == Dep::kNsubj || dep == Dep::kNsubjpass) && word > triple_->anchor &&
           phrases_.head(word) > word;
  }

  bool is_vague_time(int phrase, int label) const {
    return all_[phrase].sort != NounPhrase::kDate && !named(phrase) &&
           (label == kTime || phrases_.thing(all_[phrase].head) == Thing::kTime);
  }

  // Whether the next phrase of a slot hangs on an earlier one.
  bool hangs_next(const Words& words, size_t index) const {
    while (index < words.size() && phrase_at(words[index]) < 0) ++index;
    return index == words.size() || hangs_inside(phrase_at(words[index]));
  }

  Relation direct_object(const Relation& relation, int phrase, bool copula) const {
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
    const bool person = entity(thing) >= 0 && entities_[entity(thing)].type() == Name::kPer;
    return relation + (person ? "someone" : "something");
  }

  // After "Jaws is a film", what is said of that film is said of Jaws.
  void describe(int subject, int predicate) {
    each_conjunct(predicate, [&](int own) {
      if (implied_subject_ >= 0 || !common(own) || all_[own].same >= 0 ||
          phrases_.plural(all_[own].head))
        return;
      all_[own].same = subject;
      if (own == predicate) descriptions_.emplace_back(own, subject);
    });
  }

  // What a phrase takes for granted holds whatever its sentence denies or doubts.
  void read_nominal(int phrase) {
    triple_ = nullptr;
    claim_ = {};
    claim_.confidence = kNominalConfidence;
    others_.clear();
    const NounPhrase& own = all_[phrase];
    if (own.same >= 0 && own.link != NounPhrase::kConjunct && !is_predicate(phrase)) {
      const Relation being{"is"};
      if (phrases_.plural(own.head)) {
        each_conjunct(own.same, [&](int one) { reach_plural(one, phrase); });
      } else if (own.same < phrase) {
        reach(own.same, being, phrase, true);
      } else {
        reach_one(own.same, being, phrase, true, 0);
      }
    }
    if (std::count(held_.begin(), held_.end(), phrase)) read_held(phrase);
    if (own.sort != NounPhrase::kName) return;
    if (own.owner >= 0 && named(meant(own.owner))) add(meant(own.owner), {"has"}, phrase);
    for (const int name : own.modifiers) {
      if (is_group(name) && phrases_.type(phrase) == Name::kPer) add(phrase, {"is"}, name);
    }
    for (const int child : own.children) read_beside_name(phrase, child);
    // Other names and honours may stand before the bracket.
    int next = own.last + 1;
    const auto passed = [&](int word) {
      return phrases_.token(word).spelling != kOpening && !phrases_.is_verb(word) &&
             (phrases_.is_mark(word) || phrases_.token(word).shape != kLowerCase ||
              is(word, kBirth));
    };
    while (own.start == 0 && next < phrases_.size() && passed(next)) ++next;
    if (next < phrases_.size() && phrases_.token(next).spelling == kOpening && next != dated_) {
      read_dates(phrase, dated_ = next);
    }
  }

  bool is_predicate(int phrase) const {
    const NounPhrase& own = all_[phrase];
    return own.same < phrase && own.link != NounPhrase::kApposition &&
           own.link != NounPhrase::kInside;
  }

  // "His sons Alan and David": each is among the sons.
  void reach_plural(int name, int noun) {
    if (!named(name)) return;
    const int same = all_[noun].same;
    all_[noun].same = name;
    reach_one(name, {"is among"}, noun, true, 0);
    all_[noun].same = same;
  }

  // A subject such as "Roe's father" or "a church in Oslo" is one thing, joined to that name.
  void read_held(int phrase) {
    const NounPhrase& own = all_[phrase];
    const size_t before = edges_.size();
    if (const int holder = holder_of(phrase); holder >= 0) add(holder, {"has"}, phrase);
    for (const int name : own.modifiers) {
      if (all_[name].sort == NounPhrase::kName && !is_group(name)) add(name, {"has"}, phrase);
    }
    for (const int child : own.children) {
      const NounPhrase& other = all_[child];
      if (!named(meant(child)) || meant(child) == holder_of(phrase)) continue;
      if (other.link == NounPhrase::kPreposition) {
        reach(phrase, with({phrases_.plural(own.head) ? "are" : "is"}, other.preposition), child,
              false);
      } else if (other.link == NounPhrase::kExample) {
        reach(phrase, {"include"}, child, false);
      }
    }
    if (edges_.size() > before && entity(phrase) >= 0)
      entities_[entity(phrase)].kind = Entity::kLocal;
  }

  void read_beside_name(int phrase, int child) {
    const NounPhrase& other = all_[child];
    const Name type = phrases_.type(phrase), other_type = phrases_.type(meant(child));
    if (other.link == NounPhrase::kContainer) {
      add(phrase, {"is in"}, child);
      Entity& place = entities_[entity(phrase)];
      if (place.within || type != Name::kLoc || entity(phrase) == entity(child)) return;
      place.within = render(sentence_, range(other.first, other.last)).text;
      place.names.push_back(render(sentence_, range(all_[phrase].first, other.last)).text);
    } else if (other.link == NounPhrase::kPreposition && other.preposition.size() == 1 &&
               all_[meant(child)].sort == NounPhrase::kName && !is_group(phrase)) {
      const int word = other.preposition[0];
      const bool placed = is(word, kLocating) && other_type == Name::kLoc && type != Name::kPer &&
                          type != Name::kWork && type != Name::kProduct;
      if (placed || is(word, kRelating)) {
        add(phrase, with({"is"}, other.preposition), meant(child));
      }
    }
  }

  bool is_person(int phrase) const { return entities_[entity(phrase)].type() == Name::kPer; }

  // "Ada Roe (born 1950)", "Ada Roe (Oslo, 1890 - 1950)" and "Jaws (1975)".
  void read_dates(int phrase, int bracket) {
    Words dates;
    bool born = false, dash = false;
    int word = bracket + 1;
    for (int depth = 1; word < phrases_.size(); ++word) {
      const int spelling = phrases_.token(word).spelling, at = phrases_.at(word);
      if (!(depth += (spelling == kOpening) - (spelling == kClosing))) break;
      if (at >= 0 && all_[at].sort == NounPhrase::kDate && all_[at].last == word)
        dates.push_back(at);
      born |= dates.empty() && is(word, kBirth);
      if (born && !dash && at >= 0 && all_[at].start == word && phrases_.type(at) == Name::kLoc &&
          phrases_.is(word - 1, U"in")) {
        reach_name(phrase, with({"was born"}, {word - 1}), at, 1);
      }
      dash |= dates.size() == 1 && phrases_.is_dash(word);
    }
    if (dates.empty() || entity(phrase) < 0) return;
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
      return claim_.time.reset();
    }
    const auto state = [&](const char* relation, int date) {
      claim_.time = entities_[entity(date)].label;
      const bool day = all_[date].last - all_[date].first > 1;
      add(phrase, Relation{relation} + (day ? "on" : "in"), date);
    };
    if (!is_person(phrase) && !born) {
      if (dates.size() == 1 && word == bracket + 2 && phrases_.type(phrase) == Name::kWork) {
        state("came out", dates[0]);
      }
    } else if (born || (dash && dates.size() == 2)) {
      state("was born", dates[0]);
      if (dash && dates.size() == 2) state("died", dates[1]);
    }
    claim_.time.reset();
  }

  const Sentence& sentence_;
  const Phrases& phrases_;
  std::vector<NounPhrase>& all_;
  const std::vector<int>& of_phrases_;
  Entities& entities_;

  const Triple* triple_ = nullptr;  // the one that is being read, if any
  Edge claim_{};                    // what all its edges share
  std::vector<std::pair<const Words*, Qualifier>> others_;
  std::vector<bool> inside_;  // the words of the slot that is being read
  bool further_ = false;      // an argument after the verb's object is being read
  int implied_subject_ = -1;  // an entity that stands in for the subject

  int dated_ = -1;  // the latest bracket whose dates were read
  Words held_;
  std::vector<std::pair<int, int>> descriptions_;  // each with the phrase that it describes
  std::vector<Edge> edges_;
};

}  // namespace

std::vector<Edge> find_edges(const Sentence& sentence, Phrases& phrases,
                             const std::vector<int>& of_phrases, Entities& entities) {
  return Finder(sentence, phrases, of_phrases, entities).run();
}

}  // namespace ielm::graph
