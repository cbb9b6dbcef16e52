import numpy as np
from scipy import special

from support.arrays import FLOATS, SHAPES, edge_values, exact, f16, f32, sample
from support.formulas import ACTIVATIONS, differentiate
from support.graph import covers, covers_each, variants


@covers_each(ACTIVATIONS)
def test_activation(graph, op):
    reference = ACTIVATIONS[op]
    sweep = np.concatenate([np.linspace(-8, 8, 1001), np.linspace(-110, 110, 1001)])
    values = [np.concatenate([edge_values(dtype), sweep.astype(dtype)]) for dtype in FLOATS]
    for x in [*values, *map(sample, SHAPES if graph.variant == "static" else SHAPES[:3:2])]:
        graph.check(op, [x], reference(exact(x)), ulps=4, atol=0)
    graph.run()


@covers("relu_gradient", "leaky_relu", "leaky_relu_gradient", "sigmoid_gradient")
def test_activations_with_operands(graph):
    for dtype in FLOATS:
        x = np.concatenate([edge_values(dtype), sample((20,), dtype)])
        grad, alpha = sample((2, len(x)), dtype), np.array(0.125, dtype)
        v, g = exact(x), exact(grad)
        graph.check("relu_gradient", [grad, x], np.where(v > 0, g, 0))
        graph.check("leaky_relu", [x, alpha], np.where(v > 0, v, v / 8))
        graph.check("leaky_relu_gradient", [grad, x, alpha], np.where(v > 0, g, g / 8))
        want = g * special.expit(v) * special.expit(-v)
        graph.check("sigmoid_gradient", [grad, x], want, ulps=6)
    graph.run()


@covers("softmax_gradient")
def test_softmax_gradient(graph):
    for dtype, axis in ((f32, 0), (f32, -1), (f16, 1)):
        x, grad = sample((3, 7), dtype), sample((3, 7), dtype)
        (want,) = differentiate(lambda v, axis=axis: special.softmax(v, axis), [x], grad)
        graph.check("softmax_gradient", [grad, x, axis], want, atol=2e-6)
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
