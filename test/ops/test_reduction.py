import math
from fractions import Fraction

import ml_dtypes
import numpy as np

from support.arrays import (
    ALL_TYPES,
    FLOATS,
    INTEGERS,
    bf16,
    exact,
    f16,
    f32,
    i1,
    integers,
    sample,
    si32,
)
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


def limits(dtype):
    if dtype in FLOATS:
        return -np.inf, np.inf
    return (False, True) if dtype == i1 else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def check_reductions(graph, x, axes):
    v, along, (low, high) = exact(x), tuple(axes), limits(x.dtype)
    wanted = {
        "max": np.fmax.reduce(v, along, initial=low),
        "min": np.fmin.reduce(v, along, initial=high),
        "and": np.all(v, along).astype(v.dtype),
        "or": np.any(v, along).astype(v.dtype),
    }
    if x.dtype != i1:
        wanted |= {"sum": v.sum(along, v.dtype), "product": v.prod(along, v.dtype)}
    for name, want in wanted.items():
        graph.check(f"reduction_{name}", [x, axes], want, ulps=1, atol=0)
    if x.dtype in FLOATS:
        for name, want in (("max", v.max(along, initial=low)), ("min", v.min(along, initial=high))):
            graph.check(f"reduction_{name}", [x, axes], want, atol=0, propagate_nans="unit")


@covers(*(f"reduction_{name}" for name in ("sum", "product", "max", "min", "and", "or")))
@variants("static", "wide")
def test_reductions_of_every_type(graph):
    for dtype in ALL_TYPES:
        x = integers((5, 19), dtype) if dtype in FLOATS else sample((5, 19), dtype)
        if dtype in FLOATS:
            x[0, 17], x[1], x[2, 3] = np.nan, np.nan, np.inf
        check_reductions(graph, x, [1])
    graph.run()


@covers("reduction_sum")
@variants("static", "unranked")
def test_reduction_axes(graph):
    for shape, axes in (
        ((3, 5, 37), [0]),
        ((3, 5, 7), [0, 2]),
        ((4,), []),
        ((3, 0), [1]),
        ((0, 3), [1]),
    ):
        check_reductions(graph, integers(shape), axes)
    graph.run()


@covers("reduction_variance")
def test_variance(graph):
    for dtype in (f16, f32):
        x = (sample((5, 37)) + 100).astype(dtype)
        graph.check("reduction_variance", [x, [1]], exact(x).var(1), ulps=8)
        graph.check(
            "reduction_variance", [x], exact(x).var(keepdims=True), ulps=8, keep_dims="unit"
        )
        want = np.square(exact(x) - exact(x[:1])).mean(0)
        graph.check("reduction_variance", [x, [0], x[:1]], want, ulps=8)
    graph.run()


@covers("reduction_argmax", "reduction_argmin")
def test_arg_reductions(graph):
    special = np.array([[np.nan, 1, 2, 2], [np.nan] * 4, [np.nan, -np.inf, -np.inf, np.nan]], f16)
    for name, positions in (("argmax", [2, -1, 1]), ("argmin", [1, -1, 1])):
        op = f"reduction_{name}"
        for x, axis in ((integers((3, 37)), 1), (integers((19, 5), si32), 0)):
            graph.check(op, [x, axis], getattr(x, name)(axis).astype(si32))
        graph.check(op, [special, -1], np.array(positions, si32)[:, None], keep_dims="unit")
        graph.check(op, [integers((2, 0)), 1], np.array([-1, -1], si32))
    graph.run()


SCANS = {"sum": np.add, "product": np.multiply, "maximum": np.fmax, "minimum": np.fmin}


def check_scan(graph, name, x, axis, exclusive=False, reverse=False):
    low, high = limits(x.dtype)
    if exclusive and x.dtype in FLOATS:
        high = float(ml_dtypes.finfo(graph.carried(x.dtype)).max)
        low = -high
    start = {"sum": 0, "product": 1, "maximum": low, "minimum": high}[name]
    v = np.moveaxis(exact(x), axis, 0)[:: -1 if reverse else 1]
    running = SCANS[name].accumulate(np.insert(v, 0, start, 0), 0, v.dtype)
    want = np.moveaxis(
        (running[:-1] if exclusive else running[1:])[:: -1 if reverse else 1], 0, axis
    )
    graph.check(f"cumulative_{name}", [x, axis], want, exclusive=exclusive, reverse=reverse)


@covers(*(f"cumulative_{name}" for name in SCANS))
@variants("static", "wide", "unranked")
def test_scans(graph):
    special = np.array([[np.nan, 1, -np.inf, 3], [2, np.nan, np.inf, 0]], f16)
    for name in SCANS:
        check_scan(graph, name, sample((3, 5, 19)), 1)
        check_scan(graph, name, sample((19, 7), bf16), -1, exclusive=True, reverse=True)
        check_scan(graph, name, sample((0, 3)), 0)
        for exclusive in (False, True):
            check_scan(graph, name, special, 1, exclusive)
        for dtype in INTEGERS[::3]:
            check_scan(graph, name, sample((21,), dtype), 0, exclusive=True)
    check_scan(graph, "sum", sample((700, 300)), 0, reverse=True)
    graph.run()
