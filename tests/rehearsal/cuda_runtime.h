// Stands in for the CUDA runtime, so that cuda/batch.cu runs on the CPU: its launches, buffers,
// indexing and retries, though not its concurrency. Threads run one by one, last first.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>

#define __global__
#define __device__
#define __launch_bounds__(threads)

using cudaStream_t = void*;
using cudaEvent_t = void*;
constexpr unsigned cudaEventBlockingSync = 1, cudaEventDisableTiming = 2;
enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

struct Dimension {
  unsigned x;
};
inline thread_local Dimension blockIdx, threadIdx, blockDim, gridDim;

inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char* cudaGetErrorString(cudaError_t) { return "rehearsed"; }
inline cudaError_t cudaGetDevice(int*) { return cudaSuccess; }
inline cudaError_t cudaGetDeviceCount(int*) { return cudaSuccess; }
inline cudaError_t cudaSetDevice(int) { return cudaSuccess; }
inline cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned) { return cudaSuccess; }
inline cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaSuccess; }

// Fresh device memory holds anything.
template <typename T>
cudaError_t cudaMallocAsync(T** memory, size_t bytes, cudaStream_t) {
  void* fresh = std::malloc(bytes);
  if (!fresh) return cudaErrorMemoryAllocation;
  *memory = static_cast<T*>(std::memset(fresh, 0xAB, bytes));
  return cudaSuccess;
}

inline cudaError_t cudaFreeAsync(void* memory, cudaStream_t) {
  std::free(memory);
  return cudaSuccess;
}

inline cudaError_t cudaMalloc(void** memory, size_t bytes) {
  return cudaMallocAsync(memory, bytes, nullptr);
}
inline cudaError_t cudaFree(void* memory) { return cudaFreeAsync(memory, nullptr); }
constexpr auto cudaMallocHost = cudaMalloc;
constexpr auto cudaFreeHost = cudaFree;

inline cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind,
                                   cudaStream_t) {
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

inline cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t) {
  std::memset(memory, value, bytes);
  return cudaSuccess;
}

template <typename T>
T atomicAdd(T* target, T value) {
  *target += value;
  return *target - value;
}

template <typename T>
void atomicMax(T* target, T value) {
  *target = std::max(*target, value);
}

template <typename Kernel, typename... Arguments>
void rehearse(Kernel kernel, unsigned blocks, unsigned threads, cudaStream_t,
              const Arguments&... arguments) {
  gridDim.x = blocks;
  blockDim.x = threads;
  for (blockIdx.x = blocks; blockIdx.x-- > 0;) {
    for (threadIdx.x = threads; threadIdx.x-- > 0;) kernel(arguments...);
  }
}
