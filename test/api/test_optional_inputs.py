"""The defaults of optional inputs, through the C API and all that is built on it."""

import numpy as np
import pytest

import mps_cpu
from support.programs import API_FLAGS, build_c, run

SCALED = """func.func @main(
    %x: tensor<2xf32> {mps.arg0 = "x"},
    %scale: tensor<2xf32> {mps.arg1 = "scale", mps.default = dense<0.5> : tensor<2xf32>},
    %flag: tensor<3xi1> {mps.arg2 = "flag", mps.default = dense<true> : tensor<3xi1>})
    -> (tensor<2xf32>, tensor<3xi1>) {
  %0 = "mps.multiply"(%x, %scale) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0, %flag : tensor<2xf32>, tensor<3xi1>
}"""
FLEXIBLE = """func.func @main(%x: tensor<?xf32> {mps.default = dense<2.0> : tensor<3xf32>})
    -> tensor<?xf32> {
  return %x : tensor<?xf32>
}"""
PROGRAM = """#include <mps_cpu.h>
#include <stdio.h>

int main(int count, char **words) {
  mps_model *model;
  if (count != 2 || mps_model_load(words[1], NULL, &model) ||
      mps_model_input_default(model, 0) || mps_model_input_default(model, 3))
    return 1;
  float x[] = {4, 6};
  int64_t shape[] = {2};
  mps_tensor inputs[] = {{MPS_F32, 1, shape, x, NULL},
                         *mps_model_input_default(model, 1),
                         *mps_model_input_default(model, 2)};
  mps_tensor outputs[2] = {{0}};
  if (mps_model_run(model, inputs, 3, outputs, 2))
    return 1;
  const float *y = outputs[0].data;
  printf("%g %g %d", y[0], y[1], ((const char *)outputs[1].data)[2]);
}
"""
X = np.float32([4, 6])


def test_python_leaves_optional_inputs_out(load):
    model = load(SCALED)
    assert list(model.defaults) == ["scale", "flag"]
    assert model(X)["out0"].tolist() == [2, 3]
    assert model(x=X)["out1"].tolist() == [True] * 3
    assert model(X, X)["out0"].tolist() == [16, 36]
    assert model(X, flag=np.zeros(3, bool))["out0"].tolist() == [2, 3]
    with pytest.raises(mps_cpu.InvalidError, match="'x'"):
        model(scale=X)


def test_c_asks_for_the_defaults(write_model, compile_model, tmp_path):
    program = build_c(tmp_path / "main", write_model(PROGRAM, "main.c"), *API_FLAGS)
    for model in (write_model(SCALED), compile_model(write_model(SCALED), "model.so")):
        assert run(program, model).stdout == "2 3 1"


def test_compiled_models_keep_their_defaults(write_model, compile_model, mps_run, tmp_path):
    np.savez(tmp_path / "in.npz", x=X)
    files = ("--inputs", tmp_path / "in.npz", "--output")
    mps_run(compile_model(write_model(SCALED), "model.so"), *files, tmp_path / "a.npz")
    run(compile_model(write_model(SCALED), "program", "--executable"), *files, tmp_path / "b.npz")
    for name in ("a.npz", "b.npz"):
        with np.load(tmp_path / name) as results:
            assert [x.tolist() for x in results.values()] == [[2, 3], [True] * 3]


def test_a_default_has_a_shape_of_its_own(write_model, compile_model):
    source = write_model(FLEXIBLE)
    for path in (source, compile_model(source, "three.so", "--shape", "arg0=3")):
        assert mps_cpu.load(path)()["out0"].tolist() == [2, 2, 2]
    assert not mps_cpu.load(compile_model(source, "four.so", "--shape", "arg0=4")).defaults
