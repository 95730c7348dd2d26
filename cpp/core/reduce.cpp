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

template <int kLanes>
IELM_SHARED void reduce(const Tensor& attention, int item, int side, Heads heads, float* square) {
  if (heads == Heads::kMean) {
    reduce_any_type<Heads::kMean, kLanes>(attention, item, side, square);
  } else {
    reduce_any_type<Heads::kMax, kLanes>(attention, item, side, square);
  }
}

void reduce_baseline(const Tensor& attention, int item, int side, Heads heads, float* square) {
  reduce<4>(attention, item, side, heads, square);
}

#ifdef IELM_X86
__attribute__((target("avx2"))) void reduce_avx2(const Tensor& attention, int item, int side,
                                                 Heads heads, float* square) {
  if (side < 8) return reduce_baseline(attention, item, side, heads, square);
  reduce<8>(attention, item, side, heads, square);
}

__attribute__((target("avx512f,avx512bw,avx512vl"))) void reduce_avx512(const Tensor& attention,
                                                                        int item, int side,
                                                                        Heads heads,
                                                                        float* square) {
  if (side < 16) return reduce_avx2(attention, item, side, heads, square);
  reduce<16>(attention, item, side, heads, square);
}
#endif

struct InstructionSet {
  const char* name;
  decltype(&reduce_baseline) reduce;
};

std::vector<InstructionSet> detect() {
  std::vector<InstructionSet> found{{"baseline", reduce_baseline}};
#ifdef IELM_X86
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2")) found.push_back({"avx2", reduce_avx2});
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
    found.push_back({"avx512", reduce_avx512});
  }
#endif
  return found;
}

const std::vector<InstructionSet> kAvailable = detect();
std::atomic<const InstructionSet*> chosen{&kAvailable.back()};

}  // namespace

void reduce_heads(const Tensor& attention, int item, int side, Heads heads, float* square) {
  chosen.load()->reduce(attention, item, side, heads, square);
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
