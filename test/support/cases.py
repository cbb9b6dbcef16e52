"""Apple-written packages, staged with weights, inputs and results from a NumPy evaluator."""

import json
import subprocess
import sys

import numpy as np
import pytest

from support.tools import CACHE_DIR, SHARED_DIR, run_tool

_ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="../shared is absent"), id="absent")


def packages(slow=()):
    """Parameters for all packages. One whose name holds a word of `slow` is marked so."""
    found = sorted(
        path for kind in ("mtlpackage", "aimodelc") for path in SHARED_DIR.glob(f"apple/*/*.{kind}")
    )
    return [
        pytest.param(
            path, id=path.stem, marks=[pytest.mark.slow for word in slow if word in path.name]
        )
        for path in found
    ] or [_ABSENT]


def stage(package):
    """The folder of a package's case. Staging is slow, but happens only once."""
    script = SHARED_DIR / "tools" / "stage_cases.py"
    subprocess.run([sys.executable, "-B", script, CACHE_DIR / "cases", package], check=True)
    return CACHE_DIR / "cases" / package.name.split(".")[0]


def check_results(model, case, results, precision="declared"):
    """Runs `model` on the inputs of `case`, into the file `results`, and checks them."""
    expected = "expected_wide" if precision == "wide" else "expected"
    tolerance = json.loads((case / "case.json").read_text())[expected]
    run_tool(
        "mps-run",
        model,
        *("--inputs", case / "inputs.npz", "--precision", precision),
        *("--expect", case / f"{expected}.npz", "--output", results),
        *("--atol", tolerance["atol"], "--rtol", tolerance["rtol"]),
    )
    # NumPy compares again, so that the verdict does not rest on the tool under test.
    got, want = np.load(results), np.load(case / f"{expected}.npz")
    assert sorted(got) == sorted(want)
    for name in want:
        assert (got[name].dtype, got[name].shape) == (want[name].dtype, want[name].shape)
        np.testing.assert_allclose(np.float64(got[name]), np.float64(want[name]), **tolerance)
