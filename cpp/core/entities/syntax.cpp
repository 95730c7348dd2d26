#include "core/entities/syntax.h"

#include "core/entities/word_set.h"

namespace ielm::entities {
namespace {

// No walk up the tree is longer. Windows are parsed apart, so a joined tree may have a cycle.
constexpr int kMostSteps = 16;

constexpr int kShortestSpeech = 5;    // words; fewer in quotation marks are a term or a title
constexpr int kLongestQuotation = 4;  // sentences

const WordSet kCopulas(U"is was");
const WordSet kDemonstratives(U"this that these those");
const WordSet kIndefinites(U"a an one another");

}  // namespace

void Syntax::read(const Sentence& sentence) {
  sentence_ = &sentence;
  read_words();
  read_quotations();
  const int count = static_cast<int>(sentence.mentions.size());
  sites_.clear();
  for (int mention = 0; mention < count; ++mention) place(mention);
  for (int mention = 0; mention < count; ++mention) find_description(mention);
  find_definition();
}

void Syntax::read_words() {
  const Sentence& sentence = *sentence_;
  const int size = static_cast<int>(sentence.words.size());
  nodes_.assign(size, {});
  int brackets = 0;
  for (int word = 0; word < size; ++word) {
    const int spelling = sentence.tokens[word].spelling, head = word + sentence.words[word].head;
    brackets = std::max(0, brackets + (spelling == kOpening) - (spelling == kClosing));
    nodes_[word].bracketed = brackets > 0;
    if (head == word || head < 0 || head >= size) continue;
    nodes_[word].head = head;
    nodes_[head].children |= uint64_t{1} << static_cast<int>(dep(word));
    if (dep(word) == Dep::kNsubj || dep(word) == Dep::kNsubjpass) nodes_[head].subject = word;
  }
  // A name comes before the nominal that holds it.
  for (int mention = static_cast<int>(sentence.mentions.size()); mention--;) {
    const Mention& own = sentence.mentions[mention];
    for (int word = own.start; word <= own.last; ++word) nodes_[word].mention = mention;
  }
}

void Syntax::read_quotations() {
  const std::vector<Token>& tokens = sentence_->tokens;
  const int size = static_cast<int>(tokens.size());
  bool quoted = open_quotation_ > 0;
  int last_mark = -1, inside = 0;
  for (int word = 0; word < size; ++word) {
    if (tokens[word].spelling == kQuote) {
      const char32_t mark = sentence_->text_of(word)[0];
      const bool after = word && tokens[word - 1].end == tokens[word].start &&
                         tokens[word - 1].spelling != kOpening;
      const bool before = word + 1 < size && tokens[word + 1].start == tokens[word].end &&
                          tokens[word + 1].spelling == kContent;
      quoted = unicode::among(mark, U"\u201c`")   ? true
               : unicode::among(mark, U"\u201d'") ? false
               : before != after                  ? before
                                                  : !quoted || !word;
      // The first mark tells on which side of it the sentence began.
      for (int earlier = 0; last_mark < 0 && earlier < word; ++earlier) {
        nodes_[earlier].quoted = !quoted;
      }
      last_mark = word;
    }
    nodes_[word].quoted = quoted;
  }
  for (const Node& node : nodes_) inside += node.quoted;
  has_quotation_ = inside >= kShortestSpeech;
  open_quotation_ = !quoted ? 0 : last_mark < 0 ? open_quotation_ - 1 : kLongestQuotation;
}

int Syntax::verb_above(int word) const {
  for (int step = 0; step < kMostSteps && (word = head(word)) >= 0; ++step) {
    const Pos pos = sentence_->words[word].pos;
    if (pos == Pos::kVerb || pos == Pos::kAux) return word;
  }
  return -1;
}

int Syntax::subject_of(int verb) const {
  for (int step = 0; step < kMostSteps && verb >= 0; ++step, verb = verb_above(verb)) {
    const int subject = nodes_[verb].subject;
    const bool relative = dep(verb) == Dep::kRelcl || dep(verb) == Dep::kAcl;
    if (relative && mention_at(subject) < 0) return head(verb);
    if (subject >= 0) return subject;
  }
  return -1;
}

bool Syntax::dominates(int upper, int word) const {
  for (int step = 0; step < kMostSteps && (word = head(word)) >= 0; ++step) {
    if (word == upper) return true;
  }
  return false;
}

bool Syntax::anticipates_a_clause(int mention) const {
  const Site& site = sites_[mention];
  if (!site.is_subject() || site.verb < 0) return false;
  const bool predicate = has_child(site.verb, Dep::kAcomp) || has_child(site.verb, Dep::kAttr);
  return has_child(site.verb, Dep::kCcomp) ||
         (has_child(site.verb, Dep::kXcomp) && (predicate || has_child(site.verb, Dep::kDobj)));
}

int Syntax::root_of(int mention) const {
  const Mention& own = sentence_->mentions[mention];
  int root = own.head;
  for (int step = 0; step < kMostSteps && head(root) >= own.start && head(root) <= own.last;
       ++step) {
    root = head(root);
  }
  return root;
}

Function Syntax::function_of(int root) const {
  switch (dep(root)) {
    case Dep::kNsubj:
      return Function::kSubject;
    case Dep::kNsubjpass:
      return Function::kPassiveSubject;
    case Dep::kDobj:
    case Dep::kDative:
      return Function::kObject;
    case Dep::kPoss:
      return Function::kPossessor;
    case Dep::kCompound:
    case Dep::kNmod:
    case Dep::kAmod:
      return Function::kModifier;
    case Dep::kPobj:
      if (head(root) < 0) return Function::kOblique;
      if (dep(head(root)) == Dep::kAgent) return Function::kAgent;
      return mention_at(head(head(root))) >= 0 ? Function::kOfNoun : Function::kOblique;
    default:
      return Function::kOther;
  }
}

Article Syntax::article_of(int mention) const {
  const Mention& own = sentence_->mentions[mention];
  const Token& token = sentence_->tokens[own.start];
  if (own.form == Mention::kPronoun) return Article::kNone;
  if (has_child(own.head, Dep::kPoss) || (own.start && dep(own.start - 1) == Dep::kPoss)) {
    return Article::kOwner;
  }
  if (token.form == form_number(U"the")) return Article::kThe;
  if (kDemonstratives.has(token)) return Article::kThis;
  if (kIndefinites.has(token)) return Article::kIndefinite;
  const Pos pos = sentence_->words[own.start].pos;
  return pos == Pos::kDet || pos == Pos::kNum ? Article::kOther : Article::kNone;
}

void Syntax::place(int mention) {
  const int root = root_of(mention), before = mention_at(head(root));
  Site site{root, function_of(root), article_of(mention)};
  site.verb = verb_above(root);
  const bool follows = before >= 0 && before < mention;
  if (follows && dep(root) == Dep::kConj) {
    site.listed_after = sites_[before].listed_after < 0 ? before : sites_[before].listed_after;
    sites_[site.listed_after].list_end = mention;
  }
  // "His daughter, Mara, left" has Mara for its subject, and "Dover, Ohio, grew" has not Ohio.
  if (follows &&
      (dep(root) == Dep::kConj ||
       (dep(root) == Dep::kAppos && sentence_->mentions[before].form != Mention::kName))) {
    site.root = sites_[before].root;
    site.function = sites_[before].function;
  }
  for (int verb = site.verb, step = 0; verb >= 0 && step < kMostSteps; ++step) {
    const int above = verb_above(verb);
    site.depth += above >= 0 && dep(verb) != Dep::kConj;
    verb = above;
  }
  site.in_subject = site.verb >= 0 && dominates(nodes_[site.verb].subject, site.root) &&
                    nodes_[site.verb].subject >= 0;
  site.bracketed = nodes_[root].bracketed, site.quoted = nodes_[root].quoted;
  site.speaks = has_quotation_ && !site.quoted && site.is_subject() && site.depth < 2;
  sites_.push_back(site);
}

void Syntax::find_description(int mention) {
  const std::vector<Mention>& mentions = sentence_->mentions;
  const int root = root_of(mention), above = head(root);
  int other = -1;
  if (dep(root) == Dep::kAppos) {
    other = mention_at(above);
  } else if (dep(root) == Dep::kAttr && above >= 0 && !has_child(above, Dep::kNeg) &&
             !sentence_->words[above].negated) {
    other = mention_at(subject_of(above));
  } else if (sites_[mention].listed_after >= 0 && mentions[mention].form == Mention::kNominal) {
    other = sites_[sites_[mention].listed_after].describes;  // "a painter and a poet"
  }
  if (other < 0 || other >= mention || is_value(mentions[other].type)) return;
  const auto plural = [&](int own) { return sentence_->words[mentions[own].head].plural; };
  if (mentions[mention].form == Mention::kNominal) {
    if (sites_[other].list_end < 0 && (!plural(mention) || plural(other))) {
      sites_[mention].describes = other;
    }
  } else if (mentions[mention].form == Mention::kName && !is_value(mentions[mention].type) &&
             mentions[mention].type != Name::kNorp && mentions[other].form == Mention::kNominal &&
             !plural(other) && sites_[other].describes < 0 && !sites_[mention].bracketed) {
    sites_[other].describes = mention;
    if (sites_[other].article == Article::kOwner) sites_[mention].article = Article::kOwner;
  }
}

// "Down by the River (1931) is a comedy" is clear by its order, whatever the parse made of the
// name.
void Syntax::find_definition() {
  const std::vector<Mention>& mentions = sentence_->mentions;
  const std::vector<Token>& tokens = sentence_->tokens;
  if (mentions.empty() || mentions[0].form != Mention::kName ||
      mentions[0].start > (tokens[0].spelling == kQuote) || is_value(mentions[0].type)) {
    return;
  }
  const int size = static_cast<int>(tokens.size());
  int verb = mentions[0].last + 1;
  while (verb < size && (nodes_[verb].bracketed || tokens[verb].spelling == kClosing ||
                         tokens[verb].spelling == kQuote))
    ++verb;
  if (verb + 2 >= size || !kCopulas.has(tokens[verb])) return;
  Site& subject = sites_[0];
  if (!subject.is_subject()) subject.function = Function::kSubject;
  subject.depth = 0;
  const int noun = mention_at(verb + 1);
  if (noun > 0 && mentions[noun].form == Mention::kNominal &&
      sites_[noun].article == Article::kIndefinite &&
      sites_[noun].function != Function::kPossessor && !sentence_->words[verb].negated) {
    sites_[noun].describes = 0;
  }
}

}  // namespace ielm::entities
