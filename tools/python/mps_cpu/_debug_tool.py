"""Calls mps-debug, in a process of its own: the memory of all the layers goes with it."""

import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast
from zipfile import ZipFile

import numpy as np

from mps_cpu._arrays import Array, is_complex, is_integer, to_array
from mps_cpu._errors import InvalidError, UnsupportedError
from mps_cpu._files import PathLike
from mps_cpu._sources import CoreMLModel, Source, convert_refused, is_in_memory, save_model
from mps_cpu._tools import find_program

Inputs = Mapping[str, Any] | PathLike


def add_model(model: Source, folder: str, stem: str, options: dict[str, Any]) -> list[str]:
    if not is_in_memory(model):
        return [os.fsdecode(cast("PathLike", model))]
    if isinstance(model, CoreMLModel):
        options.setdefault("function", model.function_name)
    return [str(save_model(model, folder, stem))]


def _to_numpy_type(array: Array) -> Array:
    """The tools take those of ml_dtypes as the types that stand in for them."""
    if array.dtype.type.__module__ == "numpy":
        return array
    if is_integer(array.dtype):
        return array.astype(np.int64)
    return array.astype(np.complex128 if is_complex(array.dtype) else np.float64)


def write_inputs(inputs: Mapping[str, Any], folder: Path) -> Path:
    # np.savez would take an input called "file" for its own parameter.
    with ZipFile(path := folder / "inputs.npz", "w") as archive:
        for name, value in inputs.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                np.save(entry, _to_numpy_type(to_array(value)), allow_pickle=False)
    return path


def add_inputs(inputs: Inputs | None, folder: str, options: dict[str, Any]) -> None:
    if isinstance(inputs, Mapping):
        images = {name: x for name, x in inputs.items() if hasattr(x, "getbands")}
        for index, image in enumerate(images.values()):
            image.save(f"{folder}/{index}.png")
        options["input"] = [f"{name}=@{folder}/{index}.png" for index, name in enumerate(images)]
        arrays = {name: x for name, x in inputs.items() if name not in images}
        inputs = write_inputs(arrays, Path(folder)) if arrays else None
    elif not isinstance(inputs, str | bytes | os.PathLike | None):
        raise InvalidError("the inputs must be arrays by name, or the path of a file of them")
    options["inputs"] = inputs


def _spell(options: Mapping[str, Any]) -> list[str]:
    words = []
    for key, given in options.items():
        flag = "-o" if key == "o" else "--" + key.replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                words.append(flag)
            elif value is not None and value is not False:
                words += [
                    flag,
                    os.fsdecode(value) if isinstance(value, bytes | os.PathLike) else str(value),
                ]
    return words


def _call_once(command: str, models: list[str], options: Mapping[str, Any]) -> dict[str, Any]:
    words = [str(find_program("mps-debug")), command, "--json", *_spell(options), "--", *models]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    for line in done.stderr.splitlines():
        if line.startswith(prefix := "mps-debug: warning: "):
            warnings.warn(line.removeprefix(prefix), stacklevel=4)
    if done.returncode < 0:
        raise UnsupportedError(
            f"mps-debug was ended by signal {-done.returncode}, perhaps for lack of memory"
        )
    report: dict[str, Any] = json.loads(done.stdout)
    if done.returncode > 1:
        raise (UnsupportedError if done.returncode == 3 else InvalidError)(report["error"])
    return report


def call_tool(command: str, models: list[str], options: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return _call_once(command, models, options)
    except UnsupportedError as error:
        with tempfile.TemporaryDirectory() as folder:
            for refused in models:
                if converted := convert_refused(refused, error, folder):
                    models = [str(converted) if model == refused else model for model in models]
                    return call_tool(command, models, options)
        raise
