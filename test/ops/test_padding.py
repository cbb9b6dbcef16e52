import numpy as np

from support.arrays import ALL_TYPES, f16, f32, integers, sample, si32
from support.formulas import differentiate
from support.graph import covers, variants

MODES = {
    "CONSTANT": "constant",
    "ZERO": "constant",
    "REFLECT": "reflect",
    "SYMMETRIC": "symmetric",
    "CLAMP_TO_EDGE": "edge",
}


def pad(x, before, after, mode, **options):
    return np.pad(x, list(zip(before, after, strict=True)), MODES[mode], **options)


@covers("pad")
def test_pad_modes(graph):
    for mode in MODES:
        for shape, before, after in (
            ((4,), [1], [1]),
            ((3, 4, 21), [0, 3, 19], [2, 0, 5]),
            ((2, 3), [0, 0], [0, 0]),
        ):
            x = sample(shape, f16)
            graph.check(
                "pad",
                [x, before, after],
                pad(x, before, after, mode),
                padding_mode=f"#mps.padding_mode<{mode}>",
            )
    graph.check("pad", [sample((0, 2)), [1, 0], [2, 1]], np.zeros((3, 3)))
    graph.run()


@covers("pad")
@variants("static", "wide", "constant")
def test_pad_with_a_constant(graph):
    for dtype in ALL_TYPES:
        x, fill = sample((2, 19), dtype), np.array(1, dtype)
        graph.check(
            "pad",
            [x, [1, 2], [0, 17], fill],
            pad(x, [1, 2], [0, 17], "CONSTANT", constant_values=fill),
        )
    graph.run()


@covers("pad_gradient")
def test_pad_gradient(graph):
    x, before, after = sample((3, 4)), [2, 0], [1, 3]
    for mode in MODES:
        grad = integers((6, 7))
        (want,) = differentiate(lambda v, mode=mode: pad(v, before, after, mode), [x], grad)
        graph.check(
            "pad_gradient",
            [grad, x, before, after],
            want,
            atol=1e-6,
            padding_mode=f"#mps.padding_mode<{mode}>",
        )
    graph.run()


@covers("band_part")
def test_band_part(graph):
    for dtype in (f32, si32):
        x = sample((2, 5, 19), dtype)
        for lower, upper, want in (
            (-1, 0, np.tril(x)),
            (0, -1, np.triu(x)),
            (1, 2, np.triu(np.tril(x, 2), -1)),
            (-1, -1, x),
        ):
            graph.check("band_part", [x, lower, upper], want)
    graph.run()
