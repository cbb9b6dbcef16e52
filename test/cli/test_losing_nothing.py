"""No tool damages an earlier output when it fails, or overwrites what it reads."""

import os
import resource
import shutil
import signal
import subprocess

import numpy as np
import onnx
import pytest

from support.programs import MLP, MLP_INPUT, build_c, run
from support.tools import BIN_DIR, run_tool

# When a file's content has been written, the disk turns out to be full, or the process is killed.
FAILING_SYNC = """
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
int fsync(int file) {
  static int calls;
  (void)file;
  if (++calls < atoi(getenv("FAILING_CALL")))
    return 0;
  raise(atoi(getenv("FAILING_SIGNAL")));
  errno = ENOSPC;
  return -1;
}
"""
# A command, and how many files it writes as one whole.
COMMANDS = [
    ("mps-run MODEL --output out.npy", 1),
    ("mps-run MODEL --output out.npz", 1),
    ("mps-run MODEL --output out.safetensors", 1),
    ("mps-run MODEL --trace out.json", 1),
    ("mps-run MODEL --inputs ../in.npz --expect ../want.npz --atol 1 --junit out.xml", 1),
    ("mps-convert MODEL -o out.mlir", 1),
    ("mps-convert MODEL -o out.mlirbc", 1),
    ("mps-convert MODEL -o out.mpsgraphpackage", 2),
    ("mps-compile MODEL -o out.so", 3),
    ("mps-debug trace MODEL -o out.npz", 1),
    ("mps-debug expose MODEL -o out.mlirbc", 1),
    ("mps-debug audit MODEL --html out.html", 1),
    ("mps-debug extract MODEL --ops matmul -o out.mlirbc", 1),
    ("mps-opt MODEL -o out.mlir", 1),
    ("PROGRAM --inputs ../in.npz --output out.npz", 1),
]


@pytest.fixture(scope="module")
def helpers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("helpers")
    (folder / "sync.c").write_text(FAILING_SYNC)
    build_c(folder / "sync.so", "-shared", "-fPIC", folder / "sync.c")
    run_tool("mps-compile", MLP, "-o", folder / "program", "--executable")
    return folder


