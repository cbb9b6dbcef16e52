"""Tensor files, checked against NumPy and the safetensors package."""

import resource

import ml_dtypes
import numpy as np
import pytest
import safetensors
import safetensors.numpy

DTYPES = {
    "i1": np.bool_,
    **{f"si{bits}": np.dtype(f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": np.dtype(f"uint{bits}") for bits in (8, 16, 32, 64)},
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
}
SAFETENSORS_NAMES = "BOOL I8 I16 I32 I64 U8 U16 U32 U64 F16 BF16 F32"
X = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
SAVERS = {
    "stored": lambda file, arrays: np.savez(file, **arrays),
    "deflated": lambda file, arrays: np.savez_compressed(file, **arrays),
    "safetensors": lambda file, arrays: file.write(safetensors.numpy.save(arrays, {"a": "b"})),
}


@pytest.mark.parametrize("save", SAVERS)
def test_every_type_passes_through(mps_run, identity_model, tmp_path, save):
    rng = np.random.default_rng(0)
    arrays = [(rng.random((3, 5)) * 100).astype(dtype) for dtype in DTYPES.values()]
    model = identity_model(*(f"3x5x{name}" for name in DTYPES))
    with (tmp_path / "inputs").open("wb") as file:
        SAVERS[save](file, {f"arg{i}": array for i, array in enumerate(arrays)})
    for output in ("out.npz", "out.safetensors"):
        mps_run(model, "--inputs", tmp_path / "inputs", "--output", tmp_path / output)

    npz = np.load(tmp_path / "out.npz")
    entries = dict(safetensors.deserialize((tmp_path / "out.safetensors").read_bytes()))
    for i, (array, name) in enumerate(zip(arrays, SAFETENSORS_NAMES.split(), strict=True)):
        got, entry = npz[f"out{i}"], entries[f"out{i}"]
        assert got.dtype == (np.dtype("V2") if name == "BF16" else array.dtype)
        assert (got.shape, got.tobytes()) == (array.shape, array.tobytes())
        assert (entry["dtype"], entry["shape"], entry["data"]) == (name, [3, 5], array.tobytes())


@pytest.mark.parametrize(
    ("array", "version"),
    [
        (X, (1, 0)),
        (X, (2, 0)),
        (X, (3, 0)),
        (np.asfortranarray(X), None),
        (np.asfortranarray(X.astype(">f4")), None),
        (np.array(7, np.float32), None),
        (X[0, 0], None),
        (X[:, :0], None),
    ],
)
def test_npy_variants(mps_run, identity_model, tmp_path, array, version):
    with (tmp_path / "x.npy").open("wb") as file:
        np.lib.format.write_array(file, array, version)
    model = identity_model("".join(f"{n}x" for n in array.shape) + "f32")
    mps_run(model, "--input", f"@{tmp_path}/x.npy", "--output", tmp_path / "y.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), array.astype("<f4"), strict=True)


def test_numpy_defaults_are_converted(mps_run, identity_model, tmp_path):
    model, floats = identity_model("3xf16", "2xsi8"), np.array([0.1, 1 / 3, 2049.0001])
    np.savez(tmp_path / "in.npz", arg0=floats, arg1=[-128, 127])
    done = mps_run(model, "--inputs", tmp_path / "in.npz", "--output", tmp_path / "out.npz")
    assert "from f64 to f16" in done.stderr
    got = np.load(tmp_path / "out.npz")
    np.testing.assert_array_equal(got["out0"], floats.astype(np.float16), strict=True)
    np.testing.assert_array_equal(got["out1"], np.int8([-128, 127]), strict=True)

    np.savez(tmp_path / "in.npz", arg0=floats, arg1=[0, 128])
    done = mps_run(model, "--inputs", tmp_path / "in.npz", status=2)
    assert "'arg1': the value 128 does not fit si8" in done.stderr


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.array([{}, 1], object), "pickled"),
        (np.zeros(2, np.complex64), "wrong element type"),
        (np.zeros(2, "<U1"), "'<U1'"),
        (np.zeros(2, [("a", "f4")]), "structured"),
    ],
)
def test_arrays_that_are_refused(mps_run, identity_model, tmp_path, array, message):
    np.save(tmp_path / "x.npy", array)
    done = mps_run(identity_model("2xf32"), f"--input=@{tmp_path}/x.npy", status=2)
    assert message in done.stderr


@pytest.mark.parametrize("save", [*SAVERS, "npy"])
def test_truncated_files(mps_run, identity_model, tmp_path, save):
    model, path = identity_model("2x3x4xf32"), tmp_path / "inputs"
    with path.open("wb") as file:
        SAVERS.get(save, lambda file, _: np.save(file, X))(file, {"arg0": X})
    intact = path.read_bytes()
    for size in (0, 7, 9, 30, len(intact) // 2, len(intact) - 1):
        path.write_bytes(intact[:size])
        assert f"error: {path}: " in mps_run(model, "--inputs", path, status=2).stderr


def test_npz_checksum(mps_run, identity_model, tmp_path):
    path = tmp_path / "in.npz"
    np.savez(path, arg0=X)
    path.write_bytes(path.read_bytes().replace(X.tobytes(), (X + 1).tobytes()))
    assert "CRC" in mps_run(identity_model("2x3x4xf32"), "--inputs", path, status=2).stderr


@pytest.mark.parametrize("name", ["out.npy", "out.npz", "out.safetensors"])
def test_a_failed_write_keeps_the_old_file(mps_run, identity_model, tmp_path, name):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    model = identity_model("4096xf32")
    (tmp_path / name).write_text("old")
    done = mps_run(model, "--output", tmp_path / name, status=2, preexec_fn=limit_file_size)
    assert "File too large" in done.stderr
    assert (tmp_path / name).read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {model.name, name}


def test_bad_output_paths(mps_run, identity_model, tmp_path):
    model, inputs = identity_model("f32", "f32"), tmp_path / "in.npz"
    np.savez(inputs, arg0=1.0, arg1=2.0)
    for output, message in {
        "in.npz": "would overwrite",
        "out.npy": "holds one array",
        "out.txt": "must end in",
        "absent/out.npz": "no folder",
    }.items():
        done = mps_run(model, "--inputs", inputs, "--output", tmp_path / output, status=2)
        assert message in done.stderr
