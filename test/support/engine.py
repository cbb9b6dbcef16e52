"""Runs the text of a graph on arrays, through mps-run."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from support.arrays import ALL_TYPES, c64, type_name
from support.tools import run_tool

_FILE_TYPES = {
    type_name(dtype).replace("si", "i").replace("ui", "u").upper(): dtype for dtype in ALL_TYPES
}
_FILE_TYPES["BOOL"] = _FILE_TYPES.pop("I1")
_FILE_TYPES["C64"] = c64

ENGINES = ("jit", "reference")


@dataclass(frozen=True)
class Engine:
    folder: Path
    name: str

    def run(self, text, inputs, precision):
        """Returns the results by name. Safetensors is used because .npz has no bf16."""
        model = self.folder / "graph.mlir"
        given, results = self.folder / "inputs.safetensors", self.folder / "results.safetensors"
        model.write_text(text)
        arguments = [model, "--engine", self.name, "--precision", precision, "--output", results]
        if inputs:
            safetensors.numpy.save_file(inputs, given)
            arguments += ["--inputs", given]
        run_tool("mps-run", *arguments, env=os.environ | {"MPS_VERIFY_PASSES": "1"})
        return {
            name: np.frombuffer(entry["data"], _FILE_TYPES[entry["dtype"]]).reshape(entry["shape"])
            for name, entry in safetensors.deserialize(results.read_bytes())
        }
