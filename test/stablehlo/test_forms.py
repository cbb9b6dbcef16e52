"""The forms in which StableHLO arrives, and the ops and faults that JAX does not write."""

import subprocess
import sys

import jax
import numpy as np
import pytest
import scipy.linalg

import mps_cpu
import mps_cpu.debug
from mps_cpu.stablehlo import to_generic
from support.jax_cases import normal
from support.tools import BIN_DIR

X = normal(2, 3)


def scale(x, unused, gain):
    return {"scaled": x * gain}


@pytest.fixture(scope="module")
def exported():
    return jax.export.export(jax.jit(scale))(X, X[0], np.float32(2))


def run(body, *arguments, **options):
    return list(mps_cpu.load(f"func.func @main{body}", **options)(*arguments).values())


def test_an_export_keeps_its_names_and_its_unused_arguments(exported):
    for source in (exported, exported.serialize()):
        results = mps_cpu.load(source)(X, X[0], gain=np.float32(3))
        np.testing.assert_array_equal(results["result['scaled']"], X * 3)


@pytest.mark.parametrize("form", ["text", "bytecode", "serialized"])
def test_other_forms_get_advice_that_works(form, mps_run, tmp_path):
    exported = jax.export.export(jax.jit(jax.numpy.negative))(X)
    content = {"text": exported.mlir_module().encode(), "bytecode": exported.mlir_module_serialized}
    (path := tmp_path / "program").write_bytes(content.get(form) or exported.serialize())
    assert "python -m mps_cpu.stablehlo FILE -o generic.mlir" in mps_run(path, status=3).stderr
    np.testing.assert_array_equal(*mps_cpu.load(path)(X).values(), -X)
    assert mps_cpu.debug.audit(path).passed
    command = [sys.executable, "-m", "mps_cpu.stablehlo", path, "-o", tmp_path / "generic.mlir"]
    subprocess.run(command, check=True, cwd=BIN_DIR.parent / "python")
    np.testing.assert_array_equal(*mps_cpu.load(tmp_path / "generic.mlir")(X).values(), -X)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_as_windows_saves_it(encoding, exported, tmp_path):
    (path := tmp_path / "program.mlir").write_text(to_generic(exported), encoding, newline="\r\n")
    np.testing.assert_array_equal(*mps_cpu.load(path)(X, X[0], 2).values(), X * 2)


def test_every_tool_takes_it(exported, mps_convert, mps_compile, write_model, tmp_path):
    program = write_model(to_generic(exported))
    mps_convert(program, "-o", tmp_path / "model.mpsgraphpackage")
    mps_compile(program, "-o", tmp_path / "model.so")
    for name in ("model.mpsgraphpackage", "model.so"):
        np.testing.assert_array_equal(*mps_cpu.load(tmp_path / name)(X, X[0], 2).values(), X * 2)
    assert mps_cpu.debug.audit(exported, {"x": X, "arg1": X[0], "gain": 2.0}).passed


def test_all_that_is_missing_is_named_at_once(mps_run, write_model):
    text = """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
      %0 = "stablehlo.all_gather"(%x) : (tensor<2xf32>) -> tensor<2xf32>
      %1 = "stablehlo.after_all"() : () -> !stablehlo.token
      %2 = "stablehlo.outfeed"(%0, %1) : (tensor<2xf32>, !stablehlo.token) -> !stablehlo.token
      %3 = "stablehlo.custom_call"(%0) {call_target_name = "lapack_sgetrf"}
        : (tensor<2xf32>) -> tensor<2xf32>
      return %3 : tensor<2xf32>
    }"""
    message = mps_run(write_model(text), "--inspect", status=3).stderr
    assert all(name in message for name in ("all_gather", "outfeed", "lapack_sgetrf", "token"))


@pytest.mark.parametrize(
    ("op", "status", "message"),
    [
        ('"stablehlo.add"(%x) : (!t) -> !t', 2, "too few operands"),
        ('"stablehlo.add"(%y, %y) : (!t, !t) -> !t', 2, "before it is defined"),
        ('"stablehlo.transpose"(%x) {permutation = array<i64: 0, 0>} : (!t) -> !t', 2, "repeated"),
        ('"stablehlo.transpose"(%x) {permutation = array<i64: 1, 0>} : (!t) -> !t', 2, "declared"),
        ('"stablehlo.abs"(%x) {rounding = 1} : (!t) -> !t', 3, "'rounding'"),
        ('"stablehlo.sort"(%x) ({}) : (!t) -> !t', 2, "one block"),
        ('"stablehlo.constant"() {value = dense_resource<gone> : !t} : () -> !t', 2, "left out"),
        ('"func.call"(%x) {callee = @main} : (!t) -> !t', 3, "nested more than"),
    ],
)
def test_a_faulty_program_gets_a_message(op, status, message, mps_run, write_model):
    text = f"""!t = tensor<2x3xf32>
      func.func @main(%x: !t) -> !t {{
        %y = {op}
        %z = "stablehlo.abs"(%y) : (!t) -> !t
        return %z : !t
      }}"""
    assert message in mps_run(write_model(text), "--inspect", status=status).stderr


