"""Runs the shell, Python and C examples of each page of the manual, in order, in one folder."""

import importlib.util
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from docs.example_files import write_all
from support.programs import ARM_DIR, run
from support.tools import BIN_DIR, ROOT

BLOCK = re.compile(r"^```(sh|python|c)\n(.*?)^```", re.M | re.S)
# The page on development shows how to run these very tests.
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {ROOT / "docs/development.md"})]
# .ci/run, and `./dev test` with --wheel, --packages and --models, run these. They take minutes.
RUN_ELSEWHERE = re.compile(r"(\./dev|pip|cpack|apt-get|PYTHONPATH=test) |.*# on the Mac", re.I)
NAMES = {
    "debugging.md": """
import coremltools as ct, mps_cpu, torch
x, torch_module = torch.ones(2, 4), torch.nn.Sequential(*(torch.nn.Linear(4, 4) for _ in range(4)))
mlmodel = ct.convert(torch.jit.trace(torch_module.eval(), x), inputs=[ct.TensorType("x", x.shape)])
""",
    "coreml.md": "import PIL.Image; photo = PIL.Image.open('photo.png')",
}
TENSORFLOW_NAMES = """
import mps_cpu, tensorflow as tf
x, model = tf.ones((2, 3)), tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(2)])
"""


def run_block(language, text, page, folder, environment):
    if language == "c":
        # The block after it builds it.
        (folder / "main.c").write_text(text)
    elif language == "sh":
        lines = text.replace("\\\n", "").splitlines()
        if "aarch64" not in text or ARM_DIR.exists():
            script = "\n".join(line for line in lines if not RUN_ELSEWHERE.match(line))
            run("bash", "-exc", script, cwd=folder, env=environment)
    elif "tensorflow" not in text:
        run(
            sys.executable, "-c", f"{NAMES.get(page.name, '')}\n{text}", cwd=folder, env=environment
        )
    elif importlib.util.find_spec("tensorflow"):
        run(sys.executable, "-c", TENSORFLOW_NAMES + text, cwd=folder, env=environment)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    write_all(folder := tmp_path_factory.mktemp("files"))
    return folder


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """With mps-cpu installed as installing.md says."""
    prefix = tmp_path_factory.mktemp("home") / ".local"
    run("cmake", "--install", BIN_DIR.parent, "--prefix", prefix)
    python_path = [str(BIN_DIR.parent / "python"), *filter(None, [os.getenv("PYTHONPATH")])]
    return os.environ | {
        "HOME": str(prefix.parent),
        "PATH": f"{BIN_DIR}:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PYTHONPATH": ":".join(python_path),
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
        "CMAKE_GENERATOR": "Ninja",
    }


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run(page, files, environment, tmp_path):
    folder = shutil.copytree(files, tmp_path / "work", symlinks=True)
    for language, text in BLOCK.findall(page.read_text()):
        run_block(language, text, page, folder, environment)
