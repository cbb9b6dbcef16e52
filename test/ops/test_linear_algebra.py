import itertools

import numpy as np

from support.arrays import FLOATS, bf16, exact, f16, f32, integers, sample
from support.graph import covers, variants


def check_matmul(graph, a, b, transposes=(False, False), constant_rhs=False, atol=0):
    lhs, rhs = (x.swapaxes(-1, -2) if t else x for x, t in zip((a, b), transposes, strict=True))
    graph.check(
        "matmul",
        [lhs, graph.constant(rhs) if constant_rhs else rhs],
        exact(a) @ exact(b),
        atol=atol,
        transpose_lhs=transposes[0],
        transpose_rhs=transposes[1],
    )


@covers("matmul")
def test_matmul_shapes(graph):
    for left, right in [
        ((1, 1), (1, 1)),
        ((1, 67), (67, 33)),
        ((33, 67), (67, 1)),
        ((5, 1), (1, 7)),
        ((2, 3, 5), (2, 5, 7)),
        ((2, 3, 5), (5, 7)),
        ((3, 5), (4, 5, 7)),
        ((2, 1, 3, 5), (4, 5, 7)),
        ((2, 7, 1, 8), (2, 1, 8, 9)),
        ((2, 1, 2, 1, 2, 1, 3, 4), (1, 2, 1, 2, 1, 2, 4, 5)),
        ((0, 3), (3, 5)),
        ((3, 4, 0), (0, 5)),
        ((0, 2, 3), (3, 5)),
        ((130, 257), (257, 131)),
    ]:
        check_matmul(graph, integers(left), integers(right))
    graph.run()


@covers("matmul")
def test_matmul_types_and_transposes(graph):
    flags = (False, True)
    for dtype, *transposes, constant_rhs in itertools.product(FLOATS, flags, flags, flags):
        a, b = sample((2, 5, 19), dtype), sample((19, 7), dtype)
        # The worst error of an f32 sum of 19 products.
        atol = 19 * 2.0**-24 * (np.abs(exact(a)) @ np.abs(exact(b)))
        check_matmul(graph, a, b, transposes, constant_rhs, atol)
    graph.run()


@covers("matmul")
@variants("static", "wide")
def test_matmul_accumulates_in_f32(graph):
    check_matmul(graph, np.ones((2, 16, 32767), f32), np.ones((2, 32767, 16), f32))
    check_matmul(graph, np.ones((2, 13, 1024), bf16), np.ones((1024, 1024), bf16))
    check_matmul(graph, np.ones((3, 4100), f16), np.ones((4100, 5), f16), constant_rhs=True)
    # The first sum passes the range of f16 and comes back. The second stays out.
    check_matmul(
        graph, np.array([[300, 300, -300, -299], [300] * 4], f16), np.full((4, 1), 300, f16)
    )
    graph.run()


@covers("matmul")
@variants("static", "wide", "constant")
def test_matmul_special_values(graph):
    for dtype in FLOATS:
        a, b = integers((5, 9), dtype), integers((9, 18), dtype)
        a[0, 2], a[1, 8], b[4, 17] = np.nan, np.inf, -np.inf
        check_matmul(graph, a, b)
        check_matmul(graph, a, b, constant_rhs=True)
    graph.run()


@covers("matmul")
def test_empty_product_plus_a_bias(graph):
    bias = sample((5,))
    product = graph.apply("matmul", [sample((3, 4, 0)), sample((0, 5))], (3, 4, 5))
    graph.check("add", [product, bias], np.broadcast_to(bias, (3, 4, 5)))
    graph.run()
