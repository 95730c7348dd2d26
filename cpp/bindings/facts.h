// Composes facts, and gives them to Python as the fields of triples.
#pragma once

#include <pybind11/pybind11.h>

namespace ielm {

void bind_facts(pybind11::module_& module);

}  // namespace ielm
