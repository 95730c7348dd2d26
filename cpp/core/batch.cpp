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

Weights require_finite(const std::optional<Weights>& weights, int sentence) {
  if (!weights) throw NotFinite(sentence);
  return *weights;
}

// No path leaves the nodes from the first chunk to the last. A sentence with no pair of chunks is
// taken whole, so that attention which is NaN throughout is always reported.
std::pair<const Node*, const Node*> searched_part(const Node* nodes, int32_t size) {
  const Node *first = nodes, *last = nodes + size;
  while (first != last && first->kind != kChunk) ++first;
  while (first != last && last[-1].kind != kChunk) --last;
  return last - first > 1 ? std::pair(first, last) : std::pair(nodes, nodes + size);
}

// One thread's buffers and results, on cache lines of their own.
class alignas(64) Searcher {
 public:
  void run(const Tensor& attention, const Layout& layout, int sentence, Heads heads,
           const WalkOptions& options) {
    const auto [first, last] = searched_part(layout.of(sentence), layout.size(sentence));
    const auto size = static_cast<int32_t>(last - first);
    sentence_ = sentence;
    skipped_ = static_cast<int32_t>(first - layout.of(sentence));
    const Weights weights =
        require_finite(merger_.run(attention, sentence, first, size, heads), sentence);
    const paper::Lattice lattice{weights, first, size, options};
    paper::Arena arena{room(memory_, paper::arena_size(options, size))};
    const size_t before = found.relations.size();
    if (options.max_triples) {
      paper::BestPaths(lattice, arena).run(*this);
    } else {
      paper::Walk walk(lattice, arena);
      paper::for_each_pair(first, size, [&](int32_t left, int32_t right) {
        walk.between(left, right, *this, options.threshold);
      });
    }
    for (size_t at = before; at < found.relations.size(); ++at) found.relations[at] += skipped_;
  }

  // As the walk's sink.
  int32_t* add(Path path) {
    path.sentence = sentence_;
    path.subject += skipped_;
    path.object += skipped_;
    path.relation = static_cast<int32_t>(found.relations.size());
    if (path.relation > INT32_MAX - path.length)
      throw std::length_error("too many paths in one batch");
    auto place = found.paths.end();
    while (place != found.paths.begin() && precedes(path, place[-1])) --place;
    found.paths.insert(place, path);
    for (int32_t index = 0; index < path.length; ++index) found.relations.push_back(0);
    return found.relations.data() + path.relation;
  }

  Paths found;

 private:
  int32_t sentence_ = 0, skipped_ = 0;
  Merger merger_;
  std::vector<int64_t> memory_;
};

}  // namespace

std::vector<double> merge_batch(const Tensor& attention, const Layout& layout, Heads heads,
                                const Executor& executor) {
  const std::vector<int64_t> squares = square_offsets(layout);
  std::vector<double> cells(squares.back());
  const int threads = thread_count(layout, executor);
  std::vector<Merger> mergers(threads);
  for_each_sentence(layout, threads, [&](int thread, int sentence) {
    const int size = layout.size(sentence);
    const Weights weights = require_finite(
        mergers[thread].run(attention, sentence, layout.of(sentence), size, heads), sentence);
    double* out = cells.data() + squares[sentence];
    for (int from = 0; from < size; ++from) {
      for (int to = 0; to < size; ++to) *out++ = weights.at(from, to);
    }
  });
  return cells;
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
