from dataclasses import dataclass

import numpy as np

from support.arrays import FLOATS, bf16, exact, f16, f32, integers, sample, si32, si64, ui64
from support.convolution import Window, list_sources, unfold, window_attributes
from support.differences import differentiate
from support.graph import covers, covers_each, variants


@dataclass(frozen=True)
class Pool:
    sizes: tuple
    window: Window
    ceil_mode: bool = False

    def attributes(self):
        own = {"window_sizes": np.array(self.sizes, ui64), "ceil_mode": self.ceil_mode}
        return own | window_attributes(self.window)

    def unfold(self, x, fill):
        sources = list_sources(x.shape, self.sizes, self.window, self.ceil_mode)
        return unfold(x, sources, 5, constant_values=fill)

    def max(self, x):
        return self.unfold(x, -np.inf).max(-1)

    def l2_norm(self, x):
        return np.linalg.norm(self.unfold(x, 0), axis=-1)

    def average(self, x, includes_padding=False):
        if includes_padding:
            return self.unfold(x, 0).mean(-1)
        return self.unfold(x, 0).sum(-1) / np.maximum(self.unfold(np.ones(x.shape), 0).sum(-1), 1)


PADDED = Pool((3, 2), Window((2, 1), (1, 2), ((1, 1), (2, 0))))
FOUR_AXES = Pool((2, 1, 2, 3), Window((1, 2, 2, 1), (1, 1, 1, 1), ((0, 1), (0, 0), (1, 0), (1, 1))))
ROUNDED_UP = Pool((3, 3), Window(strides=(2, 3), padding=((1, 1), (0, 1))), ceil_mode=True)
CASES = (
    ((1, 2, 5, 19), PADDED, f32),
    ((2, 2, 3, 3, 4), FOUR_AXES, f16),
    ((1, 2, 6, 7), ROUNDED_UP, f32),
    ((2, 9), Pool((4,), Window((3,), (1,), ((0, 0),), "TF_SAME")), bf16),
    ((1, 2, 3, 4, 3), Pool((3, 4, 3), Window((1,) * 3, (1,) * 3, ((0, 0),) * 3)), f32),
    ((0, 2, 5, 5), PADDED, f32),
)


