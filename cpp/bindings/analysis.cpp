// An analysis: from Python's documents, through the encoder's back ends, to columns.
// Each is used by one thread at a time.
#include "bindings/batch_calls.h"
#include "bindings/bindings.h"
#include "core/encoder/encoder.h"
#include "core/openie/batch.h"
#include "core/openie/render.h"

namespace ielm {
namespace {

constexpr int64_t kLongestQuotedLine = 1000;
constexpr int64_t kMostPrefetched = 1 << 16;  // bytes
constexpr size_t kLongestTitle = 300;         // bytes; a longer one names no topic

bool on_quoted_line(py::handle text, int64_t start) {
  const Text before = text_of(text, std::max<int64_t>(0, start - kLongestQuotedLine), start);
  const size_t line = before.find_last_of(U"\r\n") + 1;
  return unicode::at(before, static_cast<ptrdiff_t>(before.find_first_not_of(U" \t", line))) == '>';
}

Sentence& add_sentence(Analysis& analysis, py::handle text, int64_t start, int64_t end) {
  Sentence& sentence = analysis.sentences.emplace_back();
  sentence.source = unicode::encodable(text_of(text, start, end));
  return sentence;
}

void add_titles(Analysis& analysis) {
  for (Passage& passage : analysis.passages) {
    if (!passage.starts || !passage.title || passage.title->size() > kLongestTitle) continue;
    passage.title_index = analysis.sentences.size();
    add_sentence(analysis, py::str(*passage.title), 0, INT64_MAX).is_title = true;
  }
}

// From a list of ielm_fast.runtime.results.Passage.
Analysis make_analysis(const py::list& passages, bool titles) {
  const py::str id("id"), source("source"), title("title"), pages("pages"), text_name("text"),
      offset_name("offset"), first_sentence("first_sentence");
  Analysis analysis;
  size_t sentences = 0;
  for (const py::handle item : passages) sentences += py::len(item[py::int_(1)]);
  analysis.sentences.reserve(sentences);
  for (const py::handle item : passages) {
    const auto given = py::reinterpret_borrow<py::sequence>(item);
    const py::object document = given[0], text = document.attr(text_name);
    const auto offset = document.attr(offset_name).cast<int64_t>();
    Passage passage{utf8_of(document.attr(id)),
                    optional_utf8_of(document.attr(source)),
                    optional_utf8_of(document.attr(title)),
                    document.attr(pages).cast<std::vector<int64_t>>(),
                    analysis.sentences.size(),
                    0,
                    given[2].cast<int64_t>() == document.attr(first_sentence).cast<int64_t>(),
                    given[3].cast<bool>()};
    auto number = given[2].cast<int64_t>();
    for (const py::handle span : py::list(given[1])) {
      const auto [start, end] = span.cast<std::pair<int64_t, int64_t>>();
      Sentence& sentence = add_sentence(analysis, text, start, end);
      sentence.offset = offset + start;
      sentence.number = number++;
      sentence.quoted = unicode::among('>', sentence.source) && on_quoted_line(text, start);
    }
    passage.last = analysis.sentences.size();
    analysis.passages.push_back(std::move(passage));
  }
  if (titles) add_titles(analysis);
  return analysis;
}

// For each passage: its sentences, those in another language, those that failed, and its triples.
py::list counts(const Analysis& analysis) {
  py::list found;
  for (const Passage& passage : analysis.passages) {
    size_t foreign = 0, failed = 0, triples = 0;
    for (size_t index = passage.first; index < passage.last; ++index) {
      const Sentence& sentence = analysis.sentences[index];
      foreign += sentence.status == Sentence::kOtherLanguage;
      failed += sentence.status == Sentence::kFailed;
      triples += sentence.triples.size();
    }
    found.append(py::make_tuple(passage.last - passage.first, foreign, failed, triples));
  }
  return found;
}

Slot adopted_slot(py::handle text, py::handle spans) {
  Slot slot{utf8_of(text), {}};
  for (const auto& [start, end] : spans.cast<std::vector<std::pair<int64_t, int64_t>>>()) {
    slot.spans.push_back({start, end});
  }
  return slot;
}

template <size_t kSize>
int place_of(py::handle name, const char* const (&names)[kSize]) {
  const auto found = std::find(names, names + kSize, utf8_of(name));
  require(found != names + kSize, "a triple has an unknown role or modality");
  return static_cast<int>(found - names);
}

void adopt_triple(Sentence& sentence, py::handle given) {
  Triple triple{};
  RenderedTriple out;
  const auto slot = [&](const std::string& name) {
    return adopted_slot(given.attr(name.c_str()), given.attr((name + "_spans").c_str()));
  };
  out.subject = slot("subject");
  out.relation = slot("relation");
  out.object = slot("object");
  for (const py::handle qualifier : given.attr("qualifiers")) {
    Argument& argument = triple.qualifiers.emplace_back();
    argument.label = kTime + place_of(qualifier.attr("role"), kQualifierRoles);
    out.qualifiers.push_back(adopted_slot(qualifier.attr("text"), qualifier.attr("spans")));
  }
  out.attribution = optional_utf8_of(given.attr("attribution"));
  triple.confidence = given.attr("confidence").cast<double>();
  if ((sentence.has_stance = !given.attr("modality").is_none())) {
    triple.negated = given.attr("negated").cast<bool>();
    triple.modality = place_of(given.attr("modality"), kModalityNames);
  }
  sentence.triples.push_back(std::move(triple));
  sentence.rendered.push_back(std::move(out));
}

// For each sentence, another engine's list of Triple, or None, or the error that it failed with.
void adopt(Analysis& analysis, const py::list& results) {
  require(results.size() == analysis.sentences.size(), "expected a result for each sentence");
  for (size_t index = 0; index < results.size(); ++index) {
    Sentence& sentence = analysis.sentences[index];
    const py::object result = results[index];
    sentence.triples.clear();
    sentence.rendered.clear();
    sentence.status = py::isinstance<py::list>(result) ? Sentence::kRead
                      : result.is_none()               ? Sentence::kOtherLanguage
                                                       : Sentence::kFailed;
    if (sentence.status != Sentence::kRead) continue;
    for (const py::handle triple : result) adopt_triple(sentence, triple);
  }
}

py::array evidence(const Analysis& analysis) {
  std::vector<Evidence> rows;
  for (const Sentence& sentence : analysis.sentences) {
    for (const Triple& triple : sentence.triples) rows.push_back(triple.evidence);
  }
  return export_bytes(std::move(rows));
}

// Some of a batch's windows, which the encoder takes together.
struct Range {
  Range(const TokenBatch& batch, size_t first, size_t last) {
    require(first < last && last <= batch.windows().size(), "there are no such windows");
    windows = &batch.windows()[first];
    size = static_cast<int>(last - first);
    length = windows[size - 1].length;
  }

