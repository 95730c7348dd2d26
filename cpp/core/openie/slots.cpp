#include "core/openie/slots.h"

namespace ielm {
namespace {

void trim(const Labelled& sentence, Words& words) {
  const auto loose = [&](int word) {
    return sentence.spelling(word) == kSeparator || sentence.spelling(word) == kQuestionMark ||
           sentence.spelling(word) == kFullStop || sentence.spelling(word) == kConjunction;
  };
  while (!words.empty() && loose(words.back())) words.pop_back();
  words.erase(words.begin(), std::find_if_not(words.begin(), words.end(), loose));
}

// A mark without its partner takes it from just outside the slot, or else is dropped.
void balance(const Labelled& sentence, Words& words, int opening, int closing) {
  Words open, stray;
  for (int word : words) {
    if (sentence.spelling(word) == closing && !open.empty()) {
      open.pop_back();
    } else if (sentence.spelling(word) == opening) {
      open.push_back(word);
    } else if (sentence.spelling(word) == closing) {
      stray.push_back(word);
    }
  }
  if (open.empty() && stray.empty()) return;
  const int before = words.front() - 1, after = words.back() + 1;
  Words& closers = opening == closing ? open : stray;
  if (!open.empty() && open.back() != words.back() && after < sentence.size &&
      sentence.spelling(after) == closing) {
    open.pop_back();
    words.push_back(after);
  } else if (!closers.empty() && closers.front() != words.front() && before >= 0 &&
             sentence.spelling(before) == opening) {
    closers.erase(closers.begin());
    words.insert(words.begin(), before);
  }
  drop_if(words, [&](int word) { return holds(open, word) || holds(stray, word); });
}

}  // namespace

std::vector<Argument> segments(const Labelled& sentence, int anchor) {
  std::vector<Argument> found;
  const uint8_t* cells = sentence.row(anchor);
  for (int word = 0, previous = kNone; word < sentence.size; ++word) {
    const int label = cells[word] & kLabelMask;
    if (label != kNone) {
      if (label != previous || cells[word] & kStarts) {
        found.push_back({{}, label, (cells[word] & kClause) != 0});
      }
      found.back().words.push_back(word);
    }
    previous = label;
  }
  return found;
}

Argument* slot_holding(Triple& triple, int word) {
  for (Argument* slot : {&triple.subject, &triple.relation, &triple.object}) {
    if (holds(slot->words, word)) return slot;
  }
  for (Argument& qualifier : triple.qualifiers) {
    if (holds(qualifier.words, word)) return &qualifier;
  }
  return nullptr;
}

void tidy(const Labelled& sentence, Triple& triple) {
  for (Argument* slot : {&triple.subject, &triple.relation, &triple.object})
    tidy(sentence, slot->words);
  tidy(sentence, triple.attribution);
  for (Argument& qualifier : triple.qualifiers) tidy(sentence, qualifier.words);
  drop_if(triple.qualifiers, [](const Argument& q) { return q.words.empty(); });
}

void tidy(const Labelled& sentence, Words& words) {
  trim(sentence, words);
  const auto apostrophe = [&](int word) { return sentence.spelling(word) == kApostrophe; };
  if (std::count_if(words.begin(), words.end(), apostrophe) == 1) {
    const int first = words.front(), last = words.back();
    drop_if(words, [&](int word) { return apostrophe(word) && (word == first || word == last); });
  }
  balance(sentence, words, kOpening, kClosing);
  balance(sentence, words, kQuote, kQuote);
  const auto opens = [&](int word) { return sentence.spelling(word) == kOpening; };
  if (std::count_if(words.begin(), words.end(), opens) == 1 && opens(words.front()) &&
      sentence.spelling(words.back()) == kClosing) {
    words = Words(words.begin() + 1, words.end() - 1);
  }
  trim(sentence, words);
  const auto mark = [&](int word) {
    return sentence.spelling(word) >= kSeparator && sentence.spelling(word) <= kQuote;
  };
  if (std::all_of(words.begin(), words.end(), mark)) words.clear();
}

}  // namespace ielm
