#include "core/openie/binary.h"

#include "core/openie/slots.h"

namespace ielm {
namespace {

// Takes the prepositions off the front of an argument.
Words take_lead(const Labelled& sentence, Words& words) {
  if (words.empty()) return {};
  const auto rest = std::find_if(words.begin(), words.end() - 1, [&](int word) {
    return sentence.tag(word) != kPreposition && sentence.tag(word) != kPhraseTail;
  });
  const Words lead(words.begin(), rest);
  words.erase(words.begin(), rest);
  return lead;
}

bool set_off(const Labelled& sentence, int word) {
  return sentence.spelling(word) == kOpening || sentence.spelling(word - 1) == kSeparator ||
         sentence.spelling(word - 1) == kOpening;
}

// Cuts an argument at the first tail that `may_cut` allows, and returns the tail if it is a
// prepositional phrase.
template <typename Test>
Words take_tail(const Labelled& sentence, Argument& argument, const Test& may_cut) {
  Words& words = argument.words;
  if (argument.clause || words.empty()) return {};
  const auto cut = std::find_if(words.begin() + 1, words.end(), [&](int word) {
    return (sentence.tag(word) == kClauseTail || sentence.tag(word) == kPhraseTail) &&
           may_cut(word);
  });
  Words tail;
  if (cut != words.end() && sentence.tag(*cut) == kPhraseTail) tail.assign(cut, words.end());
  words.erase(cut, words.end());
  tidy(sentence, words);
  return tail;
}

Triple absorbing_object(Triple triple) {
  triple.relation.words = joined(std::move(triple.relation.words), triple.object.words);
  triple.evidence[kDerived] = 1;
  return triple;
}

// Makes `argument` the object of `triple`, and goes on through the phrases that hang on it.
// Returns the triple with the argument's first noun phrase.
Triple attach(const Labelled& sentence, Triple triple, Argument argument,
              std::vector<Triple>& out) {
  triple.relation.words =
      joined(std::move(triple.relation.words), take_lead(sentence, argument.words));
  // "Sold no shares in Korva" does not say that no shares were sold.
  const Words tail = take_tail(sentence, argument, [&](int word) {
    return !triple.negated && !sentence.words[word].essential;
  });
  triple.object = std::move(argument);
  out.push_back(triple);
  if (!tail.empty()) attach(sentence, absorbing_object(triple), {tail}, out);
  return triple;
}

}  // namespace

// A part may say less than the whole triple, but nothing else. So a subject loses only its
// asides, and a qualifier that the claim needs is in every part. A denial needs them all.
std::vector<Triple> binary_parts(const Labelled& sentence, Triple triple) {
  std::vector<Argument> optional;
  const std::vector<Argument> qualifiers = std::move(triple.qualifiers);
  triple.qualifiers.clear();
  take_tail(sentence, triple.subject,
            [&](int word) { return sentence.tag(word) == kClauseTail && set_off(sentence, word); });
  for (const Argument& qualifier : qualifiers) {
    const bool adverb = sentence.tag(qualifier.words.back()) == kAdverb &&
                        sentence.tag(qualifier.words[0]) != kPreposition;
    const bool phrase = !triple.object.clause && !qualifier.clause && !adverb;
    if (!triple.negated && !sentence.words[qualifier.words[0]].essential) {
      if (phrase) optional.push_back(qualifier);
    } else if (phrase) {
      triple.relation.words =
          joined(std::move(triple.relation.words), take_lead(sentence, triple.object.words));
      triple.relation.words = joined(std::move(triple.relation.words), triple.object.words);
      triple.object = qualifier;
    } else {
      triple.object.words = joined(std::move(triple.object.words), qualifier.words);
      triple.object.clause = true;
    }
  }
  std::vector<Triple> parts;
  const Triple core = attach(sentence, triple, triple.object, parts);
  if (core.object.clause) return parts;
  for (const Argument& qualifier : optional)
    attach(sentence, absorbing_object(core), qualifier, parts);
  return parts;
}

}  // namespace ielm
