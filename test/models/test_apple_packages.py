"""Packages that Apple's tools wrote, against results from an independent NumPy evaluator."""

import json
import subprocess
import sys

import numpy as np
import pytest

from support.tools import CACHE_DIR, SHARED_DIR

PACKAGES = sorted(
    path for kind in ("mtlpackage", "aimodelc") for path in SHARED_DIR.glob(f"apple/*/*.{kind}")
)
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="../shared is absent"), id="absent")


@pytest.fixture(scope="module", params=PACKAGES or [ABSENT], ids=lambda path: path.stem)
def case(request):
    """The folder of a staged case. Staging is slow, but happens only once."""
    script = SHARED_DIR / "tools" / "stage_cases.py"
    command = [sys.executable, "-B", script, CACHE_DIR / "cases", request.param]
    subprocess.run(command, check=True)
    return CACHE_DIR / "cases" / request.param.name.split(".")[0]


@pytest.mark.parametrize(
    ("precision", "expected"), [("declared", "expected"), ("wide", "expected_wide")]
)
def test_matches_expected_results(mps_run, tmp_path, case, precision, expected):
    facts = json.loads((case / "case.json").read_text())
    tolerance = facts[expected]
    mps_run(
        case / facts["package"],
        *("--inputs", case / "inputs.npz", "--precision", precision),
        *("--expect", case / f"{expected}.npz", "--output", tmp_path / "results.npz"),
        *("--atol", tolerance["atol"], "--rtol", tolerance["rtol"]),
    )
    # NumPy compares again, so that the verdict does not rest on the tool under test.
    got, want = np.load(tmp_path / "results.npz"), np.load(case / f"{expected}.npz")
    assert sorted(got) == sorted(want)
    for name in want:
        assert (got[name].dtype, got[name].shape) == (want[name].dtype, want[name].shape)
        np.testing.assert_allclose(np.float64(got[name]), np.float64(want[name]), **tolerance)
