import numpy as np

from support.arrays import f16, sample, si8
from support.graph import covers


def to_depth(x, spatial_axes, depth_axis, block, shuffle):
    """Takes each position of the block in turn, as the catalogue words it."""
    pieces = []
    for position in np.ndindex(*block):
        index = [slice(None)] * x.ndim
        for axis, start, step in zip(spatial_axes, position, block, strict=True):
            index[axis] = slice(start, None, step)
        pieces.append(x[tuple(index)])
    shape = list(pieces[0].shape)
    shape[depth_axis] *= len(pieces)
    return np.stack(pieces, depth_axis % x.ndim + shuffle).reshape(shape)


@covers("space_to_depth_2d", "depth_to_space_2d")
def test_depth(graph):
    for shape, (width, height, depth), size in (
        ((2, 3, 4, 6), (3, 2, 1), 2),
        ((6, 3, 5), (0, 1, -1), 3),
    ):
        for shuffle in (False, True):
            x = sample(shape, f16)
            y = to_depth(x, (height, width), depth, (size, size), shuffle)
            options = {"block_size": size, "pixel_shuffle": shuffle}
            graph.check("space_to_depth_2d", [x, width, height, depth], y, **options)
            graph.check("depth_to_space_2d", [y, width, height, depth], x, **options)
    graph.run()


@covers("space_to_batch", "batch_to_space")
def test_batch(graph):
    for shape, axes, batch, block in (
        ((2, 6, 4, 3), [2, 1], 0, [2, 3]),
        ((4, 3, 0), [0], 1, [4]),
        ((4, 3), [0], 1, [2]),
    ):
        for shuffle in (False, True):
            x = sample(shape, si8)
            y = to_depth(x, axes, batch, block, shuffle)
            graph.check("space_to_batch", [x, axes, batch, block], y, pixel_shuffle=shuffle)
            graph.check("batch_to_space", [y, axes, batch, block], x, pixel_shuffle=shuffle)
    graph.run()
