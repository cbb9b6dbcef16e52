"""Runs under qemu, which says nothing about speed."""

import json
import os
import re

import numpy as np
import pytest
import safetensors
import safetensors.numpy
from scipy.special import softmax

import mps_cpu
from support import cases, families
from support.arrays import exact, f16, f32, reseed, sample
from support.convolution import Window, convolve, window_attributes
from support.graph import Graph
from support.programs import ARM_DIR, MLP, MLP_INPUT, QEMU, build_c, evaluate_mlp, run

pytestmark = pytest.mark.skipif(
    not (ARM_DIR / "sysroot/usr/lib/mps-cpu").is_dir(), reason="see ./dev build --arm"
)
ARM = ("--target", "aarch64-linux-gnu")
PACKAGES = [package for package in cases.packages() if "decoder" not in package.id]
# Flushes subnormals and rounds upward, and then has the model add a subnormal to itself and to 1.
ODD_FLOAT_MODE = """
#include "m.h"
enum { Count = 100000, One = 0x3f800000 };
static uint32_t x[Count], y[Count], sum[Count];
int main(void) {
  uint64_t mode = 1 << 24 | 1 << 22, after = 0;
  __asm__ volatile("msr fpcr, %0" : : "r"(mode));
  for (int i = 0; i < Count; ++i) {
    x[i] = 1000;
    y[i] = i % 2 ? One : 1000;
  }
  int64_t shape[] = {Count};
  mps_tensor inputs[] = {{MPS_F32, 1, shape, x, NULL}, {MPS_F32, 1, shape, y, NULL}};
  mps_tensor output = {MPS_F32, 1, shape, sum, NULL};
  mps_model *model;
  if (m_open(NULL, &model) || mps_model_run(model, inputs, 2, &output, 1))
    return 1;
  for (int i = 0; i < Count; ++i)
    if (sum[i] != (i % 2 ? One : 2000))
      return 2;
  __asm__ volatile("mrs %0, fpcr" : "=r"(after));
  return after == mode ? 0 : 3;
}
"""


def read_bits(path):
    entries = safetensors.deserialize(path.read_bytes())
    return {name: (entry["dtype"], entry["shape"], bytes(entry["data"])) for name, entry in entries}


@pytest.fixture(params=["compiled", pytest.param("jit", marks=pytest.mark.arm)])
def run_on_arm(request, compile_model, tmp_path):
    """`run_on_arm(model, inputs, name, *options)` gives the path of the results."""

    def run_on_arm(model, inputs, name, *options):
        if request.param == "jit":
            command = [ARM_DIR / "bin" / "mps-run", model, *options]
        else:
            arrays = np.load(inputs) if inputs.suffix == ".npz" else {}
            shapes = [f"--shape={n}={'x'.join(map(str, a.shape))}" for n, a in arrays.items()]
            command = [compile_model(model, "program", "--executable", *ARM, *shapes, *options)]
        # An odd count shares the work out differently from the default.
        run(*QEMU, *command, "--inputs", inputs, "--output", tmp_path / name, "--threads", 3)
        return tmp_path / name

    return run_on_arm


@pytest.fixture
def check_same_bits(run_on_arm, mps_run, tmp_path):
    def check(model, inputs):
        here = tmp_path / "here.safetensors"
        mps_run(model, "--inputs", inputs, "--output", here, "--deterministic")
        got, want = (
            read_bits(run_on_arm(model, inputs, "arm.safetensors", "--deterministic")),
            read_bits(here),
        )
        assert got.keys() == want.keys()
        assert [name for name in want if got[name] != want[name]] == []

    return check


@pytest.mark.parametrize("family", families.FAMILIES)
def test_each_family_has_the_bits_of_this_machine(check_same_bits, write_model, tmp_path, family):
    model = write_model(families.get_model(family))
    inputs = tmp_path / "inputs.safetensors"
    safetensors.numpy.save_file(families.make_inputs(mps_cpu.load(model).inputs), inputs)
    check_same_bits(model, inputs)


@pytest.mark.parametrize("package", PACKAGES)
def test_apple_packages_have_the_bits_of_this_machine(check_same_bits, package):
    case = cases.stage(package)
    check_same_bits(case / package.name, case / "inputs.npz")


@pytest.mark.parametrize("package", PACKAGES)
def test_apple_packages_in_the_default_mode(run_on_arm, package):
    case = cases.stage(package)
    got = np.load(run_on_arm(case / package.name, case / "inputs.npz", "arm.npz"))
    tolerance = json.loads((case / "case.json").read_text())["expected"]
    for name, want in np.load(case / "expected.npz").items():
        np.testing.assert_allclose(np.float64(got[name]), np.float64(want), **tolerance)


