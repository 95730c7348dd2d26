// The rows that are stored for the graph, as the columns of ielm_fast.entities.sentence_rows.
#pragma once

#include "core/graph/builder.h"
#include "core/graph/edges.h"

namespace ielm::graph {

inline constexpr const char* kKinds[] = {"name", "concept", "value", "local"};

// A sentence.
struct Row {
  int64_t number, offset, page;
  std::string text;
  std::vector<std::pair<int, Span>> mentions{};
  std::vector<Edge> edges{};
};

// An entity as it is stored.
struct Record {
  uint64_t key;
  Entity& entity;
  std::string_view type;
  std::optional<std::string> born{};
  Value value{};
};

// Takes a sentence's entities, mentions and edges, and then the sentence.
class RowWriter {
 public:
  explicit RowWriter(Column& table) : table_(table) {}

  void add(const Record& record);
  void add_mention(uint64_t key, Span span);
  void add(const Edge& edge, const Record& subject, const Record& object,
           const std::optional<std::string>& time);
  void end_sentence(uint64_t document, const Passage& passage, const Row& row);

 private:
  Column& table_;
  Column &entities_ = table_.field("entities"), &mentions_ = table_.field("mentions"),
         &edges_ = table_.field("edges");
};

}  // namespace ielm::graph
