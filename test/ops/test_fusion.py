"""Fusing ops must keep the rounding of each one."""

import numpy as np
import pytest

from support.arrays import (
    FLOATS,
    bf16,
    edge_values,
    exact,
    f16,
    f32,
    integers,
    sample,
    si8,
    type_name,
)
from support.graph import variants

EXACT_OPS = {
    "add": np.add,
    "multiply": np.multiply,
    "divide": np.divide,
    "negative": np.negative,
    "square": np.square,
    "square_root": np.sqrt,
    "reciprocal": np.reciprocal,
}


class Traced:
    """A value of the graph beside the array that NumPy gets, rounding after every op."""

    def __init__(self, graph, array, value=None):
        self.graph = graph
        self.value = value or graph.input(array)
        self.array = np.asarray(array).astype(graph.carried(self.value.dtype))

    def then(self, op, *others):
        operands = (self, *others)
        array = EXACT_OPS[op](*(operand.array for operand in operands))
        return self.through(op, array, *(other.value for other in others))

    def through(self, op, array, *operands, **options):
        value = self.graph.apply(op, [self.value, *operands], array.shape, **options)
        return Traced(self.graph, array, value)

    def cast(self, dtype):
        return self.through("cast", self.array, dtype=dtype, resultElementType=dtype)

    def expect(self, **tolerance):
        self.graph.expect(self.value, self.array, **tolerance)


@pytest.mark.parametrize("dtype", FLOATS, ids=type_name)
@variants("static", "wide", "dynamic")
def test_chain_rounds_after_every_op(graph, dtype):
    values = np.concatenate([edge_values(dtype), sample((20000,), dtype, scale=100)])
    x, y, z = (Traced(graph, np.roll(values, shift)) for shift in (0, 1, 5))
    three = np.array(3, dtype)
    constant = Traced(graph, three, graph.constant(three))
    x.then("multiply", y).then("add", z).expect()
    x.then("add", y).then("add", x.then("negative")).expect()
    x.then("multiply", constant).then("divide", constant).then("add", constant).expect()
    norm = x.then("square").then("add", y.then("square")).then("square_root")
    z.then("divide", norm).then("reciprocal").then("multiply", x).expect()
    graph.run()


@variants("static", "wide", "constant")
def test_overflow_inside_a_chain_shows(graph):
    x = np.array([255, 256, 300, -300, 2**-13], f16)
    squared = graph.apply("square", [x], x.shape)
    want = [255, np.inf, np.inf, np.inf, 0] if graph.precision == "declared" else np.abs(x)
    graph.check("square_root", [squared], np.array(want, f16))
    graph.run()


@variants("static", "wide")
def test_cast_round_trips_are_not_dropped(graph):
    x = Traced(graph, np.concatenate([edge_values(f32), sample((999,), scale=3e4)]))
    for dtype in (f16, bf16):
        x.cast(dtype).cast(f32).expect()
    x.cast(f16).cast(bf16).then("square").cast(f32).expect()
    graph.run()


@variants("static", "wide")
def test_rounding_survives_views_and_broadcasts(graph):
    x, row = Traced(graph, sample((6, 35), f16, 100)), Traced(graph, sample((21,), f16))
    y = x.then("square")
    y = y.through("permute", y.array.T, [1, 0])
    y = y.through("reshape", y.array.reshape(10, 21), [10, 21]).then("multiply", row.then("square"))
    y = y.through("strided_slice", y.array[1:9:2], [1], [9], [2])
    y.then("add", row).expect()
    graph.run()


@variants("static", "wide")
def test_rounding_around_matmul_and_mean(graph):
    """The sums are exact in f32, and too long for f16."""
    x = Traced(graph, integers((9, 32), f16, 40, 99)).then("square")
    weights, bias = integers((32, 17), f16), Traced(graph, sample((17,), f16, 100))
    product = x.through("matmul", exact(x.array) @ exact(weights), graph.constant(weights))
    product.then("add", bias).then("divide", bias).expect(atol=0)
    mean = x.through("reduction_mean", exact(x.array).mean(1, keepdims=True), [1], keep_dims="unit")
    x.then("divide", mean.then("square_root")).expect()
    graph.run()


@variants("static", "wide")
def test_attention_scores_overflow_in_f16(graph):
    x = graph.input(np.full((1, 1, 2, 64), 256, f16))
    scores = graph.apply("matmul", [x, x], (1, 1, 2, 2), transpose_rhs=True)
    scaled = graph.apply("multiply", [scores, graph.constant(np.array(0.125, f16))], (1, 1, 2, 2))
    weights = graph.apply("softmax", [scaled, -1], (1, 1, 2, 2))
    want = np.nan if graph.precision == "declared" else 256.0
    graph.check("matmul", [weights, x], np.full((1, 1, 2, 64), want))
    graph.run()


@variants("static")
def test_integers_wrap_inside_a_chain(graph):
    x = sample((67,), si8)
    squared = graph.apply("square", [x], x.shape)
    graph.check("greater", [graph.apply("add", [squared, x], x.shape), x], x * x + x > x)
    graph.run()


@variants("static")
@pytest.mark.parametrize("between", [None, "relu", "pad"])
@pytest.mark.parametrize(
    ("shapes", "order"),
    [
        ([(2, 58, 28 * 28)] * 12, [1, 0, 2]),
        ([(4, 15, 14), (5, 21, 8), (7, 12, 10)] * 14, [1, 2, 0]),
    ],
)
def test_long_chains_of_shuffles(graph, shapes, order, between):
    x = Traced(graph, np.arange(np.prod(shapes[0]), dtype=f32))
    for shape in shapes:
        x = x.through("reshape", x.array.reshape(shape), list(shape))
        x = x.through("permute", x.array.transpose(order), order)
        if between == "relu":
            x = x.through("relu", x.array)
    if between == "pad":
        # Its reads have indices of its own making, which the planner does not follow.
        x = x.through("pad", np.pad(x.array, 1), [1, 1, 1], [1, 1, 1])
    graph.expect(x.value, x.array)
    graph.run()
