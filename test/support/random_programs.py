"""Seeded random programs that NumPy evaluates, and that every importer can spell.

Their numbers are whole and their sums fit f32, so results must match exactly. Half of them repeat
one or two kinds of step dozens of times: faults of index arithmetic need such depth, and large
extents with many factors, and a mix of all ops has neither.
"""

import math
import random
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

# Core ML's limit.
MAX_RANK = 5
MAX_ELEMENTS = 400_000
SMALL_EXTENTS = (1, 1, 2, 3, 4, 5, 6, 7, 8, 12, 15, 16, 17, 21, 33)
# From ShuffleNet, ResNet, Swin, BERT, ViT, YOLO and Whisper.
REAL_SHAPES = (
    (1, 116, 28, 28),
    (1, 24, 56, 56),
    (1, 3, 224, 224),
    (1, 56, 56, 96),
    (1, 128, 768),
    (2, 12, 77, 64),
    (1, 197, 384),
    (1, 3, 85, 20, 20),
    (1, 80, 3000),
)


@dataclass(frozen=True)
class Step:
    op: str
    # Indices of values. The input is 0, and each step adds one.
    operands: tuple[int, ...]
    arguments: dict


class Program:
    """`values` has the input, and then what each of `steps` gives."""

    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), np.random.default_rng(seed)
        self.values, self.steps = [self.noise(self.draw_shape(), 999)], []
        kinds = [getattr(self, name) for name in dir(self) if name.startswith("add_")]
        length = self.random.randint(3, 12)
        if self.random.random() < 0.5:
            first = self.add_shuffle if self.random.random() < 0.3 else self.random.choice(kinds)
            kinds = [first, first, self.random.choice([first, *kinds])]
            length = self.random.randint(12, 40)
        for _ in range(length):
            self.random.choice(kinds)(self.values[-1])
        self.emit("negate", -self.values[-1])

    def draw_shape(self):
        if self.random.random() < 0.15:
            return self.random.choice(REAL_SHAPES)
        return [self.random.choice(SMALL_EXTENTS) for _ in range(self.random.randint(1, 4))]

    def noise(self, shape, limit):
        return self.numbers.integers(-limit, limit, shape, endpoint=True).astype(np.float32)

    def axis(self, x):
        return self.random.randrange(x.ndim)

    def emit(self, op, result, *others, **arguments):
        """Adds a step on the last value, unless its result is past a limit."""
        fits = (
            1 <= result.ndim <= MAX_RANK and math.prod(filter(None, result.shape)) <= MAX_ELEMENTS
        )
        if fits and np.abs(result).max(initial=0) < 2**24:
            self.steps.append(Step(op, (len(self.steps), *others), arguments))
            self.values.append(result)

    @staticmethod
    def sums_exactly(x, count):
        return float(np.abs(x).max(initial=0)) * count < 2**24

    def add_reshape(self, x):
        if not x.size:
            return
        shape, rest = [], x.size
        for _ in range(self.random.randint(1, MAX_RANK - 1)):
            shape.append(self.random.choice([n for n in range(1, 130) if rest % n == 0]))
            rest //= shape[-1]
        shape.insert(self.random.randint(0, len(shape)), self.random.choice((rest, -1)))
        self.emit("reshape", x.reshape(shape), shape=shape)

    def add_flatten(self, x):
        if x.size:
            self.emit("flatten", x.reshape(len(x), -1))

    def add_transpose(self, x):
        order = self.random.sample(range(x.ndim), x.ndim)
        self.emit("transpose", x.transpose(order), order=order)

    def add_shuffle(self, x):
        self.add_reshape(x)
        self.add_transpose(self.values[-1])

    def add_unit_axis(self, x):
        if 1 in x.shape and self.random.random() < 0.5:
            axis = x.shape.index(1)
            self.emit("squeeze", x.squeeze(axis), axis=axis)
        else:
            axis = self.random.randint(0, x.ndim)
            self.emit("unsqueeze", np.expand_dims(x, axis), axis=axis)

    def take(self, x, axis, start, end, step=1):
        result = x[(slice(None),) * axis + (slice(start, end, step),)]
        self.emit("slice", result, axis=axis, start=start, end=end, step=step)

    def add_slice(self, x):
        axis, step = self.axis(x), self.random.choice((1, 1, 1, 1, 2, 3, -1, -2))
        n = x.shape[axis]
        low, high = self.random.randint(0, n // 8), n - self.random.randint(0, n // 8)
        if self.random.random() < 0.08:
            high = low
        if step > 0:
            self.take(x, axis, low, high, step)
        elif high > low:
            self.take(x, axis, high - 1, low - n - 1, step)

    def add_concat(self, x):
        axis = self.axis(x)
        self.take(x, axis, 0, self.random.randint(0, min(x.shape[axis], 3)))
        joined = np.concatenate([self.values[-1], x], axis)
        self.emit("concat", joined, len(self.steps) - 1, axis=axis)

    def add_pad(self, x):
        reflects = x.size > 0 and self.random.random() < 0.4
        axis = x.ndim - 1 if reflects else self.axis(x)
        most = min(x.shape[axis] - 1, 2) if reflects else 2
        amounts = [(0, 0)] * x.ndim
        amounts[axis] = (self.random.randint(0, most), self.random.randint(0, most))
        mode = "reflect" if reflects else "constant"
        self.emit("pad", np.pad(x, amounts, mode), amounts=amounts, mode=mode)

    def add_tile(self, x):
        copies = [1] * x.ndim
        copies[self.axis(x)] = self.random.choice((1, 2, 3))
        self.emit("tile", np.tile(x, copies), copies=copies)

    def add_gather(self, x):
        axis = self.axis(x)
        if n := x.shape[axis]:
            indices = self.numbers.integers(0, n, n + 1, np.int32)
            self.emit("gather", x.take(indices, axis), axis=axis, indices=indices)

    def add_floor(self, x):
        """Like a Relu, but one that keeps most elements apart."""
        lowest = self.noise([self.random.choice((1, n or 1)) for n in x.shape], 50) - 900
        self.emit("maximum", np.maximum(x, lowest), other=lowest)

    def add_residual(self, x):
        alike = [i for i, earlier in enumerate(self.values) if earlier.shape == x.shape]
        other = self.random.choice(alike)
        self.emit("add", x + self.values[other], other)

    def add_reduction(self, x):
        axis = self.axis(x)
        if not self.sums_exactly(x, x.shape[axis] + 1):
            return
        op = self.random.choice(("sum", "max") if x.shape[axis] else ("sum",))
        self.emit(op, getattr(x, op)(axis, keepdims=True), axis=axis)
        self.emit("add", self.values[-1] + x, len(self.steps) - 1)

    def add_cumsum(self, x):
        axis = self.axis(x)
        if self.sums_exactly(x, x.shape[axis]):
            self.emit("cumsum", x.cumsum(axis), axis=axis)

    def add_matmul(self, x):
        if x.ndim > 1 and 0 < x.shape[-1] < 800 and self.sums_exactly(x, x.shape[-1]):
            weights = self.noise((x.shape[-1], self.random.choice(SMALL_EXTENTS)), 1)
            self.emit("matmul", x @ weights, weights=weights)

    def windows(self, x):
        """The size and stride of a random window on an image, and its cells."""
        size = [self.random.randint(1, min(n, 3)) for n in x.shape[2:]]
        stride = self.random.choice((1, 1, 2))
        return size, stride, sliding_window_view(x, size, (2, 3))[:, :, ::stride, ::stride]

    def add_pooling(self, x):
        if x.ndim == 4 and x.size:
            size, stride, cells = self.windows(x)
            self.emit("pool", cells.max((4, 5)), size=size, stride=stride)

    def add_convolution(self, x):
        if x.ndim == 4 and x.size and x.shape[1] < 200 and self.sums_exactly(x, 9 * x.shape[1]):
            size, stride, cells = self.windows(x)
            # So few filters never take Winograd's method, which is not exact.
            weights = self.noise((self.random.choice((1, 3, 8, 24)), x.shape[1], *size), 1)
            result = np.einsum("nchwij,ocij->nohw", cells, weights, optimize=True)
            self.emit("conv", result, weights=weights, stride=stride)

    def spell(self, ops, first):
        """Calls the method of `ops` that each step names, and gives the last one's result."""
        values = [first]
        for step, result in zip(self.steps, self.values[1:], strict=True):
            ops.shape = result.shape
            operands = (values[i] for i in step.operands)
            values.append(getattr(ops, step.op)(*operands, **step.arguments))
        return values[-1]
