#include "bindings/facts.h"

#include "bindings/batch_calls.h"
#include "core/openie/compose.h"

namespace ielm {
namespace {

// Which sentence a window belongs to, where that starts in its document, and whose anchors count.
struct Window {
  int64_t sentence, offset, own_first, own_last;
};

py::str checked(PyObject* text) {
  if (!text) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(text);
}

struct Slot {
  py::str text;
  py::list spans;
};

class Renderer {
 public:
  Renderer(const py::handle& sentence, const Token* tokens, int64_t offset, const py::str& space)
      : sentence_(sentence.ptr()), tokens_(tokens), offset_(offset), space_(space) {}

  // Neighbouring words share a span unless more than one plain space parts them, so that a slot's
  // text has no line breaks.
  Slot render(const Words& words) const {
    Slot slot;
    for (size_t first = 0, last; first < words.size(); first = last + 1) {
      for (last = first; last + 1 < words.size() && adjoin(words[last], words[last + 1]);) ++last;
      const int32_t start = tokens_[words[first]].start, end = tokens_[words[last]].end;
      slot.text = join(slot.text, checked(PyUnicode_Substring(sentence_, start, end)));
      slot.spans.append(py::make_tuple(offset_ + start, offset_ + end));
    }
    return slot;
  }

  py::str join(const py::str& left, const py::str& right) const {
    if (PyUnicode_GetLength(left.ptr()) == 0) return right;
    if (PyUnicode_GetLength(right.ptr()) == 0) return left;
    return checked(PyUnicode_Join(space_.ptr(), py::make_tuple(left, right).ptr()));
  }

 private:
  bool adjoin(int word, int next) const {
    const int32_t end = tokens_[word].end, gap = tokens_[next].start - end;
    return next == word + 1 &&
           (gap == 0 || (gap == 1 && PyUnicode_ReadChar(sentence_, end) == ' '));
  }

  PyObject* sentence_;
  const Token* tokens_;
  int64_t offset_;
  const py::str& space_;
};

template <typename T, typename Cell>
std::vector<T> rows_of(const Array<Cell>& array) {
  require(array.nbytes() % sizeof(T) == 0, "an array's size does not fit its records");
  std::vector<T> rows(array.nbytes() / sizeof(T));
  if (!rows.empty()) memcpy(rows.data(), array.data(), array.nbytes());
  return rows;
}

void validate(const Labelled& labelled, const py::handle& sentence) {
  require(PyUnicode_Check(sentence.ptr()), "a sentence is not a string");
  const py::ssize_t length = PyUnicode_GetLength(sentence.ptr());
  for (int index = 0; index < labelled.size; ++index) {
    const Token& token = labelled.tokens[index];
    const Word& word = labelled.words[index];
    require(0 <= token.start && token.start <= token.end && token.end <= length,
            "a word lies outside its sentence");
    require(word.implied < kImplieds && word.modality < kModalities, "a word's class is unknown");
  }
}

// `names` has the Qualifier class, and the text of each role, modality and implied relation.
py::tuple compose_batch(const Array<uint8_t>& word_bytes, const Array<uint8_t>& cell_bytes,
                        const Array<int32_t>& token_rows, const Array<int32_t>& offset_rows,
                        const Array<int64_t>& window_rows, const py::list& sentences, bool binary,
                        double threshold, const Evidence& weights, const py::tuple& names) {
  const auto words = rows_of<Word>(word_bytes);
  const auto cells = rows_of<uint8_t>(cell_bytes);
  const auto tokens = rows_of<Token>(token_rows);
  const auto windows = rows_of<Window>(window_rows);
  const auto offsets = import_offsets(offset_rows, static_cast<py::ssize_t>(words.size()));
  const Layout layout{nullptr, offsets.data(), static_cast<int32_t>(offsets.size() - 1)};
  const std::vector<int64_t> squares = square_offsets(layout);
  require(tokens.size() == words.size() && windows.size() + 1 == offsets.size() &&
              static_cast<int64_t>(cells.size()) == squares.back(),
          "the labelling, the words and the windows differ in size");
  std::vector<Labelled> labelled;
  for (int index = 0; index < layout.sentences; ++index) {
    const Window& window = windows[index];
    require(0 <= window.own_first && window.own_first <= window.own_last &&
                window.own_last <= layout.size(index),
            "a window owns words that it does not have");
    labelled.push_back({tokens.data() + offsets[index], words.data() + offsets[index],
                        cells.data() + squares[index], layout.size(index),
                        static_cast<int>(window.own_first), static_cast<int>(window.own_last)});
    validate(labelled.back(), sentences[window.sentence]);
  }
  const auto composed = without_gil([&] {
    std::vector<std::vector<Fact>> facts;
    for (const Labelled& one : labelled)
      facts.push_back(compose(one, {binary, threshold, weights}));
    return facts;
  });

  const py::object make_qualifier = names[0];
  const py::tuple roles = names[1], modalities = names[2], before = names[3], after = names[4];
  const py::str space(" ");
  py::list results;
  std::vector<Evidence> evidence;
  for (size_t index = 0; index < composed.size(); ++index) {
    const py::object sentence = sentences[windows[index].sentence];
    const Renderer renderer(sentence, labelled[index].tokens, windows[index].offset, space);
    py::list fields;
    for (const Fact& fact : composed[index]) {
      const Slot subject = renderer.render(fact.subject.words),
                 object = renderer.render(fact.object.words);
      Slot relation = renderer.render(fact.relation.words);
      if (fact.implied != 0) {
        relation.text = renderer.join(before[fact.implied], relation.text);
        relation.text = renderer.join(relation.text, after[fact.implied]);
      }
      py::list qualifiers;
      for (const Argument& qualifier : fact.qualifiers) {
        const Slot slot = renderer.render(qualifier.words);
        qualifiers.append(make_qualifier(slot.text, slot.spans, roles[qualifier.label - kTime]));
      }
      py::object attribution = py::none();
      if (!fact.attribution.empty()) attribution = renderer.render(fact.attribution).text;
      fields.append(py::make_tuple(subject.text, relation.text, object.text, subject.spans,
                                   relation.spans, object.spans, qualifiers,
                                   std::round(fact.confidence * 1e4) / 1e4, fact.negated,
                                   modalities[fact.modality], attribution));
      evidence.push_back(fact.evidence);
    }
    results.append(fields);
  }
  return py::make_tuple(results, export_bytes(std::move(evidence)));
}

}  // namespace

void bind_facts(py::module_& module) { module.def("compose", compose_batch); }

}  // namespace ielm
