// Hands columns over through Arrow's C data interface, without a copy.
#pragma once

#include "core/columns/column.h"

namespace ielm {

// The members of these two are in the order that the interface fixes.
struct ArrowSchema {
  const char *format, *name, *metadata;
  int64_t flags, child_count;
  ArrowSchema **children, *dictionary;
  void (*release)(ArrowSchema*);
  void* owner;
};

struct ArrowArray {
  int64_t length, null_count, offset, buffer_count, child_count;
  const void** buffers;
  ArrowArray **children, *dictionary;
  void (*release)(ArrowArray*);
  void* owner;
};

// Each keeps the column alive until it is released, which any thread may do.
void export_column(const std::shared_ptr<Column>& column, ArrowSchema& schema);
void export_column(const std::shared_ptr<Column>& column, ArrowArray& array);

}  // namespace ielm
