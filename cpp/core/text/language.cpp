#include "core/text/language.h"

#include <algorithm>

namespace ielm {
namespace {

constexpr int kForeign = -10;  // evidence that adds up to this or less means another language
constexpr ptrdiff_t kLongestItem = 6;  // tokens

// A list may repeat one odd word in every item, which is no more evidence than the first.
bool repeats(const Token* first, const Token& token) {
  return std::any_of(&token - std::min(&token - first, kLongestItem), &token,
                     [&](const Token& earlier) { return earlier.form == token.form; });
}

}  // namespace

int other_script_letters(TextView word) {
  return static_cast<int>(std::count_if(word.begin(), word.end(), [](char32_t code) {
    return code > 0x24f && (code < 0x1e00 || code > 0x1eff) && unicode::has(code, unicode::kLetter);
  }));
}

// Names and what stands in brackets are often foreign in an English sentence, so they count
// against it only when there is nothing else to go by.
Language language_of(TextView text, const std::vector<Token>& tokens) {
  struct Tally {
    int evidence = 0, other_script = 0;
  } all, prose;
  int depth = 0, small_words = 0, names = 0;
  for (const Token& token : tokens) {
    depth = std::max(0, depth + (token.spelling == kOpening) - (token.spelling == kClosing));
    if (token.english < 0 && repeats(tokens.data(), token)) continue;
    const int evidence = is_capitalised(token) ? token.english / 2 : token.english;
    const int script = evidence < 0 && other_script_letters(token.in(text)) ? evidence : 0;
    all.evidence += evidence;
    all.other_script += script;
    if (depth) continue;
    small_words += token.shape == kLowerCase;
    // The first word has its capital in any case, so it counts if it is a stop word.
    const bool name =
        is_capitalised(token) && (&token != tokens.data() || token.english > kForeign);
    if (name) {  // so that one doubtful word among names decides nothing
      prose.evidence += names++ < 2 ? 2 : 0;
      continue;
    }
    prose.evidence += evidence;
    prose.other_script += script;
  }
  const Tally& tally = small_words ? prose : all;
  if (tally.evidence > kForeign) return kEnglish;
  return 2 * tally.other_script <= tally.evidence ? kOtherScript : kOtherLatin;
}

}  // namespace ielm
