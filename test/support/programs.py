"""Builds and runs programs that use compiled models or the C API."""

import os
import re
import shlex
import subprocess
import sys

import numpy as np
from scipy.special import erf, softmax

from support.tools import BIN_DIR, ROOT

LIB_DIR = BIN_DIR.parent / "lib"
ARM_DIR = BIN_DIR.parent / "aarch64"
QEMU = ["qemu-aarch64", "-L", ARM_DIR / "sysroot"]
API_FLAGS = [f"-I{ROOT}/runtime/Api", f"-L{LIB_DIR}", f"-Wl,-rpath,{LIB_DIR}", "-lmps_runtime"]
OBJECT_FLAGS = ["-lomp", "-ldnnl", "-lstdc++", "-lm"]

MLP = ROOT / "examples" / "mlp.mlir"
# What examples/run_model.c gives that model.
MLP_INPUT = np.float32([[1, 2, 3, 4], [-1, 0, 0.5, 0]])


def run(*command, status=0, **options):
    """Gives the finished process. The options go to `subprocess.run`."""
    command = list(map(str, command))
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == status, f"{shlex.join(command)}\n{done.stdout}{done.stderr}"
    return done


def run_python(*arguments):
    """With the build tree's mps_cpu."""
    return run(
        sys.executable, *arguments, env=os.environ | {"PYTHONPATH": str(BIN_DIR.parent / "python")}
    )


def find_wheel():
    """The last that `./dev wheel` wrote."""
    return max(ROOT.glob("dist/*manylinux*.whl"), key=lambda path: path.stat().st_mtime)


def build_c(program, *arguments):
    run(
        "clang-22",
        "-std=c11",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-pedantic",
        *arguments,
        "-o",
        program,
    )
    return program


def evaluate_mlp(x):
    """The example model in NumPy, with the weights that its text has."""
    literals = re.findall(r"dense<(\[[^>]*\])>", MLP.read_text())
    w1, b1, w2 = (np.float64(re.findall(r"-?[\d.]+", text)) for text in literals)
    hidden = x @ w1.reshape(4, 5) + b1
    return softmax(hidden * (1 + erf(hidden / np.sqrt(2))) / 2 @ w2.reshape(5, 3), axis=1)


def check_printed_mlp(text):
    printed = np.float64(re.findall(r"\d\.\d+", text))
    np.testing.assert_allclose(printed, evaluate_mlp(MLP_INPUT).ravel(), atol=2e-6)
