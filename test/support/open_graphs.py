"""Seeded random graphs of one input, which mostly take it in any shape of its rank."""

import math

import numpy as np

from support.arrays import FLOATS, f32, i1, integers, sample, si32
from support.random_graphs import Generator, Node, replace


class OpenGenerator(Generator):
    """A node's shape is the one that it has for the first input."""

    def draw_shapes(self, count):
        """That first shape, and then smaller ones."""
        first = self.nodes[0].shape
        others = [[self.random.randint(1, max(n, 2)) for n in first] for _ in range(count - 1)]
        others[-1][self.random.randrange(len(first))] = 0
        return [first, *map(tuple, others)]

    def shape(self):
        while True:
            if (shape := super().shape()) and 0 not in shape:
                return shape

    def source(self, shape, dtype, small=False):
        array = integers(shape, dtype, 0, 3) if small else sample(shape, dtype)
        return Node((self.graph.constant if self.nodes else self.graph.input)(array), shape)

    def emit(self, op, operands, shape, ulps=0, **options):
        operands = [self.graph.constant(o) if isinstance(o, np.ndarray) else o for o in operands]
        return super().emit(op, operands, shape, ulps, **options)

    def extents(self, x):
        return self.graph.apply("shape", [x.value], (len(x.shape),), dtype=si32, static=True)

    def partner(self, x):
        if not x.shape or self.random.random() < 0.3:
            return self.source((), x.dtype)
        if self.random.random() < 0.5:
            return self.reverse(x)
        axis = self.axis(x)
        return self.emit("reduction_max", [x, [axis]], replace(x.shape, axis, 1), keep_dims="unit")

    def scatter(self, x):
        if not x.shape or x.dtype == i1:
            return None
        x = self.summable(x)
        indices = self.emit("arg_sort", [x, self.axis(x)], x.shape, dtype=si32)
        mode = f"#mps.scatter_mode<{self.random.choice(('add', 'max'))}>"
        return self.emit("scatter_along_axis", [x, x, indices, self.axis(x)], x.shape, mode=mode)

    def contract(self, x):
        if len(x.shape) < 2 or 0 in x.shape:
            return None
        if len(x.shape) == 4:
            # Weights fix the channels.
            x = self.emit("gather", [x, [0, 1, 0, 2, 1], 1], replace(x.shape, 1, 5))
            return super().contract(x)
        x = self.summable(x if x.dtype in FLOATS else self.cast(x, f32))
        shape = (*x.shape[:-1], x.shape[-2])
        product = self.emit("matmul", [x, x], shape, transpose_rhs=True)
        return self.emit("add", [product, np.array(0, x.dtype)], shape)

    def reshape(self, x):
        size = math.prod(x.shape)
        if self.random.random() < 0.5:
            pieces = self.random.choice([n for n in (1, 1, 1, 2, 3) if size % n == 0])
            return self.emit("reshape", [x, [pieces, -1]], (pieces, size // pieces))
        other = self.permute(x)
        return self.emit("reshape", [x, self.extents(other)], other.shape) if x.shape else None

    def window(self, x):
        """Its bounds count from both ends."""
        bounds = []
        for _ in x.shape:
            step = self.random.choice((1, 1, 1, 2, 3, -1, -2))
            low, high = self.random.choice((0, 0, 1, -9)), self.random.choice((999, 999, -1, 12))
            bounds.append((low, high, step) if step > 0 else (high, low, step))
        shape = [len(range(n)[slice(*b)]) for n, b in zip(x.shape, bounds, strict=True)]
        return [[b[i] for b in bounds] for i in range(3)], tuple(shape)

    def update(self, x):
        bounds, shape = self.window(x)
        if not shape:
            return None
        piece = self.reverse(self.emit("strided_slice", [x, *bounds], shape))
        return self.emit("strided_slice_update", [x, piece, *bounds], x.shape)

    def broadcast(self, x):
        if not x.shape or x.ulps:
            return None
        return self.emit("broadcast_to", [self.partner(x), self.extents(x)], x.shape)

    def concat(self, x):
        if not x.shape:
            return None
        axis = self.axis(x)
        pieces = [x, self.random.choice((x, self.reverse(x)))]
        return self.emit("concat", [*pieces, axis], replace(x.shape, axis, 2 * x.shape[axis]))
