// The pass over each document, and the graph's rows that it makes.
#include "core/document.h"

#include "bindings/bindings.h"

namespace ielm {
namespace {

// `normalise` gives a written form's ISO date, its number and its unit; each may be None.
py::tuple graph_rows(DocumentPass& pass, const py::tuple& kind, const py::function& normalise) {
  graph::Values values;
  {
    const py::gil_scoped_release released;
    values = pass.graph.values();
  }
  for (auto& [text, value] : values) {
    const py::tuple found = normalise(text);
    value = {optional_utf8_of(found[0]), optional_utf8_of(found[2])};
    if (!found[1].is_none()) value.number = found[1].cast<double>();
  }
  const std::shared_ptr<Column> table = make_table(kind);
  std::vector<std::pair<size_t, size_t>> written;
  {
    const py::gil_scoped_release released;
    written = pass.graph.write(values, *table);
  }
  py::list sizes;
  for (const auto& [place, rows] : written) sizes.append(py::make_tuple(place, rows));
  return py::make_tuple(table, sizes);
}

}  // namespace

void bind_document(py::module_& module) {
  py::class_<DocumentPass>(module, "DocumentPass")
      .def(py::init<bool, bool>(), py::arg("graph"), py::arg("slots"))
      .def("run", &DocumentPass::run, py::call_guard<py::gil_scoped_release>())
      .def("graph_rows", graph_rows);
}

}  // namespace ielm
