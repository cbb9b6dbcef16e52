"""Seeded random graphs, on which the two engines must agree.

Two right engines may differ in the last bit of a sum or a transcendental, and a later comparison
or cancellation would blow that up. So each value is tracked as exact or not: exact ones must
match bit for bit and may feed anything, and the others are only moved about and then compared
within a tolerance.
"""

import math
import random
from dataclasses import dataclass

import numpy as np

from support.arrays import ALL_TYPES, FLOATS, INTEGERS, NUMBERS, f32, i1, integers, sample, si32
from support.formulas import ACTIVATIONS, BINARY, UNARY
from support.graph import Value

EXTENTS = (1, 1, 2, 3, 4, 5, 7, 8, 15, 16, 17, 31, 33, 64, 67, 130)
MAX_ELEMENTS = 70000
TESTS = (
    "is_finite",
    "is_infinite",
    "is_nan",
    "equal",
    "not_equal",
    "less",
    "less_equal",
    "greater",
    "greater_equal",
)
# A NaN's sign is not specified.
UNARY_OPS = {op: row for op, row in UNARY.items() if op != "signbit"}
UNARY_OPS |= dict.fromkeys(ACTIVATIONS, (None, FLOATS, 4))


@dataclass(frozen=True)
class Node:
    value: Value
    shape: tuple[int, ...]
    # The differences allowed between the engines, in f32 ulps.
    ulps: int = 0

    @property
    def dtype(self):
        return self.value.dtype


