import itertools
from dataclasses import replace

import numpy as np
from scipy import signal

from support.arrays import FLOATS, exact, f16, f32, integers
from support.convolution import (
    Window,
    convolve,
    convolve_transposed,
    find_weights_gradient,
    output_shape,
    window_attributes,
)
from support.differences import differentiate
from support.graph import covers, covers_each, variants


def with_gradients(op):
    return (op, f"{op}_data_gradient", f"{op}_weights_gradient")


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

PLAIN_3D = Window((1, 1, 1), (1, 1, 1), ((0, 0),) * 3)
SKEWED_3D = Window((2, 1, 3), (1, 2, 1), ((1, 0), (2, 2), (0, 3)))
SAME_3D = replace(PLAIN_3D, strides=(1, 2, 2), style="TF_SAME")


def check(graph, op, x, weights, window, store, store_weights, constant_weights=False, **options):
    """Checks any op of the family. The `store` functions give data and weights its layouts."""
    y = integers(output_shape(x.shape, weights, window), x.dtype)
    stored = graph.constant(store_weights(weights)) if constant_weights else store_weights(weights)
    is_transposed = "transpose" in op
    if op.endswith("weights_gradient"):
        operands = [store(x), store(y)] if is_transposed else [store(y), store(x)]
        want = store_weights(find_weights_gradient(exact(y), exact(x), weights.shape, window))
    elif op.endswith("data_gradient") == is_transposed:
        operands = [store(x), stored]
        want = store(convolve(exact(x), exact(weights), window))
    else:
        operands = [store(y), stored]
        want = store(convolve_transposed(exact(y), exact(weights), x.shape, window))
    if is_transposed or op.endswith("gradient"):
        operands.append(list(want.shape))
    graph.check(op, operands, want, atol=0, **options)


def check_laid_out(graph, op, x, weights, window, layouts=("NCHW", "OIHW"), **options):
    spatial = "DHW"[5 - x.ndim :]
    order = [f"NC{spatial}".index(letter) for letter in layouts[0]]
    is_depthwise = op.startswith("depthwise")

    def store_weights(array):
        if is_depthwise:
            array = array.reshape(window.groups, -1, *array.shape[2:]).swapaxes(0, 1)
        return array.transpose([f"OI{spatial}".index(letter) for letter in layouts[1]])

    def arrange(values):
        neutral = (0, 0) if np.ndim(values) == 2 else 1
        return np.array([neutral, neutral, *values])[order]

    options |= window_attributes(window, arrange) | {
        "data_layout": f"#mps.tensor_data_layout<{layouts[0]}>",
        "weights_layout": f"#mps.tensor_data_layout<{layouts[1]}>",
        "groups": None if is_depthwise else window.groups,
    }
    check(graph, op, x, weights, window, lambda a: a.transpose(order), store_weights, **options)


def test_reference_agrees_with_scipy():
    x, weights = exact(integers((1, 3, 7, 9))), exact(integers((1, 3, 3, 2)))
    y = convolve(x, weights, Window())
    assert np.array_equal(y, signal.correlate(x, weights, "valid", "direct"))
    back = convolve_transposed(y, weights, x.shape, Window())
    assert np.array_equal(back, signal.convolve(y, weights, "full", "direct"))


def test_reference_gradients_agree_with_finite_differences():
    window = Window((2, 1), (1, 2), ((1, 0), (2, 1)), groups=2)
    x, weights = exact(integers((2, 4, 5, 4))), exact(integers((6, 2, 3, 2)))
    y = exact(integers(output_shape(x.shape, weights, window)))
    want = differentiate(lambda w: convolve(x, w, window), weights, y, step=1)
    assert np.array_equal(find_weights_gradient(y, x, weights.shape, window), want)
    want = differentiate(lambda x: convolve(x, weights, window), x, y, step=1)
    assert np.array_equal(convolve_transposed(y, weights, x.shape, window), want)


@covers_each(with_gradients("conv_2d"))
def test_geometries(graph, op):
    for shape, filters, window in GEOMETRIES:
        check_laid_out(graph, op, integers(shape), integers(filters), window)
    graph.run()


@variants("static", "wide")
@covers_each(with_gradients("conv_2d"))
def test_types_and_layouts(graph, op):
    window = Window((2, 1), (1, 2), ((1, 0), (2, 1)), groups=2)
    for dtype, *layouts in itertools.product(FLOATS, ("NCHW", "NHWC"), ("OIHW", "HWIO")):
        x, weights = integers((2, 4, 7, 9), dtype, -99, 99), integers((6, 2, 3, 2), dtype, -99, 99)
        check_laid_out(graph, op, x, weights, window, layouts)
        if not op.endswith("weights_gradient"):
            check_laid_out(graph, op, x, weights, window, layouts, constant_weights=True)
    graph.run()


@covers(*with_gradients("conv_transpose_2d"))
@variants("static", "unranked")
def test_transposed(graph):
    for op in with_gradients("conv_transpose_2d"):
        for shape, filters, window in GEOMETRIES[2::3]:
            check_laid_out(graph, op, integers(shape), integers(filters), window)
    graph.run()


