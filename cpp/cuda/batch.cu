// The batch calls on a GPU. The searches themselves are the CPU's code, from core/.
#include <cuda_runtime.h>

#include <algorithm>

#include "core/batch.h"
#include "cuda/devices.h"
#include "cuda/kernels.h"
#include "cuda/memory.h"

namespace ielm {
namespace {

constexpr int kBlock = 128;
// Each searching thread has scratch of its own; this bounds their total.
constexpr int64_t kScratchBytes = int64_t{256} << 20;

template <typename Job>
__global__ void __launch_bounds__(kBlock) run_job(Job job, int64_t count) {
  const int64_t thread = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  for (int64_t item = thread; item < count; item += int64_t{gridDim.x} * blockDim.x)
    job(item, thread);
}

int64_t blocks_for(int64_t count, int64_t most_threads) {
  return std::max<int64_t>(1, std::min((count + kBlock - 1) / kBlock, most_threads / kBlock));
}

template <typename Job>
void launch(const Session& session, const Job& job, int64_t count, int64_t most_threads = 1 << 22) {
  if (count == 0) return;
  const auto blocks = static_cast<unsigned>(blocks_for(count, most_threads));
#ifdef __CUDACC__
  run_job<<<blocks, kBlock, 0, session.stream()>>>(job, count);
#else
  rehearse(run_job<Job>, blocks, kBlock, session.stream(), job, count);
#endif
  check(cudaGetLastError());
}

// A layout on the device, with the place where a kernel reports a sentence that is not finite.
class DeviceBatch {
 public:
  DeviceBatch(const Session& session, const Layout& layout)
      : squares_(square_offsets(layout)),
        sentences_(layout.sentences),
        nodes_(session, layout.offsets[sentences_], layout.nodes),
        offsets_(session, sentences_ + 1, layout.offsets),
        device_squares_(session, sentences_ + 1, squares_.data()),
        bad_(session, 1) {
    bad_.zeroed();
  }

  Grid grid() const {
    return {{nodes_.get(), offsets_.get(), sentences_}, device_squares_.get(), bad_.get()};
  }
  int64_t cells() const { return squares_.back(); }
  void require_finite() const {
    if (const int32_t mark = bad_.download()[0]) throw NotFinite(mark - 1);
  }

