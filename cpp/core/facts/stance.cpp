#include "core/facts/stance.h"

#include <algorithm>

namespace ielm::facts {
namespace {

constexpr int kMostSteps = 8;
const WordSet kModals(U"will would shall should can could may might must 'll wo");
const WordSet kHedges(U"almost nearly never not n't perhaps possibly maybe if whether unless");

bool holds(const Words& words, int word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool in_arguments(const Triple& triple, int word) {
  return holds(triple.subject.words, word) || holds(triple.object.words, word) ||
         std::any_of(triple.qualifiers.begin(), triple.qualifiers.end(),
                     [&](const Argument& qualifier) { return holds(qualifier.words, word); });
}

bool is_hedged(const Tree& tree, int verb) {
  return std::any_of(tree.children(verb).begin(), tree.children(verb).end(), [&](int child) {
    return (tree.dep(child) == Dep::kAux && tree.is(child, kModals)) ||
           (tree.is(child, kHedges) && !tree.is(child + 1, U"only") && child <= verb + 1);
  });
}

}  // namespace

Stance stance_of(const Tree& tree, int verb, int one, int other) {
  const Sentence& sentence = tree.sentence();
  for (int step = 0; verb >= 0 && step < kMostSteps; ++step) {
    if (is_hedged(tree, verb)) return {false};
    // The model's own triple for this verb, and of several the one that has the two nodes.
    int best = -1, most = -1;
    for (int index = 0; index < static_cast<int>(sentence.triples.size()); ++index) {
      const Triple& triple = sentence.triples[index];
      if (!holds(triple.relation.words, verb)) continue;
      const int fit = in_arguments(triple, one) + in_arguments(triple, other);
      if (fit > most) best = index, most = fit;
    }
    if (best >= 0) {
      const Triple& triple = sentence.triples[best];
      const auto& attribution = sentence.rendered[best].attribution;
      return {!triple.negated && triple.modality == kAsserted,
              attribution ? &*attribution : nullptr};
    }
    const Dep dep = tree.dep(verb);
    const int auxiliary = tree.child(verb, Dep::kAux);
    if (tree.is(auxiliary, U"to") || dep == Dep::kCcomp || dep == Dep::kCsubj) return {false};
    if (dep == Dep::kRoot) return {sentence.tokens.back().spelling != kQuestionMark};
    if (dep == Dep::kAcl || dep == Dep::kRelcl || dep == Dep::kAmod) break;
    verb = tree.verb_above(verb);
  }
  return {};
}

int verb_on(const Tree& tree, const std::vector<int>& path) {
  // The lowest verb governs one end, and has the other for a subject that it shares.
  int found = -1, depth = -1;
  for (const int node : path) {
    if (!tree.is_verb(node)) continue;
    int own = 0;
    for (int above = node; holds(path, tree.head(above)); above = tree.head(above)) ++own;
    if (own >= depth) found = node, depth = own;
  }
  return found;
}

bool crosses_clauses(const Tree& tree, const std::vector<int>& path) {
  int clauses = 0;
  for (size_t place = 1; place + 1 < path.size(); ++place) {
    const int actor =
        std::max(tree.child(path[place], Dep::kNsubj), tree.child(path[place], Dep::kNsubjpass));
    clauses += actor >= 0 && tree.antecedent_of(actor) < 0;
  }
  return path.empty() || clauses > 1;
}

bool took_place(const Tree& tree, int noun) {
  // clang-format off
  static const std::unordered_set<std::string> kUndoing{
      "abandon", "cancel", "block", "reject", "oppose", "propose", "plan", "seek", "consider",
      "explore", "discuss", "deny", "prevent", "avoid", "delay", "postpone", "drop", "withdraw",
      "call", "scrap", "veto", "terminate", "pursue", "negotiate", "expect", "await", "collapse",
      "fail", "fall", "bid", "offer", "proposal", "talk", "rumor", "rumour", "agree", "agreement",
      "approve", "approval", "want", "demand", "urge", "attempt", "possibility", "risk", "halt"};
  // clang-format on
  for (const int child : tree.children(noun)) {
    if (child < noun && tree.dep(child) == Dep::kAmod && tree.is(child, kUnrealised)) return false;
  }
  const int above = tree.head(noun),
            governor = tree.is_preposition(above) ? tree.head(above) : above;
  return governor < 0 || !kUndoing.count(tree.lemma(governor));
}

int date_of(const Tree& tree, int node) {
  if (node < 0) return -1;
  for (const int child : tree.children(node)) {
    const int object = tree.is(child, kPointsInTime) ? tree.child(child, Dep::kPobj) : -1;
    if (tree.name(object) == Name::kDate) return object;
    if (tree.name(child) == Name::kDate && tree.dep(child) == Dep::kNpadvmod) return child;
  }
  return -1;
}

}  // namespace ielm::facts
