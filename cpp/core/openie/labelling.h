// The default preset's search: the best labelling of a sentence's words around an anchor word.
// python/ielm_fast/model/labels.py names the same numbers.
#pragma once

#include <cmath>

#include "core/merge.h"
#include "core/openie/word.h"

// Asks a CPU's compiler to vectorise the next loop.
#ifdef __CUDACC__
#define IELM_SIMD(directive)
#else
#define IELM_SIMD(directive) _Pragma(#directive)
#endif

namespace ielm {

enum Label { kNone, kSubject, kRelation, kObject, kTime, kPlace, kOther, kAttribution, kLabels };

// Head h < kStartHead scores label h + 1 against kNone, and the next three are log-odds. The last
// two, which format 1 lacks, point from a word's first subword to another's.
enum Head {
  kStartHead = kLabels - 1,
  kSplitHead,
  kClauseHead,
  kFormat1Heads,
  kArcHead = kFormat1Heads,
  kAntecedentHead,
  kLabelHeads
};

// A cell of an anchor's row holds a label and these flags.
enum Cell : uint8_t { kLabelMask = 7, kStarts = 8, kSplits = 16, kClause = 32 };

// Where the search came from, for one word. There is a bit for each label that was best before it,
// and for each whose segment starts here.
struct Backpointer {
  uint8_t previous, starts;
};

class Labeller {
 public:
  // `scores` is [batch, 1, subwords, columns]. The number of heads tells the model's format.
  IELM_SHARED Labeller(const Tensor& attention, const Tensor& scores, int item, const Node* nodes,
                       int size)
      : attention_(attention), scores_(scores), item_(item), nodes_(nodes), size_(size) {}

  // Fills `word`, and its `row` if it is an anchor. Returns false on a NaN or an infinity.
  IELM_SHARED bool run(int index, Word& word, uint8_t* row, Backpointer* scratch) {
    finite_ = true;
    word = {};
    float score[kEssentialColumn] = {};
    decide(nodes_[index], score, word);
    if (parses() && nodes_[index].first < nodes_[index].last) parse(index, word);
    const float* role = score + kRoleColumn;
    if (word.role == kPlain && is_near(role) && (word.pos == Pos::kVerb || word.pos == Pos::kAux)) {
      word.role = kAnchor;
    }
    word.salience = role[word.role] - role[kPlain];
    if (word.role != kPlain) word.fit = static_cast<float>(search(nodes_[index], row, scratch));
    return finite_;
  }

  // Whether run() will read the word's rows of the labelling heads. This reads only the scores.
  IELM_SHARED bool has_row(int index) const {
    float role[kRoles] = {};
    word_scores<kRoles>(nodes_[index], kRoleColumn, role);
    return best_of<kRoles>(role) != kPlain || is_near(role);
  }

 private:
  static constexpr int kRun = 8;  // words whose doubts are computed together
  static constexpr float kLowest = -1e30f;

  // A branch on a score would often be mispredicted, so the choices below are arithmetic.
  template <typename Number>
  IELM_SHARED static Number larger(Number a, Number b) {
    return a > b ? a : b;
  }

  template <int kCount, typename Number>
  IELM_SHARED static Number top_of(const Number* values) {
    if constexpr (kCount == 1) {
      return *values;
    } else if constexpr (kCount <= 8) {
      return larger(top_of<kCount / 2>(values), top_of<(kCount + 1) / 2>(values + kCount / 2));
    } else {
      Number tops[(kCount + 7) / 8 * 4];
      constexpr int kHalf = sizeof tops / sizeof *tops;
      IELM_SIMD(omp simd)
      for (int at = 0; at < kHalf; ++at) tops[at] = larger(values[at], values[kCount - kHalf + at]);
      return top_of<kHalf>(tops);
    }
  }

  // The first of the highest values.
  template <int kCount>
  IELM_SHARED static uint8_t best_of(const float* values) {
    const float top = top_of<kCount>(values);
    float ranks[kCount];
    IELM_SIMD(omp simd)
    for (int at = 0; at < kCount; ++at) {
      ranks[at] = static_cast<float>(-int{values[at] == top} & (kCount - 1 - at));
    }
    return static_cast<uint8_t>(kCount - 1 - static_cast<int>(top_of<kCount>(ranks)));
  }

  // Adds kCount cells that lie `stride` apart to `totals`.
  template <int kCount, typename Number>
  IELM_SHARED static void add_cells(DType dtype, const char* first, int64_t stride,
                                    Number* totals) {
    if (dtype != DType::kFloat32) {
      for (int at = 0; at < kCount; ++at) totals[at] += load(dtype, first + at * stride);
    } else if (stride != sizeof(float)) {
      for (int at = 0; at < kCount; ++at) totals[at] += read_as<float>(first + at * stride);
    } else {
      IELM_SIMD(omp simd)
      for (int at = 0; at < kCount; ++at) totals[at] += read_as<float>(first + at * sizeof(float));
    }
  }

