"""ONNX's own node tests. A sample runs by default, and the rest with --models."""

import contextlib
import re
import zlib
from pathlib import Path

import pytest

from support.onnx_cases import UNSUPPORTED, RefusedError, load_node_cases, save_model

SAMPLE_ONE_IN = 20
CASES = load_node_cases()
# These expect the draws of NumPy's generator. test_onnx_random.py checks their distributions.
DRAWN = re.compile(r"bernoulli.*|training_dropout(_default)?(_mask)?")
JUDGED = [case for case in CASES if case.is_judged and not DRAWN.fullmatch(case.name)]
REFUSALS = {
    line
    for line in Path(__file__).with_name("onnx_refusals.txt").read_text().splitlines()
    if line and not line.startswith("#")
}


def sampled(cases):
    """Parameters for all the cases. The sample has the first of each op, and some more."""
    seen = set()
    for case in cases:
        ops = {node.op_type for node in case.model.graph.node}
        is_sampled = not ops <= seen or zlib.crc32(case.name.encode()) % SAMPLE_ONE_IN == 0
        seen |= ops
        yield pytest.param(case, id=case.name, marks=() if is_sampled else pytest.mark.full_suite)


def test_refusals_name_real_cases():
    assert not REFUSALS - {case.name for case in JUDGED}


@pytest.mark.parametrize("case", list(sampled(JUDGED)))
def test_node(case, tmp_path):
    with pytest.raises(RefusedError) if case.name in REFUSALS else contextlib.nullcontext():
        case.check(tmp_path)


@pytest.mark.full_suite
@pytest.mark.parametrize(
    "case",
    [case for case in JUDGED if len(case.model.graph.node) == 1 and case.name not in REFUSALS],
    ids=lambda case: case.name,
)
def test_node_with_symbolic_extents(case, tmp_path):
    case.with_symbolic_extents().check(tmp_path)


@pytest.mark.full_suite
@pytest.mark.parametrize(
    "case", [case for case in CASES if not case.is_judged], ids=lambda case: case.name
)
def test_node_of_other_types_loads_or_is_refused(case, mps_convert, tmp_path):
    done = mps_convert(save_model(case.model, tmp_path), "-o", tmp_path / "m.mlirbc", status=None)
    assert done.returncode in (0, UNSUPPORTED), done.stderr
