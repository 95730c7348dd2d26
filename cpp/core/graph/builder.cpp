#include "core/graph/builder.h"

#include <cmath>
#include <unordered_set>
#include <utility>

#include "core/graph/edges.h"
#include "core/openie/render.h"

namespace ielm::graph {
namespace {

constexpr size_t kMostSentences = 20000;  // a longer document is taken as several
constexpr const char* kKinds[] = {"name", "concept", "value", "local"};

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
  std::vector<std::pair<int, Span>> mentions{};
  std::vector<Edge> edges{};
};

// An entity as it is stored.
struct Record {
  uint64_t key;
  Entity entity;
  std::string type;
  std::optional<std::string> born{};
  Value value{};
};

// Marks with their middle names the people whom one document tells apart by nothing else.
void part_namesakes(std::vector<Entity>& entities) {
  std::unordered_map<std::string, Entity*> by_ends;
  const auto mark = [](Entity& person) {
    const size_t first = person.label.find(' '), last = person.label.rfind(' ');
    if (!person.sense) person.sense = person.label.substr(first + 1, last - first - (last > first));
  };
  for (Entity& own : entities) {
    const size_t first = own.label.find(' ');
    if (own.kind != Entity::kName || own.type() != Name::kPer || first == own.label.npos) continue;
    const std::string ends = own.label.substr(0, first) + own.label.substr(own.label.rfind(' '));
    Entity& other = *by_ends.try_emplace(ends, &own).first->second;
    if (other.label != own.label) mark(own), mark(other);
  }
}

void add_key(Column& column, uint64_t key) { column.add_integer(static_cast<int64_t>(key)); }

}  // namespace

struct Builder::Document {
  explicit Document(const Passage& first) : entities(first.title) {}

  Passage passage;
  size_t place = 0;
  Digest digest;
  Entities entities;
  std::vector<Row> rows;

  std::vector<Record> records;
  std::vector<int> record_of;  // for each entity; -1 for one that is not stored

  Record describe(int index, const Values& values) const;
  void settle(const Values& values);
  void write(const Values& values, Column& table) const;
  void write_edge(const Edge& edge, const Values& values, Column& columns) const;
};

Builder::Builder() = default;
Builder::~Builder() = default;

void Builder::add(const Passage& passage, const Sentence& sentence) {
  if (!open_) open_ = std::make_unique<Document>(passage);
  Document& document = *open_;
  Row row{sentence.number, sentence.offset, page_of(passage, sentence.offset),
          unicode::utf8(sentence.source)};
  document.digest << row.text;
  if (!sentence.words.empty() && sentence.status == Sentence::kRead) {
    Phrases phrases(sentence, document.entities.defined_by(sentence));
    const std::vector<int> found = document.entities.read(sentence, phrases, document.rows.size());
    for (size_t index = 0; index < found.size(); ++index) {
      const NounPhrase& own = phrases.all[index];
      const Span span{sentence.span_of(own.first).start, sentence.span_of(own.last).end};
      if (found[index] >= 0) row.mentions.emplace_back(found[index], span);
    }
    row.edges = find_edges(sentence, phrases, found, document.entities);
  }
  document.rows.push_back(std::move(row));
}

void Builder::end_document(const Passage& passage, size_t place) {
  if (!open_) return;
  open_->passage = passage;
  open_->place = place;
  open_->digest << passage.doc_id;
  open_->entities.name_topic();
  part_namesakes(open_->entities.all);
  finished_.push_back(std::move(open_));
}

bool Builder::full() const { return open_ && open_->rows.size() >= kMostSentences; }

Values Builder::values() const {
  Values values;
  for (const auto& document : finished_) {
    for (const Entity& entity : document->entities.all) {
      if (entity.kind == Entity::kValue) values[entity.label];
    }
    for (const Row& row : document->rows) {
      for (const Edge& edge : row.edges) {
        if (edge.time) values[*edge.time];
      }
    }
  }
  return values;
}

std::vector<std::pair<size_t, size_t>> Builder::write(const Values& values, Column& table) {
  std::vector<std::pair<size_t, size_t>> sizes;
  for (const auto& document : finished_) {
    document->settle(values);
    document->write(values, table);
    sizes.emplace_back(document->place, document->rows.size());
  }
  finished_.clear();
  return sizes;
}

Record Builder::Document::describe(int index, const Values& values) const {
  const Entity& entity = entities.all[index];
  Record record{0, entity, kNameTypes[static_cast<size_t>(entity.type())]};
  std::string& label = record.entity.label;
  Digest key;
  key << kKinds[entity.kind];
  if (entity.kind == Entity::kConcept) {
    record.type = "CONCEPT";
    if (!entity.generic) key << digest.value();
  } else if (entity.kind == Entity::kLocal) {
    key << digest.value() << static_cast<uint64_t>(index);
  } else if (entity.kind == Entity::kValue) {
    const Value& value = values.at(label);
    if (entity.type() != Name::kDate) {
      record.value = {std::nullopt, value.unit, value.number};
    } else if ((record.value.date = value.date)) {
      record.entity.names = {std::exchange(label, *value.date)};
    }
    key << digest.value() << record.type;
  } else {
    if (entity.born >= 0) {
      const auto& date = values.at(entities.all[entity.born].label).date;
      if (date && date->find('X') > 4) record.born = date->substr(0, date->find('-', 1));
    }
    if (entity.type() == Name::kPer && label.find(' ') == label.npos) {
      key << digest.value();  // whose surname this is, other documents will decide
      if (!entity.addressed.empty()) label = entity.addressed;
    }
    key << record.type << uint64_t{entity.confirmed == entity.type()} << record.born.value_or("")
        << entity.within.value_or("") << entity.sense.value_or("\n");
  }
  record.key = (key << label).value();
  return record;
}

