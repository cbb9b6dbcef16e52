import math
from fractions import Fraction

import ml_dtypes
import numpy as np

from support.arrays import (
    ALL_TYPES,
    FLOATS,
    INTEGERS,
    SHAPES,
    edge_values,
    exact,
    f8e4m3,
    f8e5m2,
    f16,
    f32,
    f64,
    i1,
    sample,
    si2,
    si4,
    si8,
    si32,
    ui2,
    ui4,
)
from support.formulas import BINARY, UNARY
from support.graph import covers, variants

BROADCASTS = (
    ((), ()),
    ((), (35,)),
    ((5, 19), (1,)),
    ((5, 19), (19,)),
    ((5, 1), (5, 19)),
    ((2, 1, 3, 1), (4, 1, 17)),
    ((0, 3), (1, 3)),
    ((1,), (2, 0)),
    ((2, 1, 2, 1, 2, 1, 2, 1), (1, 3, 1, 2, 1, 2, 1, 3)),
    ((301, 1), (301, 263)),
)


def many_values(dtype):
    """The edge values and random ones, in a count that is no multiple of a vector."""
    return np.concatenate([edge_values(dtype), sample((300,), dtype)])[:301]


@covers(*UNARY)
@variants("static", "wide", "constant")
def test_unary_values(graph):
    for op, (reference, dtypes, ulps) in UNARY.items():
        for x in map(many_values, dtypes):
            graph.check(op, [x], reference(exact(x)), ulps=ulps)
    graph.run()


@variants("static", "dynamic", "unranked")
def test_unary_shapes(graph):
    for op in ("negative", "exponent", "not", "is_nan", "floor"):
        reference, _, ulps = UNARY[op]
        for x in map(sample, SHAPES):
            graph.check(op, [x], reference(exact(x)), ulps=ulps)
    graph.run()


@covers(*BINARY)
@variants("static", "wide", "constant")
def test_binary_values(graph):
    for op, (reference, dtypes, ulps) in BINARY.items():
        for dtype in dtypes:
            # Constants this few are folded, where they are integers.
            values = many_values(dtype)[: 32 if graph.variant == "constant" else 45]
            a, b = values[:, None], values
            graph.check(op, [a, b], reference(exact(a), exact(b)), ulps=ulps)
    graph.run()


@variants("static", "dynamic", "unranked")
def test_binary_broadcasts(graph):
    for op in ("add", "subtract", "multiply", "divide", "greater"):
        reference, _, _ = BINARY[op]
        for left, right in BROADCASTS if graph.variant == "static" else BROADCASTS[4:7]:
            a, b = sample(left), sample(right)
            graph.check(op, [a, b], reference(exact(a), exact(b)))
    graph.run()


@variants("static", "wide")
def test_binary_with_one_constant(graph):
    """Simplifying x + 0, x * 0 or x / 3 would change signs, NaNs or the last bit."""
    for op in ("add", "subtract", "multiply", "divide", "greater"):
        reference, _, _ = BINARY[op]
        for dtype, scalars in ((f32, (0, 1, 3)), (f16, (0, 3)), (si32, (0, -1))):
            x = many_values(dtype)
            for scalar in (np.array(value, dtype) for value in scalars):
                graph.check(op, [x, graph.constant(scalar)], reference(exact(x), exact(scalar)))
        x, row = sample((3, 19), f16), sample((19,), f16)
        graph.check(op, [graph.constant(row), x], reference(exact(row), exact(x)))
    graph.run()


def round_integer(value, dtype):
    """Rounds once. NumPy would go through another float type, and round twice."""
    step = 2 ** max(abs(value).bit_length() - ml_dtypes.finfo(dtype).nmant - 1, 0)
    return float(round(Fraction(value, step)) * step)


def saturate(value, dtype):
    info = np.iinfo(dtype)
    return 0 if math.isnan(value) else int(min(max(value, info.min), info.max))


def cast(x, dtype):
    if dtype == i1:
        return exact(x) != 0
    if x.dtype in INTEGERS and dtype in FLOATS:
        return np.array([round_integer(value, dtype) for value in x.tolist()])
    if x.dtype in FLOATS and dtype in INTEGERS:
        return np.array([saturate(value, dtype) for value in exact(x).tolist()], dtype)
    return x.astype(f64 if dtype in FLOATS else dtype)


def cast_inputs(dtype):
    if dtype in FLOATS:
        limits = [
            2.0**bits + offset for bits in (7, 8, 15, 16, 31, 32, 63, 64) for offset in (-1, 0)
        ]
        extra = np.array([*limits, *np.negative(limits), 65519, 65520, 1 + 2**-11, 1 + 2**-8])
    else:
        # Just past a tie in f16, bf16 or f32, which rounding twice turns into that tie.
        extra = np.array([2049, 65520, 2**24 + 2**16 + 1, 2**62 + 2**54 + 1, 2**62 + 2**38 + 1])
    return np.concatenate([many_values(dtype)[:60], extra.astype(dtype)])


@covers("cast")
@variants("static", "wide", "constant")
def test_cast_values(graph):
    for source in ALL_TYPES:
        x = cast_inputs(source)
        for target in ALL_TYPES:
            if graph.variant == "static" or source in FLOATS or target in FLOATS:
                want = cast(x, graph.carried(target))
                graph.check("cast", [x], want, dtype=target, resultElementType=target)
    graph.run()


@covers("cast")
def test_cast_shapes(graph):
    for x in map(sample, SHAPES):
        graph.check("cast", [x], exact(x), dtype=f16, resultElementType=f16)
    graph.run()


@covers("cast")
@variants("static")
def test_cast_through_storage_types(graph):
    def round_trip(x, storage, dtype):
        stored = graph.apply("cast", [x], x.shape, dtype=storage, resultElementType=storage)
        return graph.apply("cast", [stored], x.shape, dtype=dtype, resultElementType=dtype)

    every_half = np.arange(2**16, dtype=np.uint16).view(f16)
    for storage in (f8e4m3, f8e5m2):
        graph.expect(round_trip(every_half, storage, f32), every_half.astype(storage).astype(f64))
    for storage in (si2, ui2, si4, ui4):
        info, x = ml_dtypes.iinfo(storage), np.arange(-20, 21, dtype=si8)
        wrapped = (x - info.min) % 2**info.bits + info.min
        graph.expect(round_trip(x, storage, si8), wrapped)
        graph.expect(round_trip(x.astype(f32), storage, si8), np.clip(x, info.min, info.max))
    graph.run()


@covers("select", "clamp")
def test_ternary(graph):
    for dtype in ALL_TYPES:
        x = many_values(dtype)[:40]
        for condition in (sample((3, 1), i1), np.array([[0], [-0.0], [np.nan], [2]], f16)):
            graph.check(
                "select",
                [condition, x, x[:1]],
                np.where(condition, exact(x), exact(x[:1])),
                dtype=dtype,
            )
        if dtype != i1:
            low, high = np.array([[1], [9]], dtype), np.array(7, dtype)
            # On a Mac, NaN gives the lower bound: pytorch/pytorch 120899 and 122710.
            graph.check(
                "clamp", [x, low, high], np.fmin(np.fmax(exact(x), exact(low)), exact(high))
            )
    graph.check(
        "clamp", [f32.type([np.nan, 1]), f32.type(-100), f32.type(100)], f32.type([-100, 1])
    )
    graph.run()