def read_tree(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def prepare(helpers, tmp_path, line):
    """Gives the command, which is to run in the folder `outputs`."""
    np.savez(tmp_path / "in.npz", x=MLP_INPUT)
    np.savez(tmp_path / "want.npz", probabilities=np.zeros((2, 3)))
    (tmp_path / "outputs").mkdir()
    tool, *words = (MLP if word == "MODEL" else word for word in line.split())
    return [helpers / "program" if tool == "PROGRAM" else BIN_DIR / tool, *words]


@pytest.mark.parametrize(("line", "file_count"), COMMANDS)
def test_a_full_disk_or_a_kill_leaves_the_earlier_output(helpers, tmp_path, line, file_count):
    command, folder = prepare(helpers, tmp_path, line), tmp_path / "outputs"
    run(*command, cwd=folder)
    for path, content in read_tree(folder).items():
        path.write_bytes(content + b"earlier")
    earlier = read_tree(folder)

    def fail(call, number, status):
        failure = {"FAILING_CALL": str(call), "FAILING_SIGNAL": str(int(number))}
        environment = os.environ | failure | {"LD_PRELOAD": str(helpers / "sync.so")}
        return run(*command, cwd=folder, env=environment, status=status).stderr

    for call in range(1, file_count + 1):
        assert "No space left" in fail(call, 0, 2)
        assert read_tree(folder) == earlier
    fail(file_count, signal.SIGKILL, -signal.SIGKILL)
    assert earlier.items() <= read_tree(folder).items()
    run(*command, cwd=folder)
    assert not any(path.read_bytes().endswith(b"earlier") for path in earlier)


def test_a_failed_run_leaves_the_earlier_output(write_model, tmp_path):
    model = write_model(MLP.read_text().replace("mps.gelu", "mps.teleport"))
    for tool, option, name, status in [
        ("mps-run", "--output", "out.npz", 3),
        ("mps-convert", "-o", "out.mlirbc", 3),
        ("mps-opt", "-o", "out.mlir", 2),
    ]:
        output = write_model("earlier", name)
        run_tool(tool, model, option, output, status=status)
        assert output.read_text() == "earlier"


def test_a_cache_entry_that_does_not_fit_is_not_left(report, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    environment = os.environ | {"MPS_CACHE_DIR": str(tmp_path)}
    limited = report(MLP, env=environment, preexec_fn=limit_file_size)
    assert not list(tmp_path.iterdir())
    assert limited["outputs"] == report(MLP, env=environment)["outputs"]
    assert list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["manifest.plist", "model_0.mpsgraph", "resources.bin"])
def test_no_part_of_a_package_is_overwritten(mps_run, package, tmp_path, name):
    np.savez(want := tmp_path / "want.npz", scaled=np.zeros(3))
    earlier, part = read_tree(package), package / name
    for tool, *arguments in [
        ("mps-run", package, "--trace", part),
        ("mps-run", package, "--input=3xf32=0", "--expect", want, "--junit", part),
        ("mps-debug", "audit", package, "--html", part),
        ("mps-debug", "expose", package / "model_0.mpsgraph", "-o", package),
    ]:
        assert "would overwrite" in run_tool(tool, *arguments, status=2).stderr
    assert read_tree(package) == earlier


def test_external_data_is_not_overwritten(mps_run, mps_convert, tmp_path):
    model = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["": 17]> g (float[4] x) => (float[4] y) {y = Add(x, w)}'
    )
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones(4, np.float32), "w"))
    path, data = tmp_path / "m.onnx", tmp_path / "m.mlirbc"
    onnx.save(model, path, save_as_external_data=True, location=data.name, size_threshold=0)
    assert "would overwrite" in mps_convert(path, "-o", data, status=2).stderr
    assert "would overwrite" in mps_run(path, "--trace", data, status=2).stderr
    assert data.read_bytes() == np.ones(4, np.float32).tobytes()


def test_mps_opt_keeps_its_input_and_writes_to_devices(mps_opt, tmp_path):
    model = shutil.copy(MLP, tmp_path)
    assert "would overwrite" in mps_opt(model, "-o", model, status=2).stderr
    (stdout := tmp_path / "stdout").symlink_to("/proc/self/fd/1")
    assert mps_opt(model, "-o", stdout).stdout == mps_opt(MLP).stdout
    assert "mps.gelu" in mps_opt(input=MLP.read_text()).stdout
    assert "mps" in mps_opt("--show-dialects", stdin=subprocess.DEVNULL).stdout


def test_two_outputs_of_one_name(mps_run, tmp_path):
    done = mps_run(MLP, "--output", "a.npz", "--trace", "./a.npz", status=2, cwd=tmp_path)
    assert "overwrite each other" in done.stderr


def test_a_private_file_stays_private_under_the_longest_name(helpers, tmp_path):
    np.save(tmp_path / "x.npy", MLP_INPUT)
    for command in ([BIN_DIR / "mps-run", MLP], [helpers / "program"]):
        (output := tmp_path / ("a" * 251 + ".npz")).write_text("earlier")
        output.chmod(0o600)
        run(*command, "--inputs", tmp_path / "x.npy", "--output", output)
        assert (output.stat().st_mode & 0o777, list(np.load(output))) == (0o600, ["probabilities"])


# Commands that write one file, of any content.
SINGLE_FILES = [line for line, count in COMMANDS if count == 1 and "extract" not in line]


@pytest.fixture
def command_and_output(helpers, tmp_path, line):
    """The command, to be run in the folder of its output."""
    return prepare(helpers, tmp_path, line), tmp_path / "outputs" / line.split()[-1]


@pytest.mark.parametrize("line", [line for line, _ in COMMANDS])
def test_a_read_only_output_is_kept(command_and_output):
    command, output = command_and_output
    run(*command, cwd=output.parent)
    for path in read_tree(output.parent):
        path.write_bytes(path.read_bytes() + b"earlier")
    earlier = read_tree(output.parent)
    for path in earlier:
        path.chmod(0o444)
        assert "read-only" in run(*command, cwd=output.parent, status=2).stderr
        assert read_tree(output.parent) == earlier
        path.chmod(0o644)


