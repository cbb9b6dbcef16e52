"""Files and names as people have them, in each tool."""

import io
import os
import pickle
import struct
import zipfile

import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy

from support import models
from support.programs import MLP, run
from support.tools import BIN_DIR, run_tool

LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12345\n"
# Root would write to any folder.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
X = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
FLOATS = {
    "f32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2": ml_dtypes.float8_e5m2,
}


@pytest.fixture(params=["mps-run", "compiled"])
def make_command(request, write_model, compile_model):
    """`make_command(text)` gives a command that takes --inputs and --output."""

    def make(text):
        model = write_model(text)
        if request.param == "compiled":
            return [compile_model(model, "program", "--executable")]
        return [BIN_DIR / "mps-run", model]

    return make


def pass_through(command, folder, *arrays, status=0):
    np.savez(folder / "in.npz", **{f"arg{i}": array for i, array in enumerate(arrays)})
    done = run(*command, "--inputs=in.npz", "--output=out.npz", cwd=folder, status=status)
    return done.stderr, dict(np.load(folder / "out.npz")) if status == 0 else None


def test_npy_versions_orders_and_ranks(make_command, tmp_path):
    arrays = [
        (X, (2, 0), "2x3x4xf32"),
        (X, (3, 0), "2x3x4xf32"),
        (np.asfortranarray(X), None, "2x3x4xf32"),
        (np.asfortranarray(X.astype(">i2")), None, "2x3x4xsi16"),
        (np.asfortranarray(X > 6), None, "2x3x4xi1"),
        (np.array([1 + 2j], ">c8"), None, "1xcomplex<f32>"),
        (np.array(7, ">f2"), None, "f16"),
    ]
    with zipfile.ZipFile(tmp_path / "in.npz", "w") as archive:
        for i, (array, version, _) in enumerate(arrays):
            np.lib.format.write_array(content := io.BytesIO(), array, version)
            archive.writestr(f"arg{i}.npy", content.getvalue())
    command = make_command(models.identity(*(name for *_, name in arrays)))
    run(*command, "--inputs=in.npz", "--output=out.npz", cwd=tmp_path)
    for i, (array, *_) in enumerate(arrays):
        want = array.astype(array.dtype.newbyteorder("<"))
        np.testing.assert_array_equal(np.load(tmp_path / "out.npz")[f"out{i}"], want, strict=True)


class Pipe(io.BytesIO):
    """A zip that is written to one has its sizes after the data."""

    def seek(self, *_):
        raise OSError


def test_each_form_of_archive(make_command, tmp_path, monkeypatch):
    arrays = {"arg0": np.asfortranarray(X), "arg1": np.array(7, ">i2"), "arg2": X[:, :0]}
    command = make_command(models.identity("2x3x4xf32", "si16", "2x0x4xf32"))
    np.savez_compressed(streamed := Pipe(), **arrays)
    np.savez(commented := io.BytesIO(), **arrays)
    with zipfile.ZipFile(commented, "a") as archive:
        archive.comment = b"a note"
        archive.writestr("__MACOSX/._arg0.npy", b"")
    with monkeypatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 1)
        np.savez_compressed(zip64 := io.BytesIO(), **arrays)
    assert b"PK\6\6" in zip64.getvalue()
    with zipfile.ZipFile(recoded := io.BytesIO(), "w") as archive:
        methods = zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_STORED
        for name, method in zip(arrays, methods, strict=True):
            archive.writestr(f"{name}.npy", zipfile.ZipFile(zip64).read(f"{name}.npy"), method)
    dense = {name: array.copy("C") for name, array in arrays.items()}
    contents = [file.getvalue() for file in (streamed, commented, zip64, recoded)]
    for content in (*contents, safetensors.numpy.save(dense)):
        (tmp_path / "in").write_bytes(content)
        for name, read in (("out.NPZ", np.load), ("out.safetensors", safetensors.numpy.load_file)):
            run(*command, "--inputs=in", f"--output={name}", cwd=tmp_path)
            for i, array in enumerate(arrays.values()):
                want = array.astype(array.dtype.newbyteorder("<"))
                np.testing.assert_array_equal(read(tmp_path / name)[f"out{i}"], want, strict=True)


