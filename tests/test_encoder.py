"""The native encoder, held to the torch network."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

from ielm_fast import Extractor, _core
from ielm_fast.errors import ModelError
from ielm_fast.model import backends, folder
from ielm_fast.model.encoder import open_encoder
from ielm_fast.model.network import Network, dequantised
from ielm_fast.model.shape import MOST_SUBWORDS, Dimensions
from ielm_fast.runtime.onnx_graph import quantise

SETS = _core.Encoder.instruction_sets()
pytestmark = pytest.mark.skipif(not SETS, reason="the encoder has no kernels for this machine")

VOCABULARY = 50
SHAPES = {
    "narrow": (Dimensions(2, 64, 2, 64, VOCABULARY), 23),
    "wide": (Dimensions(1, 320, 10, 192, VOCABULARY), 130),
}
LENGTHS = st.lists(st.integers(1, 40) | st.integers(1, MOST_SUBWORDS), min_size=1, max_size=6)


def random_model(path, size, columns):
    """Saves a network, and returns it with its weights and inputs rounded as they are stored."""
    torch.manual_seed(0)
    network, stored = Network(size, columns).requires_grad_(False), {}
    for name, values in network.named_parameters():
        if "norm" in name or "distance" in name:
            values += torch.randn_like(values) * (0.2 if "norm" in name else 1)
        values *= 2.5 if "qkv" in name else 1  # so that attention is far from even
        stored[name] = values.numpy()
    rows, scales = quantise(stored.pop("pieces.weight").T, levels=127)
    stored |= {"pieces.rows": rows.T.copy(), "pieces.scales": scales[:, None].copy()}
    network.pieces.weight.copy_(torch.from_numpy((rows * scales).T))
    for name, module in network.named_modules():
        if isinstance(module, torch.nn.Linear):
            matrix, scales = quantise(stored.pop(f"{name}.weight").T.copy())
            module.weight.copy_(torch.from_numpy((matrix * scales).T))
            reach = 2 + len(name) / 10 if "." in name else 3.0
            stored[f"{name}.matrix"], stored[f"{name}.scales"] = matrix, scales
            stored[f"{name}.range"] = np.array([reach], np.float32)
            low, high = (0, 255) if name.endswith("down") else (-128, 127)
            module.register_forward_pre_hook(rounding(reach / high, low, high))
    save_file(stored, path / folder.WEIGHTS)
    return network


def rounding(step, low, high):
    return lambda _, inputs: (inputs[0] / step).round().clamp(low, high) * step


@pytest.fixture(scope="module", params=SHAPES)
def model(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("model")
    return random_model(path, *SHAPES[request.param]), [open_encoder(path, name) for name in SETS]


def batch(lengths, seed=0, vocabulary=VOCABULARY):
    random = np.random.default_rng(seed)
    used = np.arange(max(lengths)) < np.array(lengths)[:, None]
    pieces, shapes = random.integers(1, vocabulary, used.shape), random.integers(0, 5, used.shape)
    return (pieces * used).astype(np.int32), (shapes * used).astype(np.int32)


def window(outputs, item, length):
    logits, scores = outputs
    return logits[item, :, :length, :length], scores[item, :length]


@settings(max_examples=25)
@given(lengths=LENGTHS, seed=st.integers(0, 99))
def test_it_gives_what_the_torch_network_gives(model, lengths, seed):
    network, encoders = model
    inputs = batch(lengths, seed)
    expected = [own.numpy() for own in network(*map(torch.from_numpy, inputs))]
    found = encoders[-1].run(*inputs)
    for item, length in enumerate(lengths):
        for own, wanted in zip(*(window(x, item, length) for x in (found, expected)), strict=True):
            # A value on the edge between two bytes may round the other way.
            assert np.abs(own - wanted).max() < 0.08
            assert np.abs(own - wanted).mean() < 0.025


@settings(max_examples=25)
@given(lengths=LENGTHS, seed=st.integers(0, 99))
def test_neither_batch_nor_instruction_set_changes_a_bit(model, lengths, seed):
    pieces, shapes = batch(lengths, seed)
    together = [encoder.run(pieces, shapes) for encoder in model[1]]
    for item, length in enumerate(lengths):
        alone = model[1][0].run(*(ids[item : item + 1, :length].copy() for ids in (pieces, shapes)))
        for outputs in together:
            for own, wanted in zip(window(outputs, item, length), alone, strict=True):
                assert own.tobytes() == wanted.tobytes()


def test_threads_share_an_encoder(model):
    encoder, batches = model[1][-1], [batch([9 + seed, 60, 33] * 4, seed) for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda inputs: encoder.run(*inputs)[0].tobytes(), batches))
    assert found == [encoder.run(*inputs)[0].tobytes() for inputs in batches]


def test_the_shipped_model_is_as_close_to_torch_as_in_onnx_runtime():
    size = folder.Card.read(folder.SHIPPED).dimensions
    inputs = batch([24] * 4, vocabulary=size.vocabulary)
    with torch.no_grad():
        exact = dequantised(folder.SHIPPED / folder.WEIGHTS, size)(*map(torch.from_numpy, inputs))
    native, onnx = (
        [np.abs(own - wanted.numpy()).mean() for own, wanted in zip(outputs, exact, strict=True)]
        for outputs in (
            open_encoder(folder.SHIPPED).run(*inputs),
            backends.in_onnx(folder.SHIPPED).run(inputs),
        )
    )
    assert native == pytest.approx(onnx, rel=0.15)


def test_without_stored_ranges_the_scales_come_from_the_graph(tmp_path):
    """As in a folder of format 1."""
    stored = load_file(folder.SHIPPED / folder.WEIGHTS)
    save_file({k: v for k, v in stored.items() if ".range" not in k}, tmp_path / folder.WEIGHTS)
    shutil.copy(folder.SHIPPED / folder.GRAPH, tmp_path)
    found, wanted = (
        open_encoder(own).run(*batch([2] * 9))[1] for own in (tmp_path, folder.SHIPPED)
    )
    assert np.median(np.abs(found - wanted)) < 1e-3


def test_computing_only_anchors_rows_changes_no_result(extractor, prose):
    whole, encoder = Extractor(), open_encoder(folder.SHIPPED)
    whole.engine.backend = backends.OnnxBackend(lambda inputs: encoder.run(*inputs))
    text = prose + " ".join([prose.replace(".", ",").replace("\n", " ")] * 2)  # several windows
    assert isinstance(extractor.engine.backend, backends.NativeBackend)
    assert extractor(text) == whole(text) != []


def test_onnx_runtime_gives_like_triples_where_there_are_no_kernels(monkeypatch, extractor, prose):
    monkeypatch.setattr(_core.Encoder, "instruction_sets", list)
    other = Extractor()
    assert isinstance(other.engine.backend, backends.OnnxBackend)
    ours, theirs = (
        {(t.subject, t.relation, t.object) for t in x(prose)} for x in (other, extractor)
    )
    assert len(ours & theirs) >= 0.75 * len(ours | theirs) > 0


def test_extraction_does_not_import_onnx_runtime():
    code = (
        "import sys, ielm_fast; ielm_fast.extract('Ada rows.'); print('onnxruntime' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"


@pytest.mark.parametrize(
    "size", [Dimensions(1, 96, 3, 64, 9), Dimensions(1, 64, 4, 64, 9), Dimensions(1, 64, 2, 48, 9)]
)
def test_other_shapes_are_left_to_onnx_runtime(tmp_path, size):
    random_model(tmp_path, size, 23)
    assert open_encoder(tmp_path) is None


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("layers.1.up.bias", lambda values: values[1:], "wrong type or size"),
        ("key.matrix", lambda values: values.astype(np.uint8), "wrong type or size"),
        ("norm.bias", lambda values: values * np.nan, "holds a NaN"),
        ("layers.0.mix.range", lambda values: values * 0, "not positive"),
        ("pieces.rows", lambda values: values[0], "wrong shape"),
    ],
)
def test_damaged_weights_are_named(tmp_path, name, change, message):
    random_model(tmp_path, *SHAPES["narrow"])
    stored = load_file(tmp_path / folder.WEIGHTS)
    save_file(stored | {name: change(stored[name])}, tmp_path / folder.WEIGHTS)
    with pytest.raises(ModelError, match=f"is damaged: {name} .*{message}"):
        open_encoder(tmp_path)


@pytest.mark.parametrize("size", [0, 5, 500, 5_000_000])
def test_a_file_cut_short_is_refused(tmp_path, size):
    shutil.copy(folder.SHIPPED / folder.GRAPH, tmp_path)
    (tmp_path / folder.WEIGHTS).write_bytes((folder.SHIPPED / folder.WEIGHTS).read_bytes()[:size])
    with pytest.raises(ModelError, match="is damaged"):
        open_encoder(tmp_path)


@pytest.mark.parametrize(("piece", "shape"), [(VOCABULARY, 0), (-1, 0), (1, 99), (1, -1)])
def test_ids_outside_the_tables_are_refused(model, piece, shape):
    with pytest.raises(IndexError, match="not in the model's vocabulary"):
        model[1][-1].run(np.array([[piece]], np.int32), np.array([[shape]], np.int32))