  template <int kCount, typename Number>
  IELM_SHARED static void average(Number* totals, const Node& node) {
    if (node.last - node.first < 2) return;
    for (int at = 0; at < kCount; ++at) totals[at] /= static_cast<Number>(node.last - node.first);
  }

  template <int kCount>
  IELM_SHARED void check(const float* values) {
    int wrong = 0;
    IELM_SIMD(omp simd reduction(| : wrong))
    for (int at = 0; at < kCount; ++at) wrong |= -int{values[at] - values[at] != 0};
    finite_ &= !wrong;
  }

  // `means` starts as zeros.
  template <int kCount>
  IELM_SHARED void word_scores(const Node& node, int column, float* means) const {
    for (int subword = node.first; subword < node.last; ++subword) {
      add_cells<kCount>(scores_.dtype, scores_.address(item_, 0, subword, column),
                        scores_.strides[3], means);
    }
    average<kCount>(means, node);
  }

  IELM_SHARED bool parses() const { return attention_.shape[1] > kFormat1Heads; }

  // The best of kCount classes, of which the first kEarly lie apart from the later ones.
  template <int kEarly, int kCount>
  IELM_SHARED uint8_t choose(const float* early, const float* later) const {
    const int best = best_of<kEarly>(early);
    if (!parses() || !(top_of<kCount - kEarly>(later) > early[best])) {
      return static_cast<uint8_t>(best);
    }
    return static_cast<uint8_t>(kEarly + best_of<kCount - kEarly>(later));
  }

  IELM_SHARED static bool is_near(const float* role) {
    return role[kAnchor] - role[kPlain] > -kAnchorLeeway;
  }

  // `score` starts as zeros.
  IELM_SHARED void decide(const Node& node, float* score, Word& word) {
    if (parses()) {
      word_scores<kEssentialColumn>(node, 0, score);
    } else {
      word_scores<kFormat1Columns>(node, 0, score);
    }
    check<kEssentialColumn>(score);
    word.role = best_of<kRoles>(score + kRoleColumn);
    word.implied =
        choose<kFirstImplieds, kImplieds>(score + kImpliedColumn, score + kLaterImpliedColumn);
    word.modality = choose<kFirstModalities, kModalities>(score + kModalityColumn,
                                                          score + kLaterModalityColumn);
    word.tag = best_of<kTags>(score + kTagColumn);
    word.negated = score[kNegatedColumn] > 0;
    word.quality = score[kQualityColumn];
  }

  template <typename Class>
  IELM_SHARED static Class classify(const float* scores) {
    return static_cast<Class>(best_of<static_cast<int>(Class::kCount)>(scores));
  }

  // Calls visit(word, logit) for each word that `from` can point to.
  template <typename Visit>
  IELM_SHARED void point(int head, int from, const Visit& visit) const {
    const char* row = attention_.address(item_, head, nodes_[from].first, 0);
    const int64_t stride = attention_.strides[3];
    const DType dtype = attention_.dtype;
    for (int to = 0, size = size_; to < size; ++to) {
      const Node& node = nodes_[to];
      if (node.first != node.last) visit(to, load(dtype, row + node.first * stride));
    }
  }

  IELM_SHARED int target(int head, int from, float& top) {
    int best = 0;
    bool wrong = false;
    top = kLowest;
    point(head, from, [&](int to, float logit) {
      wrong |= logit - logit != 0;
      best += -int{logit > top} & (to - best);
      top = larger(logit, top);
    });
    finite_ &= !wrong;
    return best;
  }

  IELM_SHARED void parse(int index, Word& word) {
    constexpr int kCount = kSpareColumn - kEssentialColumn;
    float read[kCount] = {}, top, sum = 0;
    add_cells<kCount>(scores_.dtype,
                      scores_.address(item_, 0, nodes_[index].first, kEssentialColumn),
                      scores_.strides[3], read);
    check<kCount>(read);
    const auto at = [&](int column) { return read + (column - kEssentialColumn); };
    word.essential = *at(kEssentialColumn) > 0;
    word.paired = *at(kPairedColumn) > 0;
    word.name_starts = *at(kNameStartsColumn) > 0;
    word.plural = *at(kPluralColumn) > 0;
    word.feminine = *at(kFeminineColumn);
    word.pos = classify<Pos>(at(kPosColumn));
    word.dep = classify<Dep>(at(kDepColumn));
    word.name = classify<Name>(at(kNameColumn));
    word.phrase = classify<Phrase>(at(kPhraseColumn));
    word.kind = classify<Thing>(at(kKindColumn));
    word.head = static_cast<int16_t>(target(kArcHead, index, top) - index);
    if (word.pos != Pos::kPron) return;
    word.antecedent = static_cast<int16_t>(target(kAntecedentHead, index, top) - index);
    point(kAntecedentHead, index, [&](int, float logit) { sum += expf(logit - top); });
    word.antecedent_share = 1 / sum;
  }

