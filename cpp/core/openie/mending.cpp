#include "core/openie/mending.h"

#include "core/openie/slots.h"
#include "core/openie/syntax.h"

namespace ielm {
namespace {

constexpr size_t kLongList = 12;  // items
constexpr int kLongestItem = 8;   // words

// The words [first, last).
struct Item {
  int first, last;
};

struct LongList {
  std::vector<Item> items;  // the first is empty, and lies at the comma after the real one
  bool alternatives = false;
};

bool is_comma(const Sentence& sentence, int word) {
  return sentence.tokens[word].spelling == kSeparator && sentence.text_of(word) == U",";
}

// Where the item that starts at `first` ends; `first` if those words are a clause, or too many.
int item_end(const Sentence& sentence, int first) {
  const int size = static_cast<int>(sentence.tokens.size());
  for (int word = first; word <= first + kLongestItem; ++word) {
    if (word == size) return word;
    const int spelling = sentence.tokens[word].spelling;
    if (spelling == kSeparator || spelling == kFullStop || spelling == kQuestionMark) return word;
    if (spelling == kConjunction) return word;
    const Word& own = sentence.words[word];
    if (own.role == kAnchor && own.implied == 0 && word > first) break;
  }
  return first;
}

// The list that goes on from a comma.
LongList list_at(const Sentence& sentence, int comma) {
  const int size = static_cast<int>(sentence.tokens.size());
  LongList list{{{comma, comma}}};
  for (int word = comma; word < size;) {
    const bool parted = is_comma(sentence, word);
    word += parted;
    const bool joined = word < size && sentence.tokens[word].spelling == kConjunction;
    if (!parted && !joined) break;
    const int first = word + joined, last = item_end(sentence, first);
    if (last == first) break;
    list.items.push_back({first, last});
    word = last;
    if (!joined) continue;
    list.alternatives = sentence.tokens[first - 1].form == form_number(U"or");
    // In "Togo, Trinidad and Tobago, Uganda and Zambia", only the last "and" ends the list.
    const bool more =
        last < size && is_comma(sentence, last) && item_end(sentence, last + 1) > last + 1;
    if (parted || !more) break;
    list.items.pop_back();
    list.items.back().last = last;
    list.alternatives = false;
  }
  return list;
}

Argument* phrase_holding(Triple& triple, int word) {
  const auto holds = [&](const Argument& slot) {
    return !slot.clause && std::count(slot.words.begin(), slot.words.end(), word);
  };
  if (holds(triple.object)) return &triple.object;
  if (triple.anchor < word && word < triple.object.words[0]) return nullptr;  // an aside
  const auto found = std::find_if(triple.qualifiers.begin(), triple.qualifiers.end(), holds);
  return found == triple.qualifiers.end() ? nullptr : &*found;
}

// `triple` holds the list's first item. Whatever stands before that item is shared by them all.
void distribute(const Sentence& sentence, Triple triple, const LongList& list,
                std::vector<Triple>& out) {
  const int comma = list.items[0].first, end = list.items.back().last;
  const auto inside = [&](const Argument& q) { return q.words[0] >= comma && q.words[0] < end; };
  drop_if(triple.qualifiers, inside);
  Words& words = phrase_holding(triple, comma - 1)->words;
  words.erase(std::find(words.begin(), words.end(), comma - 1) + 1, words.end());
  if (list.alternatives) append(words, comma, end);
  out.push_back(triple);
  if (list.alternatives) return;
  while (!words.empty() && sentence.words[words.back()].pos != Pos::kAdp) words.pop_back();
  const size_t shared = words.size();
  for (size_t index = 1; index < list.items.size(); ++index) {
    words.resize(shared);
    append(words, list.items[index].first, list.items[index].last);
    out.push_back(triple);
  }
}

void split(Sentence& sentence, const LongList& list) {
  const int comma = list.items[0].first, end = list.items.back().last;
  std::vector<Triple> triples;
  std::vector<int> anchors;
  for (Triple& triple : sentence.triples) {
    if (!phrase_holding(triple, comma - 1)) continue;
    distribute(sentence, triple, list, triples);
    anchors.push_back(triple.anchor);
  }
  const auto within = [&](const Argument& slot) {
    return std::any_of(slot.words.begin(), slot.words.end(),
                       [&](int word) { return word >= comma - 1 && word < end; });
  };
  const bool clause_follows = end + 1 < static_cast<int>(sentence.tokens.size()) &&
                              sentence.tokens[end + 1].spelling == kConjunction;
  for (Triple& triple : sentence.triples) {
    // The commas settle what the model was in doubt about: the items are no part of this clause.
    if (clause_follows && triple.subject.words[0] <= end + 2 &&
        triple.subject.words.back() > end + 1) {
      drop_if(triple.subject.words, [&](int word) { return word <= end + 1; });
      triple.evidence[kFit] = 0;
    }
    const bool replaced = std::count(anchors.begin(), anchors.end(), triple.anchor) &&
                          (phrase_holding(triple, comma - 1) || within(triple.object) ||
                           std::any_of(triple.qualifiers.begin(), triple.qualifiers.end(), within));
    // A later window may take the list's last items for the subject of what follows.
    const bool spurious = (triple.anchor > comma && triple.anchor < end) ||
                          (within(triple.subject) && triple.subject.words.back() < end);
    if (!replaced && !spurious) triples.push_back(std::move(triple));
  }
  sentence.triples = std::move(triples);
}

}  // namespace

void break_cycles(std::vector<Word>& words) {
  const int size = static_cast<int>(words.size());
  std::vector<int> walked_from(words.size(), -1);
  const auto rank = [&](int word) {
    return 2 * (words[word].dep == Dep::kRoot) + (words[word].role == kAnchor);
  };
  for (int start = 0; start < size; ++start) {
    int word = start;
    for (; walked_from[word] < 0; word += words[word].head) {
      walked_from[word] = start;
      if (word + words[word].head < 0 || word + words[word].head >= size) words[word].head = 0;
    }
    if (walked_from[word] != start) continue;
    int root = word;
    for (int next = word + words[word].head; next != word; next += words[next].head) {
      if (rank(next) > rank(root)) root = next;
    }
    words[root].head = 0;
  }
}

void bare_participles(Sentence& sentence) {
  for (Triple& triple : sentence.triples) {
    if (!triple.implied || triple.implied > kImpliedWere) continue;
    const Words& words = triple.relation.words;
    const auto verb = std::find_if(words.begin(), words.end(), [&](int word) {
      return is_one_of(sentence.words[word].pos, Pos::kVerb, Pos::kAux);
    });
    if (verb == words.end() || sentence.words[triple.anchor].implied == 0) continue;
    const TextView text = sentence.text_of(*verb);
    if (text.size() > 4 && unicode::listed(text.substr(text.size() - 3), U"ing"))
      triple.implied = 0;
  }
}

void split_long_lists(Sentence& sentence) {
  const int size = static_cast<int>(sentence.tokens.size());
  for (int word = 1; word + 2 * static_cast<int>(kLongList - 1) <= size; ++word) {
    if (!is_comma(sentence, word)) continue;
    const auto holds = [&](Triple& triple) { return phrase_holding(triple, word - 1) != nullptr; };
    if (std::none_of(sentence.triples.begin(), sentence.triples.end(), holds)) continue;
    const LongList list = list_at(sentence, word);
    if (list.items.size() < kLongList) continue;
    split(sentence, list);
    word = list.items.back().last;
  }
}

}  // namespace ielm
