"""Uses what release 0.2.0 added to the Python API. It takes a form of model.mlir."""

import sys

import numpy as np

import mps_cpu
import mps_cpu.coreml
import mps_cpu.stablehlo

path = sys.argv[1]
is_compiled = path.endswith(".so")
x = np.float32([[1, 0, -1], [2, 1, 0.5]])
want = 2 * x @ [[1, 2], [3, 4], [5, 6]]

model = mps_cpu.load(path, any_size=not is_compiled)
assert isinstance(model.inputs[0].feature, mps_cpu.Feature)
assert issubclass(mps_cpu.ShapeWarning, Warning)
for rows in (1, 2):
    mps_cpu.assert_close(model(x[:rows], 2.0)["y"], want[:rows], atol=0, rtol=0)
if "package" not in path:
    assert model.defaults == {"gain": 2}
    mps_cpu.assert_close(model(x), {"y": want}, min_psnr=100, min_cosine=0.999, top_k=1)

y = mps_cpu.compare(model(x, 2.0), {"y": want + 0.22}, min_psnr=30)["y"]
assert y.passed and 39 < y.psnr_db < 41 and y.cosine > 0.99

if not is_compiled:
    inputs = {"x": x, "gain": np.float32(2)}
    report = mps_cpu.debug.audit(path, inputs)
    assert report and not report.findings
    assert mps_cpu.debug.compare(path, path, inputs).worst is None
    [product] = mps_cpu.debug.trace(path, inputs, ops=["matmul"]).values()
    mps_cpu.assert_close(product, want / 2)
assert callable(mps_cpu.coreml.install) and callable(mps_cpu.stablehlo.to_generic)
print("ok")