@pytest.mark.parametrize("line", SINGLE_FILES)
def test_a_link_is_written_through(command_and_output, tmp_path):
    command, output = command_and_output
    output.symlink_to("../middle")
    (tmp_path / "middle").symlink_to(target := tmp_path / "target")
    for _ in ("dangling", "existing"):
        run(*command, cwd=output.parent)
        assert (output.is_symlink(), (tmp_path / "middle").is_symlink()) == (True, True)
        assert target.stat().st_size > len("earlier")
        target.write_text("earlier")


@pytest.mark.parametrize("line", SINGLE_FILES)
def test_a_link_to_a_stream_adds_to_it(command_and_output, tmp_path):
    command, output = command_and_output
    run(*command, cwd=output.parent)
    start = output.read_bytes()[:12]
    output.unlink()
    with (tmp_path / "log").open("wb", buffering=0) as log:
        output.symlink_to(f"/proc/self/fd/{log.fileno()}")
        log.write(b"before")
        run(*command, cwd=output.parent, pass_fds=[log.fileno()])
        log.write(b"after")
    content = (tmp_path / "log").read_bytes()
    assert output.is_symlink()
    assert content.startswith(b"before" + start)
    assert content.endswith(b"after")


@pytest.mark.parametrize("line", [line for line, _ in COMMANDS if "mps-opt" not in line])
def test_a_pipe_and_a_cycle_of_links_are_refused(command_and_output):
    command, output = command_and_output
    os.mkfifo(output)
    run(*command, cwd=output.parent, status=2)
    assert output.is_fifo()
    output.unlink()
    output.symlink_to(output.name)
    run(*command, cwd=output.parent, status=2)
    assert output.is_symlink()


def test_a_library_behind_a_link_finds_its_weights(mps_compile, mps_run, tmp_path):
    (tmp_path / "store").mkdir()
    (link := tmp_path / "m.so").symlink_to("store/m.so.1")
    mps_compile(MLP, "-o", link)
    assert link.is_symlink()
    assert mps_run(link).stdout == mps_run(MLP).stdout


def test_a_link_does_not_lead_to_overwriting_what_is_read(helpers, tmp_path):
    np.save(given := tmp_path / "x.npy", MLP_INPUT)
    (link := tmp_path / "out.npz").symlink_to(helpers / "program.weights")
    done = run(helpers / "program", "--inputs", given, "--output", link, status=2)
    assert "would overwrite" in done.stderr
    link.unlink()
    link.symlink_to(given)
    done = run_tool("mps-run", MLP, "--inputs", given, "--output", link, status=2)
    assert "would overwrite" in done.stderr


@pytest.mark.parametrize("stranger", ["notes.txt", ".hidden", "cases/in.npz", "mine.mpsgraph"])
def test_a_package_with_other_files_is_not_replaced(mps_convert, package, stranger):
    (package / stranger).parent.mkdir(exist_ok=True)
    (package / stranger).write_text("mine")
    earlier = read_tree(package.parent)
    assert stranger.split("/")[0] in mps_convert(MLP, "-o", package, status=2).stderr
    assert read_tree(package.parent) == earlier


def test_a_manifest_alone_makes_no_package(mps_convert, tmp_path):
    (folder := tmp_path / "m.mpsgraphpackage").mkdir()
    (folder / "manifest.plist").write_text("mine")
    mps_convert(MLP, "-o", folder, status=2)
    assert (folder / "manifest.plist").read_text() == "mine"


def test_two_links_to_one_new_file_are_one_output(mps_run, tmp_path):
    for name in ("out.npz", "trace.json"):
        (tmp_path / name).symlink_to("target")
    arguments = ["--output", tmp_path / "out.npz", "--trace", tmp_path / "trace.json"]
    done = mps_run(MLP, *arguments, status=2)
    assert "overwrite each other" in done.stderr
