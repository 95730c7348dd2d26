// A document's topic: which entity its title names, and which later mentions take that up.
#include "core/graph/entities.h"

namespace ielm::graph {
namespace {

using entities::Pronoun, entities::type_of;

constexpr int kLongestDefined = 12;
const WordSet kCopulas(U"is was are were");
const WordSet kWholes(
    U"film movie book novel album song single series show play game work city town village "
    U"community municipality company firm organization organisation group club band");
constexpr float kLikely = 0.35f;

bool holds_words(const std::string& name, const std::string& part) {
  const std::string padded = ' ' + ascii_lower(name) + ' ', lower = ascii_lower(part);
  const auto holds = [&](const std::string& word) {
    return padded.find(' ' + word + ' ') != std::string::npos;
  };
  return holds(lower.substr(0, lower.find(' '))) && holds(lower.substr(lower.rfind(' ') + 1));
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

}  // namespace

Entities::Entities(const std::optional<std::string>& title) : title_(title.value_or("")) {
  all.reserve(128);
  if (const size_t open = title_.rfind(" ("); open != title_.npos && title_.back() == ')') {
    sense_ = title_.substr(open + 2, title_.size() - open - 3);
    title_.erase(open);
  }
}

int Entities::present_topic() const {
  if (focus_ < 0 || topic() < 0) return -1;
  const bool maker = all[root(focus_)].type() == Name::kPer && all[topic()].type() == Name::kWork;
  return root(focus_) == topic() || maker ? topic() : -1;
}

bool Entities::opens(const Phrases& phrases, int phrase, const std::string& name) const {
  const NounPhrase& own = phrases.all[phrase];
  // A life may begin under another surname.
  const size_t given = title_.find(' ') + 1;
  const bool reborn = given && phrases.type(phrase) == Name::kPer && own.first < own.last &&
                      own.title < 0 && own.owner < 0 && focus_ < 0 && own.start <= 1 &&
                      name.compare(0, given, title_, 0, given) == 0 &&
                      std::count(title_.begin(), title_.end(), ' ') <= 2;
  return reborn || (own.start == 0 && resembles(name, title_));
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
  const std::string words = text_of(sentence, quoted, size - 1 - quoted);
  const int extra =
      size - 1 - 2 * quoted - static_cast<int>(std::count(title_.begin(), title_.end(), ' '));
  return extra <= 3 && resembles(words, title_) ? size : 0;
}

// The resolver abstains when unsure. But just after "Jaws is a film", or in an article that has
// been speaking of its topic, "it" and "the film" are that.
int Entities::taken_up(const Sentence& sentence, const Phrases& phrases, int phrase) const {
  const NounPhrase& own = phrases.all[phrase];
  if (focus_ < 0 || own.sort > NounPhrase::kName) return -1;
  if (own.sort == NounPhrase::kPronoun) return taken_up_by_pronoun(phrases, phrase);
  if (own.sort == NounPhrase::kName)
    return shortens_topic(sentence, phrases, phrase) ? topic() : -1;
  const auto restricts = [&](int child) {
    const NounPhrase& other = phrases.all[child];
    return other.link != NounPhrase::kPreposition || phrases.is(other.preposition[0], U"of");
  };
  const bool bare =
      (own.head == own.first + 1 || (phrases.is(own.first, U"this") && phrases.is_subject(own))) &&
      own.owner < 0 && own.same < 0 &&
      (phrases.is(own.first, U"the") || phrases.is(own.first, U"this")) &&
      std::none_of(own.children.begin(), own.children.end(), restricts);
  if (!bare) return -1;
  const std::string noun = plain_text(sentence, phrases, {own.head});
  const auto is_called = [&](int index) {
    const Entity& entity = all[index];
    if (entity.kind != Entity::kName || entity.type() == Name::kPer) return false;
    const std::string name = ascii_lower(entity.label);
    if (index != topic()) return entity.described && ends_with(' ' + name, ' ' + noun);
    return ends_with(' ' + name, ' ' + noun) || name.rfind(noun + ' ', 0) == 0 ||
           ends_with(sense_, noun);
  };
  const int focus = root(focus_);
  if (is_called(focus)) return focus;
  if (topic() >= 0 && is_called(topic())) return topic();
  // "The film" passes over a person on its way to the topic.
  const int index = topic() >= 0 && all[focus].type() == Name::kPer ? topic() : focus;
  const bool alike = (index == topic() || all[index].described) && phrases.is_subject(own) &&
                     all[index].kind == Entity::kName && kWholes.has(phrases.token(own.head)) &&
                     type_of(phrases.thing(own.head)) == all[index].type();
  return alike ? index : -1;
}

int Entities::taken_up_by_pronoun(const Phrases& phrases, int phrase) const {
  const NounPhrase& own = phrases.all[phrase];
  const auto [family, form] = phrases.pronoun(own.head);
  if (topic() < 0 || !own.mention || family > Pronoun::kThey || form == Pronoun::kReflexive)
    return -1;
  const bool person = all[topic()].kind == Entity::kName && all[topic()].type() == Name::kPer;
  if (person != (family <= Pronoun::kShe)) return -1;
  // Where the resolver leans to the topic too, that is enough.
  if (const auto likely = clusters_.find(own.mention->likely); likely != clusters_.end()) {
    const int guess = root(likely->second);
    if (guess == topic() && own.mention->confidence > kLikely) return guess;
    if (guess != topic() && all[guess].kind == Entity::kName && person) return -1;
  }
  const bool leads = phrases.is_subject(own) || (own.link == NounPhrase::kInside && own.first == 0);
  const bool first = std::none_of(found_.begin(), found_.begin() + phrase, [&](int other) {
    return other >= 0 && all[root(other)].kind != Entity::kValue && own.first > 8;
  });
  // "He" passes over a town, and "it" over a person, on its way to the topic.
  const int focus = root(focus_);
  const bool in_view = focus == topic() || person != (all[focus].type() == Name::kPer);
  return leads && first && in_view && family != Pronoun::kThey ? topic() : -1;
}

// "The Amazon" of "Amazon River" and "the Front" of "National Front", as a sentence's subject.
bool Entities::shortens_topic(const Sentence& sentence, const Phrases& phrases, int phrase) const {
  const NounPhrase& own = phrases.all[phrase];
  const bool article = own.first && phrases.is(own.first - 1, U"the");
  if (topic() < 0 || all[topic()].type() == Name::kPer || own.title >= 0 || !own.children.empty() ||
      !phrases.is_subject(own) || phrases.type(phrase) == Name::kNorp || !article) {
    return false;
  }
  const std::string name = text_of(sentence, own.first, own.last);
  // "The Netherlands" is not the "History of the Netherlands".
  const bool whose = ends_with(title_, " of " + name) || ends_with(title_, " of the " + name);
  return title_.rfind(name + ' ', 0) == 0 || (ends_with(title_, ' ' + name) && !whose);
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
    all[topic].vote(Name::kMisc) = 1;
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
