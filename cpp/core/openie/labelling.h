// The default preset's search: the best labelling of a sentence's words around an anchor word.
// python/ielm_fast/model/labels.py names the same numbers.
#pragma once

#include <cmath>

#include "core/merge.h"
#include "core/openie/word.h"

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

// Where the search came from, for one word: the best label before it, and a bit for each label
// whose segment starts here.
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
    checksum_ = 0;
    word = {};
    decide(nodes_[index], word);
    if (parses() && nodes_[index].first < nodes_[index].last) parse(index, word);
    if (word.role != kPlain) word.fit = static_cast<float>(search(nodes_[index], row, scratch));
    return is_finite(checksum_);
  }

  // Whether run() will read the word's rows of the labelling heads. This reads only the scores.
  IELM_SHARED bool has_row(int index) const {
    double role[kRoles] = {};
    word_scores<kRoles>(nodes_[index], kRoleColumn, role);
    return best_of(role, kRoles) != kPlain;
  }

 private:
  template <typename Number>
  IELM_SHARED static int best_of(const Number* values, int count) {
    int best = 0;
    Number top = values[0];
    for (int index = 1; index < count; ++index) {
      best = values[index] > top ? index : best;
      top = values[index] > top ? values[index] : top;
    }
    return best;
  }

  // Adds kCount cells that lie `stride` apart to `totals`.
  template <int kCount, typename Number>
  IELM_SHARED static void add_cells(DType dtype, const char* first, int64_t stride,
                                    Number* totals) {
    if (dtype != DType::kFloat32) {
      for (int at = 0; at < kCount; ++at) totals[at] += load(dtype, first + at * stride);
    } else if (stride != sizeof(float)) {
      for (int at = 0; at < kCount; ++at) totals[at] += read_as<float>(first + at * stride);
    } else {  // the same again, in a form that vectorises
      for (int at = 0; at < kCount; ++at) totals[at] += read_as<float>(first + at * sizeof(float));
    }
  }

  template <int kCount>
  IELM_SHARED static void average(double* totals, const Node& node) {
    if (node.last - node.first < 2) return;
    for (int index = 0; index < kCount; ++index) totals[index] = per_subword(totals[index], node);
  }

  // In four parts, which do not wait for each other.
  template <int kCount, typename Number>
  IELM_SHARED void check(const Number* values) {
    Number parts[4] = {};
    for (int first = 0; first < kCount; first += 4) {
      for (int part = 0; part < 4 && first + part < kCount; ++part) {
        parts[part] += values[first + part] * 0;
      }
    }
    checksum_ += (parts[0] + parts[1]) + (parts[2] + parts[3]);
  }

  // `means` starts as zeros.
  template <int kCount>
  IELM_SHARED void word_scores(const Node& node, int column, double* means) const {
    for (int subword = node.first; subword < node.last; ++subword) {
      add_cells<kCount>(scores_.dtype, scores_.address(item_, 0, subword, column),
                        scores_.strides[3], means);
    }
    average<kCount>(means, node);
  }

  IELM_SHARED bool parses() const { return attention_.shape[1] > kFormat1Heads; }

  // The best of `count` classes, of which the first `early` lie apart from the later ones.
  IELM_SHARED uint8_t choose(const double* first, int early, const double* later, int count) const {
    const int best = best_of(first, early);
    if (!parses()) return static_cast<uint8_t>(best);
    const int rival = best_of(later, count - early);
    return static_cast<uint8_t>(later[rival] > first[best] ? early + rival : best);
  }

  IELM_SHARED void decide(const Node& node, Word& word) {
    double score[kEssentialColumn] = {};
    if (parses()) {
      word_scores<kEssentialColumn>(node, 0, score);
    } else {
      word_scores<kFormat1Columns>(node, 0, score);
    }
    check<kEssentialColumn>(score);
    word.role = static_cast<uint8_t>(best_of(score + kRoleColumn, kRoles));
    word.implied =
        choose(score + kImpliedColumn, kFirstImplieds, score + kLaterImpliedColumn, kImplieds);
    word.modality = choose(score + kModalityColumn, kFirstModalities, score + kLaterModalityColumn,
                           kModalities);
    word.tag = static_cast<uint8_t>(best_of(score + kTagColumn, kTags));
    word.negated = score[kNegatedColumn] > 0;
    word.salience = static_cast<float>(score[kRoleColumn + word.role] - score[kRoleColumn]);
    word.quality = static_cast<float>(score[kQualityColumn]);
  }

  template <typename Class>
  IELM_SHARED static Class classify(const float* scores) {
    return static_cast<Class>(best_of(scores, static_cast<int>(Class::kCount)));
  }

  IELM_SHARED float pointing(int head, int from, int to) const {
    const Node& node = nodes_[to];
    if (node.first == node.last) return -1e30f;
    return attention_.at(item_, head, nodes_[from].first, node.first);
  }

  IELM_SHARED int target(int head, int from) {
    int best = 0;
    float top = -1e30f;
    for (int to = 0; to < size_; ++to) {
      const float value = pointing(head, from, to);
      checksum_ += value;
      best = value > top ? to : best;
      top = value > top ? value : top;
    }
    return best;
  }

  IELM_SHARED void parse(int index, Word& word) {
    constexpr int kCount = kSpareColumn - kEssentialColumn;
    float read[kCount] = {};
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
    word.head = static_cast<int16_t>(target(kArcHead, index) - index);
    if (word.pos != Pos::kPron) return;
    const int antecedent = target(kAntecedentHead, index);
    const float top = pointing(kAntecedentHead, index, antecedent);
    float sum = 0;
    for (int to = 0; to < size_; ++to) sum += expf(pointing(kAntecedentHead, index, to) - top);
    word.antecedent = static_cast<int16_t>(antecedent - index);
    word.antecedent_share = 1 / sum;
  }

  // These heads hold logits, so keys are averaged like queries. `means` starts as zeros.
  template <int kHeads>
  IELM_SHARED void logits_of(const Node& anchor, const Node& node, int head, double* means) const {
    for (int query = anchor.first; query < anchor.last; ++query) {
      for (int key = node.first; key < node.last; ++key) {
        add_cells<kHeads>(attention_.dtype, attention_.address(item_, head, query, key),
                          attention_.strides[1], means);
      }
    }
    average<kHeads>(means, anchor);
    average<kHeads>(means, node);
  }

  // Viterbi. A labelling scores its words' logits plus the start logit wherever a segment starts,
  // and a label can change only there. Returns the row's fit.
  IELM_SHARED double search(const Node& anchor, uint8_t* row, Backpointer* scratch) {
    double total[kLabels] = {}, fit = 0, product = 1;
    for (int index = 0; index < size_; ++index) {
      double logits[1 + kFormat1Heads] = {};  // of the labels, then of the flags
      const double* heads = logits + 1;
      logits_of<kFormat1Heads>(anchor, nodes_[index], 0, logits + 1);
      if (index == 0) logits[1 + kStartHead] = 0;
      check<kFormat1Heads>(heads);
      const int previous = best_of(total, kLabels);
      const double restart = total[previous] + heads[kStartHead];
      int starts = index ? 0 : (1 << kLabels) - 1;
      for (int label = 0; label < kLabels; ++label) {
        starts |= int{restart > total[label]} << label;
        total[label] = (restart > total[label] ? restart : total[label]) + logits[label];
      }
      scratch[index] = {static_cast<uint8_t>(previous), static_cast<uint8_t>(starts)};
      row[index] = static_cast<uint8_t>((heads[kSplitHead] > 0) * kSplits |
                                        (heads[kClauseHead] > 0) * kClause);
      product *= doubt(logits);  // one logarithm serves many words
      if (product > 1e300 || index + 1 == size_) fit -= log(product), product = 1;
    }
    for (int index = size_ - 1, label = best_of(total, kLabels); index >= 0; --index) {
      const bool starts = scratch[index].starts >> label & 1;
      row[index] = static_cast<uint8_t>(row[index] | label | (starts ? kStarts : 0));
      if (starts) label = scratch[index].previous;
    }
    return fit;
  }

  // One over the probability of a word's likeliest part in the triple. Whether it is the object or
  // a qualifier changes no claim, so those are one part; a wrong subject does, so that counts
  // twice.
  IELM_SHARED static float doubt(const double* logits) {
    const double top = logits[best_of(logits, kLabels)];
    float terms[kLabels];  // exp(logit - top) to a few parts in a million; expf does not vectorise
#ifndef __CUDACC__
#pragma omp simd
#endif
    for (int label = 0; label < kLabels; ++label) {
      const float x = static_cast<float>(top - logits[label]) / 32;
      float power = 1 + x * (1 + x * (0.5f + x * (1.f / 6 + x * (1.f / 24))));  // exp(x)
      power *= power, power *= power, power *= power, power *= power;
      terms[label] = 1 / (power * power);
    }
    const float outside = terms[kNone] + terms[kAttribution], subject = terms[kSubject];
    const float argument = terms[kObject] + terms[kTime] + terms[kPlace] + terms[kOther];
    const float others = outside + terms[kRelation] + argument, sum = subject + others;
    const auto larger = [](float a, float b) { return a > b ? a : b; };
    const float likeliest = larger(larger(outside, subject), larger(terms[kRelation], argument));
    return sum * sum / (likeliest * larger(subject, others));
  }

  const Tensor& attention_;
  const Tensor& scores_;
  int item_;
  const Node* nodes_;
  int size_;
  double checksum_ = 0;
};

}  // namespace ielm