@pytest.mark.parametrize(("kind", "gap"), [("eq", 1), ("close", 4), ("almost_eq", 16000)])
def test_a_check_fails_when_it_should(kind, gap):
    body = f"""(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {{
      stablehlo.custom_call @check.expect_{kind}(%x, %y) : (tensor<f32>, tensor<f32>) -> ()
      return %x : tensor<f32>
    }}"""
    one = np.float32(1)
    assert run(body, one, np.float32(1 + (gap - 1) // 2 * 2**-23)) == [1]
    with pytest.raises(mps_cpu.InvalidError, match=f"check.expect_{kind} failed"):
        run(body, one, np.float32(1 + gap * 2**-23))


def test_quantised_types():
    x_type, y_type = "!quant.uniform<i8:f32, 0.02:-3>", "!quant.uniform<u8<0:200>:f32, 0.05:100>"
    weights = "tensor<3x2x!quant.uniform<i4:f32:1, {0.5, 0.25}>>"
    [got] = run(
        f"""(%x: tensor<2x3xf32>) -> tensor<2x2xf32> {{
          %w = stablehlo.constant() {{value = dense<[[1, -8], [7, 2], [-3, 4]]> : tensor<3x2xi4>}}
            : () -> {weights}
          %q = stablehlo.uniform_quantize %x : (tensor<2x3xf32>) -> tensor<2x3x{x_type}>
          %f = stablehlo.uniform_dequantize %q : (tensor<2x3x{x_type}>) -> tensor<2x3xf32>
          %p = stablehlo.dot_general %f, %w, contracting_dims = [1] x [0]
            : (tensor<2x3xf32>, {weights}) -> tensor<2x2xf32>
          %r = stablehlo.uniform_quantize %p : (tensor<2x2xf32>) -> tensor<2x2x{y_type}>
          %s = stablehlo.add %r, %r : tensor<2x2x{y_type}>
          %y = stablehlo.uniform_dequantize %s : (tensor<2x2x{y_type}>) -> tensor<2x2xf32>
          return %y : tensor<2x2xf32>
        }}""",
        X,
    )

    def snap(x, step, zero, low, high):
        return (np.clip(np.rint(x / step + zero), low, high) - zero) * step

    product = snap(X, 0.02, -3, -128, 127) @ (np.array([[1, -8], [7, 2], [-3, 4]]) * [0.5, 0.25])
    want = snap(2 * snap(product, 0.05, 100, 0, 200), 0.05, 100, 0, 200)
    np.testing.assert_allclose(got, want, rtol=1e-6)


@pytest.mark.parametrize("is_lower", [True, False])
def test_cholesky_and_triangular_solve(is_lower):
    a, b = normal(4, 6) @ normal(4, 6).T, normal(3, 4)
    lower = str(is_lower).lower()
    factor, solved = run(
        f"""(%a: tensor<4x4xf32>, %b: tensor<3x4xf32>) -> (tensor<4x4xf32>, tensor<3x4xf32>) {{
          %l = stablehlo.cholesky %a, lower = {lower} : tensor<4x4xf32>
          %x = "stablehlo.triangular_solve"(%l, %b) {{left_side = false, lower = {lower},
            transpose_a = #stablehlo<transpose TRANSPOSE>, unit_diagonal = false}}
            : (tensor<4x4xf32>, tensor<3x4xf32>) -> tensor<3x4xf32>
          return %l, %x : tensor<4x4xf32>, tensor<3x4xf32>
        }}""",
        a,
        b,
    )
    np.testing.assert_allclose(factor, scipy.linalg.cholesky(a, lower=is_lower), atol=1e-5)
    np.testing.assert_allclose(solved @ factor.T, b, atol=1e-5)


def test_a_comparator_that_has_no_keys():
    x = np.array([5, -1, 3, 1, -5, 0], np.int32)
    [got] = run(
        """(%x: tensor<6xi32>) -> tensor<6xi32> {
          %y = "stablehlo.sort"(%x) ({
          ^bb0(%a: tensor<i32>, %b: tensor<i32>):
            %sum = stablehlo.add %a, %b : tensor<i32>
            %gap = stablehlo.subtract %a, %b : tensor<i32>
            %both = stablehlo.multiply %sum, %gap : tensor<i32>
            %zero = stablehlo.constant dense<0> : tensor<i32>
            %less = stablehlo.compare LT, %both, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
            stablehlo.return %less : tensor<i1>
          }) : (tensor<6xi32>) -> tensor<6xi32>
          return %y : tensor<6xi32>
        }""",
        x,
    )
    assert got.tolist() == sorted(x, key=abs)


def test_batch_norms_and_tuples():
    import torch

    x, gain = torch.tensor(normal(5, 3), requires_grad=True), torch.tensor(X[0], requires_grad=True)
    y = torch.nn.functional.batch_norm(x, None, None, gain, torch.tensor(X[0]), True, eps=0.25)
    want = [y, y, *torch.autograd.grad(y, (x, gain), y.detach() ** 2)]
    t, v, kinds = "tensor<5x3xf32>", "tensor<3xf32>", "{epsilon = 0.25 : f32, feature_index = 1}"
    got = run(
        f"""(%x: {t}, %g: {v}) -> tuple<{t}, {t}, {t}, {v}> {{
          %y:3 = "stablehlo.batch_norm_training"(%x, %g, %g) {kinds}
            : ({t}, {v}, {v}) -> ({t}, {v}, {v})
          %z = "stablehlo.batch_norm_inference"(%x, %g, %g, %y#1, %y#2) {kinds}
            : ({t}, {v}, {v}, {v}, {v}) -> {t}
          %s = stablehlo.multiply %z, %z : {t}
          %d:3 = "stablehlo.batch_norm_grad"(%x, %g, %y#1, %y#2, %s) {kinds}
            : ({t}, {v}, {v}, {v}, {t}) -> ({t}, {v}, {v})
          %all = stablehlo.tuple %y#0, %z, %d#0, %d#1 : tuple<{t}, {t}, {t}, {v}>
          return %all : tuple<{t}, {t}, {t}, {v}>
        }}""",
        x.detach(),
        gain.detach(),
    )
    for ours, theirs in zip(got, want, strict=True):
        np.testing.assert_allclose(ours, theirs.detach(), atol=1e-5)
