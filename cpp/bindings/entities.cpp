// Names, mentions and coreference.
#include <pybind11/stl.h>

#include "bindings/bindings.h"
#include "core/entities/documents.h"
#include "core/entities/mentions.h"
#include "core/entities/names.h"

namespace ielm {
namespace {

using namespace entities;

py::tuple name_parts(const py::str& text, std::string kind) {
  const ProperName name = parse_name(text_of(text), std::move(kind));
  return py::make_tuple(name.words, name.suffix, std::string(name.gender ? 1 : 0, name.gender),
                        name.letters, name.acronyms);
}

std::shared_ptr<Ranker> make_ranker(std::vector<float> embeddings, std::vector<float> outputs,
                                    std::vector<float> thresholds, const py::dict& categories) {
  std::unordered_map<int32_t, int> counts;
  for (const auto& [noun, count] : categories) {
    counts[form_number(text_of(py::str(noun)))] = std::clamp(count.cast<int>(), 0, 1 << 20);
  }
  return std::make_shared<Ranker>(std::move(embeddings), std::move(outputs), std::move(thresholds),
                                  std::move(counts));
}

template <typename Item>
py::bytes bytes_of(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

py::tuple trace(const std::shared_ptr<Ranker>& ranker, Analysis& analysis) {
  Trace found;
  resolve_new_documents(analysis, ranker, &found);
  return py::make_tuple(bytes_of(found.candidates), bytes_of(found.features));
}

}  // namespace

void bind_entities(py::module_& module) {
  using released = py::call_guard<py::gil_scoped_release>;
  module.def("name_parts", name_parts);
  module.attr("LEGAL_FORMS") = legal_forms();
  module.attr("COMMON_PIECES") = kCommonPieces;
  py::dict families;
  for (const auto& [form, pronoun] : pronouns()) {
    families[py::str(unicode::utf8(form))] = kPronounFamilies[pronoun.family];
  }
  module.attr("PRONOUNS") = families;
  py::class_<NameDirectory>(module, "NameDirectory")
      .def(py::init())
      .def("add", [](NameDirectory& directory, const py::str& name, std::string kind,
                     int thing) { directory.add(parse_name(text_of(name), kind), thing); })
      .def("find", [](const NameDirectory& directory, const py::str& name, std::string kind) {
        return directory.find(parse_name(text_of(name), kind));
      });

  py::class_<Ranker, std::shared_ptr<Ranker>> ranker(module, "Ranker");
  ranker.def(py::init(&make_ranker))
      .def(
          "resolve",
          [](const std::shared_ptr<Ranker>& own, Analysis& analysis) {
            resolve_new_documents(analysis, own);
          },
          released())
      .def("trace", trace);
  ranker.attr("QUESTIONS") = std::vector<std::string>(kQuestionNames, kQuestionNames + kQuestions);
  ranker.attr("SHAPE") = py::make_tuple(kFeatures, kFeatureValues, kHidden);
  ranker.attr("POINTER_FEATURES") = kPointerFeatures;
  ranker.attr("VERSION") = kFeatureVersion;

  module.def("take_triples", take_triples, released());
  module.def("mention_rows", [](const Analysis& analysis, const py::tuple& kind) {
    const std::shared_ptr<Column> table = make_table(kind);
    const py::gil_scoped_release without;
    add_mentions(analysis, *table);
    return table;
  });
}

}  // namespace ielm
