#include "bindings/batch_calls.h"
#include "bindings/bindings.h"
#include "core/reduce.h"

PYBIND11_MODULE(_core, module) {
  module.doc() = "The CPU kernel. Its public face is ielm_fast.kernel.";
  ielm::bind_batch_calls(module, /*cuda=*/false);
  ielm::bind_labels(module);
  ielm::bind_text(module);
  ielm::bind_table(module);
  ielm::bind_analysis(module);
  ielm::bind_entities(module);
  ielm::bind_document(module);
  ielm::bind_facts(module);
  ielm::bind_encoder(module);
  module.def("instruction_sets", ielm::instruction_sets);
  module.def("use_instruction_set", ielm::use_instruction_set);
}
