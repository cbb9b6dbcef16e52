"""Results are right whatever else lives in the process, and that is left as it was."""

import os
import shutil
import textwrap
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from support import models
from support.onnx_text import save_text_model
from support.programs import API_FLAGS, MLP, MLP_INPUT, build_c, evaluate_mlp, run, run_python
from support.tools import ROOT, run_tool

REFERENCE_ENGINE, NO_CACHE = 4, 16
# An op for each way in which work is shared out: oneDNN's, ours, bands and generated code.
SHARED_WORK = """
g (float[1024,300] a, float[300,1] v, float[300,1024] b, float[1,64,24,24] x)
  => (float[1024,1] column, float[8,1024] wide, float[1,64,24,24] grouped, float[1,64,49,49] grown,
      float[1,64,24,24] banded, float[1024,300] soft, float[1024,300] sorted) {
  column = MatMul(a, v)
  wide = MatMul(rows, b)
  grouped = Conv<group = 16, pads = [1, 1, 1, 1]>(x, groups)
  grown = ConvTranspose<group = 16, strides = [2, 2]>(x, groups)
  expanded = Conv(x, point)
  rectified = Relu(expanded)
  banded = Conv(rectified, point)
  soft = Softmax(a)
  sorted, places = TopK(a, all)
}
"""
# Subnormals, inexact sums, and what would trap, both at run time and in constants that are folded.
FLOAT_MODE = """
g (float[512,300] a, float[300,1] v)
  => (float[512,300] doubled, float[512,300] quotient, float[512,1] column, float[512,300] folded)
  <float one = {1}, float three = {3}> {
  doubled = Add(a, a)
  quotient = Div(one, a)
  column = MatMul(tiny, v)
  third = Div(tiny, three)
  folded = Add(third, a)
}
"""
PRELUDE = """
import os, signal, sys, threading
import numpy as np
path, inputs, expected = sys.argv[1], dict(np.load(sys.argv[2])), dict(np.load(sys.argv[3]))

def check(model):
    for name, result in model(**inputs).items():
        np.testing.assert_allclose(result, expected[name], rtol=1e-5, err_msg=name)

def in_child(work):
    if os.fork() == 0:
        signal.alarm(60)
        work()
        os._exit(0)
    assert os.wait()[1] == 0
"""


class Subject:
    """A model in each form, with its inputs and the right results."""

    def __init__(self, folder, text, weights, inputs, expected=None):
        self.folder, self.source = folder, save_text_model(folder / "m.onnx", text, weights)
        self.compiled = folder / "m.so"
        run_tool("mps-compile", self.source, "-o", self.compiled)
        if expected is None:
            session = onnxruntime.InferenceSession(self.source)
            names = [port.name for port in session.get_outputs()]
            expected = dict(zip(names, session.run(None, inputs), strict=True))
        self.expected = np.concatenate([array.ravel() for array in expected.values()])
        np.savez(folder / "inputs.npz", **inputs)
        np.savez(folder / "expected.npz", **expected)
        (folder / "inputs").write_bytes(b"".join(array.tobytes() for array in inputs.values()))

    def get_path(self, kind):
        return self.compiled if kind == "compiled" else self.source

    def run_in_host(self, host, scene, kind, **settings):
        """Gives a row for each run."""
        (results := self.folder / "results").write_bytes(b"")
        flags = NO_CACHE | (REFERENCE_ENGINE if kind == "reference" else 0)
        files = self.folder / "inputs", results
        run(host, scene, self.get_path(kind), flags, *files, env=os.environ | settings)
        rows = np.fromfile(results, np.float32).reshape(-1, self.expected.size)
        assert len(rows) >= 2
        return rows

    def run_script(self, kind, script):
        files = self.folder / "inputs.npz", self.folder / "expected.npz"
        run_python("-c", PRELUDE + textwrap.dedent(script), self.get_path(kind), *files)


def small_integers(*shape):
    return np.random.default_rng(shape).integers(-3, 4, shape).astype(np.float32)


