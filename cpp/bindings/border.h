// The border: tensors and layouts from Python are validated here, once.
#pragma once

#include <dlpack/dlpack.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <string>
#include <vector>

#include "core/tensor.h"

namespace ielm {

namespace py = pybind11;

constexpr int kMostSubwords = 8192;
constexpr int kMostHeads = 4096;
constexpr int kMostNodes = 4096;
constexpr int kWidestBeam = 4096;

template <typename T>
using Array = py::array_t<T, py::array::c_style>;

inline void require(bool condition, const char* message) {
  if (!condition) throw py::value_error(message);
}

// The capsule keeps its tensor: it is only read while the caller holds it, and frees it itself.
inline const DLTensor& borrow(const py::capsule& capsule) {
  const std::string name = capsule.name() ? capsule.name() : "";
  if (name == "dltensor") return capsule.get_pointer<DLManagedTensor>()->dl_tensor;
  require(name == "dltensor_versioned", "expected an unused DLPack capsule");
  const auto* managed = capsule.get_pointer<DLManagedTensorVersioned>();
  require(managed->version.major == DLPACK_MAJOR_VERSION, "unknown major version of DLPack");
  return managed->dl_tensor;
}

inline DType dtype_of(const DLDataType& type, const std::string& name) {
  if (type.lanes == 1 && type.code == kDLFloat && type.bits == 32) return DType::kFloat32;
  if (type.lanes == 1 && type.code == kDLFloat && type.bits == 16) return DType::kFloat16;
  if (type.lanes == 1 && type.code == kDLBfloat && type.bits == 16) return DType::kBFloat16;
  static const char* const kCodes[] = {"int",    "uint",    "float", "handle",
                                       "bfloat", "complex", "bool"};
  const std::string found =
      (type.code < 7 ? kCodes[type.code] : "float") + std::to_string(type.bits);
  throw py::type_error(name + " must have dtype float32, float16 or bfloat16, not " + found);
}

// A tensor of rank 3 is given one head.
inline Tensor import_tensor(const py::capsule& capsule, const std::string& name, int rank,
                            bool cuda) {
  const DLTensor& source = borrow(capsule);
  const DLDeviceType device = source.device.device_type;
  if (cuda ? device != kDLCUDA && device != kDLCUDAManaged
           : device != kDLCPU && device != kDLCUDAHost) {
    throw py::value_error(name + " is on the wrong device (DLPack device type " +
                          std::to_string(device) + ")");
  }
  if (source.ndim != rank) {
    throw py::value_error(name + " must have rank " + std::to_string(rank) + ", not " +
                          std::to_string(source.ndim));
  }
  Tensor tensor{static_cast<const char*>(source.data) + source.byte_offset,
                dtype_of(source.dtype, name),
                {1, 1, 1, 1},
                {}};
  int64_t contiguous = 1;
  for (int axis = rank - 1; axis >= 0; --axis) {
    const int to = axis == 0 ? 0 : axis + 4 - rank;
    tensor.shape[to] = source.shape[axis];
    tensor.strides[to] =
        (source.strides ? source.strides[axis] : contiguous) * byte_width(tensor.dtype);
    contiguous *= source.shape[axis];
  }
  return tensor;
}

inline Tensor import_attention(const py::capsule& capsule, bool cuda) {
  const Tensor tensor = import_tensor(capsule, "attention [batch, heads, T, T]", 4, cuda);
  require(tensor.shape[2] == tensor.shape[3],
          "attention must be square in its last two dimensions");
  require(tensor.shape[1] > 0, "attention has no heads");
  require(tensor.shape[1] <= kMostHeads, "attention is over the limit of 4096 heads");
  require(tensor.shape[2] <= kMostSubwords, "attention is over the limit of 8192 subwords");
  return tensor;
}

inline std::vector<int32_t> import_offsets(const Array<int32_t>& array, py::ssize_t total) {
  require(array.ndim() == 1 && array.size() > 0, "offsets must be a vector of sentences + 1 items");
  std::vector<int32_t> offsets(array.data(), array.data() + array.size());
  require(offsets.front() == 0 && offsets.back() == total,
          "offsets must run from 0 to the number of nodes");
  for (size_t index = 1; index < offsets.size(); ++index) {
    const int64_t size = int64_t{offsets[index]} - offsets[index - 1];
    require(size >= 0, "offsets must not decrease");
    require(size <= kMostNodes, "a sentence is over the limit of 4096 nodes");
  }
  return offsets;
}

// A copy, since another thread may change the arrays once the GIL is released.
class OwnedLayout {
 public:
  OwnedLayout(const Array<int32_t>& nodes, const Array<int32_t>& offsets, const Tensor& attention) {
    require(nodes.ndim() == 2 && nodes.shape(1) == 3, "nodes must be rows of (first, last, kind)");
    offsets_ = import_offsets(offsets, nodes.shape(0));
    if (offsets.size() - 1 != attention.shape[0]) {
      throw py::value_error("attention has a batch of " + std::to_string(attention.shape[0]) +
                            ", but there are nodes for " + std::to_string(offsets.size() - 1));
    }
    const auto* rows = reinterpret_cast<const Node*>(nodes.data());
    nodes_.assign(rows, rows + nodes.shape(0));
    for (const Node& node : nodes_) {
      if (node.first < 0 || node.first > node.last || node.last > attention.shape[2]) {
        throw py::index_error("a node's subwords [" + std::to_string(node.first) + ", " +
                              std::to_string(node.last) + ") are out of range for " +
                              std::to_string(attention.shape[2]) + " subwords");
      }
      require(node.kind >= 0 && node.kind < kNodeKinds, "a node's kind is out of range");
    }
  }

  Layout view() const {
    return {nodes_.data(), offsets_.data(), static_cast<int32_t>(offsets_.size() - 1)};
  }

 private:
  std::vector<Node> nodes_;
  std::vector<int32_t> offsets_;
};

// Hands a vector to NumPy without a copy, as bytes that the Python side gives a dtype.
template <typename T>
py::array export_bytes(std::vector<T>&& values) {
  auto owner = std::make_unique<std::vector<T>>(std::move(values));
  const auto* data = reinterpret_cast<const uint8_t*>(owner->data());
  const auto size = static_cast<py::ssize_t>(owner->size() * sizeof(T));
  const py::capsule base(owner.get(),
                         [](void* held) { delete static_cast<std::vector<T>*>(held); });
  owner.release();
  return Array<uint8_t>(size, data, base);
}

}  // namespace ielm
