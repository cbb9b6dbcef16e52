import os

import pytest

from support.programs import API_FLAGS, LIB_DIR, MLP, build_c, check_printed_mlp, run, run_python
from support.tools import ROOT

REFERENCE_ENGINE = 4


@pytest.fixture(scope="module")
def stress(tmp_path_factory):
    return build_c(tmp_path_factory.mktemp("c") / "stress", ROOT / "test/api/stress.c", *API_FLAGS)


@pytest.fixture
def flags_and_model(kind, compile_model):
    model = compile_model(MLP, "mlp.so") if kind == "compiled" else MLP
    return REFERENCE_ENGINE if kind == "reference" else 0, model


def test_the_c_example(compile_model, tmp_path):
    program = build_c(tmp_path / "example", ROOT / "examples/run_model.c", *API_FLAGS)
    for model in (MLP, compile_model(MLP, "mlp.so")):
        check_printed_mlp(run(program, model).stdout)

    (alone := tmp_path / "runtime").mkdir()
    (alone / "libmps_runtime.so.0").write_bytes((LIB_DIR / "libmps_runtime.so").read_bytes())
    environment = os.environ | {"LD_LIBRARY_PATH": str(alone)}
    check_printed_mlp(run(program, tmp_path / "mlp.so", env=environment).stdout)
    assert "compiler" in run(program, MLP, env=environment, status=3).stderr


def test_the_pytest_example():
    done = run_python("-m", "pytest", "-p", "no:cacheprovider", ROOT / "examples")
    assert "3 passed" in done.stdout


def test_threads_run_one_model_at_once(stress, flags_and_model):
    run(stress, "threads", *flags_and_model)


def test_runs_and_loads_do_not_grow_memory(stress, flags_and_model):
    # Chunks that wait in the allocator's cache would count as used.
    environment = os.environ | {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    printed = run(stress, "memory", *flags_and_model, env=environment).stdout
    # The smallest leak in each cycle, one chunk of 32 bytes, would give 6400.
    assert max(map(int, printed.split())) < 6400, printed
