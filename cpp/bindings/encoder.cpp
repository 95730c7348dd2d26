#include "core/encoder/encoder.h"

#include <pybind11/stl.h>

#include <algorithm>

#include "bindings/bindings.h"
#include "bindings/border.h"

namespace ielm {
namespace {

using encoder::Encoded;
using encoder::Encoder;

// For each name: its dtype as safetensors spells it, its shape, and a memoryview of its bytes.
using Tensors =
    std::map<std::string, std::tuple<std::string, std::vector<int64_t>, py::memoryview>>;

std::shared_ptr<Encoder> make_encoder(const Tensors& tensors, const std::string& instruction_set) {
  encoder::StoredWeights stored;
  for (const auto& [name, tensor] : tensors) {
    const Py_buffer* view = PyMemoryView_GET_BUFFER(std::get<2>(tensor).ptr());
    require(PyBuffer_IsContiguous(view, 'C'), "a tensor's bytes must be contiguous");
    stored[name] = {std::get<0>(tensor), std::get<1>(tensor), static_cast<const char*>(view->buf),
                    static_cast<size_t>(view->len)};
  }
  return std::make_shared<Encoder>(stored, instruction_set);
}

void copy_rows(const Tensor& from, int64_t head, float* to, int64_t stride) {
  for (int64_t row = 0; row < from.shape[2]; ++row) {
    memcpy(to + row * stride, from.address(0, head, row, 0), from.shape[3] * sizeof(float));
  }
}

// Like the torch network: logits and scores. Piece 0 pads the end of a row, and its outputs are
// zero.
py::tuple run(const Encoder& model, const Array<int32_t>& pieces, const Array<int32_t>& shapes) {
  require(pieces.ndim() == 2 && shapes.ndim() == 2 && pieces.shape(0) == shapes.shape(0) &&
              pieces.shape(1) == shapes.shape(1),
          "pieces and shapes must both be [batch, T]");
  const py::ssize_t batch = pieces.shape(0), side = pieces.shape(1);
  require(side <= encoder::kLongestWindow, "a window is over the limit of 128 subwords");
  // Copies, since another thread may change the arrays once the GIL is released.
  const std::vector<int32_t> ids(pieces.data(), pieces.data() + pieces.size());
  const std::vector<int32_t> kinds(shapes.data(), shapes.data() + shapes.size());
  std::vector<encoder::Window> windows;
  for (py::ssize_t item = 0; item < batch; ++item) {
    int length = static_cast<int>(side);
    while (length > 1 && ids[item * side + length - 1] == 0) --length;
    windows.push_back({ids.data() + item * side, kinds.data() + item * side, length});
  }
  const int heads = model.pointer_heads(), columns = model.columns();
  Array<float> logits({batch, py::ssize_t{heads}, side, side});
  Array<float> scores({batch, side, py::ssize_t{columns}});
  float *logit = logits.mutable_data(), *score = scores.mutable_data();
  {
    const py::gil_scoped_release released;
    std::fill_n(logit, batch * heads * side * side, 0.0f);
    std::fill_n(score, batch * side * columns, 0.0f);
    model.run(windows.data(), windows.size(), [&](size_t item, Encoded& encoded) {
      copy_rows(encoded.scores(columns), 0, score + item * side * columns, columns);
      encoded.point(0, heads);
      for (int head = 0; head < heads; ++head) {
        copy_rows(encoded.logits(), head, logit + (item * heads + head) * side * side, side);
      }
    });
  }
  return py::make_tuple(logits, scores);
}

}  // namespace

void bind_encoder(py::module_& module) {
  py::register_local_exception<encoder::Unsupported>(module, "UnsupportedByEncoder");
  py::class_<Encoder, std::shared_ptr<Encoder>>(module, "Encoder")
      .def(py::init(&make_encoder), py::keep_alive<1, 2>())
      .def_static("instruction_sets", encoder::instruction_sets)
      .def("run", run);
}

}  // namespace ielm
