import itertools

import numpy as np

from support.arrays import ALL_TYPES, INTEGERS, edge_values, f16, integers, sample, si32
from support.graph import covers, variants


def check_split(graph, x, axis, sizes, by_count=False):
    pieces = np.split(x, np.cumsum(sizes)[:-1], axis)
    shapes = [piece.shape for piece in pieces]
    if by_count:
        values = graph.op("split", [x, axis], shapes, num_splits=len(sizes))
    else:
        values = graph.op("split", [x, axis, sizes], shapes)
    for value, piece in zip(values, pieces, strict=True):
        graph.expect(value, piece)


@covers("reshape", "permute", "broadcast_to", "concat", "split")
@variants("static", "wide", "constant")
def test_every_type_moves_unchanged(graph):
    for dtype in ALL_TYPES:
        x = np.resize(edge_values(dtype), (3, 19))
        y = sample((3, 2), dtype)
        graph.check("reshape", [x, [19, 3]], x.reshape(19, 3))
        graph.check("permute", [x, [1, 0]], x.T)
        graph.check("broadcast_to", [x, [2, 3, 19]], np.broadcast_to(x, (2, 3, 19)))
        graph.check("concat", [x, y, 1], np.concatenate([x, y], 1))
        check_split(graph, x, 1, [2, 17])
    graph.run()


@covers("reshape")
def test_reshape(graph):
    for shape, target in [
        ((2, 3, 5), [30]),
        ((2, 3, 5), [5, -1]),
        ((6, 35), [2, 1, 21, 5, 1]),
        ((), [1, 1]),
        ((1, 1), []),
        ((), [-1]),
        ((0, 3), [3, 0, 2]),
        ((0, 3), [-1, 3]),
    ]:
        x = sample(shape)
        graph.check("reshape", [x, target], x.reshape(target))
    graph.run()


@covers("reshape")
@variants("static", "unranked")
def test_shapes_of_every_integer_type(graph):
    x = sample((2, 6))
    for dtype in INTEGERS:
        shape = np.array([4, 3], dtype)
        operand = graph.input(shape) if graph.variant == "unranked" else graph.constant(shape)
        graph.check("reshape", [x, operand], x.reshape(4, 3))
    graph.run()


@covers("reshape")
def test_computed_shape(graph):
    x = sample((4, 6))
    rows = graph.apply("multiply", [[2], [4]], (1,))
    graph.check("reshape", [x, graph.apply("concat", [rows, [-1], 0], (2,))], x.reshape(8, 3))
    graph.run()


@covers("permute")
def test_permute(graph):
    for shape, order in [
        *(((3, 17, 5), list(order)) for order in itertools.permutations(range(3))),
        ((), []),
        ((2, 3, 4), [-1, 0, -2]),
        ((2, 0, 3), [2, 0, 1]),
        ((1, 9, 1), [2, 0, 1]),
        ((2, 3, 2, 1, 2, 3, 2, 2), [7, 0, 5, 2, 3, 6, 1, 4]),
        ((259, 301), [1, 0]),
    ]:
        x = sample(shape)
        graph.check("permute", [x, order], x.transpose(order))
    graph.run()


@covers("broadcast_to")
def test_broadcast_to(graph):
    for shape, target in [
        ((), []),
        ((), [3, 17]),
        ((5, 1), [5, 19]),
        ((3, 1, 2), [2, 3, 4, 2]),
        ((1, 3), [0, 3]),
        ((4, 1), [1, 5]),
        ((2, 3), [3]),
        ((301, 1), [301, 259]),
    ]:
        x = sample(shape)
        want = np.broadcast_to(x, np.broadcast_shapes(shape, tuple(target)))
        graph.check("broadcast_to", [x, target], want)
    graph.run()


@covers("concat")
def test_concat(graph):
    for shapes, axis in [
        ([(5,)], 0),
        ([(1,), (1,), (1,)], 0),
        ([(2, 7), (3, 7)], 0),
        ([(2, 17), (2, 1), (2, 33)], -1),
        ([(2, 3, 4), (2, 0, 4), (2, 2, 4)], 1),
        ([(0, 2), (0, 3)], 1),
        ([(300, 131), (300, 129)], 1),
    ]:
        parts = list(map(sample, shapes))
        graph.check("concat", [*parts, axis], np.concatenate(parts, axis))
    x = sample((2, 3))
    twice = graph.input(x)
    graph.check("concat", [twice, graph.constant(-x), twice, 0], np.concatenate([x, -x, x]))
    graph.run()


@covers("concat")
def test_concat_interleaves(graph):
    for count, axis in ((2, 0), (3, 1), (2, 2), (1, 1)):
        parts = [sample((2, 3, 17)) for _ in range(count)]
        want = np.stack(parts, axis + 1).reshape(np.concatenate(parts, axis).shape)
        graph.check("concat", [*parts, axis], want, interleave="unit")
    graph.run()


@covers("split")
def test_split(graph):
    x = sample((4, 7, 19))
    check_split(graph, x, 0, [1, 3])
    check_split(graph, x, 1, [7])
    check_split(graph, x, -1, [17, 0, 2])
    check_split(graph, x, 0, [2, 2], by_count=True)
    check_split(graph, x, 1, [3, 3, 1], by_count=True)
    check_split(graph, sample((0, 4)), 1, [1, 3])
    graph.run()


@covers("flatten_2d", "expand_dims", "squeeze", "transpose", "stack")
def test_axis_ops(graph):
    x = sample((2, 1, 3, 1, 5), f16)
    for axis, shape in ((0, (1, 30)), (3, (6, 5)), (5, (30, 1)), (-1, (6, 5))):
        graph.check("flatten_2d", [x, axis], x.reshape(shape))
    graph.check("expand_dims", [x, [-1, 0, 2]], np.expand_dims(x, (-1, 0, 2)))
    graph.check("squeeze", [x], x.squeeze())
    graph.check("squeeze", [x, [-2]], x.squeeze(-2))
    graph.check("squeeze", [x, []], x)
    graph.check("transpose", [x, 0, -1], x.swapaxes(0, -1))
    for axis in (0, 2, -1):
        graph.check("stack", [x, -x, x, axis], np.stack([x, -x, x], axis))
    graph.run()


@covers("shape", "get_coordinates")
def test_shape_and_coordinates(graph):
    for shape in ((), (0, 2), (3, 1, 19)):
        graph.check("shape", [sample(shape)], np.array(shape, si32))
        for axis in range(len(shape)):
            graph.check("get_coordinates", [list(shape), axis], np.indices(shape, si32)[axis])
    graph.run()


@covers("reverse", "tile", "tile_gradient")
def test_reverse_and_tile(graph):
    x = integers((2, 3, 19), f16)
    graph.check("reverse", [x], np.flip(x))
    graph.check("reverse", [x, []], np.flip(x))
    graph.check("reverse", [x, [-1, 0]], np.flip(x, (0, 2)))
    for copies in ([1, 1, 1], [2, 1, 3], [1, 0, 2]):
        graph.check("tile", [x, copies], np.tile(x, copies))
    graph.check("tile_gradient", [x, [2, 3, 1]], x.sum((0, 1), keepdims=True), atol=0)
    graph.check("tile_gradient", [x[..., :18], [1, 1, 2]], x[..., :9] + x[..., 9:18], atol=0)
    graph.run()