def test_faults_of_archives_and_headers_are_named(make_command, tmp_path):
    def zipped(names=("arg0.npy",)):
        np.save(array := io.BytesIO(), np.zeros(2, np.float32))
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name in names:
                archive.writestr(name, array.getvalue())
        return file.getvalue()

    def with_field(offset, layout, value):
        """The directory repeats each field of a file's header, two bytes further on."""
        content = bytearray(zipped())
        for start in (offset, content.index(b"PK\1\2") + offset + 2):
            struct.pack_into(layout, content, start, value)
        return content

    def with_header(*entries):
        header = ("{" + ",".join(entries) + "}").encode()
        return struct.pack("<Q", len(header)) + header + bytes(8)

    def entry(name="arg0", dtype='"F32"', shape="[2]", offsets="[0, 8]"):
        return f'"{name}": {{"dtype": {dtype}, "shape": {shape}, "data_offsets": {offsets}}}'

    command = make_command(models.identity("2xf32"))
    for content, message in [
        (zipped(names=()), "'arg0' ("),
        (zipped(names=("arg0.npy", "arg0")), "'arg0' is empty or repeated"),
        (with_field(8, "<H", 6), "Unsupported ZIP compression method"),
        (with_field(6, "<H", 1), "arg0.npy is encrypted"),
        (with_field(22, "<I", 2**30), "larger than the archive can hold"),
        (with_field(22, "<I", 10), "size"),
        (zipped()[:-30], "cut short"),
        (with_header(entry(), entry()), "'arg0' is repeated"),
        (with_header(entry(), entry("b")), "overlap"),
        (with_header('"arg0": 3'), "needs a string as 'dtype'"),
        (with_header(entry(dtype='"F4"')), "the dtype F4 is not supported"),
        (with_header(entry(shape="[2.5]")), "a list of integers as 'shape'"),
        (with_header(entry(shape="[-2]")), "no tensor can have the shape [-2]"),
        (with_header(entry(shape=[2**40, 2**40, 0])), "the limit is 2^48 elements"),
        (with_header(entry(shape=[1] * 65)), "the limit is 64"),
        (with_header(entry(shape="[3]")), "needs 12 bytes, but the file holds 8"),
        (with_header(entry(offsets="[4, 12]")), "outside the file"),
        (with_header(entry(shape="[" * 100_000)), "limit of 512"),
        (with_header(entry(), ""), "damaged .safetensors header"),
    ]:
        (tmp_path / "in").write_bytes(content)
        assert message in run(*command, "--inputs=in", status=2, cwd=tmp_path).stderr


def test_a_large_integer_is_rounded_once(make_command, tmp_path):
    """Each lies just above a tie, which it would become as an f64."""
    command = make_command(models.identity("f32", "bf16"))
    _, results = pass_through(command, tmp_path, 2**62 + 2**38 + 1, 2**62 + 2**54 + 1)
    assert results["out0"].item() == 2**62 + 2**39
    assert float(results["out1"].view(ml_dtypes.bfloat16)) == 2**62 + 2**55


def test_float64_is_rounded_to_each_float_type(make_command, tmp_path):
    def make_values(dtype):
        """Each finite value of a small type, the ties between them, and what lies near those."""
        facts = ml_dtypes.finfo(dtype)
        if dtype is np.float32:
            magnitudes = np.geomspace(1e-46, float(facts.max), 999)
        else:
            codes = np.arange(1 << (facts.bits - 1), dtype=f"u{facts.bits // 8}")
            with np.errstate(invalid="ignore"):
                exact = codes.view(dtype).astype(np.float64)
            exact = exact[np.isfinite(exact)]
            steps = [exact[:-1] + np.diff(exact) * share for share in (0.49, 0.5, 0.51)]
            magnitudes = np.concatenate([exact, *steps])
        infinite = [] if dtype is ml_dtypes.float8_e4m3fn else [np.inf]
        return np.concatenate([magnitudes, -magnitudes, infinite, [np.nan]])

    arrays = [make_values(dtype) for dtype in FLOATS.values()]
    types = [f"{array.size}x{name}" for array, name in zip(arrays, FLOATS, strict=True)]
    notes, results = pass_through(make_command(models.identity(*types)), tmp_path, *arrays)
    for i, (name, dtype) in enumerate(FLOATS.items()):
        assert f"note: converted the input 'arg{i}' from f64 to {name}\n" in notes
        got = results[f"out{i}"].view(dtype) if name == "bf16" else results[f"out{i}"]
        got, want = got.astype(np.float32), arrays[i].astype(dtype).astype(np.float32)
        np.testing.assert_array_equal(got, want)
        np.testing.assert_array_equal(np.signbit(got), np.signbit(want))


