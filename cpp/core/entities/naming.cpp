#include "core/entities/naming.h"

#include <numeric>

#include "core/openie/render.h"

namespace ielm::entities {
namespace {

constexpr float kCertain = 8, kLikely = 2;  // log-odds of a gender

TextView text_of(const NameUse& name) {
  return text_between(name.in, name.mention.first, name.mention.last);
}

bool has_other_gender(const Entity& entity, float feminine) {
  return feminine != 0 &&
         (entity.she * feminine < 0 || entity.feminine * feminine < -kLikely * kCertain);
}

// "In Washington" is a place, whoever has that surname.
bool is_used_as_a_place(const NameUse& name) {
  return name.mention.type == Name::kLoc && name.site.function >= Function::kOblique &&
         name.site.function != Function::kPossessor;
}

// More words say more, and capitals throughout are an acronym's or a heading's.
int fullness_of(const NameUse& name) {
  const bool cased = name.in.tokens[name.mention.last].shape != kUpperCase ||
                     name.in.tokens[name.mention.first].shape != kUpperCase;
  return 2 * static_cast<int>(name.parsed.words.size()) + cased;
}

}  // namespace

std::string label_of(const Sentence& sentence, int first, int last) {
  Words words(static_cast<size_t>(last - first + 1));
  std::iota(words.begin(), words.end(), first);
  return render(sentence, words).text;
}

NameUse::NameUse(const Sentence& sentence, Mention& name, const Site& place,
                 int64_t sentence_number)
    : in(sentence), mention(name), site(place), now(sentence_number) {
  int before = name.first - 1;
  before -= before > 0 && sentence.tokens[before].spelling == kFullStop;
  const bool titled = before >= 0 && is_capitalised(sentence.tokens[before]);
  const char gender = titled ? gender_of_title(sentence.text_of(before)) : '\0';
  if (gender) name.type = Name::kPer, name.start = std::min(name.start, before);
  parsed = parse_name(text_of(*this), kNameTypes[static_cast<int>(name.type)]);
  if (gender) parsed.gender = gender;
  if (parsed.gender) feminine = parsed.gender == 'f' ? kCertain : -kCertain;
  for (int word = name.first; word <= name.last; ++word) {
    spelling = spelling * 0x9e3779b97f4a7c15 + static_cast<uint64_t>(sentence.tokens[word].form);
  }
}

std::vector<EntityPointer> Naming::look_up(const ProperName& parsed, const NameUse& name) const {
  std::vector<EntityPointer> found;
  for (const int cluster : directory_.find(parsed)) {
    const EntityPointer& entity = by_cluster_.at(cluster);
    // Two letters fit too many names, and "Korvex Labs is part of Korvex" names two things.
    const bool chance = parsed.letters.size() == 2 && entity->type != name.mention.type;
    const bool beside = !parsed.person() && parsed.letters.empty() && !entity->mentions &&
                        entity->fullness / 2 > static_cast<int>(parsed.words.size());
    // "His grandfather Jon Holt" is not the Jon Arne Holt that has been named.
    const bool relative = parsed.person() && !parsed.lone() &&
                          name.site.article == Article::kOwner &&
                          entity->fullness / 2 > static_cast<int>(parsed.words.size());
    if (!chance && !beside && !relative && !has_other_gender(*entity, name.feminine))
      found.push_back(entity);
  }
  // Of a brother and a sister, "Ms. Holt" is the one whose name is the more feminine.
  const auto less_fit = [&](const EntityPointer& one, const EntityPointer& other) {
    return (other->feminine - one->feminine) * name.feminine > kCertain;
  };
  if (name.feminine != 0 && found.size() == 2) {
    if (less_fit(found[0], found[1])) return {found[1]};
    if (less_fit(found[1], found[0])) return {found[0]};
  }
  return found;
}

// A headline gives the surname, and the text under it the full name.
EntityPointer Naming::from_headline(const NameUse& name) const {
  if (name.parsed.words.size() < 2 || name.site.article == Article::kOwner) return nullptr;
  const int word = name.parsed.person() ? name.mention.last : name.mention.first;
  const EntityPointer& entity = memory_.called(name.in.tokens[word].form)[0];
  const bool fits =
      entity && entity->newcomer && entity->fullness / 2 == 1 &&
      (name.parsed.person() || (entity->type == Name::kOrg && name.parsed.kind == "ORG"));
  return fits && entity->type != Name::kLoc ? entity : nullptr;
}

// "Ada Lind was born in Oslo", in an article on Ada Holt.
bool Naming::is_birth_name_of_topic(const NameUse& name) const {
  const int verb = name.site.verb;
  return memory_.topic->type == Name::kPer && name.parsed.person() && !name.parsed.lone() &&
         name.site.is_subject() && !name.site.depth && verb >= 0 &&
         name.in.tokens[verb].form == form_number(U"born") &&
         title_.has_another_surname(name.parsed);
}

std::vector<EntityPointer> Naming::find(NameUse& name) const {
  const Name type = name.mention.type;
  std::vector<EntityPointer> found = look_up(name.parsed, name);
  const EntityPointer& topic = memory_.topic;
  const bool leads = name.site.is_subject() || name.site.function == Function::kPossessor;
  const bool opening = !topic->mentions && name.now <= kOpeningSentences && leads;
  // In "Born to Ada Holt, Holt grew up in Oslo", the mother does not take the surname.
  const bool spoken_of = opening && name.parsed.lone() && !found.empty() && !found[0]->led;
  if (type == Name::kNorp || (!found.empty() && !spoken_of)) return found;
  // Once the topic has been named, the directory has all its names.
  if (!topic->named && title_.is_named_by(name.parsed, opening) &&
      name.feminine * title_.feminine > -kLikely * kCertain) {
    return {topic};
  }
  if (!found.empty()) return found;
  if (is_birth_name_of_topic(name)) return {topic};
  if (EntityPointer entity = from_headline(name)) return {std::move(entity)};
  // The model sees one sentence, in which a bare name's type is a guess.
  if (!has_word(name.in.tokens[name.mention.last].form)) return found;
  const auto known = by_spelling_.find(name.spelling);
  if (known != by_spelling_.end() && !has_other_gender(*known->second, name.feminine) &&
      known->second->type != type &&
      !(known->second->type == Name::kPer && is_used_as_a_place(name))) {
    found.push_back(known->second);
  } else if (name.mention.first == name.mention.last && name.site.article == Article::kThe) {
    // "The Senate" and "the Hornets" keep only the head of their names.
    const int32_t form = name.in.tokens[name.mention.last].form;
    for (const EntityPointer& entity : memory_.called(form)) {
      const bool fits = entity && entity->type == type && entity->use_of(form) == Entity::kInName;
      if (fits && entity->mentions && type == Name::kOrg) found.push_back(entity);
    }
  } else if (!is_used_as_a_place(name) && name.site.article != Article::kThe) {
    if (type != Name::kPer) found = look_up(parse_name(text_of(name), "PER"), name);
    if (found.empty() && type != Name::kOrg && type != Name::kLoc && !name.feminine) {
      found = look_up(parse_name(text_of(name), "ORG"), name);
    }
  }
  return found;
}

bool Naming::is_alias(const NameUse& name, const Mention& before) {
  const std::vector<Token>& tokens = name.in.tokens;
  const int open = before.last + 1, gap = name.mention.first - open;
  if (gap < 1 || gap > 3 || tokens[open].spelling != kOpening ||
      name.mention.last + 1 == static_cast<int>(tokens.size())) {
    return false;
  }
  const int after = tokens[name.mention.last + 1].spelling;
  if (after == kQuote) return tokens[name.mention.first - 1].spelling == kQuote;
  const std::string& letters = name.parsed.letters;
  if (gap > 1 || letters.empty() || (after != kClosing && after != kSeparator)) return false;
  Text key;
  unicode::fold(text_between(name.in, before.first, before.last), key);
  auto next = letters.begin();
  for (const char letter : unicode::utf8(key)) next += next != letters.end() && *next == letter;
  return next == letters.end() && before.first < before.last && before.type != Name::kPer;
}

void Naming::set_label(const NameUse& name, Entity& entity) const {
  const Mention& own = name.mention;
  entity.label = label_of(name.in, own.first, own.last);
  entity.span = {name.in.span_of(own.first).start, name.in.span_of(own.last).end};
  entity.fullness = fullness_of(name);
  if (std::abs(entity.feminine) < kCertain) entity.feminine = name.in.words[own.first].feminine;
  if (entity.cluster == kTopicCluster && name.parsed.lone() && title_.proper) {
    const int words = static_cast<int>(title_.name("PER").words.size());
    if (words > 1) entity.label = title_.text, entity.fullness = 2 * words + 1;
    if (words > 1 && title_.type == Name::kPer) entity.feminine = title_.feminine;
  }
}

void Naming::add(const NameUse& name, const EntityPointer& pointer) {
  Entity& entity = *pointer;
  Mention& own = name.mention;
  const std::vector<Token>& tokens = name.in.tokens;
  const bool first = !entity.named, fuller = first || fullness_of(name) > entity.fullness;
  if (first || (fuller && entity.newcomer)) {
    entity.type = own.type, entity.kind = thing_of(own.type), entity.named = true;
    entity.plural = name.in.words[own.head].plural && own.type != Name::kPer;
    entity.in_title = title_.has_word(tokens[own.last].form);
    by_cluster_.emplace(entity.cluster, pointer);
  }
  entity.newcomer = first && name.now == 1 && tokens.back().spelling == kContent;
  if (fuller) set_label(name, entity);
  if (name.feminine != 0) entity.feminine = entity.she = name.feminine;
  entity.shortened |=
      name.parsed.words.size() == 1 && (entity.fullness / 2 > 1 || name.parsed.lone());
  if (own.type == Name::kPer && entity.fullness / 2 == 1 && entity.described == Thing::kOther &&
      entity.kind != Thing::kPer) {
    entity.described = Thing::kPer;
  } else if (!fuller && entity.fullness / 2 > 1 && name.parsed.words.size() == 1) {
    own.type = entity.type;  // a full name shows its type better than one word of it does
  }
  if (by_spelling_[name.spelling] == pointer && name.feminine == 0) return;
  by_spelling_[name.spelling] = pointer;
  // A surname alone adds nothing to the full name, and would only hide a namesake.
  if (fuller || !name.parsed.lone()) directory_.add(name.parsed, entity.cluster);
  if (first && entity.cluster == kTopicCluster && title_.proper) {
    ProperName titled = title_.name(name.parsed.kind);
    directory_.add(titled, entity.cluster);
    // Of two surnames, the first may stand alone: "Ruiz" for "Ana Ruiz Vega".
    if (titled.person() && titled.words.size() == 3 && titled.words[1].size() > 3) {
      titled.words.pop_back();
      directory_.add(titled, entity.cluster);
    }
  }
  // "The university" may stand for the University of Oslo, but no "hill" for Ada Hill.
  int head = own.first;
  while (head < own.last && tokens[head + 1].shape != kLowerCase) ++head;
  for (int word = own.first; word <= own.last; ++word) {
    const bool tells = word == head && own.type != Name::kPer && own.type != Name::kWork;
    if (tokens[word].shape == kLowerCase) continue;
    memory_.call(pointer, tokens[word].form, tells ? Entity::kInName : Entity::kModifier);
  }
}

}  // namespace ielm::entities
