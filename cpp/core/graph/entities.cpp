#include "core/graph/entities.h"

#include <numeric>

#include "core/entities/mentions.h"
#include "core/openie/render.h"

namespace ielm::graph {
namespace {

using entities::type_of;

constexpr size_t kMostNames = 30, kConceptWords = 4, kLocalWords = 6;
constexpr float kDescriptionVote = 2.5f;

const WordSet kDefinite(U"the this that these those another each both either other");
const WordSet kIndefinite(U"a an one");
const std::pair<WordSet, const char*> kPronouns[] = {
    {WordSet(U"i me my myself"), "I"},
    {WordSet(U"we us our ourselves"), "we"},
    {WordSet(U"you your"), "you"},
    {WordSet(U"he him his himself"), "he"},
    {WordSet(U"she her herself"), "she"},
    {WordSet(U"it its itself"), "it"},
    {WordSet(U"they them their themselves"), "they"}};
const WordSet kOfPeople(U"i me my myself he him his himself she her herself");
constexpr int kLongestDefined = 12;
constexpr int kCommonPieces = 11000;  // a vocabulary is in order of frequency
const WordSet kCopulas(U"is was are were");
const WordSet kHeOrShe(U"he his she her");
const WordSet kWholes(
    U"film movie book novel album song series show play game work city town village company club "
    U"band");
const WordSet kLegalForms(U"inc inc. ltd ltd. corp corp. co. llc plc gmbh corporation");
const WordSet kOfThings(U"it its itself");
const WordSet kQuantifiers(U"many several various numerous other few such own more most certain");

float& vote(Entity& entity, Name type) { return entity.votes[static_cast<size_t>(type)]; }

// More words say more, and capitals throughout are a heading's or an acronym's.
auto fullness(const std::string& name) {
  const bool cased = std::any_of(name.begin(), name.end(), [](char c) { return c >= 'a'; });
  return std::make_pair(cased, std::count(name.begin(), name.end(), ' '));
}

std::string ascii_lower(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c;
  return text;
}

bool holds_words(const std::string& name, const std::string& part) {
  const std::string padded = ' ' + ascii_lower(name) + ' ', lower = ascii_lower(part);
  const auto holds = [&](const std::string& word) {
    return padded.find(' ' + word + ' ') != std::string::npos;
  };
  return holds(lower.substr(0, lower.find(' '))) && holds(lower.substr(lower.rfind(' ') + 1));
}

bool ends_with(const std::string& text, const std::string& end) {
  return text.size() >= end.size() && text.compare(text.size() - end.size(), end.size(), end) == 0;
}

// Whether most of a title's words, up to any comma, are in a name.
bool resembles(const std::string& name, const std::string& title) {
  int words = 0, held = 0;
  const size_t last = std::min(title.find(','), title.size());
  for (size_t start = 0, end; start < last; start = end + 1, ++words) {
    end = std::min(title.find(' ', start), last);
    held += holds_words(name, title.substr(start, end - start));
  }
  return 3 * held >= 2 * words && held;
}

bool is_ordinary(const Phrases& phrases, int phrase) {
  const NounPhrase& own = phrases.all[phrase];
  const Token& token = phrases.token(own.head);
  const Name type = phrases.type(phrase);
  const bool modifies = own.link == NounPhrase::kInside && phrases.all[own.parent].owner != phrase;
  if (own.first < own.last || !own.first || type == Name::kLoc || type == Name::kNorp ||
      token.shape != kCapitalised || token.piece_count > 1 || token.pieces[0] >= kCommonPieces ||
      modifies || own.title >= 0) {
    return false;
  }
  return own.owner >= 0 || phrases.pos(own.start) == Pos::kDet ||
         phrases.pos(own.first - 1) == Pos::kDet;
}

bool is_subject(const Phrases& phrases, const NounPhrase& phrase) {
  const Dep dep = phrases.dep(phrase.head);
  return dep == Dep::kNsubj || dep == Dep::kNsubjpass;
}

}  // namespace

Entities::Entities(const std::optional<std::string>& title) : title_(title.value_or("")) {
  if (const size_t open = title_.rfind(" ("); open != title_.npos && title_.back() == ')') {
    sense_ = title_.substr(open + 2, title_.size() - open - 3);
    title_.erase(open);
  }
}

Words range(int first, int last) {
  Words words(static_cast<size_t>(std::max(last - first + 1, 0)));
  std::iota(words.begin(), words.end(), first);
  return words;
}

Words noun_words(const Phrases& phrases, const NounPhrase& phrase, size_t most, bool names) {
  Words words{phrase.head};
  for (int word = phrase.head - 1; word >= phrase.first && words.size() < most; --word) {
    const Pos pos = phrases.pos(word);
    if (pos == Pos::kDet || pos == Pos::kPron || phrases.is(word, U",")) break;
    const bool hyphen = phrases.is_dash(word + 1) || phrases.is_dash(word);
    const bool numeric = pos == Pos::kNum || pos == Pos::kSym;
    if (numeric && !hyphen && !phrases.in_name(word)) break;
    const bool loose = (phrases.is_mark(word) && !phrases.is_dash(word)) || numeric ||
                       kQuantifiers.has(phrases.token(word));
    if ((loose && !hyphen) || (phrases.in_name(word) && !names)) continue;
    words.push_back(word);
  }
  while (words.size() > 1 &&
         (phrases.is_mark(words.back()) || phrases.pos(words.back()) == Pos::kCconj ||
          phrases.pos(words.back()) == Pos::kAdp)) {
    words.pop_back();
  }
  std::reverse(words.begin(), words.end());
  return words;
}

std::string plain_text(const Sentence& sentence, const Phrases& phrases, const Words& words,
                       bool proper) {
  std::string text;
  Text lower;
  for (size_t index = 0; index < words.size(); ++index) {
    const int word = words[index];
    const Token& token = phrases.token(word);
    if (index && (words[index - 1] != word - 1 || phrases.token(word - 1).end < token.start)) {
      text += ' ';
    }
    TextView rest = sentence.text_of(word);
    const bool inner = std::any_of(rest.begin() + 1, rest.end(), [](char32_t code) {
      return unicode::has(code, unicode::kUpper | unicode::kDigit);
    });
    const bool letter = rest.size() == 1 && phrases.pos(word) != Pos::kDet;  // "vitamin C"
    const bool kept = phrases.in_name(word) || (proper && word && phrases.pos(word) != Pos::kNoun &&
                                                phrases.pos(word) != Pos::kDet);
    if (unicode::has(rest[0], unicode::kUpper) && !inner && !letter && !kept) {
      // Latin, Greek and Cyrillic capitals lie 32 before their small letters, or right before.
      const char32_t capital = rest[0];
      const bool near = capital >= 0x100 && capital < 0x180;
      lower.assign(1, capital + (near ? 1 : 32));
      unicode::append_utf8(unicode::has(lower[0], unicode::kLower) ? lower : rest.substr(0, 1),
                           text);
      rest.remove_prefix(1);
    }
    unicode::append_utf8(rest, text);
  }
  return text;
}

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

// For a document that first speaks of its topic as "she", "the film" or "the beaver".
void Entities::adopt_title(Entity& entity, const std::string& title) {
  if (title.empty() || entity.label == "the " + ascii_lower(title)) {
    if (entity.label.rfind("the ", 0) == 0)
      entity.kind = Entity::kConcept, entity.label.erase(0, 4);
    return;
  }
  const auto votes = entity.votes;
  add_name(entity, title);
  entity.votes = votes;
}

int Entities::defined_by(const Sentence& sentence) const {
  const std::vector<Token>& tokens = sentence.tokens;
  if (title_.empty() || topic_ >= 0 || all.size() > 2) return 0;
  const auto verb =
      std::find_if(tokens.begin(), tokens.end(), [](const Token& t) { return kCopulas.has(t); });
  const auto end = std::find_if(tokens.begin(), verb, [](const Token& token) {
    return token.spelling == kOpening || token.form == form_number(U",") ||
           token.form == form_number(U"or");
  });
  int size = static_cast<int>(end - tokens.begin());
  if (verb == tokens.end() || !size || size > kLongestDefined) return 0;
  const auto capitals = std::count_if(tokens.begin() + 1, end, [](const Token& token) {
    return token.shape != kLowerCase && token.spelling == kContent;
  });
  for (const Mention& mention : sentence.mentions) {
    const bool whole =
        mention.start <= 1 && mention.last >= size - 1 - (end[-1].spelling == kQuote);
    if (whole && mention.first < size && (mention.form == Mention::kName || !capitals)) return 0;
  }
  const int quoted = size > 2 && tokens[0].spelling == kQuote;
  const std::string words = render(sentence, range(quoted, size - 1 - quoted)).text;
  const int extra =
      size - 1 - 2 * quoted - static_cast<int>(std::count(title_.begin(), title_.end(), ' '));
  return extra <= 3 && resembles(words, title_) ? size : 0;
}

std::vector<int> Entities::read(const Sentence& sentence, const Phrases& phrases, size_t number) {
  found_.assign(phrases.all.size(), -1);
  for (int phrase = 0; phrase < static_cast<int>(phrases.all.size()); ++phrase) {
    const NounPhrase& own = phrases.all[phrase];
    const bool clustered = own.mention && own.sort <= NounPhrase::kName;
    const auto known = clustered ? clusters_.find(own.mention->cluster) : clusters_.end();
    const bool again = known != clusters_.end();
    int index = again ? known->second : -1;
    const bool of_topic = clustered && own.mention->cluster == kTopicCluster;
    if (!again && of_topic) index = topic_;
    if (index < 0 && own.sort <= NounPhrase::kPronoun) {
      index = taken_up(phrases, phrase, plain_text(sentence, phrases, {own.head}));
    }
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
      add_name(entity, render(sentence, range(own.first, own.last)).text);
      vote(entity, phrases.type(phrase)) += 1;
      entity.ordinary |= is_ordinary(phrases, phrase);
      if (own.first < own.last && kLegalForms.has(phrases.token(own.last))) {
        vote(entity, entity.confirmed = Name::kOrg) += 2 * kDescriptionVote;
      }
      // A life may begin under another surname.
      const size_t given = title_.find(' ') + 1;
      const bool reborn = given && phrases.type(phrase) == Name::kPer && own.first < own.last &&
                          own.title < 0 && own.owner < 0 && focus_ < 0 && own.start <= 1 &&
                          entity.label.compare(0, given, title_, 0, given) == 0 &&
                          std::count(title_.begin(), title_.end(), ' ') <= 2;
      if (topic_ < 0 && number < 2 &&
          (reborn || (own.start == 0 && resembles(entity.label, title_)))) {
        topic_ = index;
      }
      if (own.honorific >= 0) {
        entity.addressed = render(sentence, range(own.honorific, own.last)).text;
        entity.confirmed = Name::kPer;
        if (own.first < own.last && entity.names.size() < kMostNames)
          entity.names.push_back(entity.addressed);
      }
    } else if (again && entity.kind == Entity::kName) {
      const Token& head = phrases.token(own.head);
      if (kOfPeople.has(head)) entity.confirmed = Name::kPer;
      if (entity.confirmed == Name::kNone && entity.type() != Name::kPer &&
          (kOfThings.has(head) || type_of(phrases.thing(own.head)) == entity.type())) {
        entity.confirmed = entity.type();
      }
    } else if (again && entity.indefinite) {
      entity.kind = Entity::kLocal;
    }
  }
  for (size_t phrase = 0; phrase < found_.size(); ++phrase) {
    const NounPhrase& own = phrases.all[phrase];
    if (found_[phrase] < 0 || !is_subject(phrases, own)) continue;
    if ((*this)[found_[phrase]].kind == Entity::kName) focus_ = found_[phrase];
    break;
  }
  return found_;
}

