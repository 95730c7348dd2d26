#include "core/openie/render.h"

#include <algorithm>
#include <cmath>

namespace ielm {
namespace {

// `form` is one of kImpliedForms.
std::string with_implied(std::string_view form, const std::string& words) {
  const size_t gap = form.find('_');
  std::string text(form.substr(0, words.empty() && gap ? gap - 1 : gap));
  return text.append(words).append(form.substr(gap + 1));
}

}  // namespace

void add_span(const Sentence& sentence, int word, std::vector<Span>& spans) {
  const Span span = sentence.span_of(word);
  const bool follows = word && !spans.empty() && spans.back().end == sentence.span_of(word - 1).end;
  const int64_t end = follows ? spans.back().end : -2;
  if (span.start == end ||
      (span.start == end + 1 && sentence.source[end - sentence.offset] == ' ')) {
    spans.back().end = span.end;
  } else {
    spans.push_back(span);
  }
}

Slot render(const Sentence& sentence, const Words& words) {
  Slot slot;
  for (size_t index = 0; index < words.size(); ++index) {
    const int word = words[index];
    const bool follows = index && words[index - 1] == word - 1;
    if (index && !(follows && sentence.tokens[word - 1].end == sentence.tokens[word].start)) {
      slot.text += ' ';
    }
    unicode::append_utf8(sentence.text_of(word), slot.text);
    add_span(sentence, word, slot.spans);
  }
  return slot;
}

void render_triples(Sentence& sentence) {
  for (Triple& triple : sentence.triples) {
    triple.confidence = std::round(triple.confidence * 1e4) / 1e4;
  }
  std::stable_sort(sentence.triples.begin(), sentence.triples.end(),
                   [](const Triple& a, const Triple& b) { return a.confidence > b.confidence; });
  sentence.rendered.clear();
  sentence.rendered.reserve(sentence.triples.size());
  for (const Triple& triple : sentence.triples) {
    RenderedTriple& out = sentence.rendered.emplace_back();
    out.subject = render(sentence, triple.subject.words);
    out.relation = render(sentence, triple.relation.words);
    out.object = render(sentence, triple.object.words);
    if (triple.implied) {
      out.relation.text = with_implied(kImpliedForms[triple.implied], out.relation.text);
    }
    for (const Argument& qualifier : triple.qualifiers) {
      out.qualifiers.push_back(render(sentence, qualifier.words));
    }
    if (!triple.attribution.empty()) out.attribution = render(sentence, triple.attribution).text;
  }
}

int64_t page_of(const Passage& passage, int64_t offset) {
  const std::vector<int64_t>& pages = passage.pages;
  return std::upper_bound(pages.begin(), pages.end(), offset) - pages.begin();
}

void add_spans(const std::vector<Span>& spans, Column& column) {
  Column& pairs = column.items();
  for (const Span& span : spans) {
    pairs.items().add_integer(span.start);
    pairs.items().add_integer(span.end);
    pairs.end_list();
  }
  column.end_list();
}

namespace {

class TripleColumns {
 public:
  explicit TripleColumns(Column& table) : table_(table) {}

  void add(const Passage& passage, const Sentence& sentence) {
    text_.clear();
    unicode::append_utf8(sentence.source, text_);
    for (size_t index = 0; index < sentence.triples.size(); ++index) {
      doc_id_.add_string(passage.doc_id);
      source_.add_optional(passage.source);
      number_.add_integer(sentence.number);
      sentence_.add_string(text_);
      offset_.add_integer(sentence.offset);
      add(sentence.triples[index], sentence.rendered[index], sentence.has_stance);
      const RenderedTriple& slots = sentence.rendered[index];
      const Slot& anchor = slots.relation.spans.empty() ? slots.subject : slots.relation;
      const int64_t page = anchor.spans.empty() ? 0 : page_of(passage, anchor.spans[0].start);
      page ? page_.add_integer(page) : page_.add_null();
      table_.end_row();
    }
  }

 private:
  struct SlotColumns {
    Column &text, &spans;
    void add(const Slot& slot) const {
      text.add_string(slot.text);
      add_spans(slot.spans, spans);
    }
  };

  void add(const Triple& triple, const RenderedTriple& slots, bool has_stance) {
    subject_.add(slots.subject);
    relation_.add(slots.relation);
    object_.add(slots.object);
    for (size_t index = 0; index < slots.qualifiers.size(); ++index) {
      qualifier_.add(slots.qualifiers[index]);
      role_.add_string(kQualifierRoles[triple.qualifiers[index].label - kTime]);
      qualifiers_.items().end_row();
    }
    qualifiers_.end_list();
    confidence_.add_real(triple.confidence);
    has_stance ? negated_.add_boolean(triple.negated) : negated_.add_null();
    has_stance ? modality_.add_string(kModalityNames[triple.modality]) : modality_.add_null();
    attribution_.add_optional(slots.attribution);
    subject_resolved_.add_optional(slots.subject_resolved);
    object_resolved_.add_optional(slots.object_resolved);
  }

  SlotColumns slot(const std::string& name) const {
    return {table_.field(name), table_.field(name + "_spans")};
  }

  Column& table_;
  Column &doc_id_ = table_.field("doc_id"), &source_ = table_.field("source"),
         &number_ = table_.field("sentence_index"), &sentence_ = table_.field("sentence"),
         &offset_ = table_.field("sentence_start"), &qualifiers_ = table_.field("qualifiers"),
         &role_ = qualifiers_.items().field("role"), &confidence_ = table_.field("confidence"),
         &negated_ = table_.field("negated"), &modality_ = table_.field("modality"),
         &attribution_ = table_.field("attribution"), &page_ = table_.field("page"),
         &subject_resolved_ = table_.field("subject_resolved"),
         &object_resolved_ = table_.field("object_resolved");
  const SlotColumns subject_ = slot("subject"), relation_ = slot("relation"),
                    object_ = slot("object"),
                    qualifier_{qualifiers_.items().field("text"),
                               qualifiers_.items().field("spans")};
  std::string text_;
};

}  // namespace

void add_triples(const Analysis& analysis, Column& table) {
  TripleColumns columns(table);
  for (const Passage& passage : analysis.passages) {
    for (size_t index = passage.first; index < passage.last; ++index) {
      columns.add(passage, analysis.sentences[index]);
    }
  }
}

}  // namespace ielm
