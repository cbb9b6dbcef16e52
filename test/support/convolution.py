"""A plain convolution in f64, on [N, C, spatial...] data and [O, I, spatial...] weights."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Window:
    """Sequences with one entry for each spatial axis."""

    strides: tuple = (1, 1)
    dilations: tuple = (1, 1)
    padding: tuple = ((0, 0), (0, 0))
    style: str = "EXPLICIT"
    groups: int = 1


def _resolve_axis(extent, kernel, stride, dilation, padding, style):
    """The padding before the axis, and the output's extent."""
    span = (kernel - 1) * dilation + 1
    if style in ("EXPLICIT", "TF_VALID"):
        before, after = padding if style == "EXPLICIT" else (0, 0)
        return before, (before + extent + after - span) // stride + 1
    count = -(-extent // stride)
    total = max((count - 1) * stride + span - extent, 0)
    return total // 2 if style == "TF_SAME" else total - total // 2, count


def _resolve(shape, weights, window):
    lists = (shape[2:], weights.shape[2:], window.strides, window.dilations, window.padding)
    return [_resolve_axis(*axis, window.style) for axis in zip(*lists, strict=True)]


def output_shape(shape, weights, window):
    return (shape[0], len(weights), *(count for _, count in _resolve(shape, weights, window)))


def _taps(shape, weights, window):
    """For each group and tap: its [O, I] matrix, and the input and output cells that it joins."""
    filters, depth = len(weights) // window.groups, weights.shape[1]
    for group, *tap in np.ndindex(window.groups, *weights.shape[2:]):
        inputs = [range(shape[0]), range(group * depth, (group + 1) * depth)]
        outputs = [range(shape[0]), range(group * filters, (group + 1) * filters)]
        for i, (before, count) in enumerate(_resolve(shape, weights, window)):
            cells = np.arange(count) * window.strides[i] + tap[i] * window.dilations[i] - before
            inside = (cells >= 0) & (cells < shape[2 + i])
            inputs.append(cells[inside])
            outputs.append(np.flatnonzero(inside))
        yield weights[outputs[1], :, *tap], np.ix_(*inputs), np.ix_(*outputs)


def convolve(x, weights, window):
    result = np.zeros(output_shape(x.shape, weights, window))
    for matrix, inputs, outputs in _taps(x.shape, weights, window):
        result[outputs] += np.einsum("oi,ni...->no...", matrix, x[inputs])
    return result


def convolve_transposed(gradient, weights, shape, window):
    result = np.zeros(shape)
    for matrix, inputs, outputs in _taps(shape, weights, window):
        result[inputs] += np.einsum("oi,no...->ni...", matrix, gradient[outputs])
    return result


def find_weights_gradient(gradient, x, shape, window):
    """The adjoint of `convolve` in its weights, which have `shape`."""
    result = np.zeros(shape)
    places = np.arange(result.size).reshape(shape)
    for offsets, inputs, outputs in _taps(x.shape, places, window):
        others = [0, *range(2, x.ndim)]
        result.flat[offsets] = np.tensordot(gradient[outputs], x[inputs], (others, others))
    return result


def window_attributes(window, arrange=np.array):
    """`arrange` turns each list into the one that the op takes."""
    lists = {
        "strides": window.strides,
        "dilation_rates": window.dilations,
        "explicit_padding": window.padding,
    }
    attributes = {name: arrange(values).astype(np.uint64) for name, values in lists.items()}
    return attributes | {"padding_style": f"#mps.padding_style<{window.style}>"}


def list_sources(shape, kernel, window, ceil_mode=False):
    """For each of the last axes, the input cell under each tap of each window: [windows, taps]."""
    lists = (shape[-len(kernel) :], kernel, window.strides, window.dilations, window.padding)
    sources = []
    for extent, size, stride, dilation, (before, after) in zip(*lists, strict=True):
        padding = (before, after + (stride - 1 if ceil_mode else 0))
        before, count = _resolve_axis(extent, size, stride, dilation, padding, window.style)
        sources.append(np.add.outer(np.arange(count) * stride, np.arange(size) * dilation) - before)
    return sources


def unfold(x, sources, margin=40, **padding):
    """The windows as [..., windows..., tap], with the border that `np.pad` gives."""
    count = len(sources)
    x = np.pad(x, [(0, 0)] * (x.ndim - count) + [(margin, margin)] * count, **padding)
    first = x.ndim - count
    for axis, cells in reversed(list(enumerate(sources, first))):
        x = np.take(x, cells + margin, axis)
    x = np.moveaxis(x, range(first + 1, x.ndim, 2), range(-count, 0))
    return x.reshape(*x.shape[:-count], int(np.prod(x.shape[-count:])))