  // These heads hold logits, so keys are averaged like queries. `means` starts as zeros.
  IELM_SHARED void logits_of(const Node& anchor, const Node& node, double* means) const {
    for (int query = anchor.first; query < anchor.last; ++query) {
      for (int key = node.first; key < node.last; ++key) {
        add_cells<kFormat1Heads>(attention_.dtype, attention_.address(item_, 0, query, key),
                                 attention_.strides[1], means);
      }
    }
    average<kFormat1Heads>(means, anchor);
    average<kFormat1Heads>(means, node);
  }

  // A bit for each label of which `holds`.
  template <typename Holds>
  IELM_SHARED static uint8_t labels_where(const Holds& holds) {
    int bits = 0;
    for (int label = kLabels - 1; label >= 0; --label) bits = 2 * bits + holds(label);
    return static_cast<uint8_t>(bits);
  }

  IELM_SHARED static int first_label(uint8_t labels) {
    int label = 0;
    while (label + 1 < kLabels && !(labels >> label & 1)) ++label;
    return label;
  }

  // Viterbi. A labelling scores its words' logits plus the start logit wherever a segment starts,
  // and a label can change only there. Returns the row's fit.
  IELM_SHARED double search(const Node& anchor, uint8_t* row, Backpointer* scratch) {
    const int size = size_;
    double total[kLabels] = {}, top = 0, fit = 0, product = 1, sum = 0;
    const auto leads = [&](int label) { return total[label] >= top; };
    float run[kLabels][kRun] = {};
    for (int index = 0; index < size; ++index) {
      double logits[1 + kFormat1Heads] = {};  // of the labels, then of the flags
      const double* heads = logits + 1;
      logits_of(anchor, nodes_[index], logits + 1);
      const double restart = index ? top + heads[kStartHead] : 0;
      scratch[index] = {labels_where(leads),
                        labels_where([&](int label) { return restart > total[label]; })};
      double own = restart + heads[kSplitHead] + heads[kClauseHead];
      for (int label = 0; label < kLabels; ++label) {
        total[label] = larger(restart, total[label]) + logits[label];
        run[label][index % kRun] = static_cast<float>(logits[label]);
        own += logits[label];
      }
      sum += own;
      top = top_of<kLabels>(total);
      row[index] = static_cast<uint8_t>((heads[kSplitHead] > 0) * kSplits |
                                        (heads[kClauseHead] > 0) * kClause);
      if (index % kRun != kRun - 1 && index + 1 < size) continue;
      product *= doubt(run, index % kRun + 1);  // one logarithm serves many words
      if (product > 1e290 || index + 1 == size) fit -= log(product), product = 1;
    }
    finite_ &= is_finite(sum);
    for (int index = size - 1, label = first_label(labels_where(leads)); index >= 0; --index) {
      const bool starts = !index || scratch[index].starts >> label & 1;
      row[index] = static_cast<uint8_t>(row[index] | label | (starts ? kStarts : 0));
      if (starts) label = first_label(scratch[index].previous);
    }
    return fit;
  }

  // One over the probability of each of `count` words' likeliest part in the triple. Whether it is
  // the object or a qualifier changes no claim, so those are one part; a wrong subject does, so
  // that counts twice.
  IELM_SHARED static double doubt(const float (&logits)[kLabels][kRun], int count) {
    float tops[kRun] = {}, terms[kLabels][kRun], doubts[kRun];
    for (int label = 1; label < kLabels; ++label) {
      IELM_SIMD(omp simd)
      for (int at = 0; at < kRun; ++at) tops[at] = larger(logits[label][at], tops[at]);
    }
    for (int label = 0; label < kLabels; ++label) {
      IELM_SIMD(omp simd)
      for (int at = 0; at < kRun; ++at) terms[label][at] = falling(tops[at] - logits[label][at]);
    }
    IELM_SIMD(omp simd)
    for (int at = 0; at < kRun; ++at) {
      const float outside = terms[kNone][at] + terms[kAttribution][at];
      const float subject = terms[kSubject][at], relation = terms[kRelation][at];
      const float argument =
          terms[kObject][at] + terms[kTime][at] + terms[kPlace][at] + terms[kOther][at];
      const float others = outside + relation + argument, sum = subject + others;
      const float likeliest = larger(larger(outside, subject), larger(relation, argument));
      doubts[at] = sum * sum / (likeliest * larger(subject, others));
    }
    double product = 1;
    for (int at = 0; at < count; ++at) product *= doubts[at];
    return product;
  }

  // exp(-gap) to a few parts in a million, since expf does not vectorise.
  IELM_SHARED static float falling(float gap) {
    const float x = gap / 32;
    float power = 1 + x * (1 + x * (0.5f + x * (1.f / 6 + x * (1.f / 24))));
    power *= power, power *= power, power *= power, power *= power;
    return 1 / (power * power);
  }

  const Tensor& attention_;
  const Tensor& scores_;
  int item_;
  const Node* nodes_;
  int size_;
  bool finite_ = true;
};

}  // namespace ielm
