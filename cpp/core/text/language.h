// Tells English from other languages, by script and by the commonest words.
#pragma once

#include "core/text/words.h"

namespace ielm {

enum Language { kEnglish, kOtherLatin, kOtherScript };

// How many of a word's letters are outside the Latin script.
int other_script_letters(TextView word);

// From tokens that a Lexicon has described. A text with too little evidence counts as English.
Language language_of(TextView text, const std::vector<Token>& tokens);

}  // namespace ielm
