"""Small graphs in the dialects of a specialized model."""

import numpy as np
import pytest
import scipy.special

STORED = np.arange(24, dtype=np.float32)


def tensor(shape, kind="tensor"):
    return f"{kind}<{''.join(f'{extent}x' for extent in shape)}f32>"


def on_device(shapes, result, body, device="gpu"):
    """A module that runs `body`, which computes %y of %a0, ..., as a device region."""
    types = ", ".join(map(tensor, shapes))
    names = ", ".join(f"%a{i}" for i in range(len(shapes)))
    arguments = ", ".join(f"%a{i}: {tensor(shape)}" for i, shape in enumerate(shapes))
    result = tensor(result)
    region = f"""^bb0({arguments}): {body}
        "mpsx.region_return"(%y) : ({result}) -> ()"""
    return f"""
        "mpsx.{device}"() ({{ {region if body else ""} }}) {{sym_name = "region"}} : () -> ()
        func.func @main({arguments}) -> {result} {{
          %y = "placement.region_call"({names}) {{callee = @region}} : ({types}) -> {result}
          return %y : {result}
        }}"""


def viewing(offset, shape, strides):
    def array(values):
        return f"array<i64: {', '.join(map(str, values))}>"

    view = tensor(shape, "memref")
    body = f"""
        %zero = arith.constant 0 : index
        %arena = memref.alloc() : memref<96xi8>
        %place = memref.view %arena[%zero][] : memref<96xi8> to memref<24xf32>
        "mpsx.memref_backed"(%place) ({{
          "mpsx.use_memref"(%a0) : (tensor<24xf32>) -> ()
        }}) : (memref<24xf32>) -> ()
        %view = "mps_spi.strided_array_view"(%place)
            <{{offset = {array([offset])}, shape = {array(shape)}, strides = {array(strides)}}}>
            : (memref<24xf32>) -> {view}
        %y = "placement.memref_to_tensor"(%view) : ({view}) -> {tensor(shape)}
        memref.dealloc %place : memref<24xf32>"""
    return on_device([[24]], shape, body)


@pytest.mark.parametrize(
    ("offset", "shape", "strides"),
    [
        (4, (2, 1, 3), (3, 99, 1)),
        (0, (3, 4, 2), (4, 1, 12)),
        (1, (2, 3), (6, 2)),
        (2, (3, 2, 4), (0, 1, 0)),
        (5, (1, 2), (1, 0)),
        (1, (3, 2), (8, 1)),
        (0, (4, 3), (1, 1)),
        (23, (2, 3), (-3, -1)),
    ],
)
def test_strided_views(evaluate, write_model, offset, shape, strides):
    want = np.lib.stride_tricks.as_strided(STORED[offset:], shape, [4 * s for s in strides])
    got = evaluate(write_model(viewing(offset, shape, strides)), STORED)["out0"]
    np.testing.assert_array_equal(got, want, strict=True)


@pytest.mark.parametrize("has_mask", [True, False])
def test_attention(evaluate, write_model, has_mask):
    rng = np.random.default_rng(0)
    shapes = [(2, 3, 4), (2, 5, 4), (2, 5, 6), *[(3, 5)] * has_mask, ()]
    q, k, v, *mask, scale = arrays = [rng.random(shape, np.float32) for shape in shapes]
    names = ", ".join(f"%a{i}" for i in range(len(shapes)))
    body = f'%y = "mps_spi.sdpa"({names}) : ({", ".join(map(tensor, shapes))}) -> tensor<2x3x6xf32>'
    want = scipy.special.softmax(np.float64(q) @ k.swapaxes(1, 2) * scale + sum(mask), -1) @ v
    got = evaluate(write_model(on_device(shapes, want.shape, body)), *arrays)["out0"]
    np.testing.assert_allclose(got, want, rtol=1e-5)


def test_rms_norm_does_not_overflow_f16(evaluate, write_model):
    body = """
        %axes = "mps.constant"() <{value = dense<0> : tensor<1xsi32>}> : () -> tensor<1xsi32>
        %y = "mps_spi.rms_norm"(%a0, %a1, %axes)
            : (tensor<2xf32>, tensor<f32>, tensor<1xsi32>) -> tensor<2xf32>"""
    model = write_model(on_device([[2], []], [2], body).replace("f32", "f16"))
    x = np.float64([3000, -4000])
    got = evaluate(model, np.float16(x), np.float16(60000))["out0"]
    np.testing.assert_array_equal(got, np.float16(x / np.sqrt(np.mean(x * x) + 60000)))


RECURSION = '%y = "placement.region_call"(%a0) {callee = @region} : (tensor<f32>) -> tensor<f32>'
UNWRITTEN = """%m = memref.alloc() : memref<f32>
    %y = "placement.memref_to_tensor"(%m) : (memref<f32>) -> tensor<f32>"""


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        (on_device([[]], [], "", device="ane"), 3, "Neural Engine region with no body"),
        (on_device([[]], [], UNWRITTEN), 3, "no tensor was stored"),
        (on_device([[]], [], RECURSION), 2, "deeper than"),
        (on_device([[]], [], RECURSION.replace("@region", "@other")), 2, "calls no region"),
        (viewing(20, [5], [1]), 2, "reaches outside"),
        (viewing(0, [5], [2**62]), 2, "reaches outside"),
        (viewing(0, [5], [1]).replace("tensor<24x", "tensor<*x"), 3, "takes 'tensor<*xf32>' for"),
    ],
    ids=["ane", "unwritten", "recursion", "no_callee", "past_the_end", "overflow", "unranked"],
)
def test_what_cannot_run(mps_run, write_model, text, status, message):
    assert message in mps_run(write_model(text), status=status).stderr
