"""What was stored with a release, or written against it, still works. Its folder never changes."""

import lzma
import os
import platform
import shutil
import sys
from pathlib import Path

import pytest

from support.programs import API_FLAGS, build_c, run, run_python
from support.tools import BIN_DIR

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/program.c"))
needs_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="compiled for x86-64")
each_form = pytest.mark.parametrize(
    "model", ["model.mlirbc", "model.mpsgraphpackage", pytest.param("model.so", marks=needs_x86)]
)


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def folder(request, tmp_path):
    copy = shutil.copytree(request.param, tmp_path / "release")
    (copy / "model.so").write_bytes(lzma.decompress((copy / "model.so.xz").read_bytes()))
    return copy


@each_form
@pytest.mark.parametrize("header", ["today's", "the release's"])
def test_the_c_program(folder, model, header):
    """With the release's header, it stands for a program that is not built again."""
    if header == "the release's":
        shutil.copy(folder / "model.h", folder / "mps_cpu.h")
    program = build_c(folder / "program", folder / "program.c", f"-I{folder}", *API_FLAGS)
    assert run(program, model, cwd=folder).stdout == "ok\n"


@needs_x86
@pytest.mark.parametrize("is_first", [True, False])
def test_linked_with_a_model_of_today(folder, compile_model, is_first):
    """The API's functions come from the first library, and serve the handles of both."""
    today = compile_model(folder / "model.mlir", folder / "today.so", "--shape=x=2x3")
    libraries = [folder / "model.so", today][:: 1 if is_first else -1]
    flags = ["-DLINKED", "-Wl,--no-as-needed", *libraries]
    program = build_c(folder / "program", folder / "program.c", *flags)
    assert run(program, "model.so", cwd=folder).stdout == "ok\n"


@needs_x86
@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="see ./dev build --arm")
def test_the_compiled_model_runs_on_the_first_x86_64(folder):
    program = build_c(folder / "program", folder / "program.c", *API_FLAGS)
    assert (
        run("qemu-x86_64", "-cpu", "Opteron_G1", program, "model.so", cwd=folder).stdout == "ok\n"
    )


@each_form
def test_the_python_program(folder, model):
    assert run_python(folder / "program.py", folder / model).stdout == "ok\n"


def test_the_shell_program(folder):
    path = os.pathsep.join([str(BIN_DIR), str(Path(sys.executable).parent), os.environ["PATH"]])
    done = run("bash", "program.sh", cwd=folder, env=os.environ | {"PATH": path})
    assert done.stdout.endswith("\nok\n")
