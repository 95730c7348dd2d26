// Makes the rows that are stored for the graph: ielm_fast.graph.rows.SentenceRow. A document's are
// held until it ends, since a later sentence may give an entity its full name.
#pragma once

#include <memory>
#include <unordered_map>

#include "core/analysis.h"
#include "core/columns/column.h"

namespace ielm::graph {

// A date or an amount in its normal form.
struct Value {
  std::optional<std::string> date{}, unit{};
  std::optional<double> number{};
};
// By their written forms.
struct Values {
  std::unordered_map<std::string, Value> dates, amounts;
};

class Builder {
 public:
  Builder();
  ~Builder();

  void add(const Passage& passage, const Sentence& sentence);
  // Whether the document is so long that its rest should be taken as another.
  bool full() const;
  // `place` is the passage's in its analysis.
  void end_document(const Passage& passage, size_t place);

  // The dates and amounts of the finished documents, for the caller to fill in.
  Values values() const;
  // Moves those documents to a table. Returns the place and the number of rows of each.
  std::vector<std::pair<size_t, size_t>> write(const Values& values, Column& table);

 private:
  struct Document;
  std::unique_ptr<Document> open_;
  std::vector<std::unique_ptr<Document>> finished_;
};

}  // namespace ielm::graph