 private:
  std::vector<int64_t> squares_;
  int32_t sentences_;
  Buffer<Node> nodes_;
  Buffer<int32_t> offsets_;
  Buffer<int64_t> device_squares_;
  Buffer<int32_t> bad_;
};

void merge_into(const Session& session, const DeviceBatch& batch, const Tensor& attention,
                Heads heads, double* weights) {
  if (heads == Heads::kMean) {
    launch(session, MergeJob<Heads::kMean>{batch.grid(), attention, weights}, batch.cells());
  } else {
    launch(session, MergeJob<Heads::kMax>{batch.grid(), attention, weights}, batch.cells());
  }
  batch.require_finite();
}

std::vector<Pair> chunk_pairs(const Layout& layout) {
  std::vector<Pair> pairs;
  for (int32_t sentence = 0; sentence < layout.sentences; ++sentence) {
    paper::for_each_pair(
        layout.of(sentence), layout.size(sentence),
        [&](int32_t left, int32_t right) { pairs.push_back({sentence, left, right}); });
  }
  return pairs;
}

int32_t longest(const Layout& layout) {
  int32_t most = 1;
  for (int32_t sentence = 0; sentence < layout.sentences; ++sentence) {
    most = std::max(most, layout.size(sentence));
  }
  return most;
}

}  // namespace

int gpu_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

std::vector<double> merge_batch(const Tensor& attention, const Layout& layout, Heads heads,
                                const Executor& executor) {
  const Session session(executor);
  const DeviceBatch batch(session, layout);
  const Buffer<double> weights(session, batch.cells());
  merge_into(session, batch, attention, heads, weights.get());
  return weights.download();
}

Paths search_batch(const Tensor& attention, const Layout& layout, Heads heads,
                   const WalkOptions& options, const Executor& executor) {
  const std::vector<Pair> pairs = options.max_triples ? std::vector<Pair>() : chunk_pairs(layout);
  const int64_t most = options.max_triples, pair_count = static_cast<int64_t>(pairs.size());
  const int64_t count = most ? layout.sentences : pair_count;
  const Session session(executor);
  const DeviceBatch batch(session, layout);
  const Buffer<double> weights(session, batch.cells());
  merge_into(session, batch, attention, heads, weights.get());

  const int64_t arena = paper::arena_size(options, longest(layout));
  const int64_t most_threads = kScratchBytes / (arena * int64_t{sizeof(int64_t)});
  const int64_t threads = std::min(count, blocks_for(count, most_threads) * kBlock);
  const Buffer<Pair> device_pairs(session, pair_count, pairs.data());
  const Buffer<int64_t> memory(session, threads * arena);
  const Buffer<Count> used(session, 2);
  // The room for results is a guess. The search counts what it needs, and runs again if short.
  const Count guess = count * (most ? most : options.whole_beam ? std::min(options.beam, 8) : 1);
  for (std::vector<Count> room{guess, 4 * guess};;) {
    if (room[1] > INT32_MAX) throw std::length_error("too many paths in one batch");
    const Buffer<Path> paths(session, room[0]);
    const Buffer<int32_t> relations(session, room[1]);
    const Found found{paths.get(), relations.get(), room[0], room[1], used.zeroed()};
    const WalkJob job{batch.grid(), weights.get(), device_pairs.get(), options, memory.get(),
                      arena,        found};
    launch(session, job, count, most_threads);
    const std::vector<Count> needed = used.download();
    if (needed[0] <= room[0] && needed[1] <= room[1]) {
      Paths result{paths.download(needed[0]), relations.download(needed[1])};
      std::sort(result.paths.begin(), result.paths.end(), paper::precedes);
      return result;
    }
    room = needed;
  }
}

// This runs for every batch of the default model, so it allocates nothing on the device, and makes
// one copy each way and one wait.
Labelling label_batch(const Tensor& attention, const Tensor& scores, const Layout& layout,
                      const Executor& executor) {
  const std::vector<int64_t> squares = square_offsets(layout);
  const int64_t count = layout.offsets[layout.sentences], cells = squares.back();
  const int64_t most_rows = cells + count * int64_t{sizeof(int32_t)};
  Plan plan;
  const auto nodes = plan.add<Node>(count);
  const auto offsets = plan.add<int32_t>(layout.sentences + 1);
  const auto starts = plan.add<int64_t>(layout.sentences + 1);
  const auto tally = plan.add<Tally>(1);  // the last part to go up, and the first to come back
  const auto words = plan.add<Word>(count);
  const auto rows = plan.add<uint8_t>(most_rows);
  const size_t mirrored = plan.bytes();
  const auto all_rows = plan.add<uint8_t>(cells);
  const auto scratch = plan.add<Backpointer>(cells);

  const Session session(executor);
  Workspace space(session, plan.bytes(), mirrored);
  std::copy_n(layout.nodes, count, space.host(nodes));
  std::copy_n(layout.offsets, layout.sentences + 1, space.host(offsets));
  std::copy(squares.begin(), squares.end(), space.host(starts));
  *space.host(tally) = {};
  space.upload(0, words.start);
  const Grid grid{{space.device(nodes), space.device(offsets), layout.sentences},
                  space.device(starts),
                  &space.device(tally)->bad};
  launch(session,
         LabelJob{grid, attention, scores, space.device(words), space.device(all_rows),
                  space.device(scratch), space.device(rows), &space.device(tally)->row_bytes},
         count);
  // About one word in six is an anchor. A batch with far more takes a second copy.
  const size_t expected = rows.start + most_rows / 3;
  space.download(tally.start, expected);
  const Tally& found = *space.host(tally);
  if (found.bad) throw NotFinite(found.bad - 1);
  const size_t needed = rows.start + found.row_bytes;
  if (needed > expected) space.download(expected, needed);

  Labelling result{{space.host(words), space.host(words) + count}, std::vector<uint8_t>(cells)};
  for (const uint8_t *row = space.host(rows), *end = row + found.row_bytes; row != end;) {
    const int32_t node = read_as<int32_t>(row);
    const int32_t sentence = owner_of(layout.offsets, layout.sentences, node);
    const int64_t size = layout.size(sentence), index = node - layout.offsets[sentence];
    std::copy_n(row + sizeof node, size, &result.cells[squares[sentence] + index * size]);
    row += sizeof node + size;
  }
  return result;
}

}  // namespace ielm
