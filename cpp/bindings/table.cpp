// Columns to and from Python's objects, and out as Arrow or JSON.
// A `kind` is ielm_fast.runtime.columns.Kind: a name, a Python type, and the children's kinds.
#include "bindings/bindings.h"
#include "core/columns/arrow.h"
#include "core/columns/json.h"

namespace ielm {
namespace {

using Table = std::shared_ptr<Column>;

Column::Type type_of(py::handle type) {
  const auto is = [&](PyTypeObject& other) {
    return type.ptr() == reinterpret_cast<PyObject*>(&other);
  };
  if (is(PyUnicode_Type)) return Column::kString;
  if (is(PyLong_Type)) return Column::kInteger;
  if (is(PyFloat_Type)) return Column::kReal;
  if (is(PyBool_Type)) return Column::kBoolean;
  if (is(PyList_Type) || is(PyTuple_Type)) return Column::kList;
  return py::hasattr(type, "__supertype__") ? Column::kUnsigned : Column::kStruct;
}

Table empty_column(const py::tuple& kind) {
  auto column = std::make_shared<Column>(utf8_of(kind[0]), type_of(kind[1]));
  for (const py::handle child : py::tuple(kind[2])) {
    column->children.push_back(empty_column(py::reinterpret_borrow<py::tuple>(child)));
  }
  if (column->type == Column::kList && column->children.size() != 1) {
    throw py::value_error("a list has one kind of item");
  }
  return column;
}

void add_object(Column& column, py::handle value) {
  if (value.is_none()) return column.add_null();
  switch (column.type) {
    case Column::kString:
      return column.add_string(utf8_of(value));
    case Column::kInteger:
      return column.add_integer(value.cast<int64_t>());
    case Column::kUnsigned:
      return column.add_integer(static_cast<int64_t>(value.cast<uint64_t>()));
    case Column::kReal:
      return column.add_real(value.cast<double>());
    case Column::kBoolean:
      return column.add_boolean(value.cast<bool>());
    case Column::kList:
      for (const py::handle item : value) add_object(column.items(), item);
      return column.end_list();
    case Column::kStruct:
      for (const Table& field : column.children)
        add_object(*field, value.attr(field->name.c_str()));
      return column.end_row();
  }
}

// Makes a column's rows into objects. Equal strings in a row share one.
class ObjectMaker {
 public:
  ObjectMaker(const Column& column, const py::tuple& kind) : column_(column), type_(kind[1]) {
    const py::tuple kinds = kind[2];
    if (kinds.size() != column.children.size()) throw py::value_error("the kind does not fit");
    for (size_t index = 0; index < kinds.size(); ++index) {
      children_.emplace_back(*column.children[index], kinds[index]);
    }
  }

  py::object rows(int64_t first, int64_t last, bool as_tuple) {
    py::object made = checked(as_tuple ? PyTuple_New(last - first) : PyList_New(last - first));
    for (int64_t row = first; row < last; ++row) {
      PySequence_Fast_ITEMS(made.ptr())[row - first] = make(row).release().ptr();
    }
    return made;
  }

 private:
  py::object make(int64_t row) {
    if (column_.is_null(row)) return py::none();
    switch (column_.type) {
      case Column::kString:
        if (const std::string_view text = column_.string(row); !latest_ || text != latest_text_) {
          latest_ = py::str(text.data(), text.size());
          latest_text_ = text;
        }
        return latest_;
      case Column::kInteger:
        return py::int_(column_.numbers[row]);
      case Column::kUnsigned:
        return py::int_(static_cast<uint64_t>(column_.numbers[row]));
      case Column::kReal:
        return py::float_(column_.real(row));
      case Column::kBoolean:
        return py::bool_(column_.boolean(row));
      case Column::kList:
        return children_[0].rows(column_.offsets[row], column_.offsets[row + 1],
                                 type_.ptr() == reinterpret_cast<PyObject*>(&PyTuple_Type));
      default:
        py::tuple fields(children_.size());
        for (size_t index = 0; index < children_.size(); ++index) {
          PyTuple_SET_ITEM(fields.ptr(), index, children_[index].make(row).release().ptr());
        }
        return checked(PyObject_CallObject(type_.ptr(), fields.ptr()));
    }
  }

  const Column& column_;
  py::object type_, latest_;
  std::string_view latest_text_;
  std::vector<ObjectMaker> children_;
};

template <typename Exported>
py::capsule arrow_capsule(const Table& table, const char* name) {
  auto exported = std::make_unique<Exported>();
  export_column(table, *exported);
  return py::capsule(exported.release(), name, [](PyObject* capsule) {
    const std::unique_ptr<Exported> held(
        static_cast<Exported*>(PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule))));
    if (held->release) held->release(held.get());
  });
}

// The same columns, and one more of text, in which each value stands for a number of rows.
Table with_text(const Column& table, const py::str& name, const py::iterable& runs) {
  auto wider = std::make_shared<Column>(table);
  Column& added =
      *wider->children.emplace_back(std::make_shared<Column>(utf8_of(name), Column::kString));
  for (const py::handle run : runs) {
    const auto pair = py::reinterpret_borrow<py::sequence>(run);
    const std::optional<std::string> text = optional_utf8_of(pair[0]);
    for (int64_t count = pair[1].cast<int64_t>(); count > 0; --count) added.add_optional(text);
  }
  if (added.size != table.size) throw py::value_error("the column's size is not the table's");
  return wider;
}

}  // namespace

// A table is never changed once Python holds it, so Arrow can share its buffers.
Table make_table(const py::tuple& kind) {
  Table table = empty_column(kind);
  if (table->type != Column::kStruct) throw py::type_error("a table's rows must be dataclasses");
  return table;
}

void bind_table(py::module_& module) {
  py::class_<JsonLines>(module, "JsonLines", py::buffer_protocol())
      .def_buffer([](const JsonLines& lines) {
        return py::buffer_info(reinterpret_cast<const uint8_t*>(lines.text().data()),
                               static_cast<py::ssize_t>(lines.text().size()));
      });
  py::class_<Column, Table>(module, "Table")
      .def(py::init([](const py::tuple& kind, const py::iterable& rows) {
        Table table = make_table(kind);
        for (const py::handle row : rows) {
          if (row.is_none()) throw py::type_error("a row cannot be None");
          add_object(*table, row);
        }
        return table;
      }))
      .def("__len__", [](const Column& table) { return table.size; })
      .def("with_text", with_text)
      .def("objects",
           [](const Column& table, const py::tuple& kind) {
             return ObjectMaker(table, kind).rows(0, table.size, false);
           })
      .def(
          "json_lines", [](const Column& table) { return JsonLines(table); },
          py::call_guard<py::gil_scoped_release>())
      .def(
          "__arrow_c_array__",
          [](const Table& table, const py::object&) {
            return py::make_tuple(arrow_capsule<ArrowSchema>(table, "arrow_schema"),
                                  arrow_capsule<ArrowArray>(table, "arrow_array"));
          },
          py::arg("requested_schema") = py::none());
}

}  // namespace ielm
