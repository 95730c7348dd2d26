// Facts in a schema. ielm_fast/kb/claims.py makes the finder's tables.
#include <pybind11/stl.h>

#include "bindings/bindings.h"
#include "core/facts/finder.h"

namespace ielm {
namespace {

using facts::Finder;
using facts::Vocabulary;
// Its number and predicate, the kinds of its subject and its object, its standing, and the numbers
// of its lists of nouns.
using Rule = std::tuple<int, int, facts::Kinds, facts::Kinds, int, int, int>;

facts::Rule rule_of(const Rule& given, bool inverse, const Finder& finder) {
  const auto [number, predicate, subject, object, standing, subject_nouns, object_nouns] = given;
  if (std::max(subject_nouns, object_nouns) >= static_cast<int>(finder.nouns.size())) {
    throw std::invalid_argument("a rule's list of nouns is missing");
  }
  return {number,        predicate,   inverse,
          subject,       object,      static_cast<facts::Standing>(standing),
          subject_nouns, object_nouns};
}

int32_t form_of(py::handle word) {
  Text form;
  canonical(text_of(word), form);
  return form_number(form);
}

uint64_t key_of(py::handle name) {
  uint64_t key = 0;
  for (const py::handle word : name.attr("split")()) key = facts::with_form(key, form_of(word));
  return key;
}

Vocabulary make_vocabulary(decltype(Vocabulary::lemmas) lemmas, decltype(Vocabulary::titles) titles,
                           const py::list& idioms, const py::dict& places) {
  Vocabulary vocabulary{std::move(lemmas), std::move(titles), {}, {}, {}};
  for (const py::handle idiom : idioms) vocabulary.idioms.insert(key_of(idiom));
  for (const auto& [adjective, place] : places)
    vocabulary.places[key_of(adjective)] = key_of(place);
  for (const auto& own : vocabulary.places) vocabulary.known_places.insert(own.second);
  return vocabulary;
}

std::vector<float> floats_of(const py::buffer& buffer) {
  const py::buffer_info info = buffer.request();
  std::vector<float> values(static_cast<size_t>(info.size * info.itemsize) / sizeof(float));
  if (!values.empty()) std::memcpy(values.data(), info.ptr, values.size() * sizeof(float));
  return values;
}

// From [kPairWidth, relations], as the model has it.
std::vector<float> transposed(const std::vector<float>& matrix) {
  const size_t relations = matrix.size() / kPairWidth;
  std::vector<float> turned(matrix.size());
  for (size_t index = 0; index < relations * kPairWidth; ++index) {
    turned[index % relations * kPairWidth + index / relations] = matrix[index];
  }
  return turned;
}

Finder make_finder(std::shared_ptr<Vocabulary> vocabulary,
                   const std::vector<std::tuple<std::string, bool, Rule>>& cues,
                   const std::vector<std::tuple<int, bool, Rule>>& learned, const py::list& nouns,
                   const std::vector<int>& edges, const std::array<py::buffer, 3>& tensors,
                   const facts::FactEvidence& weights,
                   const std::vector<facts::FactEvidence>& learned_weights, double threshold,
                   bool resolve, bool paper) {
  Finder finder{std::move(vocabulary), {},        {},      {},   {}, weights,
                learned_weights,       threshold, resolve, paper};
  finder.pairs = {edges, floats_of(tensors[0]), transposed(floats_of(tensors[1])),
                  floats_of(tensors[2])};
  for (const py::handle list : nouns) {
    auto& forms = finder.nouns.emplace_back();
    for (const py::handle noun : list) forms.insert(form_of(noun));
  }
  for (const auto& [cue, inverse, rule] : cues) finder.add_cue(cue, rule_of(rule, inverse, finder));
  finder.heads.all = cues.empty();  // it can only observe
  const size_t relations = finder.pairs.bias.size();
  for (const auto& [column, inverse, rule] : learned) {
    if (static_cast<size_t>(column) >= relations || learned_weights.size() != relations ||
        finder.pairs.matrix.size() != relations * kPairWidth ||
        finder.pairs.distance.size() != (edges.size() + 1) * kPairWidth) {
      throw std::invalid_argument("the weights for pairs do not fit the relations");
    }
    finder.learned.emplace_back(column, rule_of(rule, inverse, finder));
  }
  return finder;
}

template <auto kMethod>
std::shared_ptr<Column> claims(const Finder& finder, const Analysis& analysis,
                               const Analysis& triples, facts::Context& context,
                               const py::tuple& kind) {
  if (!analysis.passages.empty() && analysis.passages.back().last > triples.sentences.size()) {
    throw std::invalid_argument("the two analyses are of different sentences");
  }
  const std::shared_ptr<Column> table = make_table(kind);
  const py::gil_scoped_release released;
  (finder.*kMethod)(analysis, triples, context, *table);
  return table;
}

template <size_t kSize>
std::vector<std::string> names_of(const char* const (&names)[kSize]) {
  return {names, names + kSize};
}

}  // namespace

void bind_facts(py::module_& module) {
  module.attr("FACT_EVIDENCE") = names_of(facts::kFactEvidence);
  module.attr("OTHER_KINDS") = names_of(facts::kOtherKinds);

  py::class_<Vocabulary, std::shared_ptr<Vocabulary>>(module, "Vocabulary")
      .def(py::init(&make_vocabulary))
      .def("lemma", [](const Vocabulary& own, py::handle word) { return own.lemma(text_of(word)); })
      .def("normalise", [](const Vocabulary& own, const py::list& words) {
        std::vector<Text> texts;
        for (const py::handle word : words) texts.push_back(text_of(word));
        return own.normalise({texts.begin(), texts.end()});
      });

  py::class_<facts::Context>(module, "FactContext").def(py::init<>());

  py::class_<Finder>(module, "FactFinder")
      .def(py::init(&make_finder))
      .def("find", claims<&Finder::find>)
      .def("observe", claims<&Finder::observe>);
}

}  // namespace ielm
