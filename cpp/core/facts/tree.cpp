#include "core/facts/tree.h"

#include <algorithm>

namespace ielm::facts {
namespace {

constexpr int kMostSteps = 24;      // up the tree, in search of a subject
constexpr size_t kMostItems = 200;  // of a list

const WordSet kCopulas(
    U"be is are was were am been being 's 're 'm become becomes became becoming remain remains "
    U"remained");
const WordSet kDenials(U"no not never nor neither n't rather instead without except unlike");

}  // namespace

Tree::Tree(const Sentence& sentence, const Vocabulary& vocabulary,
           const std::vector<Filler>& fillers)
    : sentence_(sentence), vocabulary_(vocabulary), lemmas_(sentence.words.size()) {
  const int count = static_cast<int>(sentence.words.size());
  nodes_.reserve(sentence.words.size());
  for (int word = 0; word < count; ++word) {
    const int above = word + sentence.words[word].head;
    nodes_.push_back({word, above == word || above < 0 || above >= count ? -1 : above});
    nodes_.back().dep = sentence.words[word].dep;
  }
  find_depths();
  for (int word = 0; word < count; ++word) respective_ = respective_ || is(word, U"respectively");
  // A name's highest word has no other word of the name above it, so no cycle comes of this.
  for (int number = 0; number < static_cast<int>(fillers.size()); ++number) {
    const Filler& filler = fillers[number];
    const bool mention = number < static_cast<int>(sentence.mentions.size());
    int top = node_of(filler);
    if (filler.form == Mention::kName && (mention || nodes_[top].name == Name::kNone)) {
      top = filler.last;
      for (int word = filler.last; word >= filler.first; --word) {
        if (nodes_[word].depth < nodes_[top].depth) top = word;
      }
      for (int word = filler.first; word <= filler.last; ++word) nodes_[word].top = top;
      nodes_[top].name = filler.type, nodes_[top].filler = number;
    } else if (nodes_[top].filler < 0 && filler.kinds) {
      nodes_[top].filler = number;
    }
  }
  for (int word = 0; word < count; ++word) {
    Node& node = nodes_[word];
    node.head = node.top != word ? node.top : node.head < 0 ? -1 : nodes_[node.head].top;
  }
  link_places(fillers);
  find_depths();
  for (int word = 0; word < count; ++word) {
    if (nodes_[word].top == word && head(word) >= 0) nodes_[head(word)].children.push_back(word);
  }
}

// Places with commas between them are one address, "Dover, Ohio, USA", or else a list, if they are
// many or end in "and". The parser often takes the one for the other.
void Tree::link_places(const std::vector<Filler>& fillers) {
  constexpr size_t kLongestAddress = 4;
  // The place that follows a name after these words, unless it starts a clause or modifies a noun.
  const auto after = [&](int place, TextView link) {
    int word = fillers[filler_at(place)].last + 1;
    const auto skip = [&](TextView form) { return is(word, form) && ++word; };
    if (link != U",") skip(U",");
    if (!skip(link)) return -1;
    skip(U"the");
    if (word < size() && pos(word) == Pos::kAdj && name(node_of(word)) == Name::kNone) ++word;
    const int next = word < size() ? node_of(word) : -1;
    const bool loose =
        dep(next) == Dep::kAppos || dep(next) == Dep::kConj || dep(next) == Dep::kNpadvmod;
    return next > place && name(next) == Name::kLoc && loose ? next : -1;
  };
  // "The cities are Lima, Oslo, Rome"
  const auto says_which = [&](int place) {
    return dep(place) == Dep::kAttr && (is(head(place), U"are") || is(head(place), U"were"));
  };
  for (int word = 0; word < size(); ++word) {
    if (name(word) != Name::kLoc) continue;
    std::vector<int> run{word};
    for (int next; (next = after(run.back(), U",")) >= 0;) run.push_back(next);
    word = run.back();
    if (run.size() < 2) continue;
    // In "Lima, Peru and Oslo, Norway" the "and" joins two addresses.
    const int last = std::max(after(word, U"and"), after(word, U"or"));
    const auto goes_on = [&](const Node& own) {
      return own.head == word && own.dep == Dep::kConj && own.top != last;
    };
    const bool listed =
        run.size() > kLongestAddress || (run.size() > 2 && says_which(run[0])) ||
        (last >= 0 && after(last, U",") < 0) ||
        (dep(word) == Dep::kConj &&
         std::any_of(nodes_.begin() + word, nodes_.begin() + std::min(word + kMostSteps, size()),
                     goes_on));
    if (listed && last >= 0) run.push_back(last);
    for (size_t item = 1; item < run.size(); ++item) {
      nodes_[run[item]].head = run[item - 1];
      nodes_[run[item]].dep = listed ? Dep::kConj : Dep::kAppos;
    }
    if (!listed && last >= 0) nodes_[last].head = run[0], nodes_[last].dep = Dep::kConj;
  }
}

// A cycle, which windows that were parsed apart may make, is cut.
void Tree::find_depths() {
  constexpr int kUnseen = -1, kOpen = -2;
  for (Node& node : nodes_) node.depth = kUnseen;
  std::vector<int> open;
  for (int word = 0; word < size(); ++word) {
    int node = word;
    for (; node >= 0 && nodes_[node].depth == kUnseen; node = head(node)) {
      nodes_[node].depth = kOpen;
      open.push_back(node);
    }
    if (node >= 0 && nodes_[node].depth == kOpen) nodes_[open.back()].head = node = -1;
    for (int depth = node < 0 ? -1 : nodes_[node].depth; !open.empty(); open.pop_back()) {
      nodes_[open.back()].depth = ++depth;
    }
  }
}

const std::string& Tree::lemma(int word) const {
  if (lemmas_[word].empty()) lemmas_[word] = vocabulary_.lemma(sentence_.text_of(word));
  return lemmas_[word];
}

int Tree::child(int node, Dep wanted) const {
  if (node < 0) return -1;
  for (const int own : children(node)) {
    if (dep(own) == wanted) return own;
  }
  return -1;
}

int Tree::verb_above(int node) const {
  for (int step = 0; step < kMostSteps && (node = head(node)) >= 0; ++step) {
    if (is_verb(node)) return node;
  }
  return -1;
}

bool Tree::is_verb(int node) const {
  return (pos(node) == Pos::kVerb || pos(node) == Pos::kAux) && name(node) == Name::kNone &&
         dep(node) != Dep::kAux && dep(node) != Dep::kAuxpass && dep(node) != Dep::kPrep;
}

bool Tree::is_noun(int node) const {
  return (pos(node) == Pos::kNoun || pos(node) == Pos::kPropn) && name(node) == Name::kNone;
}

bool Tree::is_copula(int node) const { return is(node, kCopulas) && is_verb(node); }

bool Tree::is_preposition(int node) const {
  return dep(node) == Dep::kPrep || dep(node) == Dep::kAgent ||
         ((dep(node) == Dep::kDative || dep(node) == Dep::kConj) && pos(node) == Pos::kAdp);
}

bool Tree::may_be_passive(int verb) const {
  const TextView text = sentence_.text_of(verb);
  const bool active =
      text.back() == 's' || (text.size() > 4 && text.substr(text.size() - 3) == U"ing");
  return child(verb, Dep::kAgent) >= 0 ||
         (!active && child(verb, Dep::kDobj) < 0 && child(verb, Dep::kAux) < 0);
}

Controller Tree::subject_of(int verb) const {
  const bool may = may_be_passive(verb);
  const bool marked = child(verb, Dep::kAuxpass) >= 0 || is(verb, U"born");
  bool listed = true;  // so far only through conjunctions, along which a voice is shared
  for (int node = verb, step = 0; node >= 0 && step < kMostSteps; ++step) {
    const bool shared = marked || (may && (!listed || child(node, Dep::kAuxpass) >= 0));
    const int agent = child(node, Dep::kNsubj), patient = child(node, Dep::kNsubjpass);
    if (agent >= 0 || patient >= 0) {
      const bool passive = shared || (may && patient >= 0) || child(verb, Dep::kAgent) >= 0;
      return {agent >= 0 ? agent : patient, verb, passive};
    }
    const int above = head(node), object = child(above, Dep::kDobj);
    switch (dep(node)) {
      case Dep::kAcl:
      case Dep::kAmod:
      case Dep::kAppos:
        return {above, verb, marked || may};
      case Dep::kRelcl:
        return {child(node, Dep::kAux) >= 0 ? -1 : above, verb, shared};
      case Dep::kConj:
        if (is_noun(above)) return {holder_of(above).node, verb, marked || may};
        break;
      case Dep::kXcomp:
      case Dep::kOprd:
        if (object >= 0) return {object, verb, marked || may};
        listed = false;
        break;
      case Dep::kPrep:
        if (!is_verb(above) && pos(above) != Pos::kAdj) return {};
        listed = false;
        break;
      case Dep::kAdvcl:
      case Dep::kAcomp:
      case Dep::kPcomp:
      case Dep::kParataxis:
      case Dep::kDep:
        if (name(above) != Name::kNone) return {above, verb, marked || may};
        listed = false;
        break;
      default:
        return {};
    }
    node = above;
  }
  return {};
}

Controller Tree::said_of(int noun) const {
  const int above = head(noun);
  const auto complement_of = [&](int verb) -> Controller {
    const int object = child(verb, Dep::kDobj);
    return {object >= 0 ? object : subject_of(verb).node, verb};
  };
  switch (dep(noun)) {
    case Dep::kAttr:
      return is_verb(above) ? Controller{subject_of(above).node, above} : Controller{};
    case Dep::kOprd:
      return is_verb(above) ? complement_of(above) : Controller{};
    case Dep::kAppos:
      return {is_value(name(above)) ? -1 : above};
    case Dep::kCompound:
    case Dep::kNmod:
      return {name(above) == Name::kNone || is_value(name(above)) ? -1 : above};
    case Dep::kNsubj: {
      // "The currency is the sol" names it, and "the mayor is a fool" does not.
      const int other = is_copula(above) ? child(above, Dep::kAttr) : -1;
      const bool names =
          !is_noun(other) || ((child(noun, Dep::kPrep) >= 0 || child(noun, Dep::kPoss) >= 0) &&
                              !is(child(other, Dep::kDet), U"a") &&
                              !is(child(other, Dep::kDet), U"an") && child(other, Dep::kPrep) < 0);
      return {names ? other : -1, above};
    }
    case Dep::kPobj:
      if (is(above, U"as") && is_verb(head(above)) && !is(above - 1, U"such")) {
        return complement_of(head(above));
      }
      return {};
    default:
      return {};
  }
}

Controller Tree::holder_of(int noun) const {
  for (int step = 0; step < kMostSteps; ++step) {
    const int apposed = child(noun, Dep::kAppos), above = head(noun);
    if (name(apposed) != Name::kNone && !is_value(name(apposed))) return {apposed};
    if (const int example = example_of(noun); example >= 0) {
      return {example, head(example) == above ? above : -1};
    }
    const Controller found = said_of(noun);
    if (found.node >= 0) return found;
    if (dep(noun) == Dep::kConj && is_noun(above) && child(noun, Dep::kPoss) < 0) {
      if (child(above, Dep::kAppos) >= 0 && child(above, Dep::kAppos) < noun) return {};
      noun = above;
    } else if (dep(noun) == Dep::kPobj && is(above, U"of") && is(head(above), U"one")) {
      noun = head(above);
    } else if (dep(noun) == Dep::kConj && name(above) != Name::kNone &&
               child(above, Dep::kCc) < 0 && child(noun, Dep::kCc) < 0 &&
               child(noun, Dep::kConj) < 0 && dep(above) != Dep::kConj) {
      return {above};  // a list with no "and" is an apposition
    } else {
      return {};
    }
  }
  return {};
}

int Tree::example_of(int noun) const {
  static const WordSet kIncluding(U"include includes included including");
  static const WordSet kCollectives(U"cast crew staff faculty");
  if (!sentence_.words[noun].plural && !is(noun, kCollectives)) return -1;
  const bool subject = dep(noun) == Dep::kNsubj && is(head(noun), kIncluding);
  int example = subject ? child(head(noun), Dep::kDobj) : -1;
  for (const int own : children(noun)) {
    if (is(own, kIncluding) || (is(own, U"as") && is(own - 1, U"such"))) {
      example = child(own, Dep::kPobj);
    }
  }
  return name(example) == Name::kNone || is_value(name(example)) ? -1 : example;
}

// The first item of the list that holds a node, and the node's number in it; -1 if none does.
std::pair<int, int> Tree::place_in_list(int node) const {
  for (int step = 0; step < kMostSteps && node >= 0 && !is_verb(node); ++step, node = head(node)) {
    int first = node;
    while (dep(first) == Dep::kConj && head(first) >= 0) first = head(first);
    const std::vector<int> items = listed_from(first);
    if (items.size() < 2) continue;
    const auto before = [&](int item) { return item < node; };
    return {first, static_cast<int>(std::count_if(items.begin(), items.end(), before))};
  }
  return {-1, -1};
}

bool Tree::are_apart(int one, int other) const {
  const bool places = name(one) == Name::kLoc && name(other) == Name::kLoc;
  if (!respective_ && !places) return false;
  const auto [list, place] = place_in_list(one);
  const auto [other_list, other_place] = place_in_list(other);
  return list >= 0 && other_list >= 0 && place != other_place &&
         (list == other_list ? places : respective_);
}

bool Tree::is_in_heading(int word) const {
  constexpr int kLeastWords = 11;
  const auto goes_on = [&](int own) {
    return own >= 0 && own < size() &&
           (is_capitalised(sentence_.tokens[own]) || is(own, U"of") || is(own, U"on") ||
            is(own, U"the"));
  };
  int first = word, last = word;
  while (last - first + 1 < kLeastWords && goes_on(first - 1)) --first;
  while (last - first + 1 < kLeastWords && goes_on(last + 1)) ++last;
  return last - first + 1 >= kLeastWords;
}

int Tree::antecedent_of(int word) const {
  if (!is(word, kRelatives) || dep(word) == Dep::kMark || dep(word) == Dep::kDet) return -1;
  const int verb = verb_above(word);
  return dep(verb) == Dep::kRelcl ? head(verb) : -1;
}

bool Tree::is_denied(int node) const {
  int first = node;
  while (first > 0 && node - first < kMostSteps &&
         (node_of(first - 1) == node || (head(first - 1) == node && pos(first - 1) != Pos::kAdp))) {
    --first;
  }
  if ((is(first - 2, U"instead") && is(first - 1, U"of")) ||
      (is(first - 2, U"rather") && is(first - 1, U"than"))) {
    return true;
  }
  for (const int own : children(node)) {
    if (own < node && is(own, kDenials) && dep(own) != Dep::kCc && !is(own + 1, U"only"))
      return true;
  }
  return false;
}

std::vector<int> Tree::listed_from(int node) const {
  std::vector<int> items{node};
  if (is_denied(node)) return {};
  for (size_t index = 0; index < items.size() && items.size() < kMostItems; ++index) {
    bool open = true;
    for (const int own : children(items[index])) {
      if (dep(own) == Dep::kCc && is(own, U"or")) return {};
      const bool denial = is(own, kDenials) || (dep(own) == Dep::kCc && is(own, U"than"));
      open = open && !(own > items[index] && denial);
      if (open && dep(own) == Dep::kConj && !is_verb(own) && !is_denied(own)) items.push_back(own);
    }
  }
  return items;
}

std::vector<int> Tree::path(int from, int to) const {
  std::vector<int> up, down;
  while (from != to) {
    if (from < 0 || to < 0) return {};
    const bool deeper = nodes_[from].depth >= nodes_[to].depth;
    int& lower = deeper ? from : to;
    (deeper ? up : down).push_back(lower);
    lower = head(lower);
  }
  if (from < 0) return {};
  up.push_back(from);
  up.insert(up.end(), down.rbegin(), down.rend());
  return up;
}

}  // namespace ielm::facts
