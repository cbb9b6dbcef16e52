"""One layer of a language model in ONNX, whose KV cache goes in and out as tensors."""

import numpy as np

from support.onnx_cases import ask_onnx_runtime, normal, parse, save_model

TEXT = """
g (int64[b,n] tokens, float[b,2,p,8] keys, float[b,2,p,8] values)
  => (float[b,n,50] logits, float[b,2,t,8] all_keys, float[b,2,t,8] all_values)
  <int64[4] heads = {0, 0, 2, 8}, int64[3] flat = {0, 0, 16}, int64 zero = {0}, int64 one = {1},
   int64 two = {2}, int64[1] last = {-1}, float scale = {0.35}, float hidden = {-1e30}> {
  x = Gather(table, tokens)
  qkv = MatMul(x, w)
  q0, k0, v0 = Split<axis = -1, num_outputs = 3>(qkv)
  q1 = Reshape(q0, heads)
  k1 = Reshape(k0, heads)
  v1 = Reshape(v0, heads)
  q = Transpose<perm = [0, 2, 1, 3]>(q1)
  k = Transpose<perm = [0, 2, 1, 3]>(k1)
  v = Transpose<perm = [0, 2, 1, 3]>(v1)
  all_keys = Concat<axis = 2>(keys, k)
  all_values = Concat<axis = 2>(values, v)
  old_shape = Shape(keys)
  new_shape = Shape(all_keys)
  seen = Gather(old_shape, two)
  total = Gather(new_shape, two)
  asked = Range(seen, total, one)
  rows = Unsqueeze(asked, last)
  places = Range(zero, total, one)
  visible = LessOrEqual(places, rows)
  columns = Transpose<perm = [0, 1, 3, 2]>(all_keys)
  products = MatMul(q, columns)
  scaled = Mul(products, scale)
  scores = Where(visible, scaled, hidden)
  weights = Softmax(scores)
  mixed = MatMul(weights, all_values)
  turned = Transpose<perm = [0, 2, 1, 3]>(mixed)
  joined = Reshape(turned, flat)
  sum = Add(joined, x)
  normal = LayerNormalization(sum, gain)
  logits = MatMul(normal, head)
}
"""


def save_decoder(folder):
    weights = {"table": normal(50, 16), "w": normal(16, 48) / 4, "head": normal(16, 50)}
    return save_model(parse(TEXT, gain=normal(16), **weights), folder)


def generate(path, batch, prompt_length, count):
    """Yields the inputs of each step of a greedy generation, and ONNX Runtime's results."""
    tokens = np.random.default_rng(batch).integers(0, 50, (batch, prompt_length))
    keys = values = np.zeros((batch, 2, 0, 8), np.float32)
    for _ in range(count):
        inputs = {"tokens": tokens, "keys": keys, "values": values}
        results = ask_onnx_runtime(path, inputs)
        yield inputs, results
        logits, keys, values = results.values()
        tokens = logits[:, -1:].argmax(-1)
