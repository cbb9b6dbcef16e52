"""Writing over a loaded model's files leaves its results as they were, or is an error."""

import os
import shutil
import signal
import sys
import textwrap

import numpy as np
import pytest

import mps_cpu
from support.coreml_cases import convert, make_program, mb
from support.onnx_text import save_text_model
from support.programs import LIB_DIR, run, run_python
from support.tools import run_tool

# Rows of 256 bytes, in a file that is copied and in one that is mapped.
SMALL, LARGE = 1000, 70_000
FORMS = ["m.onnx", "external.onnx", "m.mlpackage", "m.mlirbc", "m.mpsgraphpackage", "m.so"]
LOOK_UP = "g (int32[1] i) => (float[1,64] y0) {y0 = Gather(table, i)}"


def write_form(folder, form, rows, offset):
    """A model that gives the row i of a table, which is i + offset throughout."""
    folder.mkdir()
    table = np.repeat(np.arange(offset, rows + offset, dtype=np.float32)[:, None], 64, 1)
    if form == "m.mlpackage":
        program = make_program(lambda i: mb.gather(x=table, indices=i), {"i": np.int32([0])})
        convert(program, folder / form)
        return
    source = folder / (form if form.endswith(".onnx") else "source.onnx")
    external = {"save_as_external_data": form == "external.onnx", "location": "data"}
    save_text_model(source, LOOK_UP, {"table": table}, **external)
    if source.name != form:
        run_tool("mps-compile" if form == "m.so" else "mps-convert", source, "-o", folder / form)
        source.unlink()


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    """`versions(form, rows)` gives two folders, whose models have the offsets 0 and 1."""
    root = tmp_path_factory.mktemp("versions")

    def get(form, rows):
        folders = [root / f"{form}-{rows}-{offset}" for offset in (0, 1)]
        for offset, folder in enumerate(folders):
            if not folder.exists():
                write_form(folder, form, rows, offset)
        return folders

    yield get
    shutil.rmtree(root)


@pytest.fixture
def folder(tmp_path):
    yield tmp_path / "model"
    shutil.rmtree(tmp_path / "model", ignore_errors=True)


def list_files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def look_up(model, row):
    return np.unique(model(np.int32([row]))["y0"]).tolist()


def save_over(path, new):
    path.write_bytes(new.read_bytes())


def cut(path, new):
    os.truncate(path, 0)


def patch_and_keep_times(path, new):
    times = path.stat()
    with path.open("r+b") as file:
        file.write(new.read_bytes())
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


@pytest.mark.parametrize("change", [save_over, cut, patch_and_keep_times])
@pytest.mark.parametrize("rows", [SMALL, LARGE])
@pytest.mark.parametrize("form", FORMS)
def test_writing_in_place(versions, folder, form, rows, change):
    old, new = versions(form, rows)
    shutil.copytree(old, folder)
    used, unused = mps_cpu.load(folder / form), mps_cpu.load(folder / form)
    models = [used, unused]
    if form != "m.so":
        models.append(mps_cpu.load(folder / form, engine="reference"))
    assert look_up(used, 3) == [3]
    for path in list_files(folder):
        change(path, new / path.relative_to(folder))

    for model in models * 2:
        if rows == SMALL:
            assert look_up(model, rows - 1) == [rows - 1]
        else:
            with pytest.raises(mps_cpu.InvalidError, match=f"{folder}.* written to while in use"):
                look_up(model, rows - 1)
    if change is not cut:
        assert look_up(mps_cpu.load(folder / form), rows - 1) == [rows]


@pytest.mark.parametrize("form", FORMS)
def test_moving_replacing_and_deleting_change_nothing(versions, folder, form):
    old, new = versions(form, LARGE)
    shutil.copytree(old, folder)
    model = mps_cpu.load(folder / form)
    steps = [
        lambda path: path.chmod(0o400),
        lambda path: path.rename(f"{path}.old"),
        lambda path: path.hardlink_to(f"{path}.old"),
        lambda path: shutil.copy(new / path.relative_to(folder), folder / "new").replace(path),
        lambda path: path.with_name(f"{path.name}.old").unlink(),
    ]
    files = list_files(folder)
    for row, step in enumerate(steps, LARGE - len(steps)):
        for path in files:
            step(path)
        assert look_up(model, row) == [row]
    assert look_up(mps_cpu.load(folder / form), 5) == [6]


