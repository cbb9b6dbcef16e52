import numpy as np

from support.arrays import bf16, exact, f16, f32, sample
from support.differences import differentiate
from support.graph import covers, variants

EPSILON = 2**-7
OPTIONS = {"epsilon": f"{EPSILON} : f32", "atol": 1e-5}

# The input, the axes, the shape of gamma and beta, and the type.
CASES = (
    ((3, 33), (-1,), (33,), f32),
    ((2, 3, 5, 7), (2, 3), (3, 1, 1), f16),
    ((4, 3, 5), (0, 2), (1, 3, 1), bf16),
    ((2, 1), (1,), (), f32),
    ((0, 4), (1,), (4,), f32),
)


def normalize(x, axes, gamma=1, beta=0, mean=None, variance=None, epsilon=EPSILON):
    mean = x.mean(axes, keepdims=True) if mean is None else mean
    variance = np.square(x - mean).mean(axes, keepdims=True) if variance is None else variance
    return gamma * (x - mean) / np.sqrt(variance + epsilon) + beta


@covers("normalization", "layer_norm", "instance_norm")
def test_forward(graph):
    for i, (shape, axes, each, dtype) in enumerate(CASES):
        x, gamma, beta, mean = (sample(s, dtype, 1) for s in (shape, each, each, each))
        variance = np.asarray(np.abs(exact(sample(each, dtype))) + 0.5).astype(dtype)
        parameters = [gamma, beta, mean, variance]
        wide = [exact(array) for array in parameters]
        want = normalize(exact(x), axes, *wide[:2])
        graph.check("layer_norm", [x, axes, gamma, beta], want, **OPTIONS)
        for count in (i, (i + 2) % 5):
            want = normalize(exact(x), axes, *wide[:count])
            graph.check("instance_norm", [x, axes, *parameters[:count]], want, **OPTIONS)
        want = normalize(exact(x), axes, *wide[: i % 3], mean=wide[2], variance=wide[3])
        graph.check("normalization", [x, mean, variance, *parameters[: i % 3]], want, **OPTIONS)
    graph.run()


@covers("instance_norm")
@variants("static", "wide")
def test_statistics_neither_overflow_nor_cancel(graph):
    large = sample((2, 3000), f16, 9000)
    shifted = (4096 + np.tile([-1, 0, 0, 1], (2, 64))).astype(f32)
    for x in (large, shifted, np.full((2, 7), 300, f16)):
        graph.check("instance_norm", [x, [1]], normalize(exact(x), 1, epsilon=1e-5), atol=2e-6)
    graph.run()


@covers("normalization_gradient", "normalization_gamma_gradient", "normalization_beta_gradient")
@variants("static", "unranked")
def test_gradients(graph):
    for shape, axes, each in [((4, 3, 5), (0, 2), (1, 3, 1)), ((17, 2), (-2,), (1, 2))]:
        x, gradient, gamma = (exact(sample(s, scale=1)) for s in (shape, shape, each))
        mean, variance = x.mean(axes, keepdims=True), x.var(axes, keepdims=True)
        for_x = differentiate(lambda v, a=axes, g=gamma: normalize(v, a, g), x, gradient)
        for_gamma = differentiate(lambda v, x=x, a=axes: normalize(x, a, v), gamma, gradient)
        for_beta = differentiate(lambda v, x=x, a=axes: normalize(x, a, 1, v), gamma, gradient)
        operands = [
            a.astype(f32) for a in (gradient, x, mean, variance, gamma, for_gamma, for_beta)
        ]
        graph.check("normalization_gradient", [*operands, axes], for_x, **OPTIONS)
        graph.check("normalization_gamma_gradient", [*operands[:4], axes], for_gamma, **OPTIONS)
        graph.check("normalization_beta_gradient", [*operands[:2], axes], for_beta, atol=1e-5)
    empty, ones = np.zeros((0, 3), f16), np.ones((1, 3), f16)
    graph.check("normalization_gamma_gradient", [empty, empty, ones, ones, [0]], 0 * ones)
    graph.check("normalization_beta_gradient", [empty, empty, [0]], 0 * ones)
    graph.run()
