#include "core/graph/entities.h"

#include "core/entities/mentions.h"
#include "core/entities/names.h"

namespace ielm::graph {
namespace {

using entities::Pronoun, entities::type_of;

constexpr size_t kMostNames = 30, kConceptWords = 4, kLocalWords = 6;
constexpr float kDescriptionVote = 2.5f;

const WordSet kDefinite(U"the this that these those another each both either other");
const WordSet kIndefinite(U"a an one");

// More words say more, and capitals throughout are a heading's or an acronym's.
auto fullness(const std::string& name) {
  const bool cased = std::any_of(name.begin(), name.end(), [](char c) { return c >= 'a'; });
  return std::make_pair(cased, std::count(name.begin(), name.end(), ' '));
}

bool is_ordinary(const Phrases& phrases, int phrase) {
  const NounPhrase& own = phrases.all[phrase];
  const Token& token = phrases.token(own.head);
  const Name type = phrases.type(phrase);
  const bool modifies = own.link == NounPhrase::kInside && phrases.all[own.parent].owner != phrase;
  if (own.first < own.last || !own.first || type == Name::kLoc || type == Name::kNorp ||
      token.shape != kCapitalised || !entities::is_common_word(token) || modifies ||
      own.title >= 0) {
    return false;
  }
  return own.owner >= 0 || phrases.pos(own.start) == Pos::kDet ||
         phrases.pos(own.first - 1) == Pos::kDet;
}

}  // namespace

Name Entity::type() const {
  return static_cast<Name>(std::max_element(votes.begin(), votes.end()) - votes.begin());
}

int Entities::add(Entity entity) {
  all.push_back(std::move(entity));
  return static_cast<int>(all.size()) - 1;
}

int Entities::root(int entity) const {
  while (all[entity].same >= 0) entity = all[entity].same;
  return entity;
}

void Entities::add_name(Entity& entity, const std::string& name) {
  if (entity.kind != Entity::kName) entity.votes = {};
  if (entity.kind != Entity::kName || fullness(name) > fullness(entity.label)) entity.label = name;
  entity.kind = Entity::kName;
  std::vector<std::string>& names = entity.names;
  if (names.size() < kMostNames && !std::count(names.begin(), names.end(), name)) {
    names.push_back(name);
  }
}

void Entities::note_name(const Sentence& sentence, const Phrases& phrases, int phrase,
                         Entity& entity) {
  const NounPhrase& own = phrases.all[phrase];
  const Name type = phrases.type(phrase);
  add_name(entity, text_of(sentence, own.first, own.last));
  entity.vote(type) += 1;
  entity.ordinary |= is_ordinary(phrases, phrase);
  // A place may be a spa, and "Sa" a surname.
  const TextView last = sentence.text_of(own.last);
  if (own.first < own.last && type != Name::kLoc && type != Name::kWork &&
      (last.size() > 2 || phrases.token(own.last).shape == kUpperCase) &&
      entities::is_legal_form(last)) {
    entity.vote(entity.confirmed = Name::kOrg) += 2 * kDescriptionVote;
  }
  // "King Olav V"
  const int office = own.first - 1;
  if (own.title >= 0 && phrases.all[own.title].head == office && own.first < own.last &&
      phrases.token(office).shape == kCapitalised && entity.names.size() < kMostNames &&
      phrases.all[own.title].start == office) {
    entity.names.push_back(text_of(sentence, office, own.last));
  }
  if (own.honorific < 0) return;
  entity.addressed = text_of(sentence, own.honorific, own.last);
  entity.confirmed = Name::kPer;
  if (own.first < own.last && entity.names.size() < kMostNames)
    entity.names.push_back(entity.addressed);
}

const std::vector<int>& Entities::read(const Sentence& sentence, const Phrases& phrases,
                                       size_t number) {
  sentence_ = number;
  found_.assign(phrases.all.size(), -1);
  for (int phrase = 0; phrase < static_cast<int>(phrases.all.size()); ++phrase) {
    const NounPhrase& own = phrases.all[phrase];
    const bool clustered = own.mention && own.sort <= NounPhrase::kName;
    const auto known = clustered ? clusters_.find(own.mention->cluster) : clusters_.end();
    const bool again = known != clusters_.end();
    int index = again ? known->second : -1;
    const bool of_topic = clustered && own.mention->cluster == kTopicCluster;
    if (!again && of_topic) index = topic_;
    if (index < 0) index = taken_up(sentence, phrases, phrase);
    if (index < 0) index = first_mention(sentence, phrases, phrase, number);
    if ((found_[phrase] = index) < 0) continue;
    if (of_topic && topic_ < 0) topic_ = index;
    if (clustered) clusters_.emplace(own.mention->cluster, index);
    Entity& entity = (*this)[index];
    ++entity.mentions;
    if (!again && of_topic && entity.kind == Entity::kLocal && own.sort != NounPhrase::kName) {
      adopt_title(entity, own.mention->antecedent);
    }
    if (own.sort == NounPhrase::kName) {
      note_name(sentence, phrases, phrase, entity);
      if (topic_ < 0 && number < 2 && opens(phrases, phrase, entity.label)) topic_ = index;
    } else if (again && entity.kind == Entity::kName) {
      const Pronoun pronoun = phrases.pronoun(own.head);
      if (pronoun.is_of_a_person()) entity.confirmed = Name::kPer;
      if (entity.confirmed == Name::kNone && entity.type() != Name::kPer &&
          (pronoun.family == Pronoun::kIt || type_of(phrases.thing(own.head)) == entity.type())) {
        entity.confirmed = entity.type();
      }
    } else if (again && entity.indefinite) {
      entity.kind = Entity::kLocal;
    }
  }
  for (size_t phrase = 0; phrase < found_.size(); ++phrase) {
    const NounPhrase& own = phrases.all[phrase];
    if (found_[phrase] < 0 || !phrases.is_subject(own)) continue;
    if ((*this)[found_[phrase]].kind == Entity::kName || root(found_[phrase]) == topic())
      focus_ = found_[phrase];
    break;
  }
  return found_;
}

int Entities::first_mention(const Sentence& sentence, const Phrases& phrases, int phrase,
                            size_t number) {
  const NounPhrase& own = phrases.all[phrase];
  const auto made = [&](Entity::Kind kind, std::string label, Name type) {
    Entity entity{kind, std::move(label), number};
    entity.vote(type) = 0.5f;
    return add(std::move(entity));
  };
  if (own.sort == NounPhrase::kName) return made(Entity::kLocal, "", Name::kNone);
  if (own.sort == NounPhrase::kPronoun) {
    const Pronoun pronoun = phrases.pronoun(own.head);
    if (pronoun.family == Pronoun::kFamilies) return -1;
    return made(Entity::kLocal, entities::kPronounFamilies[pronoun.family],
                pronoun.is_of_a_person() ? Name::kPer : Name::kMisc);
  }
  if (own.sort != NounPhrase::kNoun) {
    const Name type = own.sort == NounPhrase::kDate ? Name::kDate : phrases.type(phrase);
    const int first = std::max(own.first, own.last - static_cast<int>(kLocalWords));
    const Name counted = own.first < own.last ? Name::kQuantity : Name::kNum;
    return made(Entity::kValue, text_of(sentence, first, own.last),
                type == Name::kNone ? counted : type);
  }
  const Few words = noun_words(phrases, own, kConceptWords, true);
  std::string label = plain_text(sentence, phrases, words, phrases.thing(own.head) != Thing::kPer);
  // "The number of species" is more than a number.
  for (const int child : own.children) {
    const NounPhrase& part = phrases.all[child];
    if (part.link != NounPhrase::kPreposition || !phrases.is(part.preposition[0], U"of")) continue;
    const Few more = part.sort == NounPhrase::kNoun ? noun_words(phrases, part, 2, true)
                                                    : range(part.first, part.last);
    if (words.size() + more.size() + 1 < kLocalWords && own.owner < 0) {
      label += " of " + plain_text(sentence, phrases, more, true);
    }
    break;
  }
  const Name type = type_of(phrases.thing(own.head)),
             or_any = type == Name::kNone ? Name::kMisc : type;
  // What belongs to a named thing is one thing throughout the document.
  int owner = own.owner >= 0 ? found_[own.owner] : -1;
  const bool pronoun = owner >= 0 && (*this)[owner].kind != Entity::kName &&
                       phrases.all[own.owner].sort == NounPhrase::kPronoun;
  if (owner >= 0) {
    const bool bare =
        phrases.plural(phrases.all[own.owner].head) && ends_with((*this)[owner].label, "s");
    const std::string whose = pronoun ? plain_text(sentence, phrases, {phrases.all[own.owner].head})
                                      : (*this)[owner].label + (bare ? "'" : "'s");
    const bool brief =
        static_cast<size_t>(std::count(whose.begin(), whose.end(), ' ')) + words.size() <
        kLocalWords;
    const auto [place, fresh] = owned_.try_emplace(std::to_string(root(owner)) + ' ' + label, 0);
    if (fresh) place->second = made(Entity::kLocal, (brief ? whose : "the") + ' ' + label, or_any);
    return place->second;
  }
  // "The immune system" is the same everywhere, and "the film" or "the new mayor" is not.
  const bool definite = kDefinite.has(phrases.token(own.first)) && own.first < own.head;
  const bool term = words.size() > 1 && type == Name::kNone && phrases.is(own.first, U"the") &&
                    phrases.pos(words.end()[-2]) == Pos::kNoun;
  if (definite && !term) {
    return made(Entity::kLocal, plain_text(sentence, phrases, {own.first}) + ' ' + label, or_any);
  }
  const int index = made(Entity::kConcept, std::move(label), or_any);
  all[index].indefinite = kIndefinite.has(phrases.token(own.first));
  // In "she made films" they are some films, and in "films cost money" they are the kind.
  all[index].generic =
      !all[index].indefinite &&
      (type == Name::kNone || (phrases.plural(own.head) && phrases.is_subject(own))) &&
      phrases.thing(own.head) != Thing::kTime;
  return index;
}

void Entities::unite(int entity, int other) {
  Entity &kept = (*this)[entity], &joined = (*this)[other];
  if (&kept == &joined) return;
  kept.names.insert(kept.names.end(), joined.names.begin(), joined.names.end());
  kept.mentions += joined.mentions;
  if (topic_ < 0 && is_title(other)) topic_ = entity;
  joined.same = root(entity);
}

void Entities::describe(int entity, int description, Thing thing) {
  Entity& named = (*this)[entity];
  named.described = true;
  if (const Name type = type_of(thing); named.kind == Entity::kName && type != Name::kNone) {
    if (named.confirmed == Name::kNone) named.confirmed = type;
    named.vote(type) += kDescriptionVote;
  }
  if (description < 0 || root(description) == root(entity)) return;
  Entity& other = (*this)[description];
  if (other.kind != Entity::kName && other.kind != Entity::kValue) other.same = root(entity);
}

}  // namespace ielm::graph
