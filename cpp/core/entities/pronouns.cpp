// The resolver's part for personal pronouns.
#include "core/entities/resolver.h"

namespace ielm::entities {
namespace {

constexpr size_t kMostCandidates = 14;
constexpr int kLookAhead = 10;                           // mentions
constexpr int64_t kReachOfThings = 4;                    // sentences
constexpr float kClearGender = 2, kSlightGender = 0.7f;  // log-odds
constexpr float kSettledGender = 0.8f;                   // of Entity::she

bool agrees(const Entity& entity, Pronoun::Family family) {
  if (entity.label.empty()) return entity.called(family);
  const bool person = entity.called(Pronoun::kHe) || entity.called(Pronoun::kShe);
  if (family == Pronoun::kThey) {
    return (entity.plural && entity.type != Name::kWork) || (entity.is(Thing::kOrg) && !person);
  }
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

// Drops those whose names or nouns speak against the pronoun's gender, unless it has stood for them
// before. Slight evidence is enough where another's name speaks for that gender.
void drop_other_gender(float feminine, std::vector<Candidate>& candidates) {
  const bool rival = std::any_of(candidates.begin(), candidates.end(), [&](const Candidate& own) {
    return own.entity->named && own.entity->feminine * feminine > kSlightGender;
  });
  const auto other = [&](const Candidate& own) {
    return own.entity->she * feminine <= 0 &&
           own.entity->feminine * feminine < -(rival ? kSlightGender : kClearGender);
  };
  candidates.erase(std::remove_if(candidates.begin(), candidates.end(), other), candidates.end());
}

}  // namespace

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
  if (person) drop_other_gender(anaphor.feminine, candidates_);
  const Site& site = anaphor.at.site;
  for (int level = 0, verb = site.verb; level < 2 && verb >= 0; verb = syntax_.verb_above(verb)) {
    const int subject = syntax_.mention_at(syntax_.subject_of(verb));
    anaphor.subjects[level++] = subject < 0 ? nullptr : entities_[subject].get();
  }
}

// In a biography, the "she" that opens a sentence does not pass to someone who was only spoken of,
// as a mother or a teacher is.
bool Resolver::stays_with_topic(const Anaphor& anaphor, const Entity& chosen) const {
  const Entity& topic = *memory_.topic;
  const Site& site = anaphor.at.site;
  const bool earlier = chosen.last.sentence < now_ ||
                       (chosen.mentions == 1 && Entity::prominence_of(chosen.last.site) < 3);
  const bool in_passing = earlier && !chosen.pronouns && !chosen.led;
  const float gender = topic.she != 0 ? topic.she : topic.feminine;
  const bool leads =
      site.is_subject() || (site.function == Function::kPossessor && site.in_subject);
  return in_passing && topic.type == Name::kPer && gender * anaphor.feminine > 0 && leads &&
         !site.depth && !site.quoted;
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
  // A text that opens with "His parents were" is not speaking of those parents.
  if (person && !anaphor.at.position) {
    if (EntityPointer topic = unmentioned_topic(index, family)) entity = topic, sure = true;
  }
  if (entity && person && stays_with_topic(anaphor, *entity)) entity = memory_.topic, sure = true;
  if (entity && !sure) {
    // The guess is not given out, but it keeps its thing in view for the pronouns to come.
    mention(index).cluster = memory_.new_cluster();
    mention(index).likely = entity->cluster;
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

}  // namespace ielm::entities