@pytest.fixture(scope="module")
def shared_work(tmp_path_factory):
    weights = {
        "rows": small_integers(8, 300),
        "groups": small_integers(64, 4, 3, 3),
        "point": small_integers(64, 64, 1, 1),
        "all": np.int64([300]),
    }
    shapes = {"a": (1024, 300), "v": (300, 1), "b": (300, 1024), "x": (1, 64, 24, 24)}
    inputs = {name: small_integers(*shape) for name, shape in shapes.items()}
    return Subject(tmp_path_factory.mktemp("work"), SHARED_WORK, weights, inputs)


@pytest.fixture(scope="module")
def float_mode(tmp_path_factory):
    random = np.random.default_rng(0)
    tiny = random.integers(1, 1000, (512, 300), np.uint32).view(np.float32)
    a = random.choice(np.float32([0, 1e-40, -3e-39, 3, -7, 3e38, np.inf]), (512, 300))
    v = np.ones((300, 1), np.float32)
    with np.errstate(all="ignore"):
        expected = {"doubled": a + a, "quotient": 1 / a, "column": tiny @ v, "folded": tiny / 3 + a}
    folder = tmp_path_factory.mktemp("mode")
    return Subject(folder, FLOAT_MODE, {"tiny": tiny}, {"a": a, "v": v}, expected)


@pytest.fixture(scope="module", params=["LLVM's OpenMP", "GNU's OpenMP"])
def host(request, tmp_path_factory):
    program, source = tmp_path_factory.mktemp("host") / "host", ROOT / "test/api/host.c"
    if request.param.startswith("LLVM"):
        return build_c(program, "-fopenmp", source, *API_FLAGS, "-lm")
    if not shutil.which("gcc"):
        pytest.skip("gcc is absent")
    run("gcc", "-fopenmp", source, *API_FLAGS, "-lm", "-o", program)
    return program


@pytest.mark.parametrize("kernels", ["", "onednn"])
@pytest.mark.parametrize(
    "setting",
    [
        "OMP_THREAD_LIMIT=1",
        "OMP_THREAD_LIMIT=2",
        "OMP_DYNAMIC=true",
        "OMP_MAX_ACTIVE_LEVELS=0",
        "KMP_DEVICE_THREAD_LIMIT=2",
        "KMP_LIBRARY=serial",
    ],
)
def test_a_smaller_team_than_was_asked_for(shared_work, mps_run, setting, kernels):
    environment = os.environ | dict([setting.split("=")], MPS_KERNELS=kernels)
    folder = shared_work.folder
    files = "--inputs", folder / "inputs.npz", "--expect", folder / "expected.npz"
    for model in (shared_work.source, shared_work.compiled):
        mps_run(model, *files, "--threads", 7, "--rtol", 1e-5, "--atol", 0, env=environment)


@pytest.mark.parametrize("kind", ["jit", "compiled"])
@pytest.mark.parametrize("scene", ["inside_later", "inside_first", "settings"])
def test_a_host_that_uses_openmp(shared_work, host, scene, kind):
    for row in shared_work.run_in_host(host, scene, kind):
        np.testing.assert_allclose(row, shared_work.expected, rtol=1e-5)


@pytest.mark.parametrize("workers_inherit", ["true", "false"])
def test_the_callers_float_mode(float_mode, host, kind, workers_inherit):
    rows = float_mode.run_in_host(host, "float_mode", kind, KMP_INHERIT_FP_CONTROL=workers_inherit)
    for row in rows:
        np.testing.assert_array_equal(row, float_mode.expected)


def test_python_converts_and_compares_in_the_default_float_mode(write_model):
    script = """
        import ctypes, sys, numpy as np, mps_cpu
        model, want = mps_cpu.load(sys.argv[1]), np.float32([0.7, 1e-40])
        given, flushed = np.float64([0.7, 1e-40]), np.float32([0.7, 0])
        libm = ctypes.CDLL("libm.so.6")
        mode = (ctypes.c_uint32 * 8)()
        libm.fegetenv(mode)
        mode[7] |= 0xC040  # MXCSR: flush, round upward, and read subnormals as zeros
        libm.fesetenv(mode)
        assert given.astype(np.float32).tobytes() != want.tobytes()
        assert model(given)["out0"].tobytes() == want.tobytes()
        assert not mps_cpu.compare({"y": flushed}, {"y": want}, ulps=0)
    """
    run_python("-c", textwrap.dedent(script), write_model(models.identity("2xf32")))


