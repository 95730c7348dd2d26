#include "core/graph/rows.h"

#include <cmath>

#include "core/openie/render.h"

namespace ielm::graph {
namespace {

// Adds a row to a struct column. A field is found at once if it is asked for in its turn.
class Fields {
 public:
  explicit Fields(Column& columns) : columns_(columns) {}
  ~Fields() { columns_.end_row(); }

  Column& operator[](std::string_view name) {
    const auto& all = columns_.children;
    return next_ < all.size() && all[next_]->name == name ? *all[next_++] : columns_.field(name);
  }
  void add_key(std::string_view name, uint64_t key) {
    (*this)[name].add_integer(static_cast<int64_t>(key));
  }
  void add_span(std::string_view name, Span span) {
    Column &spans = (*this)[name], &pair = spans.items();
    pair.items().add_integer(span.start), pair.items().add_integer(span.end);
    pair.end_list(), spans.end_list();
  }

 private:
  Column& columns_;
  size_t next_ = 0;
};

}  // namespace

void RowWriter::add(const Record& record) {
  const Entity& entity = record.entity;
  Fields fields(entities_.items());
  fields.add_key("key", record.key);
  fields["label"].add_string(entity.label);
  fields["type"].add_string(record.type);
  fields["kind"].add_string(kKinds[entity.kind]);
  Column& aliases = fields["aliases"];
  for (auto alias = entity.names.begin(); alias != entity.names.end(); ++alias) {
    if (*alias != entity.label && std::find(entity.names.begin(), alias, *alias) == alias) {
      aliases.items().add_string(*alias);
    }
  }
  aliases.end_list();
  fields["mentions"].add_integer(entity.mentions);
  fields["edges"].add_integer(entity.edges);
  fields["topic"].add_boolean(entity.topic);
  fields["firm"].add_boolean(entity.kind == Entity::kName && entity.confirmed == entity.type());
  fields["born"].add_optional(record.born);
  fields["within"].add_optional(entity.within);
  fields["sense"].add_optional(entity.sense);
  Column& value = fields["value"];
  record.value.number ? value.add_real(*record.value.number) : value.add_null();
  fields["unit"].add_optional(record.value.unit);
}

void RowWriter::add_mention(uint64_t key, Span span) {
  Fields fields(mentions_.items());
  fields.add_key("key", key);
  fields["start"].add_integer(span.start);
  fields["end"].add_integer(span.end);
}

void RowWriter::add(const Edge& edge, const Record& subject, const Record& object,
                    const std::optional<std::string>& time) {
  Fields fields(edges_.items());
  fields.add_key("subject", subject.key);
  fields["relation"].add_string(edge.relation);
  fields.add_key("object", object.key);
  fields["negated"].add_boolean(edge.negated);
  fields["modality"].add_string(kModalityNames[edge.modality]);
  fields["attribution"].add_optional(edge.attribution);
  fields["time"].add_optional(time);
  fields["object_date"].add_optional(object.value.date);
  Column& qualifiers = fields["qualifiers"];
  for (const Qualifier& qualifier : edge.qualifiers) {
    Fields own(qualifiers.items());
    own["text"].add_string(qualifier.text);
    own["role"].add_string(kQualifierRoles[qualifier.label - kTime]);
  }
  qualifiers.end_list();
  fields["confidence"].add_real(std::round(edge.confidence * 1e4) / 1e4);
  fields.add_span("subject_spans", edge.subject_span);
  add_spans(edge.relation_spans, fields["relation_spans"]);
  fields.add_span("object_spans", edge.object_span);
}

void RowWriter::end_sentence(uint64_t document, const Passage& passage, const Row& row) {
  Fields fields(table_);
  fields.add_key("document", document);
  fields["doc_id"].add_string(passage.doc_id);
  fields["source"].add_optional(passage.source);
  fields["title"].add_optional(passage.title);
  Column& page = fields["page"];
  row.page ? page.add_integer(row.page) : page.add_null();
  fields["sentence_index"].add_integer(row.number);
  fields["sentence"].add_string(row.text);
  fields["sentence_start"].add_integer(row.offset);
  entities_.end_list(), mentions_.end_list(), edges_.end_list();
}

}  // namespace ielm::graph
