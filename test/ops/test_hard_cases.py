"""Inputs that other backends got wrong. Those on convolution, pooling, attention and resizing
stand with their families."""

import numpy as np
import pytest

from support.arrays import (
    FLOATS,
    INTEGERS,
    bf16,
    f16,
    f32,
    sample,
    si32,
    si64,
    ui8,
    ui16,
    ui32,
    ui64,
)
from support.graph import variants
from support.tools import run_tool

pytestmark = variants("static", "constant")


def test_long_sums(graph):
    ones = np.ones((2, 16, 32767), f32)
    graph.check("matmul", [ones, ones.transpose(0, 2, 1).copy()], np.full((2, 16, 16), 32767.0))
    many = graph.apply("broadcast_to", [np.ones(1, f32), [2**24 + 2**16]], [2**24 + 2**16])
    graph.engines = graph.engines[: 2 if graph.variant == "static" else 1]
    graph.check("reduction_sum", [many], np.array(2.0**24 + 2**16))
    graph.run()


def test_accumulator_width(graph):
    for dtype in (bf16, f16):
        ones = np.ones((1024, 1024), dtype)
        graph.check(
            "matmul", [ones[:26].reshape(2, 13, 1024), ones], np.full((2, 13, 1024), 1024.0)
        )
        graph.check("reduction_sum", [ones[:4]], np.array(4096.0))
        graph.check("cumulative_sum", [ones[:4].ravel(), 0], np.arange(1.0, 4097))
        updates, indices = ones[:4].ravel(), np.zeros(4096, si32)
        graph.check(
            "scatter",
            [np.zeros(1, dtype), updates, indices, 0],
            np.array([4096.0]),
            mode="#mps.scatter_mode<add>",
        )
    graph.run()


def test_high_rank(graph):
    for rank in (5, 9):
        for values in ([False, False], [True, False], [False, True]):
            mask = np.array(values).reshape(2, *[1] * (rank - 1))
            graph.check("reduction_or", [mask], mask.any())
            graph.check("reduction_and", [~mask], (~mask).all())
    ones = np.ones((2, 2, 3, 4, 5), f32)
    graph.check("cumulative_sum", [ones, 0], np.stack([ones[0], 2 * ones[0]]))
    graph.run()


def test_every_integer_type(graph):
    for dtype in INTEGERS:
        graph.check("cumulative_sum", [np.ones(4, dtype), 0], np.array([1, 2, 3, 4], dtype))
    graph.run()


def test_nan_ordering(graph):
    for dtype in FLOATS:
        x = np.array([np.nan, -np.inf, np.inf, 0], dtype)
        values, indices = graph.op("top_k", [x, 3], [[3], [3]], dtype=[dtype, si32])
        graph.expect(values, np.array([np.nan, np.inf, 0]))
        graph.expect(indices, np.array([0, 2, 3], si32))
    graph.run()


def test_integers_stay_integers(graph):
    for x in (np.array([16777217, 16777219], si32), np.array([2**53 + 1, 2**62 + 3], si64)):
        indices = np.array([1, 0], si32)
        for mode in ("set", "add", "max"):
            graph.check(
                "scatter", [0 * x, x, indices, 0], x[::-1], mode=f"#mps.scatter_mode<{mode}>"
            )
        graph.check("gather_nd", [x, indices[:, None]], x[::-1])
        graph.check("reduction_max", [x], x[1])
    for op in ("modulo", "floor_modulo"):
        graph.check(op, [np.array(42309891, si64), np.array(31, si64)], np.array(6, si64))
    graph.run()


def test_unsigned(graph):
    graph.check("bitwise_right_shift", [np.array(255, ui8), np.array(4, ui8)], np.array(15, ui8))
    for dtype in (ui8, ui16, ui32, ui64):
        x = np.array([200, 100], dtype) << (8 * dtype.itemsize - 8)
        graph.check("maximum", [x[:1], x[1:]], x[:1])
        graph.check("reduction_min", [x], x[1])
        graph.check("reduction_argmax", [x, 0], np.array(0, si32))
    graph.run()


def test_rounding(graph):
    for dtype in FLOATS:
        x = np.array([0.5, -0.5, 1.5, 2.5], dtype)
        graph.check("round", [x], np.array([1.0, -1, 2, 3]))
        graph.check("rint", [x], np.array([0, -0.0, 2, 2]))
    graph.run()


def test_empty_tensors(graph):
    bias = sample((5,))
    product = graph.apply("matmul", [sample((3, 4, 0)), sample((0, 5))], (3, 4, 5))
    graph.check("add", [product, bias], np.broadcast_to(bias, (3, 4, 5)))
    graph.run()


@pytest.mark.slow
def test_over_2_to_the_31_elements(graph, tmp_path):
    """The table is a sparse file. The reference would need 22 GB for it."""
    if graph.variant != "static":
        pytest.skip("the table is too large for text")
    table = np.lib.format.open_memmap(tmp_path / "table.npy", "w+", np.int8, (262144, 10752))
    table[-1] = row = sample((10752,), np.dtype(np.int8))
    table.flush()
    (tmp_path / "gather.mlir").write_text("""
        func.func @main(%t: tensor<262144x10752xsi8>, %i: tensor<si32>) -> tensor<10752xsi8> {
          %axis = "mps.constant"() {value = dense<0> : tensor<si32>} : () -> tensor<si32>
          %r = "mps.gather"(%t, %i, %axis)
              : (tensor<262144x10752xsi8>, tensor<si32>, tensor<si32>) -> tensor<10752xsi8>
          return %r : tensor<10752xsi8>
        }""")
    inputs = ["--input", f"@{tmp_path}/table.npy", "--input", "si32=262143"]
    run_tool("mps-run", tmp_path / "gather.mlir", *inputs, "--output", tmp_path / "row.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "row.npy"), row)
    graph.has_run = True
