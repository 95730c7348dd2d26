#include "core/encoder/encoder.h"

#include <algorithm>
#include <array>
#include <numeric>

#ifdef IELM_X86_KERNELS
#include <cpuid.h>
#endif

namespace ielm::encoder {

// One thread's buffers.
struct Scratch {
  using Shape = std::array<int, 4>;

  static Shape shape_for(const Network& network) {
    return {network.width, network.feed_forward, network.scores.columns, network.key.columns};
  }

  explicit Scratch(const Network& network) : shape(shape_for(network)) {
    constexpr size_t kBlock = kBlockRows + kSpareRows, kWindow = kLongestWindow + kSpareRows;
    held = {arena.make<float>(kBlock * network.width), arena.make<uint8_t>(kBlock * network.width),
            arena.make<int16_t>(kBlock * (3 * network.width + kHeadWidth)),
            arena.make<uint8_t>(kBlock * network.feed_forward)};
    chosen = arena.make<uint8_t>(kWindow * network.width);
    scores = arena.make<float>(kWindow * network.scores.columns);
    queries = arena.make<float>(kWindow * network.key.columns);
    keys = arena.make<float>(kWindow * network.key.columns);
    logits = arena.make<float>(network.key.columns / kHeadWidth * kHeadStride);
  }

  // With one more cache line, so that the heads' cells for a pair of words do not share a set.
  static constexpr int kHeadStride = kLongestWindow * kLogitStride + 16;

  Shape shape;
  Arena arena;
  Activations held;
  uint8_t* chosen;
  float *scores, *queries, *keys, *logits;
};

namespace {

using Available = std::vector<std::pair<std::string, const Kernels*>>;

Available available() {
  Available found;
#ifdef IELM_X86_KERNELS
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi")) {
    return found;
  }
  found.emplace_back("avx2", &kAvx2);
  unsigned eax, ebx, ecx, edx;  // older versions of Clang have no name for this one
  if (__get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) && eax >> 4 & 1) {
    found.emplace_back("avx_vnni", &kAvxVnni);
  }
  if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    found.emplace_back("avx512_vnni", &kAvx512Vnni);
  }
#endif
  return found;
}

const Kernels& kernels_for(const std::string& instruction_set) {
  for (const auto& [name, kernels] : available()) {
    if (name == instruction_set) return *kernels;
  }
  throw Unsupported("the encoder cannot use " + instruction_set + " here");
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const auto& entry : available()) names.push_back(entry.first);
  return names;
}

Encoded::Encoded(const Kernels& kernels, const Weights& weights, Scratch& scratch, int row,
                 int length)
    : kernels_(kernels),
      weights_(weights),
      scratch_(scratch),
      bytes_(scratch.held.bytes + row * weights.network.width),
      length_(length) {}

Tensor Encoded::scores(int columns) {
  if (columns < 0 || columns > weights_.columns) {
    throw std::out_of_range("the model has " + std::to_string(weights_.columns) + " scores");
  }
  const Matrix& matrix = weights_.network.scores;
  kernels_.project(matrix, bytes_, length_, 0, columns, scratch_.scores);
  return {reinterpret_cast<const char*>(scratch_.scores),
          DType::kFloat32,
          {1, 1, length_, columns},
          {0, 0, 4 * matrix.columns, 4}};
}

void Encoded::point(int first_head, int last_head, const int32_t* subwords, int count) {
  const auto outside = [&](int32_t subword) { return subword < 0 || subword >= length_; };
  if (first_head < 0 || last_head > weights_.pointer_heads || count > length_ ||
      std::any_of(subwords, subwords + count, outside)) {
    throw std::out_of_range("the model has no such head, or the window no such subword");
  }
  if (count == 0 || first_head >= last_head) return;
  const Network& network = weights_.network;
  for (int index = 0; index < count; ++index) {
    std::copy_n(bytes_ + subwords[index] * network.width, network.width,
                scratch_.chosen + index * network.width);
  }
  const int first = first_head * kHeadWidth, last = last_head * kHeadWidth;
  kernels_.project(network.query, scratch_.chosen, count, first, last, scratch_.queries);
  kernels_.project(network.key, bytes_, length_, first, last, scratch_.keys);
  for (int head = first_head; head < last_head; ++head) {
    kernels_.point(network, head, scratch_.queries, subwords, count, scratch_.keys, length_,
                   scratch_.logits + head * Scratch::kHeadStride);
  }
}

void Encoded::point(int first_head, int last_head) {
  int32_t all[kLongestWindow];
  std::iota(all, all + kLongestWindow, 0);
  point(first_head, last_head, all, length_);
}

Tensor Encoded::logits() const {
  return {reinterpret_cast<const char*>(scratch_.logits),
          DType::kFloat32,
          {1, weights_.pointer_heads, length_, length_},
          {0, 4 * Scratch::kHeadStride, 4 * kLogitStride, 4}};
}

Encoder::Encoder(const StoredWeights& stored, const std::string& instruction_set)
    : kernels_(kernels_for(instruction_set)), weights_(stored, kernels_.lanes) {}

void Encoder::check(const Window& window) const {
  if (window.length < 1 || window.length > kLongestWindow) {
    throw std::out_of_range("a window must have from 1 to 128 subwords");
  }
  for (int index = 0; index < window.length; ++index) {
    if (window.pieces[index] < 0 || window.pieces[index] >= weights_.vocabulary ||
        window.shapes[index] < 0 || window.shapes[index] >= weights_.shapes) {
      throw std::out_of_range("a subword or its shape is not in the model's vocabulary");
    }
  }
}

void Encoder::run(const Window* windows, size_t count,
                  const std::function<void(size_t, Encoded&)>& visit) const {
  // The thread's buffers are taken away while in use, since a visit may run another encoder.
  thread_local std::unique_ptr<Scratch> kept;
  std::unique_ptr<Scratch> scratch = std::move(kept);
  if (!scratch || scratch->shape != Scratch::shape_for(weights_.network)) {
    scratch = std::make_unique<Scratch>(weights_.network);
  }
  std::for_each(windows, windows + count, [&](const Window& window) { check(window); });
  for (size_t first = 0, last = 0; first < count;) {
    for (int rows = 0; last < count && (rows += windows[last].length) <= kBlockRows;) ++last;
    kernels_.encode(weights_.network, windows + first, static_cast<int>(last - first),
                    scratch->held);
    for (int row = 0; first < last; row += windows[first++].length) {
      Encoded encoded(kernels_, weights_, *scratch, row, windows[first].length);
      visit(first, encoded);
    }
  }
  kept = std::move(scratch);
}

}  // namespace ielm::encoder
