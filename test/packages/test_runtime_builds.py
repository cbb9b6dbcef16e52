"""The runtime and the kernels, built again in other ways. The builds stay in build/."""

import os
import platform

import numpy as np
import pytest

from support import conda
from support.programs import API_FLAGS, MLP, MLP_INPUT, OBJECT_FLAGS, build_c, evaluate_mlp, run
from support.tools import BIN_DIR, ROOT

pytestmark = pytest.mark.runtime

ONEDNN_3 = ("onednn=3.13.4=omp*", "llvm-openmp", "_openmp_mutex=*=*_llvm")
STATEFUL = """
!t = tensor<64x64xf32>
func.func @main(%x: !t) -> !t {
  %v = "mps.variable"() <{value = dense<0.0> : !t}> : () -> !t
  "mps.assign_variable"(%v, %x) : (!t, !t) -> ()
  %w = "mps.read_variable"(%v) : (!t) -> !t
  %y = "mps.matmul"(%x, %w) : (!t, !t) -> !t
  return %y : !t
}
"""


def build_runtime(name, *options):
    """Gives the environment in which mps-compile links this build."""
    folder = BIN_DIR.parent / name
    run("cmake", "-S", ROOT, "--preset=default", "-B", folder, "-DMPS_BUILD_COMPILER=OFF", *options)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count()
    run("cmake", "--build", folder, "--parallel", jobs)
    return os.environ | {"MPS_RUNTIME_DIR": str(folder / "lib" / "mps-cpu" / platform.machine())}


@pytest.fixture(scope="module")
def sanitized():
    return build_runtime("tsan", "-DMPS_BUILD_TESTS=OFF", "-DCMAKE_CXX_FLAGS=-fsanitize=thread")


@pytest.mark.parametrize("text", [MLP.read_text(), STATEFUL], ids=["mlp", "variable"])
@pytest.mark.parametrize("kind", ["compiled", "jit"])
def test_concurrent_runs_under_thread_sanitizer(
    sanitized, mps_compile, write_model, tmp_path, text, kind
):
    """Of the compiler library, which is not built again, only locks and libc calls are watched."""
    model = write_model(text)
    source = (ROOT / "test/api/stress.c").read_text()
    flags = API_FLAGS
    if kind == "compiled":
        mps_compile(model, "-o", tmp_path / "model.o", env=sanitized)
        source = source.replace("<mps_cpu.h>", '"model.h"')
        source = source.replace("mps_model_load(path, ", "model_open(")
        flags = [tmp_path / "model.o", *OBJECT_FLAGS]
    stress = write_model(source, "stress.c")
    program = build_c(tmp_path / "stress", "-fsanitize=thread", stress, *flags)
    # OpenMP's own barriers are invisible to the sanitizer, so each run has one thread.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "TSAN_OPTIONS": "halt_on_error=1"}
    run(program, "threads", 0, model, env=environment)


def test_against_onednn_3(mps_compile, tmp_path):
    prefix = conda.install("onednn3", *ONEDNN_3)
    environment = build_runtime(
        "onednn3",
        f"-DMPS_ONEDNN_INCLUDE_DIR={prefix}/include",
        f"-DMPS_ONEDNN_LIBRARY={prefix}/lib/libdnnl.so",
    )
    run(
        "ctest", "--test-dir", BIN_DIR.parent / "onednn3", "--no-tests=error", "--output-on-failure"
    )

    mps_compile(MLP, "-o", tmp_path / "mlp", "--executable", env=environment)
    np.save(tmp_path / "x.npy", MLP_INPUT)
    verbose = os.environ | {"MPS_KERNELS": "onednn", "ONEDNN_VERBOSE": "1"}
    done = run("./mlp", "--inputs=x.npy", "--output=y.npy", cwd=tmp_path, env=verbose)
    assert "oneDNN v3." in done.stdout
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), evaluate_mlp(MLP_INPUT), atol=1e-6)
