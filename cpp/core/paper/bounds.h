// Which pairs of chunks a confident path can join, found without a search.
//
// A contiguous relation's best path, were there no beam, takes the strongest step from any chunk
// into its first word, and the strongest out of its last. That bounds the confidence of all the
// paths with one opening, which is a first word and a direction.
#pragma once

#include "core/paper/lattice.h"

namespace ielm::paper {

class Bounds {
 public:
  IELM_SHARED Bounds(const Lattice& lattice, Arena& arena)
      : lattice_(lattice),
        chunks_(arena.take<int32_t>(lattice.size)),
        words_(arena.take<int32_t>(lattice.size)),
        entries_(arena.take<double>(2 * lattice.size)),
        links_(arena.take<double>(3 * lattice.size)),
        exits_(arena.take<double>(3 * lattice.size)),
        scores_(arena.take<double>(2 * lattice.size)),
        bounds_(arena.take<double>(2 * lattice.size)),
        highest_(arena.take<double>(lattice.options.max_triples)) {}

  // Returns a guess at the confidence of the last of the best `max_triples` paths.
  IELM_SHARED double find() {
    list_nodes();
    find_strongest_steps();
    const int32_t longest = link_words(), openings = opening_count();
    for (int32_t at = 0; at < openings; ++at) {
      scores_[at] = entries_[at];
      bounds_[at] = kLowest;
    }
    for (int32_t links = 0; links < longest; ++links) {
      const double share = 1.0 / (links + kShortest);
      for (int32_t at = 0; at < openings; ++at) {
        bounds_[at] = larger(bounds_[at], (scores_[at] + exits_[at + links]) * share);
        scores_[at] += links_[at + links];
      }
    }
    const int32_t most = lattice_.options.max_triples;
    find_highest(highest_, most, openings, [this](int32_t at) { return bounds_[at]; });
    return just_below(highest_[most - 1]);
  }

  // Calls visit(start, end), perhaps more than once, for each pair of chunks that has a path of the
  // confidence `least`. That must not be negative, and a visit may raise it.
  template <typename Visit>
  IELM_SHARED void for_each_pair(const double& least, const Visit& visit) const {
    for (int32_t at = 0, openings = opening_count(); at < openings; ++at) {
      if (bounds_[at] >= just_below(least)) visit_opening(at, least, visit);
    }
  }

 private:
  static constexpr int32_t kShortest = 3;  // nodes of a path

  // The openings are the words from left to right, and then from right to left, so that in either
  // direction a relation goes on to the next opening.
  IELM_SHARED int32_t opening_count() const {
    return lattice_.options.both_directions ? 2 * word_count_ : word_count_;
  }
  IELM_SHARED int32_t mirror(int32_t opening) const { return 2 * word_count_ - 1 - opening; }

  IELM_SHARED void list_nodes() {
    int32_t chunks = 0, words = 0;
    for (int32_t node = 0, size = lattice_.size; node < size; ++node) {
      chunks_[chunks] = words_[words] = node;
      chunks += lattice_.is_chunk(node);
      words += lattice_.is_word(node);
    }
    chunk_count_ = chunks;
    word_count_ = words;
  }

  IELM_SHARED void find_strongest_steps() const {
    for (int32_t at = 0; at < 2 * word_count_; ++at) entries_[at] = kLowest;
    for (int32_t at = 0; at < 3 * word_count_; ++at) exits_[at] = links_[at] = kLowest;
    for (const int32_t* chunk = chunks_; chunk != chunks_ + chunk_count_; ++chunk) {
      for (int32_t index = 0; index < word_count_; ++index) {
        const int32_t word = words_[index], away = *chunk < word ? index : mirror(index);
        if (word == *chunk) continue;
        entries_[away] = larger(entries_[away], lattice_.weight(*chunk, word));
        exits_[mirror(away)] = larger(exits_[mirror(away)], lattice_.weight(word, *chunk));
      }
    }
  }

  // Returns how many words the longest relation has.
  IELM_SHARED int32_t link_words() const {
    int32_t longest = 1;
    for (int32_t index = 1, run = 1; index < word_count_; ++index) {
      const int32_t left = words_[index - 1], right = words_[index], apart = left + 1 < right;
      links_[index - 1] = lattice_.weight(left, right) + apart * kLowest;
      links_[mirror(index)] = lattice_.weight(right, left) + apart * kLowest;
      run = run * (1 - apart) + 1;
      longest = run > longest ? run : longest;
    }
    return longest;
  }

  // A path is confident enough if it scores `least` for each of its nodes. A length in subwords is
  // no shorter, so this holds for those too.
  template <typename Visit>
  IELM_SHARED void visit_opening(int32_t opening, const double& least, const Visit& visit) const {
    const int32_t direction = opening < word_count_ ? 1 : -1;
    const int32_t first = words_[direction > 0 ? opening : mirror(opening)];
    const int32_t* const past = chunks_ + chunk_count_;
    double inner = 0;
    for (int32_t at = opening; inner > kLowest / 2; inner += links_[at++]) {
      const int32_t last = first + (at - opening) * direction, nodes = at - opening + kShortest;
      const double wanted = just_below(least) * nodes - inner;  // of the two outer steps
      if (entries_[opening] + exits_[at] < wanted) continue;
      for (const int32_t* end = chunks_; end != past; ++end) {
        const double exit =
            lattice_.weight(last, *end) + ((*end - last) * direction <= 0) * kLowest;
        if (entries_[opening] + exit < wanted) continue;
        for (const int32_t* start = chunks_; start != past; ++start) {
          const double entry =
              lattice_.weight(*start, first) + ((first - *start) * direction <= 0) * kLowest;
          if (entry + exit + inner >= just_below(least) * nodes) visit(*start, *end);
        }
      }
    }
  }

  const Lattice& lattice_;
  int32_t *const chunks_, *const words_;
  // For each opening: the strongest step into its word, the step on to the next word, and the
  // strongest step out. Where there is no such step, and past the last opening, they are kLowest.
  double *const entries_, *const links_, *const exits_;
  double *const scores_, *const bounds_, *const highest_;
  int32_t chunk_count_ = 0, word_count_ = 0;
};

}  // namespace ielm::paper
