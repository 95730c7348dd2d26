// The pass over each document, and the graph's rows that it makes.
#include "core/document.h"

#include "bindings/bindings.h"

namespace ielm {
namespace {

// For a written form, `iso_date` gives a date and `amount` a number and a unit, or else None.
py::tuple graph_rows(DocumentPass& pass, const py::tuple& kind, const py::function& iso_date,
                     const py::function& amount) {
  graph::Values values;
  {
    const py::gil_scoped_release released;
    values = pass.graph.values();
  }
  for (auto& [text, value] : values.dates) value.date = optional_utf8_of(iso_date(text));
  for (auto& [text, value] : values.amounts) {
    const py::object found = amount(text);
    if (found.is_none()) continue;
    value.number = found[py::int_(0)].cast<double>();
    if (py::len(found[py::int_(1)])) value.unit = optional_utf8_of(found[py::int_(1)]);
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
