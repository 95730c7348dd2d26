// The most confident paths of a sentence, found without searching between most of its chunks.
#pragma once

#include "core/paper/bounds.h"
#include "core/paper/walk.h"

namespace ielm::paper {

// The order of a batch's paths: by sentence, pair of chunks, direction and rank.
IELM_SHARED bool precedes(const Path& a, const Path& b) {
  const auto left = [](const Path& p) { return p.subject < p.object ? p.subject : p.object; };
  if (a.sentence != b.sentence) return a.sentence < b.sentence;
  if (left(a) != left(b)) return left(a) < left(b);
  if (a.subject + a.object != b.subject + b.object)
    return a.subject + a.object < b.subject + b.object;
  return a.subject != b.subject ? a.subject < b.subject : a.rank < b.rank;
}

class BestPaths {
 public:
  IELM_SHARED BestPaths(const Lattice& lattice, Arena& arena)
      : lattice_(lattice),
        most_(lattice.options.max_triples),
        walk_(lattice, arena),
        bounds_(lattice, arena),
        paths_(arena.take<Path>(most_)),
        relations_(arena.take<int32_t>(most_ * lattice.size)),
        searched_(arena.take<uint64_t>(mark_count())),
        least_(lattice.options.threshold) {}

  // Gives the best paths to `sink`, in no order.
  template <typename Sink>
  IELM_SHARED void run(Sink& sink) {
    if (lattice_.options.contiguous && least_ >= 0) {
      search_likely_pairs();
    } else {
      for_each_pair(lattice_.nodes, lattice_.size, [this](int32_t left, int32_t right) {
        walk_.between(left, right, *this, least_);
      });
    }
    for (const Path* path = paths_; path != paths_ + count_; ++path) {
      int32_t* relation = sink.add(*path);
      for (int32_t index = 0; relation && index < path->length; ++index) {
        relation[index] = relations_[path->relation + index];
      }
    }
  }

  // As the walk's sink.
  IELM_SHARED int32_t* add(Path path) {
    if (count_ == most_ && !better(path, paths_[worst_])) return nullptr;
    const int32_t slot = count_ < most_ ? count_++ : worst_;
    path.relation = slot * lattice_.size;
    paths_[slot] = path;
    if (count_ == most_) {
      for (int32_t index = 0; index < count_; ++index) {
        if (better(paths_[worst_], paths_[index])) worst_ = index;
      }
      least_ = paths_[worst_].confidence;
    }
    return relations_ + path.relation;
  }

 private:
  IELM_SHARED static bool better(const Path& a, const Path& b) {
    return a.confidence != b.confidence ? a.confidence > b.confidence : precedes(a, b);
  }

  IELM_SHARED int32_t mark_count() const { return lattice_.size * lattice_.size / 64 + 1; }

  // The guess is too high only if a beam drops a confident path. Then a second pass does without.
  IELM_SHARED void search_likely_pairs() {
    for (int32_t index = 0; index < mark_count(); ++index) searched_[index] = 0;
    for (double guess = bounds_.find();; guess = kLowest) {
      double wanted = larger(guess, least_);
      bounds_.for_each_pair(wanted, [&](int32_t start, int32_t end) {
        search_once(start, end);
        wanted = larger(guess, least_);
      });
      if (least_ >= guess) return;
    }
  }

  IELM_SHARED void search_once(int32_t one, int32_t other) {
    const int32_t start = other < one && !lattice_.options.two_ways() ? other : one;
    const int32_t end = one + other - start, pair = start * lattice_.size + end;
    const uint64_t mark = uint64_t{1} << pair % 64;
    if (searched_[pair / 64] & mark) return;
    searched_[pair / 64] |= mark;
    walk_.run(start, end, *this, least_);
  }

  const Lattice& lattice_;
  const int32_t most_;
  Walk walk_;
  Bounds bounds_;
  Path* const paths_;
  int32_t* const relations_;
  uint64_t* const searched_;  // a bit for each pair of nodes
  double least_;              // a path below this confidence cannot be among the best
  int32_t count_ = 0, worst_ = 0;
};

// How much of an Arena a search needs in a sentence of up to `size` nodes.
inline int64_t arena_size(const WalkOptions& options, int32_t size) {
  const Lattice lattice{{}, nullptr, size, options};
  Arena arena{nullptr};
  options.max_triples ? void(BestPaths(lattice, arena)) : void(Walk(lattice, arena));
  return arena.used;
}

}  // namespace ielm::paper
