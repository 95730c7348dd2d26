#include "core/graph/builder.h"

#include <unordered_set>
#include <utility>

#include "core/graph/rows.h"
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

  void join_other_names();
  void count_edges();
  Record describe(int index, const Values& values);
  void settle(const Values& values);
  void write(const Values& values, RowWriter& writer) const;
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
    const std::vector<int>& found = document.entities.read(sentence, phrases, document.rows.size());
    row.mentions.reserve(found.size());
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
  open_->join_other_names();
  open_->entities.name_topic();
  part_namesakes(open_->entities.all);
  open_->count_edges();
  finished_.push_back(std::move(open_));
}

bool Builder::full() const { return open_ && open_->rows.size() >= kMostSentences; }

Values Builder::values() const {
  Values values;
  for (const auto& document : finished_) {
    for (const Entity& entity : document->entities.all) {
      if (entity.kind == Entity::kValue && entity.edges)
        (entity.type() == Name::kDate ? values.dates : values.amounts)[entity.label];
    }
    for (const Row& row : document->rows) {
      for (const Edge& edge : row.edges) {
        if (edge.time) values.dates[*edge.time];
      }
    }
  }
  return values;
}

std::vector<std::pair<size_t, size_t>> Builder::write(const Values& values, Column& table) {
  std::vector<std::pair<size_t, size_t>> sizes;
  RowWriter writer(table);
  for (const auto& document : finished_) {
    document->settle(values);
    document->write(values, writer);
    sizes.emplace_back(document->place, document->rows.size());
  }
  finished_.clear();
  return sizes;
}

// After opening with "Iowa State University, known as Iowa State", a text may use either name.
void Builder::Document::join_other_names() {
  for (const Edge& edge : rows[0].edges) {
    if (edge.naming && entities.is_topic(edge.subject) && entities[edge.object].mentions > 2)
      entities.unite(edge.subject, edge.object);
  }
}

void Builder::Document::count_edges() {
  const auto count = [&](const Edge& edge) {
    ++entities[edge.subject].edges, ++entities[edge.object].edges;
  };
  const auto loop = [&](const Edge& edge) {
    return entities.root(edge.subject) == entities.root(edge.object);
  };
  for (Row& row : rows) {
    row.edges.erase(std::remove_if(row.edges.begin(), row.edges.end(), loop), row.edges.end());
    for (const Edge& edge : row.edges) {
      if (!edge.filler) count(edge);
    }
  }
  // A filler stays where it joins two things that have edges, or is all that is said of a name.
  const auto idle = [&](const Edge& edge) {
    if (!edge.filler) return false;
    if (entities[edge.subject].edges && !entities[edge.object].edges) return true;
    count(edge);
    return false;
  };
  for (Row& row : rows) {
    row.edges.erase(std::remove_if(row.edges.begin(), row.edges.end(), idle), row.edges.end());
  }
}

// Also gives the entity its stored label.
Record Builder::Document::describe(int index, const Values& values) {
  Entity& entity = entities.all[index];
  Record record{0, entity, kNameTypes[static_cast<size_t>(entity.type())]};
  std::string& label = entity.label;
  Digest key;
  key << kKinds[entity.kind];
  bool own = entity.kind == Entity::kConcept ? !entity.generic : entity.kind != Entity::kName;
  if (entity.kind == Entity::kConcept) {
    record.type = "CONCEPT";
  } else if (entity.kind == Entity::kLocal) {
    key << static_cast<uint64_t>(index);
  } else if (entity.kind == Entity::kValue) {
    record.value = (entity.type() == Name::kDate ? values.dates : values.amounts).at(label);
    if (record.value.date) entity.names = {std::exchange(label, *record.value.date)};
    key << record.type;
  } else {
    if (const auto born = values.dates.find(entity.born); born != values.dates.end()) {
      const auto& date = born->second.date;
      if (date && date->find('X') > 4) record.born = date->substr(0, date->find('-', 1));
    }
    if (entity.type() == Name::kPer && label.find(' ') == label.npos) {
      own = true;  // whose surname this is, other documents will decide
      if (!entity.addressed.empty()) label = entity.addressed;
    }
    key << record.type << uint64_t{entity.confirmed == entity.type()} << record.born.value_or("")
        << entity.within.value_or("") << entity.sense.value_or("\n");
  }
  if (own) key << digest.value();
  record.key = (key << label).value() << 1 | own;
  return record;
}

// Makes one record of the entities that have one key, for each name and each end of an edge.
void Builder::Document::settle(const Values& values) {
  std::unordered_set<std::string_view> kinds;
  for (const Entity& entity : entities.all) {
    if (entity.kind == Entity::kConcept && (entity.generic || entity.topic))
      kinds.insert(entity.label);
  }
  for (Entity& entity : entities.all) {
    if (entity.kind == Entity::kConcept)
      entity.generic = entity.generic || (entity.edges && kinds.count(entity.label));
  }
  for (Entity& entity : entities.all) {
    if (entity.ordinary && !entity.topic && entity.label.find(' ') == entity.label.npos) {
      entity.kind = Entity::kLocal, entity.label.insert(0, "the ");
    }
  }
  const int count = static_cast<int>(entities.all.size());
  record_of.assign(entities.all.size(), -1);
  std::unordered_map<uint64_t, int> by_key(entities.all.size());
  records.reserve(entities.all.size());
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
    kept.names.insert(kept.names.end(), entity.names.begin(), entity.names.end());
  }
  for (int index = 0; index < count; ++index) record_of[index] = record_of[entities.root(index)];
}

void Builder::Document::write(const Values& values, RowWriter& writer) const {
  std::vector<const Record*> in_order;
  for (const Record& record : records) in_order.push_back(&record);
  std::stable_sort(in_order.begin(), in_order.end(), [](const Record* a, const Record* b) {
    return a->entity.sentence < b->entity.sentence;
  });
  auto next = in_order.begin();
  for (size_t index = 0; index < rows.size(); ++index) {
    const Row& row = rows[index];
    for (; next != in_order.end() && (*next)->entity.sentence == index; ++next) writer.add(**next);
    for (const auto& [entity, span] : row.mentions) {
      const int record = record_of[entity];
      if (record >= 0 && records[record].entity.kind != Entity::kConcept)
        writer.add_mention(records[record].key, span);
    }
    for (const Edge& edge : row.edges) {
      const int subject = record_of[edge.subject], object = record_of[edge.object];
      if (subject == object) continue;
      const auto* date = edge.time ? &values.dates.at(*edge.time).date : nullptr;
      writer.add(edge, records[subject], records[object], date && *date ? *date : edge.time);
    }
    writer.end_sentence(digest.value(), passage, row);
  }
}

}  // namespace ielm::graph
