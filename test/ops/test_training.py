import itertools
from functools import partial

import numpy as np
from scipy import special

from support.arrays import FLOATS, bf16, exact, f16, f32, sample
from support.differences import differentiate
from support.graph import covers, variants


def cross_entropy(logits, labels, axis, reduction):
    losses = -(labels * special.log_softmax(logits, axis)).sum(axis, keepdims=True)
    if reduction == "NONE":
        return losses
    return losses.sum(keepdims=True) / (losses.size if reduction == "MEAN" else 1)


@covers("softmax_cross_entropy", "softmax_cross_entropy_gradient")
def test_cross_entropy(graph):
    for shape, axis, reduction, dtype in [
        ((3, 19), -1, "NONE", f32),
        ((2, 5, 3), 1, "SUM", f16),
        ((7, 3), 0, "MEAN", bf16),
        ((4, 2, 3), 2, "MEAN", f32),
        ((0, 3), 1, "SUM", f32),
    ]:
        logits, labels = sample(shape, dtype), np.abs(sample(shape, dtype, 0.2))
        mode = f"#mps.loss_reduction<{reduction}>"
        forward = partial(cross_entropy, labels=exact(labels), axis=axis, reduction=reduction)
        loss = forward(exact(logits))
        graph.check(
            "softmax_cross_entropy", [logits, labels, axis], loss, ulps=8, atol=0, reduction=mode
        )
        gradient = sample(loss.shape, dtype)
        want = differentiate(forward, exact(logits), exact(gradient))
        operands = [gradient, logits, labels, axis]
        graph.check("softmax_cross_entropy_gradient", operands, want, atol=3e-6, reduction=mode)
    graph.run()


@covers("softmax_cross_entropy")
@variants("static")
def test_cross_entropy_of_extreme_logits(graph):
    logits = np.array([[1e4, -1e4, 0], [-np.inf, 5, 5], [-np.inf, 0, 0]], f32)
    labels = np.array([[0, 1, 0], [0, 1, 0], [1, 0, 0]], f32)
    want = np.array([[2e4], [np.log(2)], [np.inf]])
    graph.check("softmax_cross_entropy", [logits, labels, 1], want, ulps=2)
    empty = np.zeros((2, 0), f32)
    graph.check("softmax_cross_entropy", [empty, empty, 1], np.zeros((2, 1)))
    graph.run()


@covers("stochastic_gradient_descent")
def test_gradient_descent(graph):
    for dtype, shape in zip(FLOATS, ((3, 33), (0, 2), (7,)), strict=True):
        rate, values, gradient = np.array(0.25, dtype), sample(shape, dtype), sample(shape, dtype)
        want = exact(values) - exact(gradient) / 4
        graph.check("stochastic_gradient_descent", [rate, values, gradient], want, ulps=1)
    graph.run()


@covers("adam")
@variants("static", "wide", "unranked")
def test_adam(graph):
    for has_powers, has_maximum in itertools.product((False, True), repeat=2):
        dtype = f16 if has_powers and has_maximum else f32
        scalars = [np.array(x, dtype) for x in (0.1, 0.9, 0.99, 0.01, 0.9**3, 0.99**3)]
        tensors = [sample((3, 7), dtype, 1) for _ in range(5)]
        tensors[2:4] = map(np.abs, tensors[2:4])
        rate, beta1, beta2, epsilon, power1, power2 = map(exact, scalars)
        values, m, v, largest, gradient = map(exact, tensors)

        m = beta1 * m + (1 - beta1) * gradient
        v = beta2 * v + (1 - beta2) * gradient**2
        largest = np.maximum(largest, v) if has_maximum else v
        if has_powers:
            rate = rate * np.sqrt(1 - power2) / (1 - power1)
        wanted = [values - rate * m / (np.sqrt(largest) + epsilon), m, v, largest][
            : 3 + has_maximum
        ]

        operands = scalars[: 6 if has_powers else 4] + tensors[: len(wanted)] + tensors[-1:]
        results = graph.op("adam", operands, [values.shape] * len(wanted))
        for result, want in zip(results, wanted, strict=True):
            graph.expect(result, want, atol=1e-6)
    graph.run()
