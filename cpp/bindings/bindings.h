// The parts of the CPU module, and what they share.
#pragma once

#include <pybind11/pybind11.h>

#include "core/columns/column.h"
#include "core/text/unicode.h"

namespace ielm {

namespace py = pybind11;

void bind_labels(py::module_& module);
void bind_text(py::module_& module);
void bind_table(py::module_& module);
void bind_analysis(py::module_& module);
void bind_entities(py::module_& module);
void bind_facts(py::module_& module);
void bind_encoder(py::module_& module);
void bind_document(py::module_& module);

inline py::object checked(PyObject* made) {
  if (!made) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(made);
}

// The code points [start, end) of a string, lone surrogates and all.
Text text_of(py::handle string, int64_t start = 0, int64_t end = INT64_MAX);
// A lone surrogate becomes U+FFFD.
std::string utf8_of(py::handle string);
std::optional<std::string> optional_utf8_of(py::handle string);
py::object string_of(TextView text);

// An empty table, for rows of an ielm_fast.runtime.columns.Kind.
std::shared_ptr<Column> make_table(const py::tuple& kind);

}  // namespace ielm
