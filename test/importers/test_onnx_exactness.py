"""Integer results are exact, and an op rounds where ONNX's does: once, at its result."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from support.onnx_cases import ask_onnx_runtime, check_model, normal, parse, run_model, save_model

f16, f32 = np.float16, np.float32
RANDOM = np.random.default_rng(0)
# Of a size at which a convolution of floats takes Winograd's method.
IMAGE = RANDOM.integers(0, 256, (1, 32, 24, 24), np.uint8)
FILTERS = RANDOM.integers(-128, 128, (32, 32, 3, 3), np.int8)


def convolve(x, w):
    windows = sliding_window_view(x.astype(np.int64), w.shape[2:], (2, 3))
    return np.einsum("nchwij,ocij->nohw", windows, w.astype(np.int64), optimize=True)


@pytest.fixture
def check(tmp_path):
    return lambda model, want, **inputs: check_model(model, inputs, tmp_path, {"y": want})


def test_floats_of_that_size_take_winograd(mps_run, tmp_path):
    """Or else the tests below would show nothing."""
    model = parse("g (float[1,32,24,24] x) => (float[] y) { y = Conv(x, w) }", w=f32(FILTERS))
    assert "winograd" in mps_run(save_model(model, tmp_path), "--profile").stdout.lower()


@pytest.mark.parametrize("shape", ["1,32,24,24", "N,32,H,W"])
def test_conv_integer(check, shape):
    text = f"g (uint8[{shape}] x) => (int32[] y) {{ y = ConvInteger(x, w, z) }}"
    want = convolve(IMAGE - np.int64(7), FILTERS).astype(np.int32)
    check(parse(text, w=FILTERS, z=np.uint8(7)), want, x=IMAGE)


def test_qlinear_conv(check):
    text = """g (uint8[1,32,24,24] x) => (uint8[] y) {
        y = QLinearConv(x, one, z, w, one, wz, step, z) }"""
    scales = {"one": f32(1), "step": f32(2048)}
    want = np.clip(np.rint(convolve(IMAGE - np.int64(128), FILTERS) / 2048) + 128, 0, 255)
    model = parse(text, w=FILTERS, z=np.uint8(128), wz=np.int8(0), **scales)
    check(model, want.astype(np.uint8), x=IMAGE)


def test_a_convolution_that_is_cast_to_integers(check):
    text = "g (float[1,32,24,24] x) => (int32[] y) { c = Conv(x, w)\n y = Cast <to = 6> (c) }"
    x = f32(IMAGE // 16)
    check(parse(text, w=f32(FILTERS)), convolve(x, FILTERS).astype(np.int32), x=x)


@pytest.mark.parametrize(
    ("declared", "depth"), [("K", 0), ("K", 1), ("K", 256), ("K", 3001), (70001, 70001)]
)
def test_matmul_integer_of_any_depth(check, declared, depth):
    a = RANDOM.integers(200, 256, (2, 3, depth), np.uint8)
    b = RANDOM.integers(-128, -100, (depth, 2), np.int8)
    text = f"""g (uint8[2,3,{declared}] a, int8[{declared},2] b) => (int32[] y) {{
        y = MatMulInteger(a, b, , z) }}"""
    want = a.astype(np.int64) @ (b.astype(np.int64) - 127)
    check(parse(text, z=np.int8(127)), want.astype(np.int32), a=a, b=b)


def test_a_large_integer_exponent_keeps_its_parity(check):
    model = parse("g (float[3] x, int64[3] n) => (float[3] y) { y = Pow(x, n) }")
    check(model, f32([-1, 1, -8]), x=f32([-1, -1, -2]), n=np.array([2**24 + 1, 2**24 + 2, 3]))


# In f16, 2048 + 1 is 2048, and 2048 + 1 + 1 is 2050.
@pytest.mark.parametrize(
    ("node", "shape", "weights"),
    [
        ("Gemm(x, w, b)", (1, 2), (2, 1)),
        ("Conv(x, w, b)", (1, 2, 1), (1, 2, 1)),
        ("Conv(x, w, b)", (1, 2, 1, 1), (1, 2, 1, 1)),
        ("ConvTranspose(x, w, b)", (1, 2, 1, 1), (2, 1, 1, 1)),
    ],
)
def test_a_bias_is_added_before_rounding(check, node, shape, weights):
    text = f"g (float16{list(shape)} x) => (float16[] y) {{ y = {node} }}"
    model = parse(text, w=np.ones(weights, f16), b=f16([1]))
    check(model, np.full([1] * len(shape), 2050, f16), x=f16([2048, 1]).reshape(shape))


@pytest.mark.parametrize(
    ("node", "x", "want"),
    [
        ("Sum(x, one, one)", [[2048]], [[2050]]),
        ("Gemm <alpha = 0.125, transB = 1> (x, x)", [[40] * 64], [[12800]]),
        ('Einsum <equation = "ij,kj,l->ik"> (x, x, eighth)', [[40] * 64], [[12800]]),
    ],
)
def test_steps_inside_an_op_are_not_rounded(check, node, x, want):
    text = f"g (float16[1, N] x) => (float16[] y) {{ y = {node} }}"
    check(parse(text, one=f16([1]), eighth=f16([0.125])), f16(want), x=f16(x))


def test_the_two_biases_of_a_recurrent_layer_are_not_rounded(check):
    text = """g (float16[1,1,1] x) => (float16[] y) {
        y = RNN <hidden_size = 1, activations = ["Relu"]> (x, w, w, b) }"""
    model = parse(text, w=f16([[[1]]]), b=f16([[2048, 1]]))
    check(model, f16([[[[2050]]]]), x=f16([[[1]]]))


@pytest.mark.parametrize(("node", "rank"), [("Gemm(x, w, b)", 2), ("Conv(x, w, b)", 3)])
def test_weights_stay_in_f16_all_the_same(mps_convert, mps_opt, tmp_path, node, rank):
    shape = [32] * rank
    text = f"g (float16{shape} x) => (float16[] y) {{ y = {node} }}"
    model = parse(text, w=f16(normal(*shape)), b=f16(normal(32)))
    mps_convert(save_model(model, tmp_path), "-o", tmp_path / "m.mlir")
    lines = mps_opt(tmp_path / "m.mlir", "--mps-graph-pipeline", "--mps-conversion-pipeline").stdout
    (call,) = (line for line in lines.splitlines() if "sched.primitive_call" in line)
    assert "xf16>" in call


@pytest.mark.parametrize(
    "bounds",
    [(0, 0.3, 0.1), (0, -0.3, -0.1), (0, 0.7, 0.1), (1, 2, 0.25), (0, 1, 0.1), (1, 0, 0.3)],
)
def test_range_counts_exactly(tmp_path, bounds):
    model = parse("g (float a, float b, float c) => (float[] y) { y = Range(a, b, c) }")
    path, inputs = (
        save_model(model, tmp_path),
        dict(zip("abc", map(np.array, f32(bounds)), strict=True)),
    )
    assert run_model(path, inputs, tmp_path)["y"].shape == ask_onnx_runtime(path, inputs)["y"].shape
