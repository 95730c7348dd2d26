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
  void run(const Tensor& attention, const Layout& layout, int sentence, Heads heads, double* out) {
    const Node* nodes = layout.of(sentence);
    const int size = layout.size(sentence);
    int side = 0;
    for (int node = 0; node < size; ++node) side = std::max(side, nodes[node].last);
    float* square = room(square_, int64_t{side} * side);
    double* rows = room(rows_, int64_t{side} * size);
    if (!merge_sentence({attention, sentence, side, nodes, size, heads, square, rows, out})) {
      throw NotFinite(sentence);
    }
  }

 private:
  std::vector<float> square_;
  std::vector<double> rows_;
};

// One thread's buffers and results, on cache lines of their own.
class alignas(64) Searcher {
 public:
  void run(const Tensor& attention, const Layout& layout, int sentence, Heads heads,
           const WalkOptions& options) {
    const Node* nodes = layout.of(sentence);
    const int size = layout.size(sentence);
    sentence_ = sentence;
    merger_.run(attention, layout, sentence, heads, room(weights_, int64_t{size} * size));
    Walk walk(weights_.data(), nodes, size, options,
              {room(hypotheses_, hypothesis_count(options.beam)),
               room(trail_, trail_size(options.beam, size))});
    if (const int64_t most = options.max_triples) {
      const auto before = static_cast<ptrdiff_t>(found.paths.size());
      BestPaths(nodes, size, options, {room(best_, most), room(best_relations_, most * size)})
          .run(walk, *this);
      std::sort(found.paths.begin() + before, found.paths.end(), precedes);
    } else {
      for_each_pair(layout, sentence,
                    [&](int left, int right) { walk.run(left, right, *this, options.threshold); });
    }
  }

  // As the walk's sink.
  int32_t* add(Path path) {
    path.sentence = sentence_;
    path.relation = static_cast<int32_t>(found.relations.size());
    if (path.relation > INT32_MAX - path.length)
      throw std::length_error("too many paths in one batch");
    found.paths.push_back(path);
    found.relations.resize(path.relation + path.length);
    return found.relations.data() + path.relation;
  }

  Paths found;

 private:
  int sentence_ = 0;
  Merger merger_;
  std::vector<double> weights_;
  std::vector<Hypothesis> hypotheses_;
  std::vector<Step> trail_;
  std::vector<Path> best_;
  std::vector<int32_t> best_relations_;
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
