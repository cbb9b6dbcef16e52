"""The rules of `mps-run --expect`."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import ml_dtypes
import numpy as np

from mps_cpu._arrays import DTYPES, Array, is_complex, is_integer, to_array
from mps_cpu._errors import InvalidError
from mps_cpu._files import read_tensors
from mps_cpu._host import in_default_float_mode
from mps_cpu._measures import measure, measure_top_agreement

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
    """Over the elements that are finite on both sides. Infinite if it failed and there is none."""
    worst: tuple[int, ...] | None
    """The index of the failing element that takes the largest share of its tolerance."""
    message: str
    psnr_db: float = math.nan
    cosine: float = math.nan
    top_k_agreement: float | None = None
    """With `top_k`: the share of the rows whose expected class is among the best."""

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
    if got.size and not are_finite.any():
        message = "no error can be measured, since no element is finite on both sides"
        max_error = math.inf if mismatches else 0
    elif not are_finite.all():
        message += (
            f" over the {np.count_nonzero(are_finite)} elements that are finite on both sides"
        )
    if not mismatches:
        return Comparison(name, True, *rule, 0, max_error, None, f"matches: {message}")
    worst = tuple(map(int, np.unravel_index(np.where(fails, shares, -1).argmax(), got.shape)))
    message = (
        f"{mismatches} of {got.size} elements differ: {message}; "
        f"worst at {list(worst)}: got {got[worst]}, expected {want[worst]}"
    )
    return Comparison(name, False, *rule, mismatches, max_error, worst, message)


def _pick(name: str, dtype: np.dtype[Any], *options: Tolerance) -> list[float | None]:
    """What is meant for logits must not let a wrong token through."""
    return [
        given.get(name) if isinstance(given, Mapping) else None if is_integer(dtype) else given
        for given in options
    ]


def _choose_rule(
    dtype: np.dtype[Any], atol: float | None, rtol: float | None, ulps: float | None
) -> Rule:
    absolute, relative = _DEFAULT_TOLERANCES.get(dtype, (0, 0)) if ulps is None else (0, 0)
    rule = absolute if atol is None else atol, relative if rtol is None else rtol, ulps or 0
    if not all(number >= 0 for number in rule):
        raise InvalidError("a tolerance cannot be negative or NaN")
    return rule


def _judge(name: str, got: Array, want: Array, options: list[float | None]) -> Comparison:
    atol, rtol, ulps, min_psnr, min_cosine, top_k = options
    result = _compare_one(name, got, want, _choose_rule(got.dtype, atol, rtol, ulps))
    if got.shape != want.shape:
        return result
    distance = measure(got, want)
    result = replace(result, psnr_db=distance.psnr_db, cosine=distance.cosine)
    checks = {}
    if min_psnr is not None:
        checks[f"PSNR {distance.psnr_db:.2f} dB (at least {min_psnr:g})"] = (
            distance.psnr_db >= min_psnr
        )
    if min_cosine is not None:
        checks[f"cosine {distance.cosine:.9g} (at least {min_cosine:.9g})"] = (
            distance.cosine >= min_cosine
        )
    if top_k is not None:
        if top_k < 1 or top_k % 1 != 0:
            raise InvalidError(f"top_k must be a positive integer, not {top_k}")
        share = measure_top_agreement(got, want, int(top_k))
        result = replace(result, top_k_agreement=share)
        checks[f"the expected class is in the top {top_k} in {100 * share:g}% of the rows"] = (
            share == 1
        )
    if not checks:
        return result
    if (atol, rtol, ulps) != (None, None, None) or math.isinf(distance.error):
        checks[result.message] = result.passed
    return replace(result, passed=all(checks.values()), message="; ".join(checks))


def _name_arrays(got: Any, want: Any) -> tuple[Mapping[str, Any], Mapping[str, Any]]:
    got, want = (read_tensors(x) if isinstance(x, str | os.PathLike) else x for x in (got, want))
    named = [side for side in (got, want) if isinstance(side, Mapping)]
    if len(named) == 1 and len(named[0]) != 1:
        raise InvalidError(f"a plain array has no name, and the other side has {list(named[0])}")
    name = next(iter(named[0]), "") if named else "array"
    got, want = (side if isinstance(side, Mapping) else {name: side} for side in (got, want))
    return got, want


@in_default_float_mode
def compare(
    got: Any,
    want: Any,
    *,
    atol: Tolerance = None,
    rtol: Tolerance = None,
    ulps: Tolerance = None,
    min_psnr: Tolerance = None,
    min_cosine: Tolerance = None,
    top_k: Tolerance = None,
) -> Comparisons:
    """Compares each array of `want` with that of the same name in `got`.

    Each is a mapping of arrays, one array, or the path of a .npy, .npz or .safetensors file.

    An element passes where |got - want| <= atol + rtol * |want| + ulps * ulp(want). A NaN matches
    only a NaN, and an infinity only itself. A tolerance is one number for all float results, or
    numbers by name. Without `ulps`, the result's type decides those that are left out. The last
    three options judge a whole array, in place of those defaults.
    """
    got, want = _name_arrays(got, want)
    if not want:
        raise InvalidError("there is nothing to compare")
    options = atol, rtol, ulps, min_psnr, min_cosine, top_k
    aliases = getattr(got, "names", {})
    for names in (want, *options):
        if isinstance(names, Mapping) and (
            unknown := sorted(names.keys() - got.keys() - aliases.keys())
        ):
            raise InvalidError(f"the results are {list(got)}, and do not include {unknown}")
    comparisons = Comparisons()
    for name in want:
        result, wanted = to_array(got[name]), to_array(want[name])
        if result.dtype.kind in "OSU" or wanted.dtype.kind in "OSU":
            raise InvalidError(f"'{name}' is no array of numbers")
        comparisons[name] = _judge(name, result, wanted, _pick(name, result.dtype, *options))
    return comparisons


def assert_close(got: Any, want: Any, **options: Tolerance) -> None:
    """As `compare`, but raises an AssertionError that describes each result that differs."""
    __tracebackhide__ = True
    if failed := [str(c) for c in compare(got, want, **options).values() if not c]:
        raise AssertionError("\n".join(failed))
