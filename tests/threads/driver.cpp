// Drives the thread pool and the batch calls from several callers, for ThreadSanitizer.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <thread>

#include "core/batch.h"
#include "core/pool.h"

namespace {

using namespace ielm;

void expect(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::_Exit(1);
}

// Plain integers, so that two calls with one thread number would be a race.
void each_item_runs_once(int count, int threads) {
  std::vector<int> runs(count), by_thread(threads);
  parallel_for(count, threads, [&](int thread, int64_t item) {
    ++runs[item];
    ++by_thread.at(thread);
    std::this_thread::yield();
  });
  expect(runs == std::vector<int>(count, 1), "each item runs once");
  expect(std::accumulate(by_thread.begin(), by_thread.end(), 0) == count, "threads are counted");
}

// Each item waits for all the others, so this ends only if every thread asked for takes part.
void workers_take_part(int threads) {
  std::atomic<int> arrived{0};
  parallel_for(threads, threads, [&](int, int64_t) {
    for (++arrived; arrived < threads;) std::this_thread::yield();
  });
}

void the_lowest_failure_is_thrown() {
  int running[4] = {};
  try {
    parallel_for(100, 4, [&](int thread, int64_t item) {
      running[thread] = 1;
      std::this_thread::yield();
      running[thread] = 0;
      if (item >= 10) throw item;
    });
    expect(false, "a failure is thrown");
  } catch (const int64_t item) {
    expect(item == 10, "the lowest failure is thrown");
  }
  expect(std::accumulate(running, running + 4, 0) == 0, "no worker outlives its job");
}

class Batch {
 public:
  Batch() : values_(kSentences * kLabelHeads * kSide * (kSide + kColumns)) {
    std::mt19937 random(0);
    for (float& value : values_) value = static_cast<float>(random() % 64) / 64;
    for (int sentence = 0; sentence < kSentences; ++sentence) {
      for (int node = 0; node < kSide; ++node) {
        nodes_.push_back({node, node + 1, node % 3 ? kWord : kChunk});
      }
      offsets_.push_back(static_cast<int32_t>(nodes_.size()));
    }
  }

  // All that the three calls find, as numbers.
  std::vector<double> results(int threads) const {
    const Layout layout{nodes_.data(), offsets_.data(), kSentences};
    const Tensor attention = tensor(kLabelHeads, kSide);
    const Executor executor{threads, 0, 0};
    std::vector<double> all = merge_batch(attention, layout, Heads::kMean, executor);
    for (const int most : {0, 3}) {
      const WalkOptions options{6, 0.005, true, false, true, false, false, true, false, most};
      const Paths found = search_batch(attention, layout, Heads::kMean, options, executor);
      for (const Path& path : found.paths) {
        all.push_back(path.confidence + found.relations[path.relation]);
      }
    }
    for (const Word& word : label_batch(attention, tensor(1, kColumns), layout, executor).words) {
      all.push_back(word.salience);
    }
    return all;
  }

 private:
  static constexpr int kSentences = 32, kSide = 10;

  Tensor tensor(int64_t heads, int64_t width) const {
    return {reinterpret_cast<const char*>(values_.data()),
            DType::kFloat32,
            {kSentences, heads, kSide, width},
            {4 * heads * kSide * width, 4 * kSide * width, 4 * width, 4}};
  }

  std::vector<float> values_;
  std::vector<Node> nodes_;
  std::vector<int32_t> offsets_{0};
};

// The child's own exit joins the threads that it has started.
void a_forked_child_has_workers() {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    workers_take_part(3);
    std::exit(0);
  }
  int status = 1;
  expect(waitpid(child, &status, 0) == child && status == 0, "a forked child has workers");
}

}  // namespace

// With an argument it also forks while the pool is busy, which ThreadSanitizer cannot follow.
int main(int arguments, char**) {
  alarm(300);  // a deadlock fails
  const Batch batch;
  const std::vector<double> alone = batch.results(1);
  std::vector<std::thread> callers;
  for (int caller = 0; caller < 3; ++caller) {
    callers.emplace_back([&, caller] {
      for (int round = 0; round < 20; ++round) {
        each_item_runs_once(round * 3, 1 + (round + caller) % 5);
        parallel_for(3, 3, [](int, int64_t) { each_item_runs_once(5, 2); });
        the_lowest_failure_is_thrown();
        workers_take_part(3);
        if (round % 5 == 0) expect(batch.results(4) == alone, "threads change no result");
      }
    });
  }
  for (int round = 0; arguments > 1 && round < 20; ++round) a_forked_child_has_workers();
  for (std::thread& caller : callers) caller.join();
}
