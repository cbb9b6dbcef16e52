"""Imports the named packages in order, and has each do its work between runs of ours."""

import importlib
import sys

import numpy as np

packages = {name: importlib.import_module(name) for name in sys.argv[1:]}
jax, mps_cpu, onnxruntime, torch = (packages[name] for name in sorted(packages))

# Neither side of the product is constant, which is where oneDNN is called.
a, b = np.random.default_rng(0).normal(size=(2, 512, 512)).astype(np.float32)


class Product(torch.nn.Module):
    def forward(self, a, b):
        return a @ b


torch.onnx.export(Product(), (torch.tensor(a), torch.tensor(b)), "m.onnx", input_names=["a", "b"])
model = mps_cpu.load("m.onnx", threads=2, cache=False)
for want in (
    lambda: torch.tensor(a) @ torch.tensor(b),
    lambda: onnxruntime.InferenceSession("m.onnx").run(None, {"a": a, "b": b})[0],
    lambda: jax.jit(jax.numpy.matmul)(a, b),
):
    [got] = model(a, b).values()
    np.testing.assert_allclose(got, np.asarray(want()), atol=1e-3)
