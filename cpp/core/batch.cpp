#include "core/batch.h"

#include <algorithm>

#include "core/pool.h"
#include "core/reduce.h"

namespace ielm {
namespace {

// Waking a thread costs as much as several sentences.
constexpr int kSentencesPerThread = 8;

int thread_count(const Layout& layout, const Executor& executor) {
  return std::max(1, std::min(executor.threads, layout.sentences / kSentencesPerThread));
}

template <typename Job>
void for_each_sentence(const Layout& layout, int threads, const Job& job) {
  parallel_for(layout.sentences, threads,
               [&](int thread, int64_t sentence) { job(thread, static_cast<int>(sentence)); });
}

template <typename T>
T* room(std::vector<T>& buffer, int64_t size) {
  if (buffer.size() < static_cast<size_t>(size)) buffer.resize(size);
  return buffer.data();
}

class Merger {
 public:
  // Equals merge_cell for each pair of nodes, but adds up a node's query rows only once.
  void run(const Tensor& attention, const Layout& layout, int sentence, Heads heads, double* out) {
    const Node* nodes = layout.of(sentence);
    const int size = layout.size(sentence);
    int side = 0;
    for (int node = 0; node < size; ++node) side = std::max(side, nodes[node].last);
    float* square = room(square_, int64_t{side} * side);
    double* row = room(row_, side);
    reduce_heads(attention, sentence, side, heads, square);
    bool finite = true;
    for (const Node* from = nodes; from != nodes + size; ++from) {
      std::fill_n(row, side, 0.0);
      for (int64_t query = from->first; query < from->last; ++query) {
        for (int key = 0; key < side; ++key) row[key] += square[query * side + key];
      }
      for (const Node* to = nodes; to != nodes + size; ++to) {
        double total = 0;
        for (int key = to->first; key < to->last; ++key) total += row[key];
        finite &= is_finite(total);
        *out++ = per_subword(total, *from);
      }
    }
    if (!finite) throw NotFinite(sentence);
  }

 private:
  std::vector<float> square_;
  std::vector<double> row_;
};

// One thread's buffers and results, on cache lines of their own.
struct alignas(64) Searcher {
  Merger merger;
  std::vector<double> weights;
  std::vector<Hypothesis> hypotheses;
  std::vector<Step> trail;
  Paths found;

  void run(const Tensor& attention, const Layout& layout, int sentence, Heads heads,
           const WalkOptions& options) {
    const Node* nodes = layout.of(sentence);
    const int size = layout.size(sentence);
    merger.run(attention, layout, sentence, heads, room(weights, int64_t{size} * size));
    Walk walk(weights.data(), nodes, size, options,
              {room(hypotheses, hypothesis_count(options.beam)),
               room(trail, trail_size(options.beam, size))});
    auto keep = [&](Path path, const Step* steps, int last) {
      path.sentence = sentence;
      path.relation = static_cast<int32_t>(found.relations.size());
      if (path.relation > INT32_MAX - path.length)
        throw std::length_error("too many paths in one batch");
      found.relations.resize(path.relation + path.length);
      unwind(path, steps, last, found.relations.data() + path.relation);
      found.paths.push_back(path);
    };
    for_each_pair(layout, sentence, [&](int left, int right) { walk.run(left, right, keep); });
  }
};

}  // namespace

std::vector<double> merge_batch(const Tensor& attention, const Layout& layout, Heads heads,
                                const Executor& executor) {
  const std::vector<int64_t> squares = square_offsets(layout);
  std::vector<double> merged(squares.back());
  const int threads = thread_count(layout, executor);
  std::vector<Merger> mergers(threads);
  for_each_sentence(layout, threads, [&](int thread, int sentence) {
    mergers[thread].run(attention, layout, sentence, heads, merged.data() + squares[sentence]);
  });
  return merged;
}

Paths search_batch(const Tensor& attention, const Layout& layout, Heads heads,
                   const WalkOptions& options, const Executor& executor) {
  const int threads = thread_count(layout, executor);
  std::vector<Searcher> searchers(threads);
  for_each_sentence(layout, threads, [&](int thread, int sentence) {
    searchers[thread].run(attention, layout, sentence, heads, options);
  });
  Paths all = std::move(searchers[0].found);
  for (int thread = 1; thread < threads; ++thread) {
    const Paths& more = searchers[thread].found;
    if (all.relations.size() + more.relations.size() > INT32_MAX) {
      throw std::length_error("too many paths in one batch");
    }
    const auto middle = static_cast<ptrdiff_t>(all.paths.size());
    for (Path path : more.paths) {
      path.relation += static_cast<int32_t>(all.relations.size());
      all.paths.push_back(path);
    }
    all.relations.insert(all.relations.end(), more.relations.begin(), more.relations.end());
    std::inplace_merge(all.paths.begin(), all.paths.begin() + middle, all.paths.end(),
                       [](const Path& a, const Path& b) { return a.sentence < b.sentence; });
  }
  return all;
}

Labelling label_batch(const Tensor& attention, const Tensor& scores, const Layout& layout,
                      const Executor& executor) {
  const std::vector<int64_t> squares = square_offsets(layout);
  Labelling result{std::vector<Word>(layout.offsets[layout.sentences]),
                   std::vector<uint8_t>(squares.back())};
  const int threads = thread_count(layout, executor);
  std::vector<std::vector<Backpointer>> scratch(threads);
  for_each_sentence(layout, threads, [&](int thread, int sentence) {
    const int size = layout.size(sentence);
    Labeller labeller(attention, scores, sentence, layout.of(sentence), size);
    for (int index = 0; index < size; ++index) {
      uint8_t* row = result.cells.data() + squares[sentence] + int64_t{index} * size;
      Word& word = result.words[layout.offsets[sentence] + index];
      if (!labeller.run(index, word, row, room(scratch[thread], size))) throw NotFinite(sentence);
    }
  });
  return result;
}

}  // namespace ielm
