#include "core/entities/resolver.h"

#include <cmath>

namespace ielm::entities {
namespace {

constexpr int kLongestList = 20;  // words

Wording wording_of(const Mention& mention, Article article) {
  if (mention.form == Mention::kPronoun) return Wording::kPronoun;
  if (mention.form == Mention::kName) {
    return mention.first < mention.last ? Wording::kFullName : Wording::kOneWordName;
  }
  if (article == Article::kThe || article == Article::kThis) return Wording::kDefinite;
  if (article == Article::kOwner) return Wording::kOwned;
  return article == Article::kIndefinite ? Wording::kIndefinite : Wording::kBare;
}

}  // namespace

Resolver::Resolver(std::shared_ptr<const Ranker> ranker, const Sentence* title)
    : ranker_(std::move(ranker)), title_(title) {
  if (title_.noun()) memory_.topic->note(title_.noun(), Entity::kDescription);
}

void Resolver::read(Sentence& sentence, Trace* trace) {
  if (sentence.tokens.empty()) return;
  sentence_ = &sentence, trace_ = trace;
  memory_.start_sentence(++now_);
  speakers_[1] = {};
  std::vector<Mention> names = find_names(sentence);
  title_.mark(sentence, !memory_.topic->mentions && now_ <= kOpeningSentences, names);
  set_mentions(sentence, std::move(names));
  syntax_.read(sentence);
  const int count = static_cast<int>(sentence.mentions.size());
  entities_.assign(sentence.mentions.size(), nullptr);
  // Names go first, since a pronoun or a description may come before its name.
  for (int index = 0; index < count; ++index) {
    const Mention& own = mention(index);
    if (own.form == Mention::kName && !is_value(own.type)) identify_name(index);
    if (own.form == Mention::kNominal) identify_untagged_name(index);
  }
  for (int index = 0; index < count; ++index) {
    const Mention& own = mention(index);
    const Site& site = syntax_[index];
    if (own.form == Mention::kPronoun) read_pronoun(index);
    if (own.form == Mention::kNominal) read_nominal(index);
    if (const EntityPointer& entity = entities_[index]; entity && own.describes < 0) {
      if (own.form == Mention::kName && own.start < own.first) {
        note_noun(entity, own.start, own.first - 1, Entity::kDescription);
      }
      memory_.mention(entity, occurrence(index));
      if (!opened_ && Entity::prominence_of(site) == 5) opened_ = entity->opens = true;
    }
    if (site.listed_after >= 0 && syntax_[site.listed_after].list_end == index) {
      read_list(site.listed_after, index);
    }
  }
  for (int index = 0; index < count; ++index) finish(index);
  position_ += static_cast<int64_t>(sentence.tokens.size());
}

Occurrence Resolver::occurrence(int index) const {
  const Site& site = syntax_[index];
  return {now_, position_ + mention(index).head, index, wording_of(mention(index), site.article),
          site, mention(index).confidence};
}

void Resolver::propose(const EntityPointer& entity) {
  const auto same = [&](const Candidate& candidate) { return candidate.entity == entity; };
  if (std::none_of(candidates_.begin(), candidates_.end(), same)) candidates_.push_back({entity});
}

Resolver::Decision Resolver::decide(const Anaphor& anaphor) {
  if (candidates_.empty()) return {};
  const auto later = [](const Candidate& one, const Candidate& other) {
    return std::make_pair(one.entity->last.position, one.entity->cluster) >
           std::make_pair(other.entity->last.position, other.entity->cluster);
  };
  std::sort(candidates_.begin(), candidates_.end(), later);
  describe(anaphor, candidates_);
  Mention& own = mention(anaphor.at.mention);
  const Candidate* best = nullptr;
  float top = 0, total = 1;
  for (const Candidate& candidate : candidates_) {
    const float odds =
        std::exp(std::min(ranker_->score(anaphor.question, candidate.features), 40.0f));
    if (!best || odds > top) best = &candidate, top = odds;
    total += odds;
    if (!trace_) continue;
    const Entity& entity = *candidate.entity;
    trace_->candidates.push_back({0, sentence_->span_of(own.first).start,
                                  sentence_->span_of(own.last).end, anaphor.question,
                                  entity.cluster, entity.span.start, entity.span.end});
    trace_->features.push_back(candidate.features);
  }
  const bool sure = top / total >= ranker_->threshold(anaphor.question);
  if (!sure && top < 1) return {};
  own.confidence = top / total;
  return {best->entity, sure};
}

// A biography calls its subject by one word of the name, and the rest of the family by more. But
// before it has done so, that word may go on about a parent.
bool Resolver::is_short_for_topic(const NameUse& name,
                                  const std::vector<EntityPointer>& bearers) const {
  const EntityPointer& topic = memory_.topic;
  const auto dwelt_on = [&](const EntityPointer& other) {
    return other != topic && other->subjects && other->last.sentence > topic->last.sentence;
  };
  return name.parsed.lone() && name.feminine == 0 &&
         std::count(bearers.begin(), bearers.end(), topic) &&
         title_.has_word(name.in.tokens[name.mention.last].form) &&
         (topic->shortened || std::none_of(bearers.begin(), bearers.end(), dwelt_on));
}

void Resolver::identify_name(int index) {
  NameUse name(*sentence_, mention(index), syntax_[index], now_);
  EntityPointer& entity = entities_[index];
  if (index && entities_[index - 1] && Naming::is_alias(name, mention(index - 1))) {
    entity = entities_[index - 1];
    memory_.call(entity, sentence_->tokens[name.mention.head].form, Entity::kDescription);
    return naming_.add(name, entity);
  }
  const std::vector<EntityPointer> found = naming_.find(name);
  // "His son Jon" is as a rule not the Jon that has been named.
  const bool doubtful = name.parsed.lone() && name.site.article == Article::kOwner;
  if (found.size() > 1 && !doubtful && is_short_for_topic(name, found)) {
    entity = memory_.topic;
  } else if (found.size() == 1 && !(doubtful && found[0]->fullness / 2 > 1)) {
    entity = found[0];
  } else {
    candidates_.clear();
    for (const EntityPointer& one : found) candidates_.push_back({one});
    const Decision decision =
        decide({*sentence_, syntax_, occurrence(index), kSharedName, {}, 0, name.feminine});
    // Being the subject is not enough: the text must have dwelt on one of the namesakes.
    const auto equal = [&](const EntityPointer& other) {
      return other != decision.best && other->mentions >= decision.best->mentions;
    };
    if (decision.sure && (decision.best == memory_.topic || decision.best->shortened ||
                          std::none_of(found.begin(), found.end(), equal))) {
      entity = decision.best;
    }
  }
  if (!entity) entity = memory_.new_entity();
  naming_.add(name, entity);
}

// A proper noun without a name's tag is a name if the document has had it as one.
void Resolver::identify_untagged_name(int index) {
  Mention& own = mention(index);
  const Token& token = sentence_->tokens[own.head];
  const bool proper = sentence_->words[own.head].pos == Pos::kPropn && is_capitalised(token);
  const bool alone = own.first == own.head ||
                     (own.first + 1 == own.head && gender_of_title(sentence_->text_of(own.first)));
  if (!proper || !alone || !naming_.has_word(token.form)) return;
  Mention guess{own.head, own.head, own.head, Mention::kName, Name::kMisc, own.first};
  NameUse name(*sentence_, guess, syntax_[index], now_);
  const std::vector<EntityPointer> found = naming_.find(name);
  if (found.size() != 1) return;
  naming_.add(name, entities_[index] = found[0]);
  own = std::move(guess);
  own.type = found[0]->type;
}

// A passage from the middle of an article may start with "He", "It" or "The film". `family` is
// kFamilies for a nominal.
EntityPointer Resolver::unmentioned_topic(int index, Pronoun::Family family) {
  Entity& topic = *memory_.topic;
  const Site& site = syntax_[index];
  const Mention& own = mention(index);
  const bool prominent = site.is_subject() || site.function == Function::kPossessor;
  const bool stated = sentence_->tokens[own.head].form == title_.noun();
  if (topic.mentions || topic.named || !title_.proper || !(prominent || stated) || site.quoted)
    return nullptr;
  const bool named = title_.type != Name::kNone || title_.noun();
  bool fits = false;
  if (family <= Pronoun::kShe) {
    fits = title_.type == Name::kPer && title_.feminine * (family == Pronoun::kShe ? 1 : -1) > -1;
  } else if (family == Pronoun::kIt) {
    fits = named && title_.type != Name::kPer && now_ == 1 && !syntax_.anticipates_a_clause(index);
  } else if (own.form == Mention::kNominal && own.first + 1 == own.head) {
    const int32_t noun = sentence_->tokens[own.head].form;
    const bool modified =
        syntax_.has_child(own.head, Dep::kPrep) || sentence_->words[own.head].plural;
    const bool spelled = title_.has_word(noun) && title_.text.find(' ') != std::string::npos;
    fits = (named || spelled) && !modified && (stated || now_ <= kOpeningSentences) &&
           (stated || spelled || (own.type == title_.type && own.type != Name::kPer));
  }
  if (!fits) return nullptr;
  topic.label = title_.text, topic.feminine = title_.feminine;
  topic.type = title_.type == Name::kNone ? Name::kMisc : title_.type;
  topic.kind = thing_of(topic.type);
  return memory_.topic;
}

// "Ada and Jon" is a thing that "they" can stand for, though no one mention is of it.
void Resolver::read_list(int first, int last) {
  const int from = mention(first).start, to = mention(last).last;
  if (to - from > kLongestList || from > to || !entities_[first] || mention(first).describes >= 0)
    return;
  const EntityPointer list = memory_.new_entity();
  list->list = list->plural = true;
  list->kind = entities_[first]->kind;
  list->label = label_of(*sentence_, from, to);
  list->span = {sentence_->span_of(from).start, sentence_->span_of(to).end};
  Occurrence at = occurrence(first);
  at.position = position_ + to, at.wording = Wording::kList;
  memory_.mention(list, at);
}

void Resolver::finish(int index) {
  Mention& own = mention(index);
  const EntityPointer& entity = entities_[index];
  if (!entity || entity->mentions < 2 || own.cluster >= 0) own.confidence = 1;
  if (own.cluster >= 0) return;
  own.cluster = entity ? entity->cluster : memory_.new_cluster();
  if (!entity) return;
  const bool named = entity->type != Name::kNone;
  if (own.form == Mention::kPronoun && own.type == Name::kNone) {
    own.type = named ? entity->type : type_of(entity->kind);
  }
  const bool longer = own.form == Mention::kName &&
                      (entity->mentions > 1 || entity->cluster == kTopicCluster) &&
                      entity->label.size() > label_of(*sentence_, own.first, own.last).size();
  if (own.form == Mention::kName ? longer : named || own.form == Mention::kPronoun) {
    own.antecedent = entity->label, own.antecedent_span = entity->span;
  }
}

}  // namespace ielm::entities
