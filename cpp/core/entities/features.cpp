#include "core/entities/features.h"

#include <cassert>

namespace ielm::entities {
namespace {

// How many of the limits the value has reached.
template <typename Number, typename Limit, size_t kSize>
int bucket(Number value, const Limit (&limits)[kSize]) {
  static_assert(kSize + 1 < kFeatureValues);
  int count = 0;
  for (const Limit limit : limits) count += value >= static_cast<Number>(limit);
  return count;
}

// Fills the features in order.
class Writer {
 public:
  explicit Writer(Features& features, int next = 0) : features_(features), next_(next) {}

  template <typename Category>
  void put(Category category, bool applies = true) {
    assert(next_ < kFeatures);
    const int value = std::min(static_cast<int>(category) + 1, kFeatureValues - 1);
    features_[static_cast<size_t>(next_++)] = static_cast<uint8_t>(applies ? value : 0);
  }
  void flag(bool holds) { put(0, holds); }
  int next() const { return next_; }

 private:
  Features& features_;
  int next_;
};

// The words between a nominal's article and its head.
template <typename Visit>
void for_modifiers(const Anaphor& anaphor, const Visit& visit) {
  const Mention& own = anaphor.sentence.mentions[anaphor.at.mention];
  for (int word = own.first + 1; own.form == Mention::kNominal && word < own.head; ++word) {
    visit(anaphor.sentence.tokens[word].form);
  }
}

void put_anaphor(const Anaphor& anaphor, size_t candidates, Writer& out) {
  const Site& site = anaphor.at.site;
  const Syntax& syntax = anaphor.syntax;
  const Mention& own = anaphor.sentence.mentions[anaphor.at.mention];
  const Word& word = anaphor.sentence.words[own.head];
  const bool pronoun = own.form == Mention::kPronoun, noun = own.form == Mention::kNominal;
  out.put(anaphor.question);
  out.put(anaphor.pronoun.form, pronoun);
  out.put(site.function);
  out.put(std::min(site.depth, 2));
  out.put(bucket(own.start, {1, 4, 10, 20}));
  out.put(site.speaks, site.quoted || site.speaks);
  out.put(bucket(anaphor.at.sentence, {2, 3, 5, 8}));
  out.put(bucket(anaphor.generality, {1, 8}), noun);
  out.put(bucket(candidates, {2, 3, 4, 6, 9}));
  const bool predicate =
      syntax.has_child(site.verb, Dep::kAcomp) || syntax.has_child(site.verb, Dep::kAttr);
  const bool clause = syntax.anticipates_a_clause(anaphor.at.mention);
  out.put(predicate + 2 * clause + 4 * syntax.has_child(site.verb, Dep::kAcomp), site.is_subject());
  out.put(word.kind, noun);
  out.put((site.article == Article::kThis) + 2 * word.plural + 4 * (word.pos == Pos::kPropn), noun);
  const auto has = [&](Dep dep) { return syntax.has_child(own.head, dep); };
  const bool of = own.head + 1 < static_cast<int>(anaphor.sentence.tokens.size()) &&
                  anaphor.sentence.tokens[own.head + 1].form == form_number(U"of");
  out.put(of                                                       ? 3
          : has(Dep::kRelcl) || has(Dep::kAcl) || has(Dep::kAppos) ? 2
                                                                   : has(Dep::kPrep),
          noun);
}

void put_entity(const Anaphor& anaphor, const Entity& entity, Writer& out) {
  const int64_t now = anaphor.at.sentence;
  out.put(entity.list ? 3 : entity.named ? 2 : !entity.label.empty());
  out.put(entity.type == Name::kNorp ? Thing::kCount : entity.kind);
  out.put(entity.described, entity.described != Thing::kOther);
  out.flag(entity.plural);
  out.put(entity.cluster == kTopicCluster, entity.cluster == kTopicCluster || entity.in_title);
  out.flag(entity.opens);
  out.flag(entity.shortened);
  out.put(bucket(entity.mentions, {1, 2, 3, 5, 9, 20}));
  out.put(bucket(entity.subjects, {1, 2, 4, 9}));
  out.put(bucket(entity.nouns, {1, 2, 3, 5, 9}));
  const Site& site = anaphor.at.site;
  out.put(site.quoted * 2 + site.speaks * 4 + (entity.last_spoke == now),
          entity.last_spoke >= 0 && now - entity.last_spoke <= 3);
  for (int back = 0; back < 3; ++back) out.put(entity.prominence_at(now - back));
  out.put(bucket(now - entity.last_noun, {1, 2, 3, 5, 9}), entity.last_noun >= 0);
}

void put_agreement(const Anaphor& anaphor, const Entity& entity, Writer& out) {
  const Mention& own = anaphor.sentence.mentions[anaphor.at.mention];
  const bool pronoun = own.form == Mention::kPronoun, noun = own.form == Mention::kNominal;
  const float agreement = anaphor.feminine > 0 ? entity.feminine : -entity.feminine;
  out.put(bucket(agreement, {-4.0f, -2.0f, -0.7f, 0.0f, 0.7f, 2.0f, 4.0f}), anaphor.feminine != 0);
  const bool same = pronoun && entity.called(anaphor.pronoun.family);
  const float votes = entity.she * anaphor.feminine;
  out.put(anaphor.feminine != 0 ? 2 + bucket(votes, {0.0f, 0.7f, 1.5f, 4.0f}) : same,
          entity.pronouns != 0);
  // "Ada lost her key" is as a rule of one person, and "Ada asked about her" of two.
  const int level = &entity == anaphor.subjects[0] ? 0 : &entity == anaphor.subjects[1] ? 1 : -1;
  out.put(4 * level + anaphor.pronoun.form, level >= 0 && pronoun);
  out.put(anaphor.subjects[0] != nullptr,
          pronoun && level && anaphor.pronoun.form > Pronoun::kObjective);
  const Thing kind = anaphor.sentence.words[own.head].kind;
  out.put(kind != Thing::kOther && entity.is(kind), noun);
  out.put(entity.use_of(anaphor.sentence.tokens[own.head].form), noun);
  int known = 0, fresh = 0;
  for_modifiers(anaphor, [&](int32_t form) { ++(entity.use_of(form) ? known : fresh); });
  out.put((known > 0) + 2 * (fresh > 0), noun);
}

void put_last_mention(const Anaphor& anaphor, const Entity& entity, Writer& out) {
  const Occurrence& last = entity.last;
  const bool known = entity.mentions > 0;
  out.put(bucket(anaphor.at.sentence - last.sentence, {1, 2, 3, 4, 7, 13}), known);
  out.put(bucket(anaphor.at.position - last.position, {3, 5, 8, 13, 21, 34, 55, 100}), known);
  out.put(last.wording, known);
  out.put(bucket(last.confidence, {0.45f, 0.6f, 0.75f, 0.9f}), known && last.confidence < 1);
  out.put(last.site.function, known);
  out.put(std::min(last.site.depth, 2), known);
  out.put(last.site.quoted != anaphor.at.site.quoted ? 1 + last.site.quoted : 0,
          known && (last.site.bracketed || last.site.quoted != anaphor.at.site.quoted));
  out.flag(known && (last.site.listed_after >= 0 || last.site.list_end >= 0) && !entity.list);
}

// How another mention of the sentence stands to the anaphor in the tree.
void put_relation(const Anaphor& anaphor, const Occurrence& other, Writer& out) {
  const Syntax& syntax = anaphor.syntax;
  const Site &own = anaphor.at.site, &site = other.site;
  const bool here = other.sentence == anaphor.at.sentence;
  int clause = 0, phrase = 0;
  if (here) {
    const auto is_subject_of = [&](int verb) {
      const int subject = syntax.mention_at(syntax.subject_of(verb));
      return subject >= 0 && syntax[subject].root == site.root;
    };
    const int above = own.verb < 0 ? -1 : syntax.verb_above(own.verb);
    if (is_subject_of(own.verb)) {
      clause = own.function == Function::kObject ? 1 : 2;
    } else if (is_subject_of(above)) {
      const Dep link = anaphor.sentence.words[own.verb].dep;
      clause = link == Dep::kCcomp ? 3 : link == Dep::kConj ? 4 : 5;
    } else if (site.verb >= 0) {
      clause = site.verb == own.verb ? 6 : syntax.dominates(site.verb, own.root) ? 7 : 0;
    }
    const int owned = syntax.mention_at(syntax.head(own.root));
    const bool paired = own.function == Function::kPossessor && owned >= 0 &&
                        syntax[owned].root == site.root;  // "Ada and her son", "Jon, her son"
    phrase = site.root == own.root                   ? 1
             : paired                                ? (other.mention == owned ? 2 : 3)
             : syntax.dominates(site.root, own.root) ? 4
             : syntax.dominates(own.root, site.root) ? 5
             : site.in_subject                       ? 6
                                                     : 0;
  }
  out.put(clause, here);
  out.put(phrase, here);
}

void put_later_name(const Anaphor& anaphor, const Occurrence& later, Writer& out) {
  const bool has = later.mention >= 0;
  const Site& own = anaphor.at.site;
  out.put(Entity::prominence_of(later.site), has);
  out.put(bucket(later.position - anaphor.at.position, {3, 5, 8, 13, 21}), has);
  // As in "When she was ten, Ada left" and "In her diary, Ada wrote".
  out.put(own.is_subject() && !own.depth, has);
  put_relation(anaphor, later, out);
}

// What the model says of a pronoun's antecedent within the sentence.
void put_pointer(const Anaphor& anaphor, const Entity& entity, Writer out) {
  const Mention& own = anaphor.sentence.mentions[anaphor.at.mention];
  const Word& word = anaphor.sentence.words[own.head];
  const int sureness = bucket(word.antecedent_share, {0.5f, 0.75f, 0.92f});
  const bool pronoun = own.form == Mention::kPronoun, chosen = &entity == anaphor.pointed;
  const bool here = entity.last_noun == anaphor.at.sentence || !entity.mentions;
  out.put(sureness + 4 * chosen, pronoun && word.antecedent);
  out.put(sureness + 4 * here, pronoun && !word.antecedent);
}

}  // namespace

void describe(const Anaphor& anaphor, std::vector<Candidate>& candidates) {
  Features shared{};
  Writer start(shared, kPointerFeatures);
  put_anaphor(anaphor, candidates.size(), start);
  const int64_t now = anaphor.at.sentence;
  const auto agrees = [&](const Entity& entity) { return entity.feminine * anaphor.feminine > -1; };
  int rank = 0, alike[2] = {}, subjects = 0;
  for (Candidate& candidate : candidates) {
    const Entity& entity = *candidate.entity;
    Writer out(candidate.features = shared, start.next());
    put_entity(anaphor, entity, out);
    put_agreement(anaphor, entity, out);
    put_last_mention(anaphor, entity, out);
    put_relation(anaphor, entity.last, out);
    put_later_name(anaphor, candidate.later, out);
    put_pointer(anaphor, entity, Writer(candidate.features));
    // How it compares with the others.
    int more_salient = 0, more_mentioned = 0, more_named = 0, named_later = 0;
    const float salience = entity.salience_at(now);
    for (const Candidate& other : candidates) {
      if (!agrees(*other.entity)) continue;
      more_salient += other.entity->salience_at(now) > salience;
      more_mentioned += other.entity->mentions > entity.mentions;
      more_named += other.entity->nouns > entity.nouns;
      named_later += other.entity->named && other.entity->last_noun > entity.last_noun;
    }
    const bool known = entity.mentions > 0;
    out.put(bucket(salience, {0.3f, 0.7f, 1.3f, 2.1f, 3.1f, 5.1f, 8.0f}), known);
    out.put(std::min(more_salient, 4), known);
    out.put(std::min(more_mentioned, 3), known);
    out.put(std::min(more_named, 3), known);
    out.put(std::min(named_later, 3), known);
    out.put(bucket(rank++, {1, 2, 3, 5, 8}), known);
    out.put(std::min(alike[entity.named], 4), known);
    out.put(std::min(subjects, 3), known);
    alike[entity.named] += agrees(entity);
    subjects += agrees(entity) && entity.prominence[0] >= 4;
  }
}

}  // namespace ielm::entities
