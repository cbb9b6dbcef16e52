"""An optional input that is left out is filled with its default."""

import numpy as np
import pytest

from support.coreml_cases import convert, ct, edit, ints, make_program, mb
from support.onnx_cases import assert_close, run_model

X = np.float32([1, 2, 3])


@pytest.fixture
def package(tmp_path):
    """Gives x * scale + sum(extra), and count."""

    def build(x, scale, extra, count):
        return mb.add(x=mb.mul(x=x, y=scale), y=mb.reduce_sum(x=extra)), count

    flexible = mb.TensorSpec((ct.converters.mil.mil.get_new_symbol(),))
    ports = [
        ct.TensorType("x", (3,)),
        ct.TensorType("scale", (3,), default_value=np.full(3, 0.5, np.float32)),
        ct.TensorType("extra", (ct.RangeDim(1, 9),), default_value=np.full(4, 10, np.float32)),
        ct.TensorType("count", (2,), np.int32, default_value=ints(-7, -7)),
    ]
    program = make_program(build, {"x": X, "scale": X, "extra": flexible, "count": ints(0, 0)})
    return convert(program, tmp_path / "m.mlpackage", inputs=ports)


@pytest.mark.parametrize("form", [None, "m.mlir", "m.mlirbc", "m.mpsgraphpackage"])
def test_defaults_survive_conversion(package, form, mps_convert, tmp_path):
    if form:
        mps_convert(package, "-o", package := tmp_path / form)
    results = run_model(package, {"x": X}, tmp_path)
    assert_close(results["y0"], X / 2 + 40)
    assert_close(results["y1"], ints(-7, -7))
    assert_close(run_model(package, {"x": X, "extra": X}, tmp_path)["y0"], X / 2 + 6)


def test_unnamed_inputs_come_before_defaults(package, mps_run, tmp_path):
    np.savez(tmp_path / "want.npz", y0=np.float32([46, 46, 46]))
    given = ("--input", "3xf32=2", "--input", "3xf32=3")
    notes = mps_run(package, *given, "--expect", tmp_path / "want.npz").stderr
    assert "'extra' has its default" in notes
    assert "'scale'" not in notes


def test_other_inputs_are_still_required(package, mps_run):
    message = mps_run(package, "--input", "scale=3xf32=1", status=2).stderr
    assert "missing inputs: 'x' (tensor<3xf32>);" in message


def test_default_is_zero_unless_stated(package, tmp_path):
    def change(spec, _):
        spec.description.input[1].type.multiArrayType.ClearField("floatDefaultValue")
        spec.description.input[3].type.multiArrayType.intDefaultValue = 2**24 + 1

    edit(package, change)
    results = run_model(package, {"x": X}, tmp_path)
    assert_close(results["y0"], np.full_like(X, 40))
    assert_close(results["y1"], ints(2**24 + 1, 2**24 + 1))


def test_default_shape_must_fit(package, mps_run):
    edit(package, lambda spec, _: spec.description.input[2].type.multiArrayType.shape.append(2))
    assert "default of the input 'extra'" in mps_run(package, status=2).stderr


@pytest.mark.parametrize(
    "default",
    [
        "1.0 : f32",
        "dense<1.0> : tensor<3xf32>",
        "dense<1.0> : tensor<2xf16>",
        "dense<[1.0, 2.0]> : tensor<2xf32>",
    ],
)
def test_stored_default_must_fit(default, write_model, mps_run):
    text = f"""func.func @main(%x: tensor<2xf32> {{mps.default = {default}}}) -> tensor<2xf32> {{
      return %x : tensor<2xf32>
    }}"""
    assert "mps.default" in mps_run(write_model(text), status=2).stderr
