"""Checks a model from a test suite: `pytest examples`, with mps_cpu installed."""

from pathlib import Path

import numpy as np
import pytest

import mps_cpu

MODEL = Path(__file__).with_name("mlp.mlirbc")


@pytest.fixture
def x():
    return np.random.default_rng(0).normal(size=(2, 4)).astype(np.float32)


def test_the_rows_are_probabilities(x):
    results = mps_cpu.load(MODEL)(x)
    np.testing.assert_allclose(results["probabilities"].sum(axis=1), 1, rtol=1e-6)


def test_compiled_code_agrees_with_the_f64_interpreter(x):
    compiled = mps_cpu.load(MODEL, deterministic=True)
    reference = mps_cpu.load(MODEL, engine="reference")
    mps_cpu.assert_close(compiled(x=x), reference(x=x))


def test_a_wrong_shape_is_refused(x):
    with pytest.raises(mps_cpu.InvalidError, match="must be 2x4xf32"):
        mps_cpu.load(MODEL)(x.T)
