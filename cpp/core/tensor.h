// A borrowed view of attention weights, and the nodes that its subwords merge into.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// Marks code that the CPU and CUDA builds share. Such code neither allocates nor throws.
#if defined(__CUDACC__)
#define IELM_SHARED __host__ __device__ inline
#elif defined(__GNUC__)
#define IELM_SHARED inline __attribute__((always_inline))
#else
#define IELM_SHARED inline
#endif

namespace ielm {

enum class DType { kFloat32, kFloat16, kBFloat16 };

IELM_SHARED int byte_width(DType dtype) { return dtype == DType::kFloat32 ? 4 : 2; }

// Producers promise no alignment, hence the copy.
template <typename To>
IELM_SHARED To read_as(const void* address) {
  To value;
  memcpy(&value, address, sizeof(To));
  return value;
}

template <DType kType>
IELM_SHARED float load(const char* address) {
  if constexpr (kType == DType::kFloat32) {
    return read_as<float>(address);
  } else if constexpr (kType == DType::kBFloat16) {
    const uint32_t bits = uint32_t{read_as<uint16_t>(address)} << 16;
    return read_as<float>(&bits);
  } else {
    // Branch-free, so that a loop of these vectorises. A subnormal is rebuilt with a leading one,
    // which is then subtracted; infinities and NaNs get the top exponent.
    const uint32_t half = read_as<uint16_t>(address);
    const uint32_t exponent = half & 0x7c00u;
    const uint32_t subnormal = exponent == 0, special = exponent == 0x7c00u;
    const uint32_t bits = ((half & 0x7fffu) << 13) + ((112 + subnormal + 112 * special) << 23);
    const uint32_t leading_one = subnormal * (113u << 23);
    const float magnitude = read_as<float>(&bits) - read_as<float>(&leading_one);
    const uint32_t signed_bits = read_as<uint32_t>(&magnitude) | (half & 0x8000u) << 16;
    return read_as<float>(&signed_bits);
  }
}

IELM_SHARED float load(DType dtype, const char* address) {
  if (dtype == DType::kFloat32) return load<DType::kFloat32>(address);
  return dtype == DType::kFloat16 ? load<DType::kFloat16>(address)
                                  : load<DType::kBFloat16>(address);
}

// [batch, heads, queries, keys]. Strides count bytes, and may be zero or negative.
struct Tensor {
  const char* data;
  DType dtype;
  int64_t shape[4];
  int64_t strides[4];

  IELM_SHARED const char* address(int64_t item, int64_t head, int64_t query, int64_t key) const {
    return data + item * strides[0] + head * strides[1] + query * strides[2] + key * strides[3];
  }

  IELM_SHARED float at(int64_t item, int64_t head, int64_t query, int64_t key) const {
    return load(dtype, address(item, head, query, key));
  }
};

enum NodeKind : int32_t { kWord, kChunk, kPunctuation, kNodeKinds };

// A word or a noun chunk: the subwords [first, last), of which there may be none.
struct Node {
  int32_t first, last, kind;
};

// The nodes of sentence i are nodes[offsets[i]] up to nodes[offsets[i + 1]].
struct Layout {
  const Node* nodes;
  const int32_t* offsets;
  int32_t sentences;

  IELM_SHARED const Node* of(int32_t sentence) const { return nodes + offsets[sentence]; }
  IELM_SHARED int32_t size(int32_t sentence) const {
    return offsets[sentence + 1] - offsets[sentence];
  }
};

IELM_SHARED bool is_finite(double value) { return value - value == 0; }

}  // namespace ielm
