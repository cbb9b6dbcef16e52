import itertools
import math
from fractions import Fraction

import numpy as np
from scipy import ndimage

from support.arrays import FLOATS, bf16, exact, f16, f32, i1, integers, sample, si64, ui8
from support.differences import differentiate
from support.graph import covers, variants

HALF = Fraction(1, 2)
ROUNDINGS = {
    "ROUND_PREFER_CEIL": lambda x: math.floor(x + HALF),
    "ROUND_PREFER_FLOOR": lambda x: math.ceil(x - HALF),
    "CEIL": math.ceil,
    "FLOOR": math.floor,
    "ROUND_TO_EVEN": round,
    "ROUND_TO_ODD": lambda x: round(x + 1) - 1,
}
NEAREST = "#mps.resize_mode<NEAREST>"


def list_positions(extent, size, align_corners=False, center_result=False, transform=None):
    """Exact positions, from the scale and the offset as Apple documents them."""
    scale = Fraction(size, extent)
    offset = (scale - 1) / 2 if center_result else 0
    if align_corners:
        if 1 in (extent, size):
            return [0] * size
        scale, offset = Fraction(size - 1, extent - 1), 0
    if transform:
        scale, offset = map(Fraction, transform)
    return [min(max((i - offset) / scale, 0), extent - 1) for i in range(size)]


def resize(x, sizes, rounding=None, transforms=None, **flags):
    """`sizes` maps each resized axis to its new extent."""
    for i, (axis, size) in enumerate(sizes.items()):
        transform = transforms and transforms[i]
        positions = list_positions(x.shape[axis], size, transform=transform, **flags)
        if rounding:
            x = np.take(x, np.array([ROUNDINGS[rounding](p) for p in positions], int), axis)
        else:
            cells, at = np.arange(x.shape[axis]), np.array(positions, float)
            matrix = np.array([np.interp(at, cells, row) for row in np.eye(len(cells))])
            x = np.moveaxis(np.tensordot(x, matrix, (axis, 0)), -1, axis)
    return x


def check_resize(
    graph, x, sizes, layout=None, rounding=None, transforms=None, adjoint=False, **flags
):
    def forward(x):
        return resize(x, sizes, rounding, transforms, **flags)

    options = flags | {"layout": layout and f"#mps.tensor_data_layout<{layout}>"}
    if rounding:
        options["mode"] = NEAREST
        options["nearest_rounding_mode"] = f"#mps.nearest_rounding_mode<{rounding}>"
    extra = [np.array(transforms, f32).T.ravel()] if transforms else []
    want = forward(exact(x))
    if adjoint:
        gradient = integers(want.shape, x.dtype)
        want = differentiate(forward, exact(x), exact(gradient), step=1)
        graph.check("resize_gradient", [gradient, x, *extra], want, atol=4e-6, **options)
    else:
        tolerance = None if rounding else 2e-6
        graph.check("resize", [x, list(sizes.values()), *extra], want, atol=tolerance, **options)


def check_geometries(graph, **options):
    for shape, sizes, layout, dtype, flags in [
        ((1, 2, 4, 5), {2: 7, 3: 19}, "NCHW", f32, {}),
        ((2, 5, 4, 2), {1: 3, 2: 9}, "NHWC", f16, {"center_result": True}),
        ((5, 7), {0: 9, 1: 3}, "HW", bf16, {"align_corners": True, "center_result": True}),
        ((2, 3, 4), {0: 3, 1: 3, 2: 2}, None, f32, {"center_result": True}),
        ((2, 4, 3), {1: 4, 2: 7}, "CHW", f32, {"transforms": [(0.5, 0.25), (2, -1.5)]}),
        ((0, 1, 2, 2), {2: 3, 3: 3}, "NCHW", f32, {}),
    ]:
        check_resize(graph, sample(shape, dtype, 1), sizes, layout, **flags, **options)


@covers("resize")
def test_resize(graph):
    check_geometries(graph)
    check_geometries(graph, rounding="ROUND_PREFER_CEIL")
    graph.run()


@covers("resize_gradient")
@variants("static", "dynamic")
def test_resize_gradient(graph):
    check_geometries(graph, adjoint=True)
    check_geometries(graph, adjoint=True, rounding="FLOOR")
    graph.run()


@covers("resize")
@variants("static")
def test_nearest_ties_and_types(graph):
    for rounding in ROUNDINGS:
        x = sample((7,), si64)
        check_resize(graph, x, {0: 42}, rounding=rounding)
        check_resize(graph, x, {0: 21}, rounding=rounding, center_result=True)
        check_resize(graph, x, {0: 30}, rounding=rounding, transforms=[(4, 1)])
    for dtype in (ui8, i1):
        check_resize(graph, sample((3, 4), dtype), {0: 5, 1: 3}, rounding="FLOOR")
    graph.run()


