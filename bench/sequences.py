"""Small ONNX graphs over long sequences, each with its inputs."""

from pathlib import Path

import numpy as np

import networks
from networks import Array

HEADS, POSITIONS, HEAD_WIDTH = 4, 8192, 64
STEPS, HIDDEN = 10_000, 256

_LSTM = f"""
g (float[n,1,{HIDDEN}] x) => (float[n,1,1,{HIDDEN}] y) {{
  y = LSTM<hidden_size = {HIDDEN}>(x, w, r, b)
}}"""

_LOOP = """
g (int64 trips, float[16] x) => (float[16] last, float[n,16] all) <bool goes = {1}> {
  last, all = Loop<body = trip (int64 i, bool c, float[16] a)
    => (bool d, float[16] b, float[16] s) {
    d = Identity(c)
    shifted = Add(a, x)
    b = Tanh(shifted)
    s = Identity(b)
  }>(trips, goes, x)
}"""

_HEADS = f"float[1,{HEADS},{POSITIONS},{HEAD_WIDTH}]"
_ATTENTION = f"""
g ({_HEADS} q, {_HEADS} k, {_HEADS} v) => ({_HEADS} y) <float scale = {{{HEAD_WIDTH**-0.5}}}> {{
  columns = Transpose<perm = [0, 1, 3, 2]>(k)
  products = MatMul(q, columns)
  scores = Mul(products, scale)
  weights = Softmax(scores)
  y = MatMul(weights, v)
}}"""

NAMES = ("lstm_long", "loop_scan", "attention_long")


def write(name: str) -> Path:
    """The folder that holds the graph's `model.onnx` and `inputs.npz`."""
    from onnx import numpy_helper, parser, save

    random = np.random.default_rng(0)

    def draw(*shape: int, scale: float = 1) -> Array:
        return random.standard_normal(shape, np.float32) * np.float32(scale)

    weights: dict[str, Array] = {}
    inputs: dict[str, Array]
    if name == "lstm_long":
        text, inputs = _LSTM, {"x": draw(STEPS, 1, HIDDEN)}
        weights = {key: draw(1, 4 * HIDDEN, HIDDEN, scale=HIDDEN**-0.5) for key in "wr"}
        weights["b"] = draw(1, 8 * HIDDEN, scale=0.1)
    elif name == "loop_scan":
        text, inputs = _LOOP, {"trips": np.array(STEPS), "x": draw(16)}
    else:
        text, inputs = _ATTENTION, {key: draw(1, HEADS, POSITIONS, HEAD_WIDTH) for key in "qkv"}

    model = parser.parse_model(f'<ir_version: 8, opset_import: ["": {networks.OPSET}]>{text}')
    model.graph.initializer.extend(numpy_helper.from_array(x, key) for key, x in weights.items())
    folder = networks.CACHE / name
    folder.mkdir(parents=True, exist_ok=True)
    save(model, folder / "model.onnx")
    np.savez(folder / "inputs.npz", allow_pickle=False, **inputs)
    return folder
