"""The command line and the tensor files of `mps-compile --executable`."""

import re
import subprocess

import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy

from support import models
from support.programs import run
from support.tools import run_tool

ARRAYS = {
    "arg0": np.float32([[1, 2, 3], [4, 5, -np.inf]]),
    "arg1": np.array(-7),
    "arg2": np.array([True, False]),
    "arg3": np.zeros((0, 2), np.uint8),
    'é "𝄞"\t€': np.array([0.5], ml_dtypes.bfloat16),
}
WRITERS = {
    "stored.npz": lambda path: np.savez(path, **ARRAYS),
    "deflated.npz": lambda path: np.savez_compressed(path, **ARRAYS),
    "a.safetensors": lambda path: safetensors.numpy.save_file(ARRAYS, path, {"note": '"}'}),
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("identity")
    text = models.identity("2x3xf32", "si64", "2xi1", "0x2xui8", "1xbf16")
    name = 'tensor<1xbf16> {mps.arg4 = "é \\22𝄞\\22\\09€"}'
    (folder / "m.mlir").write_text(text.replace("tensor<1xbf16>", name, 1))
    run_tool("mps-compile", folder / "m.mlir", "-o", folder / "m", "--executable")
    return folder / "m"


@pytest.mark.parametrize("source", WRITERS)
@pytest.mark.parametrize(
    ("output", "read"), [("out.npz", np.load), ("out.safetensors", safetensors.numpy.load_file)]
)
def test_formats(program, tmp_path, source, output, read):
    WRITERS[source](tmp_path / source)
    done = run(program, "--inputs", source, f"--output={output}", "--threads", 1, cwd=tmp_path)
    assert "out0: 2x3xf32\n" in done.stdout
    results = read(tmp_path / output)
    for index, want in enumerate(ARRAYS.values()):
        got = results[f"out{index}"]
        assert (got.shape, got.tobytes()) == (want.shape, want.tobytes())
        assert got.dtype in (want.dtype, np.dtype("V2"))


def test_a_program_holds_its_readers_of_files(program):
    assert not re.search(
        "libLLVM|libmps|libarchive|libbz|liblzma|libz", run("readelf", "-d", program).stdout
    )


def test_state_is_written_under_its_name(compile_model, write_model, tmp_path):
    program = compile_model(write_model(models.RUNNING_TOTAL), "total", "--executable")
    np.savez(tmp_path / "in.npz", x=np.float16([1, 2]), total=np.float16([10, 20]))
    run(program, "--inputs", "in.npz", "--output", "out.npz", cwd=tmp_path)
    results = {name: array.tolist() for name, array in np.load(tmp_path / "out.npz").items()}
    assert results == {"out0": [10, 20], "total": [11, 22]}


def test_one_array_each_way(compile_model, write_model, tmp_path):
    program = compile_model(
        write_model(models.SQUARE_ROWS), "m", "--executable", "--shape=rows=1x3"
    )
    np.save(tmp_path / "x.npy", np.float32([[1, 2, 3]]))
    run(program, "--inputs", "x.npy", "--output", "y.npy", cwd=tmp_path)
    assert np.load(tmp_path / "y.npy").tolist() == [[1, 4, 9]]


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        ({"arg0": np.zeros((3, 2), np.float32)}, [], "is 3x2xf32, but must be 2x3xf32"),
        ({"extra": np.array(1)}, [], "'extra' is no input"),
        ({}, ["--output", "in.npz"], "would overwrite"),
        ({}, ["--output", "out.npy"], "holds one array"),
        ({}, ["--output", "absent/out.npz"], "there is no folder"),
        ({}, ["--threads", "0"], "positive"),
        ({}, ["--thread", "1"], "unknown option"),
        ({}, ["--weights", "in.npz"], "not a weights file"),
    ],
)
def test_bad_usage(program, tmp_path, change, arguments, message):
    np.savez(tmp_path / "in.npz", **ARRAYS | change)
    assert message in run(program, "--inputs=in.npz", *arguments, status=2, cwd=tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.npz"]


def test_missing_inputs_are_named(program):
    assert "'arg0' (2x3xf32)" in run(program, status=2).stderr


@pytest.mark.parametrize("source", WRITERS)
def test_damaged_files_give_no_signal(program, tmp_path, source):
    WRITERS[source](path := tmp_path / source)
    whole = path.read_bytes()
    random = np.random.default_rng(0)
    for position in map(int, random.integers(len(whole), size=40)):
        path.write_bytes(whole[:position] + random.bytes(1) + whole[position + 1 :])
        done = subprocess.run([program, "--inputs", path], capture_output=True, check=False)
        assert done.returncode in (0, 2), done.stderr
    path.write_bytes(whole[:-3])
    run(program, "--inputs", path, status=2)
