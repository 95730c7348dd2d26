// The paper's beam search from one noun chunk to another.
//
// A processor cannot predict which score is higher, or which node is a word, and a wrong guess
// costs more than a step of the search. So a loop that filters writes every item, and moves on only
// past those that it keeps.
#pragma once

#include "core/paper/lattice.h"

namespace ielm::paper {

// A finished path. Its relation is `length` node numbers from `relation` on, in a shared list.
struct Path {
  int32_t sentence, subject, object, rank, relation, length;
  double confidence;
};

class Walk {
 public:
  IELM_SHARED Walk(const Lattice& lattice, Arena& arena)
      : lattice_(lattice),
        width_(lattice.options.beam),
        most_candidates_(width_ * (lattice.options.contiguous ? 2 : lattice.size) + lattice.size),
        candidates_(arena.take<Hypothesis>(3 * int64_t{most_candidates_})),
        trail_(arena.take<Step>(2 * (int64_t{width_} * lattice.size + 1))),
        highest_(arena.take<double>(width_)),
        kept_(arena.take<int32_t>(width_ + 1)) {}

  // Searches between two chunks in each direction that the options ask for. Each path of at least
  // the confidence `least` goes to sink.add(path), which returns where its relation's nodes go, or
  // null to drop it.
  template <typename Sink>
  IELM_SHARED void between(int32_t left, int32_t right, Sink& sink, double least) {
    for (int32_t back = 0; back <= int32_t{lattice_.options.two_ways()}; ++back) {
      run(back ? right : left, back ? left : right, sink, least);
    }
  }

  // One of those searches. With `one_per_pair` it covers both directions, and `start` is the left.
  template <typename Sink>
  IELM_SHARED void run(int32_t start, int32_t end, Sink& sink, double least) {
    const WalkOptions& options = lattice_.options;
    Hypothesis *const one = candidates_, *const two = one + most_candidates_;
    steps_ = 0;
    Beam beam = search(start, end, one, two);
    if (beam.count == 0) return;
    if (options.both_directions && options.one_per_pair) {
      const Beam back = search(end, start, beam.paths == one ? two : one, two + most_candidates_);
      if (confidence(*back.best()) > confidence(*beam.best()) + kTie) beam = back;
    }
    if (!options.whole_beam) beam = {beam.best(), 1};
    const double price = just_below(least);
    for (int32_t index = 0; index < beam.count; ++index) {
      const Hypothesis& found = beam.paths[index];
      if (found.score < price * found.length) continue;
      const int32_t object = found.tip.node;
      const Path path{0, start + end - object, object, beam.rank(index), 0, 0, confidence(found)};
      if (path.confidence >= least) report(path, trail_[found.tip.parent], sink);
    }
  }

 private:
  static constexpr int32_t kPapersWidth = 6;

  // A step of a path. `parent` indexes the trail, and is -1 at the first argument.
  struct Step {
    int32_t node, parent;
  };

  struct Hypothesis {
    double score;
    Step tip;
    int32_t length;  // with both arguments
  };

  // Paths stay in the order that settles ties: of two, the one that takes the shorter step where
  // they first differ comes first.
  struct Beam {
    const Hypothesis* paths;
    int32_t count;

    IELM_SHARED const Hypothesis* best() const {
      int32_t found = 0;
      double top = paths[0].score;
      for (int32_t index = 1; index < count; ++index) {
        found += (paths[index].score > top) * (index - found);
        top = larger(paths[index].score, top);
      }
      return paths + found;
    }

    IELM_SHARED int32_t rank(int32_t index) const {
      int32_t better = 0;
      for (int32_t other = 0; other < count; ++other) {
        const double lead = paths[other].score - paths[index].score;
        better += int32_t{lead > 0} | (int32_t{lead >= 0} & int32_t{other < index});
      }
      return better;
    }
  };

  // A beam keeps the candidates above `score`, and the first `ties` of those that equal it.
  struct Cut {
    double score;
    int32_t ties;
  };

