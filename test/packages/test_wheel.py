"""The manylinux wheel, in a root that has none of our libraries, and beside its peers."""

import json
import os
import re
import shutil
import sys
import sysconfig
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest

from support import conda
from support.programs import MLP, MLP_INPUT, check_printed_mlp, evaluate_mlp, find_wheel, run
from support.tools import ROOT

pytestmark = pytest.mark.wheel

PYTHON = Path(sys.executable).resolve()
C_AND_CXX = ("c", "dl", "gcc_s", "m", "pthread", "rt", "stdc++", "util")


def list_libraries(*programs):
    return set(re.findall(r"\s(/\S+) \(0x", run("ldd", *programs).stdout))


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """`bare(*command)` runs with only Python and the C and C++ libraries, and with no network."""
    folder = tmp_path_factory.mktemp("bare")
    run(PYTHON, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "download", "-d", folder / "wheels", find_wheel())
    standard = Path(sysconfig.get_path("stdlib"))
    libraries = list_libraries(PYTHON, *standard.glob("lib-dynload/_ctypes.*"))
    system = next(Path(path).parent for path in libraries if path.endswith("/libc.so.6"))
    libraries |= {str(path) for name in C_AND_CXX for path in system.glob(f"lib{name}.so.?")}
    assert not re.search("LLVM|MLIR|dnnl|omp|proto|archive", " ".join(libraries))
    mounts = [part for path in (PYTHON, standard, *libraries) for part in ("--ro-bind", path, path)]
    mounts += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--bind", folder, folder]
    setting = ["--unshare-net", "--clearenv", "--setenv", "PATH", folder / "venv/bin"]

    def bare(*command, status=0):
        return run("bwrap", *mounts, *setting, "--chdir", folder, *command, status=status)

    shutil.copy(MLP, folder)
    np.savez(folder / "in.npz", x=MLP_INPUT)
    np.savez(folder / "want.npz", probabilities=evaluate_mlp(MLP_INPUT))
    start = time.monotonic()
    bare("pip", "install", "--no-index", "--find-links", "wheels", "mps-cpu")
    done = bare("mps-run", "mlp.mlir", "--inputs", "in.npz", "--expect", "want.npz")
    print(f"From pip install to a checked result: {time.monotonic() - start:.1f} s")
    assert "matches" in done.stdout
    bare.folder = folder
    return bare


def test_size_tag_and_licences():
    wheel = find_wheel()
    assert wheel.stat().st_size <= 100e6
    assert "-cp311-abi3-manylinux" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        [inventory] = (name for name in names if name.endswith("auditwheel.cdx.json"))
        components = json.loads(archive.read(inventory))["components"]
    licensed = {Path(name).stem for name in names if "/licenses/bundled/" in name}
    grafted = {part["name"] for part in components if part["purl"].startswith("pkg:deb")}
    assert grafted
    assert grafted | {"libllvm22", "libmlir-22", "libdnnl2", "libomp5-19", "nanobind"} <= licensed


def test_every_tool_in_the_bare_root(bare):
    bare("mps-convert", "mlp.mlir", "-o", "mlp.mpsgraphpackage")
    bare("mps-debug", "audit", "mlp.mpsgraphpackage", "--inputs", "in.npz")
    assert (
        "linalg.generic"
        in bare("mps-opt", "mlp.mlir", "--mps-graph-pipeline", "--mps-conversion-pipeline").stdout
    )
    assert "install g++" in bare("mps-compile", "mlp.mlir", "-o", "mlp.so", status=2).stderr


@pytest.mark.parametrize("model", ["model.mlirbc", "model.mpsgraphpackage", "model.so"])
def test_what_release_0_1_0_stored_in_the_bare_root(bare, model):
    folder = shutil.copytree(ROOT / "test/compatibility/0.1.0", bare.folder / f"with {model}")
    run("xz", "-d", folder / "model.so.xz")
    if model == "model.so" and os.uname().machine != "x86_64":
        pytest.skip("compiled for x86-64")
    assert bare("python", folder / "program.py", folder / model).stdout == "ok\n"


def test_c_programs_with_gcc_alone(bare, tmp_path):
    [package] = bare.folder.glob("venv/lib/*/site-packages/mps_cpu")
    for name in ("g++", "ld", "as"):
        (tmp_path / name).symlink_to(shutil.which(name))
    options = {"cwd": tmp_path, "env": {"PATH": str(tmp_path)}}
    compiler = bare.folder / "venv/bin/mps-compile"
    for output in (["mlp.so"], ["object.o"], ["program", "--executable"]):
        run(compiler, MLP, "-o", *output, **options)
    run("./program", "--inputs", bare.folder / "in.npz", "--output", "out.npy", **options)
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), evaluate_mlp(MLP_INPUT), atol=1e-6)

    def ask(*question):
        file = package / "lib/pkgconfig/mps-cpu.pc"
        return run("pkg-config", *question, file).stdout.split()

    source = (ROOT / "examples/run_model.c").read_text()
    for name, flags in {
        "": [*ask("--cflags", "--libs"), f"-Wl,-rpath,{package}/lib"],
        "mlp": ["./mlp.so"],
        "object": ["object.o", *ask("--variable=object_libs")],
    }.items():
        linked = source.replace("<mps_cpu.h>", f'"{name}.h"')
        linked = linked.replace("mps_model_load(argv[1], ", f"{name}_open(")
        (tmp_path / "main.c").write_text(linked if name else source)
        run("cc", "main.c", *flags, "-o", "main", cwd=tmp_path)
        check_printed_mlp(run(tmp_path / "main", MLP).stdout)


@pytest.mark.parametrize("step", [1, -1], ids=["first", "last"])
def test_beside_its_peers(bare, tmp_path, step):
    """The dynamic linker tells what each library was bound to."""
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "-f",
        bare.folder / "wheels",
        "-t",
        tmp_path / "ours",
        "mps-cpu",
        "nanobind-backend",
    )
    order = ["mps_cpu", "torch", "onnxruntime", "jax"][::step]
    variables = {"PYTHONPATH": tmp_path / "ours", "LD_DEBUG": "bindings", "LD_DEBUG_OUTPUT": "log"}
    variables["ONEDNN_VERBOSE"] = 1
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    script = Path(__file__).with_name("beside_peers.py")
    done = run(sys.executable, script, *order, cwd=tmp_path, env=environment)
    assert "onednn_verbose,info,oneDNN v2.6" in done.stdout

    log = "".join(path.read_text() for path in tmp_path.glob("log.*"))
    bindings = re.findall(r"file (\S+) \[0\] to (\S+) \[0\]: \w+ symbol `(\S+)'", log)
    shared = re.compile("llvm|mlir|protobuf|dnnl|omp_|kmp", re.I)
    sides = {
        (symbol, "/ours/" in user, "/ours/" in owner)
        for user, owner, symbol in bindings
        if shared.search(symbol) and not re.search(r"/lib(c|stdc\+\+)\.so", owner)
    }
    assert {("GOMP_parallel", True, True), ("GOMP_parallel", False, False)} <= sides
    assert not {symbol for symbol, we_use, we_own in sides if we_use != we_own}


@pytest.mark.parametrize("version", ["3.12", "3.14"])
def test_later_pythons(tmp_path, version):
    python = conda.install(f"python{version}", f"python={version}") / "bin/python"
    run(python, "-m", "venv", tmp_path)
    run(tmp_path / "bin/pip", "install", find_wheel())
    release = ROOT / "test/compatibility/0.1.0"
    done = run(tmp_path / "bin/python", release / "program.py", release / "model.mlirbc")
    assert done.stdout == "ok\n"
