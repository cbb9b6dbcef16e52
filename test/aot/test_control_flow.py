import numpy as np
import pytest

import mps_cpu
from support import models
from support.tools import ROOT

# Each trip turns (a, b) into (b, a), and adds the index to the sum.
SWAP = """
!t = tensor<si8>
func.func @main(%lower: !t, %upper: !t, %step: !t, %a: !t, %b: !t) -> (!t, !t, !t) {
  %zero = "mps.constant"() <{value = dense<0> : !t}> : () -> !t
  %r:3 = "mps.for"(%lower, %upper, %step, %a, %b, %zero) ({
  ^bb0(%index: !t, %p: !t, %q: !t, %sum: !t):
    %next = "mps.add"(%sum, %index) : (!t, !t) -> !t
    "mps.yield"(%q, %p, %next) : (!t, !t, !t) -> ()
  }) : (!t, !t, !t, !t, !t, !t) -> (!t, !t, !t)
  return %r#0, %r#1, %r#2 : !t, !t, !t
}
"""
CHOOSE = """
!t = tensor<?xf32>
func.func @main(%p: tensor<f16>, %a: tensor<2xf32>, %b: tensor<SIZExf32>) -> !t {
  %r = "mps.if"(%p) ({
    "mps.yield"(%a) : (tensor<2xf32>) -> ()
  }, {
    "mps.yield"(%b) : (tensor<SIZExf32>) -> ()
  }) : (tensor<f16>) -> !t
  return %r : !t
}
"""
TWO_SHAPES = """
!t = tensor<?xf32>
func.func @main(%a: tensor<2xf32>, %b: tensor<3xf32>) -> (!t, tensor<SIZExf32>) {
  %c = "mps.call"(%a) <{callee = @square}> : (tensor<2xf32>) -> !t
  %d = "mps.call"(%b) <{callee = @square}> : (tensor<3xf32>) -> tensor<SIZExf32>
  return %c, %d : !t, tensor<SIZExf32>
}
func.func @square(%x: !t) -> !t {
  %y = "mps.multiply"(%x, %x) : (!t, !t) -> !t
  return %y : !t
}
"""
RECURSIVE = """
!t = tensor<f32>
func.func @main(%x: !t) -> !t {
  %y = "mps.call"(%x) <{callee = @main}> : (!t) -> !t
  return %y : !t
}
"""
NON_ZERO = """
func.func @main(%x: tensor<4xf32>) -> tensor<?x1xsi32> {
  %y = "mps.non_zero"(%x) : (tensor<4xf32>) -> tensor<?x1xsi32>
  return %y : tensor<?x1xsi32>
}
"""
RESHAPE = """
func.func @main(%x: tensor<4xf32>, %shape: tensor<2xsi32>) -> tensor<?x?xf32> {
  %y = "mps.reshape"(%x, %shape) : (tensor<4xf32>, tensor<2xsi32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
"""


@pytest.fixture
def load_compiled(compile_model, write_model):
    return lambda text: mps_cpu.load(compile_model(write_model(text), "m.so"))


def test_branches_loops_and_calls(load_compiled):
    model = load_compiled((ROOT / "test/compatibility/ControlFlow.mlir").read_text())
    for keeps_sign in (True, False):
        for count in range(4):
            want = (np.array([2, -3]) * (1 if keeps_sign else -1)) ** 2**count
            assert model(keeps_sign, count, [2, -3])["out0"].tolist() == want.tolist()


def test_loop_bounds_and_values_that_change_places(load_compiled):
    model = load_compiled(SWAP)
    for bounds in [(0, 3, 1), (-5, 4, 2), (3, 3, 1), (4, -4, 1), (-128, 127, 127)]:
        indices = range(*bounds)
        want = [2, 1] if len(indices) % 2 else [1, 2]
        assert list(model(*bounds, 1, 2).values()) == [*want, sum(indices)]
    with pytest.raises(mps_cpu.InvalidError, match="positive step, but has 0"):
        model(0, 3, 0, 1, 2)


def test_a_function_that_is_called_with_two_shapes(load_compiled):
    results = load_compiled(TWO_SHAPES.replace("SIZE", "3"))([1, 2], [3, 4, 5])
    assert [result.tolist() for result in results.values()] == [[1, 4], [9, 16, 25]]


def test_a_shape_that_is_declared_otherwise(mps_compile, mps_run, write_model, tmp_path):
    path = write_model(TWO_SHAPES.replace("SIZE", "4"))
    inputs = ["--input", "arg0=2xf32=1,2", "--input", "arg1=3xf32=3,4,5"]
    for done in (
        mps_compile(path, "-o", tmp_path / "m.so", status=2),
        mps_run(path, *inputs, status=2),
        mps_run(path, *inputs, "--engine", "reference", status=2),
    ):
        assert "'mps.call' op declares 'tensor<4xf32>', but meets the shape [3]" in done.stderr


def test_branches_of_unlike_lengths(load_compiled):
    model = load_compiled(CHOOSE.replace("SIZE", "3"))
    assert [model(p, [1, 2], [3, 4, 5])["out0"].tolist() for p in (1, 0)] == [[1, 2], [3, 4, 5]]


def test_a_float_predicate(load_compiled):
    model = load_compiled(CHOOSE.replace("SIZE", "2"))
    chosen = [model(p, [1, 1], [0, 0])["out0"][0] for p in (0.0, -0.0, -2.0, np.nan)]
    assert chosen == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (CHOOSE.replace("SIZE", "3x1").replace("<?x", "<*x"), "2xf32 on one path and 3x1xf32 on"),
        (RECURSIVE, "it is recursive"),
        (NON_ZERO, "depends on data"),
        (RESHAPE, "the value of the input 'arg1' decides a shape"),
    ],
    ids=["branches", "recursion", "data", "input"],
)
def test_what_would_need_the_compiler_at_run_time(mps_compile, write_model, tmp_path, text, reason):
    assert reason in mps_compile(write_model(text), "-o", tmp_path / "m.so", status=3).stderr


def test_each_load_has_its_own_variables(compile_model, write_model):
    library = compile_model(write_model(models.COUNTER), "m.so")
    first, second = mps_cpu.load(library), mps_cpu.load(library)
    assert [model(1)["out0"] for model in (first, first, second, first)] == [10, 11, 10, 12]
