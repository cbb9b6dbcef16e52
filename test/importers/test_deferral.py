"""Models whose conversion needs a rank or an extent that only the inputs' shapes give."""

import shutil

import numpy as np
import pytest
import torch

import mps_cpu
from support.coreml_cases import convert, ct, get_new_symbol, make_program, mb, types
from support.onnx_cases import (
    ask_onnx_runtime,
    assert_close,
    check_model,
    normal,
    parse,
    run_model,
    save_model,
)
from support.tools import run_tool


class Squeezer(torch.nn.Module):
    """PyTorch exports the squeeze of an open extent as an If whose branches differ in rank."""

    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.dense = torch.nn.Linear(40, 40)

    def forward(self, x):
        return self.dense(x.squeeze(1)).softmax(-1)[:, 1:]


@pytest.fixture(scope="module")
def squeezer(tmp_path_factory):
    path = tmp_path_factory.mktemp("deferral") / "squeezer.onnx"
    names = {"input_names": ["x"], "output_names": ["y"], "dynamic_axes": {"x": {0: "n", 1: "c"}}}
    torch.onnx.export(Squeezer(), torch.zeros(2, 1, 40), path, **names)
    assert "for each set of input shapes" in run_tool("mps-run", path, "--inspect").stdout
    return path


@pytest.mark.parametrize("engine", ["jit", "reference"])
def test_one_loaded_model_takes_both_ranks(squeezer, engine):
    model = mps_cpu.load(squeezer, engine=engine)
    assert model.outputs[0].dtype == np.float32
    # More shapes than the engine keeps conversions for.
    for shape in [(2, 1, 40), (2, 3, 40), *((n, 1, 40) for n in range(3, 38)), (2, 3, 40)]:
        x = normal(*shape)
        assert_close(model(x)["y"], Squeezer()(torch.tensor(x)).detach().numpy())


def test_the_file_is_not_read_again(squeezer, tmp_path):
    copy = tmp_path / "copy.onnx"
    copy.write_bytes(squeezer.read_bytes())
    model, x = mps_cpu.load(copy), normal(2, 1, 40)
    copy.unlink()
    assert_close(model(x)["y"], ask_onnx_runtime(squeezer, {"x": x})["y"])


def test_converting_needs_shapes(squeezer, mps_convert, tmp_path):
    assert "--shape" in mps_convert(squeezer, "-o", tmp_path / "m.mlirbc", status=3).stderr
    check_model(squeezer, {"x": normal(3, 1, 40)}, tmp_path, conversion=["--shape=x=3x1x40"])


def test_any_model_can_be_converted_for_fixed_shapes(mps_run, tmp_path):
    model = parse("g (float[N, 2] x) => (float[] y) { y = Neg(x) }")
    check_model(model, {"x": normal(3, 2)}, tmp_path, conversion=["--shape=x=3x2"])
    assert "3x2xf32" in mps_run(tmp_path / "converted.mlirbc", "--inspect").stdout


def test_compiling(squeezer, compile_model, tmp_path):
    inputs = {"x": normal(3, 1, 40)}
    library = compile_model(squeezer, "model.so", "--shape=x=3x1x40")
    assert_close(run_model(library, inputs, tmp_path)["y"], ask_onnx_runtime(squeezer, inputs)["y"])


def test_debugging(squeezer, tmp_path):
    assert "no op overflows" in run_tool("mps-debug", "audit", squeezer, "--shape=x=3x1x40").stdout
    for arguments in (["expose", "-o", tmp_path / "m.mlirbc"], ["diff", squeezer]):
        done = run_tool("mps-debug", *arguments, squeezer, status=3)
        assert "mps-convert --shape" in done.stderr


def test_a_branch_that_these_shapes_rule_out_fails_only_if_taken(mps_run, tmp_path):
    text = """g (float[N, C, 4] x, bool wide) => (float[] y) {
        q = Squeeze(x)
        t = Transpose(q)
        y = If(wide) <then_branch = a () => (float[] p) { [product] p = MatMul(t, w) },
                      else_branch = b () => (float[] n) { n = Neg(t) }> }"""
    model = parse(text, w=normal(5, 2))
    for rows, wide in ((3, False), (5, True)):
        inputs = {"x": normal(rows, 1, 4), "wide": np.array(wide)}
        check_model(model, inputs, tmp_path, conversion=[f"--shape=x={rows}x1x4"])
    arguments = ["--input=x=3x1x4xf32=0", "--input=wide=i1=1"]
    assert "MatMul 'product'" in mps_run(save_model(model, tmp_path), *arguments, status=2).stderr


def test_a_rank_that_data_decides_is_unsupported(mps_run, tmp_path):
    text = """g (float[N] x) => (int64[] y) {
        i = NonZero(x)\n s = Squeeze(i)\n y = Transpose(s) }"""
    assert "rank" in mps_run(save_model(parse(text), tmp_path), "--shape=x=3", status=3).stderr


def test_a_file_cannot_claim_to_be_deferred(mps_run, write_model):
    path = write_model('func.func private @main(tensor<?xf32>) attributes {mps.deferred = "x"}')
    assert "no function" in mps_run(path, status=2).stderr


def test_core_ml_with_weights_after_the_op_that_needs_a_rank(tmp_path):
    def build(size):
        return mb.add(x=mb.reduce_sum(x=mb.fill(shape=size, value=1.0)), y=bias)

    bias, path = normal(200), tmp_path / "m.mlpackage"
    program = make_program(build, {"size": mb.TensorSpec([get_new_symbol()], types.int32)})
    convert(program, path, inputs=[ct.TensorType("size", [ct.RangeDim(1, 4)], np.int32)])
    assert "for each set of input shapes" in run_tool("mps-run", path, "--inspect").stdout
    model = mps_cpu.load(path)
    shutil.rmtree(path)
    for size in ([3], [2, 3]):
        want = np.ones(size, np.float32).sum() + bias
        assert_close(model(np.int32(size))["y0"], want)