def distinct(shape, dtype):
    """No ties, so that a maximum has a derivative."""
    ranks = sample(int(np.prod(shape))).argsort()
    return (ranks - ranks.size // 2).reshape(shape).astype(dtype)


@covers("pooling_max", "pooling_average", "pooling_l2_norm")
def test_forward(graph):
    for shape, pool, dtype in CASES:
        x, options = integers(shape, dtype, -9, 5), pool.attributes()
        graph.check("pooling_max", [x], pool.max(exact(x)), **options)
        graph.check("pooling_l2_norm", [x], pool.l2_norm(exact(x)), ulps=1, **options)
        for flag in (False, True):
            want = pool.average(exact(x), flag)
            graph.check("pooling_average", [x], want, ulps=1, include_zero_padding=flag, **options)
    graph.run()


@covers("pooling_average")
@variants("static")
def test_a_mac_divides_by_the_whole_window(graph):
    """The last row is printed in apple/coremltools 2772 and 2844."""
    options = Pool((2, 2), Window(strides=(3, 3)), ceil_mode=True).attributes()
    x = np.arange(49, dtype=f32).reshape(7, 7)
    want = f32.type([[4, 7, 4.75], [25, 28, 15.25], [21.25, 22.75, 12]])
    graph.check("pooling_average", [x], want, include_zero_padding=True, **options)
    graph.run()


@variants("static", "dynamic")
@covers_each(["pooling_max_gradient", "pooling_average_gradient", "pooling_l2_norm_gradient"])
def test_gradients(graph, op):
    kind = op.removeprefix("pooling_").removesuffix("_gradient")
    for shape, pool, dtype in CASES:
        x, forward, options = distinct(shape, dtype), getattr(pool, kind), pool.attributes()
        if kind == "average" and dtype == f32:
            options["include_zero_padding"] = True

            def forward(x, pool=pool):
                return pool.average(x, includes_padding=True)

        gradient = integers(forward(exact(x)).shape, dtype)
        want = differentiate(forward, exact(x), exact(gradient), step=2**-14)
        graph.check(op, [gradient, x], want, atol=2e-6, **options)
    graph.run()


@covers("pooling_max", "pooling_max_gradient")
@variants("static", "unranked")
def test_indices(graph):
    """The values tie often, and the first must win."""
    for shape, pool, scope, rank, dtype in [
        ((2, 2, 5, 7), PADDED, "GLOBAL", 1, si32),
        ((2, 2, 5, 7), PADDED, "GLOBAL", 2, si64),
        ((2, 2, 6, 7), ROUNDED_UP, "GLOBAL", 3, si32),
        ((2, 2, 3, 3, 4), FOUR_AXES, "GLOBAL", 4, si32),
        ((2, 2, 5, 7), PADDED, "LOCAL", 1, si32),
        ((2, 2, 5, 7), PADDED, "LOCAL", 2, si32),
        ((2, 2, 3, 3, 4), FOUR_AXES, "LOCAL", 4, si64),
    ]:
        x = integers(shape)
        taps = pool.unfold(x, -np.inf).argmax(-1)
        places = pool.unfold(np.arange(x.size).reshape(shape), -1)
        cells = np.take_along_axis(places, taps[..., None], -1)[..., 0]
        want = (
            taps % np.prod(pool.sizes[-rank:])
            if scope == "LOCAL"
            else cells % np.prod(shape[-rank:])
        )
        options = pool.attributes()
        options["indices_mode"] = f"#mps.pooling_indices_mode<{scope}_FLATTEN_{rank}D>"
        values, indices = graph.op(
            "pooling_max", [x], [want.shape] * 2, [f32, dtype], indices_type=dtype, **options
        )
        graph.expect(values, pool.max(x))
        graph.expect(indices, want)
        if rank > 1:
            gradient, stored = integers(want.shape), want.astype(dtype)
            stored.flat[:2] = -1, 10**6
            sums = np.bincount(cells.ravel()[2:], gradient.ravel()[2:], x.size).reshape(shape)
            graph.check("pooling_max_gradient", [gradient, stored, shape], sums, atol=0, **options)
    graph.run()


@covers("pooling_max")
@variants("static")
def test_windows_without_numbers(graph):
    x = np.array([np.nan, np.nan, np.nan, 2, -np.inf, -np.inf, 0, 0], f32)
    options = Pool((2,), Window((2,), (1,), ((2, 0),))).attributes()
    mode = "#mps.pooling_indices_mode<GLOBAL_FLATTEN_1D>"
    values, indices = graph.op(
        "pooling_max", [x], [(5,)] * 2, [f32, si32], indices_mode=mode, **options
    )
    graph.expect(values, np.array([-np.inf, -np.inf, 2, -np.inf, 0]))
    graph.expect(indices, np.array([-1, -1, 3, 4, 6]))
    gradient = np.arange(1, 6, dtype=f32)
    want = np.array([0, 0, 0, 3, 4, 0, 5, 0], f32)
    graph.check("pooling_max_gradient", [gradient, x], want, **options)
    graph.check(
        "pooling_l2_norm_gradient", [gradient, np.zeros(8, f32)], 0 * want, atol=0, **options
    )

    # Apple keeps a last window that starts outside the input.
    x, options = integers((1, 1, 4, 6)), Pool((1, 1), Window((2, 2)), ceil_mode=True).attributes()
    for op, fill in (("pooling_max", -np.inf), ("pooling_average", 0)):
        want = np.pad(x[..., ::2, ::2], [(0, 0), (0, 0), (0, 1), (0, 1)], constant_values=fill)
        graph.check(op, [x], want, **options)
    graph.run()


@covers("pooling_average")
@variants("static")
def test_hard_case_windows_are_independent(graph):
    x = np.concatenate([3e6 + sample(18000), np.zeros(64)]).astype(f32).reshape(1, 1, 1, -1)
    for stride in (1, 8):
        pool = Pool((1, 8), Window(strides=(1, stride)))
        for kind in ("average", "l2_norm", "max"):
            want = getattr(pool, kind)(exact(x))
            graph.check(f"pooling_{kind}", [x], want, ulps=4, **pool.attributes())
    # One long window must not lose its small terms, nor overflow in 16 bits.
    for dtype in FLOATS:
        x = np.full((1, 2, 300, 301), 100.1, dtype)
        sizes = np.array([300, 301], ui64)
        graph.check("pooling_average", [x], exact(x[..., :1, :1]), ulps=2, window_sizes=sizes)
    results = graph.run()
    for name in ("out0", "out1", "out2", "out3", "out4", "out5"):
        assert not results[name][..., -8:].any()
