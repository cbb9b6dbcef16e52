import os
import warnings
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal, cast

import numpy as np

from mps_cpu import _native
from mps_cpu._arrays import DTYPES, NUMPY_DEFAULTS, Array, convert, to_array
from mps_cpu._errors import ConversionWarning, InvalidError
from mps_cpu._host import ForkSafeLock

PathLike = str | os.PathLike[str]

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


class Model:
    """Made only by `load`. Threads may call one at once; with state they take turns."""

    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    defaults: dict[str, Array]
    """The optional inputs by name, with what each is when a call leaves it out."""
    state: dict[str, Array]
    """The state inputs by name, as the last call left them. The next updates them in place."""

    def __init__(self, native: _native.Model, is_wide: bool) -> None:
        self.inputs = tuple(Port(*port) for port in native.list_ports(False))
        self.outputs = tuple(Port(*port) for port in native.list_ports(True))
        self.defaults = {
            port.name: array
            for index, port in enumerate(self.inputs)
            if (array := native.get_default(index)) is not None
        }
        self.state = {}
        self._native = native
        self._try_run = native.try_run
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
        given = self._name_all(positional, named)
        arrays = {p.name: self._convert(p, given[p.name]) for p in self.inputs if p.name in given}
        for name, array in arrays.items():
            # Python's own numbers and lists have no type that their caller chose.
            if hasattr(given[name], "__dlpack__"):
                source = to_array(given[name]).dtype.name
                if source in NUMPY_DEFAULTS and source != array.dtype.name:
                    note = f"converted the input '{name}' from {source} to {array.dtype.name}"
                    warnings.warn(note, ConversionWarning, stacklevel=2)
        if not self._has_state:
            return self._native.run(list(arrays.values()))
        with self._state_lock:
            state = {
                port.name: arrays[port.name].copy() if port.name in given else self._get_state(port)
                for port in self.inputs
                if port.is_state
            }
            arrays |= state
            results = self._native.run([arrays[port.name] for port in self.inputs])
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
    path: PathLike,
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
) -> Model:
    """Loads any model that mps-run takes, and the options are as its own.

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
    native = _native.Model(
        _encode(path) or b"",
        _encode(weights),
        _encode(function),
        _encode(cpu),
        threads or 0,
        sum(1 << bit for bit, is_set in enumerate(flags) if is_set),
        DTYPES.__getitem__,
    )
    for line in native.get_warnings().splitlines():
        warnings.warn(line, stacklevel=2)
    return Model(native, is_wide)