@pytest.fixture
def hot_ops(write_model, tmp_path):
    """A model that fills the kernels' tiles and leaves a rest, its inputs, and SciPy's results."""
    reseed()
    graph, inputs, wanted = Graph([], "static"), {}, {}

    def add(mnemonic, x, other, want, **attributes):
        value = graph.input(x)
        inputs[value.name] = x
        wanted[graph.output(graph.apply(mnemonic, [value, other], want.shape, **attributes))] = want

    def for_all_axes(values):
        neutral = (0, 0) if np.ndim(values) == 2 else 1
        return np.array([neutral, neutral, *values])

    for dtype in (f32, f16):
        x, w = sample((19, 530), dtype, 0.2), sample((530, 37), dtype, 0.2)
        add("matmul", x, graph.constant(w), exact(x) @ exact(w))
    # Winograd's method, then unfolding, then a sum over taps.
    for shape, groups in (((32, 32, 3, 3), 1), ((20, 32, 2, 3), 1), ((32, 1, 3, 3), 32)):
        x, w = sample((1, 32, 13, 14), f32, 0.2), sample(shape, f32, 0.2)
        window = Window(padding=((1, 1), (1, 1)), groups=groups)
        add(
            "conv_2d",
            x,
            graph.constant(w),
            convolve(exact(x), exact(w), window),
            data_layout="#mps.tensor_data_layout<NCHW>",
            weights_layout="#mps.tensor_data_layout<OIHW>",
            groups=groups,
            **window_attributes(window, for_all_axes),
        )
    x = sample((9, 301))
    add("softmax", x, 1, softmax(exact(x), 1))
    np.savez(tmp_path / "inputs.npz", **inputs)
    return write_model(graph.text()), tmp_path / "inputs.npz", wanted


def test_hot_ops_have_the_bits_of_this_machine(check_same_bits, hot_ops):
    check_same_bits(*hot_ops[:2])


def test_hot_ops_in_the_default_mode(run_on_arm, hot_ops):
    model, inputs, wanted = hot_ops
    got = np.load(run_on_arm(model, inputs, "arm.npz"))
    for name, want in wanted.items():
        rtol = 1e-3 if got[name].dtype == f16 else 1e-5
        np.testing.assert_allclose(got[name], want, rtol=rtol, atol=2e-5 * abs(want).max())


def test_hot_ops_run_in_neon_kernels(compile_model, hot_ops, tmp_path):
    """Qemu logs the function of each block of code that it runs, and oneDNN each of its calls."""
    model, inputs, _ = hot_ops
    program, log = compile_model(model, "program", "--executable", *ARM), tmp_path / "log"
    verbose = os.environ | {"ONEDNN_VERBOSE": "1"}
    done = run(*QEMU, "-d", "in_asm", "-D", log, program, "--inputs", inputs, env=verbose)
    assert "verbose" not in done.stdout
    functions = set(re.findall(r"^IN: (\S*Neon\S*)", log.read_text(), re.M))
    for kernel in ("tile", "winograd", "taps", "softmax"):
        assert any(kernel in name.lower() for name in functions), functions


def test_a_cpu_that_lacks_what_the_model_was_compiled_for(compile_model, tmp_path):
    program = compile_model(MLP, "mlp", "--executable", *ARM, "--cpu", "neoverse-n1")
    np.save(tmp_path / "x.npy", MLP_INPUT)
    arguments = (program, "--inputs", "x.npy", "--output", "y.npy")
    done = run(*QEMU, "-cpu", "cortex-a53", *arguments, status=3, cwd=tmp_path)
    assert "compiled for neoverse-n1, but this CPU lacks fullfp16" in done.stderr
    run(*QEMU, "-cpu", "neoverse-n1", *arguments, cwd=tmp_path)
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), evaluate_mlp(MLP_INPUT), atol=1e-6)


def test_the_callers_float_mode(compile_model, write_model, tmp_path):
    text = """
    !t = tensor<100000xf32>
    func.func @main(%x: !t, %y: !t) -> !t {
      %sum = "mps.add"(%x, %y) : (!t, !t) -> !t
      return %sum : !t
    }"""
    library = compile_model(write_model(text), "m.so", *ARM)
    sysroot, program = ARM_DIR / "sysroot", tmp_path / "program"
    flags = "--target=aarch64-linux-gnu", f"--sysroot={sysroot}", "-fuse-ld=lld"
    build_c(program, *flags, f"-I{tmp_path}", write_model(ODD_FLOAT_MODE, "main.c"), library)
    run(*QEMU, program)


def test_a_library_of_another_architecture(compile_model, mps_run):
    assert "compiled for AArch64" in mps_run(compile_model(MLP, "m.so", *ARM), status=3).stderr
