// The default preset's search: the best labelling of a sentence's words around an anchor word.
// python/ielm_fast/model/labels.py names the same numbers.
#pragma once

#include <cmath>

#include "core/merge.h"

namespace ielm {

enum Label { kNone, kSubject, kRelation, kObject, kTime, kPlace, kOther, kAttribution, kLabels };

// Head h < kStartHead scores label h + 1 against kNone. The rest are log-odds.
enum Head { kStartHead = kLabels - 1, kSplitHead, kClauseHead, kLabelHeads };

// A cell of an anchor's row holds a label and these flags.
enum Cell : uint8_t { kLabelMask = 7, kStarts = 8, kSplits = 16, kClause = 32 };

// A coordinator ("and") is an anchor too: its row marks each conjunct as an object.
enum Role { kPlain, kAnchor, kCoordinator, kRoles };
enum Modality { kAsserted, kPossible, kConditional, kQuestion, kModalities };
enum Tag { kUntagged, kPreposition, kPhraseTail, kClauseTail, kAdverb, kTags };
constexpr int kImplieds = 9;

// Columns of the encoder's scores for single words.
enum ScoreColumn {
  kRoleColumn = 0,
  kImpliedColumn = kRoleColumn + kRoles,
  kModalityColumn = kImpliedColumn + kImplieds,
  kTagColumn = kModalityColumn + kModalities,
  kNegatedColumn = kTagColumn + kTags,
  kQualityColumn,
  kColumns
};

struct Word {
  uint8_t role, implied, modality, negated, tag;
  float salience;  // log-odds that the word has its role
  float quality;   // log-odds that an anchor's triple is right
  float fit;       // log-probability of the labels in an anchor's row
};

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
  // `scores` is [batch, 1, subwords, kColumns].
  IELM_SHARED Labeller(const Tensor& attention, const Tensor& scores, int item, const Node* nodes,
                       int size)
      : attention_(attention), scores_(scores), item_(item), nodes_(nodes), size_(size) {}

  // Fills `word`, and its `row` if it is an anchor. Returns false on a NaN or an infinity.
  IELM_SHARED bool run(int index, Word& word, uint8_t* row, Backpointer* scratch) {
    checksum_ = 0;
    decide(nodes_[index], word);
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

  IELM_SHARED void decide(const Node& node, Word& word) {
    double score[kColumns];
    for (int column = 0; column < kColumns; ++column) {
      score[column] = word_score(node, column);
      checksum_ += score[column];
    }
    word.role = static_cast<uint8_t>(best_of(score + kRoleColumn, kRoles));
    word.implied = static_cast<uint8_t>(best_of(score + kImpliedColumn, kImplieds));
    word.modality = static_cast<uint8_t>(best_of(score + kModalityColumn, kModalities));
    word.tag = static_cast<uint8_t>(best_of(score + kTagColumn, kTags));
    word.negated = score[kNegatedColumn] > 0;
    word.salience = static_cast<float>(score[kRoleColumn + word.role] - score[kRoleColumn]);
    word.quality = static_cast<float>(score[kQualityColumn]);
    word.fit = 0;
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
