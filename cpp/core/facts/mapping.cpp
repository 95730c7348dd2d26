// Statements from triples, as the paper reads them: a normalised phrase between two arguments.
#include <algorithm>

#include "core/facts/statements.h"

namespace ielm::facts {
namespace {

class Mapping {
 public:
  Mapping(const Tree& tree, std::vector<Filler>& fillers, std::vector<Statement>& statements)
      : tree_(tree), fillers_(fillers), out_(statements) {}

  // The object is what a triple's object is about, or else each name after a preposition in it.
  void read(const Triple& triple, const RenderedTriple& slots) {
    const Words subject_words = words_in(slots.subject);
    Words relation = words_in(slots.relation), object = words_in(slots.object);
    while (!object.empty() && tree_.pos(object[0]) == Pos::kAdp) {
      relation.push_back(object[0]);
      object.erase(object.begin());
    }
    if (subject_words.empty() || object.empty()) return;
    const int subject = main_filler(subject_words), main = main_filler(object);
    if (subject < 0) return;
    Text implied;
    for (const char* letter = kImpliedForms[triple.implied]; *letter; ++letter) {
      implied += static_cast<char32_t>(*letter);
    }
    std::vector<TextView> phrase;
    for (TextView rest = implied; !rest.empty();) {
      const TextView word = rest.substr(0, rest.find(' '));
      word == U"_" ? append(relation, phrase) : phrase.push_back(word);
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    }
    int verb = -1;
    for (const int word : relation) verb = tree_.is_verb(word) ? word : verb;
    const auto state = [&](int other) {
      if (other < 0 || fillers_[subject].overlaps(fillers_[other])) return;
      out_.push_back({tree_.vocabulary().normalise(phrase) + "|1|2", subject, other, verb, false,
                      triple.confidence, true});
    };
    state(main);
    const bool named = main >= 0 && fillers_[main].form != Mention::kNominal;
    if (main >= 0 && !named) {
      state(add_title(tree_, tree_.node_of(fillers_[main]), fillers_));
    }
    int previous = named ? fillers_[main].last : -3;
    for (size_t place = 0; place < object.size(); ++place) {
      const int number = tree_.filler_at(tree_.node_of(object[place]));
      if (number < 0 || number == main || fillers_[number].form != Mention::kName ||
          fillers_[number].first != object[place]) {
        continue;
      }
      const Filler name = fillers_[number];
      const bool listed = name.first == previous + 2 &&
                          (tree_.is(previous + 1, U",") || tree_.is(previous + 1, U"and"));
      const int lead = name.first - 1 - tree_.is(name.first - 1, U"the");
      if (!listed && !named && previous < 0 && lead >= object[0] && tree_.pos(lead) == Pos::kAdp) {
        append({object.begin(), object.begin() + static_cast<ptrdiff_t>(place)}, phrase);
      } else if (!listed) {
        if (!named && previous < 0 && name.type == Name::kNorp && main >= 0 &&
            name.last < fillers_[main].head)
          state(number);
        continue;
      }
      // The mayor of "Dover, Ohio" is not Ohio's.
      const bool wider = name.type == Name::kLoc && tree_.dep(tree_.node_of(name)) == Dep::kAppos;
      if (!wider || phrase.empty() || phrase.back() != U"of") state(number);
      previous = name.last;
    }
  }

 private:
  Words words_in(const Slot& slot) const {
    Words words;
    for (const Span& span : slot.spans) {
      int low = 0;
      for (int high = tree_.size(); low < high;) {
        const int middle = (low + high) / 2;
        sentence_.span_of(middle).end <= span.start ? low = middle + 1 : high = middle;
      }
      for (; low < tree_.size() && sentence_.span_of(low).start < span.end; ++low) {
        if (words.empty() || words.back() < low) words.push_back(low);
      }
    }
    return words;
  }

  void append(const Words& words, std::vector<TextView>& phrase) const {
    for (const int word : words) {
      if (tree_.name(tree_.node_of(word)) == Name::kNone) {
        phrase.push_back(sentence_.text_of(word));
      } else if (phrase.empty() || !phrase.back().empty()) {
        phrase.emplace_back();
      }
    }
  }

  // The last mention before any preposition or comma: Ada in "the poet Ada of Oslo", but the book
  // in "Ada's book".
  int main_filler(const Words& words) const {
    int found = -1;
    for (const int word : words) {
      const int node = tree_.node_of(word), spelling = sentence_.tokens[word].spelling;
      if (found >= 0 && tree_.name(node) == Name::kNone &&
          (tree_.pos(word) == Pos::kAdp || tree_.pos(word) == Pos::kCconj || tree_.is_verb(word) ||
           spelling == kSeparator || spelling == kOpening)) {
        break;
      }
      if (tree_.filler_at(node) >= 0) found = tree_.filler_at(node);
    }
    return found;
  }

  const Tree& tree_;
  const Sentence& sentence_ = tree_.sentence();
  std::vector<Filler>& fillers_;
  std::vector<Statement>& out_;
};

}  // namespace

void read_triples(const Tree& tree, const Sentence& source, std::vector<Filler>& fillers,
                  std::vector<Statement>& statements) {
  Mapping mapping(tree, fillers, statements);
  for (size_t index = 0; index < source.triples.size(); ++index) {
    const Triple& triple = source.triples[index];
    if (!source.has_stance || (!triple.negated && triple.modality == kAsserted)) {
      mapping.read(triple, source.rendered[index]);
    }
  }
}

}  // namespace ielm::facts
