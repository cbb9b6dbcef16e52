"""Runs under qemu, which says nothing about speed."""

import json

import numpy as np
import pytest
import safetensors
import safetensors.numpy

import mps_cpu
from support import cases, families
from support.programs import ARM_DIR, MLP, MLP_INPUT, QEMU, evaluate_mlp, run

pytestmark = pytest.mark.skipif(
    not (ARM_DIR / "sysroot/usr/lib/mps-cpu").is_dir(), reason="see ./dev build --arm"
)
ARM = ("--target", "aarch64-linux-gnu")
PACKAGES = [package for package in cases.packages() if "decoder" not in package.id]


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


def test_a_cpu_that_lacks_what_the_model_was_compiled_for(compile_model, tmp_path):
    program = compile_model(MLP, "mlp", "--executable", *ARM, "--cpu", "neoverse-n1")
    np.save(tmp_path / "x.npy", MLP_INPUT)
    arguments = (program, "--inputs", "x.npy", "--output", "y.npy")
    done = run(*QEMU, "-cpu", "cortex-a53", *arguments, status=3, cwd=tmp_path)
    assert "compiled for neoverse-n1, but this CPU lacks fullfp16" in done.stderr
    run(*QEMU, "-cpu", "neoverse-n1", *arguments, cwd=tmp_path)
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), evaluate_mlp(MLP_INPUT), atol=1e-6)


def test_a_library_of_another_architecture(compile_model, mps_run):
    assert "compiled for AArch64" in mps_run(compile_model(MLP, "m.so", *ARM), status=3).stderr