  void check(const Tensor& scores) const {
    require(scores.shape[0] == size && scores.shape[2] >= length,
            "the encoder's outputs do not fit the windows");
  }

  const Window* windows;
  int size, length;
};

// Fills `inputs`, which is [2, rows, T] for subwords and shapes, and pads it with zeros. This is
// brief, and keeps the GIL: a GPU's lane would stand idle while its thread waited to get it back.
void write_inputs(const TokenBatch& batch, size_t first, size_t last, Array<int32_t> inputs) {
  const Range range(batch, first, last);
  require(inputs.ndim() == 3 && inputs.shape(0) == 2 && inputs.shape(1) >= range.size &&
              inputs.shape(2) >= range.length,
          "the inputs do not fit the windows");
  int32_t* cells = inputs.mutable_data();
  const int64_t length = inputs.shape(2), half = length * inputs.shape(1);
  std::fill_n(cells, 2 * half, 0);
  for (int item = 0; item < range.size; ++item) {
    batch.write_inputs(range.windows[item], cells + item * length, cells + half + item * length);
  }
}

py::tuple layout(const TokenBatch& batch, size_t first, size_t last) {
  const Range range(batch, first, last);
  std::vector<Node> nodes;
  std::vector<int32_t> offsets{0};
  without_gil([&] {
    for (int item = 0; item < range.size; ++item) {
      batch.write_nodes(range.windows[item], nodes);
      offsets.push_back(static_cast<int32_t>(nodes.size()));
    }
  });
  return py::make_tuple(export_bytes(std::move(nodes)), export_bytes(std::move(offsets)));
}

// A library's outputs for a batch are larger than the nearest caches.
void prefetch([[maybe_unused]] const Tensor& tensor, [[maybe_unused]] int item,
              [[maybe_unused]] int head) {
#ifdef __GNUC__
  const char* first = tensor.address(item, head, 0, 0);
  const int64_t size = std::min(tensor.shape[2] * tensor.strides[2], kMostPrefetched);
  for (int64_t offset = 0; offset < size; offset += 64) __builtin_prefetch(first + offset, 0, 2);
#endif
}

void label(TokenBatch& batch, size_t first, size_t last, const py::capsule& attention_capsule,
           const py::capsule& scores_capsule) {
  const Range range(batch, first, last);
  const auto tensors = import_outputs(attention_capsule, scores_capsule, false);
  range.check(tensors.second);
  const py::gil_scoped_release released;
  for (int item = 0; item < range.size; ++item) {
    prefetch(tensors.second, item, 0);
    if (tensors.first.shape[1] > kArcHead) prefetch(tensors.first, item, kArcHead);
    batch.label(range.windows[item], tensors.first, tensors.second, item);
  }
}

void keep_vectors(TokenBatch& batch, size_t first, size_t last, const py::capsule& capsule) {
  const Range range(batch, first, last);
  const Tensor scores = import_tensor(capsule, "scores [batch, T, columns]", 3, false);
  range.check(scores);
  const py::gil_scoped_release released;
  for (int item = 0; item < range.size; ++item) {
    batch.keep_vectors(range.windows[item], scores, item, kColumns);
  }
}

// From a kernel.Labelling.
void accept(TokenBatch& batch, size_t first, size_t last, const Array<uint8_t>& word_bytes,
            const Array<uint8_t>& cells) {
  const Range range(batch, first, last);
  size_t count = 0, squares = 0;
  for (int item = 0; item < range.size; ++item) {
    const auto size = static_cast<size_t>(range.windows[item].size());
    count += size, squares += size * size;
  }
  require(static_cast<size_t>(word_bytes.size()) == count * sizeof(Word) &&
              static_cast<size_t>(cells.size()) == squares,
          "the labelling does not fit the windows");
  const uint8_t *bytes = word_bytes.data(), *square = cells.data();
  const py::gil_scoped_release released;
  std::vector<Word> words;
  for (int item = 0; item < range.size; ++item) {
    words.resize(range.windows[item].size());
    std::memcpy(words.data(), bytes, words.size() * sizeof(Word));
    for (const Word& word : words) {
      require(word.implied < kImplieds && word.modality < kModalities, "a word's class is unknown");
    }
    batch.accept(range.windows[item], words.data(), square);
    bytes += words.size() * sizeof(Word);
    square += words.size() * words.size();
  }
}

}  // namespace

void bind_analysis(py::module_& module) {
  py::class_<Analysis>(module, "Analysis", py::release_gil_before_calling_cpp_dtor())
      .def(py::init(&make_analysis), py::arg("passages"), py::arg("titles") = false)
      .def("counts", counts)
      .def("adopt", adopt)
      .def("evidence", evidence)
      .def("triples", [](const Analysis& analysis, const py::tuple& kind) {
        const std::shared_ptr<Column> table = make_table(kind);
        without_gil([&] { add_triples(analysis, *table); });
        return table;
      });

  py::class_<BatchOptions>(module, "BatchOptions")
      .def(py::init([](const Evidence& weights, double threshold, bool binary, bool pretokenized,
                       bool english_only, bool vectors, int window) {
             require(window >= kMostPieces, "a window must hold a word");
             return BatchOptions{
                 {binary, threshold, weights}, pretokenized, english_only, vectors, window};
           }),
           py::arg("weights"), py::arg("threshold"), py::arg("binary"), py::arg("pretokenized"),
           py::arg("english_only") = true, py::arg("vectors") = false,
           py::arg("window") = BatchOptions().window);

  py::class_<TokenBatch>(module, "TokenBatch")
      .def(py::init([](Analysis& analysis, const Lexicon& lexicon, const BatchOptions& options) {
             return without_gil(
                 [&] { return std::make_unique<TokenBatch>(analysis, lexicon, options); });
           }),
           py::keep_alive<1, 2>(), py::keep_alive<1, 3>())
      .def("lengths",
           [](const TokenBatch& batch) {
             std::vector<int> lengths;
             for (const Window& window : batch.windows()) lengths.push_back(window.length);
             return lengths;
           })
      .def("write_inputs", write_inputs, py::arg(), py::arg(), py::arg().noconvert())
      .def("layout", layout)
      .def_property_readonly("keeps_vectors", &TokenBatch::keeps_vectors)
      .def("encode", &TokenBatch::encode, py::call_guard<py::gil_scoped_release>())
      .def("label", label)
      .def("keep_vectors", keep_vectors)
      .def("accept", accept)
      .def("finish", &TokenBatch::finish, py::call_guard<py::gil_scoped_release>());
}

}  // namespace ielm
