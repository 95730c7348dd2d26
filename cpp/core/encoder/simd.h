// The vector operations of kernels.cpp, in the widest form that its compiler flags allow. Every
// form gives the same bits.
#pragma once

// GCC 12 mistakes the intrinsics' own undefined operands for a fault.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include <cstddef>
#include <cstdint>

#define IELM_INLINE inline __attribute__((always_inline))
#define IELM_UNROLLED _Pragma("GCC unroll 16")

namespace ielm::encoder {
namespace {

#ifdef __AVX512F__
#define IELM_INTRINSIC(name) _mm512_##name
using Raw = __m512i;
constexpr int kRegisters = 32;
#else
#define IELM_INTRINSIC(name) _mm256_##name
using Raw = __m256i;
constexpr int kRegisters = 16;
#endif

constexpr int kLanes = sizeof(Raw) / 4;
using Floats = float __attribute__((vector_size(sizeof(Raw))));
using Ints = int32_t __attribute__((vector_size(sizeof(Raw))));

template <typename Value = Floats>
IELM_INLINE Value load(const void* from) {
  Value value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <typename Value>
IELM_INLINE void store(void* to, Value value) {
  __builtin_memcpy(to, &value, sizeof value);
}

IELM_INLINE Floats splat(float value) { return IELM_INTRINSIC(set1_ps)(value); }
IELM_INLINE Floats fused(Floats a, Floats b, Floats c) { return IELM_INTRINSIC(fmadd_ps)(a, b, c); }
IELM_INLINE Floats larger(Floats a, Floats b) { return IELM_INTRINSIC(max_ps)(a, b); }
IELM_INLINE Floats square_root(Floats value) { return IELM_INTRINSIC(sqrt_ps)(value); }
IELM_INLINE Floats to_floats(Ints value) { return IELM_INTRINSIC(cvtepi32_ps)(Raw(value)); }
IELM_INLINE Ints rounded(Floats value) { return Ints(IELM_INTRINSIC(cvtps_epi32)(value)); }
IELM_INLINE Ints shifted(Ints value, int bits) {
  return Ints(IELM_INTRINSIC(slli_epi32)(Raw(value), bits));
}

// The products below add to each lane of `sum` the dot product of that lane's items. They are
// written in assembly where GCC would otherwise copy every sum to another register and back.
#if defined(__AVX512VNNI__)
#define IELM_DOT(name, sum, a, b) __asm__(name " %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b))
#elif defined(__AVXVNNI__)
#define IELM_DOT(name, sum, a, b) \
  __asm__("%{vex%} " name " %2, %1, %0" : "+x"(sum) : "x"(a), "x"(b))
#endif

struct ShortDot {
  using Vector = Ints;
  static IELM_INLINE Ints broadcast(const void* from) {
    return Ints(IELM_INTRINSIC(set1_epi32)(load<int32_t>(from)));
  }
  static IELM_INLINE void add(Ints& sum, Ints a, Ints b) {
#ifdef IELM_DOT
    IELM_DOT("vpdpwssd", sum, a, b);
#else
    const Raw products = _mm256_madd_epi16(Raw(a), Raw(b));
    __asm__("vpaddd %1, %0, %0" : "+x"(sum) : "x"(products));
#endif
  }
};

// Unsigned bytes times signed ones. Without VNNI, pairs are added in 16 bits first, which weights
// of seven bits cannot overflow.
struct ByteDot : ShortDot {
  static IELM_INLINE void add(Ints& sum, Ints a, Ints b) {
#ifdef IELM_DOT
    IELM_DOT("vpdpbusd", sum, a, b);
#else
    ShortDot::add(sum, Ints(_mm256_maddubs_epi16(Raw(a), Raw(b))), Ints(_mm256_set1_epi16(1)));
#endif
  }
};

struct FloatDot {
  using Vector = Floats;
  static IELM_INLINE Floats broadcast(const void* from) { return splat(load<float>(from)); }
  static IELM_INLINE void add(Floats& sum, Floats a, Floats b) { sum = fused(a, b, sum); }
};

struct Pair {
  Ints low, high;
};

// Alternates items of `kBits` from a and b. Like the packing below, it works within each 16 bytes.
template <int kBits>
IELM_INLINE Pair interleave(Ints a, Ints b) {
#define IELM_INTERLEAVE(bits)                                          \
  if constexpr (kBits == bits) {                                       \
    return {Ints(IELM_INTRINSIC(unpacklo_epi##bits)(Raw(a), Raw(b))),  \
            Ints(IELM_INTRINSIC(unpackhi_epi##bits)(Raw(a), Raw(b)))}; \
  }
  IELM_INTERLEAVE(8) IELM_INTERLEAVE(16) IELM_INTERLEAVE(32) IELM_INTERLEAVE(64)
#undef IELM_INTERLEAVE
}

// Four of a, four of b, and so on; interleave<16> puts them in order again.
IELM_INLINE Ints to_shorts(Ints a, Ints b) {
  return Ints(IELM_INTRINSIC(packs_epi32)(Raw(a), Raw(b)));
}

// Stores a, then b, cut to 0..255.
IELM_INLINE void store_bytes(uint8_t* to, Ints a, Ints b) {
  const Raw shorts = Raw(to_shorts(a, b)), bytes = IELM_INTRINSIC(packus_epi16)(shorts, shorts);
#ifdef __AVX512F__
  const Ints order = {0, 4, 8, 12, 1, 5, 9, 13};
  store(to, _mm512_castsi512_si256(_mm512_permutexvar_epi32(Raw(order), bytes)));
#else
  const Ints order = {0, 4, 1, 5};
  store(to, _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(bytes, Raw(order))));
#endif
}

IELM_INLINE void store_bytes(uint8_t* to, Floats a, Floats b) {
  store_bytes(to, rounded(a), rounded(b));
}

IELM_INLINE Floats load_bytes(const int8_t* from) {
#ifdef __AVX512F__
  return to_floats(Ints(_mm512_cvtepi8_epi32(load<__m128i>(from))));
#else
  return to_floats(Ints(_mm256_cvtepi8_epi32(_mm_cvtsi64_si128(load<int64_t>(from)))));
#endif
}

// Runs of 16 bytes that lie `stride` apart.
IELM_INLINE Ints load_runs(const char* from, ptrdiff_t stride) {
  const auto run = [&](int index) { return load<__m128i>(from + index * stride); };
#ifdef __AVX512F__
  const Raw two = _mm512_inserti32x4(_mm512_castsi128_si512(run(0)), run(1), 1);
  return Ints(_mm512_inserti32x4(_mm512_inserti32x4(two, run(2), 2), run(3), 3));
#else
  return Ints(_mm256_set_m128i(run(1), run(0)));
#endif
}

// For each i below 64 whose byte is not zero, appends that byte plus (first + i) * step to `to`.
// Returns the new end, past which up to kLanes items are overwritten.
IELM_INLINE uint32_t* append_nonzero(uint32_t* to, const uint8_t* bytes, int first, uint32_t step) {
#ifdef __AVX512F__
  using Unsigned = uint32_t __attribute__((vector_size(sizeof(Raw))));
  const Unsigned ramp = Unsigned{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * step;
  IELM_UNROLLED for (int at = 0; at < 64; at += kLanes) {
    const Raw values = _mm512_cvtepu8_epi32(load<__m128i>(bytes + at));
    const __mmask16 kept = _mm512_test_epi32_mask(values, values);
    const Raw items = Raw(Unsigned(values) + ramp + (first + at) * step);
    store(to, _mm512_mask_compress_epi32(items, kept, items));
    to += __builtin_popcount(kept);
  }
  return to;
#else
  const auto zeros = [&](int at) -> uint64_t {
    return uint32_t(_mm256_movemask_epi8(_mm256_cmpeq_epi8(load<Raw>(bytes + at), Raw{})));
  };
  uint64_t bits = ~(zeros(0) | zeros(32) << 32);
  uint32_t* end = to + __builtin_popcountll(bits);
  do {  // in whole runs, since a loop that stopped in time would be mispredicted
    IELM_UNROLLED for (int run = 0; run < kLanes; ++run, bits &= bits - 1) {
      const int at = _tzcnt_u64(bits) & 63;
      *static_cast<volatile uint32_t*>(to++) = bytes[at] + (first + at) * step;  // unvectorised
    }
  } while (bits);
  return end;
#endif
}

// 2 to the power of x, to one part in 10,000, as the nearest whole number.
IELM_INLINE Ints rounded_power_of_two(Floats x) {
  x = larger(x, splat(-2));
  const Floats rounder = splat(12582912), whole = x + rounder, rest = x - (whole - rounder);
  Floats power = fused(rest, splat(0.0551716691f), splat(0.242611122f));
  power = fused(rest, fused(rest, power, splat(0.693260985f)), splat(0.999928074f));
  return rounded(Floats(IELM_INTRINSIC(add_epi32)(Raw(power), Raw(shifted(Ints(whole), 23)))));
}

}  // namespace
}  // namespace ielm::encoder
