import ml_dtypes
import numpy as np

from support.arrays import (
    exact,
    f8e4m3,
    f16,
    f32,
    f64,
    integers,
    sample,
    si4,
    si8,
    si32,
    ui2,
    ui4,
    ui8,
)
from support.graph import covers, tensor_type, variants


def store(graph, values, dtype):
    return graph.apply("cast", [values], values.shape, dtype=dtype, resultElementType=dtype)


@covers("quantize")
def test_quantize(graph):
    x = np.concatenate([np.arange(-10, 10) / 4, [1e9, -1e9, np.inf, 40]]).reshape(3, 8).astype(f32)
    for dtype in (si8, ui8, si4):
        info = ml_dtypes.iinfo(dtype)
        for shape, axis in (((), None), ((3, 1), 0), ((8,), 1)):
            scale, zero = 2 ** integers(shape, f32, -2, 1), integers(shape, si8, 0, 3)
            given = [v.ravel() if shape else np.asarray(v) for v in (scale, zero)]
            result = graph.apply("quantize", [x, *given], x.shape, dtype=dtype, axis=axis)
            want = np.clip(np.rint(x / scale) + zero, info.min, info.max).astype(si32)
            graph.check("cast", [result], want, resultElementType=si32)
    result = graph.apply("quantize", [x, np.array(0.125, f32)], x.shape, dtype=f8e4m3)
    want = np.clip(8 * x, -448, 448).astype(f8e4m3).astype(f64)
    graph.check("cast", [result], want, dtype=f32, resultElementType=f32)
    graph.run()


@covers("dequantize")
def test_dequantize(graph):
    for dtype in (si8, ui8, si4, ui4, f8e4m3):
        x = integers((4, 6), si8, 0 if dtype in (ui8, ui4) else -8, 7)
        for shape in ((), (6,), (2, 3)):
            scale, zero, minimum = (
                sample(shape, f16),
                integers(shape, si8, 0, 3),
                np.array(0.5, f16),
            )
            spread = (lambda v: np.kron(v, np.ones((2, 2)))) if shape == (2, 3) else exact
            want = spread(exact(scale)) * (x - spread(zero)) + 0.5
            graph.check(
                "dequantize",
                [store(graph, x, dtype), scale, store(graph, zero, dtype), minimum],
                want,
                dtype=f16,
                atol=0,
            )
    graph.run()


@covers("dequantize_lut")
def test_palettes(graph):
    for dtype, entries in ((ui2, 4), (ui4, 16), (ui8, 256)):
        indices = integers((4, 6), ui8, 0, entries - 1)
        stored, table = store(graph, indices, dtype), sample((2, 1, entries, 3), f16)
        vectors = table[np.arange(4)[:, None] // 2, 0, indices]
        graph.check("dequantize_lut", [stored, table[0, 0, :, 0]], table[0, 0, indices, 0])
        graph.check("dequantize_lut", [stored, table[..., :1]], vectors[..., 0])
        graph.check(
            "dequantize_lut", [stored, table], vectors.transpose(0, 2, 1).reshape(12, 6), axis=0
        )
        graph.check("dequantize_lut", [stored, table], vectors.reshape(4, 18), axis=-1)
    graph.run()


@covers("dequantize")
@variants("static")
def test_packed_weights(graph):
    values = np.array([1, -2, 7, -8, 3], si4)
    weight = graph.constant(values, f"#mps.buffer_tensor<w> : {tensor_type(values.shape, si4)}")
    graph.check("dequantize", [weight, np.array(0.5, f32)], values.astype(f64) / 2, dtype=f32)
    graph.run(graph.text() + '{-# dialect_resources: {mps: {w: "0x01000000E18703"}} #-}')
