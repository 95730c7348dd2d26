// What fills a slot, and the statements that slots make.
#include "core/facts/frames.h"

#include <algorithm>

namespace ielm::facts {
namespace {

constexpr size_t kMostSlots = 256, kMostStatements = 20000;
constexpr int kMostDepth = 4;

const WordSet kLocatives(U"in at near on");

}  // namespace

void Frames::read() {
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
  add_wider_places();
}

int Frames::add(Filler filler) {
  fillers_.push_back(filler);
  return static_cast<int>(fillers_.size()) - 1;
}

// The fillers that a node and its list stand for: a name rather than a noun that describes it.
void Frames::fill(const std::string& slot, int first, Slots& slots, int verb, int depth) {
  if (first < 0 || depth > kMostDepth) return;
  for (const int node : tree_.listed_from(first)) {
    if (slots.size() >= kMostSlots) return;
    const int filler = tree_.filler_at(node), name = tree_.is_noun(node) ? name_for(node) : -1;
    if (const int antecedent = tree_.antecedent_of(node); antecedent >= 0) {
      fill_one(slot, antecedent, slots, verb, depth + 1);
    } else if (name >= 0) {
      fill(slot, name, slots, verb, depth + 1);
      if (name == name_before(node) && slot[0] >= 'a')
        fill(slot, whole_of(node), slots, verb, depth + 1);
    } else if (filler >= 0) {
      slots.push_back({slot, filler, verb});
      add_parts(slot, node, slots, verb, depth);
    }
  }
}

// The same without the rest of its list, which a clause or an apposition is seldom about.
void Frames::fill_one(const std::string& slot, int node, Slots& slots, int verb, int depth) {
  if (tree_.name(node) == Name::kLoc && tree_.dep(node) == Dep::kAppos &&
      tree_.name(tree_.head(node)) == Name::kLoc) {
    node = tree_.head(node);
  }
  if (node < 0 || tree_.is_denied(node)) return;
  if (const int name = tree_.is_noun(node) ? name_for(node) : -1; name >= 0) {
    if (sentence_.words[node].plural) return fill(slot, name, slots, verb, depth);
    node = tree_.antecedent_of(name) < 0 ? name : tree_.antecedent_of(name);
  }
  if (tree_.filler_at(node) >= 0) slots.push_back({slot, tree_.filler_at(node), verb});
}

void Frames::fill_with_topic(const std::string& slot, int word, Slots& slots, int verb) {
  if (!context_.topic()) return;
  Filler topic = standing_for(sentence_, *context_.topic(), word);
  topic.guessed = true;
  slots.push_back({slot, add(topic), verb});
}

// "Born in Oslo." is about the document's topic, and the order "Go to Oslo." is not.
bool Frames::lacks_subject(int verb) const {
  int first = verb;
  while (tree_.dep(first) == Dep::kConj && tree_.is_verb(tree_.head(first)))
    first = tree_.head(first);
  if (!context_.topic() || tree_.head(first) >= 0 || tree_.subject_of(verb).node >= 0) return false;
  for (int word = 0; word < first; ++word) {
    if (tree_.pos(word) != Pos::kAux && tree_.pos(word) != Pos::kAdv) return false;
  }
  Text form;
  canonical(sentence_.text_of(first), form);
  return lemma(first) != unicode::utf8(form);
}

// "Pudu" in "the Pudu district of Kuala Lumpur". In "the Texas town of Allen" the name comes last.
int Frames::name_before(int noun) const {
  static const WordSet kParts(
      U"district county municipality region prefecture department borough parish neighborhood "
      U"neighbourhood area province");
  const int name = noun && tree_.is(noun, kParts) ? tree_.node_of(noun - 1) : -1;
  return tree_.name(name) == Name::kLoc ? name : -1;
}

// "Oslo" for "the city of Oslo", and "Ada" for the poet in "Ada is a poet who lives here".
int Frames::name_for(int noun) const {
  const int holder = tree_.holder_of(noun).node, of = tree_.child(noun, Dep::kPrep);
  if (holder >= 0 && tree_.dep(noun) != Dep::kPobj && tree_.dep(noun) != Dep::kOprd &&
      !tree_.is_noun(holder) && !is_value(tree_.name(holder))) {
    return holder;
  }
  if (holder > noun && !tree_.is_noun(holder) && tree_.head(holder) == noun) return holder;
  if (const int example = tree_.example_of(noun); example >= 0) return example;
  if (const int name = name_before(noun); name >= 0) return name;
  const int place = tree_.is(of, U"of") ? tree_.child(of, Dep::kPobj) : -1;
  return tree_.name(place) == Name::kLoc && tree_.is(noun, kPlaces) &&
                 tree_.is(tree_.child(noun, Dep::kDet), U"the")
             ? place
             : -1;
}

// The place that a common noun is a part of: "the north of Chile", "a suburb of Oslo".
int Frames::whole_of(int noun) const {
  if (!tree_.is_noun(noun) || sentence_.words[noun].kind != Thing::kLoc ||
      tree_.child(noun, Dep::kDet) < 0 || !tree_.is(noun + 1, U"of")) {
    return -1;
  }
  const int whole = tree_.child(noun + 1, Dep::kPobj);
  return tree_.name(whole) == Name::kLoc ? whole : -1;
}

// What is in a place is in the places that hold that.
void Frames::add_wider_places() {
  std::vector<size_t> found;
  for (size_t index = 0; index < out_.size() && found.size() < kMostSlots; ++index) {
    const std::string& cue = out_[index].cue;
    const Name type = fillers_[out_[index].other].type;
    if (((cue == "be|I|in" || cue == "locate|O|in") && type == Name::kLoc) ||
        (cue == "be|I|M" && type == Name::kNorp)) {
      found.push_back(index);
    }
  }
  for (size_t place = 0; place < found.size() && found.size() < kMostSlots; ++place) {
    for (size_t next = 0; next < found.size(); ++next) {
      Statement wider = out_[found[place]];
      const Statement& step = out_[found[next]];
      if (step.one != wider.other || fillers_[wider.one].type == Name::kPer) continue;
      wider.cue = step.cue, wider.other = step.other, wider.loose = true;
      const auto same = [&](size_t own) {
        return out_[own].one == wider.one && out_[own].other == wider.other;
      };
      if (std::any_of(found.begin(), found.end(), same)) continue;
      found.push_back(out_.size());
      out_.push_back(std::move(wider));
    }
  }
}

// The places that hold a place, the title in a noun phrase, and the number of some people.
void Frames::add_parts(const std::string& slot, int node, Slots& slots, int verb, int depth) {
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
  // An episode of a season of a series is one of the series.
  static const WordSet kInstalments(U"season volume edition");
  if (slot == "of" && tree_.is(node, kInstalments) && tree_.is(node + 1, U"of")) {
    fill(slot, tree_.child(node + 1, Dep::kPobj), slots, verb, depth + 1);
  }
  if (oblique && slot != "of") fill(slot, whole_of(node), slots, verb, depth + 1);
  const int title = tree_.is_noun(node) ? add_title(tree_, node, fillers_) : -1;
  if (title >= 0) slots.push_back({slot, title, verb});
}

// One that a parser has hung on a date, or on a place, is as a rule the verb's too.
void Frames::add_prepositions(int node, Slots& slots, int depth) {
  for (const int child : tree_.children(node)) {
    const bool date = tree_.name(child) == Name::kDate;
    if (date && !depth && (tree_.dep(child) == Dep::kNpadvmod || tree_.dep(child) == Dep::kDobj)) {
      slots.push_back({"when", tree_.filler_at(child)});
      add_prepositions(child, slots, depth + 1);
    }
    if (!tree_.is_preposition(child) || depth > kMostDepth || tree_.is_denied(child)) continue;
    const int object = tree_.child(child, Dep::kPobj);
    const Name type = tree_.name(object);
    if ((depth && tree_.is(child, U"of")) || tree_.is(child - 1, U"such")) continue;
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

void Frames::state(const std::string& words, const Slot& one, const Slot& other, int verb,
                   bool loose) {
  if (out_.size() >= kMostStatements || one.name == other.name ||
      fillers_[one.filler].overlaps(fillers_[other.filler]))
    return;
  const bool ordered = one.name < other.name;
  const Slot &a = ordered ? one : other, &b = ordered ? other : one;
  if (words != latest_words_) {
    latest_words_ = words,
    latest_wanted_ = heads_.all || words == "be" || heads_.words.count(words);
  }
  out_.push_back(
      {latest_wanted_ ? words + '|' + a.name + '|' + b.name : "", a.filler, b.filler, verb, loose});
}

void Frames::state(const std::string& words, const Slots& some, const Slots& others, int verb) {
  for (const Slot& one : some) {
    for (const Slot& other : others) state(words, one, other, verb, false);
  }
}

int add_title(const Tree& tree, int noun, std::vector<Filler>& fillers) {
  const Sentence& sentence = tree.sentence();
  const Vocabulary& vocabulary = tree.vocabulary();
  const uint64_t before = noun ? with_form(0, sentence.tokens[noun - 1].form) : 0;
  if (!vocabulary.titles.count(tree.lemma(noun)) || sentence.words[noun].plural ||
      sentence.words[noun].kind > Thing::kPer ||
      (tree.is(noun, kRanks) && noun + 1 < tree.size() && tree.is_noun(noun + 1)) ||
      vocabulary.idioms.count(with_form(before, sentence.tokens[noun].form))) {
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

void read_tree(const Tree& tree, const Heads& heads, Context& context, std::vector<Filler>& fillers,
               std::vector<Statement>& statements) {
  Frames(tree, heads, context, fillers, statements).read();
}

}  // namespace ielm::facts