  // Returns the finished paths, which are in one of the two buffers.
  IELM_SHARED Beam search(int32_t start, int32_t end, Hypothesis* next, Hypothesis* spare) {
    const Lattice lattice = lattice_;  // copies, which no store can be thought to change
    const int32_t direction = end > start ? 1 : -1;
    int32_t steps = steps_, count = 0;
    const auto offer = [&](const Hypothesis& path, int32_t node) {
      next[count] = {path.score + lattice.weight(path.tip.node, node),
                     {node, steps},
                     path.length + lattice.length(node)};
      count += lattice.is_word(node) & (node != end);
    };
    const auto offer_each = [&](const Hypothesis& path) {
      for (int32_t node = path.tip.node; (node += direction) != end;) offer(path, node);
    };
    const Hypothesis root{0, {start, -1}, lattice.length(start) + lattice.length(end)};
    offer_each(root);
    trail_[steps++] = root.tip;
    for (int32_t kept = 0; count > kept;) {  // until each path that is kept only finishes
      Hypothesis* const paths = next;
      kept = keep_best(paths, count);
      next = spare;
      spare = paths;
      count = 0;
      for (int32_t index = 0; index < kept; ++index) {
        const Hypothesis& path = paths[kept_[index]];
        const Step tip = path.tip;
        const int32_t open = tip.node != end;  // a finished path is offered again as it is
        if (lattice.options.contiguous) {
          offer(path, tip.node + open * direction);
        } else if (open) {
          offer_each(path);
        }
        next[count++] = {path.score + open * lattice.weight(tip.node, end),
                         {end, tip.parent + open * (steps - tip.parent)},
                         path.length};
        trail_[steps] = tip;
        steps += open;
      }
    }
    steps_ = steps;
    return {next, count};
  }

  // Lists in kept_ as many of the best candidates as a beam holds, and returns how many.
  IELM_SHARED int32_t keep_best(const Hypothesis* candidates, int32_t count) const {
    double in_registers[kPapersWidth];
    Cut cut = count <= width_          ? Cut{kLowest, 0}
              : width_ == kPapersWidth ? find_cut(candidates, count, in_registers, kPapersWidth)
                                       : find_cut(candidates, count, highest_, width_);
    int32_t kept = 0;
    for (int32_t index = 0; index < count; ++index) {
      const double score = candidates[index].score;
      const int32_t above = score > cut.score, tied = (score >= cut.score) - above;
      kept_[kept] = index;
      kept += above | (tied & int32_t{cut.ties > 0});
      cut.ties -= tied;
    }
    return kept;
  }

  IELM_SHARED static Cut find_cut(const Hypothesis* candidates, int32_t count, double* highest,
                                  int32_t width) {
    find_highest(highest, width, count, [=](int32_t index) { return candidates[index].score; });
    Cut cut{highest[width - 1], 0};
    for (int32_t place = 0; place < width; ++place) cut.ties += highest[place] <= cut.score;
    return cut;
  }

  // A decoder gives a path and its mirror image the same weights. Both are added from left to
  // right, so that they tie exactly.
  IELM_SHARED double confidence(const Hypothesis& path) const {
    const bool mirrored = lattice_.options.causal && path.tip.node < trail_[path.tip.parent].node;
    if (!mirrored) return path.score / path.length;
    double score = 0;
    for (Step step = path.tip; step.parent >= 0; step = trail_[step.parent]) {
      score += lattice_.weight(step.node, trail_[step.parent].node);
    }
    return score / path.length;
  }

  // `last` is the step to the relation's last word. The sink gets the words in sentence order.
  template <typename Sink>
  IELM_SHARED void report(Path path, Step last, Sink& sink) const {
    for (Step step = last; step.parent >= 0; step = trail_[step.parent]) ++path.length;
    int32_t* relation = sink.add(path);
    for (int32_t index = 0; relation && index < path.length; ++index, last = trail_[last.parent]) {
      relation[path.subject < path.object ? path.length - 1 - index : index] = last.node;
    }
  }

  const Lattice& lattice_;
  const int32_t width_, most_candidates_;
  Hypothesis* const candidates_;  // of a step, of the next, and of the other direction's last
  Step* const trail_;
  double* const highest_;
  int32_t* const kept_;
  int32_t steps_ = 0;
};

}  // namespace ielm::paper
