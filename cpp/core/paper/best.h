// The most confident paths of a sentence, found without searching between most of its chunks.
#pragma once

#include "core/paper/walk.h"

namespace ielm {

// The order of a batch's paths: by sentence, pair of chunks, direction and rank.
IELM_SHARED bool precedes(const Path& a, const Path& b) {
  const auto left = [](const Path& p) { return p.subject < p.object ? p.subject : p.object; };
  if (a.sentence != b.sentence) return a.sentence < b.sentence;
  if (left(a) != left(b)) return left(a) < left(b);
  if (a.subject + a.object != b.subject + b.object)
    return a.subject + a.object < b.subject + b.object;
  return a.subject != b.subject ? a.subject < b.subject : a.rank < b.rank;
}

// Room for `max_triples` paths, and for as many nodes as the sentence has for each of them.
struct BestScratch {
  Path* paths;
  int32_t* relations;
};

class BestPaths {
 public:
  IELM_SHARED BestPaths(const Node* nodes, int32_t size, const WalkOptions& options,
                        BestScratch scratch)
      : nodes_(nodes),
        size_(size),
        most_(options.max_triples),
        least_(options.threshold),
        scratch_(scratch) {}

  // Gives the best paths to `sink`, in no order. Neighbouring chunks go first: their paths are
  // short and confident, and rule out most of the other pairs.
  template <typename Sink>
  IELM_SHARED void run(Walk& walk, Sink& sink) {
    const int32_t first = next_chunk(-1);
    for (int32_t left = first, right; (right = next_chunk(left)) < size_; left = right) {
      walk.run(left, right, *this, least_);
    }
    for (int32_t left = first, near; (near = next_chunk(left)) < size_; left = near) {
      for (int32_t right = near; (right = next_chunk(right)) < size_;) {
        walk.run(left, right, *this, least_);
      }
    }
    for (const Path* path = scratch_.paths; path != scratch_.paths + count_; ++path) {
      int32_t* relation = sink.add(*path);
      for (int32_t index = 0; relation && index < path->length; ++index) {
        relation[index] = scratch_.relations[path->relation + index];
      }
    }
  }

  // As the walk's sink.
  IELM_SHARED int32_t* add(Path path) {
    if (count_ == most_ && !better(path, scratch_.paths[worst_])) return nullptr;
    const int32_t slot = count_ < most_ ? count_++ : worst_;
    path.relation = slot * size_;
    scratch_.paths[slot] = path;
    if (count_ == most_) {
      for (int32_t index = 0; index < count_; ++index) {
        if (better(scratch_.paths[worst_], scratch_.paths[index])) worst_ = index;
      }
      least_ = scratch_.paths[worst_].confidence;
    }
    return scratch_.relations + path.relation;
  }

 private:
  IELM_SHARED static bool better(const Path& a, const Path& b) {
    return a.confidence != b.confidence ? a.confidence > b.confidence : precedes(a, b);
  }

  // At least size_ if there is none.
  IELM_SHARED int32_t next_chunk(int32_t node) const {
    for (++node; node < size_ && nodes_[node].kind != kChunk;) ++node;
    return node;
  }

  const Node* nodes_;
  int32_t size_, most_;
  double least_;  // a path below this confidence cannot be among the best
  BestScratch scratch_;
  int32_t count_ = 0, worst_ = 0;
};

}  // namespace ielm
