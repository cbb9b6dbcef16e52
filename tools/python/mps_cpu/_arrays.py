"""Turns what a caller has into arrays of a model's types."""

from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from mps_cpu import _native
from mps_cpu._errors import InvalidError
from mps_cpu._host import in_default_float_mode

Array = NDArray[Any]

_SCALARS: dict[str, Any] = {
    "i1": np.bool_,
    "si2": ml_dtypes.int2,
    "si4": ml_dtypes.int4,
    "si8": np.int8,
    "si16": np.int16,
    "si32": np.int32,
    "si64": np.int64,
    "ui2": ml_dtypes.uint2,
    "ui4": ml_dtypes.uint4,
    "ui8": np.uint8,
    "ui16": np.uint16,
    "ui32": np.uint32,
    "ui64": np.uint64,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
    "f64": np.float64,
    "complex<f16>": ml_dtypes.complex32,
    "complex<bf16>": ml_dtypes.bcomplex32,
    "complex<f32>": np.complex64,
}
DTYPES: dict[str, np.dtype[Any]] = {name: np.dtype(scalar) for name, scalar in _SCALARS.items()}
NUMPY_DEFAULTS = ("float64", "int64", "complex128")

# By DLPack's type code and the bytes of an element.
_DLPACK_TYPES = {(4, 2): "bf16", (5, 4): "complex<f16>", (10, 1): "f8E4M3FN", (12, 1): "f8E5M2"}


def is_complex(dtype: np.dtype[Any]) -> bool:
    return "complex" in dtype.name


def is_integer(dtype: np.dtype[Any]) -> bool:
    return dtype.name.startswith(("bool", "int", "uint"))


def to_array(value: Any) -> Array:
    """Copies nothing that is an array or offers DLPack."""
    if isinstance(value, np.ndarray) or not hasattr(value, "__dlpack__"):
        array = np.asarray(value)
        # That is how a bf16 array comes back from a .npy or .npz.
        return array.view(DTYPES["bf16"]) if array.dtype == np.dtype("V2") else array
    try:
        return np.from_dlpack(value)
    except (BufferError, RuntimeError) as error:
        try:
            bits, code = _native.view_bits(value)
            return bits.view(DTYPES[_DLPACK_TYPES[code, bits.itemsize]])
        except (KeyError, TypeError):
            raise InvalidError(f"cannot read a {type(value).__name__}: {error}") from error


def convert(array: Array, dtype: np.dtype[Any], name: str) -> Array:
    """A dense array of `dtype`. Of other types, only those that NumPy defaults to are taken."""
    if array.dtype.name == dtype.name:
        return np.require(array, dtype, ["C", "A"])
    return _narrow(array, dtype, name)


@in_default_float_mode
def _narrow(array: Array, dtype: np.dtype[Any], name: str) -> Array:
    given = array.dtype.name
    if given not in NUMPY_DEFAULTS or (is_complex(array.dtype) and not is_complex(dtype)):
        raise InvalidError(f"the input '{name}' is {given}, but must be {dtype.name}")
    with np.errstate(all="ignore"):
        converted = array.astype(dtype, order="C")
        if is_integer(dtype):
            # A long double holds every 64-bit integer.
            wide = converted if dtype.itemsize == 8 else converted.astype(np.int64)
            fits = wide.astype(np.longdouble) == array.astype(np.longdouble)
        else:
            fits = np.isfinite(converted) | ~np.isfinite(array)
    if not fits.all():
        raise InvalidError(f"the input '{name}' has {array[~fits][0]}, which is no {dtype.name}")
    return converted
