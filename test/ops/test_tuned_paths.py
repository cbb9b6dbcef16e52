"""Graphs that the compiler rearranges for speed must keep their numbers."""

from dataclasses import replace

import numpy as np
import pytest

from support.arrays import FLOATS, exact, f16, f32, integers, sample, si16, si32, type_name, ui32
from support.convolution import Window, convolve, window_attributes
from support.graph import variants


@variants("static", "dynamic")
@pytest.mark.parametrize("dtype", FLOATS, ids=type_name)
def test_an_epilogue_rounds_after_each_op(graph, dtype):
    # Widths around those of vectors and panels, and a depth of two blocks.
    for rows, depth, columns in ((1, 8, 16), (7, 40, 17), (50, 600, 88), (401, 9, 129)):
        x, w = integers((rows, depth), dtype, -9, 9), integers((depth, columns), dtype, -9, 9)
        bias, scale = sample((columns,), dtype), sample((rows, 1), dtype)
        residual = sample((rows, columns), dtype)
        y = graph.apply("matmul", [x, graph.constant(w)], residual.shape)
        y = graph.apply("add", [y, graph.constant(bias)], residual.shape)
        y = graph.apply("multiply", [y, scale], residual.shape)
        want = ((exact(x) @ exact(w)).astype(dtype) + bias) * scale
        graph.check("greater", [y, residual], want > residual)
        graph.check("add", [residual, y], residual + want)
    graph.run()


@variants("static")
def test_sums_that_are_read_twice_or_elsewhere(graph):
    x, w = integers((32, 5)), integers((5, 32))
    want = x @ w

    def product():
        return graph.apply("matmul", [x, w], want.shape)

    y = product()
    graph.check("add", [y, graph.apply("permute", [y, [1, 0]], want.shape)], want + want.T)
    y = product()
    graph.check("multiply", [y, y], want * want)
    graph.expect(y, want)
    graph.check("multiply", [product(), product()], want * want)
    other = integers((3, 32, 32))
    graph.check("add", [product(), other], want + other)
    graph.check(
        "add", [product(), graph.apply("permute", [want, [1, 0]], want.shape)], want + want.T
    )
    graph.run()


SAME = ((1, 1), (1, 1))


def apply_convolution(graph, x, w, window, shape):
    def for_all_axes(values):
        neutral = (0, 0) if np.ndim(values) == 2 else 1
        return np.array([neutral, neutral, *values])

    return graph.apply(
        "conv_2d",
        [x, graph.constant(w)],
        shape,
        data_layout="#mps.tensor_data_layout<NCHW>",
        weights_layout="#mps.tensor_data_layout<OIHW>",
        groups=window.groups,
        **window_attributes(window, for_all_axes),
    )


@variants("static")
def test_layers_that_run_band_by_band(graph):
    def layer(value, want, weights, window):
        w, bias = integers(weights, f32, -1, 1), integers((weights[0], 1, 1))
        want = convolve(exact(want), exact(w), window)
        value = apply_convolution(graph, value, w, window, want.shape)
        value = graph.apply("add", [value, graph.constant(bias)], want.shape)
        bounds = [graph.constant(np.array(bound, f32)) for bound in (-9, 9)]
        return graph.apply("clamp", [value, *bounds], want.shape), np.clip(want + bias, -9, 9)

    # With many threads, bands would overlap too much to be chosen.
    graph.engines[0] = replace(graph.engines[0], options=("--threads=2",))
    y = want = integers((2, 16, 90, 53))
    for stride in (1, 1, 2):
        residual, residual_want = y, want
        y, want = layer(y, want, (96, 16, 1, 1), Window())
        depthwise = Window(strides=(stride, stride), padding=SAME, groups=96)
        y, want = layer(y, want, (96, 1, 3, 3), depthwise)
        y, want = layer(y, want, (16, 96, 1, 1), Window())
        if stride == 1:
            y, want = graph.apply("add", [y, residual], want.shape), want + residual_want
    graph.expect(y, want)
    graph.run()
    steps = [step for step in graph.profile() if "depthwise" in step["code"]]
    assert sum(step["calls"] for step in steps if step["code"].endswith(", chained")) == 3


@variants("static", "wide")
def test_convolutions_with_an_epilogue(graph):
    for weights, window in (
        ((40, 24, 3, 3), Window(padding=SAME)),
        ((24, 1, 3, 3), Window(strides=(2, 2), padding=SAME, groups=24)),
        ((40, 12, 3, 3), Window(groups=2)),
        ((24, 3, 3, 3), Window(groups=8)),
    ):
        x, w = integers((2, 24, 9, 14), f16), integers(weights, f16)
        bias = integers((weights[0], 1, 1), f16)
        want = convolve(exact(x), exact(w), window)
        y = apply_convolution(graph, x, w, window, want.shape)
        y = graph.apply("add", [y, graph.constant(bias)], want.shape)
        graph.check("relu", [y], np.maximum(want + exact(bias), 0))
    graph.run()


