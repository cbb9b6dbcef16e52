import json
import plistlib
import struct

import numpy as np
import pytest

from support import models

WEIGHTS = np.array([1.5, -2.0, 0.25], np.float32)
SCALE = """
"mps.module"() ({
  "mps.func"() <{sym_name = "main_1a2b", function_type = (tensor<3xf32>) -> tensor<3xf32>,
      arg_attrs = [{mps.arg0 = "image"}], res_attrs = [{mps.output0 = "scaled"}]}> ({
  ^bb0(%x: tensor<3xf32>):
    %w = "mps.constant"() <{value = #mps.buffer_tensor<gain> : tensor<3xf32>}> : () -> tensor<3xf32>
    %y = "mps.multiply"(%x, %w) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
    "mps.return"(%y) : (tensor<3xf32>) -> ()
  }) : () -> ()
}) : () -> ()
"""


@pytest.fixture
def identity_model(write_model):
    """`identity_model("2x3xf32", ...)` returns its arguments arg0, ... as out0, ...."""
    return lambda *types: write_model(models.identity(*types))


@pytest.fixture
def report(mps_run):
    """Runs with --json, and gives the object."""
    return lambda *arguments, **options: json.loads(mps_run(*arguments, "--json", **options).stdout)


@pytest.fixture(params=["jit", "reference"])
def evaluate(request, tmp_path, mps_run):
    """`evaluate(model, *arrays)` gives the results by name, once for each engine."""

    def run(model, *arrays):
        given, results = tmp_path / "given.npz", tmp_path / "results.npz"
        np.savez(given, **{f"arg{i}": array for i, array in enumerate(arrays)})
        mps_run(model, "--engine", request.param, "--inputs", given, "--output", results)
        return dict(np.load(results))

    return run


@pytest.fixture
def package(tmp_path, write_model, mps_opt):
    """A .mpsgraphpackage that multiplies by WEIGHTS, whose data starts at an odd offset."""
    folder = tmp_path / "my modèle.mpsgraphpackage"
    folder.mkdir()
    mps_opt(write_model(SCALE), "--emit-bytecode", "-o", folder / "model_0.mpsgraph")
    # Each of the two varints takes one byte.
    entry = struct.pack("BB", WEIGHTS.nbytes * 2 + 1, WEIGHTS.itemsize * 2 + 1) + WEIGHTS.tobytes()
    (folder / "resources.bin").write_bytes(bytes(5) + entry)
    content = {"Original": "model_0.mpsgraph", "Resource Offsets": {"gain": 5}}
    (folder / "manifest.plist").write_bytes(plistlib.dumps({"Package Version": {"7.0.1": content}}))
    return folder
