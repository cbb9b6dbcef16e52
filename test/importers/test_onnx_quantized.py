"""What ONNX Runtime's quantisers and optimiser write runs on integers, and as it does there."""

import json
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
import pytest
from onnxruntime import quantization

from support.onnx_cases import ask_onnx_runtime, check_model, normal, parse, run_model, save_model

RANDOM = np.random.default_rng(0)
# Each mean is of nine numbers. One of an even count would often be a tie, which noise decides.
NETWORK = """g (float[N,16,12,12] x) => (float[N,24] y) <int64[2] flat = {-1, 64}> {
    a = Conv <pads = [1, 1, 1, 1]> (x, first, bias)
    b = LeakyRelu(a)
    c = Conv <pads = [0, 1, 0, 1]> (b, second)
    d = Sigmoid(c)
    e = Mul(d, b)
    f = Add(e, a)
    g = Concat <axis = 1> (f, b)
    h = AveragePool <kernel_shape = [3, 3], strides = [4, 4]> (g)
    i = GlobalAveragePool(h)
    j = Reshape(i, flat)
    k = MatMul(j, third)
    l = Softmax <axis = -1> (k)
    y = Gemm <transB = 1> (l, fourth, shift)
}"""
SHAPES = {"first": (32, 16, 3, 3), "bias": (32,), "second": (32, 32, 1, 3), "third": (64, 48)}
SHAPES |= {"fourth": (24, 48), "shift": (24,)}
INPUTS = {"x": normal(3, 16, 12, 12)}


def count_steps(mps_run, model, inputs, word):
    np.savez(given := model.with_name("given.npz"), **inputs)
    report = json.loads(mps_run(model, "--inputs", given, "--profile", "--json").stdout)
    return sum(step["calls"] for step in report["profile"]["steps"] if word in step["code"])


@pytest.fixture
def network(tmp_path):
    weights = {name: normal(*shape) / 6 for name, shape in SHAPES.items()}
    return save_model(parse(NETWORK, 17, **weights), tmp_path)


def expect_near(model, folder, step):
    """A value near a boundary may round either way, which moves few results by few steps."""
    want = ask_onnx_runtime(model, INPUTS)["y"]
    for options in ((), ("--engine=reference",), ("--any-size",), ("--deterministic",)):
        errors = np.abs(run_model(model, INPUTS, folder, *options)["y"] - want)
        assert errors.max() <= 1.01 * step, options
        assert np.mean(errors > step / 2) < 0.1, options


@pytest.mark.parametrize("form", ["QDQ", "QOperator"])
@pytest.mark.parametrize("activations", ["QUInt8", "QInt8"])
def test_static_quantization(mps_run, network, tmp_path, form, activations):
    quantization.quantize_static(
        network,
        model := tmp_path / "static.onnx",
        SimpleNamespace(get_next=iter([INPUTS, None]).__next__),
        quant_format=quantization.QuantFormat[form],
        activation_type=quantization.QuantType[activations],
        per_channel=activations == "QUInt8",
        # Without VNNI, the witness itself saturates on weights of the full range.
        reduce_range=True,
    )
    graph = onnx.load(model).graph
    if form == "QOperator":
        assert len({node.op_type for node in graph.node if node.domain == "com.microsoft"}) >= 8
    [step] = (onnx.numpy_helper.to_array(x) for x in graph.initializer if x.name == "y_scale")
    expect_near(model, tmp_path, step)
    assert count_steps(mps_run, model, INPUTS, "integer") == 4


@pytest.mark.parametrize("is_optimized", [False, True])
def test_dynamic_quantization(mps_run, network, tmp_path, is_optimized):
    model = tmp_path / "dynamic.onnx"
    quantization.quantize_dynamic(network, model, weight_type=quantization.QuantType.QUInt8)
    if is_optimized:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(tmp_path / "optimized.onnx")
        onnxruntime.InferenceSession(model, options)
        model = tmp_path / "optimized.onnx"
        assert "DynamicQuantizeMatMul" in {node.op_type for node in onnx.load(model).graph.node}
    expect_near(model, tmp_path, 1e-3)
    assert count_steps(mps_run, model, INPUTS, "integer") >= 4


def make_nbits(bits, depth, block, zeros, level):
    count = -(-depth // block)
    weights = {"w": RANDOM.integers(0, 256, (40, count, block * bits // 8), np.uint8)}
    weights |= {"s": normal(40, count) / 2**bits, "b": normal(40)}
    if zeros == "packed":
        weights["z"] = RANDOM.integers(0, 256, (40, -(-count * bits // 8)), np.uint8)
    elif zeros == "float":
        weights["z"] = normal(40, count) + 8
    text = f"""g (float[2,M,{depth}] x) => (float[2,M,40] y) {{
        y = com.microsoft.MatMulNBits <K = {depth}, N = 40, bits = {bits}, block_size = {block},
            accuracy_level = {level}> (x, w, s, {"z" if zeros else ""}, , b) }}"""
    model = parse(text, **weights)
    model.opset_import.add(domain="com.microsoft", version=1)
    return model


@pytest.mark.parametrize(
    ("bits", "depth", "block", "zeros"),
    [
        (4, 96, 32, None),
        (4, 100, 16, "packed"),
        (4, 96, 32, "float"),
        (8, 128, 64, "packed"),
        (2, 96, 32, None),
    ],
)
def test_matmul_nbits_leaves_activations_alone(mps_run, tmp_path, bits, depth, block, zeros):
    inputs = {"x": normal(2, 3, depth)}
    check_model(make_nbits(bits, depth, block, zeros, level=0), inputs, tmp_path)
    assert count_steps(mps_run, tmp_path / "model.onnx", inputs, "coded") == 1


@pytest.mark.parametrize("zeros", [None, "packed"])
def test_matmul_nbits_rounds_activations_at_level_4(mps_run, tmp_path, zeros):
    inputs = {"x": normal(2, 3, 96) * np.float32([1, 0, 100]).repeat(32)}
    check_model(make_nbits(4, 96, 32, zeros, level=4), inputs, tmp_path)
    assert count_steps(mps_run, tmp_path / "model.onnx", inputs, "8 x 4 bits") == 1