@variants("static", "wide")
def test_repeated_heads(graph):
    q, k = integers((2, 6, 3, 8), f16), integers((2, 2, 20, 8), f16)
    shape = (2, 6, 20, 8)

    def check(keys, heads):
        want = exact(q) @ exact(k[:, heads]).swapaxes(2, 3)
        graph.check("matmul", [q, keys], want, transpose_rhs=True)
        graph.check(
            "matmul", [q, graph.apply("permute", [keys, [0, 1, 3, 2]], (2, 6, 8, 20))], want
        )
        doubled = graph.apply("multiply", [keys, np.array([2], f16)], shape)
        graph.check("matmul", [q, doubled], 2 * want, transpose_rhs=True)

    # Only the first of each pair repeats each head in a row.
    for heads in ([0, 0, 0, 1, 1, 1], [0, 1, 0, 1, 0, 1]):
        indices = graph.constant(np.array(heads, si32).reshape(1, 6, 1, 1))
        indices = graph.apply("broadcast_to", [indices, list(shape)], shape)
        check(graph.apply("gather_along_axis", [k, indices, 1], shape), heads)
    for axis, heads in ((2, [0, 0, 0, 1, 1, 1]), (1, [0, 1, 0, 1, 0, 1])):
        spread = [2, 2, 20, 8]
        spread.insert(axis, 3)
        keys = graph.apply("broadcast_to", [np.expand_dims(k, axis), spread], spread)
        check(graph.apply("reshape", [keys, list(shape)], shape), heads)
    graph.run()
    # Those six products read the two heads that there are, and broadcast them.
    steps = [step for step in graph.profile() if step["kind"] == "matmul"]
    assert sum(step["calls"] for step in steps if ", 2x2x1x" in step["operands"]) == 6


@variants("static", "wide")
def test_weights_times_a_few_vectors(graph):
    w = integers((70, 33), f16)
    for x in (integers((33, 1), f16), integers((2, 33, 3), f16)):
        want = exact(w) @ exact(x)
        graph.check("matmul", [graph.constant(w), x], want)
        transposed = [graph.constant(w.T.copy()), x.swapaxes(-1, -2)]
        graph.check("matmul", transposed, want, transpose_lhs=True, transpose_rhs=True)
    graph.run()


@variants("static")
def test_transposes(graph):
    for shape, order, dtype in (
        ((45, 1031), (1, 0), f32),
        ((2, 3, 40, 41), (0, 2, 3, 1), f16),
        ((2, 40, 41, 3), (0, 3, 1, 2), ui32),
        ((33, 2, 35, 3, 37), (3, 4, 1, 0, 2), si16),
        # Large enough to be streamed past the cache.
        ((2101, 2003), (1, 0), f32),
    ):
        x = sample(shape, dtype)
        graph.check("permute", [x, list(order)], x.transpose(order))
    x = sample((70, 90))
    part = graph.apply("strided_slice", [x, [3, 5], [70, 80], [2, 1]], (34, 75))
    graph.check("permute", [part, [1, 0]], x[3::2, 5:80].T)
    graph.run()


@variants("static", "wide")
def test_small_constant_powers(graph):
    x = np.concatenate([sample((50,)), f32.type([0, -0.0, np.inf, -np.inf, np.nan, 1e30, -1e-30])])
    for exponent in (2, 3, 8):
        operands = [x, graph.constant(np.array(exponent, f32))]
        graph.check("power", operands, exact(x) ** exponent, ulps=0.51)
    graph.run()


@variants("dynamic")
def test_deterministic_nans_have_one_pattern(graph):
    """On x86 a computed NaN is negative, and one that passes through keeps its payload."""
    marked = np.full((1, 16), 0xFFC01234, ui32)
    nans, zeros = marked.view(f32), np.zeros((1, 16), f32)
    computed = [
        graph.apply("divide", [zeros, zeros], (1, 16)),
        graph.apply("add", [nans, zeros], (1, 16)),
        graph.apply("matmul", [nans, np.ones((16, 16), f32)], (1, 16)),
        graph.apply("softmax", [nans, 1], (1, 16)),
    ]
    names = [graph.output(value) for value in computed]
    sign = graph.output(graph.apply("signbit", [computed[0]], (1, 16)))
    moved = graph.output(graph.apply("permute", [nans, [1, 0]], (16, 1)))
    results, _ = graph.evaluate()
    for name in names:
        np.testing.assert_array_equal(results[name].view(ui32), 0x7FC00000)
    assert not results[sign].any()
    np.testing.assert_array_equal(results[moved].view(ui32), marked.T)


@variants("static")
def test_many_slices_share_a_kernel(graph):
    x = integers((3, 5, 80), f16)
    source = graph.input(x)
    for start in range(0, 60, 3):
        bounds = [[1, 0, start], [3, 5, start + 19], [1, 2, 2]]
        want = x[1:3, 0:5:2, start : start + 19 : 2]
        piece = graph.apply("strided_slice", [source, *bounds], want.shape)
        graph.check("negative", [piece], -exact(want))
    pieces = graph.op("split", [source, 2], [(3, 5, 8)] * 10, num_splits=10)
    for piece, want in zip(pieces, np.split(x, 10, 2), strict=True):
        graph.expect(piece, want)
    graph.run()
    assert len({step["code"] for step in graph.profile()}) == 2


@variants("static")
def test_a_cache_that_is_passed_in_and_out_is_copied_once(graph):
    old, new, q = integers((4, 300, 16), f32), integers((4, 1, 16), f32), integers((4, 1, 16), f32)
    cache = np.concatenate([old, new], 1)
    keys, values = (graph.check("concat", [old, new, 1], cache) for _ in range(2))
    graph.output(graph.apply("sdpa", [q, keys, values], q.shape))
    graph.run()
    large = [step for step in graph.profile() if "4x300x16" in step["operands"]]
    others = [step for step in graph.profile() if "4x301x16" in step["operands"].split("->")[0]]
    assert sum(step["calls"] for step in large) == 2
    assert [step["kind"] for step in others] == ["attention"]
