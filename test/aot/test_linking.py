"""How a program finds a compiled library, and what links one."""

import shutil

import pytest

from support.programs import MLP, run
from support.tools import BIN_DIR

MAIN = """
#include "{}.h"
int main(void) {{
  mps_model *model;
  return mlp_open(NULL, &model) != NULL;
}}"""


def test_a_program_moves_with_its_library(compile_model, tmp_path):
    (folder := tmp_path / "built").mkdir()
    compile_model(MLP, "built/mlp.so")
    (folder / "main.c").write_text(MAIN.format("mlp"))
    run("cc", "main.c", "./mlp.so", "-o", "main", cwd=folder)
    run(folder.rename(tmp_path / "moved") / "main", cwd="/")


@pytest.mark.parametrize(
    ("name", "options", "flags"),
    [
        ("libmlp", [], ["-Lmodels", "-lmlp", "-Wl,-rpath,$ORIGIN/models"]),
        ("mlp", ["--soname=mlp.so"], ["models/mlp.so", "-Wl,-rpath,$ORIGIN/models"]),
        ("mlp", ["--soname=none"], ["models/mlp.so"]),
    ],
)
def test_a_library_in_another_folder(compile_model, tmp_path, name, options, flags):
    (tmp_path / "models").mkdir()
    compile_model(MLP, f"models/{name}.so", "--name=mlp", *options)
    (tmp_path / "main.c").write_text(MAIN.format(f"models/{name}"))
    run("cc", "main.c", *flags, "-o", "main", cwd=tmp_path)
    run("./main", cwd=tmp_path)


def test_gcc_links_too_and_nothing_is_a_clear_error(mps_run, tmp_path):
    command = BIN_DIR / "mps-compile", MLP, "-o", tmp_path / "mlp.so"
    assert "install g++" in run(*command, status=2, env={"PATH": str(tmp_path)}).stderr
    if not shutil.which("g++"):
        pytest.skip("needs g++")
    for name in ("g++", "ld"):
        (tmp_path / name).symlink_to(shutil.which(name))
    run(*command, env={"PATH": str(tmp_path)})
    mps_run(tmp_path / "mlp.so")