// The resolver abstains when unsure. But just after "Jaws is a film", or in an article that has
// been speaking of its topic, "it" and "the film" are that.
int Entities::taken_up(const Phrases& phrases, int phrase, const std::string& noun) const {
  const NounPhrase& own = phrases.all[phrase];
  if (focus_ < 0) return -1;
  int index = root(focus_);
  // "He" passes over a town, and "it" over a person, on its way to the topic.
  const bool he = kHeOrShe.has(phrases.token(own.head));
  if (topic() >= 0 && all[topic()].kind == Entity::kName && he != (all[index].type() == Name::kPer))
    index = topic();
  const Entity& focus = all[index];
  if (!(index == topic() || focus.described) || phrases.plural(own.head)) return -1;
  const bool person = focus.type() == Name::kPer;
  if (own.sort == NounPhrase::kPronoun) {
    const bool leads =
        is_subject(phrases, own) || (own.link == NounPhrase::kInside && own.first == 0);
    const bool first = std::none_of(found_.begin(), found_.begin() + phrase, [&](int other) {
      return other >= 0 && all[root(other)].kind != Entity::kValue && own.first > 8;
    });
    const Token& head = phrases.token(own.head);
    const bool fits = index == topic() && (person ? kHeOrShe : kOfThings).has(head);
    return leads && first && fits ? index : -1;
  }
  const bool bare = own.head == own.first + 1 && own.owner < 0 && own.same < 0 &&
                    (phrases.is(own.first, U"the") || phrases.is(own.first, U"this")) &&
                    std::none_of(
                        own.children.begin(), own.children.end(),
                        [&](int child) {
                          return phrases.all[child].link != NounPhrase::kPreposition ||
                                 phrases.is(phrases.all[child].preposition[0], U"of");
                        });
  if (!bare || person) return -1;
  const std::string name = ascii_lower(focus.label);
  const bool its_noun =
      name.substr(name.rfind(' ') + 1) == noun || (index == topic() && ends_with(sense_, noun));
  const bool alike = is_subject(phrases, own) && type_of(phrases.thing(own.head)) == focus.type() &&
                     kWholes.has(phrases.token(own.head));
  return its_noun || alike ? index : -1;
}

