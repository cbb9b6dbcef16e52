import itertools

import numpy as np
import pytest
from scipy import signal

from support.arrays import FLOATS, exact, f16, f32, integers, ui64
from support.convolution import Window, convolve, convolve_transposed, output_shape
from support.graph import covers, variants

OPS = ("conv_2d", "conv_2d_data_gradient")

# NCHW data, OIHW weights, and the window.
GEOMETRIES = (
    ((2, 3, 7, 9), (5, 3, 3, 2), Window()),
    ((1, 17, 5, 3), (19, 17, 1, 1), Window()),
    ((1, 3, 12, 14), (8, 3, 3, 3), Window(strides=(2, 2), padding=((1, 1), (1, 1)))),
    ((1, 2, 9, 11), (5, 2, 2, 3), Window((3, 1), (2, 3), ((0, 2), (3, 1)))),
    ((1, 2, 2, 3), (6, 2, 2, 1), Window(padding=((4, 0), (2, 3)))),
    ((2, 6, 5, 5), (9, 2, 3, 3), Window(groups=3)),
    ((1, 35, 1, 40), (35, 1, 1, 7), Window(padding=((0, 0), (6, 0)), groups=35)),
    ((1, 4, 8, 1), (4, 1, 3, 1), Window(strides=(2, 1), groups=4)),
    ((1, 8, 45, 1), (16, 8, 10, 1), Window(strides=(5, 1))),
    ((1, 2, 8, 7), (3, 2, 3, 4), Window(strides=(2, 1), style="TF_SAME")),
    ((1, 2, 8, 7), (3, 2, 3, 4), Window(strides=(2, 1), style="ONNX_SAME_LOWER")),
    ((1, 2, 8, 7), (3, 2, 3, 4), Window(padding=((1, 1), (1, 1)), style="TF_VALID")),
    ((0, 2, 4, 4), (3, 2, 2, 2), Window()),
    ((1, 0, 4, 4), (3, 0, 2, 2), Window()),
    ((1, 2, 4, 4), (0, 2, 2, 2), Window()),
)


def window_attributes(strides, dilations, padding, style):
    return {
        "strides": np.array(strides, ui64),
        "dilation_rates": np.array(dilations, ui64),
        "explicit_padding": np.array(padding, ui64),
        "padding_style": f"#mps.padding_style<{style}>",
    }


def check_2d(graph, op, x, weights, window, layouts=("NCHW", "OIHW"), constant_weights=False):
    """Of `x`, the data gradient uses only the shape and the type."""
    order = ["NCHW".index(letter) for letter in layouts[0]]
    stored = weights.transpose(["OIHW".index(letter) for letter in layouts[1]])
    stored = graph.constant(stored) if constant_weights else stored
    if op == "conv_2d":
        operands = [x.transpose(order), stored]
        want = convolve(exact(x), exact(weights), window)
    else:
        gradient = integers(output_shape(x.shape, weights, window), x.dtype)
        operands = [gradient.transpose(order), stored, [x.shape[axis] for axis in order]]
        want = convolve_transposed(exact(gradient), exact(weights), x.shape, window)
    lists = ((1, 1, *window.strides), (1, 1, *window.dilations), ((0, 0), (0, 0), *window.padding))
    graph.check(
        op,
        operands,
        want.transpose(order),
        atol=0,
        data_layout=f"#mps.tensor_data_layout<{layouts[0]}>",
        weights_layout=f"#mps.tensor_data_layout<{layouts[1]}>",
        groups=window.groups,
        **window_attributes(*(np.array(values)[order] for values in lists), window.style),
    )


def test_reference_agrees_with_scipy():
    x, weights = exact(integers((1, 3, 7, 9))), exact(integers((1, 3, 3, 2)))
    y = convolve(x, weights, Window())
    assert np.array_equal(y, signal.correlate(x, weights, "valid", "direct"))
    back = convolve_transposed(y, weights, x.shape, Window())
    assert np.array_equal(back, signal.convolve(y, weights, "full", "direct"))


@covers(*OPS)
@pytest.mark.parametrize("op", OPS)
def test_geometries(graph, op):
    for shape, filters, window in GEOMETRIES:
        check_2d(graph, op, integers(shape), integers(filters), window)
    graph.run()


@covers(*OPS)
@variants("static", "wide")
@pytest.mark.parametrize("op", OPS)
def test_types_and_layouts(graph, op):
    window = Window((2, 1), (1, 2), ((1, 0), (2, 1)), groups=2)
    for dtype, *layouts in itertools.product(FLOATS, ("NCHW", "NHWC"), ("OIHW", "HWIO")):
        x, weights = integers((2, 4, 7, 9), dtype, -99, 99), integers((6, 2, 3, 2), dtype, -99, 99)
        check_2d(graph, op, x, weights, window, layouts)
        check_2d(graph, op, x, weights, window, layouts, constant_weights=True)
    graph.run()


@covers("conv_2d")
@variants("static", "wide")
def test_special_values_stay_within_their_windows(graph):
    x = integers((1, 4, 8, 8), f16)
    x[0, 0, 1, 1], x[0, 2, 6, 6], x[0, 3, 1, 6] = np.nan, np.inf, 60000
    for filters, groups in (((8, 4, 3, 3), 1), ((1, 4, 3, 3), 1), ((4, 1, 3, 3), 4)):
        window = Window(padding=((1, 1), (1, 1)), groups=groups)
        check_2d(graph, "conv_2d", x, integers(filters, f16), window)
    graph.run()


@covers("conv_2d")
@variants("static")
def test_over_65536_channels(graph):
    weights = np.repeat(np.arange(65537) % 251 + 1, 3).reshape(-1, 1, 1, 3).astype(f32)
    window = Window(padding=((0, 0), (1, 1)))
    check_2d(graph, "conv_2d", np.ones((1, 1, 1, 3), f32), weights, window)
    assert graph.run()["out0"][0, [0, -1], 0].tolist() == [[2, 3, 2], [52, 78, 52]]


@covers("depthwise_conv_3d")
def test_depthwise_3d(graph):
    plain = Window((1, 1, 1), (1, 1, 1), ((0, 0),) * 3)
    skewed = Window((2, 1, 3), (1, 2, 1), ((1, 0), (2, 2), (0, 3)))
    same = Window((1, 2, 2), (1, 1, 1), ((0, 0),) * 3, "TF_SAME")
    # The batch axes, the channels, the filters for each channel, and the channel axis.
    for batch, channels, multiplier, axis, window, dtype in [
        *(((), 3, 1, None, plain, dtype) for dtype in FLOATS),
        ((2,), 19, 1, -1, skewed, f32),
        ((2, 3), 2, 1, -3, same, f16),
        ((2,), 3, 2, -4, skewed, f32),
        ((), 1, 1, 2, plain, f32),
        ((0,), 2, 1, None, plain, f32),
    ]:
        x = integers((int(np.prod(batch)), channels, 4, 5, 7), dtype)
        weights = integers((channels * multiplier, 1, 2, 3, 2), dtype)
        want = convolve(exact(x), exact(weights), Window(**vars(window) | {"groups": channels}))
        x, want = (array.reshape(*batch, *array.shape[1:]) for array in (x, want))
        x, weights, want = (np.moveaxis(a, -4, axis or -4) for a in (x, weights[:, 0], want))
        attributes = window_attributes(
            window.strides, window.dilations, window.padding, window.style
        )
        graph.check(
            "depthwise_conv_3d", [x, weights], want, atol=0, channel_axis=axis, **attributes
        )
    graph.run()
