#include "core/facts/finder.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "core/facts/claims.h"
#include "core/facts/stance.h"

namespace ielm::facts {
namespace {

// clang-format off
enum Feature {
  kPhrase, kFromLabel, kLoose, kDoubted, kBelieved, kWithNoun, kFromTriple, kByNoun, kGuessed,
  kLearned, kOdds, kHinted, kStated, kSteps, kRivalled, kPronoun, kNominal, kWorded,
  kCalledSo, kCalledOtherwise, kInArticle, kWeaklyHinted
};
// clang-format on

constexpr int kFarthest = 80;     // words between two mentions that the learned step compares
constexpr float kLeastOdds = -4;  // below which it is not worth weighing
constexpr float kMostOdds = 6;
constexpr int kMostSteps = 10;  // in the tree, and what no path at all counts as
constexpr double kPaperConfidence = 0.6;

// What speaks for one predicate between two fillers.
struct Candidate {
  const Rule *phrase = nullptr, *learned = nullptr;
  const Statement* statement = nullptr;  // the best, which may be a hint
  Standing standing = kHint;             // of the phrase, given what its arguments are called
  std::optional<float> odds;
  int relation = -1;  // the column of `odds`
};

class Reading {
 public:
  Reading(const Finder& finder, Fitting& fitting, const Sentence& sentence, const Sentence& source,
          Context& context)
      : finder_(finder),
        fitting_(fitting),
        sentence_(sentence),
        context_(context),
        fillers_(fillers_of(sentence, finder.resolve)) {
    if (!finder.paper) {
      context.read(tree_, fillers_);
      read_tree(tree_, finder.heads, context, fillers_, statements_);
    }
    read_triples(tree_, source, fillers_, statements_);
  }

  std::vector<Claim> observations() const {
    std::vector<Claim> claims;
    for (const Statement& own : statements_) {
      if (stance(own.verb, own.one, own.other).real) {
        claims.push_back({nullptr, own.one, own.other, own.verb, 1, {}, &own.cue, nullptr});
      }
    }
    return claims;
  }

  // One for each predicate and pair of things, in the order of the text.
  std::vector<Claim> claims() {
    match_cues();
    score_pairs();
    std::map<std::tuple<int, int, int>, Claim> best;
    for (const auto& [key, candidate] : candidates_) {
      const auto [subject, object, predicate] = key;
      const std::optional<Claim> claim = weigh(subject, object, candidate);
      // Nothing is its own parent, but it may have two names.
      const bool renamed = claim && claim->cue && fillers_[subject].form == Mention::kName &&
                           fillers_[object].form == Mention::kName;
      if (!claim || (thing(subject) == thing(object) && !renamed)) continue;
      Claim& kept =
          best.try_emplace({thing(subject), thing(object), predicate}, *claim).first->second;
      if (claim->confidence > kept.confidence) kept = *claim;
    }
    std::vector<Claim> found;
    for (const auto& entry : best) found.push_back(entry.second);
    std::stable_sort(found.begin(), found.end(), [&](const Claim& a, const Claim& b) {
      return std::pair(fillers_[a.subject].start, fillers_[a.object].start) <
             std::pair(fillers_[b.subject].start, fillers_[b.object].start);
    });
    return found;
  }

  void write(const Claim& claim, size_t number, const Passage& passage, ClaimWriter& writer) const {
    writer.write(tree_, fillers_, claim, number, passage);
  }

 private:
  int node(int filler) const { return tree_.node_of(fillers_[filler]); }
  Stance stance(int verb, int one, int other) const {
    return stance_of(tree_, verb, node(one), node(other));
  }
  int thing(int filler) const { return fillers_[filler].thing(); }

  Calling calling(const Rule& rule, int subject, int object) const {
    if (rule.subject_nouns < 0 && rule.object_nouns < 0) return Calling::kUnknown;
    return calling_of(rule, finder_.nouns, context_.nouns_of(thing(subject)),
                      context_.nouns_of(thing(object)));
  }

