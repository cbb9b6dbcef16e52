"""Control flow that is spelled with func.call and scf."""

import numpy as np
import pytest

X = np.float32([1, 2])


@pytest.mark.parametrize("flag", [True, False])
def test_if_and_call(evaluate, write_model, flag):
    model = write_model("""
        func.func @main(%p: tensor<1xi1>, %x: tensor<2xf32>) -> tensor<2xf32> {
          %zero = arith.constant 0 : index
          %flag = tensor.extract %p[%zero] : tensor<1xi1>
          %y = scf.if %flag -> tensor<2xf32> {
            %square = func.call @square(%x) : (tensor<2xf32>) -> tensor<2xf32>
            scf.yield %square : tensor<2xf32>
          } else {
            scf.yield %x : tensor<2xf32>
          }
          return %y : tensor<2xf32>
        }
        func.func private @square(%x: tensor<2xf32>) -> tensor<2xf32> {
          %y = "mps.square"(%x) : (tensor<2xf32>) -> tensor<2xf32>
          return %y : tensor<2xf32>
        }""")
    assert evaluate(model, np.array([flag]), X)["out0"].tolist() == ([1, 4] if flag else [1, 2])


def test_for(evaluate, write_model, mps_convert, tmp_path):
    model = write_model("""
        func.func @main(%n: tensor<si32>, %x: tensor<2xf32>) -> tensor<2xf32> {
          %one = arith.constant 1 : index
          %count = tensor.extract %n[] : tensor<si32>
          %upper = arith.index_cast %count : si32 to index
          %y = scf.for %i = %one to %upper step %one iter_args(%sum = %x) -> tensor<2xf32> {
            %narrow = arith.index_cast %i : index to i32
            %index = tensor.from_elements %narrow : tensor<1xi32>
            %term = "mps.cast"(%index) : (tensor<1xi32>) -> tensor<1xf32>
            %next = "mps.add"(%sum, %term) : (tensor<2xf32>, tensor<1xf32>) -> tensor<2xf32>
            scf.yield %next : tensor<2xf32>
          }
          return %y : tensor<2xf32>
        }""")
    mps_convert(model, "-o", converted := tmp_path / "loop.mlirbc")
    for path in (model, converted):
        assert evaluate(path, np.int32(5), X)["out0"].tolist() == [11, 12]


def test_while(evaluate, write_model):
    model = write_model("""
        func.func @main(%x: tensor<f32>) -> tensor<f32> {
          %limit = arith.constant dense<100.0> : tensor<f32>
          %y = scf.while (%a = %x) : (tensor<f32>) -> tensor<f32> {
            %less = "mps.less"(%a, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
            %flag = tensor.extract %less[] : tensor<i1>
            scf.condition(%flag) %a : tensor<f32>
          } do {
          ^bb0(%b: tensor<f32>):
            %twice = "mps.add"(%b, %b) : (tensor<f32>, tensor<f32>) -> tensor<f32>
            scf.yield %twice : tensor<f32>
          }
          return %y : tensor<f32>
        }""")
    assert evaluate(model, np.float32(3))["out0"] == 192


def test_an_assignment_in_a_region_makes_state(evaluate, write_model):
    model = write_model("""
        func.func @main(%state: tensor<2xf32>, %x: tensor<2xf32>) {
          %variable = "mps.variable_from_tensor"(%state) : (tensor<2xf32>) -> tensor<2xf32>
          %true = arith.constant true
          scf.if %true {
            "mps.assign_variable"(%variable, %x) : (tensor<2xf32>, tensor<2xf32>) -> ()
          }
          return
        }""")
    assert evaluate(model, -X, X)["arg0"].tolist() == [1, 2]


def test_other_scalar_work_is_unsupported(mps_run, write_model):
    model = write_model("""
        func.func @main(%x: tensor<2xf32>) {
          %one = arith.constant 1 : index
          %element = tensor.extract %x[%one] : tensor<2xf32>
          return
        }""")
    assert "tensor of one element" in mps_run(model, status=3).stderr
