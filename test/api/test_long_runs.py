"""Long sequences, against ONNX Runtime, and how a run that takes too long is stopped."""

import json
import textwrap

import numpy as np
import pytest

import mps_cpu
from support.onnx_cases import ask_onnx_runtime, normal, parse, save_model
from support.programs import run_python

LOOP = """
g (int64 trips, float[3] x) => (float[3] last, float[n,3] all) <bool goes = {1}> {
  last, all = Loop<body = trip (int64 i, bool c, float[3] a) => (bool d, float[3] b, float[3] s) {
    d = Identity(c)
    shifted = Add(a, x)
    b = Sin(shifted)
    s = Neg(b)
  }>(trips, goes, x)
}
"""
SCAN = """
g (float[w] start, float[n,w] x) => (float[w] last, float[n,w] all) {
  last, all = Scan<num_scan_inputs = 1,
                   body = trip (float[w] a, float[w] row) => (float[w] b, float[w] s) {
    b = Add(a, row)
    s = Neg(b)
  }>(start, x)
}
"""
# Each trip adds 1, so the result says how many there were.
COUNT = """
!n = tensor<si64>
func.func @main(%trips: !n) -> !n {
  %zero = "mps.constant"() <{value = dense<0> : !n}> : () -> !n
  %one = "mps.constant"() <{value = dense<1> : !n}> : () -> !n
  %count = "mps.for"(%zero, %trips, %one, %zero) ({
  ^bb0(%index: !n, %sum: !n):
    %next = "mps.add"(%sum, %one) : (!n, !n) -> !n
    "mps.yield"(%next) : (!n) -> ()
  }) : (!n, !n, !n, !n) -> !n
  return %count : !n
}
"""


def run_script(text):
    run_python("-c", textwrap.dedent(text))


def count_steps(mps_run, path, inputs, folder):
    """Of all that was compiled for a run."""
    np.savez(folder / "inputs.npz", **inputs)
    report = mps_run(path, "--inputs", folder / "inputs.npz", "--profile", "--json").stdout
    return len(json.loads(report)["profile"]["steps"])


def check(path, loaded, inputs):
    mps_cpu.assert_close(loaded(**inputs), ask_onnx_runtime(path, inputs), atol=1e-5, rtol=0)


@pytest.mark.parametrize(("op", "gates"), [("LSTM", 4), ("GRU", 3), ("RNN", 1)])
def test_a_recurrence_is_a_loop(mps_run, compile_model, tmp_path, op, gates):
    node = f'{op}<hidden_size = 4, direction = "bidirectional">(x, w, r)'
    weights = {"w": normal(2, 4 * gates, 3), "r": normal(2, 4 * gates, 4) / 4}
    model = parse(f"g (float[n,b,3] x) => (float[n,2,b,4] y) {{ y = {node} }}", **weights)
    path = save_model(model, tmp_path)
    for loaded in map(mps_cpu.load, (path, compile_model(path, "open.so"))):
        for shape in ((70_000, 1), (3, 2), (33, 5), (1, 1), (70_000, 1)):
            check(path, loaded, {"x": normal(*shape, 3)})
    compiled = mps_cpu.load(compile_model(path, "m.so", "--shape", "x=70000x2x3"))
    check(path, compiled, {"x": normal(70_000, 2, 3)})
    counts = {count_steps(mps_run, path, {"x": normal(n, 2, 3)}, tmp_path) for n in (40, 400)}
    assert len(counts) == 1


def test_a_scanned_output_is_not_compiled_for_each_length(mps_run, compile_model, tmp_path):
    model = parse(LOOP)
    path = save_model(model, tmp_path)
    x = np.float32([0.1, 0.2, 0.3])
    for loaded in map(mps_cpu.load, (path, compile_model(path, "m.so"))):
        for trips in (20_000, 1, 5):
            check(path, loaded, {"trips": np.array(trips), "x": x})
    counts = {count_steps(mps_run, path, {"trips": np.array(n), "x": x}, tmp_path) for n in (4, 40)}
    assert len(counts) == 1


def test_a_scan_of_any_length_and_width(compile_model, tmp_path):
    path = save_model(parse(SCAN), tmp_path)
    for loaded in map(mps_cpu.load, (path, compile_model(path, "m.so"))):
        for steps, width in ((5, 3), (1, 40), (3000, 2), (4, 1), (2, 0)):
            x, start = normal(steps, width), normal(width)
            sums = start + np.cumsum(x, 0)
            want = {"last": sums[-1], "all": -sums}
            mps_cpu.assert_close(loaded(start=start, x=x), want, atol=1e-4)


@pytest.mark.parametrize("engine", ["jit", "reference", "compiled"])
def test_ctrl_c_stops_a_run_and_leaves_the_model_usable(write_model, compile_model, engine):
    path = write_model(COUNT)
    if engine == "compiled":
        path, engine = compile_model(path, "m.so"), "jit"
    run_script(f"""
        import mps_cpu, os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.alarm(60)
        model = mps_cpu.load({str(path)!r}, engine={engine!r})
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            model(2**62)
        except KeyboardInterrupt:
            assert model(7)["out0"] == 7
        else:
            raise SystemExit("the run ended")
    """)


def test_a_handler_of_the_hosts_own_does_not_stop_a_run(write_model):
    run_script(f"""
        import mps_cpu, os, signal, threading
        seen = []
        signal.signal(signal.SIGINT, lambda *_: seen.append(True))
        model = mps_cpu.load({str(write_model(COUNT))!r})
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        while not seen:
            assert model(10**6)["out0"] == 10**6
    """)
