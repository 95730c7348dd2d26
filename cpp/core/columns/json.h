// A table as JSON lines.
#pragma once

#include "core/columns/column.h"

namespace ielm {

class JsonLines {
 public:
  explicit JsonLines(const Column& table);

  std::string_view text() const { return {bytes_.get(), size_}; }

 private:
  std::unique_ptr<char[]> bytes_;
  size_t size_;
};

}  // namespace ielm
