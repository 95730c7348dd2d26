"""Random attention tensors and nodes, for the kernel's tests."""

import numpy as np
import torch
from hypothesis import strategies as st

from ielm_fast.kernel import Kind, Node, SearchOptions
from ielm_fast.model import labels

DTYPES = [torch.float32, torch.float16, torch.bfloat16]


def rearranged(tensor, layout):
    """The same values, or for "broadcast" fewer, in another arrangement in memory."""
    if layout == "transposed":
        return tensor.mT.contiguous().mT
    if layout == "gaps":
        return tensor.repeat_interleave(2, -1)[..., ::2]
    if layout == "offset":
        return torch.cat([tensor.new_zeros(1), tensor.flatten()])[1:].view(tensor.shape)
    if layout == "broadcast":
        return tensor[:, :1].expand(tensor.shape)
    return tensor


layouts = st.sampled_from(["plain", "transposed", "gaps", "offset", "broadcast"])


def random_nodes(random, length):
    """Nodes of up to three subwords, some with none, after a special token."""
    nodes, first = [], 1
    while (last := first + int(random.choice([0, 1, 1, 1, 1, 2, 3]))) <= length:
        nodes.append(Node(first, last, Kind(random.choice([0, 0, 0, 1, 1, 2]))))
        first = last
    return nodes


@st.composite
def batches(draw, heads=None, low=0):
    """Few distinct values, each exact in every dtype, so that ties are common and sums exact."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    size, length = draw(st.sampled_from([1, 3, 18])), draw(st.sampled_from([1, 5, 9, 17, 35]))
    length = min(length, 9) if size > 3 else length
    shape = (size, heads or draw(st.integers(1, 4)), length, length)
    levels = draw(st.sampled_from([1, 3, 64]))
    values = torch.tensor(random.integers(low * levels, levels + 1, shape) / 64)
    attention = values.to(draw(st.sampled_from(DTYPES)))
    nodes = [random_nodes(random, random.integers(length // 2, length + 1)) for _ in range(size)]
    return attention, nodes, draw(layouts)


@st.composite
def label_batches(draw):
    formats = [(labels.HEADS, labels.COLUMNS), (labels.FORMAT_1_HEADS, labels.FORMAT_1_COLUMNS)]
    heads, columns = draw(st.sampled_from(formats))
    attention, nodes, layout = draw(batches(heads, low=-1))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    scores = random.integers(-4, 5, (len(nodes), attention.shape[2], columns)) / 2
    return attention, torch.tensor(scores).to(attention.dtype), nodes, layout


options = st.builds(
    SearchOptions,
    beam=st.sampled_from([1, 2, 6, 20]),
    threshold=st.sampled_from([0, 0.005, 0.2]),
    heads=st.sampled_from(["mean", "max"]),
    contiguous=st.booleans(),
    through_chunks=st.booleans(),
    both_directions=st.booleans(),
    one_per_pair=st.booleans(),
    per_subword=st.booleans(),
    whole_beam=st.booleans(),
    causal=st.booleans(),
    max_triples=st.sampled_from([0, 1, 3, 40]),
)
