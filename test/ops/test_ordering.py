import numpy as np

from support.arrays import ALL_TYPES, edge_values, exact, f16, f32, integers, sample, si32
from support.graph import covers, variants


def order(x, axis, descending):
    """Stable, with NaN above every number, which is also how NumPy sorts."""
    if not descending:
        return np.argsort(exact(x), axis, kind="stable").astype(si32)
    return x.shape[axis] - 1 - np.flip(order(np.flip(x, axis), axis, False), axis)


def check_pair(graph, op, operands, positions, axis, **options):
    x = operands[0]
    values, indices = graph.op(
        op, operands, [positions.shape] * 2, dtype=[x.dtype, si32], **options
    )
    graph.expect(values, np.take_along_axis(x, positions, axis))
    graph.expect(indices, positions)


@covers("sort")
@variants("static", "wide", "constant")
def test_sort_every_type(graph):
    for dtype in ALL_TYPES:
        x = np.tile(edge_values(dtype), 2)
        for descending in (False, True):
            check_pair(graph, "sort", [x, 0], order(x, 0, descending), 0, descending=descending)
    graph.run()


@covers("arg_sort")
def test_sort_axes(graph):
    for shape, axis in (
        ((3, 19, 5), 0),
        ((3, 19, 5), 1),
        ((40, 300), -1),
        ((3, 0), 1),
        ((2, 1, 2, 2, 2), 0),
    ):
        x = integers(shape, f16)
        graph.check("arg_sort", [x, axis], order(x, axis, False))
    graph.run()


@covers("top_k", "bottom_k", "top_k_gradient", "bottom_k_gradient")
def test_best_k(graph):
    x = integers((4, 21), f32)
    for op in ("top_k", "bottom_k"):
        for axis, k in ((None, 3), (0, 4), (1, 0)):
            along = -1 if axis is None else axis
            given = [k] if axis is None else [axis, k]
            positions = order(x, along, op == "top_k").take(np.arange(k), along)
            check_pair(graph, op, [x, *given], positions, along)
            grad, want = sample(positions.shape), np.zeros_like(x)
            np.put_along_axis(want, positions, grad, along)
            graph.check(f"{op}_gradient", [grad, x, *given], want)
    graph.run()
