"""Runs a job's Core ML model, and saves the results. It has never been run on a Mac."""

from __future__ import annotations  # Apple's developer tools come with Python 3.9.

import argparse
import json
import zipfile
from pathlib import Path
from typing import Any

import coremltools as ct
import numpy as np

ARRAY = ct.proto.FeatureTypes_pb2.ArrayFeatureType
MIL = ct.proto.MIL_pb2
# What a model can give. It has no scalars, and at most five axes.
ARRAY_TYPES = {MIL.FLOAT16: ARRAY.FLOAT16, MIL.FLOAT32: ARRAY.FLOAT32, MIL.INT32: ARRAY.INT32}
NETWORKS = ("neuralNetwork", "neuralNetworkClassifier", "neuralNetworkRegressor")
IMAGES = ("RGB", "BGR", "gray", "gray16")


def expose(spec: Any, function: str | None, layers: dict[str, str]) -> dict[str, str]:
    """Makes outputs of the layers' results. Gives our name for each new output."""
    described = {entry.name: entry for entry in spec.description.functions}
    function = function or spec.description.defaultFunctionName or "main"
    description = described.get(function, spec.description)
    names = {}

    def add(layer: str, value: str, data_type: int) -> bool:
        if layer not in layers or any(value == output.name for output in description.output):
            return False
        description.output.add(name=value).type.multiArrayType.dataType = data_type
        names[value] = layers[layer]
        return True

    kind = spec.WhichOneof("Type")
    if kind == "mlProgram":
        body = spec.mlProgram.functions[function]
        block = body.block_specializations[body.opset]
        for op in (op for op in block.operations if len(op.outputs) == 1):
            value, tensor = op.outputs[0].name, op.outputs[0].type.tensorType
            given = op.attributes.get("name")
            layer = "".join(given.immediateValue.tensor.strings.values) if given else value
            fits = tensor.dataType in ARRAY_TYPES and 1 <= tensor.rank <= 5
            # An f16 output needs macOS 13's format, and coremltools gives f32 for it anyway.
            if fits and tensor.dataType == MIL.FLOAT16 and spec.specificationVersion < 7:
                value = cast_to_f32(block, op) if layer in layers else value
                data_type = ARRAY.FLOAT32
            else:
                data_type = ARRAY_TYPES.get(tensor.dataType)
            if fits and add(layer, value, data_type):
                block.outputs.append(value)
    elif kind in NETWORKS:
        # A blob that is written again holds only its last value.
        last = {blob: layer for layer in getattr(spec, kind).layers for blob in layer.output}
        for blob, layer in last.items():
            if len(layer.output) == 1:
                add(layer.name, blob, ARRAY.FLOAT32)
    return names


def cast_to_f32(block: Any, op: Any) -> str:
    cast = block.operations.add(type="cast")
    cast.inputs["x"].arguments.add(name=op.outputs[0].name)
    dtype = cast.inputs["dtype"].arguments.add().value
    dtype.type.tensorType.dataType = MIL.STRING
    dtype.immediateValue.tensor.strings.values.append("fp32")
    result = cast.outputs.add(name=op.outputs[0].name + "_exposed", type=op.outputs[0].type)
    result.type.tensorType.dataType = MIL.FLOAT32
    return str(result.name)


def load(folder: Path, job: Any, units: str, exposes: bool) -> tuple[Any, dict[str, str]]:
    path = folder / job["model"]
    options = {"compute_units": ct.ComputeUnit[units]}
    if job["function"]:
        options["function_name"] = job["function"]
    if path.suffix == ".mlmodelc":
        return ct.models.CompiledMLModel(str(path), **options), {}
    if not exposes:
        return ct.models.MLModel(str(path), **options), {}
    source = ct.models.MLModel(str(path), skip_model_load=True)
    spec = source.get_spec()
    names = expose(spec, job["function"], job["layers"])
    return ct.models.MLModel(spec, weights_dir=source.weights_dir, **options), names


def to_feature(port: Any, array: Any) -> Any:
    if port["kind"] not in IMAGES:
        return np.atleast_1d(array.astype(np.float32) if array.dtype == np.float16 else array)
    from PIL import Image

    planes = array[0, ::-1] if port["kind"] == "BGR" else array[0]
    pixels = planes[0] if len(planes) == 1 else planes.transpose(1, 2, 0)
    return Image.fromarray(pixels.astype(np.float32 if port["kind"] == "gray16" else np.uint8))


def to_array(port: Any, feature: Any) -> Any:
    if port["kind"] == "label":
        return np.int32(port["labels"].index(str(feature)))
    if port["kind"] == "probabilities":
        scores = {str(label): score for label, score in feature.items()}
        return np.array([scores[label] for label in port["labels"]], np.float32)
    return feature


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("units")
    parser.add_argument("--expose", action="store_true")
    arguments = parser.parse_args()
    job = json.loads((arguments.job / "job.json").read_bytes())
    model, names = load(arguments.job, job, arguments.units, arguments.expose)

    arrays = np.load(arguments.job / "inputs.npz") if job["inputs"] else {}
    inputs = {port["name"]: to_feature(port, arrays[port["name"]]) for port in job["inputs"]}
    states = [port["name"] for port in job["inputs"] if port["state"]]
    state = model.make_state() if states else None
    for name in states:
        state.write_state(name, inputs.pop(name))  # type: ignore[union-attr]
    given = model.predict(inputs, state=state)

    values = {ours: given[theirs] for theirs, ours in names.items()}
    values.update({name: state.read_state(name) for name in states if state})
    # An image has been rounded to bytes, so it is no longer the value that we compute.
    for port in (port for port in job["results"] if port["kind"] not in IMAGES):
        values[port["name"]] = to_array(port, given[port["name"]])
    # np.savez would take a value called "file" for its own argument.
    with zipfile.ZipFile(arguments.results, "w") as archive:
        for name, value in values.items():
            with archive.open(name + ".npy", "w", force_zip64=True) as entry:
                np.save(entry, value)


if __name__ == "__main__":
    main()
