"""Weights that coremltools compresses stay so, and give the numbers of their expanded form."""

import json

import numpy as np
import pytest
import torch

from support.coreml_cases import ct, normal
from support.coreml_networks import convert_function

optimize = ct.optimize.coreml


@pytest.mark.parametrize(
    ("compress", "config"),
    [
        (optimize.palettize_weights, optimize.OpPalettizerConfig("uniform", 4)),
        (optimize.linear_quantize_weights, optimize.OpLinearQuantizerConfig()),
        (
            optimize.linear_quantize_weights,
            optimize.OpLinearQuantizerConfig(dtype="int4", granularity="per_block"),
        ),
    ],
    ids=["palette", "int8", "int4 blocks"],
)
def test_a_compressed_linear_layer(compress, config, mps_run, tmp_path):
    torch.manual_seed(0)
    layer, x = torch.nn.Linear(128, 64, bias=False), normal(1, 128)
    options = {"modules": [layer], "minimum_deployment_target": ct.target.iOS18}
    model = convert_function(layer, [ct.TensorType("x", x.shape, np.float32)], **options)
    small = compress(model, optimize.OptimizationConfig(config))
    small.save(path := str(tmp_path / "m.mlpackage"))
    [weights] = optimize.get_weights_metadata(optimize.decompress_weights(small)).values()
    np.save(tmp_path / "x.npy", x)
    np.save(tmp_path / "y.npy", np.float64(x) @ weights.val.T)

    files = "--inputs", tmp_path / "x.npy", "--expect", tmp_path / "y.npy"
    report = json.loads(mps_run(path, *files, "--atol=1e-5", "--profile", "--json").stdout)
    assert sum("coded" in step["code"] for step in report["profile"]["steps"]) == 1
