#include "core/facts/context.h"

#include <algorithm>
#include <utility>

#include "core/entities/title.h"

namespace ielm::facts {
namespace {

constexpr size_t kMostThings = 1 << 14, kMostNouns = 8;
constexpr float kSure = 2.5;  // log-odds

uint64_t key_of(const Sentence& sentence, const Vocabulary& vocabulary, int first, int last) {
  const uint64_t key = name_key(sentence, first, last);
  const auto place = vocabulary.places.find(key);
  return place == vocabulary.places.end() ? key : place->second;
}

Earlier earlier(const Sentence& sentence, const Filler& name) {
  Earlier found{*name.mention, text_of(sentence, name), span_of(sentence, name), name.kinds};
  if (!name.resolved) {
    found.mention.antecedent = found.text, found.mention.antecedent_span = found.span;
  }
  return found;
}

// The subject of the main clause, or -1.
int main_subject(const Tree& tree) {
  for (int node = 0; node < tree.size(); ++node) {
    if (tree.head(node) < 0 && tree.is_verb(node)) return tree.subject_of(node).node;
  }
  return -1;
}

}  // namespace

Context::Context(const Sentence* title) {
  const entities::Title read(title);
  if (!read.proper || read.type == Name::kNone) return;
  topic_ = {{0, 0, 0, Mention::kName, read.type}, {}, {}, kind_of(read.type)};
  topic_->mention.cluster = kTopicCluster, topic_->mention.antecedent = read.text;
}

void Context::read(const Tree& tree, std::vector<Filler>& fillers) {
  const Sentence& sentence = tree.sentence();
  if (things_.size() + places_.size() + asked_.size() > kMostThings) {
    things_.clear(), places_.clear(), asked_.clear();
  }
  // Without a cluster, a thing lasts for one sentence.
  for (const int thing : std::exchange(passing_, {})) things_.erase(thing);
  on_topic_ = stays_on_topic_;
  for (const Filler& filler : fillers) {
    if (filler.named() && !is_value(filler.type)) note_name(sentence, tree.vocabulary(), filler);
  }
  const int subject = main_subject(tree), owner = tree.child(subject, Dep::kPoss);
  if (const int number = tree.filler_at(owner >= 0 ? owner : subject); number >= 0) {
    Filler& own = fillers[number];
    if (own.named()) {
      // An article on a film stays on it while it speaks of its makers or its characters.
      const bool within = topic() && topic_->mention.type == Name::kWork && own.type == Name::kPer;
      stays_on_topic_ = own.thing() == kTopicCluster || within;
    } else if (topic() && own.mention && own.mention->antecedent.empty() &&
               stands_for_topic(tree, own)) {
      own.mention = &topic_->mention, own.type = topic_->mention.type, own.kinds = topic_->kinds;
      own.resolved = own.guessed = true;
    }
  }
  for (int node = 0; node < tree.size(); ++node) {
    const int holder = tree.is_noun(node) ? tree.filler_at(tree.holder_of(node).node) : -1;
    if (holder < 0) continue;
    Filler& own = fillers[holder];
    note_noun(own, sentence.tokens[node].form);
    // Whatever the tagger takes them for, "the film Rosa" and "Rosa is a film" name a work.
    const bool beside = node < own.first
                            ? tree.dep(tree.node_of(own)) == Dep::kAppos || own.first - node <= 2
                            : tree.dep(node) == Dep::kAttr;
    if (own.form == Mention::kName && beside && sentence.words[node].kind == Thing::kWork &&
        own.type != Name::kNorp && !is_value(own.type)) {
      things_[own.thing()].work = true;
    }
  }
  for (Filler& filler : fillers) {
    const auto found = filler.named() ? things_.find(filler.thing()) : things_.end();
    if (found != things_.end() && found->second.work) filler.kinds |= kind_of(Name::kWork);
  }
}

bool Context::stands_for_topic(const Tree& tree, const Filler& filler) const {
  using entities::Pronoun;
  const Nouns& nouns = nouns_of(kTopicCluster);
  const auto is_called = [&](int32_t noun) { return std::count(nouns.begin(), nouns.end(), noun); };
  const bool person = topic_->mention.type == Name::kPer;
  if (filler.form == Mention::kNominal) {
    return !person && tree.is(filler.head - 1, U"the") && filler.last == filler.head &&
           tree.child(filler.head, Dep::kPrep) < 0 && tree.child(filler.head, Dep::kRelcl) < 0 &&
           is_called(tree.sentence().tokens[filler.head].form);
  }
  const Pronoun::Family family = entities::pronoun_at(tree.sentence(), filler.head).family;
  if (!person) return family == Pronoun::kIt;
  return family <= Pronoun::kShe &&
         !is_called(form_number(family == Pronoun::kHe ? U"she" : U"he"));
}

void Context::note_name(const Sentence& sentence, const Vocabulary& vocabulary,
                        const Filler& name) {
  const std::vector<Token>& tokens = sentence.tokens;
  if (name.form == Mention::kNominal) note_noun(name, tokens[name.head].form);
  // A person is also called "he" or "she", if a pronoun or the name leaves little doubt.
  const auto family = entities::pronoun_at(sentence, name.head).family;
  const float feminine = name.form == Mention::kName ? sentence.words[name.first].feminine : 0;
  if (name.type == Name::kPer && (family == entities::Pronoun::kHe || feminine < -kSure)) {
    note_noun(name, form_number(U"he"));
  } else if (name.type == Name::kPer && (family == entities::Pronoun::kShe || feminine > kSure)) {
    note_noun(name, form_number(U"she"));
  }
  if (name.form != Mention::kName) return;
  // A name says what it names at one of its ends, or before "of".
  if (name.type != Name::kPer && name.first < name.last) {
    int head = name.first;
    while (head < name.last && tokens[head + 1].form != form_number(U"of")) ++head;
    note_noun(name, tokens[head].form);
    if (name.type == Name::kLoc) note_noun(name, tokens[name.first].form);
  }
  if (!name.mention) return;
  if (name.thing() == kTopicCluster) topic_ = earlier(sentence, name);
  if (name.type == Name::kLoc || name.type == Name::kNorp) {
    const uint64_t key = key_of(sentence, vocabulary, name.first, name.last);
    const auto known = places_.find(key);
    if (known == places_.end() || known->second.mention.type == Name::kNorp) {
      places_.insert_or_assign(key, earlier(sentence, name));
    }
  }
}

void Context::note_noun(const Filler& filler, int32_t noun) {
  Nouns& nouns = things_[filler.thing()].nouns;
  if (filler.thing() < 0) passing_.push_back(filler.thing());
  if (nouns.size() < kMostNouns && !std::count(nouns.begin(), nouns.end(), noun)) {
    nouns.push_back(noun);
  }
}

const Earlier* Context::place(const Sentence& sentence, const Vocabulary& vocabulary, int first,
                              int last) const {
  const auto found = places_.find(key_of(sentence, vocabulary, first, last));
  return found == places_.end() ? nullptr : &found->second;
}

const Nouns& Context::nouns_of(int thing) const {
  static const Nouns kNone;
  const auto found = things_.find(thing);
  return found == things_.end() ? kNone : found->second.nouns;
}

}  // namespace ielm::facts
