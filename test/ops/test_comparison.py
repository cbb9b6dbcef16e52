"""The other tests are only as strict as `find_mismatch`."""

import numpy as np
import pytest

from support.arrays import f16, f32, find_mismatch, si64


@pytest.mark.parametrize(
    ("got", "want", "dtype", "tolerance", "passes"),
    [
        (1 + 2**-23, 1, f32, {}, False),
        (1 + 2**-22, 1, f32, {"ulps": 1}, False),
        (1 + 2**-22, 1, f32, {"ulps": 2}, True),
        (1 + 2**-10, 1, f16, {"ulps": 8}, False),
        (1, 1 + 2**-12, f16, {}, True),
        (np.inf, 70000, f16, {}, True),
        (65504, 70000, f16, {"ulps": 8}, False),
        (0.0, -0.0, f32, {}, False),
        (0.0, -0.0, f32, {"atol": 0}, True),
        (np.nan, np.nan, f32, {}, True),
        (np.nan, 1, f32, {"atol": 9}, False),
        (1, np.nan, f32, {"atol": 9}, False),
        (2**53, 2**53 + 1, si64, {}, False),
        ([1], 1, f32, {}, False),
    ],
)
def test_find_mismatch(got, want, dtype, tolerance, passes):
    with np.errstate(over="ignore"):
        fault = find_mismatch(np.array(got, dtype), np.array(want), dtype, **tolerance)
    assert (fault is None) == passes
