"""The transformer ops of ONNX Runtime's own domain, against ONNX Runtime."""

import numpy as np
import pytest
from onnx import TensorProto, helper

from support.onnx_cases import check_model, normal

BATCH, LENGTH, PAST, HEADS, SIZE = 2, 3, 4, 4, 16
WIDTH = HEADS * SIZE
X = normal(BATCH, LENGTH, WIDTH)
ANGLES = normal(12, SIZE // 2)
CACHES = [np.cos(ANGLES), np.sin(ANGLES)]


@pytest.fixture
def check(tmp_path):
    """An input or an output of None is left out."""

    def check_op(op, arrays, outputs=("y",), domain="com.microsoft", **attributes):
        names = ["" if array is None else f"x{i}" for i, array in enumerate(arrays)]
        inputs = {name: np.asarray(x) for name, x in zip(names, arrays, strict=True) if name}
        node = helper.make_node(op, names, outputs, domain=domain, **attributes)
        ports = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in inputs.items()
        ]
        results = [
            helper.make_tensor_value_info(
                name, TensorProto.INT32 if name == "counts" else TensorProto.FLOAT, None
            )
            for name in filter(None, outputs)
        ]
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        graph = helper.make_graph([node], "g", ports, results)
        check_model(helper.make_model(graph, opset_imports=opsets, ir_version=10), inputs, tmp_path)

    return check_op


def test_activations_and_matmul(check):
    for op in ("BiasGelu", "FastGelu"):
        check(op, [X, normal(WIDTH)])
    for op in ("Gelu", "FastGelu", "QuickGelu"):
        check(op, [X])
    check("FusedMatMul", [X, normal(5, BATCH, WIDTH)], alpha=0.5, transB=1, transBatchB=1)


def test_norms(check):
    gain, skip, outputs = normal(WIDTH), normal(1, LENGTH, WIDTH), ("y", "", "", "sum")
    check("SkipLayerNormalization", [X, skip, gain, gain[::-1], gain * 2], outputs, epsilon=0.1)
    check("SkipSimplifiedLayerNormalization", [X, skip, gain, gain * 2], outputs, epsilon=0.1)
    check("SimplifiedLayerNormalization", [X, gain], domain="", epsilon=0.1)
    ids, mask = np.int32([[4, 0, 8], [1, 1, 2]]), np.int32([[1, 1, 1], [1, 1, 0]])
    tables = [normal(rows, WIDTH) for rows in (9, 5, 2)]
    for more in ([], [mask, ids[:1] % 5]):
        inputs = [ids, ids % 2, *tables, gain, gain[::-1], *more]
        check("EmbedLayerNormalization", inputs, ("y", "counts", "sum"))


def make_masks(total):
    kept = np.int32(normal(BATCH, LENGTH, total) < 0.7)
    kept[..., 0] = 1
    return [None, np.int32([total, 2]), kept[:, 0], kept]


@pytest.mark.parametrize("is_causal", [0, 1])
def test_attention(check, is_causal):
    weights, bias = normal(WIDTH, 3 * WIDTH) / 8, normal(3 * WIDTH)
    options = {"num_heads": HEADS, "unidirectional": is_causal}
    for mask in make_masks(PAST + LENGTH):
        past = normal(2, BATCH, HEADS, PAST, SIZE)
        check("Attention", [X, weights, bias, mask, past], ("y", "present"), **options)
    added = normal(1, HEADS, LENGTH, LENGTH)
    inputs = [X, weights, bias, np.int32([3, 2, 0, 0]), None, added]
    check("Attention", inputs, qkv_hidden_sizes=[48, 48, 96], scale=0.3, **options)


@pytest.mark.parametrize("is_causal", [0, 1])
def test_multi_head_attention(check, is_causal):
    past, options = normal(BATCH, HEADS, PAST, SIZE), {"num_heads": HEADS}
    for mask in make_masks(PAST + LENGTH):
        inputs = [X, X[::-1], X * X, normal(3 * WIDTH), mask, None, past, past[::-1]]
        check("MultiHeadAttention", inputs, ("y", "k", "v"), unidirectional=is_causal, **options)
    added = normal(BATCH, 1, LENGTH, PAST)
    check("MultiHeadAttention", [X, past, past[::-1], None, None, added], **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"do_rotary": 1},
        {"do_rotary": 1, "rotary_interleaved": 1, "scale": 0.4},
        {"local_window_size": 2, "softcap": 2.0},
        {"smooth_softmax": 1},
    ],
    ids=str,
)
def test_group_query_attention(check, options):
    options = options | {"num_heads": HEADS, "kv_num_heads": 2}
    caches, outputs = CACHES * options.get("do_rotary", 0), ("y", "k", "v")
    past, keys = normal(BATCH, 2, PAST, SIZE), normal(BATCH, LENGTH, 2 * SIZE)
    prompt = [X, keys, keys[::-1], past[:, :, :0], past[:, :, :0], np.int32([2, 2]), np.int32(3)]
    check("GroupQueryAttention", prompt + caches, outputs, **options)
    packed = np.concatenate([X, keys, keys[::-1]], 2)
    token = [packed[:, :1], None, None, past, past[::-1], np.int32([4, 2]), np.int32(5)]
    check("GroupQueryAttention", token + caches, outputs, **options)
    more = [packed[:1], None, None, past[:1], past[1:], np.int32([6]), np.int32(7)]
    check("GroupQueryAttention", more + caches, outputs, **options)
    extras = [None, normal(1, HEADS, LENGTH, 7), normal(HEADS)]
    check("GroupQueryAttention", more + (caches or [None, None]) + extras, outputs, **options)


@pytest.mark.parametrize("interleaved", [0, 1])
def test_rotary_embedding(check, interleaved):
    positions = np.array([[0, 5, 2], [7, 8, 9]])
    check("RotaryEmbedding", [X, np.array([4]), *CACHES], interleaved=interleaved)
    inputs = [normal(BATCH, HEADS, LENGTH, SIZE), positions, *(x[:, :2] for x in CACHES)]
    check("RotaryEmbedding", inputs, interleaved=interleaved, num_heads=4, rotary_embedding_dim=4)


@pytest.mark.parametrize("bits", [4, 8])
def test_gather_block_quantized(check, bits):
    codes = np.random.default_rng(0).integers(0, 256, (9, 48 * bits // 8), np.uint8)
    for zeros in ([], [codes[:, : -(-3 * bits // 8)]]):
        inputs = [codes, np.array([[8, -2], [0, 3]]), normal(9, 3), *zeros]
        check("GatherBlockQuantized", inputs, bits=bits, block_size=16)
