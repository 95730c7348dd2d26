#include "bindings/batch_calls.h"
#include "cuda/devices.h"

PYBIND11_MODULE(_cuda, module) {
  module.doc() = "The CUDA kernel. Its public face is ielm_fast.kernel.";
  ielm::bind_batch_calls(module, /*cuda=*/true);
  module.def("gpu_count", ielm::gpu_count);
}
