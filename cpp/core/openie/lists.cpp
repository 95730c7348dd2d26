#include "core/openie/lists.h"

#include "core/openie/evidence.h"
#include "core/openie/slots.h"
#include "core/openie/syntax.h"

namespace ielm {
namespace {

// A coordination that would take one anchor past this many triples stays whole.
constexpr size_t kMostPerAnchor = 100;

// A coordinator, and its conjuncts.
using List = std::pair<int, std::vector<Argument>>;

std::vector<Argument> conjuncts_of(const Labelled& sentence, int coordinator) {
  std::vector<Argument> found;
  for (Argument& segment : segments(sentence, coordinator)) {
    const int before = segment.words[0] - 1;
    if (!found.empty() && found.back().words.back() == before - 1 &&
        sentence.spelling(before) == kJoiner) {
      found.back().words = joined(joined(found.back().words, {before}), segment.words);
    } else if (!found.empty() && found.back().words.back() == before &&
               sentence.dep(before) != Dep::kDep &&
               sentence.spelling(before) != kSeparator) {  // nothing parts them
      found.back().words = joined(found.back().words, segment.words);
    } else {
      found.push_back(std::move(segment));
    }
  }
  return found;
}

// A whole list is always true, so it is split only if its items are complete and of one kind.
bool is_sound(const Labelled& sentence, int coordinator, const std::vector<Argument>& conjuncts) {
  if (conjuncts.size() < 2 || conjuncts.front().words.back() >= coordinator ||
      conjuncts.back().words.front() <= coordinator) {
    return false;
  }
  const Word& own = sentence.words[coordinator];
  if (own.dep == Dep::kDep) return true;
  if (own.salience + own.fit < 0) return false;  // as likely as not, it is misread
  // In "one-day and multi-day trips", the noun belongs to no one item.
  const int end = conjuncts[0].words.back();
  if (is_premodifier(sentence, end) && holds(conjuncts.back().words, sentence.head(end)))
    return false;
  const auto is_adverbial = [&](const Words& words) {
    return is_preposition(sentence, words[0]) ||
           (words.size() == 1 && sentence.pos(words[0]) == Pos::kAdv);
  };
  const int start = conjuncts[0].words[0];
  const bool adverbial =
      is_adverbial(conjuncts[0].words) || (start && is_preposition(sentence, start - 1));
  for (size_t index = 1; index < conjuncts.size(); ++index) {
    const Words &before = conjuncts[index - 1].words, &words = conjuncts[index].words;
    if (is_preposition(sentence, before.back()) || (!adverbial && is_adverbial(words)))
      return false;
  }
  return true;
}

// "A and B were sold" gives "A; was sold". Other verbs keep the form that the text gives them.
void make_singular(const Labelled& sentence, Triple& triple) {
  constexpr std::pair<int32_t, int> kPlurals[] = {{form_number(U"are"), kImpliedAre},
                                                  {form_number(U"were"), kImpliedWere},
                                                  {form_number(U"have"), kImpliedHave}};
  Words& relation = triple.relation.words;
  for (const auto& [form, implied] : kPlurals) {
    const bool helps =
        !triple.implied && relation.size() > 1 && sentence.tokens[relation[0]].form == form &&
        sentence.pos(relation[0]) == Pos::kAux && sentence.spelling(relation[1]) != kNegator;
    if (helps) relation.erase(relation.begin());
    if (helps || triple.implied == implied) triple.implied = implied - 1;
  }
}

bool is_singular(const Labelled& sentence, const Words& words) {
  const auto counts = [&](int word) {
    return sentence.words[word].plural ||
           is_one_of(sentence.pos(word), Pos::kNum, Pos::kCconj, Pos::kPron);
  };
  return !words.empty() && is_noun(sentence, words.back()) &&
         std::none_of(words.begin(), words.end(), counts);
}

void split(const Labelled& sentence, Triple triple, int coordinator,
           const std::vector<Argument>& conjuncts, std::vector<Triple>& out) {
  std::vector<const Words*> inside;
  if (const Argument* slot = slot_holding(triple, coordinator)) {
    for (const Argument& conjunct : conjuncts) {
      if (holds(slot->words, conjunct.words.front()) || holds(slot->words, conjunct.words.back())) {
        inside.push_back(&conjunct.words);
      }
    }
  }
  if (inside.size() < 2) return out.push_back(std::move(triple));
  const int first = inside.front()->front(), last = inside.back()->back();
  const auto announces = [&](int word) {  // "both"
    return sentence.words[word].dep == Dep::kPreconj && word >= first - 3 && word <= first;
  };
  for (const Words* conjunct : inside) {
    Triple& part = out.emplace_back(triple);
    drop_if(slot_holding(part, coordinator)->words, [&](int word) {
      return (word >= first && word <= last && !holds(*conjunct, word)) || announces(word);
    });
    if (holds(triple.subject.words, coordinator) && is_singular(sentence, part.subject.words)) {
      make_singular(sentence, part);
    }
    part.evidence[kWasSplit] = 1;
    part.evidence[kListFit] += misfit(sentence.words[coordinator]);
    if (conjunct != inside.front()) part.evidence[kLaterConjunct] = 1;
  }
}

// "A and B joined X and Y, respectively". Lists that cannot be paired off stay whole.
std::vector<Triple> pair_off(const Labelled& sentence, Triple whole,
                             const std::vector<List>& lists) {
  if (lists.size() < 2) return {std::move(whole)};
  const size_t count = lists[0].second.size();
  std::vector<Triple> triples(count, whole), parts;
  for (const auto& [coordinator, conjuncts] : lists) {
    for (size_t index = 0; index < count; ++index) {
      parts.clear();
      split(sentence, triples[index], coordinator, conjuncts, parts);
      if (parts.size() != count) return {std::move(whole)};
      triples[index] = std::move(parts[index]);
    }
  }
  return triples;
}

}  // namespace

// Wider coordinations go first, as they hold the others.
std::vector<Triple> distribute(const Labelled& sentence, Triple whole) {
  std::vector<List> lists;
  for (int word = 0; word < sentence.size; ++word) {
    if (sentence.words[word].role != kCoordinator || !(sentence.row(whole.anchor)[word] & kSplits))
      continue;
    if (sentence.spelling(word) == kJoiner) continue;
    std::vector<Argument> conjuncts = conjuncts_of(sentence, word);
    if (is_sound(sentence, word, conjuncts)) {
      lists.emplace_back(word, std::move(conjuncts));
    }
  }
  const auto width = [](const auto& list) {
    return list.second.back().words.back() - list.second.front().words.front();
  };
  std::stable_sort(lists.begin(), lists.end(),
                   [&](const auto& a, const auto& b) { return width(a) > width(b); });
  const auto unpaired = [&](const auto& list) { return !sentence.words[list.first].paired; };
  const auto paired = std::stable_partition(lists.begin(), lists.end(), unpaired);
  std::vector<Triple> triples = pair_off(sentence, std::move(whole), {paired, lists.end()});
  for (auto list = lists.begin(); list != paired; ++list) {
    if (triples.size() * list->second.size() > kMostPerAnchor) continue;
    std::vector<Triple> next;
    for (Triple& triple : triples)
      split(sentence, std::move(triple), list->first, list->second, next);
    triples = std::move(next);
  }
  return triples;
}

}  // namespace ielm
