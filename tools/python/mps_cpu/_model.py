import os
import tempfile
import warnings
import weakref
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Literal, cast

import numpy as np

from mps_cpu import _native
from mps_cpu._arrays import DTYPES, NUMPY_DEFAULTS, Array, convert, to_array
from mps_cpu._errors import ConversionWarning, InvalidError, ShapeWarning, UnsupportedError
from mps_cpu._features import Feature, read_features
from mps_cpu._files import PathLike
from mps_cpu._host import ForkSafeLock
from mps_cpu._sources import (
    CoreMLModel,
    Source,
    TorchModule,
    convert_refused,
    export_module,
    is_in_memory,
    save_model,
)

_WIDE_TYPES = {
    DTYPES["f16"]: DTYPES["f32"],
    DTYPES["bf16"]: DTYPES["f32"],
    DTYPES["complex<f16>"]: DTYPES["complex<f32>"],
    DTYPES["complex<bf16>"]: DTYPES["complex<f32>"],
}


@dataclass(frozen=True)
class Port:
    """An input or an output. None stands for an extent or a rank that is dynamic."""

    name: str
    dtype: np.dtype[Any]
    shape: tuple[int | None, ...] | None
    is_state: bool
    feature: Feature = field(default=Feature(), compare=False, repr=False)


class _Results(dict[str, Array]):
    """Also finds a result by its alias."""

    names: dict[str, str]

    def __missing__(self, alias: str) -> Array:
        return self[self.names[alias]]


def _list_ports(native: _native.Model, side: str) -> tuple[Port, ...]:
    ports = native.list_ports(side == "outputs")
    features = read_features(native.get_features(), side, len(ports))
    return tuple(Port(*port, feature) for port, feature in zip(ports, features, strict=True))


def _find_aliases(ports: tuple[Port, ...]) -> dict[str, str]:
    taken = {"", *(port.name for port in ports)}
    return {port.feature.alias: port.name for port in ports if port.feature.alias not in taken}


class Model:
    """Made only by `load`. Threads may call one at once; with state they take turns."""

    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    defaults: dict[str, Array]
    """The optional inputs by name, with what each is when a call leaves it out."""
    state: dict[str, Array]
    """The state inputs by name, as the last call left them. The next updates them in place."""

    def __init__(self, native: _native.Model, is_wide: bool, is_strict: bool) -> None:
        self.inputs = _list_ports(native, "inputs")
        self.outputs = _list_ports(native, "outputs")
        self.defaults = {
            port.name: array
            for index, port in enumerate(self.inputs)
            if (array := native.get_default(index)) is not None
        }
        self.state = {}
        self._native = native
        self._input_aliases = _find_aliases(self.inputs)
        self._output_aliases = _find_aliases(self.outputs)
        # The library itself refuses what a strict model does not declare.
        self._limited = [port for port in self.inputs if port.feature.shapes and not is_strict]
        is_plain = not (self._limited or self._output_aliases)
        self._try_run = native.try_run if is_plain else lambda *_: None
        self._is_wide = is_wide
        self._has_state = any(port.is_state for port in self.inputs)
        self._state_lock = ForkSafeLock()

    def __call__(self, /, *positional: object, **named: object) -> dict[str, Array]:
        """Runs on arrays, given in order or by name, and gives new arrays by name.

        State that is left out goes on from the last call, or starts as zeros. State that is given
        is copied. An optional input that is left out has its default.
        """
        results = self._try_run(positional, named)
        if results is not None:
            return results
        given = self._name_all(positional, self._resolve_aliases(named))
        arrays = {p.name: self._convert(p, given[p.name]) for p in self.inputs if p.name in given}
        for name, array in arrays.items():
            # Python's own numbers and lists have no type that their caller chose.
            if hasattr(given[name], "__dlpack__"):
                source = to_array(given[name]).dtype.name
                if source in NUMPY_DEFAULTS and source != array.dtype.name:
                    note = f"converted the input '{name}' from {source} to {array.dtype.name}"
                    warnings.warn(note, ConversionWarning, stacklevel=2)
        for port in self._limited:
            if port.name in arrays and not port.feature.allows(shape := arrays[port.name].shape):
                note = f"the input '{port.name}' has the shape {list(shape)}"
                warnings.warn(f"{note}, which a device does not take", ShapeWarning, stacklevel=2)
        if not self._has_state:
            return self._run(arrays)
        with self._state_lock:
            state = {
                port.name: arrays[port.name].copy() if port.name in given else self._get_state(port)
                for port in self.inputs
                if port.is_state
            }
            arrays |= state
            results = self._run(arrays)
            self.state = state
            return results

    def reset(self) -> None:
        """Forgets the state, and gives the model's own variables their first values."""
        with self._state_lock:
            self.state = {}
            self._native.reset()

    def __repr__(self) -> str:
        inputs, outputs = (", ".join(p.name for p in ps) for ps in (self.inputs, self.outputs))
        return f"<mps_cpu.Model ({inputs}) -> ({outputs})>"

    def _run(self, arrays: dict[str, Array]) -> dict[str, Array]:
        """Takes dense arrays of the inputs' types, and updates those of state in place."""
        results = self._native.run([arrays[port.name] for port in self.inputs])
        if self._output_aliases:
            results = _Results(results)
            results.names = self._output_aliases
        return results

    def _resolve_aliases(self, named: dict[str, object]) -> dict[str, object]:
        resolved = {self._input_aliases.get(name, name): value for name, value in named.items()}
        if len(resolved) != len(named):
            raise InvalidError("an input is given twice, under its name and its alias")
        return resolved

    def _name_all(self, positional: tuple[object, ...], named: dict[str, object]) -> dict[str, Any]:
        names = [port.name for port in self.inputs]
        for name in named.keys() - names:
            near = "".join(f"; did you mean '{n}'?" for n in get_close_matches(name, names, 1))
            raise InvalidError(f"the model has no input '{name}', only {names}{near}")
        vacant = [port for port in self.inputs if port.name not in named]
        if len(positional) != len(vacant):
            vacant = [port for port in vacant if not port.is_state]
        left_out = [port.name for port in vacant[len(positional) :]]
        if len(positional) > len(vacant) or not self.defaults.keys() >= set(left_out):
            raise InvalidError(
                f"{len(positional)} arrays are given in order, for the inputs "
                f"{[port.name for port in vacant]}"
            )
        values = [*positional, *(self.defaults[name] for name in left_out)]
        return named | {port.name: value for port, value in zip(vacant, values, strict=True)}

    def _convert(self, port: Port, value: object) -> Array:
        array = to_array(value)
        dtype = port.dtype
        if self._is_wide and _WIDE_TYPES.get(dtype) is array.dtype:
            dtype = array.dtype
        elif self._is_wide and port.is_state and _WIDE_TYPES.get(array.dtype) is dtype:
            array = array.astype(dtype)
        return convert(array, dtype, port.name)

    def _get_state(self, port: Port) -> Array:
        if port.name in self.state:
            return self._convert(port, self.state[port.name])
        if port.shape is None or None in port.shape:
            raise InvalidError(f"the state '{port.name}' has a dynamic shape; give it once")
        return np.zeros(cast("tuple[int, ...]", port.shape), port.dtype)