  void match_cues() {
    for (const Statement& statement : statements_) {
      if (!statement.from_triple) stated_.insert(std::minmax(statement.one, statement.other));
      if (statement.cue.empty()) continue;
      const auto found = finder_.cues.find(statement.cue);
      if (found == finder_.cues.end()) continue;
      match(statement, found->second);
      matched_.insert(std::minmax(statement.one, statement.other));
    }
  }

  // The right noun turns a hint into a phrase, and the cue's other rules into hints: a song that
  // is "written by" someone has a lyricist, and no author.
  void match(const Statement& statement, const std::vector<Rule>& rules) {
    const auto ends = [&](const Rule& rule) {
      return rule.inverse ? std::pair(statement.other, statement.one)
                          : std::pair(statement.one, statement.other);
    };
    bool taken[2] = {};  // in each direction
    for (const Rule& rule : rules) {
      const auto [subject, object] = ends(rule);
      taken[rule.inverse] |= fits(rule, fillers_[subject], fillers_[object]) &&
                             calling(rule, subject, object) == Calling::kSo;
    }
    for (const Rule& rule : rules) {
      const auto [subject, object] = ends(rule);
      if (!fits(rule, fillers_[subject], fillers_[object])) continue;
      Standing standing = rule.standing;
      if (taken[rule.inverse]) {
        standing =
            calling(rule, subject, object) == Calling::kSo ? std::min(standing, kDerived) : kHint;
      }
      Candidate& candidate = candidates_[{subject, object, rule.predicate}];
      const auto rank = [](Standing own, const Statement& said) {
        return std::tuple(own == kHint, said.from_triple, said.loose, own);
      };
      if (!candidate.phrase ||
          rank(standing, statement) < rank(candidate.standing, *candidate.statement)) {
        candidate.phrase = &rule, candidate.statement = &statement, candidate.standing = standing;
      }
      if (standing == kGiven && fillers_[object].type == Name::kDate) {
        dated_.emplace(thing(subject), rule.predicate);
      }
      if (standing != kHint && (taken[rule.inverse] || (standing == kGiven && !statement.loose))) {
        claimed_.insert(std::minmax(subject, object));
      }
    }
  }

  void score_pairs() {
    if (finder_.learned.empty() || sentence_.vectors.empty()) return;
    std::vector<int> able;
    for (int number = 0; number < given_; ++number) {
      if (fillers_[number].form != Mention::kNominal || fillers_[number].resolved)
        able.push_back(number);
    }
    if (able.size() < 2) return;
    std::stable_sort(able.begin(), able.end(),
                     [&](int a, int b) { return fillers_[a].first < fillers_[b].first; });
    for (int word = 0; word < tree_.size(); ++word) {
      const Pos pos = tree_.pos(word);
      if (pos != Pos::kNoun && pos != Pos::kPropn && pos != Pos::kVerb) continue;
      const auto found = finder_.words.find(tree_.lemma(word));
      if (found != finder_.words.end()) worded_.insert(found->second.begin(), found->second.end());
    }
    PairScorer scorer(finder_.pairs, sentence_);
    for (auto one = able.begin(); one != able.end(); ++one) {
      for (auto other = one + 1; other != able.end(); ++other) {
        const int gap = fillers_[*other].first - fillers_[*one].first;
        if (gap > kFarthest) break;
        if (gap) score(scorer, *one, *other), score(scorer, *other, *one);
      }
    }
  }

  void score(PairScorer& scorer, int one, int other) {
    if (is_value(fillers_[one].type)) return;
    const Fitting::Rules& rules = fitting_.of(fillers_[one], fillers_[other]);
    if (!rules.empty()) scorer.choose(fillers_[one], fillers_[other]);
    const bool stated = matched_.count(std::minmax(one, other)) > 0;
    for (const auto* own : rules) {
      const auto& [column, rule] = *own;
      const int subject = rule.inverse ? other : one, object = rule.inverse ? one : other;
      const float odds = scorer.logit(column);
      const std::tuple key{subject, object, rule.predicate};
      if (odds < kLeastOdds && !(stated && candidates_.count(key))) continue;
      Candidate& candidate = candidates_[key];
      if (!candidate.odds || *candidate.odds < odds) {
        candidate.odds = odds, candidate.learned = &rule, candidate.relation = column;
      }
    }
  }

