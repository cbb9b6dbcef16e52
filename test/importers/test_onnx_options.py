"""Sequences, and the options of ops that ONNX's node tests leave out, against ONNX Runtime."""

import ml_dtypes
import numpy as np
import pytest

import mps_cpu
from support.onnx_cases import check_model, normal, parse


@pytest.mark.parametrize("length", ["5", "N"])
@pytest.mark.parametrize("axis", [0, 1])
def test_sequence_ops(length, axis, tmp_path):
    model = parse(
        f"""g (float[{length},{length},2] x, int64 i) => (float[] y, float[] z, float[] w, int64 n)
        <int64 two = {{2}}, int64 last = {{-1}}> {{
          pieces = SplitToSequence <axis = {axis}> (x, two)
          y = SequenceAt(pieces, last)
          longer = SequenceInsert(pieces, x, i)
          shorter = SequenceErase(longer, last)
          z = ConcatFromSequence <axis = {axis}> (shorter)
          rows = SplitToSequence <axis = {axis}, keepdims = 0> (x)
          w = ConcatFromSequence <axis = -1, new_axis = 1> (rows)
          n = SequenceLength(longer)
        }}""".replace("float[] ", "float[A,B,C] ")
    )
    check_model(model, {"x": normal(5, 5, 2), "i": np.array(1)}, tmp_path)


def test_a_sequence_that_a_loop_builds(tmp_path):
    """As PyTorch exports repeat_interleave."""
    model = parse(
        """g (float[2,N] x, int64[N] counts) => (float[2,M] y) <int64[1] one = {1}> {
          columns = SplitToSequence <axis = 1> (x)
          repeats = SplitToSequence(counts)
          trips = SequenceLength(columns)
          empty = SequenceEmpty()
          all = Loop(trips, , empty) <body = b (int64 i, bool c, seq(float[A,B]) so_far)
              => (bool d, seq(float[A,B]) next) {
            column = SequenceAt(columns, i)
            count = SequenceAt(repeats, i)
            shape = Concat <axis = 0> (one, count)
            repeated = Expand(column, shape)
            next = SequenceInsert(so_far, repeated)
            d = Identity(c)
          }>
          y = ConcatFromSequence <axis = 1> (all)
        }"""
    )
    check_model(model, {"x": normal(2, 4), "counts": np.array([2, 0, 3, 1])}, tmp_path)


def test_sequence_map_and_branch(tmp_path):
    model = parse(
        """g (float[3] x, float[2] w, bool c) => (float[N] y) {
          both = SequenceConstruct(x, w)
          chosen = If(c) <then_branch = t () => (seq(float[A]) a) {
            a = SequenceMap(both) <body = m (float[B] v) => (float[B] u) { u = Exp(v) }>
          }, else_branch = e () => (seq(float[A]) b) { b = SequenceErase(both) }>
          y = ConcatFromSequence <axis = 0> (chosen)
        }"""
    )
    for choice in (True, False):
        check_model(model, {"x": normal(3), "w": normal(2), "c": np.array(choice)}, tmp_path)


@pytest.mark.parametrize(
    ("op", "options"),
    [
        ("LSTM", "clip = 0.4"),
        ("LSTM", "input_forget = 1"),
        ("LSTM", 'activations = ["Sigmoid", "Softsign", "Softplus", "Sigmoid", "Tanh", "Tanh"]'),
        ("GRU", "clip = 0.4, linear_before_reset = 1"),
        (
            "GRU",
            'activations = ["Sigmoid", "Elu", "Sigmoid", "LeakyRelu"],'
            " activation_alpha = [0.7, 0.2]",
        ),
        (
            "RNN",
            'activations = ["ScaledTanh", "Affine"], activation_alpha = [0.7, 0.2],'
            " activation_beta = [2.0, 0.1]",
        ),
    ],
)
def test_recurrent_options(op, options, tmp_path):
    size = 4 * {"LSTM": 4, "GRU": 3, "RNN": 1}[op]
    weights = {"w": normal(2, size, 3), "r": normal(2, size, 4) / 2, "b": normal(2, 2 * size)}
    weights |= {"h": normal(2, 2, 4)} | ({"p": normal(2, 12)} if op == "LSTM" else {})
    text = f"""g (float[T,2,3] x, int32[2] lengths) => (float[T,2,2,4] y, float[2,2,4] last) {{
      y, last = {op} <hidden_size = 4, direction = "bidirectional", {options}>
        (x, w, r, b, lengths, h{", h, p" if op == "LSTM" else ""})
    }}"""
    inputs = {"x": normal(5, 2, 3), "lengths": np.array([5, 3], np.int32)}
    check_model(parse(text, **weights), inputs, tmp_path)