@covers("resize")
@variants("static")
def test_bilinear_agrees_with_scipy(graph):
    x = sample((5, 8), scale=1)
    for centered in (False, True):
        want = ndimage.zoom(exact(x), (2.6, 0.625), order=1, mode="nearest", grid_mode=centered)
        flags = {"center_result": centered, "align_corners": not centered}
        graph.check("resize", [x, want.shape], want, atol=2e-6, **flags)
    graph.run()


@covers("resize")
@variants("static")
def test_hard_case_degenerate_resize(graph):
    flags = ({"align_corners": True}, {"center_result": True}, {})
    for dtype, options in zip(FLOATS[::-1], flags, strict=True):
        x = np.array([[0.1], [np.inf], [-7]], dtype)
        for mode in (None, NEAREST):
            graph.check("resize", [x, [3, 3]], np.repeat(x, 3, 1), mode=mode, **options)
    x = np.array([3, np.nan, 5], f32)
    graph.check("resize", [x, [1]], x[:1], align_corners=True)
    graph.check("resize", [x, [2]], x[::2], align_corners=True)
    graph.check("resize", [x, [2], np.zeros(2, f32)], x[::2])
    graph.check("resize", [x, [0]], x[:0], align_corners=True)
    graph.check("resize_gradient", [x[::2], x[:1]], np.array([8], f32), align_corners=True)
    graph.check("resize_gradient", [x[:0], x], np.zeros(3, f32), align_corners=True)
    grid = np.array([-1, 0.3, 1, 1], f32).reshape(1, 1, 2, 2)
    options = {"normalize_coordinates": True, "align_corners": True}
    graph.check(
        "sample_grid", [x[:1].reshape(1, 1, 1, 1), grid], np.full((1, 1, 1, 2), 3.0), **options
    )
    graph.run()


SCIPY_MODES = {
    "CONSTANT": "grid-constant",
    "REFLECT": "mirror",
    "SYMMETRIC": "reflect",
    "CLAMP_TO_EDGE": "nearest",
}


def check_grid(graph, x, grid, padding="CONSTANT", rounding=None, layout="NCHW", **flags):
    extents, positions = np.array(x.shape[:1:-1]), exact(grid)
    if flags.get("normalize_coordinates"):
        shifted = positions + (0 if flags.get("relative_coordinates") else 1)
        positions = shifted / 2 * (extents - 1 if flags.get("align_corners") else extents)
        if not flags.get("align_corners") and not flags.get("relative_coordinates"):
            positions -= 0.5
    if flags.get("relative_coordinates"):
        positions = positions + np.stack(np.indices(grid.shape[1:3])[::-1], -1)
    if rounding:
        positions = np.vectorize(ROUNDINGS[rounding])(positions)
        flags["sampling_mode"] = NEAREST
        flags["nearest_rounding_mode"] = f"#mps.nearest_rounding_mode<{rounding}>"

    want = np.zeros(x.shape[:2] + grid.shape[1:3])
    for n, c in np.ndindex(x.shape[:2]):
        at = [positions[n, ..., 1], positions[n, ..., 0]]
        want[n, c] = ndimage.map_coordinates(
            exact(x[n, c]), at, order=1, mode=SCIPY_MODES[padding], cval=2.5
        )
    order = ["NCHW".index(letter) for letter in layout]
    graph.check(
        "sample_grid",
        [x.transpose(order), grid, np.array(2.5, x.dtype)],
        want.transpose(order),
        atol=2e-6,
        layout=f"#mps.tensor_data_layout<{layout}>",
        padding_mode=f"#mps.padding_mode<{padding}>",
        **flags,
    )


@covers("sample_grid")
@variants("static", "wide", "dynamic")
def test_sample_grid(graph):
    x, grid = sample((2, 3, 4, 5), scale=1), sample((2, 3, 7, 2))
    for padding, aligned in zip(SCIPY_MODES, itertools.cycle((False, True))):
        check_grid(graph, x, grid, padding, normalize_coordinates=True, align_corners=aligned)
    check_grid(graph, x.astype(f16), grid, layout="NHWC", relative_coordinates=True)
    check_grid(graph, x, grid / 4, normalize_coordinates=True, relative_coordinates=True)
    check_grid(graph, x[:0], grid[:0])
    graph.run()


@covers("sample_grid")
@variants("static")
def test_sample_grid_at_ties_and_far_away(graph):
    x, halves = sample((1, 2, 4, 5), scale=1), integers((1, 3, 17, 2), low=-8, high=24) / 4
    for padding, rounding in zip(itertools.cycle(SCIPY_MODES), ROUNDINGS):
        check_grid(graph, x, halves, padding, rounding)
    far = np.array([[np.nan, 0], [np.inf, 1], [-1e30, 3e38]], f32).reshape(1, 1, 3, 2)
    graph.check("sample_grid", [x, far], np.zeros((1, 2, 1, 3)))
    graph.check("sample_grid", [x[..., :0], far], np.zeros((1, 2, 1, 3)))
    want = x[:, :, None, [0, 1, 3], [0, 4, 0]]
    graph.check("sample_grid", [x, far], want, padding_mode="#mps.padding_mode<CLAMP_TO_EDGE>")
    graph.run()
