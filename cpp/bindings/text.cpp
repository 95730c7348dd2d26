// Sentences, words, the lexicon, and Python's Unicode tables for the core.
#include <pybind11/stl.h>

#include "bindings/bindings.h"
#include "core/text/language.h"
#include "core/text/lexicon.h"
#include "core/text/sentences.h"
#include "core/text/windows.h"

namespace ielm {
namespace {

py::object host(const char* name) {
  return py::module_::import("ielm_fast.text.unicode").attr(name);
}

void describe_block(char32_t first, unicode::Block& block) {
  const py::gil_scoped_acquire held;
  const py::object describe = host("describe");
  for (int index = 0; index < unicode::kBlockSize; ++index) {
    const py::tuple found = describe(static_cast<int>(first) + index);
    block.properties[index] = found[0].cast<uint8_t>();
    block.folded[index] = text_of(found[1]);
  }
}

char32_t entity(TextView name) {
  if (name == U"amp") return '&';  // much the commonest, and needs no GIL
  const py::gil_scoped_acquire held;
  return host("entity")(string_of(name)).cast<uint32_t>();
}

Lexicon make_lexicon(const py::list& pieces, const py::dict& stop_words, const py::list& names) {
  std::vector<Text> texts;
  std::vector<std::pair<Text, int>> stops;
  std::vector<std::pair<Text, Text>> pairs;
  for (const py::handle piece : pieces) texts.push_back(text_of(piece));
  for (const auto [word, english] : stop_words) {
    stops.emplace_back(text_of(word), py::int_(py::reinterpret_borrow<py::object>(english)));
  }
  for (const py::handle name : names) {
    const Text text = text_of(name);
    const size_t gap = text.find(' ');
    pairs.emplace_back(text.substr(0, gap), text.substr(gap + 1));
  }
  return {texts, stops, pairs};
}

// For each word: its shape, how many subwords it has, and those, as 32-bit numbers.
py::bytes look_up(const Lexicon& lexicon, const py::iterable& words) {
  Text text;
  std::vector<Token> tokens;
  for (const py::handle word : words) {
    const Text own = text_of(word);
    const auto start = static_cast<int32_t>(text.size());
    text.append(own).append(U" ");
    tokens.push_back({start, start + static_cast<int32_t>(own.size())});
  }
  lexicon.describe(text, tokens);
  std::vector<int32_t> rows;
  for (const Token& token : tokens) {
    rows.insert(rows.end(), {token.shape, token.piece_count});
    rows.insert(rows.end(), token.pieces, token.pieces + kMostPieces);
  }
  return {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(int32_t)};
}

const char* language(const Lexicon& lexicon, const py::str& given) {
  const Text text = text_of(given);
  const py::gil_scoped_release released;
  std::vector<Token> tokens;
  split_words(text, false, tokens);
  lexicon.describe(text, tokens);
  const Language found = language_of(text, tokens);
  return found == kEnglish ? "english" : found == kOtherLatin ? "other latin" : "other script";
}

// `segment` cuts a string into its sentences, and leaves nothing out.
Segmenter segmenter_of(py::handle segment) {
  return [segment](TextView block) {
    if (PyErr_CheckSignals()) throw py::error_already_set();
    std::vector<int64_t> starts;
    size_t end = 0;
    for (const py::handle sentence : py::list(segment(string_of(block)))) {
      end += py::len(sentence);
      if (end && end < block.size()) starts.push_back(static_cast<int64_t>(end));
    }
    return starts;
  };
}

py::list list_of(const std::vector<Span>& spans) {
  py::list list;
  for (const Span& span : spans) list.append(py::make_tuple(span.start, span.end));
  return list;
}

Text copy_of(py::handle string, int64_t start, int64_t end) {
  if (!PyUnicode_Check(string.ptr())) throw py::type_error("expected a string");
  const int64_t length = PyUnicode_GetLength(string.ptr());
  if (end == INT64_MAX) end = length;
  if (start < 0 || start > end || end > length) throw py::index_error("a span is out of range");
  Text text(static_cast<size_t>(end - start), 0);
  const auto copy = [&](const auto* data) { std::copy(data + start, data + end, text.begin()); };
  const auto kind = PyUnicode_KIND(string.ptr());
  kind == PyUnicode_1BYTE_KIND   ? copy(PyUnicode_1BYTE_DATA(string.ptr()))
  : kind == PyUnicode_2BYTE_KIND ? copy(PyUnicode_2BYTE_DATA(string.ptr()))
                                 : copy(PyUnicode_4BYTE_DATA(string.ptr()));
  return text;
}

Text document_of(const py::str& text) { return unicode::encodable(copy_of(text, 0, INT64_MAX)); }

}  // namespace

Text text_of(py::handle string, int64_t start, int64_t end) {
  Text text = copy_of(string, start, end);
  if (text.size() > INT32_MAX / 8) throw py::value_error("a string is too long");
  return text;
}

std::string utf8_of(py::handle string) { return unicode::utf8(text_of(string)); }

std::optional<std::string> optional_utf8_of(py::handle string) {
  return string.is_none() ? std::nullopt : std::optional(utf8_of(string));
}

py::object string_of(TextView text) {
  return checked(PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text.data(),
                                           static_cast<py::ssize_t>(text.size())));
}

void bind_text(py::module_& module) {
  unicode::host = {describe_block, entity};
  module.attr("MOST_PIECES") = kMostPieces;
  py::class_<Lexicon>(module, "Lexicon")
      .def(py::init(&make_lexicon))
      .def_property_readonly("start", &Lexicon::start)
      .def_property_readonly("unknown", &Lexicon::unknown)
      .def("entries", look_up)
      .def("language", language);
  module.attr("SENTENCE_BLOCK") = kSentenceBlock;
  module.def("segmented", [](const py::str& text, const py::function& segment) {
    return list_of(segmented(document_of(text), segmenter_of(segment)));
  });
  module.def("sentences_of_lines",
             [](const py::str& text) { return list_of(sentences_of_lines(document_of(text))); });
  module.def("sentences_of_prose", [](const py::str& text, const py::function& segment) {
    return list_of(sentences_of_prose(document_of(text), segmenter_of(segment)));
  });
  module.def("word_spans", [](const py::str& text, bool pretokenized) {
    std::vector<Token> tokens;
    split_words(text_of(text), pretokenized, tokens);
    py::list spans;
    for (const Token& token : tokens) spans.append(py::make_tuple(token.start, token.end));
    return spans;
  });
  module.def("canonical", [](const py::str& word) {
    Text form;
    canonical(text_of(word), form);
    return string_of(form);
  });
  module.def("spelling", [](const py::str& form) { return int{spelling_of(text_of(form))}; });
  module.def("windows", [](const std::vector<int>& sizes, int budget) {
    if (budget < 1) throw py::value_error("a window must hold a subword");
    return windows_of(sizes, budget);
  });
}

}  // namespace ielm