def test_a_writer_with_a_mapping(versions, folder):
    shutil.copytree(versions("external.onnx", LARGE)[0], folder)
    earlier = np.memmap(folder / "data", np.float32, "r+")
    earlier += 1
    model = mps_cpu.load(folder / "external.onnx")
    earlier += 1
    assert look_up(model, 5) == [6]

    del earlier
    model = mps_cpu.load(folder / "external.onnx")
    np.memmap(folder / "data", np.float32, "r+")[:] = 0
    with pytest.raises(mps_cpu.InvalidError, match="written to"):
        look_up(model, 5)


def test_cutting_a_file_during_a_run(tmp_path):
    endless = """
    g (float[1,64] x, int64 n) => (float[1,64] y) {
      y = Loop(n, , x) <body = b (int64 i, bool c, float[1,64] s) => (bool d, float[1,64] t) {
        d = Identity(c)
        place = Mod(i, rows)
        row = Gather(table, place)
        t = Add(s, row)
      }>
    }"""
    weights = {"table": np.ones((LARGE, 64), np.float32), "rows": np.array(LARGE)}
    script = """
        import os, sys, threading, numpy as np, mps_cpu
        model, x = mps_cpu.load(sys.argv[1]), np.zeros((1, 64), np.float32)
        assert (model(x, 2)["y"] == 2).all()
        threading.Timer(0.05, os.truncate, [sys.argv[1], 0]).start()
        try:
            while True:
                assert (model(x, 200_000)["y"] == 200_000).all()
        except mps_cpu.InvalidError as error:
            print(error)
    """
    path = save_text_model(tmp_path / "m.onnx", endless, weights)
    assert "written to" in run_python("-c", textwrap.dedent(script), path).stdout


@pytest.mark.parametrize("flags", [[], ["-X", "faulthandler"]])
def test_other_bus_errors_stay_the_hosts(versions, tmp_path, flags):
    script = """
        import os, resource, sys, numpy as np, mps_cpu
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        model = mps_cpu.load(sys.argv[1])
        own = np.memmap(sys.argv[2], np.uint8, "w+", shape=1 << 16)
        os.truncate(sys.argv[2], 0)
        own.sum()
    """
    model = versions("m.so", LARGE)[0] / "m.so"
    command = sys.executable, *flags, "-c", textwrap.dedent(script), model, tmp_path / "own"
    environment = os.environ | {"PYTHONPATH": str(LIB_DIR.parent / "python")}
    done = run(*command, env=environment, status=-signal.SIGBUS)
    assert ("Bus error" in done.stderr) == bool(flags)


def test_more_files_than_may_be_open(folder):
    count, size = 100, 100_000
    weights = {f"w{i}": np.full(size, i, np.float32) for i in range(count)}
    text = f"g (float[1] x) => (float[{size}] y) {{y = Sum(x, {', '.join(weights)})}}"
    folder.mkdir()
    external = {"save_as_external_data": True, "all_tensors_to_one_file": False}
    script = f"""
        import resource, sys, mps_cpu
        resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))
        assert (mps_cpu.load(sys.argv[1])([0.0])["y"] == {sum(range(count))}).all()
    """
    path = save_text_model(folder / "m.onnx", text, weights, **external)
    run_python("-c", textwrap.dedent(script), path)


def test_a_renamed_library_finds_its_weights(versions, folder):
    old, new = versions("m.so", SMALL)
    shutil.copytree(old, folder)
    (folder / "m.so").rename(folder / "renamed.so")
    shutil.copy(new / "m.so.weights", folder / "renamed.so.weights")
    assert look_up(mps_cpu.load(folder / "renamed.so"), 5) == [5]
