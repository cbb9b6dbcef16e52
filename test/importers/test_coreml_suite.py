"""coremltools' own tests of ops and layers: a seeded sample, or all of them with --models."""

import os
import re
import subprocess
import sys

import pytest

from support.tools import ROOT

pytest.importorskip("mps_cpu")
pytest.importorskip("torch")


OPS = "coremltools.converters.mil.mil.ops.tests"
LAYERS = "coremltools.test.neural_network.test_numpy_nn_layers"
FULL = pytest.mark.full_suite


@pytest.mark.parametrize(
    ("options", "fewest"),
    [
        pytest.param(["--sample=2", "--check-lists", OPS], (450, 180), id="sample"),
        pytest.param(["--check-lists", OPS], (15000, 2000), id="all", marks=FULL),
        pytest.param(["--check-lists", "-k", "not gpu", LAYERS], (0, 130), id="layers", marks=FULL),
    ],
)
def test_op_tests_of_coremltools(options, fewest, tmp_path):
    """`fewest` must agree on each backend, since a test that never predicts is skipped."""
    command = [sys.executable, "-m", "pytest", "-q", "--tb=line", "--show-capture=no"]
    command += ["-p", "no:cacheprovider", "-p", "support.coremltools_suite"]
    command += ["--pyargs", *options]
    settings = {
        "PYTHONPATH": f"{ROOT}/test:{ROOT}/bench",
        "PYTEST_ADDOPTS": "",
        "OMP_NUM_THREADS": "1",
    }
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | settings,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-20000:] + done.stderr
    for backend, least in zip(("mlprogram", "neuralnetwork"), fewest, strict=True):
        assert sum(map(int, re.findall(rf"(\d+) agreed as {backend}", done.stdout))) >= least
