#include "core/columns/arrow.h"

namespace ielm {
namespace {

constexpr int64_t kNullable = 2;
constexpr const char* kFormats[] = {"u", "l", "L", "g", "b", "+l", "+s"};  // by Column::Type

// What an exported schema or array points into.
template <typename Exported>
struct Owner {
  std::shared_ptr<Column> column;
  std::vector<Exported> children;
  std::vector<Exported*> pointers;
  std::vector<const void*> buffers;

  // A consumer may have moved a child out, and then has marked it released.
  ~Owner() {
    for (Exported& child : children) {
      if (child.release) child.release(&child);
    }
  }
};

template <typename Exported>
Owner<Exported>& start(const std::shared_ptr<Column>& column, Exported& out) {
  auto owner = std::make_unique<Owner<Exported>>();
  owner->column = column;
  owner->children.resize(column->children.size());
  for (size_t index = 0; index < column->children.size(); ++index) {
    export_column(column->children[index], owner->children[index]);
    owner->pointers.push_back(&owner->children[index]);
  }
  out = {};
  out.child_count = static_cast<int64_t>(owner->pointers.size());
  out.children = owner->pointers.data();
  out.release = [](Exported* exported) {
    delete static_cast<Owner<Exported>*>(exported->owner);
    exported->release = nullptr;
  };
  out.owner = owner.get();
  return *owner.release();
}

}  // namespace

void export_column(const std::shared_ptr<Column>& column, ArrowSchema& schema) {
  start(column, schema);
  schema.format = kFormats[column->type];
  schema.name = column->name.c_str();
  schema.flags = kNullable;
}

void export_column(const std::shared_ptr<Column>& column, ArrowArray& array) {
  std::vector<const void*>& buffers = start(column, array).buffers;
  const Column::Type type = column->type;
  buffers.push_back(column->nulls ? column->validity.data() : nullptr);
  if (type == Column::kString || type == Column::kList) buffers.push_back(column->offsets.data());
  if (type == Column::kString || type == Column::kBoolean) {
    buffers.push_back(column->bytes.data());
  } else if (type != Column::kList && type != Column::kStruct) {
    buffers.push_back(column->numbers.data());
  }
  array.length = column->size;
  array.null_count = column->nulls;
  array.buffer_count = static_cast<int64_t>(buffers.size());
  array.buffers = buffers.data();
}

}  // namespace ielm
