#include "core/facts/claims.h"

#include <cmath>

#include "core/facts/stance.h"
#include "core/openie/render.h"

namespace ielm::facts {
namespace {

// The names and pronouns that stand for a filler's thing in this sentence, "who" among them.
std::vector<Span> mentions_of(const Tree& tree, const std::vector<Filler>& fillers, int number) {
  const Sentence& sentence = tree.sentence();
  std::vector<Span> spans;
  for (int word = 0; word < tree.size(); ++word) {
    int noun = tree.antecedent_of(word);
    if (tree.is_noun(noun) && tree.holder_of(noun).node >= 0) noun = tree.holder_of(noun).node;
    const int own = tree.filler_at(noun >= 0 ? noun : word);
    if (own < 0 || fillers[own].thing() != fillers[number].thing()) continue;
    if (noun >= 0) {
      if (is_value(fillers[own].type) != tree.is(word, U"when")) continue;
      spans.push_back(sentence.span_of(word));
    } else if (own == number || fillers[own].form != Mention::kNominal) {
      spans.push_back(span_of(sentence, fillers[own]));
    }
  }
  return spans;
}

void write_argument(const Tree& tree, const std::vector<Filler>& fillers, int number,
                    bool as_written, Column& column) {
  Filler filler = fillers[number];
  filler.resolved = filler.resolved && !as_written;
  const Earlier* earlier = filler.earlier;
  Span span = span_of(tree.sentence(), filler);
  if (earlier) span = earlier->text.empty() ? Span{span.start, span.start} : earlier->span;
  const std::string text = earlier ? earlier->text : text_of(tree.sentence(), filler);
  column.field("text").add_string(text);
  column.field("start").add_integer(span.start);
  column.field("end").add_integer(span.end);
  Column &type = column.field("type"), &resolved = column.field("resolved");
  if (filler.type != Name::kNone && (filler.form != Mention::kNominal || filler.resolved)) {
    type.add_string(kNameTypes[static_cast<int>(filler.type)]);
  } else if (filler.form == Mention::kPronoun) {
    type.add_null();
  } else {
    type.add_string(filler.kinds & kTitle ? "TITLE" : "NOUN");
  }
  column.field("named").add_boolean(filler.named());
  filler.resolved&& filler.mention->antecedent != text
      ? resolved.add_string(filler.mention->antecedent)
      : resolved.add_null();
  column.field("name").add_string(filler.resolved ? filler.mention->antecedent : text);
  const Span name = filler.resolved ? filler.mention->antecedent_span : span;
  column.field("at").add_integer(name.start < name.end ? name.start : span.start);
  std::vector<Span> mentions = mentions_of(tree, fillers, number);
  if (mentions.empty()) mentions.push_back(span);
  add_spans(mentions, column.field("mentions"));
  column.end_row();
}

}  // namespace

ClaimWriter::ClaimWriter(Column& table)
    : table_(table),
      evidence_(table.children.back()->name == "evidence" ? table.children.back().get() : nullptr) {
}

void ClaimWriter::write(const Tree& tree, const std::vector<Filler>& fillers, const Claim& claim,
                        size_t sentence, const Passage& passage) {
  Column &cue = table_.field("cue"), &attribution = table_.field("attribution"),
         &time = table_.field("time"), &page = table_.field("page");
  table_.field("sentence").add_integer(static_cast<int64_t>(sentence));
  table_.field("rule").add_integer(claim.rule ? claim.rule->number : -1);
  claim.cue ? cue.add_string(*claim.cue) : cue.add_null();
  const bool same = fillers[claim.subject].thing() == fillers[claim.object].thing();
  write_argument(tree, fillers, claim.subject, same, table_.field("subject"));
  write_argument(tree, fillers, claim.object, same, table_.field("object"));
  table_.field("confidence").add_real(std::round(claim.confidence * 1e4) / 1e4);
  claim.attribution ? attribution.add_string(*claim.attribution) : attribution.add_null();
  const int date = tree.filler_at(date_of(tree, claim.verb));
  date < 0 || date == claim.object ? time.add_null()
                                   : time.add_string(text_of(tree.sentence(), fillers[date]));
  const int64_t place = page_of(passage, span_of(tree.sentence(), fillers[claim.subject]).start);
  place ? page.add_integer(place) : page.add_null();
  if (evidence_) {
    table_.field("relation").add_integer(claim.relation);
    for (const double value : claim.evidence) evidence_->items().add_real(value);
    evidence_->end_list();
  }
  table_.end_row();
}

}  // namespace ielm::facts
