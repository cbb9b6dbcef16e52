"""Complex, f8 and sub-byte elements in tensor files, literals and weights."""

import ml_dtypes
import numpy as np
import pytest
import safetensors

SMALL_TYPES = [
    ("si2", ml_dtypes.int2, [-2, 1], np.int8, "I8"),
    ("ui2", ml_dtypes.uint2, [0, 3], np.uint8, "U8"),
    ("si4", ml_dtypes.int4, [-8, 7], np.int8, "I8"),
    ("ui4", ml_dtypes.uint4, [1, 15], np.uint8, "U8"),
    ("f8E4M3FN", ml_dtypes.float8_e4m3fn, [-448, 2**-9], np.float32, "F8_E4M3"),
    ("f8E5M2", ml_dtypes.float8_e5m2, [57344, -(2**-16)], np.float32, "F8_E5M2"),
]


@pytest.mark.parametrize(("name", "dtype", "values", "stand_in", "file_type"), SMALL_TYPES)
def test_small_types(
    mps_run, evaluate, identity_model, tmp_path, name, dtype, values, stand_in, file_type
):
    model, array = identity_model(f"2x{name}"), np.array(values, dtype)
    for given in (array, array.astype(stand_in)):
        np.testing.assert_array_equal(evaluate(model, given)["out0"], stand_in(values), strict=True)

    np.save(want := tmp_path / "want.npy", array)
    out = tmp_path / "out.safetensors"
    mps_run(
        model, "--input", f"2x{name}={values[0]},{values[1]}", "--expect", want, "--output", out
    )
    ((_, entry),) = safetensors.deserialize(out.read_bytes())
    stored = array if name.startswith("f8") else stand_in(values)
    assert (entry["dtype"], bytes(entry["data"])) == (file_type, stored.tobytes())
    mps_run(model, "--input", f"2x{name}=1", "--expect", out, status=1)


@pytest.mark.parametrize("part", ["f16", "bf16", "f32"])
@pytest.mark.parametrize("dtype", ["<c8", ">c8", "<c16"])
def test_complex_files(evaluate, identity_model, part, dtype):
    values = [1 + 2j, -0.5 - 3j]
    got = evaluate(identity_model(f"2xcomplex<{part}>"), np.array(values, dtype))["out0"]
    np.testing.assert_array_equal(got, np.complex64(values), strict=True)


def test_complex_literals_and_previews(mps_run, report, identity_model, tmp_path):
    given = identity_model("3xcomplex<f32>"), "--input", "3xcomplex<f32>=1e+1-2.5e-1j,2j,3"
    assert "[10-0.25j, 0+2j, 3+0j]" in mps_run(*given).stdout
    out = tmp_path / "out.safetensors"
    assert report(*given, "--output", out)["outputs"][0]["preview"] == [[10, -0.25], [0, 2], [3, 0]]
    assert b'"C64"' in out.read_bytes()
    assert out.read_bytes().endswith(np.complex64([10 - 0.25j, 2j, 3]).tobytes())
    mps_run(*given, "--expect", out)


def test_complex_error_is_a_modulus(report, identity_model, tmp_path):
    np.save(want := tmp_path / "want.npy", np.complex64([4 + 5j]))
    given = identity_model("1xcomplex<f32>"), "--input", "1xcomplex<f32>=1+1j", "--expect", want
    (output,) = report(*given, "--atol", 4.5, status=1)["outputs"]
    assert output["comparison"]["max_abs_error"] == 5
    assert report(*given, "--atol", 5)["status"] == "ok"


def test_generated_complex_inputs(report, identity_model):
    parts = np.array(report(identity_model("8xcomplex<f16>"))["outputs"][0]["preview"])
    assert np.abs(parts).max() <= 1
    assert len(np.unique(parts)) == 16


@pytest.mark.parametrize("literal", ["si4=8", "ui2=4", "f8E4M3FN=500", "f8E4M3FN=inf", "f32=1j"])
def test_values_that_do_not_fit(mps_run, identity_model, literal):
    model = identity_model(literal.split("=")[0])
    assert "does not fit" in mps_run(model, "--input", literal, status=2).stderr


@pytest.mark.parametrize("engine", ["jit", "reference"])
@pytest.mark.parametrize("data", ["F108", "010F08"], ids=["packed", "bytes"])
def test_sub_byte_weights(report, write_model, engine, data):
    model = write_model(f"""
        func.func @main() -> tensor<3xsi4> {{
          %w = "mps.constant"() <{{value = #mps.buffer_tensor<w> : tensor<3xsi4>}}>
              : () -> tensor<3xsi4>
          return %w : tensor<3xsi4>
        }}
        {{-# dialect_resources: {{ mps: {{ w: "0x01000000{data}" }} }} #-}}""")
    assert report(model, "--engine", engine)["outputs"][0]["preview"] == [1, -1, -8]
