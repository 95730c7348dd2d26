// The three batch calls, which the CPU and CUDA modules each bind to their own back end.
#pragma once

#include <pybind11/stl.h>

#include <tuple>

#include "bindings/border.h"
#include "core/batch.h"

namespace ielm {

constexpr int kMostTriples = 1024;

using Place = std::tuple<int, int, uintptr_t>;

template <typename Call>
auto without_gil(const Call& call) {
  const py::gil_scoped_release released;
  return call();
}

inline Executor executor_at(const Place& place) {
  return {std::get<0>(place), std::get<1>(place), std::get<2>(place)};
}

// The default model's attention and scores.
inline std::pair<Tensor, Tensor> import_outputs(const py::capsule& capsule,
                                                const py::capsule& word_scores, bool cuda) {
  const Tensor attention = import_attention(capsule, cuda);
  const Tensor scores = import_tensor(word_scores, "scores [batch, T, columns]", 3, cuda);
  const bool format1 = attention.shape[1] == kFormat1Heads;
  require(format1 || attention.shape[1] == kLabelHeads,
          "attention has the wrong number of heads to label with");
  require(scores.shape[0] == attention.shape[0] && scores.shape[2] == attention.shape[2] &&
              (format1 ? scores.shape[3] == kFormat1Columns : scores.shape[3] >= kColumns),
          "the shape of scores does not fit the attention");
  return {attention, scores};
}

inline void bind_batch_calls(py::module_& module, bool cuda) {
  static_assert(sizeof(Path) == 32, "its dtype in Python assumes this");

  py::register_local_exception_translator([](std::exception_ptr thrown) {
    const auto raise = [](const char* name, const std::exception& error) {
      py::set_error(py::module_::import("ielm_fast.errors").attr(name), error.what());
    };
    try {
      std::rethrow_exception(thrown);
    } catch (const NotFinite& error) {
      raise("NotFiniteError", error);
    } catch (const DeviceFailure& error) {
      raise("DeviceError", error);
    }
  });

  module.def("merge", [cuda](const py::capsule& capsule, const Array<int32_t>& nodes,
                             const Array<int32_t>& offsets, bool maximum, const Place& place) {
    const Tensor attention = import_attention(capsule, cuda);
    const OwnedLayout layout(nodes, offsets, attention);
    return export_bytes(without_gil([&] {
      return merge_batch(attention, layout.view(), maximum ? Heads::kMax : Heads::kMean,
                         executor_at(place));
    }));
  });

  module.def(
      "search", [cuda](const py::capsule& capsule, const Array<int32_t>& nodes,
                       const Array<int32_t>& offsets, const py::object& given, const Place& place) {
        const Tensor attention = import_attention(capsule, cuda);
        const OwnedLayout layout(nodes, offsets, attention);
        const auto flag = [&](const char* name) { return given.attr(name).cast<bool>(); };
        const WalkOptions options{given.attr("beam").cast<int32_t>(),
                                  given.attr("threshold").cast<double>(),
                                  flag("contiguous"),
                                  flag("through_chunks"),
                                  flag("both_directions"),
                                  flag("one_per_pair"),
                                  flag("per_subword"),
                                  flag("whole_beam"),
                                  flag("causal"),
                                  given.attr("max_triples").cast<int32_t>()};
        require(options.beam >= 1 && options.beam <= kWidestBeam, "beam must be from 1 to 4096");
        require(options.max_triples >= 0 && options.max_triples <= kMostTriples,
                "max_triples must be from 0 to 1024");
        const Heads heads =
            given.attr("heads").cast<std::string>() == "max" ? Heads::kMax : Heads::kMean;
        Paths found = without_gil([&] {
          return search_batch(attention, layout.view(), heads, options, executor_at(place));
        });
        return py::make_tuple(export_bytes(std::move(found.paths)),
                              export_bytes(std::move(found.relations)));
      });

  module.def("label", [cuda](const py::capsule& capsule, const py::capsule& word_scores,
                             const Array<int32_t>& nodes, const Array<int32_t>& offsets,
                             const Place& place) {
    const auto tensors = import_outputs(capsule, word_scores, cuda);
    const Tensor &attention = tensors.first, &scores = tensors.second;
    const OwnedLayout layout(nodes, offsets, attention);
    Labelling found = without_gil(
        [&] { return label_batch(attention, scores, layout.view(), executor_at(place)); });
    return py::make_tuple(export_bytes(std::move(found.words)),
                          export_bytes(std::move(found.cells)));
  });
}

}  // namespace ielm
