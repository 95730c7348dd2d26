"""Hands the kernel DLPack tensors that no array library would make, with any nodes.

Each tensor lies within its buffer, as DLPack promises; every other field is free. Run it on the
sanitizers' build, so that a read outside the buffer stops it.
"""

import ctypes
from contextlib import suppress
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p

import atheris
import numpy as np

from ielm_fast import kernel
from ielm_fast.model import labels

_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, ctypes.c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class _Versioned(ctypes.Structure):
    _fields_ = (
        ("version", c_uint32 * 2), ("manager", c_void_p * 2), ("flags", c_uint64),
        ("data", c_void_p), ("device", c_int32 * 2), ("ndim", c_int32),
        ("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16),
        ("shape", POINTER(c_int64)), ("strides", POINTER(c_int64)), ("byte_offset", c_uint64),
    )  # fmt: skip


class _Tensor:
    def __init__(self, draw, shape):
        def odd(usual, *others):
            return (
                draw.PickValueInList(list(others)) if draw.ConsumeIntInRange(0, 19) == 19 else usual
            )

        shape = [
            odd(size, 0, 1, size + 1, -1, 2**31, 2**62)
            for size in odd(shape, [], shape[1:], [*shape, 1])
        ]
        code, bits = odd(
            draw.PickValueInList([(2, 32), (2, 16), (4, 16)]), (0, 8), (2, 64), (99, 32)
        )
        small = all(0 <= size < 100 for size in shape)
        strides = [draw.ConsumeIntInRange(-40, 40) * (0 <= size < 100) for size in shape]
        if compact := small and draw.ConsumeBool():
            strides = [int(np.prod(shape[axis + 1 :])) for axis in range(len(shape))]
        reach = [
            stride * (size - 1) * bits // 8 for stride, size in zip(strides, shape, strict=True)
        ]
        offset = draw.ConsumeIntInRange(0, 3) - sum(step for step in reach if step < 0)
        size = offset + sum(step for step in reach if step > 0) + bits // 8
        pattern = np.frombuffer(draw.ConsumeBytes(24) or b"\0", np.uint8) & odd(0x3F, 0xFF)
        self._bytes = np.resize(pattern, size).copy() if all(shape) else None
        self._arrays = [(c_int64 * len(shape))(*values) for values in (shape, strides)]
        self._name = odd(b"dltensor_versioned", b"used_dltensor", None)
        self._struct = _Versioned(
            (odd(1, 0, 2), 0), (0, 0), 0,
            None if self._bytes is None else self._bytes.ctypes.data, (odd(1, 2, 3, 99), 0),
            len(shape), code, bits, odd(1, 0, 4),
            self._arrays[0], None if compact else self._arrays[1],
            offset * (self._bytes is not None),
        )  # fmt: skip

    def __dlpack__(self, **_):
        return _capsule(ctypes.addressof(self._struct), self._name, None)

    def __dlpack_device__(self):
        return 1, 0


def cross(content, _):
    draw = atheris.FuzzedDataProvider(content)
    number = draw.ConsumeIntInRange
    call, batch, side = number(0, 2), draw.PickValueInList([0, 1, 2, 17]), number(0, 20)
    nodes = [
        [sorted([number(0, side), number(0, side)]) for _ in range(number(0, 8))]
        for _ in range(batch)
    ]
    layout = kernel.Layout.of([[(*node, number(0, 2)) for node in own] for own in nodes])
    for array in (layout.nodes, layout.offsets):
        if array.size and number(0, 9) == 9:
            array.flat[number(0, array.size - 1)] = draw.PickValueInList(
                [-1, 3, side + 1, 2**31 - 1]
            )
    flags = [*(draw.ConsumeBool() for _ in range(7)), number(0, 4)]
    options = kernel.SearchOptions(number(1, 9), 0.0, draw.PickValueInList(["mean", "max"]), *flags)
    attention = _Tensor(draw, [batch, labels.HEADS if call == 2 else number(1, 3), side, side])
    with suppress(ValueError, TypeError, IndexError):
        if call == 0:
            assert all(
                np.isfinite(one).all() for one in kernel.merge(attention, layout, options.heads)
            )
        elif call == 1:
            for path in kernel.search(attention, layout, options):
                low, high = sorted((path.subject, path.object))
                assert low < min(path.relation) <= max(path.relation) < high
        else:
            kernel.label(attention, _Tensor(draw, [batch, side, labels.COLUMNS]), layout)
