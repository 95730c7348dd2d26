#include "core/facts/fillers.h"

#include <algorithm>

#include "core/entities/mentions.h"

namespace ielm::facts {
namespace {

const WordSet kArticles(U"the a an");
constexpr Kinds kPerson = kind_of(Name::kPer), kGroup = kind_of(Name::kOrg);
constexpr Kinds kThing = kGroup | kind_of(Name::kLoc) | kind_of(Name::kMisc) |
                         kind_of(Name::kWork) | kind_of(Name::kProduct) | kind_of(Name::kEvent);

bool is_name(const std::string& antecedent) {
  const size_t last = antecedent.rfind(' ') + 1;
  return last < antecedent.size() && !(antecedent[last] >= 'a' && antecedent[last] <= 'z');
}

Kinds kinds_of_pronoun(const Sentence& sentence, int word) {
  using entities::Pronoun;
  switch (entities::pronoun_at(sentence, word).family) {
    case Pronoun::kIt:
      return kThing;
    case Pronoun::kThey:
    case Pronoun::kWe:
      return kPerson | kGroup;
    case Pronoun::kYou:
      return kNoun;
    default:
      return kPerson;
  }
}

// A common noun phrase loses its article, and takes in its owner and its "of".
void complete(const Sentence& sentence, size_t number, Filler& filler) {
  const std::vector<Mention>& mentions = sentence.mentions;
  if (filler.first < filler.last && kArticles.has(sentence.tokens[filler.first])) ++filler.first;
  const int before = filler.first - 1, after = filler.last + 1;
  for (size_t other = number; other-- && before >= 0 && mentions[other].last >= before - 1;) {
    const Dep dep = sentence.words[before].dep;
    if (mentions[other].last == (dep == Dep::kCase   ? before - 1
                                 : dep == Dep::kPoss ? before
                                                     : -1)) {
      filler.first = mentions[other].first;
    }
  }
  if (number + 1 < mentions.size() && sentence.tokens[after].form == form_number(U"of")) {
    for (size_t other = number + 1; other < mentions.size() && other <= number + 3; ++other) {
      if (mentions[other].start == after + 1) filler.last = mentions[other].last;
    }
  }
  filler.start = sentence.tokens[filler.first].start, filler.end = sentence.tokens[filler.last].end;
}

bool is_address(TextView word) {
  const auto ends = [&](TextView end) {
    return word.size() > end.size() && word.substr(word.size() - end.size()) == end;
  };
  return word.substr(0, 4) == U"www." || word.find(U"://") != TextView::npos ||
         ((ends(U".com") || ends(U".org") || ends(U".net") || ends(U".gov") || ends(U".edu")) &&
          !unicode::among('@', word));
}

}  // namespace

Filler words_as(const Sentence& sentence, int first, int last, Kinds kinds, Name type) {
  return {first,
          last,
          sentence.tokens[first].start,
          sentence.tokens[last].end,
          type == Name::kNone ? Mention::kNominal : Mention::kName,
          type,
          kinds};
}

Filler standing_for(const Sentence& sentence, const Earlier& name, int word) {
  Filler filler = words_as(sentence, word, word, name.kinds, name.mention.type);
  filler.mention = &name.mention, filler.earlier = &name, filler.resolved = true;
  return filler;
}

std::vector<Filler> fillers_of(const Sentence& sentence, bool resolve) {
  std::vector<Filler> fillers;
  for (const Mention& mention : sentence.mentions) {
    Filler filler = words_as(sentence, mention.first, mention.last, kind_of(mention.type));
    filler.form = mention.form, filler.type = mention.type;
    filler.mention = resolve ? &mention : nullptr;
    filler.resolved = resolve && !is_value(mention.type) && is_name(mention.antecedent);
    if (mention.form == Mention::kPronoun && (!resolve || mention.type == Name::kNone)) {
      filler.kinds = kinds_of_pronoun(sentence, mention.head);
    } else if (mention.form == Mention::kNominal && !filler.resolved) {
      filler.kinds = kNoun;
      complete(sentence, fillers.size(), filler);
    }
    fillers.push_back(filler);
  }
  mend_names(sentence, fillers);
  for (int word = 0; word < static_cast<int>(sentence.tokens.size()); ++word) {
    if (is_address(sentence.text_of(word))) {
      const auto own = std::find_if(fillers.begin(), fillers.end(), [&](const Filler& filler) {
        return filler.first == word && filler.last == word;
      });
      (own == fillers.end() ? fillers.emplace_back(words_as(sentence, word, word, kNoun)) : *own)
          .kinds |= kAddress;
    }
  }
  return fillers;
}

uint64_t name_key(const Sentence& sentence, int first, int last) {
  uint64_t key = 0;
  for (int word = first; word <= last; ++word) key = with_form(key, sentence.tokens[word].form);
  return key;
}

std::string text_of(const Sentence& sentence, const Filler& filler) {
  Text text;
  for (const char32_t code : sentence.text().substr(filler.start, filler.end - filler.start)) {
    if (!unicode::is_blank(code)) {
      text += code;
    } else if (!text.empty() && text.back() != ' ') {
      text += ' ';
    }
  }
  return unicode::utf8(text);
}

Span span_of(const Sentence& sentence, const Filler& filler) {
  const std::vector<Span>& origins = sentence.cleaned.origins;
  return {sentence.offset + (origins.empty() ? filler.start : origins[filler.start].start),
          sentence.offset + (origins.empty() ? filler.end : origins[filler.end - 1].end)};
}

}  // namespace ielm::facts
