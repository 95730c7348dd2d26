"""The CUDA kernels against the CPU's, on the same tensors. `make gpu-check` runs these."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import tensors
from ielm_fast import Extractor, kernel
from ielm_fast.errors import DeviceError, NotFiniteError
from ielm_fast.kernel import Kind, Node
from ielm_fast.model import folder, gpu
from ielm_fast.runtime import devices

NODES = [[Node(i, i + 1, Kind(i % 3 == 0)) for i in range(24)]] * 64


@pytest.mark.gpu
def test_the_extension_is_built():
    assert devices.cuda_extension() is not None


@pytest.mark.gpu
@given(batch=tensors.batches(), options=tensors.options)
def test_kernel_search_equals_the_cpus(batch, options):
    attention, nodes, layout = batch
    on_gpu = tensors.rearranged(attention.cuda(), layout)
    ours, theirs = (kernel.merge(t, nodes, options.heads) for t in (on_gpu, on_gpu.cpu()))
    assert all(map(np.array_equal, ours, theirs))
    assert list(kernel.search(on_gpu, nodes, options)) == list(
        kernel.search(on_gpu.cpu(), nodes, options)
    )


@pytest.mark.gpu
@given(batch=tensors.label_batches())
def test_kernel_labelling_equals_the_cpus(batch):
    attention, scores, nodes, layout = batch
    on_gpu = tensors.rearranged(attention.cuda(), layout)
    ours, theirs = (
        kernel.label(on_gpu, scores.cuda(), nodes),
        kernel.label(on_gpu.cpu(), scores, nodes),
    )
    assert np.array_equal(ours.cells, theirs.cells)
    assert all(
        np.allclose(ours.words[n], theirs.words[n], atol=1e-3) for n in ours.words.dtype.names
    )


@pytest.mark.gpu
def test_kernel_waits_for_its_producers_stream():
    values = torch.randint(0, 64, (64, 4, 24, 24)) / 64
    source, attention = values.cuda(), torch.full(values.shape, torch.nan, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        found = kernel.search(attention.copy_(source), NODES)
    assert list(found) == list(kernel.search(values, NODES))


@pytest.mark.gpu
def test_kernel_names_a_nan():
    attention = torch.ones(64, 2, 24, 24, device="cuda")
    attention[5, 1, 2, 3] = torch.nan
    with pytest.raises(NotFiniteError, match="sentence 5"):
        kernel.search(attention, NODES)


@pytest.mark.gpu
def test_a_build_without_the_extension_takes_gpu_tensors(monkeypatch):
    monkeypatch.setattr(devices, "cuda_extension", lambda: None)
    values = torch.randint(0, 64, (64, 4, 24, 24)) / 64
    assert list(kernel.search(values.cuda().half(), NODES)) == list(kernel.search(values, NODES))


def agree(*results):
    ours, theirs = ({(t.subject, t.relation, t.object) for t in triples} for triples in results)
    return len(ours & theirs) >= 0.75 * len(ours | theirs) > 0


def on_lanes(device="cpu", tokens=128, **settings):
    """An extractor whose batches are so small that a page of text needs several shapes of them."""
    extractor, size = Extractor(**settings), folder.Card.read(folder.SHIPPED).dimensions
    extractor.engine.backend = gpu.GpuBackend(folder.SHIPPED, size, device, tokens)
    return extractor


@pytest.mark.gpu
def test_the_default_preset_agrees_with_the_cpu(extractor, prose):
    assert agree(Extractor(device="cuda")(prose * 50), extractor(prose))


@pytest.mark.gpu
def test_threads_share_the_lanes(extractor, prose):
    texts = [prose, *prose.split(". ")] * 100
    found = list(on_lanes("cuda", 512, threads=16).pipe(texts))
    assert all(t.sentence in text for text, own in zip(texts, found, strict=True) for t in own)
    assert all(agree(own, extractor(prose)) for own in found[:: len(texts) // 100])


@pytest.fixture
def rehearsed(monkeypatch):
    module = pytest.importorskip("ielm_fast._rehearsal", reason="built without IELM_REHEARSAL")
    monkeypatch.setattr(devices, "cuda_extension", lambda: module)


def test_rehearsed_lanes_give_what_the_cpus_search_gives(rehearsed, monkeypatch, extractor, prose):
    lanes = on_lanes(threads=2)
    found = lanes(prose)
    assert agree(found, extractor(prose))
    assert lanes("") == []
    monkeypatch.setattr(devices, "cuda_extension", lambda: None)
    assert lanes(prose) == found


def test_a_nan_on_the_device_fails_only_its_sentence(rehearsed):
    lanes = on_lanes()
    network = lanes.engine.backend._idle.get()._network
    network.pieces.weight.data[lanes.engine.lexicon.pieces.index("sheep")] = torch.nan
    with pytest.warns(UserWarning, match="NaN"):
        found = lanes("Ada owns boats. Ben owns sheep. Eve owns mills.")
    assert [triple.subject for triple in found] == ["Ada", "Eve"]


def test_batches_halve_until_they_fit(monkeypatch):
    def lane(network, device, rows):
        if rows[32] > room:
            raise torch.OutOfMemoryError

    monkeypatch.setattr(gpu, "_Lane", lane)
    room = 100
    assert on_lanes(tokens=32_768).engine.backend._rows[32] == 64
    room = 1
    with pytest.raises(DeviceError, match="too little memory"):
        on_lanes()


@given(lengths=st.lists(st.integers(1, 128), max_size=60).map(sorted))
def test_every_window_is_in_one_batch_that_has_room_for_it(lengths):
    rows = {16: 9, 40: 4, 128: 1}
    batches = list(gpu.cut(lengths, rows))
    assert sorted(n for first, last, _ in batches for n in range(first, last)) == list(
        range(len(lengths))
    )
    for first, last, width in batches:
        assert lengths[last - 1] <= width
        assert last - first == rows[width] or (first == 0 and last < rows[width])


@given(batch=tensors.batches(heads=4), options=tensors.options)
def test_reducing_before_the_copy_changes_nothing(batch, options):
    attention, nodes, _ = batch
    reduced = devices.to_host(attention, options.heads)
    assert reduced.shape[1] == 1
    assert list(kernel.search(reduced, nodes, options)) == list(
        kernel.search(attention, nodes, options)
    )


@pytest.mark.parametrize(
    ("device", "count", "expected"),
    [("cuda", 2, "cuda:0 cuda:1"), ("cuda:1", 2, "cuda:1"), ("cuda", 0, "cuda"), ("cpu", 2, "cpu")],
)
def test_plain_cuda_stands_for_every_gpu(monkeypatch, device, count, expected):
    monkeypatch.setattr(devices, "cuda_extension", lambda: SimpleNamespace(gpu_count=lambda: count))
    assert devices.each_device(device) == expected.split()


def test_the_extension_imports_without_a_driver_and_refuses_host_memory():
    if (cuda := devices.cuda_extension()) is None:
        pytest.skip("built without nvcc")
    assert cuda.gpu_count() == torch.cuda.device_count()
    layout = kernel.Layout.of([[]])
    with pytest.raises(ValueError, match="wrong device"):
        cuda.merge(
            np.ones((1, 1, 1, 1), "f").__dlpack__(), layout.nodes, layout.offsets, False, (1, 0, 1)
        )