@covers(*with_gradients("conv_3d"))
@variants("static", "dynamic")
def test_3d(graph):
    for op in with_gradients("conv_3d"):
        for window, layouts, dtype in [
            (PLAIN_3D, ("NCDHW", "OIDHW"), f32),
            (replace(SKEWED_3D, groups=2), ("NDHWC", "DHWIO"), f16),
            (SAME_3D, ("NCDHW", "DHWIO"), f32),
        ]:
            x = integers((2, 4, 4, 5, 7), dtype)
            weights = integers((6, 4 // window.groups, 2, 3, 2), dtype)
            check_laid_out(graph, op, x, weights, window, layouts)
    graph.run()


@covers(*with_gradients("depthwise_conv_2d"))
@variants("static", "dynamic")
def test_depthwise_2d(graph):
    for op in with_gradients("depthwise_conv_2d"):
        for channels, multiplier, window, layouts in [
            (19, 1, Window(), ("NCHW", "OIHW")),
            (3, 2, Window((2, 1), (1, 2), ((1, 0), (2, 1))), ("NHWC", "HWIO")),
            (2, 5, Window(strides=(2, 3), style="TF_SAME"), ("NCHW", "OIHW")),
        ]:
            x, weights = integers((2, channels, 7, 9)), integers((channels * multiplier, 1, 3, 2))
            check_laid_out(graph, op, x, weights, replace(window, groups=channels), layouts)
    graph.run()


def check_depthwise_3d(graph, op, x, weights, window, batch=(), axis=None):
    """The first axis of `x` is split into `batch`."""

    def store(array):
        return np.moveaxis(array.reshape(*batch, *array.shape[1:]), -4, axis or -4)

    def store_weights(array):
        return np.moveaxis(array[:, 0], -4, axis or -4)

    options = window_attributes(window) | {"channel_axis": axis}
    check(
        graph, op, x, weights, replace(window, groups=x.shape[1]), store, store_weights, **options
    )


@variants("static", "wide", "unranked")
@covers_each(with_gradients("depthwise_conv_3d"))
def test_depthwise_3d(graph, op):
    # The batch axes, the channels, the filters for each channel, and the channel axis.
    for batch, channels, multiplier, axis, window, dtype in [
        *(((), 3, 1, None, PLAIN_3D, dtype) for dtype in FLOATS),
        ((2,), 19, 1, -1, SKEWED_3D, f32),
        ((2, 3), 2, 1, -3, SAME_3D, f16),
        ((2,), 3, 2, -4, SKEWED_3D, f32),
        ((), 1, 1, 2, PLAIN_3D, f32),
        ((0,), 2, 1, None, PLAIN_3D, f32),
    ]:
        x = integers((int(np.prod(batch)), channels, 4, 5, 7), dtype)
        weights = integers((channels * multiplier, 1, 2, 3, 2), dtype)
        check_depthwise_3d(graph, op, x, weights, window, batch, axis)
    graph.run()


@covers("conv_2d")
@variants("static", "wide")
def test_special_values_stay_within_their_windows(graph):
    x = integers((1, 4, 8, 8), f16)
    x[0, 0, 1, 1], x[0, 2, 6, 6], x[0, 3, 1, 6] = np.nan, np.inf, 60000
    for filters, groups in (((8, 4, 3, 3), 1), ((1, 4, 3, 3), 1), ((4, 1, 3, 3), 4)):
        window = Window(padding=((1, 1), (1, 1)), groups=groups)
        check_laid_out(graph, "conv_2d", x, integers(filters, f16), window)
    graph.run()


@covers("conv_2d")
@variants("static")
def test_hard_case_over_65536_channels(graph):
    weights = np.repeat(np.arange(65537) % 251 + 1, 3).reshape(-1, 1, 1, 3).astype(f32)
    window = Window(padding=((0, 0), (1, 1)))
    for op in with_gradients("conv_2d"):
        check_laid_out(graph, op, np.ones((1, 1, 1, 3), f32), weights, window)
    x = integers((1, 65537, 1, 3))
    check_laid_out(graph, "conv_2d", x, integers((2, 65537, 1, 3)), window)
    graph.check(
        "depthwise_conv_2d",
        [x, weights.swapaxes(0, 1)],
        (x * weights.swapaxes(0, 1)).sum(-1, keepdims=True),
        atol=0,
        data_layout="#mps.tensor_data_layout<NCHW>",
        weights_layout="#mps.tensor_data_layout<OIHW>",
    )
    assert graph.run()["out0"][0, [0, -1], 0].tolist() == [[2, 3, 2], [52, 78, 52]]


@covers("conv_transpose_2d")
@variants("static")
def test_hard_case_transposed_depthwise_convolution(graph):
    """Negative padding is refused in verify-convolution.mlir."""
    layouts = {
        "data_layout": "#mps.tensor_data_layout<NCHW>",
        "weights_layout": "#mps.tensor_data_layout<OIHW>",
    }
    flat = window_attributes(Window((1, 1, 1, 2), (1,) * 4, ((0, 0),) * 4)) | layouts
    deep = window_attributes(replace(PLAIN_3D, strides=(1, 1, 2)))
    for dtype in FLOATS:
        x = np.ones((1, 4, 1, 3), dtype)
        want = np.tile(np.array([1, 1, 2, 1, 2, 1, 1, 0], dtype), (1, 4, 1, 1))
        for op in ("conv_2d_data_gradient", "conv_transpose_2d"):
            graph.check(op, [x, x.swapaxes(0, 1), want.shape], want, groups=4, **flat)
        graph.check("depthwise_conv_2d_data_gradient", [x, x, want.shape], want, **flat)
        x, want = x.swapaxes(0, 1), want.swapaxes(0, 1)
        graph.check("depthwise_conv_3d_data_gradient", [x, x, want.shape], want, **deep)
    graph.run()
