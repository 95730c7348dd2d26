#include "core/entities/resolver.h"

#include <cmath>

namespace ielm::entities {
namespace {

constexpr size_t kMostCandidates = 14, kMostNamesForANoun = 6;
constexpr float kSettledGender = 0.8f;
constexpr int kLookAhead = 10;    // mentions
constexpr int kLongestList = 20;  // words
constexpr int64_t kReachOfThings = 4, kReachOfSorts = 2, kOpeningSentences = 3;

bool agrees(const Entity& entity, Pronoun::Family family) {
  if (entity.label.empty()) return entity.called(family);
  const bool person = entity.called(Pronoun::kHe) || entity.called(Pronoun::kShe);
  if (family == Pronoun::kThey) return entity.plural || (entity.is(Thing::kOrg) && !person);
  if (entity.type == Name::kNorp || entity.list) return false;
  if (family == Pronoun::kIt) {
    const bool other = entity.described != Thing::kOther && entity.described != Thing::kPer;
    return !person && (entity.named || !entity.plural) && (entity.kind != Thing::kPer || other);
  }
  const float sign = family == Pronoun::kShe ? 1.0f : -1.0f;
  return entity.is(Thing::kPer) && !entity.plural && entity.she * sign > -kSettledGender;
}

Question question_for(Pronoun::Family family) {
  return family == Pronoun::kIt ? kIt : family == Pronoun::kThey ? kThey : kHeOrShe;
}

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
  if (found.size() == 1 && !(doubtful && found[0]->fullness / 2 > 1)) {
    entity = found[0];
  } else {
    candidates_.clear();
    for (const EntityPointer& one : found) candidates_.push_back({one});
    const Decision decision =
        decide({*sentence_, syntax_, occurrence(index), kSharedName, {}, 0, name.feminine});
    if (decision.sure) entity = decision.best;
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

void Resolver::read_speaker(int index, Pronoun::Family family) {
  int& cluster = speakers_[syntax_[index].quoted][family];
  if (!cluster) cluster = memory_.new_cluster();
  mention(index).cluster = cluster;
}

void Resolver::propose_for_pronoun(Anaphor& anaphor) {
  const int index = anaphor.at.mention, word = mention(index).head;
  const int count = static_cast<int>(entities_.size());
  const Pronoun::Family family = anaphor.pronoun.family;
  const bool person = family <= Pronoun::kShe;
  candidates_.clear();
  const std::vector<EntityPointer>& recent = memory_.recent();
  for (auto next = recent.rbegin(); next != recent.rend(); ++next) {
    const int64_t gap = now_ - (*next)->last.sentence;
    if (candidates_.size() == kMostCandidates || (!person && gap > kReachOfThings)) break;
    if (agrees(**next, family)) candidates_.push_back({*next});
  }
  if (memory_.topic->mentions && agrees(*memory_.topic, family)) propose(memory_.topic);
  for (int later = index + 1; later < std::min(count, index + kLookAhead); ++later) {
    const EntityPointer& entity = entities_[later];
    if (!entity || !agrees(*entity, family)) continue;
    if (syntax_[later].is_subject() || (person && entity->is(Thing::kPer))) propose(entity);
    for (Candidate& candidate : candidates_) {
      if (candidate.entity == entity && candidate.later.mention < 0) {
        candidate.later = occurrence(later);
      }
    }
  }
  const int pointed = word + sentence_->words[word].antecedent;
  if (pointed != word && pointed >= 0 && pointed < static_cast<int>(sentence_->words.size())) {
    if (const int other = syntax_.mention_at(pointed); other >= 0 && entities_[other]) {
      anaphor.pointed = entities_[other].get();
      if (agrees(*entities_[other], family)) propose(entities_[other]);
    }
  }
  const Site& site = anaphor.at.site;
  for (int level = 0, verb = site.verb; level < 2 && verb >= 0; verb = syntax_.verb_above(verb)) {
    const int subject = syntax_.mention_at(syntax_.subject_of(verb));
    anaphor.subjects[level++] = subject < 0 ? nullptr : entities_[subject].get();
  }
}

void Resolver::read_pronoun(int index) {
  const Pronoun pronoun = pronoun_at(*sentence_, mention(index).head);
  const Pronoun::Family family = pronoun.family;
  if (family > Pronoun::kThey) return read_speaker(index, family);
  const bool person = family <= Pronoun::kShe;
  Anaphor anaphor{*sentence_, syntax_, occurrence(index), question_for(family), pronoun};
  if (person) anaphor.feminine = family == Pronoun::kShe ? 1.0f : -1.0f;
  propose_for_pronoun(anaphor);
  auto [entity, sure] = decide(anaphor);
  if (entity && !sure) {
    // The guess is not given out, but it keeps its thing in view for the pronouns to come.
    mention(index).cluster = memory_.new_cluster();
    entities_[index] = std::move(entity);
    return;
  }
  if (!entity) entity = unmentioned_topic(index, family);
  if (!entity) entity = memory_.new_entity();
  if (person && entity->label.empty()) entity->kind = Thing::kPer;
  entity->she += anaphor.feminine * mention(index).confidence;
  entity->pronouns = static_cast<uint8_t>(entity->pronouns | 1 << family);
  entities_[index] = std::move(entity);
}

// A passage from the middle of an article may start with "He", "It" or "The film". `family` is
// kFamilies for a nominal.
EntityPointer Resolver::unmentioned_topic(int index, Pronoun::Family family) {
  Entity& topic = *memory_.topic;
  const Site& site = syntax_[index];
  const Mention& own = mention(index);
  const bool prominent = site.is_subject() || site.function == Function::kPossessor;
  if (topic.mentions || topic.named || !title_.proper || !prominent || site.quoted) return nullptr;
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
    fits =
        (named || spelled) && !modified && now_ <= kOpeningSentences &&
        (noun == title_.noun() || spelled || (own.type == title_.type && own.type != Name::kPer));
  }
  if (!fits) return nullptr;
  topic.label = title_.text, topic.feminine = title_.feminine;
  topic.type = title_.type == Name::kNone ? Name::kMisc : title_.type;
  topic.kind = thing_of(topic.type);
  return memory_.topic;
}

void Resolver::note_noun(const EntityPointer& entity, int first, int head, Entity::Use use) {
  const Word& word = sentence_->words[head];
  if (word.pos != Pos::kNoun && word.pos != Pos::kPropn) return;
  if (use == Entity::kDescription) {
    entity->generality =
        std::max(entity->generality, ranker_->generality(sentence_->tokens[head].form));
    if (entity->described == Thing::kOther && word.kind != Thing::kTime)
      entity->described = word.kind;
    if (word.kind == Thing::kPer && entity->mentions < 2) entity->feminine += word.feminine / 2;
  }
  memory_.call(entity, sentence_->tokens[head].form, use);
  for (int modifier = std::max(first, head - 3); modifier < head; ++modifier) {
    if (sentence_->words[modifier].pos == Pos::kDet) continue;
    entity->note(sentence_->tokens[modifier].form, Entity::kModifier);
  }
}

EntityPointer Resolver::antecedent_of_nominal(int index) {
  const Mention& own = mention(index);
  const Word& word = sentence_->words[own.head];
  const EntityPointer& topic = memory_.topic;
  const Article article = syntax_[index].article;
  if (topic->type == Name::kNone && article != Article::kOwner &&
      !syntax_.has_child(own.head, Dep::kPrep) && title_.is_noun(*sentence_, own)) {
    return topic;
  }
  if (article != Article::kThe && article != Article::kThis) return nullptr;
  const int32_t noun = sentence_->tokens[own.head].form;
  // "Elected as the mayor" and "the mayor of Oslo" speak of an office, whoever has held it.
  const Site& site = syntax_[index];
  const bool office =
      word.kind == Thing::kPer && (syntax_.has_child(own.head, Dep::kPrep) ||
                                   !(site.is_subject() || site.function == Function::kPossessor ||
                                     site.function == Function::kAgent));
  const auto fits = [&](const Entity& entity) {
    if (entity.type == Name::kNone || !entity.mentions || entity.type == Name::kNorp || office)
      return false;
    const bool untyped = entity.kind == Thing::kOther && entity.described == Thing::kOther;
    return entity.use_of(noun) > Entity::kModifier ||
           (!word.plural && word.kind != Thing::kOther &&
            (entity.is(word.kind) || (untyped && word.kind == Thing::kWork)));
  };
  candidates_.clear();
  for (const EntityPointer& entity : memory_.called(noun)) {
    if (entity && entity->mentions && (entity->type == Name::kNone || !office) &&
        entity->use_of(noun) > Entity::kModifier) {
      candidates_.push_back({entity});
    }
  }
  const std::vector<EntityPointer>& recent = memory_.recent();
  for (auto next = recent.rbegin(); next != recent.rend() && word.kind != Thing::kOther; ++next) {
    if (candidates_.size() >= kMostNamesForANoun) break;
    if (fits(**next)) propose(*next);
  }
  if (fits(*topic)) propose(topic);
  const Anaphor anaphor{*sentence_,    syntax_, occurrence(index),
                        kDefiniteNoun, {},      ranker_->generality(noun)};
  const auto [best, sure] = decide(anaphor);
  if (sure) return best;
  if (EntityPointer only = only_one_of_its_sort(anaphor)) return only;
  return best ? nullptr : unmentioned_topic(index, Pronoun::kFamilies);
}

// "The film" and "the company" need an antecedent, as "the screenplay" and "the board" do not. So
// they stand for the work or the organisation in view, if there is just one. The training text has
// too few such cases for the ranker to be sure of them.
EntityPointer Resolver::only_one_of_its_sort(const Anaphor& anaphor) const {
  const Mention& own = mention(anaphor.at.mention);
  const Thing kind = sentence_->words[own.head].kind;
  const int32_t noun = sentence_->tokens[own.head].form;
  const auto has = [&](Dep dep) { return syntax_.has_child(own.head, dep); };
  if (!anaphor.generality || (kind != Thing::kWork && kind != Thing::kOrg) ||
      own.first + 1 != own.head || has(Dep::kPrep) || has(Dep::kRelcl) || has(Dep::kAcl) ||
      has(Dep::kAppos)) {
    return nullptr;
  }
  // Each rank hides those below it: called by this noun, described by a narrower one, any other.
  EntityPointer chosen;
  int best = 0;
  for (const Candidate& candidate : candidates_) {
    const Entity& entity = *candidate.entity;
    const bool main = entity.cluster == kTopicCluster || entity.opens;
    if (!main && now_ - entity.last.sentence > kReachOfSorts) continue;
    const bool narrower = entity.described == kind && 3 * entity.generality <= anaphor.generality;
    const int rank = entity.use_of(noun) > Entity::kModifier ? 3 : main && narrower ? 2 : 1;
    if (rank >= best) chosen = rank > best ? candidate.entity : nullptr, best = rank;
  }
  // A mention earlier in the same clause is of something else: "Korvex sued the company".
  const bool apart =
      chosen && chosen->last.sentence == now_ && chosen->last.site.verb == anaphor.at.site.verb;
  return chosen && !apart && (best > 1 || chosen->is(kind)) ? chosen : nullptr;
}

// With its owner and what it is "of": "her father", "the mayor of Oslo".
void Resolver::label_nominal(int index, Entity& entity) const {
  const Mention& own = mention(index);
  const std::vector<Token>& tokens = sentence_->tokens;
  int first = own.first, last = own.last;
  if (syntax_[index].article == Article::kOwner && first) {
    const int owner =
        syntax_.mention_at(first - 1 - (sentence_->words[first - 1].dep == Dep::kCase));
    if (owner >= 0) first = std::min(first, mention(owner).start);
  }
  if (last + 2 < static_cast<int>(tokens.size()) && tokens[last + 1].form == form_number(U"of")) {
    int whole = syntax_.mention_at(last + 2);
    if (whole >= 0 && syntax_[whole].function != Function::kOfNoun) {
      whole = syntax_.mention_at(syntax_.head(syntax_[whole].root));
    }
    if (whole > index) last = mention(whole).last;
  }
  entity.label = label_of(*sentence_, first, last);
  entity.span = {sentence_->span_of(own.first).start, sentence_->span_of(own.last).end};
}

void Resolver::read_description(int index) {
  Mention& own = mention(index);
  const EntityPointer& entity = entities_[index] = entities_[syntax_[index].describes];
  own.describes = entity->cluster;
  own.cluster = memory_.new_cluster();
  note_noun(entity, own.first, own.head, Entity::kDescription);
}

void Resolver::read_nominal(int index) {
  if (const int other = syntax_[index].describes; other >= 0 && entities_[other]) {
    return read_description(index);
  }
  const Mention& own = mention(index);
  const Word& word = sentence_->words[own.head];
  if (word.kind == Thing::kTime) return;
  EntityPointer& entity = entities_[index] = antecedent_of_nominal(index);
  if (!entity) entity = memory_.new_entity();
  if (entity->label.empty()) {
    entity->kind = word.kind, entity->feminine = word.feminine;
  }
  if (entity->type == Name::kNone) {
    entity->plural = word.plural;
    label_nominal(index, *entity);
  }
  note_noun(entity, own.first, own.head, Entity::kHead);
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
