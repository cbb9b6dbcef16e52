"""f64 stays f64 in both engines: PyTorch's results are met far beyond what f32 could."""

import numpy as np
import pytest
import torch
from torch.nn import functional

import mps_cpu
from support.onnx_cases import parse

RANDOM = np.random.default_rng(0)
X, W = RANDOM.standard_normal((2, 4, 6, 5)), torch.from_numpy(RANDOM.standard_normal((4, 2, 3, 2)))
FUNCTIONS = {
    "circular": lambda x: x.sin() + x.cos() + (x / 9).tan() + x.atan() + (x / 9).asin().acos(),
    "exponential": lambda x: x.exp() + x.abs().log() + x.tanh() + x.erf() + x.abs() ** x,
    "activations": lambda x: x.sigmoid() + functional.gelu(x) + x.softmax(1) + x.log_softmax(2),
    "matmul": lambda x: x @ x[0].transpose(1, 2),
    "convolution": lambda x: functional.conv2d(x, W, None, (2, 1), 1, (1, 2), groups=2),
    "transposed": lambda x: functional.conv_transpose2d(x, W, None, (2, 3), 1, 1, groups=2),
    "pooling": lambda x: functional.max_pool2d(x, 3, 2, 1) + functional.avg_pool2d(x, 3, 2, 1),
    "resize": lambda x: functional.interpolate(x, scale_factor=3.0, mode="bilinear"),
    "norm": lambda x: functional.layer_norm(x, (5,), eps=0.5) + x.cumsum(2) + x.prod(1, True),
    "order": lambda x: ((x.sign() + x * 1e-12).topk(3).values - 1) * 1e6,
    "casts": lambda x: (x.sign().long() * (2**40 + 1)).double() + x.half().double(),
}


class Module(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_against_pytorch(name):
    want = FUNCTIONS[name](torch.from_numpy(X)).numpy()
    for options in ({}, {"engine": "reference"}, {"deterministic": True}):
        [got] = mps_cpu.load(Module(FUNCTIONS[name]), example_inputs=X, **options)(X).values()
        np.testing.assert_allclose(got, want, rtol=1e-13, atol=1e-13, strict=True)


def test_every_form_but_a_package_holds_it(mps_convert, mps_compile, tmp_path):
    text = "g (double[N] x) => (double[N] y) <double c = {0.1}> { s = Mul(x, c) y = Asinh(s) }"
    (path := tmp_path / "m.onnx").write_bytes(parse(text).SerializeToString())
    mps_compile(path, "-o", tmp_path / "m.so")
    for name in ("m.mlir", "m.mlirbc"):
        mps_convert(path, "-o", tmp_path / name)
    for name in ("m.mlir", "m.mlirbc", "m.so"):
        got = mps_cpu.load(tmp_path / name)(X.ravel())["y"]
        np.testing.assert_allclose(got, np.arcsinh(X.ravel() * 0.1), rtol=1e-15)
    message = mps_convert(path, "-o", tmp_path / "m.mpsgraphpackage", status=3).stderr
    assert "cannot hold f64" in message and "'mps.multiply'" in message
    assert not (tmp_path / "m.mpsgraphpackage").exists()
