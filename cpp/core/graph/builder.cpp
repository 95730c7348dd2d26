#include "core/graph/builder.h"

#include <cmath>
#include <utility>

#include "core/openie/render.h"

namespace ielm::graph {
namespace {

constexpr size_t kMostSentences = 20000;  // a longer document is taken as several

// FNV-1a, then a mix of its bits. Node ids are made of these, so it must never change.
class Digest {
 public:
  Digest& operator<<(std::string_view text) {
    for (const char byte : text) add(static_cast<uint8_t>(byte));
    return add(0xff);
  }
  Digest& operator<<(uint64_t number) { return *this << std::to_string(number); }
  uint64_t value() const {
    uint64_t bits = (state_ ^ state_ >> 33) * 0xff51afd7ed558ccdull;
    return bits ^ bits >> 33;
  }

 private:
  Digest& add(uint8_t byte) {
    state_ = (state_ ^ byte) * 0x100000001b3ull;
    return *this;
  }
  uint64_t state_ = 0xcbf29ce484222325ull;
};

struct Row {
  int64_t number, offset, page;
  std::string text;
};

void add_key(Column& column, uint64_t key) { column.add_integer(static_cast<int64_t>(key)); }

}  // namespace

struct Builder::Document {
  Passage passage;
  size_t place = 0;
  Digest digest;
  std::vector<Row> rows;

  void write(const Values& values, Column& table) const;
};

Builder::Builder() : open_(std::make_unique<Document>()) {}
Builder::~Builder() = default;

void Builder::add(const Passage& passage, const Sentence& sentence) {
  Document& document = *open_;
  Row row{sentence.number, sentence.offset, page_of(passage, sentence.offset),
          unicode::utf8(sentence.source)};
  document.digest << row.text;
  document.rows.push_back(std::move(row));
}

void Builder::end_document(const Passage& passage, int, size_t place) {
  if (open_->rows.empty()) return;
  open_->passage = passage;
  open_->place = place;
  open_->digest << passage.doc_id;
  finished_.push_back(std::exchange(open_, std::make_unique<Document>()));
}

bool Builder::full() const { return open_->rows.size() >= kMostSentences; }

Values Builder::values() const {
  Values values;
  return values;
}

std::vector<std::pair<size_t, size_t>> Builder::write(const Values& values, Column& table) {
  std::vector<std::pair<size_t, size_t>> sizes;
  for (const auto& document : finished_) {
    document->write(values, table);
    sizes.emplace_back(document->place, document->rows.size());
  }
  finished_.clear();
  return sizes;
}

void Builder::Document::write(const Values&, Column& table) const {
  Column &listed = table.field("entities"), &mentions = table.field("mentions"),
         &edges = table.field("edges"), &page = table.field("page");
  for (size_t index = 0; index < rows.size(); ++index) {
    const Row& row = rows[index];
    add_key(table.field("document"), digest.value());
    table.field("doc_id").add_string(passage.doc_id);
    table.field("source").add_optional(passage.source);
    table.field("title").add_optional(passage.title);
    row.page ? page.add_integer(row.page) : page.add_null();
    table.field("sentence_index").add_integer(row.number);
    table.field("sentence").add_string(row.text);
    table.field("sentence_start").add_integer(row.offset);
    listed.end_list();
    mentions.end_list();
    edges.end_list();
    table.end_row();
  }
}

}  // namespace ielm::graph
