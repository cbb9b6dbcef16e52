import numpy as np
import pytest
from scipy import special

from support.arrays import FLOATS, SHAPES, edge_values, exact, f16, f32, sample
from support.graph import covers, variants

SMALLEST_NORMAL = 2.0**-126

# The reference, and the absolute error that the defining formula has in f32: exp(-x) overflows
# where the sigmoid is subnormal, and 1 + erf(x) cancels for negative x.
ACTIVATIONS = {
    "sigmoid": (special.expit, lambda x: SMALLEST_NORMAL),
    "swish": (lambda x: x * special.expit(x), lambda x: np.abs(x) * SMALLEST_NORMAL),
    "gelu": (lambda x: x * special.ndtr(x), lambda x: np.clip(-x, 0, 6) * 2.0**-23),
}


@covers(*ACTIVATIONS)
@pytest.mark.parametrize("op", ACTIVATIONS)
def test_activation(graph, op):
    reference, atol = ACTIVATIONS[op]
    sweep = np.concatenate([np.linspace(-8, 8, 1001), np.linspace(-110, 110, 1001)])
    values = [np.concatenate([edge_values(dtype), sweep.astype(dtype)]) for dtype in FLOATS]
    for x in [*values, *map(sample, SHAPES if graph.variant == "static" else SHAPES[:3:2])]:
        graph.check(op, [x], reference(exact(x)), ulps=6, atol=atol(exact(x)))
    graph.run()


def check_softmax(graph, x, axis, axis_operand=None):
    shifted = exact(x) - exact(x).max(axis, keepdims=True, initial=-np.inf)
    want = np.exp(shifted) / np.exp(shifted).sum(axis, keepdims=True)
    # Rounding the shifted value costs up to 16 ulps where it is as low as -32.
    graph.check("softmax", [x, axis_operand or axis], want, ulps=32)


@covers("softmax")
def test_softmax_axes(graph):
    for dtype in FLOATS:
        for axis in (0, 1, -1):
            check_softmax(graph, sample((3, 19, 5), dtype), axis)
    check_softmax(graph, sample((4, 7)), -2, axis_operand=[-2])
    for shape, axis in [
        ((1,), 0),
        ((1003,), 0),
        ((5, 1), 1),
        ((0, 4), 1),
        ((4, 0), 1),
        ((2, 3, 2, 3, 2, 3), 2),
        ((300, 257), 1),
    ]:
        check_softmax(graph, sample(shape), axis)
    graph.run()


@covers("softmax")
@variants("static", "wide", "constant")
def test_softmax_special_values(graph):
    for dtype in (f16, f32):
        x = sample((7, 21), dtype)
        x[0, 3], x[1, 20], x[2, ::2], x[3] = np.nan, np.inf, -np.inf, -np.inf
        x[4] += 1000
        x[5] = np.finfo(dtype).min
        check_softmax(graph, x, 1)
        check_softmax(graph, x.T, 0)
        check_softmax(graph, np.array([[np.nan], [np.inf], [-np.inf], [2]], dtype), 1)
    graph.run()
