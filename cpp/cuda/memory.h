// The device, stream and memory of one batch call.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <new>

#include "core/batch.h"

namespace ielm {

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // so that the next call does not report it again
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw DeviceFailure(std::string("CUDA: ") + cudaGetErrorString(status));
}

// Makes a device current for a call. The call ends with its stream idle, since the caller then
// lets go of the tensors.
class Session {
 public:
  explicit Session(const Executor& executor)
      : stream_(reinterpret_cast<cudaStream_t>(executor.stream)), device_(executor.device) {
    check(cudaGetDevice(&previous_));
    check(cudaSetDevice(executor.device));
  }
  Session(const Session&) = delete;
  ~Session() {
    cudaStreamSynchronize(stream_);
    cudaSetDevice(previous_);
  }
  cudaStream_t stream() const { return stream_; }
  int device() const { return device_; }

 private:
  cudaStream_t stream_;
  int device_, previous_ = 0;
};

// Device memory, taken and given back in stream order.
template <typename T>
class Buffer {
 public:
  Buffer(const Session& session, int64_t size, const T* from = nullptr)
      : stream_(session.stream()), size_(size) {
    check(cudaMallocAsync(&data_, std::max<int64_t>(size, 1) * sizeof(T), stream_));
    if (from && size) {
      const cudaError_t status =
          cudaMemcpyAsync(data_, from, size * sizeof(T), cudaMemcpyHostToDevice, stream_);
      if (status != cudaSuccess) cudaFreeAsync(data_, stream_);
      check(status);
    }
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFreeAsync(data_, stream_); }

  T* get() const { return data_; }
  T* zeroed() const {
    check(cudaMemsetAsync(data_, 0, size_ * sizeof(T), stream_));
    return data_;
  }
  std::vector<T> download(int64_t size) const {
    std::vector<T> values(size);
    if (size) {
      check(
          cudaMemcpyAsync(values.data(), data_, size * sizeof(T), cudaMemcpyDeviceToHost, stream_));
    }
    check(cudaStreamSynchronize(stream_));
    return values;
  }
  std::vector<T> download() const { return download(size_); }

 private:
  cudaStream_t stream_;
  int64_t size_;
  T* data_ = nullptr;
};

template <typename T>
struct Part {
  size_t start;  // in bytes
};

// Lays arrays out one after another, so that neighbours travel in one copy.
class Plan {
 public:
  template <typename T>
  Part<T> add(int64_t size) {
    const size_t start = bytes_;
    bytes_ += (size * sizeof(T) + 15) / 16 * 16;
    return {start};
  }
  size_t bytes() const { return bytes_; }

 private:
  size_t bytes_ = 0;
};

// Device memory, with a pinned mirror of its start on the host. Allocating either can stall every
// stream, so both are kept for later calls.
class Workspace {
 public:
  Workspace(const Session& session, size_t bytes, size_t mirrored) : Workspace(session) {
    if (!held_.copied) {
      // With this flag a waiting thread sleeps, and leaves its core to the text.
      check(
          cudaEventCreateWithFlags(&held_.copied, cudaEventBlockingSync | cudaEventDisableTiming));
    }
    grow(held_.device, bytes, cudaMalloc, cudaFree);
    grow(held_.host, mirrored, cudaMallocHost, cudaFreeHost);
  }
  Workspace(const Workspace&) = delete;
  ~Workspace() {
    cudaStreamSynchronize(session_.stream());  // after an error it may still be at work
    if (held_.device.bytes > kMostKept) {
      release(held_.device, cudaFree);
      release(held_.host, cudaFreeHost);
    }
    const std::lock_guard<std::mutex> lock(shelf().mutex);
    shelf().idle[session_.device()].push_back(held_);
  }

  template <typename T>
  T* device(Part<T> part) const {
    return reinterpret_cast<T*>(held_.device.at(part.start));
  }
  template <typename T>
  T* host(Part<T> part) const {
    return reinterpret_cast<T*>(held_.host.at(part.start));
  }

  void upload(size_t first, size_t last) {
    check(cudaMemcpyAsync(held_.device.at(first), held_.host.at(first), last - first,
                          cudaMemcpyHostToDevice, session_.stream()));
  }

  // Returns when the bytes have arrived.
  void download(size_t first, size_t last) {
    check(cudaMemcpyAsync(held_.host.at(first), held_.device.at(first), last - first,
                          cudaMemcpyDeviceToHost, session_.stream()));
    check(cudaEventRecord(held_.copied, session_.stream()));
    check(cudaEventSynchronize(held_.copied));
  }

 private:
  static constexpr size_t kMostKept = size_t{64} << 20;

  struct Block {
    void* data = nullptr;
    size_t bytes = 0;
    char* at(size_t start) const { return static_cast<char*>(data) + start; }
  };
  struct Held {
    Block device, host;
    cudaEvent_t copied = nullptr;
  };
  struct Shelf {
    std::mutex mutex;
    std::map<int, std::vector<Held>> idle;  // by device
  };

  // It is never destroyed, since the CUDA runtime may be gone by then.
  static Shelf& shelf() {
    static Shelf& kept = *new Shelf;
    return kept;
  }

  // Once this has run, the destructor runs even if the other constructor throws.
  explicit Workspace(const Session& session) : session_(session) {
    const std::lock_guard<std::mutex> lock(shelf().mutex);
    std::vector<Held>& idle = shelf().idle[session.device()];
    if (idle.empty()) return;
    held_ = idle.back();
    idle.pop_back();
  }

  static void release(Block& block, cudaError_t (*deallocate)(void*)) {
    if (block.data) deallocate(block.data);
    block = {};
  }

  static void grow(Block& block, size_t bytes, cudaError_t (*allocate)(void**, size_t),
                   cudaError_t (*deallocate)(void*)) {
    if (bytes <= block.bytes) return;
    release(block, deallocate);
    Block larger{nullptr, bytes + std::min(bytes, kMostKept / 4)};
    check(allocate(&larger.data, larger.bytes));
    block = larger;
  }

  const Session& session_;
  Held held_;
};

}  // namespace ielm