class Generator:
    """Adds a chain of random ops to a graph. Each step may decline by returning None."""

    def __init__(self, graph, seed):
        self.graph, self.random, self.nodes = graph, random.Random(seed), []

    def generate(self):
        """Returns the nodes to compare."""
        self.nodes.append(self.source(self.shape(), self.random.choice(ALL_TYPES + 3 * FLOATS)))
        computing = [self.unary, self.binary, self.cast] * 2
        computing += [self.select, self.reduce, self.scan, self.sort, self.scatter, self.contract]
        moving = [self.permute, self.reshape, self.slice, self.broadcast, self.concat]
        moving += [self.pad, self.gather, self.update, self.reverse, self.tile]
        length, chaining = self.random.randint(3, 16), 0.7
        if self.random.random() < 0.2:
            # A deep chain of few kinds, for the faults that grow with each op.
            computing, moving = self.random.sample(computing, 1), self.random.sample(moving, 2)
            length, chaining = self.random.randint(24, 60), 1
        for _ in range(length):
            follows = self.random.random() < chaining
            x = self.nodes[-1] if follows else self.random.choice(self.nodes)
            step = self.random.choice(moving + ([] if x.ulps else computing))
            # An empty tensor's other extents are bounded too, or chains would blow them up.
            if (node := step(x)) and math.prod(filter(None, node.shape)) <= MAX_ELEMENTS:
                self.nodes.append(node)
        return [node for node in self.nodes[:-1] if self.random.random() < 0.2] + self.nodes[-1:]

    def shape(self):
        while True:
            shape = [
                self.random.choice(EXTENTS)
                for _ in range(self.random.choice((0, 1, 2, 2, 3, 3, 4, 5)))
            ]
            if shape and self.random.random() < 0.03:
                shape[self.random.randrange(len(shape))] = 0
            if math.prod(shape) <= MAX_ELEMENTS:
                return tuple(shape)

    def source(self, shape, dtype, small=False):
        array = integers(shape, dtype, 0, 3) if small else sample(shape, dtype)
        is_constant = array.size < 500 and self.random.random() < 0.3
        return Node((self.graph.constant if is_constant else self.graph.input)(array), shape)

    def partner(self, x):
        """Something exact that broadcasts to x."""
        fitting = [n for n in self.nodes if (n.shape, n.dtype, n.ulps) == (x.shape, x.dtype, 0)]
        if fitting and self.random.random() < 0.5:
            return self.random.choice(fitting)
        shape = tuple(self.random.choice((1, n, n)) for n in x.shape)
        return self.source(shape[self.random.randint(0, len(shape)) :], x.dtype)

    def axis(self, x):
        return self.random.randrange(len(x.shape))

    def emit(self, op, operands, shape, ulps=0, **options):
        ulps += max(o.ulps for o in operands if isinstance(o, Node))
        values = [o.value if isinstance(o, Node) else o for o in operands]
        return Node(self.graph.apply(op, values, shape, **options), tuple(shape), ulps)

    def elementwise(self, table, operands):
        x = operands[0]
        op = self.random.choice([op for op, row in table.items() if x.dtype in row[1]])
        ulps = 2 * (table[op][2] or 0) * (x.dtype in FLOATS)
        return self.emit(op, operands, x.shape, ulps, dtype=i1 if op in TESTS else x.dtype)

    def unary(self, x):
        return self.elementwise(UNARY_OPS, [x])

    def binary(self, x):
        arithmetic = {op: BINARY[op] for op in ("add", "subtract", "multiply")}
        is_plain = x.dtype in NUMBERS and self.random.random() < 0.5
        return self.elementwise(arithmetic if is_plain else BINARY, [x, self.partner(x)])

    def cast(self, x, dtype=None):
        dtype = dtype or self.random.choice(ALL_TYPES + 2 * FLOATS)
        return self.emit("cast", [x], x.shape, dtype=dtype, resultElementType=dtype)

    def select(self, x):
        return self.emit("select", [self.partner(x), x, self.partner(x)], x.shape)

    def summable(self, x):
        """Floats become small integers, which add up exactly in any order."""
        if x.dtype not in FLOATS:
            return x
        limit = self.emit("maximum", [x, np.array(-3, x.dtype)], x.shape)
        limit = self.emit("minimum", [limit, np.array(3, x.dtype)], x.shape)
        return self.emit("round", [limit], x.shape)

    def reduce(self, x):
        axes = [axis for axis in range(len(x.shape)) if self.random.random() < 0.4]
        names = ["max", "min", "or"] + ["sum", "mean"] * 2 * (x.dtype != i1)
        name = self.random.choice(names + ["product"] * (x.dtype in INTEGERS))
        shape = [1 if axis in axes else n for axis, n in enumerate(x.shape)]
        operand = self.summable(x) if name in ("sum", "mean") else x
        reduced = self.emit(f"reduction_{name}", [operand, axes], shape, keep_dims="unit")
        if self.random.random() < 0.5:
            return reduced
        self.nodes.append(reduced)
        return self.emit("maximum", [x, reduced], x.shape)

    def scan(self, x):
        if not x.shape or x.dtype == i1:
            return None
        name = self.random.choice(("sum", "maximum", "minimum"))
        flags = {flag: self.random.random() < 0.5 for flag in ("exclusive", "reverse")}
        operand = self.summable(x) if name == "sum" else x
        return self.emit(f"cumulative_{name}", [operand, self.axis(x)], x.shape, **flags)

    def sort(self, x):
        if not x.shape:
            return None
        axis = self.axis(x)
        if self.random.random() < 0.5:
            return self.emit("arg_sort", [x, axis], x.shape, dtype=si32)
        return self.emit("reduction_argmax", [x, axis], replace(x.shape, axis), dtype=si32)

    def scatter(self, x):
        if not x.shape or x.dtype == i1:
            return None
        axis, mode = self.axis(x), self.random.choice(("add", "max", "set"))
        shape = replace(x.shape, axis, 5)
        operands = [self.summable(x), self.source(shape, x.dtype, small=True)]
        operands += [integers(shape, si32, -1, x.shape[axis]), axis]
        return self.emit("scatter_along_axis", operands, x.shape, mode=f"#mps.scatter_mode<{mode}>")

    def contract(self, x):
        if len(x.shape) < 2:
            return None
        x = self.summable(x if x.dtype in FLOATS else self.cast(x, f32))
        width = self.random.choice(EXTENTS[:12])
        if len(x.shape) != 4 or 0 in x.shape:
            weights = self.source((width, x.shape[-1]), x.dtype, small=True)
            result = self.emit("matmul", [x, weights], (*x.shape[:-1], width), transpose_rhs=True)
        else:
            groups, stride = self.random.choice((1, x.shape[1])), self.random.randint(1, 2)
            filters = width if groups == 1 else groups
            result = self.emit(
                "conv_2d",
                [x, self.source((filters, x.shape[1] // groups, 3, 2), x.dtype, small=True)],
                (x.shape[0], filters, *(-(-n // stride) for n in x.shape[2:])),
                groups=groups,
                strides=np.array([1, 1, stride, stride], np.uint64),
                padding_style="#mps.padding_style<TF_SAME>",
                data_layout="#mps.tensor_data_layout<NCHW>",
                weights_layout="#mps.tensor_data_layout<OIHW>",
            )
        # The sign of a sum of zeros depends on where the sum starts.
        return self.emit("add", [result, np.array(0, x.dtype)], result.shape)

    def permute(self, x):
        order = self.random.sample(range(len(x.shape)), len(x.shape))
        return self.emit("permute", [x, order], [x.shape[axis] for axis in order])

    def reshape(self, x):
        shape, rest = [], math.prod(x.shape)
        for _ in range(self.random.randint(0, 3)):
            shape.append(self.random.choice([n for n in range(1, 140) if rest % n == 0]))
            rest //= shape[-1]
        shape.insert(self.random.randint(0, len(shape)), rest)
        return self.emit("reshape", [x, shape], shape)

    def window(self, x):
        """The operands that bound a random slice, and its shape."""
        bounds = []
        for n in x.shape:
            step = self.random.choice((1, 1, 1, 2, 3, -1, -2))
            low, high = self.random.randint(0, n // 2), self.random.randint(n // 2 + 1, n + 1)
            bounds.append((low, high, step) if step > 0 else (high, low, step))
        shape = [len(range(n)[slice(*b)]) for n, b in zip(x.shape, bounds, strict=True)]
        return [[b[i] for b in bounds] for i in range(3)], tuple(shape)

    def slice(self, x):
        bounds, shape = self.window(x)
        return self.emit("strided_slice", [x, *bounds], shape)

    def update(self, x):
        bounds, shape = self.window(x)
        return self.emit("strided_slice_update", [x, self.source(shape, x.dtype), *bounds], x.shape)

    def broadcast(self, x):
        shape = [self.random.choice(EXTENTS[:8]) if n == 1 else n for n in (1, *x.shape)]
        return self.emit("broadcast_to", [x, shape], shape)

    def concat(self, x):
        if not x.shape:
            return None
        axis = self.axis(x)
        other = self.source(replace(x.shape, axis, self.random.randint(0, 3)), x.dtype)
        pieces = [x, *self.random.choices((x, other), k=self.random.randint(1, 2))]
        self.random.shuffle(pieces)
        extent = sum(piece.shape[axis] for piece in pieces)
        return self.emit("concat", [*pieces, axis], replace(x.shape, axis, extent))

    def pad(self, x):
        before, after = (
            [self.random.randint(0, min(max(n - 1, 0), 3)) for n in x.shape] for _ in range(2)
        )
        mode = self.random.choice(("CONSTANT", "REFLECT", "SYMMETRIC", "CLAMP_TO_EDGE"))
        shape = [sum(parts) for parts in zip(before, x.shape, after, strict=True)]
        return self.emit(
            "pad", [x, before, after], shape, padding_mode=f"#mps.padding_mode<{mode}>"
        )

    def gather(self, x):
        if not x.shape:
            return None
        axis, count = self.axis(x), self.random.choice(EXTENTS[:11])
        indices = integers((count,), si32, -1, x.shape[axis])
        return self.emit("gather", [x, indices, axis], replace(x.shape, axis, count))

    def reverse(self, x):
        return self.emit("reverse", [x, [self.axis(x)]], x.shape) if x.shape else None

    def tile(self, x):
        copies = [self.random.choice((1, 1, 2, 3)) for _ in x.shape]
        return self.emit("tile", [x, copies], [a * b for a, b in zip(copies, x.shape, strict=True)])


def replace(shape, axis, *extents):
    return (*shape[:axis], *extents, *shape[axis + 1 :])