def test_numpy_defaults_must_fit(make_command, tmp_path):
    command = make_command(
        models.identity("2xsi8", "ui64", "f16", "2xsi4", "complex<f16>", "i1", "f8E4M3FN")
    )
    f8 = np.array(-1.5, ml_dtypes.float8_e4m3fn)
    fitting = [[-128, 127], 2**63 - 1, 65519.0, [-8, 7], 0.5 - 2j, 1, f8]
    _, results = pass_through(command, tmp_path, *fitting)
    got = [array.tolist() for array in results.values()]
    assert got == [[-128, 127], 2**63 - 1, 65504, [-8, 7], 0.5 - 2j, True, -1.5]
    for index, value, message in [
        (0, [0, 128], "128 does not fit si8"),
        (0, [0, 0.5], "0.5 does not fit si8"),
        (0, np.int32([0, 1]), "element type"),
        (1, -1, "-1 does not fit ui64"),
        (2, 65520.0, "65520 does not fit f16"),
        (3, [0, 8], "8 does not fit si4"),
        (5, 2, "2 does not fit i1"),
        (6, np.inf, "inf does not fit f8E4M3FN"),
    ]:
        arrays = [*fitting[:index], value, *fitting[index + 1 :]]
        error, _ = pass_through(command, tmp_path, *arrays, status=2)
        assert f"'arg{index}'" in error
        assert message in error


def test_inputs_that_are_named_for_what_they_are(make_command, tmp_path):
    command = make_command(models.identity("2xf32"))
    np.save(tmp_path / "objects.npy", np.array([{}, 1], object))
    np.savez(tmp_path / "objects.npz", arg0=np.array([{}, 1], object))
    (tmp_path / "x.pkl").write_bytes(pickle.dumps(X))
    with zipfile.ZipFile(tmp_path / "x.pt", "w") as archive:
        archive.writestr("x/data.pkl", pickle.dumps(X))
    (tmp_path / "pointer.npz").write_text(LFS_POINTER)
    np.savez(tmp_path / "typo.npz", agr0=np.zeros(2))
    for arguments, message in {
        **{f"--inputs={n}": "pickled" for n in ("objects.npy", "objects.npz", "x.pkl", "x.pt")},
        "--inputs=pointer.npz": "pointer.npz: this is a Git LFS pointer",
        "--inputs=typo.npz": "did you mean 'arg0'?",
        "--ouptut=out.npz": "did you mean '--output'?",
    }.items():
        assert message in run(*command, arguments, status=2, cwd=tmp_path).stderr


@pytest.mark.slow
def test_an_npz_of_over_four_gigabytes(make_command, tmp_path):
    """It takes 9 GB of memory and as much disk. The second array lies past 4 GB, both ways."""
    size = 2**32 + 64
    big, small = f"tensor<{size}xui8>", "tensor<3xui8>"
    # As state, an array is written from where it was read.
    command = make_command(f"""
      func.func @main(%big: {big}, %small: {small}) -> {small}
          attributes {{mps.stateInputIndices = array<i64: 0, 1>}} {{
        return %small : {small}
      }}""")
    array = np.zeros(size, np.uint8)
    array[[0, 2**31, 2**32, -1]] = [1, 2, 3, 4]
    try:
        np.savez(tmp_path / "in.npz", arg0=array, arg1=np.uint8([5, 6, 7]))
        run(*command, "--inputs=in.npz", "--output=out.npz", cwd=tmp_path)
        results = np.load(tmp_path / "out.npz")
        assert results["arg1"].tolist() == [5, 6, 7]
        got = results["arg0"]
        assert (got.shape, np.count_nonzero(got)) == ((size,), 4)
        assert got[[0, 2**31, 2**32, -1]].tolist() == [1, 2, 3, 4]
    finally:
        for path in tmp_path.glob("*.npz"):
            path.unlink()


