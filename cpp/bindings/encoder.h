#pragma once

#include <pybind11/pybind11.h>

namespace ielm {

void bind_encoder(pybind11::module_& module);

}  // namespace ielm
