"""Runs the text of a graph on arrays, through mps-run."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from support.arrays import ALL_TYPES, c64, type_name
from support.determinism import check_same_bits
from support.liveness import find_live_ops
from support.tools import run_tool

_FILE_TYPES = {
    type_name(dtype).replace("si", "i").replace("ui", "u").upper(): dtype for dtype in ALL_TYPES
}
_FILE_TYPES["BOOL"] = _FILE_TYPES.pop("I1")
_FILE_TYPES["C64"] = c64


@dataclass(frozen=True)
class Engine:
    folder: Path
    name: str
    options: tuple = ()
    # Also runs each graph deterministically on several CPUs, and compares the bits.
    checks_determinism: bool = False
    # Gives the results of the code for any size, which if deterministic has the same bits.
    checks_any_size: bool = False
    # The ops that have had an effect in a run that ended well.
    ops_run: set = field(default_factory=set)

    def run(self, text, inputs, precision):
        """Returns the results by name. Safetensors is used because .npz has no bf16."""
        model = self.folder / "graph.mlir"
        given, results = self.folder / "inputs.safetensors", self.folder / "results.safetensors"
        model.write_text(text)
        arguments = [model, "--engine", self.name, "--precision", precision, "--output", results]
        if inputs:
            safetensors.numpy.save_file(inputs, given)
            arguments += ["--inputs", given]
        if self.checks_determinism:
            check_same_bits(arguments, results)
        environment = os.environ | {"MPS_VERIFY_PASSES": "1"}
        run_tool("mps-run", *arguments, *self.options, env=environment)
        if self.checks_any_size:
            for_one_size = results.read_bytes()
            arguments += ["--any-size", "--json"]
            done = run_tool("mps-run", *arguments, *self.options, env=environment)
            has_open_input = re.search(r"%arg\d+: tensor<[?*]", text) is not None
            if has_open_input and all(array.ndim for array in inputs.values()):
                assert json.loads(done.stdout)["timing"]["bindings"] > 0, "it fell back to one size"
            if "--deterministic" in self.options:
                assert results.read_bytes() == for_one_size, "code for any size has other bits"
        self.ops_run.update(find_live_ops(text))
        return {
            name: np.frombuffer(entry["data"], _FILE_TYPES[entry["dtype"]]).reshape(entry["shape"])
            for name, entry in safetensors.deserialize(results.read_bytes())
        }

    def profile(self, precision):
        """Runs the last graph again, on generated inputs, and gives the steps of `--profile`."""
        arguments = [self.folder / "graph.mlir", "--precision", precision, *self.options]
        done = run_tool("mps-run", *arguments, "--profile", "--json")
        return json.loads(done.stdout)["profile"]["steps"]
