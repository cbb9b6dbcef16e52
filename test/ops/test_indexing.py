import numpy as np

from support.arrays import (
    ALL_TYPES,
    INTEGERS,
    edge_values,
    exact,
    f16,
    f32,
    i1,
    integers,
    sample,
    si32,
    ui8,
)
from support.graph import covers, variants


def check_gather(graph, x, indices, axis):
    want = np.zeros(indices.shape, x.dtype)
    for position in np.ndindex(indices.shape):
        source = list(position)
        source[axis] = int(indices[position])
        if 0 <= source[axis] < x.shape[axis]:
            want[position] = x[tuple(source)]
    graph.check("gather_along_axis", [x, indices, axis], want)


@covers("gather_along_axis")
def test_gather_axes(graph):
    for shape, axis, count in [
        ((9,), 0, 35),
        ((3, 5, 17), 0, 4),
        ((3, 5, 17), 1, 1),
        ((3, 5, 17), -1, 21),
        ((1, 4), 0, 3),
        ((3, 5), 1, 0),
        ((3, 0), 1, 2),
        ((2, 2, 3, 2, 2), 2, 2),
        ((301, 70), 1, 259),
    ]:
        picks = list(shape)
        picks[axis] = count
        check_gather(graph, sample(shape), integers(picks, si32, -2, shape[axis] + 1), axis)
    graph.run()


@covers("gather_along_axis")
@variants("static", "wide", "constant")
def test_gather_every_type(graph):
    for x in map(edge_values, ALL_TYPES):
        check_gather(graph, x, np.arange(len(x), -2, -1, dtype=si32), 0)
    for dtype in INTEGERS:
        # The axis is longer than an 8-bit index reaches, and 2^32 + 1 must not wrap to 1.
        indices = np.concatenate([edge_values(dtype), np.array([2**32 + 1]).astype(dtype)])
        check_gather(graph, sample((300,)), indices, 0)
    graph.run()


@covers("gather")
def test_gather_slices(graph):
    x = sample((2, 5, 19), f16)
    # An index out of range lands on the zeros at the end.
    for shape, axis in (((), 0), ((3, 2), 1), ((21,), -1), ((0,), 1)):
        indices = integers(shape, si32, -1, x.shape[axis])
        padded = np.insert(x, x.shape[axis], 0, axis)
        graph.check("gather", [x, indices, axis], np.take(padded, indices, axis))
    indices = integers((2, 3), ui8, 0, 4)
    for axis in (1, 2):
        want = np.stack([np.take(x[b], indices[b], axis - 1) for b in range(2)])
        graph.check("gather", [x, indices, axis], want, batch_dims=1)
    graph.run()


@covers("gather_nd")
def test_gather_nd(graph):
    x = sample((3, 3, 3, 17), si32)
    for count in range(1, 4):
        indices = integers((3, 2, count), si32, 0, 2)
        coordinates = tuple(np.moveaxis(indices, -1, 0))
        graph.check("gather_nd", [x, indices], x[coordinates])
        graph.check("gather_nd", [x, indices], x[np.arange(3)[:, None], *coordinates], batch_dims=1)
    graph.check("gather_nd", [x, np.array([[0, 3], [-1, 0]], si32)], 0 * x[0, :2])
    graph.run()


COMBINERS = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "min": np.fmin,
    "max": np.fmax,
}


def scattered(x, mode, index, updates):
    """The data gets a margin on every axis, which takes the writes at -1 and at the extent."""
    result = np.pad(exact(x), [(0, 1)] * x.ndim)
    if mode == "set":
        result[index] = updates
    else:
        COMBINERS[mode].at(result, index, exact(updates))
    return result[tuple(slice(n) for n in x.shape)]


@covers("scatter", "scatter_nd", "scatter_along_axis")
@variants("static", "wide", "unranked")
def test_scatters(graph):
    for mode in (*COMBINERS, "set"):
        options = {"mode": f"#mps.scatter_mode<{mode}>", "atol": 0}
        for dtype in (f16,) if mode == "div" else (f16, ui8):
            x = integers((3, 4), dtype, 0, 200)
            updates = (2 ** integers((3, 7), si32, 0, 2)).astype(dtype)
            rows, columns = np.arange(3)[:, None], integers((3, 7), si32, -1, 4)
            want = scattered(x, mode, (rows, columns), updates)
            graph.check("scatter_along_axis", [x, updates, columns, 1], want, **options)
            graph.check(
                "scatter_nd", [x, updates, columns[..., None]], want, batch_dims=1, **options
            )
            want = scattered(x, mode, (rows, columns[0]), updates)
            graph.check("scatter", [x, updates, columns[0], -1], want, **options)
    x = sample((3, 2))
    graph.check("scatter_nd", [x, x[:0], np.zeros((0, 1), si32)], x)
    graph.check(
        "scatter_nd", [x, x[0], np.array([2], si32)], x + np.outer([0, 0, 1], x[0]).astype(f32)
    )
    graph.run()


@covers("non_zero")
def test_non_zero(graph):
    special = np.array([[0, np.nan], [-0.0, 2]], f16)
    for x in (
        special,
        integers((3, 5, 19), si32, 0, 1),
        np.zeros(4, i1),
        np.zeros((0, 2), f32),
        np.array(3, ui8),
    ):
        found = graph.apply("non_zero", [x], [None, x.ndim], dtype=si32)
        graph.expect(found, np.argwhere(x))
    x = sample((40,))
    positive = graph.apply("greater", [x, np.array(0, f32)], x.shape, dtype=i1)
    found = graph.apply("non_zero", [positive], [None, 1], dtype=si32)
    graph.expect(graph.apply("gather_nd", [x, found], [None]), x[x > 0])
    graph.run()


@covers("one_hot")
def test_one_hot(graph):
    indices = integers((2, 3), si32, -1, 4)
    hot = indices[..., None] == np.arange(4)
    graph.check("one_hot", [indices, 4], hot.astype(f32))
    values = [np.array(5, f16), np.array(-1, f16)]
    graph.check("one_hot", [indices, 4, *values], np.moveaxis(np.where(hot, *values), 2, 0), axis=0)
    graph.run()
