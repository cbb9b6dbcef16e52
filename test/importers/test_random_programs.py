"""Random programs through each way in, with static and dynamic shapes, against NumPy."""

import numpy as np
import pytest

from support.onnx_cases import run_model
from support.random_programs import Program
from support.routes import CoreML, Mps, Onnx

ROUTES = (Mps, Onnx, CoreML)
# Programs share a file, since starting a process costs more than compiling one.
BATCH_SIZE = 10
QUICK_BATCHES, ALL_BATCHES = 18, 1500


@pytest.mark.parametrize(
    "batch",
    [pytest.param(i, marks=[pytest.mark.slow] * (i >= QUICK_BATCHES)) for i in range(ALL_BATCHES)],
)
def test_the_results_are_numpy_s(batch, tmp_path):
    seeds = range(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE)
    programs = [Program(seed) for seed in seeds]
    route = ROUTES[batch % len(ROUTES)]()
    path, names = route.save(programs, batch % 2 == 1, tmp_path)
    inputs = {f"arg{i}": program.values[0] for i, program in enumerate(programs)}
    results = run_model(path, inputs, tmp_path, "--no-cache")
    for seed, program, name in zip(seeds, programs, names, strict=True):
        np.testing.assert_array_equal(
            results[name], program.values[-1], f"seed {seed}", strict=True
        )
