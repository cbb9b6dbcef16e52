"""Stands in for coremltools' `libcoremlpython`, its bridge to Core ML. The names are its own."""

import shutil
import tempfile
import time
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import coremltools as ct
import numpy as np

from mps_cpu._arrays import Array
from mps_cpu._coreml_values import to_array, to_output, to_tensor
from mps_cpu._errors import Error, InvalidError, UnsupportedError
from mps_cpu._host import ForkSafeLock
from mps_cpu._model import Model, Port, load

_MODEL_FILE = "model.mlmodel"
_NETWORKS = ("neuralNetwork", "neuralNetworkClassifier", "neuralNetworkRegressor")


class CoreMLError(InvalidError, RuntimeError):
    """Bad input. Code that was written for a Mac expects a RuntimeError."""


@contextmanager
def _explain(subject: str) -> Iterator[None]:
    try:
        yield
    except Error as error:
        kind = UnsupportedError if isinstance(error, UnsupportedError) else CoreMLError
        raise kind(f"{subject}: {error}") from None


def _make_folder() -> Path:
    return Path(tempfile.mkdtemp(".mlmodelc", "mps-cpu-"))


def _copy_model(path: str) -> Path:
    """In place of a compiled model, a folder with the source. It outlasts changes to that."""
    source, folder = Path(path), _make_folder()
    if source.is_dir():
        source = Path(ct.models.utils._get_model_spec_path(path))
        shutil.copytree(source.parent, folder, dirs_exist_ok=True)
    shutil.copyfile(source, folder / _MODEL_FILE)
    return folder


class StateProxy:
    def __init__(self, ports: list[Port]) -> None:
        self.ports = {port.name: port for port in ports}
        self.arrays: dict[str, Array] = {}
        self.lock = ForkSafeLock()
        for port in ports:
            if port.shape is None or None in port.shape:
                raise UnsupportedError(f"the state '{port.name}' has no fixed shape")
            self.arrays[port.name] = np.zeros([extent or 0 for extent in port.shape], port.dtype)

    def _find(self, name: str) -> Array:
        if name not in self.arrays:
            raise CoreMLError(f"the model has no state '{name}', only {list(self.arrays)}")
        return self.arrays[name]

    def read_state(self, name: str) -> Array:
        with self.lock:
            return to_array(self._find(name).copy())

    def write_state(self, name: str, value: Any) -> None:
        target, tensor = self._find(name), to_tensor(self.ports[name], value)
        if tensor.shape != target.shape:
            raise CoreMLError(
                f"the state '{name}' has the shape {target.shape}, not {tensor.shape}"
            )
        with self.lock:
            target[...] = tensor


class AssetProxy:
    def __init__(self, folder: Path) -> None:
        self.folder = folder


