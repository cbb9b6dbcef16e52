"""A small model for each ONNX op that the importer knows."""

import re

import numpy as np
import onnx

INPUTS = {
    "a": "float[2, 4]",
    "b": "float[4, 2]",
    "v": "float[4]",
    "s": "float",
    "t": "float[2, 4, 4]",
    "x": "float[1, 4, 4, 4]",
    "d": "float[N, 4, H, W]",
    "g": "float[1, 3, 3, 2]",
    "c": "float[1, 8, 2]",
    "r": "float[2, 2, 3]",
    "w1": "float[1, 4, 4]",
    "w3": "float[1, 12, 4]",
    "w4": "float[1, 16, 4]",
    "k": "float[4, 2, 3, 3]",
    "k1": "float[4, 1, 2]",
    "p": "bool[2, 4]",
    "q": "uint8[4, 4]",
    "qx": "uint8[1, 1, 3, 3]",
    "z": "uint8",
    "i": "int64[2, 4]",
    "j": "int64[2]",
    "n": "int32[4]",
}
CONSTANTS = {
    "zero": np.int64(0),
    "one": np.int64(1),
    "four": np.int64(4),
    "ones": np.int64([1]),
    "pair": np.int64([0, 1]),
    "size": np.int64([4, 2]),
    "halves": np.int64([2, 2]),
    "sizes": np.int64([2, 3, 4, 5]),
    "pads": np.int64([1, 0, 2, -1]),
    "at": np.int64([[0], [1]]),
    "half": np.float32(0.5),
    "levels": np.float32([0, 1]),
    "scales": np.float32([1, 1, 2, 1.5]),
    "roi": np.float32([0, 0, 0, 0, 1, 1, 1, 1]),
    "yes": np.bool_(True),
}
# Ops that differ only in their name.
ALIKE = {
    "(a)": """Abs Acos Acosh Asin Asinh Atan Atanh Ceil Celu Cos Cosh Elu Erf Exp Expm1 Floor Gelu
        HardSigmoid HardSwish Identity IsInf IsNaN LeakyRelu Log Log1p Mish Neg NonZero Reciprocal
        Relu Round Selu Shrink Sigmoid Sign Sin Sinh Size Softplus Softsign Sqrt Swish Tan Tanh
        ThresholdedRelu OptionalGetElement OptionalHasElement""",
    "(a, v)": """Add CastLike Div Equal GeGLU Greater GreaterOrEqual Less LessOrEqual Max Mean Min
        Mul PRelu Pow Sub Sum SwiGLU""",
    "(p, p)": "And Or Xor",
    "(i, four)": "BitwiseAnd BitwiseOr BitwiseXor Mod Div Pow",
    "<axis = 1> (t)": "ArgMax ArgMin Flatten Hardmax LogSoftmax LpNormalization Softmax",
    "<keepdims = 0> (d, ones)": """ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax
        ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare""",
    "<exclusive = 1, reverse = 1> (a, one)": "CumProd CumSum LogCumSumExp",
    "<periodic = 0, output_datatype = 1> (four)": "BlackmanWindow HammingWindow HannWindow",
    "(d)": "GlobalAveragePool GlobalLpPool GlobalMaxPool MeanVarianceNormalization Transpose",
    "<kernel_shape = [2, 2], strides = [2, 1], dilations = [1, 2], pads = [0, 1, 1, 0], "
    "ceil_mode = 1> (x)": "AveragePool LpPool MaxPool",
    '<kernel_shape = [2], auto_pad = "SAME_LOWER"> (t)': "AveragePool MaxPool",
    '<blocksize = 2, mode = "CRD"> (x)': "DepthToSpace SpaceToDepth",
    "(a, ones)": "Squeeze Unsqueeze Expand",
    "(a, size)": "Reshape Tile CenterCropPad",
    "<axis = 1> (a, i)": "Gather GatherElements",
    '<axis = 1, reduction = "max"> (a, i, a)': "ScatterElements",
    "<ignore_index = 1> (a, j, v)": "NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss",
}
# With the number of outputs, and the opset, where those are not the usual.
OTHERS = """
AffineGrid <align_corners = 1> (r, sizes)
4 Attention <is_causal = 1, softcap = 2.0, left_window_size = 1> (x, x, x, , x, x)
Attention <q_num_heads = 2, kv_num_heads = 2, scale = 0.5> (t, t, t, v, , , j)
3 BatchNormalization <training_mode = 1> (x, v, v, v, v)
BatchNormalization <epsilon = 0.1> (d, v, v, v, v)
BitCast <to = 6> (a)
BitShift <direction = "LEFT"> (q, z)
BitwiseNot (i)
Cast <to = 10> (a)
2 CausalConvWithState <activation = "silu"> (t, k1, v)
CenterCropPad <axes = [1]> (t, ones)
Clip (a, half, s)
Clip <min = 0.0, max = 1.0> (a) @6
Compress <axis = 0> (a, j)
Concat <axis = 1> (a, a, a)
Constant <value_ints = [1, 2]> ()
Constant <value = float[2] {1, 2}> ()
ConstantOfShape <value = int32[1] {3}> (size)
Conv <group = 2, strides = [1, 2], dilations = [1, 1], pads = [1, 1, 0, 2]> (x, k, v)
Conv <group = 4, auto_pad = "SAME_UPPER"> (t, k1)
ConvInteger (qx, qx, z, z)
ConvTranspose <group = 2, strides = [2, 2], output_padding = [1, 0], pads = [0, 1, 1, 0]> (x, k, v)
ConvTranspose <strides = [2, 2], output_shape = [9, 9], dilations = [1, 1]> (d, k)
DFT <onesided = 1> (c, four, one)
DequantizeLinear <axis = 1> (q, v)
DequantizeLinear <axis = 1, block_size = 2> (q, b)
2 Dropout (a, half)
3 DynamicQuantizeLinear (a)
Einsum <equation = "...ij,jk->...ik"> (t, b)
Einsum <equation = "bii"> (t)
EyeLike <k = 1, dtype = 6> (a)
2 GRU <hidden_size = 4, linear_before_reset = 1, direction = "reverse"> (t, w3, w3, , n)
GatherND <batch_dims = 1> (t, at)
Gemm <transA = 1, transB = 1, alpha = 2.0, beta = 0.5> (b, a, s)
GridSample <mode = "cubic", padding_mode = "reflection", align_corners = 1> (x, g)
GridSample <mode = "nearest", padding_mode = "border"> (d, g)
GroupNormalization <num_groups = 2> (x, v, v)
GroupedMatMul (a, t, at)
If <then_branch = l () => (float[] e) { e = Relu(a) },
    else_branch = m () => (float[] f) { f = Neg(b) }> (yes)
InstanceNormalization (x, v, v)
LRN <size = 3> (x)
3 LSTM <hidden_size = 4, clip = 1.0, layout = 1> (t, w4, w4)
3 LayerNormalization <axis = -1> (t, v, v)
2 LinearAttention <q_num_heads = 2, kv_num_heads = 2, update_rule = "gated"> (t, t, t, , t)
2 Loop <body = l (int64 e, bool f, float[] h)
    => (bool f, float[] m, float[] h) { m = Neg(h) }> (four, yes, a)
MatMul (t, v)
MatMulInteger (q, q, z, z)
2 MaxPool <kernel_shape = [2, 2], storage_order = 1> (d)
Mod <fmod = 1> (a, v)
NonMaxSuppression <center_point_box = 1> (w1, w1, ones, half, half)
Not (p)
OneHot <axis = 1> (i, four, levels)
Pad (a, pads, half)
Pad <mode = "reflect"> (d, pads, , pair)
Pad <mode = "wrap"> (a, pads)
Pad <pads = [1, 0, 0, 1], value = 1.0> (a) @2
QLinearConv (qx, s, z, qx, s, z, s, z)
QLinearMatMul (q, s, z, q, s, z, s, z)
QuantizeLinear (a, half, z)
QuantizeLinear <axis = 1, block_size = 2, output_dtype = 3> (t, t)
RMSNormalization <axis = 1> (a, v)
2 RNN <hidden_size = 4, activations = ["LeakyRelu"], activation_alpha = [0.5]> (t, w1, w1, , n, w1)
Range (zero, four, one)
Range (half, s, half)
ReduceMean <axes = [0, -1]> (t) @11
Resize <mode = "linear", antialias = 1> (x, , scales)
Resize <mode = "cubic", coordinate_transformation_mode = "tf_crop_and_resize"> (d, roi, , sizes)
Resize <axes = [2, 3], keep_aspect_ratio_policy = "not_larger", nearest_mode = "ceil"> (x, , , size)
ReverseSequence <time_axis = 1, batch_axis = 0> (a, j)
RotaryEmbedding <interleaved = 1, rotary_embedding_dim = 2, num_heads = 1> (t, b, b, i)
STFT (c, one, v, four)
2 Scan <num_scan_inputs = 1, scan_input_axes = [0], scan_output_directions = [1],
    body = l (float[] e, float[] f) => (float[] h, float[] f) { h = Add(e, f) }> (v, a)
Scatter (a, i, a) @9
ScatterND <reduction = "add"> (a, at, a)
Shape <start = 1, end = -1> (d)
Slice (d, pair, size, pair, halves)
Slice <starts = [1], ends = [3], axes = [0]> (sizes) @9
Softmax <axis = 1> (x) @11
2 Split <axis = 1> (a, halves)
2 Split <num_outputs = 2> (d)
TensorScatter <mode = "circular"> (t, t, j)
2 TopK <largest = 0, axis = 1> (a, ones)
Transpose <perm = [2, 0, 1]> (t)
Trilu <upper = 0> (t, one)
Upsample <mode = "linear"> (x, scales) @9
Where (p, a, s)
"""