def test_each_tool_reads_from_a_read_only_folder_with_an_odd_name(package, tmp_path):
    (folder := tmp_path / "mes données 100%, (1)").mkdir()
    model = f"{package.rename(folder / package.name)}/"
    run_tool("mps-compile", model, "-o", library := folder / "é m.so")
    np.savez(inputs := folder / "entrée 1.npz", image=np.float32([2, 3, 4]))
    (writable := tmp_path / "résultats 1").mkdir()
    environment = os.environ | {"MPS_CACHE_DIR": str(folder / "cache")}

    def run_as_user(tool, *arguments, status=0):
        command = [*AS_A_USER, BIN_DIR / tool, *arguments]
        return run(*command, cwd=folder, env=environment, status=status)

    folders = [folder, folder / package.name]
    try:
        for path in folders:
            path.chmod(0o555)
        run_as_user("mps-convert", model, "-o", converted := f"{writable}/é 2.mpsgraphpackage/")
        run_as_user("mps-compile", model, "-o", writable / "é 2.so")
        run_as_user("mps-debug", "diff", model, converted)
        for source in (model, library, converted, writable / "é 2.so"):
            run_as_user("mps-run", source, "--inputs", inputs, "--output", writable / "é.npy")
            assert np.load(writable / "é.npy").tolist() == [3, -6, 1]
        refused = run_as_user("mps-run", model, "--output", "out.npy", status=2)
        assert "out.npy: cannot write to the folder '.': Permission denied" in refused.stderr
    finally:
        for path in folders:
            path.chmod(0o755)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_manifests_and_text_saved_on_windows(report, mps_opt, package, tmp_path, encoding):
    def save(path, text):
        path.write_text(text, encoding, newline="\r\n")
        return path

    save(package / "manifest.plist", (package / "manifest.plist").read_text())
    name = f'{{"mtlpackage":\n{{"content": {{"mpspkgname": "{package.name}"}}}}}}\n'
    save(tmp_path / "manifest.json", name)
    assert report(tmp_path, "--input=3xf32=2,3,4")["outputs"][0]["preview"] == [3, -6, 1]
    assert mps_opt(save(tmp_path / "m.mlir", MLP.read_text())).stdout == mps_opt(MLP).stdout


def test_cases_that_finder_zipped(report, identity_model, tmp_path):
    for name in ("cases/one", "cases/__MACOSX/one"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "cases/.DS_Store").touch()
    np.savez(tmp_path / "cases/one/inputs.npz", arg0=1.0)
    np.savez(tmp_path / "cases/one/expected.npz", out0=1.0)
    cases = report(identity_model("f32"), "--cases", f"{tmp_path}/cases/")["cases"]
    assert [case["status"] for case in cases] == ["ok"]


def test_a_git_lfs_pointer_in_place_of_a_model(write_model, compile_model, tmp_path):
    library, pointer = compile_model(MLP, "mlp.so"), write_model(LFS_POINTER, "m.onnx")
    write_model(LFS_POINTER, "mlp.so.weights")
    for tool, *arguments in [
        ("mps-run", pointer),
        ("mps-run", library),
        ("mps-convert", pointer, "-o", "out.mlir"),
        ("mps-compile", pointer, "-o", "out.so"),
        ("mps-debug", "audit", pointer),
        ("mps-opt", pointer),
    ]:
        done = run_tool(tool, *arguments, status=2, cwd=tmp_path)
        assert "this is a Git LFS pointer" in done.stderr


@pytest.mark.parametrize(
    ("line", "suggestion"),
    [
        ("mps-run MODEL --engine referense", "reference"),
        ("mps-run MODEL --precision declare", "declared"),
        ("mps-run MODEL --function mian", "main"),
        ("mps-run MODEL --input X=2x4xf32=1", "x"),
        ("mps-convert MODEL -o m.mlir --min_os macos26", "--min-os"),
        ("mps-convert MODEL -o m.mlir --min-os macos-26", "macos26"),
        ("mps-compile MODEL -o m --executible", "--executable"),
        ("mps-debug blam MODEL --inputs in.npz", "blame"),
        ("mps-debug audit MODEL --htlm page", "--html"),
    ],
)
def test_misspellings(tmp_path, line, suggestion):
    words = (MLP if word == "MODEL" else word for word in line.split())
    assert f"did you mean '{suggestion}'?" in run_tool(*words, status=2, cwd=tmp_path).stderr
