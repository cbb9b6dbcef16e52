"""Builds Core ML packages with coremltools, and runs them through mps-run."""

import logging
from pathlib import Path

import numpy as np

# On Linux it reports each of Apple's libraries as missing.
logging.getLogger("coremltools").addHandler(logging.NullHandler())
logging.getLogger("coremltools").propagate = False

import coremltools as ct  # noqa: E402
from coremltools.converters.mil.mil import Builder as mb  # noqa: E402
from coremltools.converters.mil.mil import Function, Program, get_new_symbol, types  # noqa: E402

import networks  # noqa: E402
from support.onnx_cases import assert_close, run_model  # noqa: E402

__all__ = ["ct", "get_new_symbol", "mb", "types"]

MODEL_FILE = "Data/com.apple.CoreML/model.mlmodel"


def ints(*values):
    return np.array(values, np.int32)


def normal(*shape, dtype=np.float32):
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def _flatten(results):
    if not isinstance(results, list | tuple):
        return [results]
    return [leaf for result in results for leaf in _flatten(result)]


def make_program(build, inputs, target=ct.target.iOS18):
    """`build` takes the inputs by name. Each is given as an array or a placeholder."""
    placeholders = {
        name: mb.TensorSpec(spec.shape, types.numpy_type_to_builtin_type(spec.dtype))
        if isinstance(spec, np.ndarray)
        else spec
        for name, spec in inputs.items()
    }
    with Function(placeholders, opset_version=target) as function:
        results = _flatten(build(**function.inputs))
        function.set_outputs([mb.identity(x=x, name=f"y{i}") for i, x in enumerate(results)])
    program = Program()
    program.add_function("main", function)
    return program


def infer_values(build, inputs, target=ct.target.iOS18):
    """What coremltools' own definitions of the ops compute."""
    with Function({}, opset_version=target):
        constants = {name: mb.const(val=array.copy()) for name, array in inputs.items()}
        results = _flatten(build(**constants))
    for result in results:
        assert result.val is not None, f"coremltools cannot evaluate {result.op.op_type}"
    return [np.asarray(x.val, types.nptype_from_builtin(x.dtype)) for x in results]


def convert(program, path: Path, **options) -> Path:
    """Saves the program with its ops and types as they are, unless the options say otherwise."""
    defaults = {
        "minimum_deployment_target": program.functions["main"].opset_version,
        "compute_precision": ct.precision.FLOAT32,
        "pass_pipeline": ct.PassPipeline.EMPTY,
        "skip_model_load": True,
    }
    ct.convert(program, convert_to="mlprogram", **(defaults | options)).save(str(path))
    return path


def convert_network(network, target, **options):
    """Gives the model and its inputs."""
    model = networks.to_coreml(network, minimum_deployment_target=target, **options)
    return model, networks.to_coreml_types(network.inputs)


def edit(package, change):
    """Calls `change` with the model's message and its ops by type."""
    spec = ct.proto.Model_pb2.Model.FromString((package / MODEL_FILE).read_bytes())
    (block,) = spec.mlProgram.functions["main"].block_specializations.values()
    change(spec, {op.type: op for op in block.operations})
    (package / MODEL_FILE).write_bytes(spec.SerializeToString())


def check_package(path, inputs, expected, compare=assert_close):
    """Compares the results y0, y1, ... of both engines with those expected."""
    for engine in ("jit", "reference"):
        results = run_model(path, inputs, path.parent, "--engine", engine)
        assert len(results) == len(expected)
        for i, want in enumerate(expected):
            try:
                compare(results[f"y{i}"], want)
            except AssertionError as error:
                raise AssertionError(f"result {i} with the {engine} engine: {error}") from None
