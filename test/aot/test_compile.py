import json
import platform
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import mps_cpu
from support import models
from support.programs import (
    MLP,
    MLP_INPUT,
    OBJECT_FLAGS,
    build_c,
    evaluate_mlp,
    run,
)
from support.tools import run_tool


@pytest.fixture(scope="module")
def compiled_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mlp")
    run_tool("mps-compile", MLP, "-o", folder / "mlp.so")
    return folder


@pytest.fixture
def library(compiled_once, tmp_path):
    """A copy that a test may damage."""
    return shutil.copytree(compiled_once, tmp_path / "modèle copy") / "mlp.so"


def test_mps_run_runs_a_library_with_the_bits_of_the_jit(library, mps_run, tmp_path):
    np.savez(inputs := tmp_path / "in.npz", x=MLP_INPUT)
    mps_run(MLP, "--inputs", inputs, "--output", jit := tmp_path / "jit.npy")
    mps_run(library, "--inputs", inputs, "--output", aot := tmp_path / "aot.npy", "--benchmark=2")
    assert aot.read_bytes() == jit.read_bytes()
    np.testing.assert_allclose(np.load(aot), evaluate_mlp(MLP_INPUT), atol=1e-6)


def test_a_library_is_small_and_needs_no_compiler(library):
    assert not re.search("libLLVM|libMLIR|libmps|libz", run("readelf", "-d", library).stdout)
    assert library.stat().st_size < 3 << 20


@pytest.mark.parametrize("suffix", [".o", ".so"])
def test_two_models_in_one_program(compile_model, write_model, tmp_path, suffix):
    first = compile_model(write_model(models.COUNTER), f"my-counter{suffix}")
    second = compile_model(MLP, f"second{suffix}", "--name", "mlp")
    (tmp_path / "main.c").write_text("""
        #include "my-counter.h"
        #include "second.h"
        #include <stdio.h>
        int main(void) {
          mps_model *counter, *mlp;
          if (my_counter_open(NULL, &counter) || mlp_open(NULL, &mlp))
            return 1;
          int32_t step = 5;
          float x[8] = {1, 2, 3, 4};
          mps_tensor inputs[] = {{MPS_SI32, 0, NULL, &step, NULL},
                                 {MPS_F32, 2, mps_model_input(mlp, 0)->shape, x, NULL}};
          mps_tensor outputs[2] = {{0}};
          if (mps_model_run(counter, inputs, 1, outputs, 1) ||
              mps_model_run(counter, inputs, 1, outputs, 1) ||
              mps_model_run(mlp, inputs + 1, 1, outputs + 1, 1))
            return 1;
          printf("%d %f", *(int32_t *)outputs[0].data, *(float *)outputs[1].data);
          printf(" %s", mps_status_message(mps_model_run(mlp, inputs, 1, outputs, 1)));
          return 0;
        }
        """)
    flags = OBJECT_FLAGS if suffix == ".o" else []
    program = build_c(tmp_path / "main", tmp_path / "main.c", first, second, *flags)
    count, probability, message = run(program, cwd="/").stdout.split(maxsplit=2)
    assert count == "15"
    assert float(probability) == pytest.approx(evaluate_mlp(MLP_INPUT)[0, 0], abs=2e-6)
    assert message == "the input 'x' is si32, but must be 2x4xf32"


def test_fixing_a_dynamic_extent(compile_model, write_model, mps_compile, tmp_path):
    model = write_model(models.SQUARE_ROWS)
    for shape, message in [
        (["--shape", "rows=2x4"], "cannot be 2x4xf32"),
        (["--shape", "row=2x3"], "did you mean 'rows'"),
    ]:
        assert message in mps_compile(model, "-o", tmp_path / "m.so", *shape, status=2).stderr
    assert list(tmp_path.iterdir()) == [model]
    fixed = mps_cpu.load(compile_model(model, "m.so", "--shape", "rows=2x3"))
    assert [port.shape for port in fixed.inputs + fixed.outputs] == [(2, 3), (2, 3)]
    assert fixed([[1, 2, 3], [4, 5, 6]])["y"].tolist() == [[1, 4, 9], [16, 25, 36]]


