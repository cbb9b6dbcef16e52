"""coremltools' own op tests. A seeded sample runs by default, and all of them with --models."""

import os
import re
import subprocess
import sys

import pytest

from support.tools import ROOT

pytest.importorskip("mps_cpu")
pytest.importorskip("torch")


@pytest.mark.parametrize(
    ("options", "fewest"),
    [
        pytest.param(["--sample"], 500, id="sample"),
        pytest.param([], 15000, id="all", marks=pytest.mark.full_suite),
    ],
)
def test_op_tests_of_coremltools(options, fewest, tmp_path):
    """`fewest` must agree, since a test that fails before it predicts is only skipped."""
    command = [sys.executable, "-m", "pytest", "-q", "--tb=line", "--show-capture=no"]
    command += ["-p", "no:cacheprovider", "-p", "support.coremltools_suite", "--check-lists"]
    command += [*options, "--pyargs", "coremltools.converters.mil.mil.ops.tests"]
    settings = {"PYTHONPATH": str(ROOT / "test"), "PYTEST_ADDOPTS": "", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | settings,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-20000:] + done.stderr
    assert int(re.search(r"(\d+) agreed", done.stdout)[1]) >= fewest
