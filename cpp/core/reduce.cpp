#include "core/reduce.h"

#include <algorithm>
#include <atomic>
#include <stdexcept>

#if defined(__GNUC__) && defined(__x86_64__)
#define IELM_X86 1
#endif

namespace ielm {
namespace {

// Rows are short, so a run of kLanes keys stays in registers across the heads, and the last run
// overlaps the one before it in place of a scalar tail.
template <DType kType, Heads kHeads, int kLanes>
IELM_SHARED void reduce_runs(const Tensor& attention, int item, int side, float* square) {
  constexpr int kWidth = kType == DType::kFloat32 ? 4 : 2;
  const int64_t heads = attention.shape[1], head_stride = attention.strides[1];
  for (int query = 0; query < side; ++query) {
    for (int next = 0; next < side; next += kLanes) {
      const int key = std::min(next, side - kLanes);
      const char* run = attention.address(item, 0, query, key);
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
      float* out = square + int64_t{query} * side + key;
#pragma omp simd
      for (int lane = 0; lane < kLanes; ++lane) out[lane] = finish<kHeads>(total[lane], heads);
    }
  }
}

template <Heads kHeads, int kLanes>
IELM_SHARED void reduce_any_type(const Tensor& attention, int item, int side, float* square) {
  if (side < kLanes || attention.strides[3] != byte_width(attention.dtype)) {
    for (int query = 0; query < side; ++query) {
      for (int key = 0; key < side; ++key)
        *square++ = reduce_cell<kHeads>(attention, item, query, key);
    }
  } else if (attention.dtype == DType::kFloat32) {
    reduce_runs<DType::kFloat32, kHeads, kLanes>(attention, item, side, square);
  } else if (attention.dtype == DType::kFloat16) {
    reduce_runs<DType::kFloat16, kHeads, kLanes>(attention, item, side, square);
  } else {
    reduce_runs<DType::kBFloat16, kHeads, kLanes>(attention, item, side, square);
  }
}

// Nodes have few subwords, and how many cannot be predicted, so no inner loop runs over them.
IELM_SHARED bool merge_nodes(const Merging& job) {
  const int64_t side = job.side, size = job.size;
  for (int64_t from = 0; from < size; ++from) {
    double* row = job.rows + from * side;
    const Node node = job.nodes[from];
    if (node.first == node.last) std::fill_n(row, side, 0.0);
    for (int64_t query = node.first; query < node.last; ++query) {
      const float* cells = job.square + query * side;
      if (query == node.first) {
#pragma omp simd
        for (int64_t key = 0; key < side; ++key) row[key] = cells[key];
      } else {
#pragma omp simd
        for (int64_t key = 0; key < side; ++key) row[key] += cells[key];
      }
    }
  }
  std::fill_n(job.out, size * size, 0.0);
  for (int64_t to = 0; to < size; ++to) {
    for (int64_t key = job.nodes[to].first; key < job.nodes[to].last; ++key) {
      for (int64_t from = 0; from < size; ++from) {
        job.out[from * size + to] += job.rows[from * side + key];
      }
    }
  }
  for (int64_t from = 0; from < size; ++from) {
    const Node node = job.nodes[from];
    if (node.last - node.first < 2) continue;
    double* row = job.out + from * size;
#pragma omp simd
    for (int64_t to = 0; to < size; ++to) row[to] = per_subword(row[to], node);
  }
  int64_t bad = 0;
#pragma omp simd reduction(| : bad)
  for (int64_t cell = 0; cell < size * size; ++cell) bad |= !is_finite(job.out[cell]);
  return !bad;
}

template <int kLanes>
IELM_SHARED bool merge(const Merging& job) {
  if (job.heads == Heads::kMean) {
    reduce_any_type<Heads::kMean, kLanes>(job.attention, job.item, job.side, job.square);
  } else {
    reduce_any_type<Heads::kMax, kLanes>(job.attention, job.item, job.side, job.square);
  }
  return merge_nodes(job);
}

bool merge_baseline(const Merging& job) { return merge<4>(job); }

#ifdef IELM_X86
__attribute__((target("avx2"))) bool merge_avx2(const Merging& job) {
  return job.side < 8 ? merge_baseline(job) : merge<8>(job);
}

__attribute__((target("avx512f,avx512bw,avx512vl"))) bool merge_avx512(const Merging& job) {
  return job.side < 16 ? merge_avx2(job) : merge<16>(job);
}
#endif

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

bool merge_sentence(const Merging& job) { return chosen.load()->merge(job); }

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
