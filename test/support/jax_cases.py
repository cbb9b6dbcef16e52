"""Runs JAX functions through mps_cpu, with JAX itself as the witness."""

import jax
import numpy as np

import mps_cpu


def normal(*shape, dtype=np.float32):
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def assert_like_jax(results, expected, tolerance=1e-5):
    """Floats may differ by `tolerance` of their largest magnitude, and integers not at all."""
    for got, want in zip(results.values(), map(np.asarray, jax.tree.leaves(expected)), strict=True):
        assert (got.dtype, got.shape) == (want.dtype, want.shape)
        if want.dtype.kind in "biu":
            np.testing.assert_array_equal(got, want)
            continue
        got, want = got.astype(complex), want.astype(complex)
        largest = np.abs(want[np.isfinite(want)]).max(initial=0)
        np.testing.assert_allclose(got, want, rtol=0, atol=tolerance * largest)


def check_function(function, *arguments, tolerance=1e-5):
    """As it is exported, in the JIT; and as it is lowered, with CHLO's ops, in the reference."""
    compiled = jax.jit(function, keep_unused=True)
    expected = compiled(*arguments)
    exported = jax.export.export(compiled)(*arguments)
    for program, engine in ((exported, "jit"), (compiled.lower(*arguments).as_text(), "reference")):
        results = mps_cpu.load(program, engine=engine)(*arguments)
        assert_like_jax(results, expected, tolerance)


def export_with_shapes(function, arguments, shapes):
    specs = jax.export.symbolic_args_specs(arguments, shapes)
    return jax.export.export(jax.jit(function))(*specs)
