"""Neural networks of the older format, against PyTorch."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from support.coreml_cases import ct, normal
from support.coreml_networks import convert_function, make_photo, start_network, to_planes

quantization = ct.models.neural_network.quantization_utils
pytestmark = pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")


def predict(builder, **inputs):
    return ct.models.MLModel(builder.spec).predict(inputs)


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    nn = torch.nn
    module = nn.Sequential(
        *(nn.Conv2d(3, 16, 3, 2, 1), nn.PReLU(16), nn.ConvTranspose2d(16, 8, 3, 2, groups=2)),
        *(nn.InstanceNorm2d(8), nn.MaxPool2d(3, 2, 1, ceil_mode=True), nn.AdaptiveAvgPool2d(1)),
        *(nn.Flatten(), nn.Linear(8, 5)),
    ).eval()
    shape = (ct.RangeDim(1, 4), 3, ct.RangeDim(8, 40, 9), ct.RangeDim(8, 40, 9))
    ports = {"inputs": [ct.TensorType("x", shape)], "outputs": [ct.TensorType("y")]}
    return module, convert_function(module, backend="neuralnetwork", modules=[module], **ports)


def test_flexible_shapes(network):
    module, model = network
    for x in (normal(1, 3, 9, 9), normal(3, 3, 8, 21), normal(2, 3, 40, 11)):
        assert_allclose(model.predict({"x": x})["y"], module(torch.tensor(x)).detach(), atol=1e-5)


@pytest.mark.parametrize(
    ("bits", "mode"),
    [(16, "linear"), (8, "linear"), (8, "linear_symmetric"), (5, "linear"), (3, "linear_lut")],
)
def test_quantised_weights(network, bits, mode, monkeypatch):
    """coremltools' own expansion of them is the witness."""
    module, model = network
    x = {"x": normal(1, 3, 9, 9)}
    small = quantization.quantize_weights(model, bits, mode)
    got, want = small.predict(x)["y"], module(torch.tensor(x["x"])).detach().numpy()
    assert not np.allclose(got, want, atol=1e-6, rtol=0)
    if bits < 16:
        # It would stumble over the empty mean of the instance norm.
        expand = quantization._dequantize_wp
        monkeypatch.setattr(
            quantization, "_dequantize_wp", lambda w, *rest: w.rawValue and expand(w, *rest)
        )
        quantization._dequantize_nn_spec((spec := small.get_spec()).neuralNetwork)
        want = ct.models.MLModel(spec).predict(x)["y"]
    assert_allclose(got, want, atol=2e-3 if bits == 16 else 1e-5)


def test_rank_5_mapping_with_sequences_and_optional_state():
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(3, 4)

    def split(parameter):
        i, f, z, o = np.split(parameter.detach().numpy(), 4)
        return [i, f, o, z]

    builder = start_network({"x": (3,)}, {"y": (4,)})
    builder.add_optionals([("h", 4), ("c", 4)], [("next_h", 4), ("next_c", 4)])
    weights = map(split, (lstm.weight_hh_l0, lstm.weight_ih_l0, lstm.bias_ih_l0 + lstm.bias_hh_l0))
    names = ["x", "h", "c"], ["y", "next_h", "next_c"]
    builder.add_unilstm("lstm", *weights, 4, 3, *names, output_all=True)
    x = normal(6, 2, 3)
    want = lstm(torch.tensor(x))[0].detach().numpy()

    whole = predict(builder, x=x)["y"]
    assert (whole.shape, whole.dtype) == ((6, 2, 4, 1, 1), np.float64)
    assert_allclose(whole[..., 0, 0], want, atol=1e-6)
    first = predict(builder, x=x[0, 0])
    second = predict(builder, x=x[1, 0], h=first["next_h"], c=first["next_c"])
    assert_allclose([first["y"], second["y"]], want[:2, 0], atol=1e-6, strict=False)


