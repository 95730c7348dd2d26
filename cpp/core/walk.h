// The paper's beam search from one noun chunk to another.
#pragma once

#include "core/tensor.h"

namespace ielm {

struct WalkOptions {
  int32_t beam;
  double threshold;
  bool contiguous;      // the relation's words are neighbours in the sentence
  bool through_chunks;  // a relation may hold noun chunks
  bool both_directions;
  bool one_per_pair;  // report only the more confident of the two directions
  bool per_subword;   // a path's length counts subwords, and not nodes
  bool whole_beam;    // report every path left in the beam, not only the best
  bool causal;        // a step reads the later node's row
};

// A step of a path. `parent` indexes the scratch's trail, and is -1 at the first argument.
struct Step {
  int32_t node, parent;
};

struct Hypothesis {
  double score;
  Step tip;
};

// Room for one search: 2 * beam hypotheses, and trail_size() steps.
struct WalkScratch {
  Hypothesis* hypotheses;
  Step* trail;
};

IELM_SHARED int64_t trail_size(int32_t beam, int32_t nodes) { return int64_t{beam} * nodes + 1; }

// A finished path. Its relation is `length` node numbers from `relation` on, in a shared list.
struct Path {
  int32_t sentence, subject, object, rank, relation, length;
  double confidence;
};

class Walk {
 public:
  // `weights` is the sentence's merged attention, size by size.
  IELM_SHARED Walk(const double* weights, const Node* nodes, int32_t size,
                   const WalkOptions& options, WalkScratch scratch)
      : weights_(weights), nodes_(nodes), size_(size), options_(options), scratch_(scratch) {}

  // Searches between two chunks, `left` before `right`, and calls sink(path, trail, last) for each
  // path that passes the threshold. The last step of its relation is trail[last].
  template <typename Sink>
  IELM_SHARED void run(int32_t left, int32_t right, Sink& sink) {
    // Scores that differ only by the order of their sum are a tie, which goes left to right.
    constexpr double kTie = 1e-9;
    const bool choosing = options_.both_directions && options_.one_per_pair;
    const double backward = choosing ? search(right, left) : 0;
    const double forward = search(left, right);
    const bool reversed = choosing && backward > forward + kTie;
    if (!reversed) report(left, right, sink);
    if (reversed || (options_.both_directions && !choosing)) {
      search(right, left);
      report(right, left, sink);
    }
  }

 private:
  // Leaves the finished paths in the beam, and returns the best one's confidence.
  IELM_SHARED double search(int32_t start, int32_t end) {
    direction_ = end > start ? 1 : -1;
    next_ = scratch_.hypotheses;
    Hypothesis* beam = next_ + options_.beam;
    count_ = 0;
    int32_t steps = 0;
    scratch_.trail[steps++] = {start, -1};
    for (int32_t node = start + direction_; node != end; node += direction_) {
      if (walkable(node)) offer({weight(start, node), {node, 0}});
    }
    while (unfinished(end)) {
      Hypothesis* const spare = beam;
      beam = next_;
      next_ = spare;
      const int32_t alive = count_;
      count_ = 0;
      for (int32_t index = 0; index < alive; ++index) {
        if (beam[index].tip.node == end) {
          offer(beam[index]);
        } else {
          scratch_.trail[steps] = beam[index].tip;
          extend(beam[index], steps++, end);
        }
      }
    }
    return count_ ? confidence(next_[0]) : 0;
  }

  IELM_SHARED double confidence(const Hypothesis& path) const {
    int32_t length = 0;
    for (Step step = path.tip;; step = scratch_.trail[step.parent]) {
      const int32_t subwords = nodes_[step.node].last - nodes_[step.node].first;
      length += options_.per_subword && subwords > 1 ? subwords : 1;
      if (step.parent < 0) return path.score / length;
    }
  }

  IELM_SHARED bool walkable(int32_t node) const {
    return nodes_[node].kind == kWord || (options_.through_chunks && nodes_[node].kind == kChunk);
  }

  IELM_SHARED double weight(int32_t from, int32_t to) const {
    return options_.causal && to > from ? weights_[to * size_ + from] : weights_[from * size_ + to];
  }

  IELM_SHARED bool unfinished(int32_t end) const {
    for (int32_t index = 0; index < count_; ++index) {
      if (next_[index].tip.node != end) return true;
    }
    return false;
  }

  IELM_SHARED void extend(const Hypothesis& path, int32_t parent, int32_t end) {
    const int32_t tip = path.tip.node;
    for (int32_t node = tip + direction_; node != end; node += direction_) {
      if (walkable(node)) offer({path.score + weight(tip, node), {node, parent}});
      if (options_.contiguous) break;
    }
    offer({path.score + weight(tip, end), {end, parent}});
  }

  // Keeps the best `beam` hypotheses, in order.
  IELM_SHARED void offer(const Hypothesis& candidate) {
    int32_t place = count_;
    if (count_ < options_.beam) {
      ++count_;
    } else if (!better(candidate, next_[--place])) {
      return;
    }
    for (; place > 0 && better(candidate, next_[place - 1]); --place) {
      next_[place] = next_[place - 1];
    }
    next_[place] = candidate;
  }

  // On a tie, the path that takes the shorter step where the two first differ is better.
  IELM_SHARED bool better(const Hypothesis& one, const Hypothesis& other) const {
    if (one.score != other.score) return one.score > other.score;
    bool nearer = false;
    for (Step a = one.tip, b = other.tip; a.parent >= 0 || b.parent >= 0;) {
      const int32_t lead = (a.node - b.node) * direction_;
      if (lead != 0) nearer = lead > 0;
      if (lead >= 0) a = scratch_.trail[a.parent];
      if (lead <= 0) b = scratch_.trail[b.parent];
    }
    return nearer;
  }

  template <typename Sink>
  IELM_SHARED void report(int32_t start, int32_t end, Sink& sink) const {
    for (int32_t rank = 0; rank < count_ && (rank == 0 || options_.whole_beam); ++rank) {
      Path path{0, start, end, rank, 0, 0, confidence(next_[rank])};
      if (path.confidence < options_.threshold) continue;
      const int32_t last = next_[rank].tip.parent;
      for (int32_t step = last; step > 0; step = scratch_.trail[step].parent) ++path.length;
      sink(path, scratch_.trail, last);
    }
  }

  const double* weights_;
  const Node* nodes_;
  int32_t size_;
  WalkOptions options_;
  WalkScratch scratch_;
  Hypothesis* next_ = nullptr;
  int32_t count_ = 0;
  int32_t direction_ = 1;
};

// Writes a relation's nodes in sentence order.
IELM_SHARED void unwind(const Path& path, const Step* trail, int32_t last, int32_t* nodes) {
  for (int32_t index = 0; index < path.length; ++index, last = trail[last].parent) {
    nodes[path.object > path.subject ? path.length - 1 - index : index] = trail[last].node;
  }
}

}  // namespace ielm
