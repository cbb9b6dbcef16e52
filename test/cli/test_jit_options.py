"""--profile, --trace, --cpu, --deterministic and --timeout."""

import json
import platform
from pathlib import Path

import numpy as np
import pytest

from support.tools import ROOT, run_tool

MLP = ROOT / "examples" / "mlp.mlir"
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="names x86 CPUs")

TWO_LAYERS = """
!t = tensor<8x8xf32>
func.func @main(%x: !t, %w: !t) -> !t {
  %0 = "mps.add"(%x, %w) : (!t, !t) -> !t
  %1 = "mps.multiply"(%0, %x) : (!t, !t) -> !t loc("first")
  %2 = "mps.matmul"(%1, %w) : (!t, !t) -> !t loc("second")
  %3 = "mps.matmul"(%2, %w) : (!t, !t) -> !t loc("third")
  return %3 : !t
}
"""
ENDLESS = """
func.func @main(%go: tensor<i1>) -> tensor<i1> {
  %0 = "mps.while"(%go) ({
  ^bb0(%a: tensor<i1>):
    "mps.condition"(%a, %a) : (tensor<i1>, tensor<i1>) -> ()
  }, {
  ^bb0(%b: tensor<i1>):
    "mps.yield"(%b) : (tensor<i1>) -> ()
  }) : (tensor<i1>) -> tensor<i1>
  return %0 : tensor<i1>
}
"""


def test_profile_groups_like_steps_and_names_their_ops(write_model, report):
    profile = report(write_model(TWO_LAYERS), "--profile", "--benchmark", 3)["profile"]
    by_ops = {tuple(step["ops"]): step for step in profile["steps"]}
    fused, products = by_ops["add", "multiply"], by_ops["matmul",]
    assert (fused["calls"], fused["flops"], fused["bytes"]) == (1, 2 * 64, 3 * 64 * 4)
    assert (products["calls"], products["bytes"]) == (2, 2 * 3 * 64 * 4)
    assert products["locations"] == ["(second)", "(third)"]
    assert sum(kind["ms"] for kind in profile["kinds"]) == pytest.approx(profile["total_ms"])


def test_profile_as_text(mps_run):
    text = mps_run(MLP, "--profile").stdout
    assert "GFLOP/s" in text
    assert f"softmax at {MLP}:" in text


def test_trace_has_each_step_of_each_timed_run(write_model, report, tmp_path):
    trace = tmp_path / "trace.json"
    done = report(write_model(TWO_LAYERS), "--trace", trace, "--benchmark", 2)
    events = json.loads(trace.read_text())["traceEvents"]
    assert [event["name"] for event in events] == ["add, multiply", "matmul", "matmul"] * 2
    assert [event["ts"] for event in events] == sorted(event["ts"] for event in events)
    assert "profile" not in done


def test_trace_overwrites_no_input(write_model, mps_run):
    model = write_model(TWO_LAYERS)
    assert "would overwrite" in mps_run(model, "--trace", model, status=2).stderr
    assert model.read_text() == TWO_LAYERS


@pytest.mark.parametrize("option", ["--profile", "--deterministic", "--cpu=native"])
def test_the_reference_engine_refuses_what_it_would_ignore(mps_run, option):
    assert "cannot go with" in mps_run(MLP, "--engine", "reference", option, status=2).stderr


@on_x86
@pytest.mark.parametrize(
    ("cpu", "message"),
    [("haswel", "did you mean 'haswell'"), ("pentium4", "64-bit"), ("cortex-a72", "knows no")],
)
def test_bad_cpu_names(mps_run, cpu, message):
    assert message in mps_run(MLP, "--cpu", cpu, status=2).stderr


@on_x86
def test_a_cpu_that_the_host_cannot_run(mps_run):
    if " xop " in Path("/proc/cpuinfo").read_text():
        pytest.skip("this is such a CPU")
    assert "xop" in mps_run(MLP, "--cpu", "bdver2", status=2).stderr


@on_x86
def test_half_conversions_without_an_instruction_for_them(write_model, mps_run, tmp_path):
    model = write_model("""
      !h = tensor<65536xf16>
      func.func @main(%x: !h) -> !h {
        %0 = "mps.multiply"(%x, %x) : (!h, !h) -> !h
        return %0 : !h
      }""")
    x = np.arange(65536, dtype=np.uint16).view(np.float16)
    np.save(tmp_path / "x.npy", x)
    mps_run(model, "--cpu=x86-64", "--input", f"@{tmp_path}/x.npy", "--output", tmp_path / "y.npy")
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), x * x)


@pytest.mark.parametrize("engine", ["jit", "reference"])
def test_timeout_ends_an_endless_loop(write_model, report, engine):
    arguments = (write_model(ENDLESS), "--engine", engine, "--input", "i1=1", "--timeout", 0.3)
    done = report(*arguments, status=2, timeout=300)
    assert done["error"] == "stopped by --timeout after 0.3 s"


def test_timeout_in_mps_debug(write_model):
    model = write_model(ENDLESS)
    arguments = ("--input=i1=1", "--timeout=0.3", "-o", model.with_suffix(".npz"))
    done = run_tool("mps-debug", "trace", model, *arguments, status=2)
    assert f"stopped by --timeout after 0.3 s: {model}" in done.stderr


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "soon"])
def test_bad_timeouts(mps_run, seconds):
    assert "positive number" in mps_run(MLP, f"--timeout={seconds}", status=2).stderr
