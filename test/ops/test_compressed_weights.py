"""Compressed weights stay so in a product, and give the numbers of their expanded form."""

import numpy as np
import pytest

from support.arrays import (
    FLOATS,
    exact,
    f16,
    f32,
    integers,
    sample,
    si4,
    si8,
    type_name,
    ui2,
    ui4,
    ui8,
)
from support.convolution import Window, convolve, window_attributes
from support.graph import variants


def store(graph, codes, dtype):
    return graph.apply(
        "cast", [graph.constant(codes)], codes.shape, dtype=dtype, resultElementType=dtype
    )


def expect_coded(graph, count, word="coded"):
    graph.run()
    assert sum(step["calls"] for step in graph.profile() if word in step["code"]) == count


def multiply(graph, weights, want, dtype):
    """A row that picks one weight shows its rounding, and small integers show the sums."""
    depth = want.shape[1]
    for x in (np.eye(depth, dtype=dtype)[5:6], np.eye(depth, dtype=dtype)[::3]):
        graph.check(
            "matmul", [x, weights], exact(x) @ exact(want).T, transpose_rhs=True, atol=0, ulps=0
        )
    x = integers((3, depth), dtype)
    # The sums are in f32, and their terms cancel.
    atol = 2**-22 * (np.abs(exact(x)) @ np.abs(exact(want)).T).max()
    graph.check(
        "matmul", [x, weights], exact(x) @ exact(want).T, transpose_rhs=True, atol=atol, ulps=1
    )


@variants("static")
@pytest.mark.parametrize("dtype", FLOATS, ids=type_name)
def test_scales_by_tensor_channel_and_block(graph, dtype):
    shape = (40, 96)
    forms = ((si8, (1, 1)), (ui8, (40, 1)), (si4, (40, 1)), (ui4, (40, 3)), (si8, (5, 6)))
    for stored, blocks in forms:
        low, high = {si8: (-128, 127), ui8: (0, 255), si4: (-8, 7), ui4: (0, 15)}[stored]
        codes = integers(shape, ui8 if low == 0 else si8, low, high)
        scale, zero = sample(blocks, dtype), integers(blocks, codes.dtype, 0, 7)
        block = np.ones(np.floor_divide(shape, blocks))
        want = (np.kron(exact(scale), block) * (codes - np.kron(zero, block))).astype(dtype)
        operands = [store(graph, codes, stored), graph.constant(scale), store(graph, zero, stored)]
        multiply(
            graph, graph.apply("dequantize", [*operands, None], shape, dtype=dtype), want, dtype
        )
    expect_coded(graph, 3 * len(forms))


@variants("static")
def test_palettes_of_1_to_8_bits(graph):
    shape = (48, 64)
    for bits in range(1, 9):
        groups = (1, 3, 48)[bits % 3]
        codes, table = integers(shape, ui8, 0, 2**bits - 1), sample((groups, 1, 2**bits, 1), f16)
        stored = store(graph, codes, {2: ui2, 4: ui4}.get(bits, ui8))
        weights = graph.apply("dequantize_lut", [stored, graph.constant(table)], shape, dtype=f16)
        multiply(graph, weights, table[np.arange(48)[:, None] * groups // 48, 0, codes, 0], f16)
    expect_coded(graph, 3 * 8)


@variants("static")
def test_rows_are_gathered_from_the_codes(graph):
    shape, rows = (40, 96), np.array([[39, 0, 40], [7, 7, -41]], np.int32)
    codes, scale, table = integers(shape, ui8, 0, 15), sample((40, 3)), sample((5, 1, 16, 1))
    forms = {
        "dequantize": ([graph.constant(scale), None, None], np.repeat(scale, 32, 1) * codes),
        "dequantize_lut": (
            [graph.constant(table)],
            table[np.arange(40)[:, None] // 8, 0, codes, 0],
        ),
    }
    for op, (parameters, whole) in forms.items():
        weights = graph.apply(op, [store(graph, codes, ui4), *parameters], shape, dtype=f32)
        want = np.where(np.abs(rows[..., None]) < 40, whole[rows % 40], 0)
        graph.check("gather", [weights, rows, 0], want)
    graph.run()
    read = [step["operands"] for step in graph.profile()]
    assert sum("xi4" in operands for operands in read) == 2, read


@variants("static")
def test_convolutions(graph):
    x = integers((2, 16, 9, 11))
    for side, window in ((1, Window()), (3, Window(strides=(2, 1), padding=((1, 1), (2, 0))))):
        codes, scale = integers((72, 16, side, side), si8, -9, 9), integers((72, 1, 1, 1))
        operands = [graph.constant(codes), graph.constant(scale), None, None]
        graph.check(
            "conv_2d",
            [x, graph.apply("dequantize", operands, codes.shape, dtype=f32)],
            convolve(exact(x), codes * exact(scale), window),
            data_layout="#mps.tensor_data_layout<NCHW>",
            weights_layout="#mps.tensor_data_layout<OIHW>",
            groups=1,
            **window_attributes(
                window, lambda v: np.array([*[(0, 0) if np.ndim(v) == 2 else 1] * 2, *v])
            ),
        )
    expect_coded(graph, 2)