def test_mean_image_and_regressor():
    builder = start_network({"x": (3, 2, 4)}, {"y": (1,)}, mode="regressor")
    builder.add_reduce("sum", "x", "y", "CHW", "sum")
    builder.set_pre_processing_parameters(["x"], is_bgr=True)
    mean, step = normal(3, 2, 4), builder.nn_spec.preprocessing[0]
    step.meanImage.meanImage.extend(mean.ravel().tolist())
    builder.spec.description.predictedFeatureName = "y"
    builder.spec.description.output[0].type.doubleType.SetInParent()
    photo = make_photo(4, 2)
    result = predict(builder, x=photo)["y"]
    assert isinstance(result, float)
    assert result == pytest.approx((to_planes(photo) - mean).sum())


def test_a_loop_with_break_and_continue():
    """Adds up the odd numbers below the limit."""
    nest = ct.models.neural_network.NeuralNetworkBuilder
    builder = start_network({"limit": (1,)}, {"total": None}, disable_rank5_shape_mapping=True)
    for name, value in (("total", 0), ("i", 0), ("two", 2)):
        builder.add_load_constant_nd(name, name, np.float32([value]), (1,))
    body = nest(nn_spec=builder.add_loop("loop", max_iterations=100).loop.bodyNetwork)
    body.add_elementwise("step", ["i"], "next", "ADD", alpha=1)
    body.add_copy("keep_i", "next", "i")
    body.add_equal("test", ["i", "limit"], "is_last")
    nest(nn_spec=body.add_branch("if_last", "is_last").branch.ifBranch).add_loop_break("break")
    body.add_mod_broadcastable("parity", ["i", "two"], "is_odd")
    branch = body.add_branch("if_odd", "is_odd").branch
    nest(nn_spec=branch.ifBranch).add_copy("nothing", "i", "unused")
    nest(nn_spec=branch.elseBranch).add_loop_continue("continue")
    body.add_add_broadcastable("add", ["total", "i"], "sum")
    body.add_copy("keep_total", "sum", "total")
    for limit in (1, 7, 8, 500):
        want = sum(range(1, min(limit, 101), 2))
        assert_array_equal(predict(builder, limit=[limit])["total"], [want])


def make_custom_layer():
    builder = start_network({"x": (1,)}, {"y": (1,)})
    builder.add_custom(
        "mine", ["x"], ["y"], ct.proto.NeuralNetwork_pb2.CustomLayerParams(className="Swish")
    )
    return builder.spec


def make_kind(kind, is_nested):
    spec = ct.proto.Model_pb2.Model()
    spec.description.SetInParent()
    getattr(
        spec.pipelineClassifier.pipeline.models.add() if is_nested else spec, kind
    ).SetInParent()
    return spec


def test_each_refused_kind_is_named(mps_run, tmp_path):
    kinds = [field.name for field in ct.proto.Model_pb2.Model.DESCRIPTOR.oneofs[0].fields]
    taken = ("neuralNetwork", "pipeline", "mlProgram", "nonMaximumSuppression", "identity")
    cases = {
        kind: make_kind(kind, i % 2) for i, kind in enumerate(kinds) if not kind.startswith(taken)
    }
    assert len(cases) > 20
    for name, spec in (cases | {"Swish": make_custom_layer()}).items():
        (path := tmp_path / "m.mlmodel").write_bytes(spec.SerializeToString())
        assert f"'{name}'" in mps_run(path, status=3).stderr


def test_a_split_that_is_not_even():
    names, x = ["a", "b", "c"], normal(10, 2)
    builder = start_network({"x": x.shape}, dict.fromkeys(names), disable_rank5_shape_mapping=True)
    builder.add_split_nd("split", "x", names, axis=0, num_splits=3)
    results = predict(builder, x=x)
    for name, part in zip(names, np.array_split(x, 3), strict=True):
        assert_array_equal(results[name], part)
