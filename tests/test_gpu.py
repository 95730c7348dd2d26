"""The CUDA kernels against the CPU's, on the same tensors. `make gpu-check` runs these."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given

import tensors
from ielm_fast import Extractor, kernel
from ielm_fast.errors import NotFiniteError
from ielm_fast.kernel import Kind, Node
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


@pytest.mark.gpu
def test_the_default_preset_agrees_with_the_cpu(extractor, prose):
    ours, theirs = (set(map(str, x(prose * 50))) for x in (Extractor(device="cuda"), extractor))
    assert len(ours & theirs) >= 0.85 * len(ours | theirs)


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
