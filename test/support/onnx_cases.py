"""Runs ONNX models through mps-run, and reads ONNX's own node tests."""

import copy
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx.backend.test.loader import load_model_tests

from support.tools import run_tool

Array = NDArray[Any]

UNSUPPORTED = 3
JUDGED_TYPES = {
    onnx.helper.np_dtype_to_tensor_dtype(np.dtype(name))
    for name in ("?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8")
}


class RefusedError(Exception):
    """mps-run found the model valid but unsupported."""


@dataclass(frozen=True)
class NodeCase:
    name: str
    model: onnx.ModelProto
    inputs: Sequence[object]
    outputs: Sequence[object]

    @property
    def is_judged(self) -> bool:
        """In the default domain, on tensors of bool, integers, f16, f32 or f64."""
        graph = self.model.graph
        return all(node.domain in ("", "ai.onnx") for node in graph.node) and all(
            port.type.tensor_type.elem_type in JUDGED_TYPES
            for port in (*graph.input, *graph.output)
        )

    def with_symbolic_extents(self) -> "NodeCase":
        """The same case, with the extents of its float inputs left open."""
        model = copy.deepcopy(self.model)
        for port in model.graph.input:
            tensor = port.type.tensor_type
            if tensor.elem_type in (onnx.TensorProto.FLOAT, onnx.TensorProto.FLOAT16):
                for axis, dim in enumerate(tensor.shape.dim):
                    dim.dim_param = f"{port.name}_{axis}"
        return replace(self, model=model)

    def check(self, folder: Path, *options: str) -> None:
        graph = self.model.graph
        inputs = {
            port.name: to_array(value) for port, value in zip(graph.input, self.inputs, strict=True)
        }
        results = run_model(save_model(self.model, folder), inputs, folder, *options)
        for port, expected in zip(graph.output, self.outputs, strict=True):
            assert_close(results[port.name], to_array(expected))


def load_node_cases() -> list[NodeCase]:
    # The package computes the expected results now, overflows and all.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tests = load_model_tests(kind="node")
    return [
        NodeCase(test.name.removeprefix("test_"), test.model, *test.data_sets[0])
        for test in tests
        if test.model and test.data_sets
    ]


def to_array(value: object) -> Array:
    if isinstance(value, onnx.TensorProto):
        return onnx.numpy_helper.to_array(value)
    return np.asarray(value)


def save_model(model: onnx.ModelProto, folder: Path) -> Path:
    path = folder / "model.onnx"
    path.write_bytes(model.SerializeToString())
    return path


def run_model(
    model: Path, inputs: Mapping[str, Array], folder: Path, *options: str
) -> dict[str, Array]:
    given, results = folder / "inputs.npz", folder / "results.npz"
    if inputs:
        np.savez(given, allow_pickle=False, **inputs)
        options = (*options, "--inputs", str(given))
    done = run_tool("mps-run", model, "--output", results, *options, status=None)
    if done.returncode == UNSUPPORTED:
        raise RefusedError(done.stderr)
    assert done.returncode == 0, done.stderr
    with np.load(results) as arrays:
        return dict(arrays)


def get_magnitude(array: Array) -> float:
    return float(np.abs(array[np.isfinite(array)]).max(initial=0))


def assert_close(got: Array, want: Array) -> None:
    """Integers match exactly. The absolute tolerance of floats scales with the largest."""
    assert (got.dtype, got.shape) == (want.dtype, want.shape)
    if want.dtype.kind != "f":
        np.testing.assert_array_equal(got, want)
        return
    atol = (2e-3 if want.dtype == np.float16 else 1e-5) * get_magnitude(want)
    np.testing.assert_allclose(got.astype(float), want.astype(float), rtol=1e-3, atol=atol)


def parse(text: str, opset: int = 21, **weights: Array) -> onnx.ModelProto:
    header = f'<ir_version: 10, opset_import: ["": {opset}, "local": 1]>'
    model = onnx.parser.parse_model(header + text)
    for name, array in weights.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(array), name))
    return model


def normal(*shape: int) -> Array:
    return np.random.default_rng(shape).standard_normal(shape).astype(np.float32)


def ask_onnx_runtime(path: Path, inputs: Mapping[str, Array]) -> dict[str, Array]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(path, options)
    names = [port.name for port in session.get_outputs()]
    return dict(zip(names, session.run(None, inputs), strict=True))


def check_model(
    model: onnx.ModelProto | Path,
    inputs: Mapping[str, Array],
    folder: Path,
    expected: Mapping[str, Array] | None = None,
    conversion: Sequence[str] = (),
) -> None:
    """Runs a model in both engines, and again from bytecode that is written with `conversion`.

    It must give exactly what is expected, or by default about what ONNX Runtime gives.
    """
    path = save_model(model, folder) if isinstance(model, onnx.ModelProto) else model
    converted = folder / "converted.mlirbc"
    run_tool("mps-convert", path, "-o", converted, *conversion)
    wanted = expected or ask_onnx_runtime(path, inputs)
    for file, engine in ((path, "jit"), (path, "reference"), (converted, "jit")):
        results = run_model(file, inputs, folder, "--engine", engine)
        for name, want in wanted.items():
            if expected:
                np.testing.assert_array_equal(results[name], want, name, strict=True)
            else:
                assert_close(results[name], want)