def _encode(text: PathLike | None) -> bytes | None:
    encoded = None if text is None else os.fsencode(text)
    if encoded and b"\0" in encoded:
        raise InvalidError(f"{text!r} holds a null character")
    return encoded


def load(
    path: Source | TorchModule,
    *,
    engine: Literal["jit", "reference"] = "jit",
    precision: Literal["declared", "wide"] = "declared",
    deterministic: bool = False,
    threads: int | None = None,
    cpu: str | None = None,
    function: str | None = None,
    strict: bool = False,
    cache: bool = True,
    any_size: bool = False,
    weights: PathLike | None = None,
    example_inputs: object = None,
    export_options: Mapping[str, Any] | None = None,
) -> Model:
    """Loads any file that mps-run takes, with its options, or a model that is in memory.

    That may be one of coremltools, ONNX or jax.export, StableHLO in any form, or a PyTorch module.
    The last needs `example_inputs`, and `export_options` go to torch.onnx.export.
    `weights` is for a .so from mps-compile whose weights file is not beside it.
    """
    if engine not in ("jit", "reference"):
        raise InvalidError(f"the engine is 'jit' or 'reference', not {engine!r}")
    if precision not in ("declared", "wide"):
        raise InvalidError(f"the precision is 'declared' or 'wide', not {precision!r}")
    if threads is not None and not 1 <= threads <= 1024:
        raise InvalidError(f"the thread count is from 1 to 1024, not {threads}")
    # In the order of mps_flag.
    is_wide = precision == "wide"
    flags = (deterministic, is_wide, engine == "reference", strict, not cache, any_size)

    def open_file(file: PathLike) -> _native.Model:
        return _native.Model(
            _encode(file) or b"",
            _encode(weights),
            _encode(function),
            _encode(cpu),
            threads or 0,
            sum(1 << bit for bit, is_set in enumerate(flags) if is_set),
            DTYPES.__getitem__,
        )

    folder = None
    if isinstance(path, CoreMLModel):
        function = function or path.function_name
    if isinstance(path, TorchModule):
        folder = tempfile.TemporaryDirectory()
        path = export_module(path, example_inputs, export_options or {}, folder.name)
    elif is_in_memory(path):
        folder = tempfile.TemporaryDirectory()
        path = save_model(path, folder.name)
    file = cast("PathLike", path)
    try:
        native = open_file(file)
    except UnsupportedError as error:
        folder = tempfile.TemporaryDirectory()
        if not (converted := convert_refused(file, error, folder.name)):
            folder.cleanup()
            raise
        native = open_file(converted)
    for line in native.get_warnings().splitlines():
        warnings.warn(line, stacklevel=2)
    model = Model(native, is_wide, strict)
    if folder:
        weakref.finalize(model, folder.cleanup)
    return model
