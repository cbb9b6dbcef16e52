import numpy as np

from support.arrays import FLOATS, exact, f16, f32, integers, si8, si32, si64, ui64
from support.convolution import Window, list_sources, unfold, window_attributes
from support.differences import differentiate
from support.graph import covers, variants

SKEWED = Window((1, 1, 2, 1), (1, 1, 1, 2), ((0, 0), (1, 0), (2, 1), (3, 3)))
REDUCTIONS = {
    "SUM": np.sum,
    "PRODUCT": np.prod,
    "MIN": np.min,
    "MAX": np.max,
    "ARGUMENT_MIN": lambda x, axis: np.argmin(x, axis).astype(si32),
    "ARGUMENT_MAX": lambda x, axis: np.argmax(x, axis).astype(si32),
}


@covers("stencil")
def test_stencil_reductions(graph):
    cases = [(mode, (2, 1, 3, 5, 19), f32) for mode in REDUCTIONS]
    cases += [("SUM", (1, 2, 3, 4), dtype) for dtype in FLOATS]
    cases += [("MAX", (0, 1, 3, 5, 4), f32), ("SUM", (1, 2, 0, 4), f32)]
    for mode, shape, dtype in cases:
        x, weights = integers(shape, dtype), integers((1, 2, 2, 2), dtype)
        products = unfold(exact(x), list_sources(shape, weights.shape, SKEWED), 4) * weights.ravel()
        graph.check(
            "stencil",
            [x, weights],
            REDUCTIONS[mode](products, axis=-1),
            atol=0,
            reduction_mode=f"#mps.reduction_mode<{mode}>",
            **window_attributes(SKEWED),
        )
    graph.run()


@covers("stencil")
@variants("static")
def test_stencil_boundaries(graph):
    """The padding is several times as wide as the tensor."""
    window = Window(padding=((2, 3), (11, 12)))
    for mode, padding in {
        "CONSTANT": {"constant_values": 7},
        "ZERO": {},
        "REFLECT": {"mode": "reflect"},
        "SYMMETRIC": {"mode": "symmetric"},
        "CLAMP_TO_EDGE": {"mode": "edge"},
    }.items():
        for shape in ((2, 3, 4), (1, 2)):
            x, weights = integers(shape), integers((2, 3))
            cells = unfold(exact(x), list_sources(shape, weights.shape, window), **padding)
            graph.check(
                "stencil",
                [x, weights],
                cells @ weights.ravel(),
                atol=0,
                boundary_mode=f"#mps.padding_mode<{mode}>",
                padding_constant="7.0 : f32",
                **window_attributes(window),
            )
    x, one = np.array([1, 2, 3, 4], f32), np.ones(1, f32)
    for mode, want in {
        "PERIODIC": [3, 1, 2, 3, 1, 2, 3, 4, 2, 3, 1],
        "ANTI_PERIODIC": [3, -1, -2, -3, 1, 2, 3, 4, -2, -3, 1],
    }.items():
        graph.check(
            "stencil",
            [x, one],
            np.array(want, f32),
            boundary_mode=f"#mps.padding_mode<{mode}>",
            explicit_padding=np.array([4, 3], ui64),
        )
    for offset, want in ((-2, [0, 0, 1, 2, 3]), (1, [2, 3, 4, 0, 0])):
        graph.check(
            "stencil",
            [x, one],
            np.array(want, f32),
            padding_style="#mps.padding_style<EXPLICIT_OFFSET>",
            explicit_padding=np.array([0, 1], ui64),
            offsets=np.array([offset], si64),
        )
    graph.run()


def to_columns(image, kernel, window, layout):
    x = image if layout == "NCHW" else np.moveaxis(image, -1, 1)
    cells = unfold(x, list_sources(x.shape, kernel, window), 4)
    batch, channels, height, width, taps = cells.shape
    if layout == "NCHW":
        return cells.transpose(0, 1, 4, 2, 3).reshape(batch, channels * taps, height * width)
    return cells.transpose(0, 2, 3, 4, 1).reshape(batch, height * width, taps * channels)


@covers("im_to_col", "col_to_im")
def test_columns(graph):
    skewed = Window((2, 1), (1, 2), ((1, 0), (2, 3)))
    for shape, kernel, window, layout, dtype in [
        ((2, 3, 5, 4), (3, 2), Window(), "NCHW", f32),
        ((1, 2, 6, 7), (2, 3), skewed, "NCHW", f16),
        ((2, 5, 4, 3), (2, 3), skewed, "NHWC", si8),
        ((0, 2, 3, 3), (2, 2), Window(), "NCHW", f32),
        ((1, 2, 3, 0), (2, 2), skewed, "NCHW", f32),
    ]:
        options = window_attributes(window) | {
            "kernel_sizes": np.array(kernel, ui64),
            "data_layout": f"#mps.tensor_data_layout<{layout}>",
        }

        def forward(image, arguments=(kernel, window, layout)):
            return to_columns(image, *arguments)

        image = integers(shape, dtype)
        graph.check("im_to_col", [image], forward(image), **options)
        columns = integers(forward(image).shape, dtype)
        want = differentiate(forward, image, exact(columns), step=1).astype(dtype)
        graph.check("col_to_im", [columns, shape], want, atol=0, **options)
    graph.run()
