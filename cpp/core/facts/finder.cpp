#include "core/facts/finder.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "core/facts/stance.h"
#include "core/openie/render.h"

namespace ielm::facts {
namespace {

// clang-format off
enum Feature {
  kPhrase, kFromLabel, kLoose, kDoubted, kBelieved, kWithNoun, kFromTriple,
  kLearned, kOdds, kHinted, kStated, kSteps, kAcross, kRivalled, kPronoun, kNominal, kWorded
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
  std::optional<float> odds;
};

struct Claim {
  const Rule* rule;
  int subject, object, verb;
  double confidence;
  FactEvidence evidence;
  const std::string *cue, *attribution;
};

bool fits(const Rule& rule, const Filler& subject, const Filler& object) {
  return rule.subject & subject.kinds && rule.object & object.kinds;
}

class Reading {
 public:
  Reading(const Finder& finder, const Sentence& sentence, const Sentence& source)
      : finder_(finder), sentence_(sentence), fillers_(fillers_of(sentence, finder.resolve)) {
    Listed listed;
    if (finder.lists_values)
      listed = [&](const std::string& cue) { return finder.cues.count(cue) > 0; };
    if (!finder.paper) read_tree(tree_, *finder.vocabulary, listed, fillers_, statements_);
    read_triples(tree_, *finder.vocabulary, source, fillers_, statements_);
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

  void write(const Claim& claim, size_t number, const Passage& passage, Column& table) const {
    table.field("sentence").add_integer(static_cast<int64_t>(number));
    table.field("rule").add_integer(claim.rule ? claim.rule->number : -1);
    claim.cue ? table.field("cue").add_string(*claim.cue) : table.field("cue").add_null();
    const bool same = thing(claim.subject) == thing(claim.object);
    write(claim.subject, same, table.field("subject"));
    write(claim.object, same, table.field("object"));
    table.field("confidence").add_real(std::round(claim.confidence * 1e4) / 1e4);
    Column &attribution = table.field("attribution"), &time = table.field("time"),
           &evidence = table.field("evidence"), &page = table.field("page");
    claim.attribution ? attribution.add_string(*claim.attribution) : attribution.add_null();
    const int date = tree_.filler_at(date_of(tree_, claim.verb));
    date < 0 || date == claim.object ? time.add_null()
                                     : time.add_string(text_of(sentence_, fillers_[date]));
    const int64_t place = page_of(passage, span_of(sentence_, fillers_[claim.subject]).start);
    place ? page.add_integer(place) : page.add_null();
    for (const double value : claim.evidence) evidence.items().add_real(value);
    evidence.end_list();
    table.end_row();
  }

 private:
  int node(int filler) const { return tree_.node_of(fillers_[filler]); }
  Stance stance(int verb, int one, int other) const {
    return stance_of(tree_, verb, node(one), node(other));
  }
  // Equal for the fillers that stand for one thing.
  int thing(int filler) const {
    const Filler& own = fillers_[filler];
    return own.mention && own.mention->cluster >= 0 ? own.mention->cluster : -1 - own.start;
  }

  void match_cues() {
    for (const Statement& statement : statements_) {
      if (!statement.from_triple()) stated_.insert(std::minmax(statement.one, statement.other));
      const auto found = finder_.cues.find(statement.cue);
      if (found == finder_.cues.end()) continue;
      for (const Rule& rule : found->second) {
        const int subject = rule.inverse ? statement.other : statement.one,
                  object = rule.inverse ? statement.one : statement.other;
        if (!fits(rule, fillers_[subject], fillers_[object])) continue;
        Candidate& candidate = candidates_[{subject, object, rule.predicate}];
        const auto rank = [](const Rule& own, const Statement& said) {
          return std::tuple(own.standing == kHint, said.from_triple(), said.loose, own.standing);
        };
        if (!candidate.phrase ||
            rank(rule, statement) < rank(*candidate.phrase, *candidate.statement)) {
          candidate.phrase = &rule, candidate.statement = &statement;
        }
        if (rule.standing == kGiven && fillers_[object].type == Name::kDate) {
          dated_.emplace(thing(subject), rule.predicate);
        }
        if (rule.standing == kGiven && !statement.loose)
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
      const auto found = finder_.words.find(finder_.vocabulary->lemma(sentence_.text_of(word)));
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
    const std::vector<float>& logits = scorer.logits(fillers_[one], fillers_[other]);
    const bool stated = !candidates_.empty();
    for (const auto& [column, rule] : finder_.learned) {
      const int subject = rule.inverse ? other : one, object = rule.inverse ? one : other;
      if (!fits(rule, fillers_[subject], fillers_[object])) continue;
      const std::tuple key{subject, object, rule.predicate};
      if (logits[column] < kLeastOdds && !(stated && candidates_.count(key))) continue;
      Candidate& candidate = candidates_[key];
      if (!candidate.odds || *candidate.odds < logits[column]) {
        candidate.odds = logits[column], candidate.learned = &rule;
      }
    }
  }

  FactEvidence phrase_evidence(int subject, int object, const Candidate& candidate) const {
    const float odds = std::clamp(candidate.odds.value_or(0), -kMostOdds, kMostOdds);
    FactEvidence evidence{};
    evidence[kPhrase] = 1;
    evidence[kFromLabel] = candidate.phrase->standing == kDerived;
    evidence[kLoose] = candidate.statement->loose;
    evidence[kDoubted] = std::max(-odds, 0.f), evidence[kBelieved] = std::max(odds, 0.f);
    evidence[kWithNoun] = ((fillers_[subject].kinds | fillers_[object].kinds) & kNoun) != 0;
    evidence[kFromTriple] =
        candidate.statement->from_triple() ? 1.5 - candidate.statement->confidence : 0;
    return evidence;
  }

  FactEvidence learned_evidence(int subject, int object, const Candidate& candidate,
                                const std::vector<int>& path) const {
    int steps = path.empty() ? kMostSteps : 0, clauses = path.empty() ? 2 : 0;
    for (size_t place = 1; place + 1 < path.size(); ++place) {
      const int own = path[place],
                actor = std::max(tree_.child(own, Dep::kNsubj), tree_.child(own, Dep::kNsubjpass));
      steps += !tree_.is_preposition(own) && tree_.dep(own) != Dep::kConj;
      clauses += actor >= 0 && tree_.antecedent_of(actor) < 0;
    }
    const bool stated = stated_.count(std::minmax(subject, object)) > 0;
    FactEvidence evidence{};
    evidence[kLearned] = 1;
    evidence[kOdds] = std::min(*candidate.odds, kMostOdds);
    evidence[kHinted] = candidate.phrase != nullptr;
    evidence[kStated] = stated;
    evidence[kWorded] = !candidate.phrase && worded_.count(candidate.learned->predicate);
    evidence[kSteps] = stated ? 0 : std::min(steps, kMostSteps);
    evidence[kAcross] = !stated && clauses > 1;
    evidence[kRivalled] = !candidate.phrase && claimed_.count(std::minmax(subject, object));
    evidence[kPronoun] =
        fillers_[subject].form == Mention::kPronoun || fillers_[object].form == Mention::kPronoun;
    evidence[kNominal] =
        fillers_[subject].form == Mention::kNominal || fillers_[object].form == Mention::kNominal;
    return evidence;
  }

  std::optional<Claim> weigh(int subject, int object, const Candidate& candidate) const {
    const Filler &one = fillers_[subject], &other = fillers_[object];
    const bool phrase = candidate.phrase && candidate.phrase->standing != kHint;
    if (one.overlaps(other) || (!phrase && !candidate.learned)) return {};
    Claim claim{phrase ? candidate.phrase : candidate.learned, subject, object, -1, 0, {}, {}, {}};
    const auto consider = [&](const FactEvidence& evidence) {
      const double odds =
          std::inner_product(evidence.begin(), evidence.end(), finder_.weights.begin(), 0.0);
      claim.confidence = std::max(claim.confidence, 1 / (1 + std::exp(-odds)));
      for (size_t index = 0; index < evidence.size(); ++index)
        claim.evidence[index] += evidence[index];
    };
    if (phrase) consider(phrase_evidence(subject, object, candidate));
    if (phrase && finder_.paper) claim.confidence = kPaperConfidence;
    if (candidate.learned) {
      const std::vector<int> path = tree_.path(node(subject), node(object));
      claim.verb = verb_on(tree_, path);
      // Two people are seldom related in a second way that has no words of its own.
      const FactEvidence evidence = learned_evidence(subject, object, candidate, path);
      if (evidence[kRivalled] != 0 && one.type == Name::kPer && other.type == Name::kPer) return {};
      const auto undone = [&](int own) {
        return tree_.is_noun(own) && sentence_.words[own].kind != Thing::kPer &&
               !took_place(tree_, *finder_.vocabulary, own);
      };
      if (!phrase && std::any_of(path.begin(), path.end(), undone)) return {};
      // Nor has one event a second date.
      if (!phrase && other.type == Name::kDate &&
          dated_.count({thing(subject), claim.rule->predicate}))
        return {};
      if (!phrase && (tree_.is_denied(node(subject)) || tree_.is_denied(node(object)))) return {};
      consider(evidence);
    }
    if (candidate.statement) claim.verb = candidate.statement->verb;
    if (phrase) claim.cue = &candidate.statement->cue;
    if (claim.confidence < finder_.threshold) return {};
    const Stance found = stance(claim.verb, subject, object);
    claim.attribution = found.attribution;
    return found.real ? std::optional(claim) : std::nullopt;
  }

  void write(int number, bool as_written, Column& column) const {
    Filler filler = fillers_[number];
    filler.resolved = filler.resolved && !as_written;
    const Span span = span_of(sentence_, filler);
    const bool typed =
        filler.type != Name::kNone && (filler.form != Mention::kNominal || filler.resolved);
    column.field("text").add_string(text_of(sentence_, filler));
    column.field("start").add_integer(span.start);
    column.field("end").add_integer(span.end);
    Column &type = column.field("type"), &resolved = column.field("resolved");
    if (typed) {
      type.add_string(kNameTypes[static_cast<int>(filler.type)]);
    } else {
      filler.form == Mention::kPronoun ? type.add_null()
                                       : type.add_string(filler.kinds & kTitle ? "TITLE" : "NOUN");
    }
    column.field("named").add_boolean(filler.named());
    filler.resolved ? resolved.add_string(filler.mention->antecedent) : resolved.add_null();
    const Span name = filler.resolved ? filler.mention->antecedent_span : span;
    column.field("at").add_integer(name.start < name.end ? name.start : span.start);
    add_spans(mentions_of(number), column.field("mentions"));
    column.end_row();
  }

  // The names and pronouns that stand for a filler's thing in this sentence, "who" among them.
  std::vector<Span> mentions_of(int number) const {
    std::vector<Span> spans;
    for (int word = 0; word < tree_.size(); ++word) {
      int noun = tree_.antecedent_of(word);
      if (tree_.is_noun(noun) && tree_.holder_of(noun).node >= 0) noun = tree_.holder_of(noun).node;
      const int own = tree_.filler_at(noun >= 0 ? noun : word);
      if (own < 0 || thing(own) != thing(number)) continue;
      if (noun >= 0) {
        if (is_value(fillers_[own].type) != tree_.is(word, U"when")) continue;
        spans.push_back(sentence_.span_of(word));
      } else if (own == number || fillers_[own].form != Mention::kNominal) {
        spans.push_back(span_of(sentence_, fillers_[own]));
      }
    }
    if (spans.empty()) spans.push_back(span_of(sentence_, fillers_[number]));
    return spans;
  }

  const Finder& finder_;
  const Sentence& sentence_;
  std::vector<Filler> fillers_;
  const int given_ = static_cast<int>(fillers_.size());
  const Tree tree_{sentence_, fillers_};
  std::vector<Statement> statements_;
  std::map<std::tuple<int, int, int>, Candidate> candidates_;  // by subject, object and predicate
  std::set<std::pair<int, int>> stated_, claimed_;  // the pairs that any cue joins, and a phrase
  std::set<std::pair<int, int>> dated_;  // the things and predicates that a phrase gives a date
  std::set<int> worded_;  // the predicates that have a word of theirs in the sentence
};

template <typename Read>
void each_sentence(const Finder& finder, const Analysis& analysis, const Analysis& triples,
                   Column& table, const Read& read) {
  for (const Passage& passage : analysis.passages) {
    for (size_t index = passage.first; index < passage.last; ++index) {
      const Sentence& sentence = analysis.sentences[index];
      if (sentence.mentions.empty()) continue;
      Reading reading(finder, sentence, triples.sentences[index]);
      for (const Claim& claim : read(reading)) reading.write(claim, index, passage, table);
    }
  }
}

}  // namespace

void Finder::add_cue(const std::string& cue, const Rule& rule) {
  cues[cue].push_back(rule);
  lists_values = lists_values || cue[0] == '=';
  // The last word of a phrase says most, unless the phrase is a triple's, which ends in any word.
  const size_t end = cue.find('|'), start = cue.rfind(' ', end) + 1;
  const std::string word = cue.substr(start, end - start);
  if (cue[0] == '=' || cue[end + 1] == '1' || word.size() < 3 || word == "have") return;
  std::vector<int>& predicates = words[word];
  if (!std::count(predicates.begin(), predicates.end(), rule.predicate)) {
    predicates.push_back(rule.predicate);
  }
}

void Finder::find(const Analysis& analysis, const Analysis& triples, Column& table) const {
  each_sentence(*this, analysis, triples, table, [](Reading& own) { return own.claims(); });
}

void Finder::observe(const Analysis& analysis, const Analysis& triples, Column& table) const {
  each_sentence(*this, analysis, triples, table, [](Reading& own) { return own.observations(); });
}

}  // namespace ielm::facts
