"""The kernel against its plain Python twins, on the CPU's back end and the rehearsed CUDA one."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
import torch
from hypothesis import given

import tensors
from ielm_fast import _core, kernel
from ielm_fast.errors import NotFiniteError
from ielm_fast.kernel import Kind, Node, SearchOptions
from ielm_fast.model import labels
from ielm_fast.reference import labelling, search

SENTENCE = [Node(0, 1, Kind.CHUNK), Node(1, 2), Node(2, 3), Node(3, 4), Node(4, 5, Kind.CHUNK)]


@pytest.fixture(params=[*_core.instruction_sets(), "rehearsed cuda"])
def back_end(request, monkeypatch):
    if request.param == "rehearsed cuda":
        module = pytest.importorskip("ielm_fast._rehearsal", reason="built without IELM_REHEARSAL")
        monkeypatch.setattr(kernel, "_core", module)
    else:
        _core.use_instruction_set(request.param)
    yield
    _core.use_instruction_set(_core.instruction_sets()[-1])


@given(batch=tensors.batches(), options=tensors.options)
def test_merge_and_search_equal_the_reference(back_end, batch, options):
    attention, nodes, layout = batch
    attention = tensors.rearranged(attention, layout)
    merged = kernel.merge(attention, nodes, options.heads)
    assert [m.tolist() for m in merged] == [
        search.merge(one, own, options.heads) for one, own in zip(attention, nodes, strict=True)
    ]
    found = kernel.search(attention, nodes, options, threads=2)
    assert list(found) == search.search(attention, nodes, options)


@given(batch=tensors.label_batches())
def test_labelling_equals_the_reference(back_end, batch):
    attention, scores, nodes, layout = batch
    attention = tensors.rearranged(attention, layout)
    found = kernel.label(attention, scores, nodes, threads=2)
    words = iter(found.words)
    for index, cells in enumerate(kernel.Layout.of(nodes).squares(found.cells)):
        wanted = labelling.label(attention[index].tolist(), scores[index].tolist(), nodes[index])
        for expected, row in zip(wanted, cells, strict=True):
            word = next(words)
            assert row.tolist() == (expected.row or [0] * len(row))
            for name in kernel.WORD.names:
                assert word[name] == pytest.approx(float(expected.fields.get(name, 0)), abs=1e-3)


@pytest.mark.parametrize("contiguous", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_equals_exhaustive_search(back_end, seed, contiguous):
    attention = np.random.default_rng(seed).random((1, 1, 10, 10), np.float32)
    nodes = [Node(i, i + 1, Kind.CHUNK if i in (0, 9) else Kind.WORD) for i in range(10)]
    relations = [
        relation
        for size in range(1, 9)
        for relation in combinations(range(1, 9), size)
        if not contiguous or relation[-1] - relation[0] == size - 1
    ]
    relations.sort(key=lambda r: -sum(float(attention[0, 0][s]) for s in pairwise((0, *r, 9))))
    options = SearchOptions(256, 0, contiguous=contiguous, both_directions=False, whole_beam=True)
    assert [path.relation for path in kernel.search(attention, [nodes], options)] == relations


@pytest.mark.parametrize("seed", range(16))
def test_passing_over_pairs_loses_none_of_the_best_paths(back_end, seed):
    """On peaked attention, where sums are inexact and most pairs are passed over."""
    random = np.random.default_rng(seed)
    attention = random.dirichlet([0.2] * 40, (12, 2, 40)).astype(np.float32)
    nodes = [tensors.random_nodes(random, 40) for _ in attention]
    names = ["whole_beam", "one_per_pair", "per_subword", "causal"]
    options = SearchOptions(**{name: bool(seed >> bit & 1) for bit, name in enumerate(names)})
    every = kernel.search(attention, nodes, replace(options, threshold=-1)).by_sentence(12)
    best = kernel.search(attention, nodes, replace(options, max_triples=3)).by_sentence(12)
    for found, own in zip(best, every, strict=True):
        wanted = sorted(own, key=lambda path: -path.confidence)[:3]
        assert found == [path for path in own if path in wanted and path.confidence >= 0.005]


@pytest.mark.parametrize("seed", range(6))
def test_the_best_paths_are_found_when_a_narrow_beam_drops_confident_ones(back_end, seed):
    random = np.random.default_rng(seed)
    attention = torch.tensor(random.integers(-8, 64, (6, 1, 30, 30)) / 64, dtype=torch.float32)
    nodes = [tensors.random_nodes(random, 30) for _ in attention]
    options = SearchOptions(
        1 + seed % 2, [0, -1, 0.3][seed % 3], through_chunks=seed > 2, max_triples=4
    )
    options = replace(options, whole_beam=True, one_per_pair=False, per_subword=False)
    wanted = search.search(attention, nodes, options)
    assert wanted
    assert list(kernel.search(attention, nodes, options)) == wanted


def test_a_decoders_path_ties_exactly_with_its_mirror_image(back_end):
    attention = np.random.default_rng(0).random((30, 1, 15, 15), np.float32)
    nodes = [[Node(3 * first, 3 * last, kind) for first, last, kind in SENTENCE]] * 30
    options = SearchOptions(causal=True, one_per_pair=False, whole_beam=True)
    paths = list(kernel.search(attention, nodes, options))
    assert len({(p.sentence, p.relation, p.confidence) for p in paths}) == len(paths) / 2 == 90 * 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_serve_several_callers_and_a_forked_child():
    attention = np.random.default_rng(0).random((64, 2, 5, 5), np.float32)

    def found(threads):
        return list(kernel.search(attention, [SENTENCE] * 64, threads=threads))

    alone = found(1)
    with ThreadPoolExecutor(4) as callers:
        assert list(callers.map(found, [2, 3, 8] * 8)) == [alone] * 24
    if not (child := os.fork()):
        os._exit(found(4) != alone)
    assert os.waitpid(child, 0)[1] == 0


def test_the_papers_worked_example():
    attention = np.zeros((1, 1, 5, 5), np.float32)
    attention[0, 0, 0, 1:4] = 0.1, 0.2, 0.1
    attention[0, 0, 2, 3], attention[0, 0, 3, 4] = 0.3, 0.2
    (path,) = kernel.search(attention, [SENTENCE], SearchOptions(beam=1, both_directions=False))
    assert path == (0, 0, (2, 3), 4, pytest.approx(0.7 / 4))


def test_a_decoder_is_read_from_the_later_row():
    attention = torch.ones(1, 1, 5, 5).tril()
    forward = SearchOptions(both_directions=False)
    assert not kernel.search(attention, [SENTENCE], forward)
    assert len(kernel.search(attention, [SENTENCE], replace(forward, causal=True))) == 1


def test_every_float16_is_read_exactly(back_end):
    values = np.arange(2**16, dtype=np.uint16).view(np.float16).reshape(1, 1, 256, 256)
    values = np.where(np.isfinite(values), values, 0)
    (merged,) = kernel.merge(values, [[Node(i, i + 1) for i in range(256)]])
    assert np.array_equal(merged, values[0, 0])


def test_unusual_producers():
    values = np.random.default_rng(0).random((1, 2, 20, 20), np.float32)
    nodes = [[Node(i, i + 1) for i in range(20)]]
    unaligned = np.frombuffer(b"\0" + values.tobytes(), np.float32, offset=1).reshape(values.shape)

    class Legacy:
        __dlpack_device__ = values.__dlpack_device__

        def __dlpack__(self):
            return values.__dlpack__()

    reversed_ = values[..., ::-1, ::-1].copy()[..., ::-1, ::-1]
    negated = torch._neg_view(-torch.tensor(values))
    for tensor in (unaligned, reversed_, Legacy(), negated, torch.tensor(values).requires_grad_()):
        assert np.allclose(kernel.merge(tensor, nodes)[0], values[0].mean(0))


@pytest.mark.parametrize(
    ("attention", "nodes", "error", "message"),
    [
        (np.ones((1, 5, 5), "f"), [SENTENCE], ValueError, "rank 4, not 3"),
        (np.ones((1, 1, 5, 5)), [SENTENCE], TypeError, "not float64"),
        (np.ones((1, 1, 5, 5), "i"), [SENTENCE], TypeError, "not int32"),
        (np.ones((1, 1, 5, 6), "f"), [SENTENCE], ValueError, "square"),
        (np.ones((1, 0, 5, 5), "f"), [SENTENCE], ValueError, "no heads"),
        (np.ones((2, 1, 5, 5), "f"), [SENTENCE], ValueError, "batch of 2"),
        (np.ones((1, 1, 4, 4), "f"), [SENTENCE], IndexError, "out of range"),
        (np.ones((1, 1, 4, 4), "f"), [[(-1, 2, 0)]], IndexError, "out of range"),
        (np.ones((1, 1, 4, 4), "f"), [[(0, 2**40, 0)]], IndexError, "out of range"),
        (np.ones((1, 1, 4, 4), "f"), [[(0, 2, 7)]], ValueError, "kind"),
        (np.ones((1, 1, 4, 4), "f"), [[(0, 2)]], ValueError, "first, last, kind"),
        (np.ones((1, 1, 4, 4), "f"), [[(0, 1, 0)] * 5000], ValueError, "4096 nodes"),
        (torch.ones(1, 1, 1, 1).expand(1, 1, 9000, 9000), [[]], ValueError, "8192 subwords"),
        ([[1.0]], [SENTENCE], TypeError, "DLPack"),
    ],
)
def test_bad_input_is_named(attention, nodes, error, message):
    with pytest.raises(error, match=message):
        kernel.search(attention, nodes)


def test_a_tensor_on_an_unknown_device_is_refused():
    class Elsewhere:
        __dlpack__ = None

        def __dlpack_device__(self):
            return 8, 0

    with pytest.raises(ValueError, match="device"):
        kernel.merge(Elsewhere(), [])


@pytest.mark.parametrize("heads", ["mean", "max"])
@pytest.mark.parametrize("dtype", tensors.DTYPES)
def test_a_nan_is_named_unless_it_is_in_padding(back_end, heads, dtype):
    attention = torch.ones(20, 3, 24, 24, dtype=dtype)
    nodes = [[Node(i, i + 1) for i in range(20)]] * 20
    attention[:, :, 22] = torch.nan
    assert len(kernel.merge(attention, nodes, heads)) == 20
    attention[13, 1, 2, 3] = torch.nan
    with pytest.raises(NotFiniteError, match=r"NaN .* sentence 13"):
        kernel.search(attention, nodes, SearchOptions(heads=heads), threads=2)
    with pytest.raises(NotFiniteError, match=r"NaN .* sentence 13"):
        kernel.search(attention, [SENTENCE] * 20, SearchOptions(heads=heads))


def test_labelling_checks_its_tensors(back_end):
    attention, scores = torch.ones(1, labels.HEADS, 5, 5), torch.ones(1, 5, labels.COLUMNS)
    with pytest.raises(ValueError, match="heads"):
        kernel.label(attention[:, 1:], scores, [SENTENCE])
    with pytest.raises(ValueError, match="scores"):
        kernel.label(attention, scores[:, 1:], [SENTENCE])
    with pytest.raises(NotFiniteError):
        kernel.label(attention, scores * torch.inf, [SENTENCE])


def test_an_empty_batch(back_end):
    assert list(kernel.search(np.ones((0, 1, 4, 4), "f"), [])) == []
