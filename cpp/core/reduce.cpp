#include "core/reduce.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <stdexcept>

#if defined(__GNUC__) && defined(__x86_64__)
#define IELM_X86 1
#endif

namespace ielm {
namespace {

constexpr int kBand = 8;        // nodes whose rows are merged together
constexpr int kMostLanes = 16;  // keys that an instruction set reads at once

constexpr int64_t padded(int64_t size, int unit) { return (size + unit - 1) / unit * unit; }

// One sentence of a batch. Its nodes lie within the subwords [first, side).
struct Merging {
  const Tensor& attention;
  int item, first, side;
  const Node* nodes;
  int size;
  Heads heads;
  int64_t stride;  // of `square` and `band`: the side, padded to whole runs of keys
  float* square;   // scratch for the reduced heads
  double* band;    // scratch for a band's rows, and then for its columns
  double* out;     // a column for each node, padded to whole bands
};

// Rows are short, so a run of kLanes keys stays in registers across the heads. The last run reads
// on into the padding, or where there is none overlaps the run before it.
template <DType kType, Heads kHeads, int kLanes>
IELM_SHARED void reduce_runs(const Merging job) {
  constexpr int kWidth = kType == DType::kFloat32 ? 4 : 2;
  const Tensor attention = job.attention;
  const int64_t heads = attention.shape[1], head_stride = attention.strides[1];
  for (int64_t query = job.first; query < job.side; ++query) {
    const char* row = attention.address(job.item, 0, query, 0);
    for (int64_t next = 0; next < job.side; next += kLanes) {
      const int64_t key = std::min(next, attention.shape[3] - kLanes);
      const char* run = row + key * kWidth;
      float total[kLanes];
#pragma omp simd
      for (int lane = 0; lane < kLanes; ++lane) total[lane] = load<kType>(run + lane * kWidth);
      for (int64_t head = 1; head < heads; ++head) {
        run += head_stride;
#pragma omp simd
        for (int lane = 0; lane < kLanes; ++lane) {
          total[lane] = combine<kHeads>(total[lane], load<kType>(run + lane * kWidth));
        }
      }
      float* out = job.square + query * job.stride + key;
#pragma omp simd
      for (int lane = 0; lane < kLanes; ++lane) out[lane] = finish<kHeads>(total[lane], heads);
    }
  }
}

template <Heads kHeads, int kLanes>
IELM_SHARED void reduce_any_type(const Merging& job) {
  const Tensor& attention = job.attention;
  if (attention.shape[3] < kLanes || attention.strides[3] != byte_width(attention.dtype)) {
    for (int query = job.first; query < job.side; ++query) {
      for (int key = job.first; key < job.side; ++key) {
        job.square[query * job.stride + key] = reduce_cell<kHeads>(attention, job.item, query, key);
      }
    }
  } else if (attention.dtype == DType::kFloat32) {
    reduce_runs<DType::kFloat32, kHeads, kLanes>(job);
  } else if (attention.dtype == DType::kFloat16) {
    reduce_runs<DType::kFloat16, kHeads, kLanes>(job);
  } else {
    reduce_runs<DType::kBFloat16, kHeads, kLanes>(job);
  }
}

IELM_SHARED void sum_queries(const Merging& job, const Node node, double* row) {
  if (node.first == node.last) {
    std::fill_n(row, job.stride, 0.0);
    return;
  }
  const float* cells = job.square + node.first * job.stride;
  for (int64_t key = 0; key < job.stride; key += kMostLanes) {
#pragma omp simd
    for (int lane = 0; lane < kMostLanes; ++lane) row[key + lane] = cells[key + lane];
  }
  for (int query = node.first + 1; query < node.last; ++query) {
    cells += job.stride;
    for (int64_t key = 0; key < job.stride; key += kMostLanes) {
#pragma omp simd
      for (int lane = 0; lane < kMostLanes; ++lane) row[key + lane] += cells[key + lane];
    }
  }
}

// Compilers turn this loop into shuffles of whole vectors.
IELM_SHARED void transpose(const double* __restrict rows, int64_t stride, double* __restrict out) {
  for (int64_t key = 0; key < stride; ++key) {
    for (int row = 0; row < kBand; ++row) out[key * kBand + row] = rows[row * stride + key];
  }
}

// A band of nodes' rows is transposed, so that summing over a node's keys adds whole vectors too.
IELM_SHARED bool merge_nodes(const Merging job) {
  const int64_t height = padded(job.size, kBand);
  double* columns = job.band + kBand * job.stride;
  double poison[kBand] = {};  // a lane is NaN once it has seen a NaN or an infinity
  for (int first = 0; first < job.size; first += kBand) {
    double subwords[kBand];
    for (int row = 0; row < kBand; ++row) {
      const Node node = first + row < job.size ? job.nodes[first + row] : Node{};
      subwords[row] = divisor(node);
      sum_queries(job, node, job.band + row * job.stride);
    }
    transpose(job.band, job.stride, columns);
    for (int to = 0; to < job.size; ++to) {
      double sum[kBand] = {};
      const double* end = columns + job.nodes[to].last * kBand;
      for (const double* cells = columns + job.nodes[to].first * kBand; cells != end;
           cells += kBand) {
#pragma omp simd
        for (int row = 0; row < kBand; ++row) sum[row] += cells[row];
      }
      double* out = job.out + to * height + first;
#pragma omp simd
      for (int row = 0; row < kBand; ++row) {
        out[row] = sum[row] / subwords[row];
        poison[row] += sum[row] - sum[row];
      }
    }
  }
  return std::all_of(poison, poison + kBand, is_finite);
}

template <int kLanes>
IELM_SHARED bool merge(const Merging& job) {
  if (job.heads == Heads::kMean) {
    reduce_any_type<Heads::kMean, kLanes>(job);
  } else {
    reduce_any_type<Heads::kMax, kLanes>(job);
  }
  return merge_nodes(job);
}

bool merge_baseline(const Merging& job) { return merge<4>(job); }

#ifdef IELM_X86
__attribute__((target("avx2"))) bool merge_avx2(const Merging& job) {
  return job.attention.shape[3] < 8 ? merge_baseline(job) : merge<8>(job);
}

__attribute__((target("avx512f,avx512bw,avx512vl"))) bool merge_avx512(const Merging& job) {
  return job.attention.shape[3] < 16 ? merge_avx2(job) : merge<16>(job);
}
#endif

// Room for `size` items from the start of a cache line.
template <typename T>
T* aligned_room(std::vector<T>& buffer, int64_t size) {
  constexpr size_t kLine = 64;
  size_t bytes = size * sizeof(T) + kLine;
  if (buffer.size() * sizeof(T) < bytes) buffer.assign(bytes / sizeof(T), 0);
  void* start = buffer.data();
  return static_cast<T*>(std::align(kLine, bytes - kLine, start, bytes));
}

struct InstructionSet {
  const char* name;
  decltype(&merge_baseline) merge;
};

std::vector<InstructionSet> detect() {
  std::vector<InstructionSet> found{{"baseline", merge_baseline}};
#ifdef IELM_X86
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2")) found.push_back({"avx2", merge_avx2});
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
    found.push_back({"avx512", merge_avx512});
  }
#endif
  return found;
}

const std::vector<InstructionSet> kAvailable = detect();
std::atomic<const InstructionSet*> chosen{&kAvailable.back()};

}  // namespace

std::optional<Weights> Merger::run(const Tensor& attention, int item, const Node* nodes, int size,
                                   Heads heads) {
  int first = INT32_MAX, side = 0;
  for (int node = 0; node < size; ++node) {
    first = std::min(first, nodes[node].first);
    side = std::max(side, nodes[node].last);
  }
  const int64_t stride = padded(side, kMostLanes), height = padded(size, kBand);
  const Merging job{attention,
                    item,
                    first,
                    side,
                    nodes,
                    size,
                    heads,
                    stride,
                    aligned_room(square_, side * stride),
                    aligned_room(band_, 2 * kBand * stride),
                    aligned_room(out_, size * height)};
  if (!chosen.load()->merge(job)) return std::nullopt;
  return Weights{job.out, 1, static_cast<int32_t>(height)};
}

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : kAvailable) names.emplace_back(set.name);
  return names;
}

void use_instruction_set(const std::string& name) {
  for (const InstructionSet& set : kAvailable) {
    if (name == set.name) return chosen.store(&set);
  }
  throw std::invalid_argument("this processor has no instruction set named " + name);
}

}  // namespace ielm
