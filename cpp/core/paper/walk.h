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
  bool one_per_pair;    // report only the more confident of the two directions
  bool per_subword;     // a path's length counts subwords, and not nodes
  bool whole_beam;      // report every path left in the beam, not only the best
  bool causal;          // a step reads the later node's row
  int32_t max_triples;  // report only a sentence's most confident paths; 0 for all
};

// A step of a path. `parent` indexes the scratch's trail, and is -1 at the first argument.
struct Step {
  int32_t node, parent;
};

struct Hypothesis {
  double score;
  Step tip;
};

// Room for the two searches between a pair of chunks.
struct WalkScratch {
  Hypothesis* hypotheses;
  Step* trail;
};

IELM_SHARED int64_t trail_size(int32_t beam, int32_t nodes) {
  return 2 * (int64_t{beam} * nodes + 1);
}
IELM_SHARED int64_t hypothesis_count(int32_t beam) { return 4 * int64_t{beam}; }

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

  // Searches between two chunks, `left` before `right`. Each path of at least the confidence
  // `least` goes to sink.add(path), which returns where its relation's nodes go, or null to drop
  // it.
  template <typename Sink>
  IELM_SHARED void run(int32_t left, int32_t right, Sink& sink, double least) {
    bool rightward = reaches(left, right, least);
    bool leftward = options_.both_directions && reaches(right, left, least);
    if (!rightward && !leftward) return;
    if (options_.one_per_pair) {  // the weaker direction can still displace the other
      rightward = true;
      leftward = options_.both_directions;
    }
    steps_ = 0;
    const Beam forward = rightward ? search(left, right, scratch_.hypotheses) : Beam{};
    const Beam backward =
        leftward ? search(right, left, scratch_.hypotheses + 2 * options_.beam) : Beam{};
    const bool reversed = options_.one_per_pair && backward.count &&
                          confidence(backward.paths[0]) > confidence(forward.paths[0]) + kTie;
    if (!reversed) report(forward, left, right, sink, least);
    if (!options_.one_per_pair || reversed) report(backward, right, left, sink, least);
  }

 private:
  // Scores that differ only by the order of their sum are a tie, which goes left to right.
  static constexpr double kTie = 1e-9;

  // Most beams never fill, so one is kept in no order, and its worst is found only when needed.
  struct Beam {
    Hypothesis* paths;
    int32_t count, worst;
  };

  // False only if no path from `start` to `end` has the confidence `least`. One that has it scores
  // at least `least` for each unit of its length, so one pass finds the largest surplus.
  IELM_SHARED bool reaches(int32_t start, int32_t end, double least) const {
    if (!options_.contiguous) return true;
    constexpr double kNone = -1e300;
    const double price = least - kTie * (1 + (least < 0 ? -least : least));
    const int32_t step = end > start ? 1 : -1;
    double open = kNone, closed = kNone;  // of the best path up to `node`, and on to `end`
    for (int32_t node = start + step; node != end; node += step) {
      const double begun = weight(start, node), continued = open + weight(node - step, node);
      open = (begun > continued ? begun : continued) - price * length(node);
      open = walkable(node) ? open : kNone;
      const double ended = open + weight(node, end);
      closed = ended > closed ? ended : closed;
    }
    return closed >= price * (length(start) + length(end));
  }

  // Returns the finished paths, with those that will be reported first and in order.
  IELM_SHARED Beam search(int32_t start, int32_t end, Hypothesis* room) {
    direction_ = end > start ? 1 : -1;
    Beam next{room, 0, -1};
    Hypothesis* spare = room + options_.beam;
    const int32_t root = steps_++;
    scratch_.trail[root] = {start, -1};
    for (int32_t node = start + direction_; node != end; node += direction_) {
      if (walkable(node)) offer(next, {weight(start, node), {node, root}});
    }
    while (unfinished(next, end)) {
      const Beam beam = next;
      next = {spare, 0, -1};
      spare = beam.paths;
      for (int32_t index = 0; index < beam.count; ++index) {
        const Hypothesis path = beam.paths[index];
        if (path.tip.node == end) {
          offer(next, path);
        } else {
          scratch_.trail[steps_] = path.tip;
          extend(next, path, steps_++, end);
        }
      }
    }
    for (int32_t rank = 0; rank < reported(next); ++rank) {
      int32_t best = rank;
      for (int32_t index = rank + 1; index < next.count; ++index) {
        best = better(next.paths[index], next.paths[best]) ? index : best;
      }
      const Hypothesis chosen = next.paths[best];
      next.paths[best] = next.paths[rank];
      next.paths[rank] = chosen;
    }
    return next;
  }

  IELM_SHARED int32_t reported(const Beam& beam) const {
    return options_.whole_beam ? beam.count : beam.count > 0;
  }

  IELM_SHARED int32_t length(int32_t node) const {
    const int32_t subwords = nodes_[node].last - nodes_[node].first;
    return options_.per_subword && subwords > 1 ? subwords : 1;
  }

  // A decoder gives a path and its mirror image the same weights. Both are added from left to
  // right, so that they tie exactly.
  IELM_SHARED double confidence(const Hypothesis& path) const {
    const bool mirrored = options_.causal && path.tip.node < scratch_.trail[path.tip.parent].node;
    double score = mirrored ? 0 : path.score;
    int32_t total = 0;
    for (Step step = path.tip;; step = scratch_.trail[step.parent]) {
      total += length(step.node);
      if (step.parent < 0) return score / total;
      if (mirrored) score += weight(step.node, scratch_.trail[step.parent].node);
    }
  }

  IELM_SHARED bool walkable(int32_t node) const {
    return nodes_[node].kind == kWord || (options_.through_chunks && nodes_[node].kind == kChunk);
  }

  IELM_SHARED double weight(int32_t from, int32_t to) const {
    return options_.causal && to > from ? weights_[to * size_ + from] : weights_[from * size_ + to];
  }

  IELM_SHARED static bool unfinished(const Beam& beam, int32_t end) {
    bool any = false;
    for (int32_t index = 0; index < beam.count; ++index) any |= beam.paths[index].tip.node != end;
    return any;
  }

  IELM_SHARED void extend(Beam& beam, const Hypothesis& path, int32_t parent, int32_t end) const {
    const int32_t tip = path.tip.node;
    for (int32_t node = tip + direction_; node != end; node += direction_) {
      if (walkable(node)) offer(beam, {path.score + weight(tip, node), {node, parent}});
      if (options_.contiguous) break;
    }
    offer(beam, {path.score + weight(tip, end), {end, parent}});
  }

  IELM_SHARED void offer(Beam& beam, const Hypothesis& candidate) const {
    if (beam.count < options_.beam) {
      beam.paths[beam.count++] = candidate;
      return;
    }
    if (beam.worst < 0) beam.worst = worst_of(beam);
    if (better(candidate, beam.paths[beam.worst])) {
      beam.paths[beam.worst] = candidate;
      beam.worst = -1;
    }
  }

  // Without a branch on the scores, which the processor could not predict.
  IELM_SHARED int32_t worst_of(const Beam& beam) const {
    double lowest = beam.paths[0].score;
    for (int32_t index = 1; index < beam.count; ++index) {
      lowest = beam.paths[index].score < lowest ? beam.paths[index].score : lowest;
    }
    int32_t ties = 0, worst = 0;
    for (int32_t index = 0; index < beam.count; ++index) {
      const int32_t low = beam.paths[index].score <= lowest;
      ties += low;
      worst += low * index;
    }
    if (ties == 1) return worst;
    worst = 0;
    for (int32_t index = 1; index < beam.count; ++index) {
      if (better(beam.paths[worst], beam.paths[index])) worst = index;
    }
    return worst;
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
  IELM_SHARED void report(const Beam& beam, int32_t start, int32_t end, Sink& sink,
                          double least) const {
    for (int32_t rank = 0; rank < reported(beam); ++rank) {
      Path path{0, start, end, rank, 0, 0, confidence(beam.paths[rank])};
      if (path.confidence < least) continue;
      const Step last = scratch_.trail[beam.paths[rank].tip.parent];
      for (Step step = last; step.parent >= 0; step = scratch_.trail[step.parent]) ++path.length;
      int32_t* relation = sink.add(path);  // it gets the nodes in sentence order
      Step step = last;
      for (int32_t index = 0; relation && index < path.length; ++index) {
        relation[end > start ? path.length - 1 - index : index] = step.node;
        step = scratch_.trail[step.parent];
      }
    }
  }

  const double* weights_;
  const Node* nodes_;
  int32_t size_;
  WalkOptions options_;
  WalkScratch scratch_;
  int32_t steps_ = 0;
  int32_t direction_ = 1;
};

}  // namespace ielm
