import numpy as np
from numpy import s_

from support.arrays import ALL_TYPES, f16, sample, si32, si64
from support.graph import covers, variants

TO_THE_END = 2**31 - 1

# Indices of a 4x7x19 tensor.
WINDOWS = (
    s_[1:3, 2:7, 1:18],
    s_[:, :, :],
    s_[1:2,],
    s_[::2, 1::3, 2:17:5],
    s_[-3:-1, -2:, :-4],
    s_[::-1, 5:1:-2, :3:-1],
    s_[0:TO_THE_END, 3:100, 0:19:50],
    s_[2:2, :, 9:3],
    s_[2, :, -1],
    s_[3, 0, 5],
)


def encode(index):
    """The bounds and the masks that mean a NumPy index. Masked bounds hold decoys."""
    starts, ends, strides = [], [], []
    masks = {"begin_mask": 0, "end_mask": 0, "shrink_axis_mask": 0}
    for axis, item in enumerate(index):
        if isinstance(item, int):
            masks["shrink_axis_mask"] |= 1 << axis
            item = slice(item, item + 1)
        masks["begin_mask"] |= (item.start is None) << axis
        masks["end_mask"] |= (item.stop is None) << axis
        starts.append(2 if item.start is None else item.start)
        ends.append(1 if item.stop is None else item.stop)
        strides.append(item.step or 1)
    return [starts, ends, strides], masks


def check_slice(graph, x, index):
    bounds, masks = encode(index)
    graph.check("strided_slice", [x, *bounds], x[index], **masks)


def check_update(graph, x, index):
    bounds, masks = encode(index)
    update, want = sample(x[index].shape, x.dtype), x.copy()
    want[index] = update
    graph.check("strided_slice_update", [x, update, *bounds], want, **masks)


@covers("strided_slice")
def test_slice(graph):
    x = sample((4, 7, 19))
    for index in (*WINDOWS, s_[-100:100, 100:-100:-1]):
        check_slice(graph, x, index)
    check_slice(graph, sample(()), ())
    check_slice(graph, sample((0, 5)), s_[:, 1:3])
    check_slice(graph, sample((301, 263)), s_[1:, :-2])
    graph.run()


@covers("strided_slice_update")
def test_update(graph):
    x = sample((4, 7, 19))
    for index in WINDOWS:
        check_update(graph, x, index)
    check_update(graph, sample(()), ())
    check_update(graph, sample((0, 5)), s_[:, 1:3])
    check_update(graph, sample((301, 263)), s_[1:, :-2])
    graph.run()


@covers("strided_slice", "strided_slice_update")
@variants("static", "wide", "constant")
def test_every_type(graph):
    for dtype in ALL_TYPES:
        check_slice(graph, sample((5, 21), dtype), s_[::2, 1:20])
        check_update(graph, sample((5, 21), dtype), s_[::2, 1:20])
    graph.run()


@covers("strided_slice_update")
def test_update_leaves_its_input_alone(graph):
    x = sample((40,))
    negated = graph.apply("negative", [x], (40,))
    head = graph.apply("strided_slice", [negated, [0], [39], [1]], (39,))
    shifted = np.concatenate([-x[:1], -x[:39]])
    graph.check("strided_slice_update", [negated, head, [1], [40], [1]], shifted)
    graph.check("square", [negated], x * x)
    graph.run()


@covers("strided_slice", "strided_slice_update")
@variants("static", "wide")
def test_run_time_starts_move_the_window(graph):
    x, update = sample((10, 19), f16), sample((3, 19), f16)
    cases = [(start, 1, si32) for start in (0, 4, 8, 10, -3, -1, -12, 2**31 - 4, -(2**31))]
    cases += [(7, 2, si32), (3, -2, si32), (11, -1, si32), (4, 1, si64), (2**32 + 1, 1, si64)]
    for start, stride, dtype in cases:
        window, updated = np.zeros_like(update), x.copy()
        for i in range(3):
            row = start + (10 if start < 0 else 0) + i * stride
            if 0 <= row < 10:
                window[i], updated[row] = x[row], update[i]
        bounds = [np.array([start, 0], dtype), np.array([start + 3 * stride, 19], dtype)]
        graph.check("strided_slice", [x, *bounds, [stride, 1]], window)
        graph.check("strided_slice_update", [x, update, *bounds, [stride, 1]], updated)
    graph.run()


@covers("slice", "dynamic_slice")
def test_slices_by_size(graph):
    x = sample((4, 5, 19), f16)
    graph.check("slice", [x, 1, 1, 3], x[:, 1:4])
    graph.check("slice", [x, -1, -2, 2], x[..., -2:])
    graph.check("slice", [x, 0, 4, 0], x[4:])
    graph.check("dynamic_slice", [x, [-1, 2], [1, 3]], x[-1, 2:], squeeze_mask=1)
    graph.check("dynamic_slice", [x, np.array([1, 0, 2], si64), [2, 5, 17]], x[1:3, :, 2:])
    graph.run()


@covers("strided_slice_gradient", "dynamic_slice_gradient")
def test_slice_gradients(graph):
    grad, want = sample((2, 3)), np.zeros((4, 5, 3), np.float32)
    want[::-2, 1] = grad
    operands = [grad, [4, 5, 3], [0, 1], [0, 2], [-2, 1]]
    masks = {"begin_mask": 1, "end_mask": 1, "shrink_axis_mask": 2}
    graph.check("strided_slice_gradient", operands, want.copy(), **masks)
    want[:] = 0
    want[-1, 1:3] = grad
    graph.check("dynamic_slice_gradient", [grad, [4, 5, 3], [-1, 1], [1, 2]], want, squeeze_mask=1)
    graph.run()
