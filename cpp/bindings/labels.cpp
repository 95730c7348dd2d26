// The default model's label numbers, for ielm_fast.model.labels.
#include <cstddef>
#include <type_traits>

#include "bindings/bindings.h"
#include "core/openie/compose.h"

namespace ielm {
namespace {

using Members = std::initializer_list<std::pair<const char*, int>>;

void export_enum(py::module_& module, const char* name, Members members,
                 const char* base = "IntEnum") {
  py::dict values;
  for (const auto& [member, value] : members) values[member] = value;
  module.attr(name) =
      py::module_::import("enum").attr(base)(name, values, py::arg("module") = "ielm_fast._core");
}

template <size_t kSize>
py::tuple names(const char* const (&texts)[kSize]) {
  py::tuple found(kSize);
  for (size_t index = 0; index < kSize; ++index) found[index] = texts[index];
  return found;
}

// The arguments of NumPy's dtype for a Word.
py::dict word_layout() {
  py::list fields, formats, offsets;
  const auto add = [&](const char* name, auto member) {
    static const Word word{};
    fields.append(name);
    using Field = std::decay_t<decltype(word.*member)>;
    using Stored = std::conditional_t<std::is_enum_v<Field>, uint8_t, Field>;
    formats.append(py::format_descriptor<Stored>::format());
    offsets.append(reinterpret_cast<const char*>(&(word.*member)) -
                   reinterpret_cast<const char*>(&word));
  };
  add("role", &Word::role);
  add("implied", &Word::implied);
  add("modality", &Word::modality);
  add("negated", &Word::negated);
  add("tag", &Word::tag);
  add("essential", &Word::essential);
  add("paired", &Word::paired);
  add("pos", &Word::pos);
  add("dep", &Word::dep);
  add("name", &Word::name);
  add("name_starts", &Word::name_starts);
  add("phrase", &Word::phrase);
  add("kind", &Word::kind);
  add("plural", &Word::plural);
  add("head", &Word::head);
  add("antecedent", &Word::antecedent);
  add("salience", &Word::salience);
  add("quality", &Word::quality);
  add("fit", &Word::fit);
  add("feminine", &Word::feminine);
  add("antecedent_share", &Word::antecedent_share);
  return py::dict(py::arg("names") = fields, py::arg("formats") = formats,
                  py::arg("offsets") = offsets, py::arg("itemsize") = sizeof(Word));
}

}  // namespace

void bind_labels(py::module_& module) {
  export_enum(module, "Label",
              {{"NONE", kNone},
               {"SUBJECT", kSubject},
               {"RELATION", kRelation},
               {"OBJECT", kObject},
               {"TIME", kTime},
               {"PLACE", kPlace},
               {"OTHER", kOther},
               {"ATTRIBUTION", kAttribution}});
  export_enum(
      module, "Cell",
      {{"LABEL", kLabelMask}, {"STARTS", kStarts}, {"SPLITS", kSplits}, {"CLAUSE", kClause}},
      "IntFlag");
  export_enum(module, "WordRole",
              {{"PLAIN", kPlain}, {"ANCHOR", kAnchor}, {"COORDINATOR", kCoordinator}});
  export_enum(module, "Tag",
              {{"NONE", kUntagged},
               {"PREPOSITION", kPreposition},
               {"PHRASE_TAIL", kPhraseTail},
               {"CLAUSE_TAIL", kClauseTail},
               {"ADVERB", kAdverb}});
  export_enum(module, "Spelling",
              {{"CONTENT", kContent},
               {"SEPARATOR", kSeparator},
               {"OPENING", kOpening},
               {"CLOSING", kClosing},
               {"QUOTE", kQuote},
               {"NEGATOR", kNegator},
               {"QUESTION_MARK", kQuestionMark},
               {"CONJUNCTION", kConjunction},
               {"APOSTROPHE", kApostrophe},
               {"FULL_STOP", kFullStop},
               {"JOINER", kJoiner},
               {"HOLE", kHole}});
  export_enum(module, "Shape",
              {{"CONTINUATION", kContinuation},
               {"LOWER", kLowerCase},
               {"CAPITALISED", kCapitalised},
               {"UPPER", kUpperCase},
               {"OTHER", kUncased}});
  export_enum(module, "Head",
              {{"START", kStartHead},
               {"SPLIT", kSplitHead},
               {"CLAUSE", kClauseHead},
               {"ARC", kArcHead},
               {"ANTECEDENT", kAntecedentHead},
               {"END", kLabelHeads}});
  export_enum(module, "Column",
              {{"ROLE", kRoleColumn},
               {"IMPLIED", kImpliedColumn},
               {"MODALITY", kModalityColumn},
               {"TAG", kTagColumn},
               {"NEGATED", kNegatedColumn},
               {"QUALITY", kQualityColumn},
               {"LATER_MODALITY", kLaterModalityColumn},
               {"LATER_IMPLIED", kLaterImpliedColumn},
               {"ESSENTIAL", kEssentialColumn},
               {"PAIRED", kPairedColumn},
               {"NAME_STARTS", kNameStartsColumn},
               {"PLURAL", kPluralColumn},
               {"FEMININE", kFeminineColumn},
               {"POS", kPosColumn},
               {"DEP", kDepColumn},
               {"NAME", kNameColumn},
               {"PHRASE", kPhraseColumn},
               {"KIND", kKindColumn},
               {"SPARE", kSpareColumn},
               {"VECTORS", kColumns},
               {"END", kColumnsWithVectors}});
  module.attr("POS") = names(kPosNames);
  module.attr("DEPS") = names(kDepNames);
  module.attr("NAMES") = names(kNameTypes);
  module.attr("THINGS") = names(kThingNames);
  module.attr("MODALITIES") = names(kModalityNames);
  module.attr("IMPLIED") = names(kImpliedForms);
  module.attr("ANCHOR_LEEWAY") = kAnchorLeeway;
  module.attr("EVIDENCE") = names(kEvidenceNames);
  module.attr("WORD") = word_layout();
}

}  // namespace ielm
