// The CUDA back end, compiled for the CPU against the stand-in runtime beside this file.
#include "bindings/batch_calls.h"
#include "cuda/batch.cu"

PYBIND11_MODULE(_rehearsal, module) { ielm::bind_batch_calls(module, /*cuda=*/false); }
