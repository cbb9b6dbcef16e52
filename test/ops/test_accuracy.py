"""The worst error of each unary float op, which docs/numerics.md must state."""

import re

import ml_dtypes
import numpy as np
import pytest

from support.arrays import FLOATS, bf16, exact, f16, f32
from support.formulas import ACTIVATIONS, UNARY
from support.graph import Graph, variants
from support.tools import ROOT

FUNCTIONS = {op: row[0] for op, row in UNARY.items() if row[1] == FLOATS} | ACTIVATIONS
EXACT = {op: row[0] for op, row in UNARY.items() if op not in FUNCTIONS and f32 in row[1]}


def worst_error(got, want):
    """In ulps of the result's type. Infinite if a NaN or an infinity is out of place."""
    info = ml_dtypes.finfo(got.dtype)
    rounded, got = exact(want.astype(got.dtype)), exact(got)
    ulp = np.ldexp(1.0, np.maximum(np.frexp(want)[1], info.minexp + 1) - info.nmant - 1)
    same = (got == rounded) | (np.isnan(got) & np.isnan(want))
    error = np.where(same & ~np.isfinite(got), 0, np.abs(got - want) / ulp)
    return float(np.nan_to_num(error, nan=np.inf).max())


def documented_bounds():
    text = (ROOT / "docs" / "numerics.md").read_text()
    rows = re.findall(r"^\| (`.*`) \| ([\d.]+) \| ([\d.]+) \| ([\d.]+) \|$", text, re.M)
    return {
        op: dict(zip((f32, f16, bf16), map(float, bounds), strict=True))
        for names, *bounds in rows
        for op in re.findall(r"`(\w+)`", names)
    }


def measure(graph, x):
    operand = graph.input(x)
    names = {op: graph.output(graph.apply(op, [operand], x.shape)) for op in FUNCTIONS}
    outcomes = graph.evaluate()
    errors = {}
    for op, name in names.items():
        want = FUNCTIONS[op](exact(x))
        errors[op] = max(worst_error(results[name], want) for results in outcomes)
    return errors


def check_bounds(errors, dtype):
    print(dtype, {op: round(error, 3) for op, error in errors.items()})
    bounds = documented_bounds()
    assert {op: e for op, e in errors.items() if not e <= bounds[op][dtype] <= 4} == {}


def every_nth_f32(step, first=0):
    return np.arange(first, 2**32, step, dtype=np.uint64).astype(np.uint32).view(f32)


@variants("static")
@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_worst_errors(graph, dtype):
    x = every_nth_f32(16411) if dtype == f32 else np.arange(2**16, dtype=np.uint16).view(dtype)
    if dtype == f32:
        # Where the roundings of gelu add up worst.
        x = np.concatenate([x, np.array([-0.14026153], f32)])
    check_bounds(measure(graph, x), dtype)


@variants("static")
def test_the_other_ops_are_exact(graph):
    halves = np.arange(2**16, dtype=np.uint16)
    for x in (halves.view(f16), halves.view(bf16), every_nth_f32(65537)):
        operand = graph.input(x)
        for op, reference in EXACT.items():
            graph.check(op, [operand], reference(exact(x)))
    graph.run()


@pytest.mark.slow
def test_worst_errors_on_a_fine_sweep(engines):
    """Every 128th f32, starting from odd significands."""
    with np.errstate(all="ignore"):
        parts = [
            measure(Graph(engines[:1], "static"), every_nth_f32(1024, 129 * i + 1))
            for i in range(8)
        ]
    check_bounds({op: max(part[op] for part in parts) for op in FUNCTIONS}, f32)
