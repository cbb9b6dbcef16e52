"""How far a whole array is from another, as tools/Common/Running/Distance.h defines it."""

import math
from dataclasses import dataclass

import numpy as np

from mps_cpu._arrays import Array, is_complex


@dataclass(frozen=True)
class Distance:
    error: float
    """The norm of the difference over that of what is wanted."""
    cosine: float
    psnr_db: float


def measure(got: Array, want: Array) -> Distance:
    """A NaN or an infinity that only one side has makes each figure its worst."""
    wide = np.complex128 if is_complex(got.dtype) or is_complex(want.dtype) else np.float64
    a, b = got.astype(wide).ravel(), want.astype(wide).ravel()
    are_finite = np.isfinite(a) & np.isfinite(b)
    if not (are_finite | (a == b) | (np.isnan(a) & np.isnan(b))).all():
        return Distance(math.inf, -1, -math.inf)
    a, b = a[are_finite], b[are_finite]
    gap, own, wanted = (float(np.linalg.norm(x)) for x in (a - b, a, b))
    if gap == 0:
        return Distance(0, 1, math.inf)
    cosine = float(np.vdot(a, b).real) / (own * wanted) if own * wanted else 0
    ratio = float(abs(b).max()) * math.sqrt(b.size) / gap
    psnr = 20 * math.log10(ratio) if ratio else -math.inf
    return Distance(gap / wanted if wanted else 1, max(-1, min(cosine, 1)), psnr)


def measure_top_agreement(got: Array, want: Array, count: int) -> float:
    """The share of the rows in which the best class of `want` is among the best of `got`."""
    if got.size == 0:
        return 1
    width = next((extent for extent in reversed(got.shape) if extent > 1), 1)
    a, b = (x.real.astype(np.float64).reshape(-1, width) for x in (got, want))
    best = b.argmax(1, keepdims=True)
    scores = np.take_along_axis(a, best, 1)
    ranks = ((a > scores) | ((a == scores) & (np.arange(width) < best))).sum(1)
    return float(np.mean((ranks < count) & ~np.isnan(scores[:, 0])))
