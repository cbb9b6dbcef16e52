"""The rules of `mps-run --expect`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import ml_dtypes
import numpy as np

from mps_cpu._arrays import DTYPES, Array, is_complex, is_integer, to_array
from mps_cpu._errors import InvalidError
from mps_cpu._host import in_default_float_mode

Tolerance = float | Mapping[str, float] | None
Rule = tuple[float, float, float]

_PART_TOLERANCES = {"f32": (1e-5, 1e-4), "f16": (1e-3, 1e-2), "bf16": (1e-2, 5e-2)}
_DEFAULT_TOLERANCES = {
    DTYPES[name]: tolerances
    for part, tolerances in _PART_TOLERANCES.items()
    for name in (part, f"complex<{part}>")
}


@dataclass(frozen=True)
class Comparison:
    """How one result differs from what was expected. It is true if it passed."""

    name: str
    passed: bool
    atol: float
    rtol: float
    ulps: float
    mismatches: int
    max_abs_error: float
    """Over the elements that are finite on both sides."""
    worst: tuple[int, ...] | None
    """The index of the failing element that takes the largest share of its tolerance."""
    message: str

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return f"{self.name}: {self.message}"


class Comparisons(dict[str, Comparison]):
    """By the result's name. It is true only if all passed, so that it can be asserted."""

    def __bool__(self) -> bool:
        return all(self.values())


def _widen(array: Array) -> Array:
    """To a type that holds every value exactly, 64-bit integers included."""
    if is_complex(array.dtype):
        return array.astype(np.complex128)
    return array.astype(np.longdouble if array.itemsize == 8 else np.float64)


def _are_alike(a: Array, b: Array) -> Any:
    return (a == b) | (np.isnan(a) & np.isnan(b))


def _get_spacing(magnitudes: Array, dtype: np.dtype[Any]) -> Any:
    if is_integer(dtype):
        return 1
    facts = ml_dtypes.finfo(dtype)  # type: ignore[no-untyped-call]
    _, exponents = np.frexp(np.maximum(magnitudes, float(facts.smallest_normal)))
    return np.ldexp(float(facts.eps), exponents - 1)


def _compare_one(name: str, got: Array, want: Array, rule: Rule) -> Comparison:
    if got.shape != want.shape:
        message = f"the shape is {got.shape}, but {want.shape} is expected"
        return Comparison(name, False, *rule, got.size, float("nan"), None, message)
    atol, rtol, ulps = rule
    a, b = _widen(got).ravel(), _widen(want).ravel()
    with np.errstate(all="ignore"):
        are_finite = np.isfinite(a) & np.isfinite(b)
        errors = np.where(are_finite, abs(a - b), 0)
        limits = atol + rtol * abs(b) + ulps * _get_spacing(abs(b), got.dtype)
        are_alike = _are_alike(a.real, b.real) & _are_alike(a.imag, b.imag)
        fails = ~are_alike & ~(are_finite & (errors <= limits))
        shares = np.where(are_finite, errors / np.maximum(limits, 1e-200), np.inf)
    mismatches, max_error = int(np.count_nonzero(fails)), float(errors.max(initial=0))
    message = f"max error {max_error:.3g} (atol {atol:g}, rtol {rtol:g}, ulps {ulps:g})"
    if not mismatches:
        return Comparison(name, True, *rule, 0, max_error, None, f"matches: {message}")
    worst = tuple(map(int, np.unravel_index(np.where(fails, shares, -1).argmax(), got.shape)))
    message = (
        f"{mismatches} of {got.size} elements differ: {message}; "
        f"worst at {list(worst)}: got {got[worst]}, expected {want[worst]}"
    )
    return Comparison(name, False, *rule, mismatches, max_error, worst, message)


def _choose_rule(name: str, dtype: np.dtype[Any], *tolerances: Tolerance) -> Rule:
    atol, rtol, ulps = (
        given.get(name) if isinstance(given, Mapping) else None if is_integer(dtype) else given
        for given in tolerances
    )
    absolute, relative = _DEFAULT_TOLERANCES.get(dtype, (0, 0)) if ulps is None else (0, 0)
    rule = absolute if atol is None else atol, relative if rtol is None else rtol, ulps or 0
    if not all(number >= 0 for number in rule):
        raise InvalidError("a tolerance cannot be negative or NaN")
    return rule


@in_default_float_mode
def compare(
    got: Mapping[str, Any],
    want: Mapping[str, Any],
    *,
    atol: Tolerance = None,
    rtol: Tolerance = None,
    ulps: Tolerance = None,
) -> Comparisons:
    """Compares each array of `want` with that of the same name in `got`.

    An element passes where |got - want| <= atol + rtol * |want| + ulps * ulp(want). A NaN matches
    only a NaN, and an infinity only itself. A tolerance is one number for all float results, or
    numbers by name. Without `ulps`, the result's type decides those that are left out.
    """
    if not isinstance(got, Mapping) or not isinstance(want, Mapping):
        raise InvalidError("results are compared by name; give two mappings of arrays")
    if not want:
        raise InvalidError("there is nothing to compare")
    for names in (want, atol, rtol, ulps):
        if isinstance(names, Mapping) and (unknown := sorted(names.keys() - got.keys())):
            raise InvalidError(f"the results are {list(got)}, and do not include {unknown}")
    comparisons = Comparisons()
    for name in want:
        result = to_array(got[name])
        rule = _choose_rule(name, result.dtype, atol, rtol, ulps)
        comparisons[name] = _compare_one(name, result, to_array(want[name]), rule)
    return comparisons


def assert_close(
    got: Mapping[str, Any],
    want: Mapping[str, Any],
    *,
    atol: Tolerance = None,
    rtol: Tolerance = None,
    ulps: Tolerance = None,
) -> None:
    """As `compare`, but raises an AssertionError that describes each result that differs."""
    __tracebackhide__ = True
    failed = [str(c) for c in compare(got, want, atol=atol, rtol=rtol, ulps=ulps).values() if not c]
    if failed:
        raise AssertionError("\n".join(failed))
