import numpy as np
from scipy import special

from support.arrays import FLOATS, bf16, exact, f16, f32, sample
from support.graph import covers, variants


def attend(q, k, v, mask=None, sinks=None, scale=None, is_causal=False):
    q, k, v = map(exact, (q, k, v))
    if q.ndim > 2:
        k, v = (np.repeat(x, max(q.shape[-3] // x.shape[-3], 1), -3) for x in (k, v))
    scores = q @ k.swapaxes(-1, -2) * (q.shape[-1] ** -0.5 if scale is None else scale)
    if mask is not None:
        scores = scores + exact(mask)
    if is_causal:
        scores = np.where(np.tri(*scores.shape[-2:]), scores, -np.inf)
    total = special.logsumexp(scores, -1, keepdims=True)
    if sinks is not None:
        total = np.logaddexp(total, exact(sinks)[:, None, None])
    return np.exp(scores - total) @ v


def check(graph, q, k, v, mask=None, sinks=None, scale=None, is_causal=False):
    graph.check(
        "sdpa",
        [x for x in (q, k, v, mask, sinks) if x is not None],
        attend(q, k, v, mask, sinks, scale, is_causal),
        atol=3e-6,
        scale=scale and f"{scale} : f32",
        is_causal=is_causal,
        has_sinks=sinks is not None,
    )


@covers("sdpa")
def test_shapes_and_types(graph):
    for shapes, dtype in [
        (((2, 3, 5, 7), (2, 3, 19, 7), (2, 3, 19, 4)), f32),
        (((1, 6, 3, 8), (2, 2, 5, 8), (2, 3, 5, 8)), f16),
        (((2, 4, 1, 8), (1, 1, 33, 8), (1, 1, 33, 8)), bf16),
        (((1, 2, 3), (1, 4, 3), (5, 4, 2)), f32),
        (((3, 4), (1, 4), (1, 2)), f32),
        (((0, 2, 3, 4),) * 3, f32),
    ]:
        check(graph, *(sample(shape, dtype, 1) for shape in shapes))
    q, nothing = sample((1, 2, 3, 4)), np.zeros((1, 2, 0, 4), f32)
    graph.check("sdpa", [q, nothing, nothing], np.zeros(q.shape))
    mean = exact(q).mean(2, keepdims=True)
    graph.check("sdpa", [q[:, :, :1, :0], q[..., :0], q], mean, atol=1e-6)
    graph.run()


@covers("sdpa")
@variants("static", "dynamic")
def test_masks_and_sinks(graph):
    q, k, v = (sample(shape, scale=1) for shape in ((2, 4, 5, 8), (2, 2, 7, 8), (2, 2, 7, 3)))
    mask, sinks = sample((2, 1, 5, 7)), sample((4,))
    mask[0, 0, 1], mask[1, 0, :, 2] = -np.inf, -np.inf
    check(graph, q, k, v, mask, scale=0.75)
    check(graph, q, k, v, mask[1, 0, 0])
    check(graph, q, k, v, mask, sinks)
    check(graph, q, k, v, is_causal=True)
    check(graph, q, k[:, :, :3], v[:, :, :3], sinks=sinks, is_causal=True)
    graph.run()


@covers("sdpa")
@variants("static", "wide")
def test_hard_case_f16_overflow_is_real(graph):
    """The scores are 2^22 before scaling: too large for f16, unless sdpa keeps them inside."""
    for dtype in FLOATS:
        x = np.full((1, 1, 2, 64), 256, dtype)
        graph.check("sdpa", [x, x, x], x, scale="0.125 : f32")
        graph.check("sdpa", [x, x, x], x, is_causal=True)

        shape = (1, 1, 2, 2)
        scores = graph.apply("matmul", [x, x], shape, transpose_rhs=True)
        scores = graph.apply("multiply", [scores, np.array(0.125, dtype)], shape)
        weights = graph.apply("softmax", [scores, -1], shape)
        overflows = graph.carried(dtype) == f16
        graph.check("matmul", [weights, x], np.full(x.shape, np.nan if overflows else 256.0))
    graph.run()


def list_kinds(graph):
    return [step["kind"] for step in graph.profile()]


@covers("sdpa")
@variants("static", "wide")
def test_the_op_is_one_kernel(graph):
    """The sizes leave partial blocks of rows, of keys and of the depth of a sum."""
    cases = [
        (((2, 3, 101, 8), (2, 3, 530, 8), (2, 3, 530, 70)), f32, {}),
        (((1, 6, 130, 8), (1, 2, 130, 8), (1, 3, 130, 16)), f16, {"is_causal": True}),
        (((2, 4, 1, 8), (1, 1, 33, 8), (2, 2, 33, 8)), bf16, {}),
        (((1, 1, 600, 4), (1, 2, 600, 4), (1, 2, 600, 4)), f32, {"is_causal": True}),
        (((2, 2, 30, 8), (2, 2, 47, 8), (2, 2, 47, 8)), f32, {"mask": sample((2, 1, 30, 47))}),
    ]
    for shapes, dtype, options in cases:
        check(graph, *(sample(shape, dtype, 1) for shape in shapes), **options)
    graph.run()
    kinds = list_kinds(graph)
    assert kinds.count("attention") == len(cases)
    assert not {"matmul", "softmax"} & set(kinds)


@variants("static", "wide")
def test_one_kernel_has_the_bits_of_the_three_steps(graph):
    """Weights that the graph returns keep the steps apart. A weight of 0 keeps a value's NaN."""
    pairs = []
    for dtype in FLOATS:
        q, k, v = (sample((2, 120, 16), dtype, 1) for _ in range(3))
        v[1, -1, 3] = np.inf
        mask = np.where(np.tri(120), 0, -np.inf).astype(dtype)
        mask[7] = -np.inf
        shape = (2, 120, 120)
        for keeps_weights in (False, True):
            scores = graph.apply("matmul", [q, k], shape, transpose_rhs=True)
            scores = graph.apply("multiply", [scores, np.array(0.3, dtype)], shape)
            scores = graph.apply("add", [scores, mask], shape)
            weights = graph.apply("softmax", [scores, -1], shape)
            pairs.append(graph.output(graph.apply("matmul", [weights, v], q.shape)))
            if keeps_weights:
                graph.output(weights)
    results, reference = graph.evaluate()
    for fused, apart in zip(pairs[::2], pairs[1::2], strict=True):
        got = exact(results[fused])
        np.testing.assert_array_equal(got, exact(results[apart]))
        np.testing.assert_array_equal(np.isnan(got), np.isnan(exact(reference[fused])))
        assert np.isnan(got[1, :-1, 3]).all()
    kinds = list_kinds(graph)
    assert kinds.count("attention") == len(FLOATS)
    assert "softmax" in kinds


@variants("static")
def test_skipping_what_a_mask_hides_keeps_the_bits(graph):
    """A huge score outgrows a finite mask, a NaN spreads, and a row may be hidden whole."""
    length, pairs = 333, []
    shape = (4, length, length)
    for dtype, hiding, scale in [
        (f32, -np.inf, 0.3),
        (f32, -1e4, -0.3),
        (f32, np.finfo(f32).min, 0.3),
        (f16, -1e4, 0.3),
    ]:
        q, k, v = (sample((4, length, 8), dtype, 1) for _ in range(3))
        q[1, 5], k[1, 300] = 70 * np.sign(scale), 70
        k[2, 320, 1], q[3, 9, 2] = np.nan, np.nan
        mask = np.where(np.tri(length), 0, hiding).astype(dtype)
        mask[150] = hiding
        for keeps_weights in (False, True):
            scores = graph.apply("matmul", [q, k], shape, transpose_rhs=True)
            scores = graph.apply("multiply", [scores, np.array(scale, dtype)], shape)
            weights = graph.apply("softmax", [graph.apply("add", [scores, mask], shape), -1], shape)
            pairs.append(graph.output(graph.apply("matmul", [weights, v], q.shape)))
            if keeps_weights:
                graph.output(weights)
    results, _ = graph.evaluate()
    for fused, apart in zip(pairs[::2], pairs[1::2], strict=True):
        np.testing.assert_array_equal(exact(results[fused]), exact(results[apart]))
    assert sum(step["calls"] for step in graph.profile() if step["code"].endswith("masked")) == 4


@variants("static", "dynamic")
def test_scaled_keys_are_read_where_they_lie(graph):
    """PyTorch's exporter transposes the keys and multiplies them by a number."""
    q, k, v = (sample((2, 40, 8), f32, 1) for _ in range(3))
    columns = graph.apply("permute", [k, [0, 2, 1]], (2, 8, 40))
    columns = graph.apply("multiply", [columns, graph.constant(np.array(0.3, f32))], (2, 8, 40))
    weights = graph.apply(
        "softmax", [graph.apply("matmul", [q, columns], (2, 40, 40)), -1], (2, 40, 40)
    )
    graph.check("matmul", [weights, v], attend(q, k, v, scale=0.3), atol=3e-6)
    graph.run()
    if graph.variant == "static":
        assert list_kinds(graph) == ["attention"]


@variants("static")
def test_a_causal_mask_takes_no_memory(graph, mps_opt, write_model):
    length = 512
    check(graph, *(sample((2, length, 4), f32, 1) for _ in range(3)), is_causal=True)
    graph.run()
    stages = [f"--mps-{stage}-pipeline" for stage in ("graph", "conversion", "schedule")]
    schedule = mps_opt(write_model(graph.text()), *stages).stdout
    buffers = [line for line in schedule.splitlines() if "sched.buffer" in line]
    assert buffers
    assert not [line for line in buffers if f"{length}x{length}" in line]