  FactEvidence phrase_evidence(int subject, int object, const Candidate& candidate) const {
    const float odds = std::clamp(candidate.odds.value_or(0), -kMostOdds, kMostOdds);
    FactEvidence evidence{};
    evidence[kPhrase] = 1;
    evidence[kFromLabel] = candidate.standing == kDerived;
    evidence[kByNoun] = calling(*candidate.phrase, subject, object) == Calling::kSo;
    evidence[kGuessed] = fillers_[subject].guessed || fillers_[object].guessed;
    evidence[kLoose] = candidate.statement->loose;
    evidence[kDoubted] = std::max(-odds, 0.f), evidence[kBelieved] = std::max(odds, 0.f);
    evidence[kWithNoun] = ((fillers_[subject].kinds | fillers_[object].kinds) & kNoun) != 0;
    evidence[kFromTriple] =
        candidate.statement->from_triple ? 1.5 - candidate.statement->confidence : 0;
    return evidence;
  }

  FactEvidence learned_evidence(int subject, int object, const Candidate& candidate,
                                const std::vector<int>& path) const {
    int steps = path.empty() ? kMostSteps : 0;
    for (size_t place = 1; place + 1 < path.size(); ++place) {
      steps += !tree_.is_preposition(path[place]) && tree_.dep(path[place]) != Dep::kConj;
    }
    const bool stated = stated_.count(std::minmax(subject, object)) > 0;
    FactEvidence evidence{};
    evidence[kLearned] = 1;
    evidence[kOdds] = std::min(*candidate.odds, kMostOdds);
    // A hint that wants a noun says little without it, and so does a phrase that another has taken.
    const Rule* hint = candidate.phrase;
    const bool weak =
        hint && candidate.standing == kHint &&
        (hint->standing != kHint || std::max(hint->subject_nouns, hint->object_nouns) >= 0);
    const Calling called = calling(*candidate.learned, subject, object);
    evidence[kHinted] = hint && !weak;
    evidence[kWeaklyHinted] = weak && called == Calling::kUnknown;
    evidence[kStated] = stated;
    evidence[kWorded] = !candidate.phrase && worded_.count(candidate.learned->predicate);
    evidence[kSteps] = stated ? 0 : std::min(steps, kMostSteps);
    evidence[kRivalled] = !candidate.phrase && claimed_.count(std::minmax(subject, object));
    evidence[kPronoun] =
        fillers_[subject].form == Mention::kPronoun || fillers_[object].form == Mention::kPronoun;
    evidence[kNominal] =
        fillers_[subject].form == Mention::kNominal || fillers_[object].form == Mention::kNominal;
    // That someone is called "he" is no reason to take him for a father.
    evidence[kCalledSo] = called == Calling::kSo && !(fillers_[subject].type == Name::kPer &&
                                                      fillers_[object].type == Name::kPer);
    evidence[kCalledOtherwise] = called == Calling::kOtherwise;
    evidence[kInArticle] = context_.is_article();
    return evidence;
  }

