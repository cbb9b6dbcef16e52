"""Uses all of the Python API of release 0.1.0. It takes a form of model.mlir."""

import sys
import warnings

import numpy as np

import mps_cpu


def raises(kind, call):
    try:
        call()
    except kind:
        return True
    return False


path = sys.argv[1]
is_compiled = path.endswith(".so")
x, step = np.float32([[1, 0, -1], [2, 1, 0.5]]), np.float16([1, 2])
want = {"y": x @ [[1, 2], [3, 4], [5, 6]], "calls": 11}

options = {"weights": f"{path}.weights"} if is_compiled else {"function": "main", "cpu": "native"}
model = mps_cpu.load(path, deterministic=True, threads=2, strict=True, cache=False, **options)
assert isinstance(model, mps_cpu.Model)
assert isinstance(mps_cpu.__version__, str)
assert all(isinstance(port, mps_cpu.Port) for port in model.inputs)
assert [(port.name, port.dtype, port.shape, port.is_state) for port in model.inputs] == [
    ("x", np.float32, (2 if is_compiled else None, 3), False),
    ("step", np.float16, (2,), False),
    ("total", np.float16, (2,), True),
]
assert [port.name for port in model.outputs] == ["y", "calls"]

results = model(x, step)
assert {name: array.tolist() for name, array in results.items()} == {
    "y": [[-4, -4], [7.5, 11]],
    "calls": 11,
}
assert model(step=step, x=x)["calls"] == 12
assert model.state["total"].tolist() == [2, 4]
model(x, step=[1, 1], total=np.float16([10, 20]))
assert model.state["total"].tolist() == [11, 21]
model.reset()
with warnings.catch_warnings(record=True) as notes:
    warnings.simplefilter("always")
    mps_cpu.assert_close(model(np.float64(x), step), want, atol=0, rtol=0, ulps=0)
assert [note.category for note in notes] == [mps_cpu.ConversionWarning]

if not is_compiled:
    wide = mps_cpu.load(path, engine="reference", precision="wide")
    assert mps_cpu.compare(wide(x, step), want)
    assert wide.state["total"].dtype == np.float32
    assert mps_cpu.load(path, engine="jit", precision="declared")(x[:1], step)["y"].shape == (1, 2)

wrong = want | {"y": want["y"] + [[0, 0], [0, 0.5]]}
comparisons = mps_cpu.compare(results, wrong, atol={"y": 0.25}, rtol=0)
assert isinstance(comparisons, mps_cpu.Comparisons)
assert not comparisons
assert comparisons["calls"]
y = comparisons["y"]
assert isinstance(y, mps_cpu.Comparison)
assert (y.name, y.passed, y.atol, y.rtol, y.ulps) == ("y", False, 0.25, 0, 0)
assert (y.mismatches, y.max_abs_error, y.worst) == (1, 0.5, (1, 1))
assert y.message in str(y)

assert raises(AssertionError, lambda: mps_cpu.assert_close(results, wrong))
for kind in (mps_cpu.InvalidError, mps_cpu.Error, ValueError):
    assert raises(kind, lambda: model(x.T, step))
for kind in (mps_cpu.Error, NotImplementedError):
    assert issubclass(mps_cpu.UnsupportedError, kind)
print("ok")
