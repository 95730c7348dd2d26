#include "core/openie/compose.h"

#include "core/openie/binary.h"
#include "core/openie/evidence.h"
#include "core/openie/lists.h"
#include "core/openie/repair.h"
#include "core/openie/slots.h"
#include "core/openie/stance.h"
#include "core/openie/syntax.h"

namespace ielm {
namespace {

constexpr float kLeastNearFit = -3;

Triple read(const Labelled& sentence, int anchor) {
  Triple triple{};
  triple.anchor = anchor;
  triple.implied = sentence.words[anchor].implied;
  for (Argument& segment : segments(sentence, anchor)) {
    if (segment.label == kAttribution) {
      if (triple.attribution.empty()) triple.attribution = std::move(segment.words);
    } else if (segment.label >= kTime) {
      triple.qualifiers.push_back(std::move(segment));
    } else {
      Argument& slot = segment.label == kSubject    ? triple.subject
                       : segment.label == kRelation ? triple.relation
                                                    : triple.object;
      if (slot.words.empty()) slot.clause = segment.clause;
      slot.words = slot.words.empty() ? std::move(segment.words)
                                      : joined(std::move(slot.words), segment.words);
    }
  }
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

void keep(const Labelled& sentence, Triple triple, std::vector<Triple>& triples) {
  if (triple.subject.words.empty() || triple.object.words.empty()) return;
  if (triple.relation.words.empty() && triple.implied == 0) return;
  for (Triple& other : triples) {
    if (repeats(sentence, triple, other)) return;
    if (repeats(sentence, other, triple)) {
      other = std::move(triple);
      return;
    }
  }
  triples.push_back(std::move(triple));
}

void add(const Labelled& sentence, bool binary, Triple whole, std::vector<Triple>& triples) {
  for (Triple& triple : distribute(sentence, std::move(whole))) {
    tidy(sentence, triple);
    if (!binary) {
      keep(sentence, std::move(triple), triples);
      continue;
    }
    for (Triple& part : binary_parts(sentence, triple)) keep(sentence, std::move(part), triples);
  }
}

// A verb that the model only nearly chose counts if it heads a clause, if its row is fairly sure,
// and if no surer anchor has it in its relation.
bool gives_triples(const Labelled& sentence, int anchor) {
  const Word& own = sentence.words[anchor];
  if (own.role != kAnchor || own.salience >= 0) return own.role == kAnchor;
  const bool heads_clause = is_one_of(own.dep, Dep::kRoot, Dep::kConj, Dep::kAdvcl, Dep::kCcomp,
                                      Dep::kXcomp, Dep::kPcomp, Dep::kRelcl, Dep::kAcl);
  if (!heads_clause || own.fit < kLeastNearFit) return false;
  for (int other = 0; other < sentence.size; ++other) {
    const Word& word = sentence.words[other];
    if (word.role == kAnchor && word.salience > own.salience &&
        sentence.label(other, anchor) == kRelation) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::vector<Triple> compose(const Labelled& sentence, const ComposeOptions& options) {
  std::vector<Triple> triples;
  for (int anchor = sentence.own_first; anchor < sentence.own_last; ++anchor) {
    if (!gives_triples(sentence, anchor)) continue;
    Triple triple = read(sentence, anchor);
    if (!repair(sentence, triple)) continue;
    take_stance(sentence, triple);
    gather_evidence(sentence, triple);
    std::optional<Triple> denial = take_contrast(sentence, triple);
    add(sentence, options.binary, std::move(triple), triples);
    if (denial) add(sentence, options.binary, std::move(*denial), triples);
  }
  return triples;
}

}  // namespace ielm
