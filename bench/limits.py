"""The most that this machine does in a second, and how much of it a model needs for some text."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from onnx import helper, numpy_helper
from transformers import AutoTokenizer

from ielm_fast.config import PAPER_MODEL
from ielm_fast.model import folder, labels, shape
from ielm_fast.runtime.session import Session
from ielm_fast.tac import mentions
from ielm_fast.text.words import word_spans

_SIDE = 512
_BERT_LAYER = 12 * 768**2  # multiplications for each subword


def _product(kind, left, right):
    rows = np.ones((_SIDE, _SIDE), left)
    given = helper.make_tensor_value_info(
        "a", helper.np_dtype_to_tensor_dtype(rows.dtype), rows.shape
    )
    weights = numpy_helper.from_array(rows.astype(right), "b")
    graph = helper.make_graph(
        [helper.make_node(kind, ["a", "b"], ["c"])], "product", [given],
        [helper.make_empty_tensor_value_info("c")], [weights],
    )  # fmt: skip
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    session = Session(model.SerializeToString())
    return lambda: session.run(a=rows) and _SIDE**3


def _copy():
    source, target = np.ones((2, 1 << 27), np.uint8)
    return lambda: np.copyto(target, source) or 2 * len(source)


_WORK = {
    "int8": lambda: _product("MatMulInteger", np.uint8, np.int8),
    "float32": lambda: _product("MatMul", np.float32, np.float32),
    "memory": _copy,
}


@cache
def peak(kind, cores):
    """Multiplications of one large matrix product, or bytes read and written by a copy."""

    def rate(work):
        done, started = 0, time.thread_time()
        while (taken := time.thread_time() - started) < 0.3:
            done += work()
        return done / taken

    jobs = [_WORK[kind]() for _ in range(cores)]
    with ThreadPoolExecutor(cores) as pool:
        return max(sum(pool.map(rate, jobs)) for _ in range(5))


def default_products(sentences):
    lexicon, size = folder.read_lexicon(folder.SHIPPED), folder.Card.read(folder.SHIPPED).dimensions
    words = (text[a:b] for text in sentences for a, b in word_spans(text, False))
    subwords = len(sentences) + int(lexicon.look_up(words)["count"].sum())
    return subwords * dense_products(size)


def dense_products(size):
    """For each subword, of the default model's matrices that the native encoder takes in full.

    It skips most of the product after each ReLU, and most of the pointer heads' queries.
    """
    keys = size.width * labels.HEADS * shape.POINTER_WIDTH
    return size.matrix_cells - size.layers * size.width * size.feed_forward + keys


def paper_products(sentences):
    """Eleven layers, and the queries and keys of the twelfth."""
    return _subwords(PAPER_MODEL, sentences) * _BERT_LAYER * (11 + 1 / 6)


def discovery_products(sentences):
    return _subwords(mentions.ENCODER, sentences) * _BERT_LAYER * (mentions.LAYER + 1)


def _subwords(model, sentences):
    return sum(map(len, AutoTokenizer.from_pretrained(model)(sentences)["input_ids"]))
