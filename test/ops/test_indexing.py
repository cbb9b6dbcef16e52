import numpy as np

from support.arrays import ALL_TYPES, INTEGERS, edge_values, integers, sample, si32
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
