#include "core/facts/vocabulary.h"

#include <algorithm>

namespace ielm::facts {
namespace {

using Set = std::unordered_set<std::string_view>;

// clang-format off
const Set kDropped{
    "a", "an", "the", "this", "that", "these", "those", "his", "her", "its", "their", "my", "our",
    "one", "be", "have", "do", "will", "would", "shall", "can", "could", "may", "might", "must",
    "should", "also", "and"};
const Set kPrepositions{
    "of", "in", "on", "at", "to", "by", "for", "from", "with", "as", "into", "under", "during",
    "since", "until", "near"};
// clang-format on

std::string form_of(TextView word) {
  Text form;
  canonical(word, form);
  const bool prefixed =
      form.size() > 4 && (!form.compare(0, 3, U"co-") || !form.compare(0, 3, U"ex-"));
  return unicode::utf8(TextView(form).substr(prefixed ? 3 : 0));
}

// `listed` is the form's entry in the table, if it has one.
std::string lemma_of(std::string form, const std::string* listed) {
  if (listed && !listed->empty()) return *listed;
  std::replace(form.begin(), form.end(), '-', ' ');
  return form;
}

}  // namespace

std::string Vocabulary::lemma(TextView word) const {
  std::string form = form_of(word);
  const auto found = lemmas.find(form);
  return lemma_of(std::move(form), found == lemmas.end() ? nullptr : &found->second);
}

std::string Vocabulary::normalise(const std::vector<TextView>& words) const {
  const auto is_preposition = [](const std::string& word) { return kPrepositions.count(word) > 0; };
  std::vector<std::string> kept;
  std::string modifier, auxiliary;
  for (const TextView word : words) {
    if (word.empty() && !kept.empty() && is_preposition(kept.back())) kept.pop_back();
    if (!unicode::has(unicode::at(word, 0), unicode::kLetter)) continue;
    const std::string form = form_of(word);
    const auto found = lemmas.find(form);
    std::string own = lemma_of(form, found == lemmas.end() ? nullptr : &found->second);
    if (found != lemmas.end() && found->second.empty() && !is_preposition(own)) {
      modifier = own;
    } else if (own == "be" || own == "have") {
      auxiliary = own;
    } else if (!kDropped.count(own)) {
      kept.push_back(std::move(own));
    }
  }
  // "is close to" and "has" have nothing else to go by.
  std::string phrase;
  if (std::all_of(kept.begin(), kept.end(), is_preposition)) {
    phrase = modifier.empty() ? auxiliary : modifier;
  }
  for (const std::string& word : kept) phrase += phrase.empty() ? word : ' ' + word;
  return phrase;
}

}  // namespace ielm::facts
