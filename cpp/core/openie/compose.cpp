#include "core/openie/compose.h"

#include <numeric>

#include "core/openie/binary.h"
#include "core/openie/lists.h"
#include "core/openie/slots.h"

namespace ielm {
namespace {

// The first qualifier after the anchor, or else the last one, stands in for a missing object.
void promote_qualifier(Triple& triple) {
  const auto chosen = std::find_if(triple.qualifiers.begin(), triple.qualifiers.end() - 1,
                                   [&](const Argument& q) { return q.words[0] > triple.anchor; });
  triple.object = std::move(*chosen);
  triple.qualifiers.erase(chosen);
}

// Whether the anchor's sentence ends in a question mark that is not a quotation's own.
bool asks(const Labelled& sentence, int anchor) {
  bool quoted = false;
  for (int word = anchor; word < sentence.size && sentence.spelling(word) != kFullStop; ++word) {
    if (sentence.spelling(word) == kQuote || sentence.spelling(word) == kOpening ||
        sentence.spelling(word) == kClosing) {
      quoted = !quoted;
    }
    if (sentence.spelling(word) == kQuestionMark && (!quoted || word + 1 == sentence.size))
      return true;
  }
  return false;
}

// Whatever the model says, a "not" in the relation or right before one of its words negates.
void guard_negation(const Labelled& sentence, Triple& triple) {
  Words& relation = triple.relation.words;
  for (size_t index = 0; index < relation.size(); ++index) {
    const int before = relation[index] - 1;
    if (before >= 0 && relation[index] <= triple.anchor && sentence.spelling(before) == kNegator &&
        (sentence.row(triple.anchor)[before] & kLabelMask) == kNone) {
      relation.insert(relation.begin() + static_cast<ptrdiff_t>(index++), before);
    }
  }
  for (int word : relation) triple.negated |= sentence.spelling(word) == kNegator;
}

Triple read(const Labelled& sentence, int anchor) {
  const Word& word = sentence.words[anchor];
  Triple triple{};
  triple.anchor = anchor;
  triple.implied = word.implied;
  // Format 1 parses nothing, so each of its anchors counts as a main verb.
  const bool main = word.dep == Dep::kRoot || word.dep == Dep::kDep;
  triple.modality = main && asks(sentence, anchor) ? int{kQuestion} : int{word.modality};
  triple.negated = word.negated;
  triple.evidence = {1, std::min(word.salience, 6.f), word.quality,
                     -std::sqrt(std::max(-word.fit, 0.f))};
  triple.evidence[kImplied] = word.implied != 0;
  for (Argument& segment : segments(sentence, anchor)) {
    if (segment.label == kAttribution) {
      if (triple.attribution.empty()) triple.attribution = segment.words;
    } else if (segment.label >= kTime) {
      triple.qualifiers.push_back(std::move(segment));
    } else {
      Argument& slot = segment.label == kSubject    ? triple.subject
                       : segment.label == kRelation ? triple.relation
                                                    : triple.object;
      // Where the model wavers between two subjects, the one nearer to the anchor stands.
      if (segment.label == kSubject && !slot.words.empty() &&
          std::min(slot.words.size(), segment.words.size()) == 1 &&
          segment.words[0] > slot.words.back() + 1) {
        if (segment.words[0] > anchor) continue;
        slot.words.clear();
      }
      if (slot.words.empty()) slot.clause = segment.clause;
      slot.words = joined(std::move(slot.words), segment.words);
    }
  }
  if (triple.object.words.empty() && !triple.qualifiers.empty()) promote_qualifier(triple);
  guard_negation(sentence, triple);
  return triple;
}

bool same_text(const Labelled& sentence, const Words& one, const Words& other) {
  return std::equal(one.begin(), one.end(), other.begin(), other.end(), [&](int a, int b) {
    return sentence.tokens[a].form == sentence.tokens[b].form;
  });
}

Words arguments(const Triple& triple) {
  Words words = triple.object.words;
  for (const Argument& qualifier : triple.qualifiers)
    words = joined(std::move(words), qualifier.words);
  std::sort(words.begin(), words.end());
  return words;
}

// Whether `triple` says nothing that `other` does not.
bool repeats(const Labelled& sentence, const Triple& triple, const Triple& other) {
  if (!same_text(sentence, triple.subject.words, other.subject.words) ||
      !same_text(sentence, triple.relation.words, other.relation.words) ||
      triple.negated != other.negated || triple.modality != other.modality ||
      !same_text(sentence, triple.attribution, other.attribution) ||
      (triple.relation.words.empty() && triple.implied != other.implied)) {
    return false;
  }
  const Words few = arguments(triple), many = arguments(other);
  return same_text(sentence, few, many) ||
         std::includes(many.begin(), many.end(), few.begin(), few.end());
}

void keep(const Labelled& sentence, const ComposeOptions& options, Triple triple,
          std::vector<Triple>& triples) {
  if (triple.subject.words.empty() || triple.object.words.empty()) return;
  if (triple.relation.words.empty() && triple.implied == 0) return;
  const double logit = std::inner_product(triple.evidence.begin(), triple.evidence.end(),
                                          options.weights.begin(), 0.0);
  triple.confidence = 1 / (1 + std::exp(-logit));
  if (triple.confidence < options.threshold) return;
  for (Triple& other : triples) {
    if (repeats(sentence, triple, other)) return;
    if (repeats(sentence, other, triple)) {
      other = std::move(triple);
      return;
    }
  }
  triples.push_back(std::move(triple));
}

}  // namespace

std::vector<Triple> compose(const Labelled& sentence, const ComposeOptions& options) {
  std::vector<Triple> triples;
  for (int anchor = sentence.own_first; anchor < sentence.own_last; ++anchor) {
    if (sentence.words[anchor].role != kAnchor) continue;
    for (Triple& triple : distribute(sentence, read(sentence, anchor))) {
      tidy(sentence, triple);
      if (options.binary) {
        for (Triple& part : binary_parts(sentence, triple))
          keep(sentence, options, std::move(part), triples);
      } else {
        keep(sentence, options, std::move(triple), triples);
      }
    }
  }
  return triples;
}

}  // namespace ielm