int Entities::first_mention(const Sentence& sentence, const Phrases& phrases, int phrase,
                            size_t number) {
  const NounPhrase& own = phrases.all[phrase];
  const auto made = [&](Entity::Kind kind, std::string label, Name type) {
    Entity entity{kind, std::move(label), number};
    vote(entity, type) = 0.5f;
    return add(std::move(entity));
  };
  const Token& head = phrases.token(own.head);
  if (own.sort == NounPhrase::kName) return made(Entity::kLocal, "", Name::kNone);
  if (own.sort == NounPhrase::kPronoun) {
    const Name type = kOfPeople.has(head) ? Name::kPer : Name::kMisc;
    for (const auto& [forms, label] : kPronouns) {
      if (forms.has(head)) return made(Entity::kLocal, label, type);
    }
    return -1;
  }
  if (own.sort != NounPhrase::kNoun) {
    const Name type = own.sort == NounPhrase::kDate ? Name::kDate : phrases.type(phrase);
    const int first = std::max(own.first, own.last - static_cast<int>(kLocalWords));
    const Name counted = own.first < own.last ? Name::kQuantity : Name::kNum;
    return made(Entity::kValue, render(sentence, range(first, own.last)).text,
                type == Name::kNone ? counted : type);
  }
  const Words words = noun_words(phrases, own, kConceptWords, true);
  std::string label = plain_text(sentence, phrases, words, phrases.thing(own.head) != Thing::kPer);
  // "The number of species" is more than a number.
  for (const int child : own.children) {
    const NounPhrase& part = phrases.all[child];
    if (part.link != NounPhrase::kPreposition || !phrases.is(part.preposition[0], U"of")) continue;
    const Words more = part.sort == NounPhrase::kNoun ? noun_words(phrases, part, 2, true)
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
    const std::string whose = pronoun ? plain_text(sentence, phrases, {phrases.all[own.owner].head})
                                      : (*this)[owner].label + "'s";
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
      (type == Name::kNone || (phrases.plural(own.head) && is_subject(phrases, own))) &&
      phrases.thing(own.head) != Thing::kTime;
  return index;
}

void Entities::describe(int entity, int description, Thing thing) {
  Entity& named = (*this)[entity];
  named.described = true;
  if (const Name type = type_of(thing); named.kind == Entity::kName && type != Name::kNone) {
    if (named.confirmed == Name::kNone) named.confirmed = type;
    vote(named, type) += kDescriptionVote;
  }
  if (description < 0 || root(description) == root(entity)) return;
  Entity& other = (*this)[description];
  if (other.kind != Entity::kName && other.kind != Entity::kValue) other.same = root(entity);
}

void Entities::name_topic() {
  if (title_.empty()) return;
  std::string name = title_;
  const std::string lower = ascii_lower(name);
  int topic = this->topic();
  const auto is_common = [&](const Entity& entity) {
    return entity.kind == Entity::kConcept && entity.same < 0 && ascii_lower(entity.label) == lower;
  };
  const auto is_called = [&](const Entity& entity) {
    return entity.same < 0 && std::count(entity.names.begin(), entity.names.end(), name);
  };
  const auto find = [&](const auto& test) {
    const auto found = std::find_if(all.begin(), all.end(), test);
    return found == all.end() ? -1 : static_cast<int>(found - all.begin());
  };
  if (topic < 0) topic = find(is_called);
  if (topic < 0) topic = find(is_common);
  if (topic < 0) {
    topic = add({Entity::kLocal, "", 0});
    add_name(all[topic], name);
    vote(all[topic], Name::kMisc) = 1;
  }
  Entity& entity = all[topic];
  entity.topic = true;
  if (entity.kind == Entity::kConcept) return;
  const size_t comma = name.find(", ");
  if (comma != std::string::npos &&
      (entity.type() == Name::kLoc || entity.label == name.substr(0, comma))) {
    entity.within = name.substr(name.rfind(", ") + 2);
    name.erase(comma);
  }
  const auto votes = entity.votes;
  add_name(entity, title_);
  add_name(entity, name);
  entity.votes = votes;
  // Other documents will call it by its title, unless that is only a part of its name.
  if (entity.type() != Name::kPer || !holds_words(entity.label, name) ||
      name.find(' ') == std::string::npos) {
    entity.label = name;
  }
  entity.sense = sense_;
  // A title gives middle names to tell its subject from another person.
  const size_t first = name.find(' '), last = name.rfind(' ');
  if (entity.type() == Name::kPer && sense_.empty() && first < last) {
    entity.sense = name.substr(first + 1, last - first - 1);
  }
}

}  // namespace ielm::graph
