// The resolver's part for common noun phrases.
#include "core/entities/resolver.h"

namespace ielm::entities {
namespace {

constexpr size_t kMostCandidates = 6;
constexpr int64_t kReachOfSorts = 2;  // sentences

}  // namespace

void Resolver::note_noun(const EntityPointer& entity, int first, int head, Entity::Use use) {
  const Word& word = sentence_->words[head];
  const bool noun = word.pos == Pos::kNoun || word.pos == Pos::kPropn;
  if (!noun || (use == Entity::kDescription && word.name != Name::kNone)) return;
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
  if (noun == form_number(U"world")) return nullptr;  // there is only one
  if (noun == title_.noun() && !memory_.called(noun)[0]) {
    if (EntityPointer unnamed = unmentioned_topic(index, Pronoun::kFamilies)) return unnamed;
  }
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
    if (candidates_.size() >= kMostCandidates) break;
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
  if (kind == Thing::kOther || kind == Thing::kPer || own.first + 1 != own.head ||
      has(Dep::kPrep) || has(Dep::kRelcl) || has(Dep::kAcl) || has(Dep::kAppos)) {
    return nullptr;
  }
  const auto is_main = [](const Entity& entity) {
    return entity.type != Name::kNone && (entity.cluster == kTopicCluster || entity.opens);
  };
  // Any noun will do if the document's main thing is the latest to have been called by it.
  for (const Candidate& candidate : candidates_) {
    if (candidate.entity->use_of(noun) <= Entity::kModifier) continue;
    if (is_main(*candidate.entity) && !sentence_->words[own.head].plural) return candidate.entity;
    break;
  }
  if (!anaphor.generality || (kind != Thing::kWork && kind != Thing::kOrg)) return nullptr;
  // A topic that the passage has not named is a rival of unknown sort.
  if (title_.proper && !memory_.topic->mentions && title_.type != Name::kPer) return nullptr;
  // Each rank hides those below it: called by this noun, described by a narrower one, any other.
  EntityPointer chosen;
  int best = 0;
  for (const Candidate& candidate : candidates_) {
    const Entity& entity = *candidate.entity;
    const bool main = is_main(entity);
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
  const auto is_quote = [](const Token& token) { return token.spelling == kQuote; };
  const bool open = std::count_if(tokens.begin() + first, tokens.begin() + last, is_quote) % 2;
  last += open && last + 1 < static_cast<int>(tokens.size()) && is_quote(tokens[last + 1]);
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

}  // namespace ielm::entities
