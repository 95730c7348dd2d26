#include "core/entities/documents.h"

#include <cmath>

#include "core/entities/resolver.h"
#include "core/openie/render.h"

namespace ielm::entities {
namespace {

void resolve(Analysis& analysis, const Passage& passage, Resolver& resolver, Trace* trace) {
  for (size_t index = passage.first; index < passage.last; ++index) {
    resolver.read(analysis.sentences[index], trace);
  }
}

// A title or an article may stand before the mention: "Ms. Varnek", "the NPC".
std::optional<std::string> antecedent_of(const Sentence& sentence, const Words& slot) {
  if (slot.empty()) return {};
  const auto found =
      std::lower_bound(sentence.mentions.begin(), sentence.mentions.end(), slot.back(),
                       [](const Mention& own, int word) { return own.head < word; });
  if (found == sentence.mentions.end() || found->head != slot.back() || found->antecedent.empty() ||
      slot.front() < found->start || slot.front() > found->first) {
    return {};
  }
  return found->antecedent;
}

Words words_under(const Sentence& sentence, const Slot& slot) {
  Words words;
  for (int word = 0; word < static_cast<int>(sentence.tokens.size()); ++word) {
    const Span own = sentence.span_of(word);
    const auto touches = [&](Span span) { return span.start < own.end && own.start < span.end; };
    if (std::any_of(slot.spans.begin(), slot.spans.end(), touches)) words.push_back(word);
  }
  return words;
}

void take_triples(Sentence& from, Sentence& into) {
  into.status = from.status, into.has_stance = from.has_stance;
  into.triples = std::move(from.triples), into.rendered = std::move(from.rendered);
  for (size_t index = 0; index < into.triples.size(); ++index) {
    Triple& triple = into.triples[index];
    const RenderedTriple& slots = into.rendered[index];
    triple.subject.words = words_under(into, slots.subject);
    triple.relation.words = words_under(into, slots.relation);
    triple.object.words = words_under(into, slots.object);
    for (size_t place = 0; place < triple.qualifiers.size(); ++place) {
      triple.qualifiers[place].words = words_under(into, slots.qualifiers[place]);
    }
    triple.attribution = words_under(into, render(from, triple.attribution));
    const Words anchor = from.tokens.empty() ? triple.relation.words
                                             : words_under(into, render(from, {triple.anchor}));
    triple.anchor = anchor.empty() ? 0 : anchor.back();
  }
}

}  // namespace

void take_triples(Analysis& from, Analysis& into) {
  if (from.sentences.size() != (into.passages.empty() ? 0 : into.passages.back().last)) {
    throw std::invalid_argument("the two analyses are not of the same sentences");
  }
  for (size_t index = 0; index < from.sentences.size(); ++index) {
    take_triples(from.sentences[index], into.sentences[index]);
  }
}

void resolve_new_documents(Analysis& analysis, const std::shared_ptr<const Ranker>& ranker,
                           Trace* trace) {
  for (size_t place = 0, traced = 0; place < analysis.passages.size(); ++place) {
    const Passage& passage = analysis.passages[place];
    if (!passage.starts) continue;
    const Sentence* title =
        passage.title_index ? &analysis.sentences[*passage.title_index] : nullptr;
    auto resolver = std::make_shared<Resolver>(ranker, title);
    resolve(analysis, passage, *resolver, trace);
    if (!passage.ends) analysis.resolver = std::move(resolver);
    for (; trace && traced < trace->candidates.size(); ++traced) {
      trace->candidates[traced].passage = static_cast<int64_t>(place);
    }
  }
}

std::shared_ptr<Resolver> resolve_open_document(Analysis& analysis,
                                                std::shared_ptr<Resolver> open) {
  if (open && !analysis.passages.empty() && !analysis.passages[0].starts) {
    resolve(analysis, analysis.passages[0], *open, nullptr);
    if (!analysis.passages[0].ends) return open;
  }
  return std::move(analysis.resolver);
}

void resolve_slots(Sentence& sentence) {
  for (size_t index = 0; index < sentence.triples.size(); ++index) {
    const Triple& triple = sentence.triples[index];
    sentence.rendered[index].subject_resolved = antecedent_of(sentence, triple.subject.words);
    sentence.rendered[index].object_resolved = antecedent_of(sentence, triple.object.words);
  }
}

void add_mentions(const Analysis& analysis, Column& table) {
  Column &doc_id = table.field("doc_id"), &number = table.field("sentence_index"),
         &text = table.field("text"), &start = table.field("start"), &end = table.field("end"),
         &form = table.field("form"), &type = table.field("type"),
         &cluster = table.field("cluster"), &describes = table.field("describes"),
         &confidence = table.field("confidence"), &antecedent = table.field("antecedent"),
         &spans = table.field("antecedent_spans");
  for (const Passage& passage : analysis.passages) {
    for (size_t index = passage.first; index < passage.last; ++index) {
      const Sentence& sentence = analysis.sentences[index];
      for (const Mention& own : sentence.mentions) {
        doc_id.add_string(passage.doc_id);
        number.add_integer(sentence.number);
        text.add_string(label_of(sentence, own.first, own.last));
        start.add_integer(sentence.span_of(own.first).start);
        end.add_integer(sentence.span_of(own.last).end);
        form.add_string(kMentionForms[own.form]);
        own.type == Name::kNone ? type.add_null()
                                : type.add_string(kNameTypes[static_cast<int>(own.type)]);
        cluster.add_integer(own.cluster);
        own.describes < 0 ? describes.add_null() : describes.add_integer(own.describes);
        confidence.add_real(std::round(own.confidence * 1e4) / 1e4);
        own.antecedent.empty() ? antecedent.add_null() : antecedent.add_string(own.antecedent);
        const Span span = own.antecedent_span;
        add_spans(span.start < span.end ? std::vector<Span>{span} : std::vector<Span>{}, spans);
        table.end_row();
      }
    }
  }
}

}  // namespace ielm::entities
