#include "core/openie/values.h"

#include "core/openie/slots.h"

namespace ielm {
namespace {

using namespace unicode;

// Takes in the ">", "$" or "%" beside a slot's numbers, unless the relation has it.
void complete(const Sentence& sentence, const Words& relation, Words& words) {
  const auto is_value = [&](int word) {
    return has(without_signs(sentence.text_of(word))[0], kDigit | kCurrency);
  };
  const auto loose = [&](int word) {
    const auto lacks = [&](const Words& slot) {
      return !std::count(slot.begin(), slot.end(), word);
    };
    return word >= 0 && word < static_cast<int>(sentence.tokens.size()) && lacks(words) &&
           lacks(relation);
  };
  for (size_t index = 0; index < words.size(); ++index) {
    if (sentence.tokens[words[index]].shape != kUncased) continue;
    while (is_value(words[index]) && loose(words[index] - 1) &&
           leads_a_value(sentence.text_of(words[index] - 1))) {
      words.insert(words.begin() + static_cast<ptrdiff_t>(index), words[index] - 1);
    }
    const int next = words[index] + 1;
    if (is_value(words[index]) && loose(next) && sentence.text_of(next) == U"%") {
      words.insert(words.begin() + static_cast<ptrdiff_t>(index) + 1, next);
    }
  }
}

// Whether a hole lies among these words, or right beside them.
bool touches_hole(const Sentence& sentence, std::initializer_list<const Words*> slots) {
  int first = static_cast<int>(sentence.tokens.size()), last = -1;
  for (const Words* words : slots) {
    for (const int word : *words) first = std::min(first, word), last = std::max(last, word);
  }
  last = std::min(last + 1, static_cast<int>(sentence.tokens.size()) - 1);
  for (int word = std::max(first - 1, 0); word <= last; ++word) {
    if (sentence.tokens[word].spelling == kHole) return true;
  }
  return false;
}

}  // namespace

void guard_values(Sentence& sentence) {
  const bool holed = among(0xfffc, sentence.source);
  for (Triple& triple : sentence.triples) {
    complete(sentence, triple.relation.words, triple.subject.words);
    complete(sentence, triple.relation.words, triple.object.words);
    for (Argument& qualifier : triple.qualifiers) {
      complete(sentence, triple.relation.words, qualifier.words);
    }
    if (!holed) continue;
    drop_if(triple.qualifiers,
            [&](const Argument& q) { return touches_hole(sentence, {&q.words}); });
  }
  if (!holed) return;
  drop_if(sentence.triples, [&](const Triple& triple) {
    return touches_hole(sentence,
                        {&triple.subject.words, &triple.relation.words, &triple.object.words});
  });
}

}  // namespace ielm