// Makes one record of the entities that have one key, for each name and each end of an edge.
void Builder::Document::settle(const Values& values) {
  for (Row& row : rows) {
    const auto loop = [&](const Edge& edge) {
      return entities.root(edge.subject) == entities.root(edge.object);
    };
    row.edges.erase(std::remove_if(row.edges.begin(), row.edges.end(), loop), row.edges.end());
    for (const Edge& edge : row.edges)
      ++entities[edge.subject].edges, ++entities[edge.object].edges;
  }
  std::unordered_set<std::string> kinds;
  for (const Entity& entity : entities.all) {
    if (entity.kind == Entity::kConcept && (entity.generic || entity.topic))
      kinds.insert(entity.label);
  }
  for (Entity& entity : entities.all) {
    entity.generic = entity.kind == Entity::kConcept && kinds.count(entity.label);
    if (entity.ordinary && !entity.topic && entity.label.find(' ') == entity.label.npos) {
      entity.kind = Entity::kLocal, entity.label.insert(0, "the ");
    }
  }
  const int count = static_cast<int>(entities.all.size());
  record_of.assign(entities.all.size(), -1);
  std::unordered_map<uint64_t, int> by_key;
  for (int index = 0; index < count; ++index) {
    const Entity& entity = entities.all[index];
    if (entity.same >= 0 || !(entity.edges || entity.topic || entity.kind == Entity::kName))
      continue;
    Record record = describe(index, values);
    const auto [known, fresh] = by_key.try_emplace(record.key, static_cast<int>(records.size()));
    record_of[index] = known->second;
    if (fresh) {
      records.push_back(std::move(record));
      continue;
    }
    Entity& kept = records[known->second].entity;
    kept.mentions += entity.mentions, kept.edges += entity.edges, kept.topic |= entity.topic;
    kept.names.insert(kept.names.end(), record.entity.names.begin(), record.entity.names.end());
  }
  for (int index = 0; index < count; ++index) record_of[index] = record_of[entities.root(index)];
}

namespace {

void write_record(const Record& record, Column& columns) {
  const Entity& entity = record.entity;
  const bool name = entity.kind == Entity::kName;
  add_key(columns.field("key"), record.key);
  columns.field("label").add_string(entity.label);
  columns.field("type").add_string(record.type);
  columns.field("kind").add_string(kKinds[entity.kind]);
  Column& aliases = columns.field("aliases");
  for (auto alias = entity.names.begin(); alias != entity.names.end(); ++alias) {
    if (*alias != entity.label && std::find(entity.names.begin(), alias, *alias) == alias) {
      aliases.items().add_string(*alias);
    }
  }
  aliases.end_list();
  columns.field("mentions").add_integer(entity.mentions);
  columns.field("edges").add_integer(entity.edges);
  columns.field("topic").add_boolean(entity.topic);
  columns.field("firm").add_boolean(name && entity.confirmed == entity.type());
  columns.field("born").add_optional(record.born);
  columns.field("within").add_optional(entity.within);
  columns.field("sense").add_optional(entity.sense);
  Column& value = columns.field("value");
  record.value.number ? value.add_real(*record.value.number) : value.add_null();
  columns.field("unit").add_optional(record.value.unit);
  columns.end_row();
}

}  // namespace

void Builder::Document::write_edge(const Edge& edge, const Values& values, Column& columns) const {
  const Record& object = records[record_of[edge.object]];
  if (record_of[edge.subject] == record_of[edge.object]) return;
  add_key(columns.field("subject"), records[record_of[edge.subject]].key);
  columns.field("relation").add_string(edge.relation);
  add_key(columns.field("object"), object.key);
  columns.field("negated").add_boolean(edge.negated);
  columns.field("modality").add_string(kModalityNames[edge.modality]);
  columns.field("attribution").add_optional(edge.attribution);
  const bool dated = edge.time && values.at(*edge.time).date;
  columns.field("time").add_optional(dated ? values.at(*edge.time).date : edge.time);
  columns.field("object_date").add_optional(object.value.date);
  Column& qualifiers = columns.field("qualifiers");
  for (const Qualifier& qualifier : edge.qualifiers) {
    qualifiers.items().field("text").add_string(qualifier.text);
    qualifiers.items().field("role").add_string(kQualifierRoles[qualifier.label - kTime]);
    qualifiers.items().end_row();
  }
  qualifiers.end_list();
  columns.field("confidence").add_real(std::round(edge.confidence * 1e4) / 1e4);
  add_spans({edge.subject_span}, columns.field("subject_spans"));
  add_spans(edge.relation_spans, columns.field("relation_spans"));
  add_spans({edge.object_span}, columns.field("object_spans"));
  columns.end_row();
}

void Builder::Document::write(const Values& values, Column& table) const {
  std::vector<std::vector<const Record*>> introduced(rows.size());
  for (const Record& record : records) introduced[record.entity.sentence].push_back(&record);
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
    for (const Record* record : introduced[index]) write_record(*record, listed.items());
    listed.end_list();
    for (const auto& [entity, span] : row.mentions) {
      const int record = record_of[entity];
      if (record < 0 || records[record].entity.kind == Entity::kConcept) continue;
      add_key(mentions.items().field("key"), records[record].key);
      mentions.items().field("start").add_integer(span.start);
      mentions.items().field("end").add_integer(span.end);
      mentions.items().end_row();
    }
    mentions.end_list();
    for (const Edge& edge : row.edges) write_edge(edge, values, edges.items());
    edges.end_list();
    table.end_row();
  }
}

}  // namespace ielm::graph