@pytest.mark.parametrize("mode", ["nearest", "linear"])
@pytest.mark.parametrize("scales", [(2, 3), (0.6, 1.7)])
def test_resize_of_opset_10(mode, scales, tmp_path):
    text = f'g (float[1,2,7,5] x) => (float[1,2,H,W] y) {{ y = Resize <mode = "{mode}"> (x, s) }}'
    check_model(parse(text, 10, s=np.float32([1, 1, *scales])), {"x": normal(1, 2, 7, 5)}, tmp_path)


@pytest.mark.parametrize("mode", ["avg", "max"])
def test_roi_align_with_as_many_samples_as_each_region_needs(mode, tmp_path):
    text = f"""g (float[2,3,9,11] x, float[R,4] boxes, int64[R] images) => (float[R,3,2,3] y) {{
      y = RoiAlign <output_height = 2, output_width = 3, spatial_scale = 0.5, mode = "{mode}">
        (x, boxes, images)
    }}"""
    boxes = np.float32([[1, 2, 20, 15], [-9, 3, 4, 30], [5, 5, 5, 5], [3, 4, 6, 5.5]])
    inputs = {"x": normal(2, 3, 9, 11), "boxes": boxes, "images": np.array([0, 1, 1, 0])}
    check_model(parse(text), inputs, tmp_path)


def test_deform_conv_against_torchvision(tmp_path):
    import torch
    from torchvision.ops import deform_conv2d

    inputs = {"x": normal(2, 4, 7, 8), "w": normal(6, 2, 3, 2), "shifts": normal(2, 24, 4, 6) * 2}
    inputs |= {"b": normal(6), "mask": normal(2, 12, 4, 6)}
    model = parse(
        """g (float[N,4,7,8] x, float[6,2,3,2] w, float[N,24,4,6] shifts, float[6] b,
              float[N,12,4,6] mask) => (float[N,6,4,6] y) {
          y = DeformConv <group = 2, offset_group = 2, strides = [2, 1], pads = [1, 0, 1, 0],
            dilations = [1, 2]> (x, w, shifts, b, mask)
        }"""
    )
    x, w, shifts, b, mask = map(torch.from_numpy, inputs.values())
    want = deform_conv2d(x, shifts, w, b, (2, 1), (1, 0), (1, 2), mask)
    np.testing.assert_allclose(mps_cpu.load(model)(**inputs)["y"], want, atol=1e-5)


def test_determinants_that_need_pivots():
    x = normal(4, 6, 6)
    x[1, 0, 0], x[2, 3] = 0, 0
    model = mps_cpu.load(parse("g (float[B,N,N] x) => (float[B] y) { y = Det(x) }"))
    np.testing.assert_allclose(model(x)["y"], np.linalg.det(np.float64(x)), rtol=1e-4)


@pytest.mark.parametrize(("code", "dtype"), [(17, "float8_e4m3fn"), (19, "float8_e5m2")])
@pytest.mark.parametrize("saturates", [0, 1])
def test_casts_to_f8(code, dtype, saturates):
    dtype = getattr(ml_dtypes, dtype)
    x = np.float32([0.3, -1.0625, 1e-3, 470, -7e4, np.inf, np.nan])
    text = f"""g (float[7] x) => (float[7] y, float[7] z) <float one = {{1}}> {{
      small = Cast <to = {code}, saturate = {saturates}> (x)
      y = Cast <to = 1> (small)
      codes = QuantizeLinear <output_dtype = {code}, saturate = {saturates}> (x, one)
      z = DequantizeLinear(codes, one)
    }}"""
    largest = float(ml_dtypes.finfo(dtype).max) if saturates else np.inf
    for got in mps_cpu.load(parse(text))(x).values():
        np.testing.assert_array_equal(got, x.clip(-largest, largest).astype(dtype).astype("f4"))


def test_a_pytorch_module_in_one_call():
    import torch

    module = torch.nn.Sequential(torch.nn.Linear(5, 3), torch.nn.GELU()).eval()
    options = {"dynamic_axes": {"input": {0: "batch"}}}
    model = mps_cpu.load(module, example_inputs=normal(2, 5), export_options=options)
    [got] = model(input=normal(7, 5)).values()
    np.testing.assert_allclose(got, module(torch.from_numpy(normal(7, 5))).detach(), atol=1e-6)
    with pytest.raises(mps_cpu.InvalidError, match="example_inputs"):
        mps_cpu.load(module)