  std::optional<Claim> weigh(int subject, int object, const Candidate& candidate) const {
    const Filler &one = fillers_[subject], &other = fillers_[object];
    const bool phrase = candidate.standing != kHint;
    if (one.overlaps(other) || (!phrase && !candidate.learned) ||
        tree_.are_apart(node(subject), node(object))) {
      return {};
    }
    Claim claim{phrase ? candidate.phrase : candidate.learned, subject, object, -1, 0, {}, {}, {}};
    const auto consider = [&](const FactEvidence& evidence, const FactEvidence& weights) {
      const double odds =
          std::inner_product(evidence.begin(), evidence.end(), weights.begin(), 0.0);
      claim.confidence = std::max(claim.confidence, 1 / (1 + std::exp(-odds)));
      for (size_t index = 0; index < evidence.size(); ++index)
        claim.evidence[index] += evidence[index];
    };
    if (phrase) consider(phrase_evidence(subject, object, candidate), finder_.weights);
    if (phrase && finder_.paper) claim.confidence = kPaperConfidence;
    if (candidate.learned) {
      const std::vector<int> path = tree_.path(node(subject), node(object));
      claim.verb = verb_on(tree_, path);
      // Two people are seldom related in a second way that has no words of its own.
      const FactEvidence evidence = learned_evidence(subject, object, candidate, path);
      if (evidence[kRivalled] != 0 && one.type == Name::kPer && other.type == Name::kPer) return {};
      if (!candidate.phrase && evidence[kStated] == 0 && crosses_clauses(tree_, path)) return {};
      const auto undone = [&](int own) {
        return tree_.is_noun(own) && sentence_.words[own].kind != Thing::kPer &&
               !took_place(tree_, own);
      };
      if (!phrase && std::any_of(path.begin(), path.end(), undone)) return {};
      // Nor has one event a second date.
      if (!phrase && other.type == Name::kDate &&
          dated_.count({thing(subject), claim.rule->predicate}))
        return {};
      if (!phrase && (tree_.is_denied(node(subject)) || tree_.is_denied(node(object)))) return {};
      consider(evidence, finder_.learned_weights[claim.relation = candidate.relation]);
    }
    if (candidate.statement) claim.verb = candidate.statement->verb;
    if (phrase) claim.cue = &candidate.statement->cue;
    if (claim.confidence < finder_.threshold) return {};
    if (tree_.is_in_heading(one.first) && tree_.is_in_heading(other.first)) return {};
    const Stance found = stance(claim.verb, subject, object);
    claim.attribution = found.attribution;
    return found.real ? std::optional(claim) : std::nullopt;
  }

  const Finder& finder_;
  Fitting& fitting_;
  const Sentence& sentence_;
  const Context& context_;
  std::vector<Filler> fillers_;
  const int given_ = static_cast<int>(fillers_.size());
  const Tree tree_{sentence_, *finder_.vocabulary, fillers_};
  std::vector<Statement> statements_;
  std::map<std::tuple<int, int, int>, Candidate> candidates_;  // by subject, object and predicate
  // The pairs that any statement joins, those that a cue of the schema does, and a phrase.
  std::set<std::pair<int, int>> stated_, matched_, claimed_;
  std::set<std::pair<int, int>> dated_;  // the things and predicates that a phrase gives a date
  std::set<int> worded_;  // the predicates that have a word of theirs in the sentence
};

template <typename Read>
void each_sentence(const Finder& finder, const Analysis& analysis, const Analysis& triples,
                   Context& context, Column& table, const Read& read) {
  ClaimWriter writer(table);
  Fitting fitting(finder.learned);
  for (const Passage& passage : analysis.passages) {
    if (passage.starts) {
      const bool titled = passage.title_index && finder.resolve;
      context = Context(titled ? &analysis.sentences[*passage.title_index] : nullptr);
    }
    for (size_t index = passage.first; index < passage.last; ++index) {
      const Sentence& sentence = analysis.sentences[index];
      if (sentence.mentions.empty()) continue;
      Reading reading(finder, fitting, sentence, triples.sentences[index], context);
      for (const Claim& claim : read(reading)) reading.write(claim, index, passage, writer);
    }
  }
}

}  // namespace

void Finder::add_cue(const std::string& cue, const Rule& rule) {
  cues[cue].push_back(rule);
  heads.words.insert(cue.substr(0, cue.find('|')));
  heads.values = heads.values || cue[0] == '=';
  // The last word of a phrase says most, unless the phrase is a triple's, which ends in any word.
  const size_t end = cue.find('|'), start = cue.rfind(' ', end) + 1;
  const std::string word = cue.substr(start, end - start);
  if (cue[0] == '=' || cue[end + 1] == '1' || word.size() < 3 || word == "have") return;
  std::vector<int>& predicates = words[word];
  if (!std::count(predicates.begin(), predicates.end(), rule.predicate)) {
    predicates.push_back(rule.predicate);
  }
}

void Finder::find(const Analysis& analysis, const Analysis& triples, Context& context,
                  Column& table) const {
  each_sentence(*this, analysis, triples, context, table,
                [](Reading& own) { return own.claims(); });
}

void Finder::observe(const Analysis& analysis, const Analysis& triples, Context& context,
                     Column& table) const {
  each_sentence(*this, analysis, triples, context, table,
                [](Reading& own) { return own.observations(); });
}

}  // namespace ielm::facts