def test_an_unknown_rank_needs_a_shape(compile_model, write_model, mps_compile, tmp_path):
    model = write_model(models.identity("*xf32"))
    assert (
        "--shape NAME=DIMS: 'arg0'" in mps_compile(model, "-o", tmp_path / "m.so", status=2).stderr
    )
    assert mps_cpu.load(compile_model(model, "m.so", "--shape", "arg0=?x2")).inputs[0].shape == (
        None,
        2,
    )


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "name it with -o"),
        (["-o", "m"], 2, ".o or .so"),
        (["-o", "m.so", "--executable"], 2, ".o or .so"),
        (["-o", "absent/m.so"], 2, "no folder"),
        (["-o", "m.o", "--name", "1st"], 2, "C identifier"),
        (["-o", "m.o", "--cpu", "fastest"], 2, "knows no"),
        (["-o", "m.o", "--target", "toaster"], 2, "not a target triple"),
        (["-o", "m.o", "--target", "arm64-apple-macos"], 3, "cannot compile for"),
        (["-o", "m.o", "--sysroot", "."], 2, "there is no runtime"),
    ],
)
def test_bad_commands(mps_compile, tmp_path, arguments, status, message):
    assert message in mps_compile(MLP, *arguments, status=status, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


def test_files_of_other_kinds_are_not_replaced(mps_compile, write_model, tmp_path):
    header, model = write_model("int mine;", "main.h"), write_model(models.COUNTER)
    for output in (["main.o"], [model, "--executable"]):
        done = mps_compile(model, "-o", *output, status=2, cwd=tmp_path)
        assert "would be replaced" in done.stderr
    assert (header.read_text(), model.read_text()) == ("int mine;", models.COUNTER)


def test_a_library_that_is_compiled_again_is_loaded_again(compile_model, write_model):
    for start in (10, 20):
        library = compile_model(write_model(models.COUNTER.replace("10", str(start))), "m.so")
        assert mps_cpu.load(library)(1)["out0"] == start


def test_the_report(mps_compile, tmp_path):
    target = f"{platform.machine()}-linux-gnu"
    done = mps_compile(MLP, "-o", "a.o", "--target", target, "--json", cwd=tmp_path)
    report = json.loads(done.stdout)
    assert (report["symbol"], report["features"]) == ("a_open", [])
    assert {path.name for path in tmp_path.iterdir()} == {
        "a.o",
        report["header"],
        report["weights"],
    }


def test_wrong_weights(library, compile_model, write_model, mps_run):
    weights = Path(f"{library}.weights")
    right = weights.read_bytes()
    other = compile_model(write_model(MLP.read_text().replace("0.125", "0.375")), "other.so")
    for content, message in [
        (Path(f"{other}.weights").read_bytes(), "belong to another compiled model"),
        (right[:-4], f"should have {len(right)}"),
        (b"", "not a weights file"),
    ]:
        weights.write_bytes(content)
        assert message in mps_run(library, status=2).stderr
    weights.unlink()
    assert "mlp.so.weights: No such file" in mps_run(library, status=2).stderr
    (elsewhere := library.with_name("elsewhere")).write_bytes(right)
    results = mps_cpu.load(library, weights=elsewhere)(MLP_INPUT)
    mps_cpu.assert_close(results, {"probabilities": evaluate_mlp(MLP_INPUT)})


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names an x86 CPU")
def test_the_wrong_cpu(compile_model, mps_run):
    if " xop " in Path("/proc/cpuinfo").read_text():
        pytest.skip("this is such a CPU")
    message = mps_run(compile_model(MLP, "m.so", "--cpu", "bdver2"), status=3).stderr
    assert re.search("compiled for bdver2, but this CPU lacks .*xop", message)


def test_files_that_are_no_compiled_library(library, compile_model, mps_run, tmp_path):
    whole = library.read_bytes()
    for size in (4, 64, 5000, len(whole) - 1):
        library.write_bytes(whole[:size])
        assert "cut short" in mps_run(library, status=2).stderr
    assert "must be linked" in mps_run(compile_model(MLP, "m.o"), status=2).stderr
    for text, status, message in [
        ("int other;", 2, "not a library that mps-compile wrote"),
        ("unsigned mps_artifact_version = 2;", 3, "needs a later release"),
    ]:
        (tmp_path / "stub.c").write_text(text)
        stub = build_c(tmp_path / "stub.so", "-shared", tmp_path / "stub.c")
        assert message in mps_run(stub, status=status).stderr


@pytest.mark.parametrize(
    "option",
    ["--engine=reference", "--precision=wide", "--cpu=native", "--profile", "--deterministic"],
)
def test_a_library_refuses_what_it_would_ignore(library, mps_run, option):
    assert "compiled" in mps_run(library, option, status=2).stderr


def test_inspecting_a_library(library, mps_run):
    assert "x: tensor<2x4xf32>" in mps_run(library, "--inspect").stdout