@pytest.mark.parametrize("kind", ["jit", "compiled"])
@pytest.mark.parametrize("first", ["torch", "mps_cpu"])
def test_beside_torch(shared_work, kind, first):
    pytest.importorskip("torch")
    script = f"""
        import {first}, mps_cpu
        count_threads = lambda: len(os.listdir("/proc/self/task"))
        before = count_threads()
        check(mps_cpu.load(path, threads=1))
        assert count_threads() == before
        import torch
        torch.set_num_threads(2)
        torch.ones(1 << 20).exp()
        model = mps_cpu.load(path, threads=3)
        check(model)
        assert torch.get_num_threads() == 2
        in_child(lambda: (check(model), check(mps_cpu.load(path, threads=2))))
    """
    shared_work.run_script(kind, script)


@pytest.mark.parametrize("kind", ["jit", "compiled"])
def test_a_fork_while_other_threads_compile_and_run(shared_work, kind):
    script = """
        import mps_cpu
        models, is_done = [mps_cpu.load(path, threads=2, cache=False)], False

        def work(loads):
            while not is_done:
                if loads:
                    models[0] = mps_cpu.load(path, threads=2, cache=False)
                models[0](**inputs)

        threads = [threading.Thread(target=work, args=[loads], daemon=True) for loads in (0, 1)]
        for thread in threads:
            thread.start()
        for _ in range(5):
            in_child(lambda: check(models[0]))
        is_done = True
        for thread in threads:
            thread.join()
    """
    shared_work.run_script(kind, script)


def test_a_fork_while_another_thread_holds_the_state(shared_work):
    script = """
        import mps_cpu
        model = mps_cpu.load(path)
        with model._state_lock:
            in_child(model.reset)
    """
    shared_work.run_script("compiled", script)


def test_a_pinned_thread_stays_pinned(shared_work):
    script = """
        import mps_cpu
        from concurrent.futures import ThreadPoolExecutor
        model, cpu = mps_cpu.load(path, threads=2), max(os.sched_getaffinity(0))

        def check_pinned():
            check(model)
            assert os.sched_getaffinity(0) == {cpu}

        with ThreadPoolExecutor(1, initializer=os.sched_setaffinity, initargs=(0, {cpu})) as pool:
            pool.submit(check_pinned).result()
        os.sched_setaffinity(0, {cpu})
        in_child(check_pinned)
    """
    shared_work.run_script("compiled", script)


def test_a_locale_with_a_decimal_comma(tmp_path, mps_convert):
    """In Turkish, too, "I" is not the capital of "i"."""
    if not Path("/usr/share/i18n/locales/tr_TR").exists():
        pytest.skip("the sources of locales are absent")
    run("localedef", "-i", "tr_TR", "-f", "ISO-8859-9", tmp_path / "tr_TR")
    mps_convert(MLP, "-o", package := tmp_path / "m.mpsgraphpackage")
    script = f"""
        import locale, os, sys, numpy as np, mps_cpu
        os.environ["LOCPATH"] = sys.argv[1]
        locale.setlocale(locale.LC_ALL, "tr_TR")
        for path in sys.argv[2:]:
            result = mps_cpu.load(path, cache=False)({MLP_INPUT.tolist()})["probabilities"]
            np.testing.assert_allclose(result, {evaluate_mlp(MLP_INPUT).tolist()}, atol=1e-6)
        assert locale.str(0.5) == "0,5"
    """
    run_python("-c", textwrap.dedent(script), tmp_path, MLP, package)


def test_what_an_earlier_process_of_the_same_number_left_to_libomp():
    def leave_an_empty_file():
        Path(f"/dev/shm/__KMP_REGISTERED_LIB_{os.getpid()}_{os.getuid()}").write_bytes(b"")

    run_tool("mps-run", MLP, preexec_fn=leave_an_empty_file)
