"""Real architectures through ONNX and Core ML in f32, each at several shapes, against PyTorch."""

import random

import numpy as np
import pytest

pytest.importorskip("transformers")

import networks
from support.architectures import ARCHITECTURES
from support.coreml_cases import convert_network, ct
from support.onnx_cases import get_magnitude, run_model

# Of the result's largest magnitude.
TOLERANCE = 1e-4
CASES = [(name, route) for name, entry in ARCHITECTURES.items() for route in entry.routes]
SAMPLE = random.Random(0).sample(CASES, 16)


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")
@pytest.mark.parametrize(
    ("name", "route"),
    [pytest.param(*case, marks=() if case in SAMPLE else pytest.mark.full_suite) for case in CASES],
)
def test_architecture(name, route, tmp_path):
    sized = ARCHITECTURES[name].load(route)
    if route == "onnx":
        networks.write_onnx(sized[0], path := tmp_path / "model.onnx")
    else:
        model, _ = convert_network(
            sized[0], ct.target.iOS17, compute_precision=ct.precision.FLOAT32
        )
        model.save(str(path := tmp_path / "model.mlpackage"))

    for network in sized:
        inputs = network.inputs if route == "onnx" else networks.to_coreml_types(network.inputs)
        got, want = run_model(path, inputs, tmp_path)["result"], network.run()["result"]
        assert got.shape == want.shape
        error = np.abs(got - want).max() / get_magnitude(want)
        print(f"{name} {route} {want.shape}: {error:.1e}")
        assert error <= TOLERANCE
        # A result that hardly depends on the input would prove little.
        if len(want) > 1:
            assert np.abs(want[0] - want[1]).max() > 100 * TOLERANCE * get_magnitude(want)