class ModelProxy:
    # For mps_cpu.load.
    options: ClassVar[dict[str, Any]] = {}

    def __init__(
        self, path: str, _units: str, function: str, _hints: object, asset: AssetProxy | None
    ) -> None:
        start = time.perf_counter_ns()
        self._asset, self._function = asset, function or None
        self._folder = asset.folder if asset else Path(path).expanduser().absolute()
        if self._folder.suffix in (".mlmodel", ".mlpackage"):
            self._folder = _copy_model(str(self._folder))
            weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        with _explain("Error compiling model"):
            self._model = self._load(self._folder)
        self._load_duration = time.perf_counter_ns() - start
        self._predict_duration: int | None = None

    def _load(self, path: Path) -> Model:
        return load(path, function=self._function, strict=True, **self.options)

    @cached_property
    def _sequence_model(self) -> Model | None:
        """An old network takes a batch and a sequence, though its description has neither."""
        path = self._folder / _MODEL_FILE
        spec = ct.utils.load_spec(str(path)) if path.exists() else None
        kind = spec and spec.WhichOneof("Type")
        if spec is None or kind not in _NETWORKS or getattr(spec, kind).arrayInputShapeMapping:
            return None
        for feature, port in zip(spec.description.input, self._model.inputs, strict=True):
            if feature.type.HasField("multiArrayType"):
                array = feature.type.multiArrayType
                array.ClearField("ShapeFlexibility")
                array.shape[:] = _to_rank_5(array.shape, len(array.shape))
                for extent in (None, None, *_to_rank_5(port.shape, len(port.shape or ()))[2:]):
                    array.shapeRange.sizeRanges.add(lowerBound=extent or 1, upperBound=extent or -1)
        folder = _make_folder()
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        (folder / _MODEL_FILE).write_bytes(spec.SerializeToString())
        return self._load(folder)

    def _gather(self, data: Mapping[str, Any], state: StateProxy | None) -> dict[str, Array]:
        arrays = {}
        for port in self._model.inputs:
            if port.is_state:
                if state is None or port.name not in state.arrays:
                    raise InvalidError(
                        f"the input '{port.name}' must be an MLState; see make_state"
                    )
                arrays[port.name] = state.arrays[port.name]
            elif data.get(port.name) is not None:
                arrays[port.name] = to_tensor(port, data[port.name])
            elif port.name in self._model.defaults:
                arrays[port.name] = self._model.defaults[port.name]
            else:
                raise InvalidError(f"the input '{port.name}' is required but not specified")
        return arrays

    def _run(self, arrays: dict[str, Array]) -> dict[str, Array]:
        ranks = {p.name: len(p.shape) for p in self._model.inputs if p.shape is not None}
        has_more_axes = any(_adds_axes(arrays[name], rank) for name, rank in ranks.items())
        if not has_more_axes or not (model := self._sequence_model):
            return self._model._run(arrays)
        for port in model.inputs:
            if len(port.shape or ()) == 5:
                array = arrays[port.name]
                arrays[port.name] = array.reshape(_to_rank_5(array.shape, ranks[port.name]))
        return model._run(arrays)

    def predict(self, data: Mapping[str, Any], state: StateProxy | None = None) -> dict[str, Any]:
        start = time.perf_counter_ns()
        with _explain("Unable to compute the prediction using ML Program or neural network"):
            with (state or StateProxy([])).lock:
                results = self._run(self._gather(data, state))
            outputs = {p.name: to_output(p, results[p.name]) for p in self._model.outputs}
        self._predict_duration = time.perf_counter_ns() - start
        return outputs

    def batchPredict(self, batch: list[Mapping[str, Any]]) -> list[dict[str, Any]]:
        return [self.predict(data) for data in batch]

    def newState(self) -> StateProxy:
        return StateProxy([port for port in self._model.inputs if port.is_state])

    def get_compiled_model_path(self) -> str:
        return str(self._folder)

    def get_load_duration_in_nano_seconds(self) -> int:
        return self._load_duration

    def get_last_predict_duration_in_nano_seconds(self) -> int | None:
        return self._predict_duration

    @staticmethod
    def compileModel(path: str) -> str:
        return str(_copy_model(path))

    @staticmethod
    def maximum_supported_specification_version() -> int:
        """That of iOS 26."""
        return 10

    @staticmethod
    def create_model_asset_from_path(path: str) -> Any:
        return ct.models.model.MLModelAsset(AssetProxy(Path(path)))

    @staticmethod
    def create_model_asset_from_memory(spec: bytes, blobs: Mapping[str, bytes]) -> Any:
        asset = AssetProxy(folder := _make_folder())
        weakref.finalize(asset, shutil.rmtree, folder, ignore_errors=True)
        (folder / _MODEL_FILE).write_bytes(spec)
        for name, content in blobs.items():
            path = (folder / name.removeprefix("@model_path/")).resolve()
            if not path.is_relative_to(folder.resolve()):
                raise CoreMLError(f"the weight file '{name}' is not inside the model")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return ct.models.model.MLModelAsset(asset)

    @staticmethod
    def get_available_compute_devices() -> list[Any]:
        return []

    get_all_compute_devices = get_available_compute_devices

    @staticmethod
    def get_compute_plan(*_: object) -> None:
        raise UnsupportedError("only a Mac can describe how it would run a model")

    get_model_structure = get_compute_plan


def _adds_axes(array: Array, rank: int) -> bool:
    return rank in (1, 3) and rank < array.ndim <= 5


def _to_rank_5(shape: Any, declared_rank: int) -> list[Any]:
    """A vector is of channels, and the axes before it are the batch and the sequence."""
    extents = [*shape, 1, 1] if declared_rank == 1 and len(shape) <= 3 else [*shape]
    return [1] * (5 - len(extents)) + extents
