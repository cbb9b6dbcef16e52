"""Element types, test data, and the comparison of results."""

import ml_dtypes
import numpy as np

f16, bf16, f32, f64 = map(np.dtype, (np.float16, ml_dtypes.bfloat16, np.float32, np.float64))
si8, si16, si32, si64 = map(np.dtype, (np.int8, np.int16, np.int32, np.int64))
ui8, ui16, ui32, ui64 = map(np.dtype, (np.uint8, np.uint16, np.uint32, np.uint64))
i1, c64 = np.dtype(bool), np.dtype(np.complex64)
si2, ui2, si4, ui4, f8e4m3, f8e5m2 = (
    np.dtype(getattr(ml_dtypes, name))
    for name in ("int2", "uint2", "int4", "uint4", "float8_e4m3fn", "float8_e5m2")
)
c32 = "complex<f16>"

FLOATS = (f16, bf16, f32)
INTEGERS = (si8, si16, si32, si64, ui8, ui16, ui32, ui64)
NUMBERS = FLOATS + INTEGERS
ALL_TYPES = (*NUMBERS, i1)

# Rank 0, no elements, and sizes around those of vectors and of parallel loops.
SHAPES = ((), (1,), (3, 0, 2), (7,), (3, 33), (2, 1, 3, 2, 1, 5), (257, 259))

_random = np.random.default_rng(0)


def reseed(seed=0):
    _random.bit_generator.state = np.random.default_rng(seed).bit_generator.state


def type_name(dtype):
    """The name that MLIR prints."""
    if dtype in INTEGERS:
        return f"{'si' if dtype.kind == 'i' else 'ui'}{8 * dtype.itemsize}"
    names = {f16: "f16", bf16: "bf16", f32: "f32", i1: "i1", c64: "complex<f32>", c32: c32}
    names |= {si2: "si2", ui2: "ui2", si4: "si4", ui4: "ui4"}
    return (names | {f8e4m3: "f8E4M3FN", f8e5m2: "f8E5M2"})[dtype]


def sample(shape, dtype=f32, scale=2.0):
    """Normally distributed floats, or integers from the type's whole range."""
    if dtype == c64:
        return np.asarray(sample(shape, f32, scale) + 1j * sample(shape, f32, scale), c64)
    if dtype in FLOATS:
        return np.asarray(scale * _random.standard_normal(shape)).astype(dtype)
    low, high = (0, 1) if dtype == i1 else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return np.asarray(_random.integers(low, high, shape, dtype, endpoint=True))


def integers(shape, dtype=f32, low=-3, high=3):
    """By default small enough for sums of products to be exact in any order."""
    return np.asarray(_random.integers(low, high, shape, endpoint=True)).astype(dtype)


def edge_values(dtype):
    """The values at which arithmetic on a type tends to go wrong."""
    if dtype == i1:
        return np.array([False, True])
    if dtype in FLOATS:
        info = ml_dtypes.finfo(dtype)
        limits = [info.smallest_subnormal, info.smallest_normal, info.eps, info.max]
        sizes = [0, 0.5, 1, 1.5, 2.5, 3, 12, 100, 300, *map(float, limits), np.inf]
        return np.array([*sizes, *(-float(size) for size in sizes), np.nan]).astype(dtype)
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    values = [low, low + 1, -7, -2, -1, 0, 1, 2, 7, 100, 200, 2**24 + 1, 2**53 + 1, high - 1, high]
    return np.array([value for value in values if low <= value <= high], dtype)


def exact(array):
    """Floats widened to f64, in which the references compute. Other types stay."""
    if array.dtype == c64:
        return array.astype(np.complex128)
    return array.astype(f64) if array.dtype in FLOATS else array


def find_mismatch(got, want, dtype, ulps=None, atol=None):
    """Describes how `got` differs from `want` rounded to `dtype`, or returns None.

    A tolerance bounds the error before that rounding, with ulps counted in f32, so a 16-bit
    result gets no slack of its own. Zeros must have the right sign unless `atol` is given.
    """
    if (got.dtype, got.shape) != (dtype, want.shape):
        return f"got {got.dtype}{list(got.shape)}, want {dtype}{list(want.shape)}"
    if dtype == c64:
        # Both parts share the error that the magnitude allows.
        error = (ulps or 0) * 2.0**-23 * np.abs(want) + (atol or 0)
        parts = (
            find_mismatch(part(got), part(want), f32, atol=error) for part in (np.real, np.imag)
        )
        return next(filter(None, parts), None)
    if dtype in FLOATS:
        got, want = exact(got), want.astype(f64)
        ulp = np.ldexp(1.0, np.frexp(np.maximum(np.abs(want), 2.0**-126))[1] - 24)
        error = np.where(np.isfinite(want), (ulps or 0) * ulp + (0 if atol is None else atol), 0)
        low, high = (exact(np.asarray(want + e).astype(dtype)) for e in (-error, error))
        right = (low <= got) & (got <= high)
        if atol is None:
            right &= (got != 0) | (np.signbit(got) == np.signbit(want))
        right |= np.isnan(got) & np.isnan(want)
    else:
        right = got == want
    wrong = [tuple(map(int, index)) for index in np.argwhere(~np.asarray(right))]
    if not wrong:
        return None
    examples = "; ".join(f"at {list(i)} got {got[i]}, want {want[i]}" for i in wrong[:4])
    return f"{len(wrong)} of {got.size} differ: {examples}"
