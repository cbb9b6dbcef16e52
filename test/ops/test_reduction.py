import math
from fractions import Fraction

import numpy as np

from support.arrays import FLOATS, INTEGERS, bf16, exact, f16, f32, integers, sample, si32
from support.graph import covers, variants


def mean(x, axes, keep_dims):
    axes = tuple(range(x.ndim) if axes is None else {axis % x.ndim for axis in axes})
    count = math.prod(x.shape[axis] for axis in axes)
    if x.dtype in FLOATS:
        return exact(x).sum(axes, keepdims=keep_dims) / count
    sums = np.asarray(x.astype(object).sum(axes, keepdims=keep_dims), object)
    means = [int(Fraction(total, count)) if count else 0 for total in sums.flat]
    return np.array(means, x.dtype).reshape(sums.shape)


def check_mean(graph, x, axes, keep_dims=False, atol=0):
    operands = [x] if axes is None else [x, axes]
    want = mean(x, axes, keep_dims)
    flag = "unit" if keep_dims else None
    graph.check("reduction_mean", operands, want, ulps=2, atol=atol, keep_dims=flag)


@covers("reduction_mean")
def test_mean_axes(graph):
    x = integers((3, 5, 37))
    for axes in ([0], [1], [-1], [0, 2], [2, 1], [1, -2, 1], [], None):
        check_mean(graph, x, axes, keep_dims=axes in ([1], [0, 2], []))
    check_mean(graph, x, None, keep_dims=True)
    check_mean(graph, integers(()), None)
    check_mean(graph, integers((4, 1)), [1])
    check_mean(graph, integers((2, 3, 2, 3, 2, 3)), [0, 3, 5])
    graph.run()


@covers("reduction_mean")
@variants("static", "wide", "constant")
def test_mean_of_floats(graph):
    for dtype in FLOATS:
        for axes in ([0], [1]):
            # An f32 sum of n values errs by less than n / 2 ulps of their total magnitude.
            check_mean(graph, sample((19, 21), dtype), axes, atol=21 * 2.0**-23)
        rows = [[1, np.nan, 2], [1, np.inf, 2], [np.inf, 0, -np.inf], [-np.inf, 1, 2]]
        check_mean(graph, np.array(rows).astype(dtype), [1])
    graph.run()


@covers("reduction_mean")
@variants("static", "constant")
def test_mean_of_integers_is_exact(graph):
    for dtype in INTEGERS:
        x = sample((7, 19), dtype)
        x[0], x[1] = np.iinfo(dtype).max, np.iinfo(dtype).min
        check_mean(graph, x, [1])
        check_mean(graph, x, [0])
    check_mean(graph, np.array([[-7, 0], [7, 0], [2**24 + 1, 2**24 + 1]], si32), [1])
    graph.run()


@covers("reduction_mean")
def test_mean_of_nothing(graph):
    for dtype in (f16, f32, si32):
        check_mean(graph, integers((3, 0), dtype), [1])
        check_mean(graph, integers((3, 0), dtype), [0])
    graph.run()


@covers("reduction_mean")
@variants("static", "wide")
def test_long_sums_accumulate_in_f32(graph):
    check_mean(graph, np.full((2, 4097), 1024, f16), [1])
    check_mean(graph, np.ones((4097, 3), bf16), [0])
    check_mean(graph, integers((300, 1001), low=0), None)
    check_mean(graph, integers((300, 1001), low=0), [0])
    check_mean(graph, integers((300, 1001), low=0), [1])
    graph.run()
