import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from scipy import special

from support.arrays import (
    ALL_TYPES,
    FLOATS,
    INTEGERS,
    NUMBERS,
    SHAPES,
    edge_values,
    exact,
    f16,
    f32,
    f64,
    i1,
    sample,
    si32,
)
from support.graph import covers, variants


def divide(a, b):
    if a.dtype == f64:
        return a / b
    quotient = np.frompyfunc(lambda x, y: int(Fraction(x, y)) % 2**64 if y else 0, 2, 1)
    return np.asarray(quotient(a.astype(object), b.astype(object)), np.uint64).astype(a.dtype)


# The reference, the element types, and the error allowed in f32 ulps.
UNARY = {
    "negative": (np.negative, NUMBERS, None),
    "square": (np.square, NUMBERS, None),
    "square_root": (np.sqrt, FLOATS, None),
    "reciprocal_square_root": (lambda x: 1 / np.sqrt(x), FLOATS, 2),
    "reciprocal": (lambda x: 1 / x, FLOATS, None),
    "exponent": (np.exp, FLOATS, 2),
    "sin": (np.sin, FLOATS, 4),
    "cos": (np.cos, FLOATS, 4),
    "erf": (special.erf, FLOATS, 5),
    "not": (lambda x: np.asarray(x == 0).astype(x.dtype), ALL_TYPES, None),
}

BINARY = {
    "add": (np.add, NUMBERS),
    "multiply": (np.multiply, NUMBERS),
    "divide": (divide, NUMBERS),
    "greater": (np.greater, ALL_TYPES),
}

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
@pytest.mark.parametrize("op", UNARY)
def test_unary_values(graph, op):
    reference, dtypes, ulps = UNARY[op]
    for x in map(many_values, dtypes):
        graph.check(op, [x], reference(exact(x)), ulps=ulps)
    graph.run()


@covers(*UNARY)
@variants("static", "dynamic", "unranked")
def test_unary_shapes(graph):
    for op, (reference, _, ulps) in UNARY.items():
        for x in map(sample, SHAPES if graph.variant == "static" else SHAPES[2:5:2]):
            graph.check(op, [x], reference(exact(x)), ulps=ulps)
    graph.run()


@covers(*UNARY)
@variants("static")
def test_unary_on_every_magnitude(graph):
    every_half = np.arange(2**16, dtype=np.uint16).view(f16)
    random_bits = sample((2**16,), np.dtype(np.uint32)).view(f32)
    for op, (reference, _, ulps) in UNARY.items():
        for x in (every_half, random_bits, np.linspace(-110, 110, 20001, dtype=f32)):
            graph.check(op, [x], reference(exact(x)), ulps=ulps)
    graph.run()


@covers(*BINARY)
@variants("static", "wide", "constant")
@pytest.mark.parametrize("op", BINARY)
def test_binary_values(graph, op):
    reference, dtypes = BINARY[op]
    for dtype in dtypes:
        values = many_values(dtype)[:45]
        a, b = values[:, None], values
        graph.check(op, [a, b], reference(exact(a), exact(b)))
    graph.run()


@covers(*BINARY)
@variants("static", "dynamic", "unranked")
def test_binary_broadcasts(graph):
    for op, (reference, _) in BINARY.items():
        for left, right in BROADCASTS if graph.variant == "static" else BROADCASTS[4:7]:
            a, b = sample(left), sample(right)
            graph.check(op, [a, b], reference(exact(a), exact(b)))
    graph.run()


@covers(*BINARY)
@variants("static", "wide")
def test_binary_with_one_constant(graph):
    """Simplifying x + 0, x * 0 or x / 3 would change signs, NaNs or the last bit."""
    for op, (reference, _) in BINARY.items():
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
