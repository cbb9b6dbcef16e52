import numpy as np

from support.arrays import (
    bf16,
    c32,
    c64,
    exact,
    f16,
    f32,
    f64,
    i1,
    integers,
    sample,
    si8,
    si32,
    si64,
    ui16,
)
from support.graph import covers, variants

UNARY = {
    "absolute": lambda z: np.abs(z) + 0j,
    "absolute_square": lambda z: np.abs(z) ** 2 + 0j,
    "negative": np.negative,
    "sign": lambda z: np.sign(z.real) + 1j * np.sign(z.imag),
    "square": np.square,
    "square_root": np.sqrt,
    "reciprocal_square_root": lambda z: 1 / np.sqrt(z),
    "reciprocal": np.reciprocal,
    "exponent": np.exp,
    "exponent_base_2": np.exp2,
    "exponent_base_10": lambda z: 10**z,
    "logarithm": np.log,
    "logarithm_base_2": np.log2,
    "logarithm_base_10": np.log10,
    **{
        name: getattr(np, name)
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "conjugate")
    },
}


@covers("conjugate")
@variants("static", "constant")
def test_arithmetic(graph):
    z = np.concatenate([sample((30,), c64), np.array([1, -4, 2j, 1 + 1e-4j, 1e-20 - 1e-20j], c64)])
    for op, reference in UNARY.items():
        graph.check(op, [z], reference(exact(z)), ulps=1)
    w = np.concatenate([z[:2], sample((2,), c64)])[:, None]
    for op in ("add", "subtract", "multiply", "divide", "power", "equal", "not_equal"):
        graph.check(op, [z, w], getattr(np, op)(exact(z), exact(w)), ulps=1)
    divisor = np.array([[0], [2j]], c64)
    graph.check("divide_no_nan", [z, divisor], np.stack([0 * z, z / 2j]), ulps=1)
    graph.run()


@covers("real_part", "imaginary_part", "create_complex", "complex_to_planar", "cast")
def test_parts(graph):
    z, x = sample((3, 19), c64), sample((19,))
    for given in (z, x):
        graph.check("real_part", [given], given.real, dtype=f32)
        graph.check("imaginary_part", [given], given.imag, dtype=f32)
    graph.check("create_complex", [z.real, x], z.real + 1j * x, dtype=c64)
    graph.check("complex_to_planar", [z], np.concatenate([z.real, z.imag], 1), dtype=f32)
    graph.check("complex_to_planar", [x], x)
    graph.check("cast", [z], z.real.astype(si32), resultElementType=si32)
    graph.check("cast", [np.array([0, 1j], c64)], np.array([False, True]), resultElementType=i1)
    graph.check("cast", [x], x.astype(c64), resultElementType=c64)
    graph.run()


@covers("create_complex")
@variants("static", "wide")
def test_half_parts_are_rounded(graph):
    re, im = sample((21,), f16), sample((21,), f16)
    z = graph.apply("create_complex", [re, im], re.shape, dtype=c32)
    square = graph.apply("multiply", [z, z], re.shape)
    want = (exact(re) + 1j * exact(im)) ** 2
    graph.check("real_part", [square], want.real, dtype=f16, ulps=1)
    graph.check("imaginary_part", [square], want.imag, dtype=f16, ulps=1)
    graph.run()


@covers("matmul", "reduction_sum", "scatter")
@variants("static", "constant")
def test_other_families(graph):
    z = (integers((3, 5)) + 1j * integers((3, 5))).astype(c64)
    long = np.tile(z[0], 300)
    graph.check("matmul", [z, z], z @ z.T, transpose_rhs=True)
    graph.check("reduction_sum", [z, [1]], z.sum(1))
    graph.check("reduction_sum", [long], long.sum())
    graph.check("reduction_product", [z, [0]], z.prod(0))
    graph.check("reduction_mean", [z, [0]], exact(z).mean(0), ulps=1)
    graph.check("cumulative_sum", [z, 1], z.cumsum(1))
    graph.check("cumulative_product", [z, 0], z.cumprod(0))
    graph.check("permute", [z, [1, 0]], z.T)
    graph.check(
        "pad",
        [z, [1, 0], [0, 2], graph.constant(np.array(2j, c64))],
        np.pad(z, [(1, 0), (0, 2)], constant_values=2j),
    )
    want = np.stack([z[0], z[1] * z[0] * z[1], z[2] * z[2]])
    graph.check(
        "scatter", [z, z, np.array([1, 1, 2], si32), 0], want, mode="#mps.scatter_mode<mul>"
    )
    graph.run()


@covers("reinterpret_cast")
def test_reinterpret_cast(graph):
    for source, target in (
        (f32, si32),
        (f32, si8),
        (si8, si64),
        (f16, ui16),
        (ui16, bf16),
        (c64, f32),
        (f32, c64),
        (f16, si32),
    ):
        x = sample((3, 16), source)
        want = x.view(target)
        want = want.astype(f64) if target == bf16 else want
        graph.check("reinterpret_cast", [x], want, dtype=target, resultElementType=target)
    graph.run()
