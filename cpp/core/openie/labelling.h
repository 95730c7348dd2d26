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

struct HeadCell {
  const Tensor& tensor;
  int item, head;
  IELM_SHARED float operator()(int query, int key) const {
    return tensor.at(item, head, query, key);
  }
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
    double role[kRoles];
    for (int column = 0; column < kRoles; ++column) {
      role[column] = word_score(nodes_[index], kRoleColumn + column);
    }
    return best_of(role, kRoles) != kPlain;
  }

 private:
  IELM_SHARED double word_score(const Node& node, int column) const {
    return merge_cell(node, {column, column + 1, kWord}, HeadCell{scores_, item_, 0});
  }

  IELM_SHARED static int best_of(const double* values, int count) {
    int best = 0;
    for (int index = 1; index < count; ++index) {
      if (values[index] > values[best]) best = index;
    }
    return best;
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
    double score[kEssentialColumn];
    for (int column = 0; column < (parses() ? kEssentialColumn : kFormat1Columns); ++column) {
      score[column] = word_score(node, column);
      checksum_ += score[column];
    }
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

  IELM_SHARED float score_of(int subword, int column) {
    const float value = scores_.at(item_, 0, subword, column);
    checksum_ += value;
    return value;
  }

  template <typename Class>
  IELM_SHARED Class classify(int subword, int column) {
    int best = 0;
    float top = score_of(subword, column);
    for (int index = 1; index < static_cast<int>(Class::kCount); ++index) {
      const float value = score_of(subword, column + index);
      if (value > top) top = value, best = index;
    }
    return static_cast<Class>(best);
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
      if (value > top) top = value, best = to;
    }
    return best;
  }

  IELM_SHARED void parse(int index, Word& word) {
    const int subword = nodes_[index].first;
    word.essential = score_of(subword, kEssentialColumn) > 0;
    word.paired = score_of(subword, kPairedColumn) > 0;
    word.name_starts = score_of(subword, kNameStartsColumn) > 0;
    word.plural = score_of(subword, kPluralColumn) > 0;
    word.feminine = score_of(subword, kFeminineColumn);
    word.pos = classify<Pos>(subword, kPosColumn);
    word.dep = classify<Dep>(subword, kDepColumn);
    word.name = classify<Name>(subword, kNameColumn);
    word.phrase = classify<Phrase>(subword, kPhraseColumn);
    word.kind = classify<Thing>(subword, kKindColumn);
    word.head = static_cast<int16_t>(target(kArcHead, index) - index);
    if (word.pos != Pos::kPron) return;
    const int antecedent = target(kAntecedentHead, index);
    const float top = pointing(kAntecedentHead, index, antecedent);
    float sum = 0;
    for (int to = 0; to < size_; ++to) sum += expf(pointing(kAntecedentHead, index, to) - top);
    word.antecedent = static_cast<int16_t>(antecedent - index);
    word.antecedent_share = 1 / sum;
  }

  // These heads hold logits, so keys are averaged like queries.
  IELM_SHARED double logit(int head, const Node& anchor, int index) {
    const Node& node = nodes_[index];
    const double value =
        per_subword(merge_cell(anchor, node, HeadCell{attention_, item_, head}), node);
    checksum_ += value;
    return value;
  }

  IELM_SHARED void label_logits(const Node& anchor, int index, double* logits) {
    logits[kNone] = 0;
    for (int label = 1; label < kLabels; ++label) logits[label] = logit(label - 1, anchor, index);
  }

  // Viterbi. A labelling scores its words' logits plus the start logit wherever a segment starts,
  // and a label can change only there.
  IELM_SHARED double search(const Node& anchor, uint8_t* row, Backpointer* scratch) {
    double total[kLabels] = {}, logits[kLabels];
    for (int index = 0; index < size_; ++index) {
      label_logits(anchor, index, logits);
      const int previous = best_of(total, kLabels);
      const double restart = index ? total[previous] + logit(kStartHead, anchor, index) : 0;
      uint8_t starts = 0;
      for (int label = 0; label < kLabels; ++label) {
        if (index == 0 || restart > total[label]) {
          total[label] = restart;
          starts = static_cast<uint8_t>(starts | 1 << label);
        }
        total[label] += logits[label];
      }
      scratch[index] = {static_cast<uint8_t>(previous), starts};
    }
    double fit = 0;
    for (int index = size_ - 1, label = best_of(total, kLabels); index >= 0; --index) {
      const bool starts = scratch[index].starts >> label & 1;
      row[index] = static_cast<uint8_t>(label | (starts ? kStarts : 0) |
                                        (logit(kSplitHead, anchor, index) > 0 ? kSplits : 0) |
                                        (logit(kClauseHead, anchor, index) > 0 ? kClause : 0));
      label_logits(anchor, index, logits);
      fit += log_probability(logits, label);
      if (starts) label = scratch[index].previous;
    }
    return fit;
  }

  IELM_SHARED static double log_probability(const double* logits, int chosen) {
    const double top = logits[best_of(logits, kLabels)];
    float sum = 0;
    for (int label = 0; label < kLabels; ++label)
      sum += expf(static_cast<float>(logits[label] - top));
    return logits[chosen] - top - logf(sum);
  }

  const Tensor& attention_;
  const Tensor& scores_;
  int item_;
  const Node* nodes_;
  int size_;
  double checksum_ = 0;
};

}  // namespace ielm