def make_model(line):
    count, node, opset = re.fullmatch(r"(?:(\d) )?(.*?)(?: @(\d+))?", line).groups()
    outputs = [f"y{i}" for i in range(int(count or 1))]
    used = dict.fromkeys(re.findall(r"\w+", node))
    inputs = ", ".join(f"{INPUTS[name]} {name}" for name in used if name in INPUTS)
    model = onnx.parser.parse_model(
        f'<ir_version: 10, opset_import: ["": {opset or 29}]>'
        f"g ({inputs}) => () {{ {', '.join(outputs)} = {node} }}"
    )
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, outputs))
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(np.asarray(CONSTANTS[name]), name)
        for name in used
        if name in CONSTANTS
    )
    return model


def make_models():
    """Each as its file, and the file of its external data."""
    lines = [f"{op} {rest}" for rest, ops in ALIKE.items() for op in ops.split()]
    for line in lines + OTHERS.strip().replace("\n    ", " ").splitlines():
        yield [make_model(line).SerializeToString()]
    model = make_model("Reshape (a, size)")
    (tensor,) = model.graph.initializer
    data = bytes(8) + tensor.raw_data
    onnx.external_data_helper.set_external_data(tensor, "data", offset=8, length=16)
    tensor.ClearField("raw_data")
    yield [model.SerializeToString(), data]
