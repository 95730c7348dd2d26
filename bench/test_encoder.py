"""The default model's encoder alone, on one core, with every head's rows for every subword."""

import time
import timeit
from functools import partial

import numpy as np
import pytest

import limits
from ielm_fast import _core
from ielm_fast.model import backends, folder
from ielm_fast.model.encoder import open_encoder
from ielm_fast.model.lexicon import subwords

WINDOWS, SUBWORDS = 32, 30


@pytest.fixture(scope="module")
def inputs(sentences):
    """Real text, since the encoder's time depends on how many zeros its ReLU leaves."""
    lexicon = folder.read_lexicon(folder.SHIPPED)
    whole = (subwords(lexicon.look_up(sentence.split())) for sentence in sentences)
    rows = [np.array(own)[:, : SUBWORDS - 1] for own in whole if len(own[0]) >= SUBWORDS - 1]
    ids = np.zeros((2, WINDOWS, SUBWORDS), np.int32)
    ids[0, :, 0], ids[:, :, 1:] = lexicon.start, np.stack(rows[:WINDOWS], axis=1)
    return ids


@pytest.mark.parametrize("name", ["ONNX Runtime", *_core.Encoder.instruction_sets()])
def test_encoder(state, inputs, name):
    if name == "ONNX Runtime":
        run = partial(backends.in_onnx(folder.SHIPPED).run, inputs)
    else:
        run = partial(open_encoder(folder.SHIPPED, name).run, *inputs)
    each = min(timeit.repeat(run, timer=time.thread_time, repeat=20, number=1)) / WINDOWS
    products = SUBWORDS * limits.dense_products(folder.Card.read(folder.SHIPPED).dimensions)
    share = products / each / limits.peak("int8", 1)
    state(f"{SUBWORDS} subwords, {name}", f"{1e6 * each:.0f} µs, {share:.0%} of the int8 limit")
