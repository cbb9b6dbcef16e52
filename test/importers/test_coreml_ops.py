"""Core ML's ops, against coremltools' definitions, NumPy and ONNX Runtime."""

import numpy as np
import onnx
import onnxruntime
import pytest
from scipy.special import expit

from support.coreml_cases import (
    check_package,
    convert,
    ct,
    infer_values,
    ints,
    make_program,
    mb,
    normal,
    types,
)


@pytest.fixture
def check(tmp_path):
    """Without expected results, those of coremltools' constant folding are taken."""

    def compare(build, expected=None, target=ct.target.iOS18, **inputs):
        path = convert(make_program(build, inputs, target), tmp_path / "model.mlpackage")
        if expected is None:
            expected = infer_values(build, inputs, target)
        check_package(path, inputs, expected)

    return compare


@pytest.fixture
def check_pairs(check):
    """Takes a list of a builder and its expected result."""

    def compare(pairs, **options):
        expected = [np.asarray(want) for _, want in pairs]
        check(lambda **given: [build(**given) for build, _ in pairs], expected, **options)

    return compare


def run_onnx(op, *operands, **attributes):
    """One node in ONNX Runtime. An operand may be None."""
    names = ["" if x is None else f"x{i}" for i, x in enumerate(operands)]
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node(op, names, ["y"], **attributes)],
        "g",
        [],
        [onnx.helper.make_empty_tensor_value_info("y")],
        [onnx.numpy_helper.from_array(x, n) for n, x in zip(names, operands, strict=True) if n],
    )
    opset = onnx.helper.make_opsetid("", 21)
    model = onnx.helper.make_model(graph, ir_version=10, opset_imports=[opset])
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {})[0]


def test_elementwise(check):
    unary = """abs acos asin atan atanh ceil cos cosh erf exp exp2 floor inverse relu sigmoid sign
        sin sinh softplus softsign square tan tanh"""
    binary = """add equal floor_div greater greater_equal less less_equal maximum minimum mul
        not_equal real_div sub"""

    def build(x, y, i, j):
        p, q = mb.greater(x=x, y=0.0), mb.less(x=y, y=0.0)
        return [
            [getattr(mb, op)(x=x) for op in unary.split()],
            [getattr(mb, op)(x=mb.abs(x=x)) for op in ("log", "rsqrt", "sqrt")],
            [getattr(mb, op)(x=x, y=y) for op in binary.split() if "equal" not in op],
            [getattr(mb, op)(x=i, y=j) for op in binary.split()],
            [getattr(mb, f"logical_{op}")(x=p, y=q) for op in ("and", "or", "xor")],
            mb.logical_not(x=p),
            mb.select(cond=p, a=x, b=y),
            mb.pow(x=mb.abs(x=x), y=y),
            mb.round(x=mb.real_div(x=mb.cast(x=i, dtype="fp32"), y=2.0)),
            mb.cast(x=mb.mul(x=x, y=9.0), dtype="int32"),
            mb.clip(x=x, alpha=-0.5, beta=0.25),
            mb.threshold(x=x, alpha=0.25),
        ]

    def build_numbers(**inputs):
        # A package has no outputs of type bool.
        results = [y for x in build(**inputs) for y in (x if isinstance(x, list) else [x])]
        return [mb.cast(x=y, dtype="int32") if y.dtype == types.bool else y for y in results]

    x, y = np.tanh(normal(3, 5)), normal(5)
    check(build_numbers, x=x, y=y, i=ints(-7, 7, -7, 5, 3, 1), j=ints(2, -2, -2, 2, 3, 4))


def test_activations_and_norms(check):
    channel = normal(3)

    def build(x):
        modes = ("EXACT", "TANH_APPROXIMATION", "SIGMOID_APPROXIMATION")
        scaled = ("clamped_relu", "linear_activation", "scaled_tanh", "sigmoid_hard")
        return [
            [mb.gelu(x=x, mode=mode) for mode in modes],
            [getattr(mb, op)(x=x, alpha=0.3, beta=0.6) for op in scaled],
            mb.elu(x=x, alpha=0.3),
            mb.leaky_relu(x=x, alpha=0.3),
            mb.prelu(x=x, alpha=channel),
            mb.relu6(x=x),
            mb.softmax(x=x, axis=1),
            mb.softplus_parametric(x=x, alpha=channel, beta=channel / 3),
            mb.l2_norm(x=x, epsilon=0.5),
            mb.layer_norm(x=x, axes=[-1], gamma=normal(5), epsilon=0.5),
            mb.layer_norm(x=x, axes=[1, 3], gamma=normal(3, 5), beta=normal(3, 5) + 1),
            mb.thresholded_relu(x=mb.add(x=x, y=0.0), alpha=0.3),
        ]

    check(build, x=4 * normal(2, 3, 4, 5))


def test_channel_norms(check_pairs):
    x, (gamma, beta, mean), variance = normal(2, 6, 4, 5), normal(3, 6), np.exp(normal(6))
    pairs = [
        (
            lambda x: mb.batch_norm(x=x, mean=mean, variance=variance, gamma=gamma, beta=beta),
            run_onnx("BatchNormalization", x, gamma, beta, mean, variance),
        ),
        (
            lambda x: mb.instance_norm(x=x, beta=beta, epsilon=0.5),
            run_onnx("InstanceNormalization", x, np.ones_like(gamma), beta, epsilon=0.5),
        ),
        (
            lambda x: mb.local_response_norm(x=x, size=3, alpha=0.5, k=2.0),
            run_onnx("LRN", x, size=3, alpha=0.5, bias=2.0),
        ),
    ]
    check_pairs(pairs, x=x)


def test_reductions_and_products(check):
    ops = "l1_norm l2_norm log_sum log_sum_exp max mean min prod sum sum_square"

    def build(x, mask):
        allowed = mb.greater(x=mask, y=-0.5)
        return [
            [getattr(mb, f"reduce_{op}")(x=x, axes=[0, -1]) for op in ops.split()],
            mb.reduce_log_sum_exp(x=x, axes=[1], keep_dims=True),
            mb.reduce_argmax(x=x, axis=1, keep_dims=True),
            mb.reduce_argmin(x=x),
            mb.argsort(x=x, axis=1),
            mb.cumsum(x=x, axis=2, reverse=True),
            mb.topk(x=x, k=2, axis=1),
            mb.topk(x=x, k=3, ascending=True),
            mb.linear(x=x, weight=normal(7, 5), bias=normal(7)),
            mb.matmul(x=x, y=x, transpose_x=True),
            mb.einsum(values=(x, mb.const(val=normal(5, 4, 2))), equation="chw,whr->chr"),
            mb.scaled_dot_product_attention(query=x, key=x, value=x, attn_mask=mask),
            mb.scaled_dot_product_attention(query=x, key=x, value=x, attn_mask=allowed),
        ]

    check(build, x=np.exp(normal(3, 4, 5)), mask=normal(4, 4) + 9 * np.eye(4, dtype=np.float32))


def test_movement(check):
    def build(x, i):
        row = mb.reshape(x=i, shape=[-1])
        bounds = {"begin": [1, 0, 3], "end": [0, 4, 0], "stride": [1, 2, -1]}
        return [
            mb.reshape(x=x, shape=[1, -1, 0, 0]),
            mb.transpose(x=x, perm=[-1, 0, 1]),
            mb.squeeze(x=mb.expand_dims(x=x, axes=[0, -1]), axes=[0]),
            mb.flatten2d(x=x, axis=2),
            mb.concat(values=[x, mb.abs(x=x)], axis=1),
            mb.stack(values=[x, mb.abs(x=x)], axis=-1),
            mb.split(x=x, num_splits=2, axis=1),
            mb.split(x=x, split_sizes=[2, 3], axis=-1),
            mb.tile(x=x, reps=[1, 2, 1]),
            mb.reverse(x=x, axes=[0, 2]),
            mb.pad(x=x, pad=[1, 0, 2, 3], constant_val=2.0),
            [mb.pad(x=x, pad=[1, 2], mode=mode) for mode in ("reflect", "replicate")],
            mb.slice_by_index(x=x, **bounds, end_mask=[True, False, True]),
            mb.slice_by_index(x=x, **bounds, squeeze_mask=[True, False, False]),
            mb.slice_by_size(x=x, begin=[1, -3, 0], size=[-1, 2, 4]),
            mb.gather(x=x, indices=i, axis=1),
            mb.gather(x=x, indices=i, axis=2, batch_dims=1),
            mb.fill(shape=mb.shape(x=x), value=1.5),
            mb.range_1d(start=9, end=2, step=-3),
            mb.non_zero(x=row),
        ]

    check(build, x=normal(3, 4, 5), i=ints(0, 3, 1, 2, 0, 1).reshape(3, 2))


def test_indexing(check_pairs):
    x, i, u = normal(4, 3), ints(2, -1, 0), normal(3, 3)
    grid = ints(0, 1, 2, 3, 0, 1).reshape(2, 3)
    replaced, added = x.copy(), x.copy()
    replaced[i] = u
    np.put_along_axis(added, grid, np.take_along_axis(x, grid, 0) + u[:2], 0)
    windows = np.lib.stride_tricks.sliding_window_view(x, 2, axis=0)[::2].transpose(0, 2, 1)
    lengths = ints(2, 4, 1)
    pairs = [
        (lambda x, i: mb.gather(x=x, indices=i), x[i]),
        (lambda x, i: mb.gather_nd(x=x, indices=mb.expand_dims(x=i, axes=[1])), x[i]),
        (lambda x, i: mb.gather_along_axis(x=x, indices=grid), np.take_along_axis(x, grid, 0)),
        (lambda x, i: mb.scatter(data=x, indices=i, updates=u, mode="update"), replaced),
        (
            lambda x, i: mb.scatter_nd(data=x, indices=[[2], [3], [0]], updates=u, mode="update"),
            replaced,
        ),
        (lambda x, i: mb.scatter_along_axis(data=x, indices=grid, updates=u[:2]), added),
        (
            lambda x, i: mb.one_hot(indices=mb.abs(x=i), one_hot_vector_size=4, axis=0),
            np.eye(4, dtype=np.int32)[abs(i)].T,
        ),
        (lambda x, i: mb.silu(x=x), x * expit(x)),
        (
            lambda x, i: mb.concat(values=[x, mb.mul(x=x, y=-1.0)], axis=1, interleave=True),
            np.dstack([x, -x]).reshape(4, 6),
        ),
        (lambda x, i: mb.matmul(x=normal(4), y=x), normal(4) @ x),
        (lambda x, i: mb.cumsum(x=i, exclusive=True), ints(0, 2, 1)),
        (lambda x, i: mb.band_part(x=x, lower=1, upper=0), np.tril(np.triu(x, -1))),
        (lambda x, i: mb.sliding_windows(x=x, axis=0, size=2, stride=2), windows),
        (lambda x, i: mb.fill_like(ref_tensor=x, value=2.0), np.full_like(x, 2)),
        (
            lambda x, i: mb.reshape_like(
                x=x, ref_tensors=(i, x), begins=(0, 0), ends=(0, 1), end_masks=(True, False)
            ),
            x.reshape(3, 4),
        ),
        (
            lambda x, i: mb.reverse_sequence(x=x, lengths=lengths, seq_axis=0, batch_axis=1),
            run_onnx("ReverseSequence", x, lengths.astype(np.int64)),
        ),
    ]
    check_pairs(pairs, target=ct.target.iOS16, x=x, i=i)


def test_blocks(check_pairs):
    x = normal(1, 8, 4, 6)
    margins = [[1, 1], [0, 0]]
    padded = np.pad(x, [(0, 0), (0, 0), *margins])
    batched = padded.reshape(8, 3, 2, 2, 3).transpose(2, 4, 0, 1, 3).reshape(6, 8, 3, 2)
    shuffled = run_onnx("DepthToSpace", x, blocksize=2, mode="CRD")
    pairs = [
        (lambda x: mb.depth_to_space(x=x, block_size=2), run_onnx("DepthToSpace", x, blocksize=2)),
        (lambda x: mb.space_to_depth(x=x, block_size=2), run_onnx("SpaceToDepth", x, blocksize=2)),
        (lambda x: mb.pixel_shuffle(x=x, upscale_factor=2), shuffled),
        (lambda x: mb.pixel_unshuffle(x=shuffled, downscale_factor=np.uint32(2)), x),
        (lambda x: mb.space_to_batch(x=x, block_shape=[2, 3], paddings=margins), batched),
        (lambda x: mb.batch_to_space(x=batched, block_shape=[2, 3], crops=margins), x),
        (lambda x: mb.crop(x=x, crop_height=[1, 0], crop_width=[2, 1]), x[..., 1:, 2:-1]),
    ]
    check_pairs(pairs, x=x)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_convolution_and_pooling(check_pairs, rank):
    x, w, b = normal(2, 4, *[8] * rank), normal(4, 2, *[3] * rank), normal(4)
    twos, threes = [2] * rank, [3] * rank
    paddings = [
        ({"pad_type": "valid"}, {}),
        ({"pad_type": "custom", "pad": [1, 0] * rank}, {"pads": [1] * rank + [0] * rank}),
        ({"pad_type": "same"}, {"auto_pad": "SAME_UPPER"}),
    ]
    pairs = []
    for ours, theirs in paddings:
        filters = {"weight": w, "bias": b, "groups": 2, "strides": twos, **ours}
        windows = {"kernel_sizes": threes, "strides": twos, **ours}
        theirs = {"strides": twos, "kernel_shape": threes, **theirs}
        pairs += [
            (lambda x, o=filters: mb.conv(x=x, **o), run_onnx("Conv", x, w, b, group=2, **theirs)),
            (
                lambda x, o=filters: mb.conv_transpose(x=x, **o),
                run_onnx("ConvTranspose", x, w, b, group=2, **theirs),
            ),
            (lambda x, o=windows: mb.max_pool(x=x, **o), run_onnx("MaxPool", x, **theirs)),
            (
                lambda x, o=windows: mb.avg_pool(x=x, **o),
                run_onnx("AveragePool", x, count_include_pad=1, **theirs),
            ),
        ]
    if rank == 2:
        ours = {"kernel_sizes": threes, "strides": twos, "pad_type": "custom", "pad": [1] * 4}
        theirs = {"kernel_shape": threes, "strides": twos, "pads": [1] * 4}
        pairs += [
            (lambda x: mb.l2_pool(x=x, **ours), run_onnx("LpPool", x, **theirs)),
            (
                lambda x: mb.avg_pool(
                    x=x, ceil_mode=True, exclude_padding_from_average=True, **ours
                ),
                run_onnx("AveragePool", x, ceil_mode=1, **theirs),
            ),
            (
                lambda x: mb.conv(x=x, weight=w, groups=2, dilations=twos),
                run_onnx("Conv", x, w, group=2, dilations=twos),
            ),
            (
                lambda x: mb.conv(x=x, weight=w, groups=2, strides=twos, pad_type="same_lower"),
                run_onnx("Conv", x, w, group=2, strides=twos, auto_pad="SAME_LOWER"),
            ),
        ]
    check_pairs(pairs, x=x)


def test_resampling(check_pairs):
    x, points = normal(1, 2, 4, 5), normal(1, 3, 3, 2)

    def resize(height, width, mode="linear", transform="half_pixel", **options):
        sizes = np.array([1, 2, height, width])
        options["coordinate_transformation_mode"] = transform
        return run_onnx("Resize", x, None, None, sizes, mode=mode, **options)

    def interpolate(rows):
        columns = np.apply_along_axis(lambda line: np.interp(rows, range(4), line), 2, x)
        return columns[..., 2:3].astype(np.float32)

    def bilinear(mode, width=7):
        return lambda x: mb.resize_bilinear(
            x=x, target_size_height=6, target_size_width=width, sampling_mode=mode
        )

    scales = {"scale_factor_height": 2.0, "scale_factor_width": 1.5}
    pairs = [
        (bilinear("DEFAULT"), resize(6, 7, transform="asymmetric")),
        (bilinear("STRICT_ALIGN_CORNERS"), resize(6, 7, transform="align_corners")),
        (bilinear("UNALIGN_CORNERS"), resize(6, 7)),
        (bilinear("ALIGN_CORNERS", 1), interpolate(np.linspace(0, 3, 6))),
        (bilinear("OFFSET_CORNERS", 1), interpolate((np.arange(6) + 0.5) / 2)),
        (lambda x: mb.upsample_bilinear(x=x, align_corners=False, **scales), resize(8, 7)),
        (
            lambda x: mb.upsample_nearest_neighbor(x=x, scale_factor_width=3),
            x.repeat(3, -1),
        ),
        (
            lambda x: mb.resize_nearest_neighbor(x=x, target_size_height=7, target_size_width=3),
            resize(7, 3, "nearest", nearest_mode="round_prefer_ceil"),
        ),
        (
            lambda x: mb.resize(x=x, shape=[1, 0, 9], resized_dims=np.uint32(2)),
            resize(4, 9, transform="asymmetric"),
        ),
        (
            lambda x: mb.resample(
                x=x,
                coordinates=points,
                sampling_mode="bilinear",
                padding_mode="border",
                padding_value=0.0,
                coordinates_mode="normalized_minus_one_to_one",
                align_corners=False,
            ),
            run_onnx("GridSample", x, points, padding_mode="border"),
        ),
    ]
    check_pairs(pairs, x=x)


def test_recurrent_layers(check):
    x, h, c = normal(4, 2, 3), normal(2, 10), normal(2, 10) / 2
    weights = {
        f"{name}{side}": normal(*shape) * factor
        for side, factor in (("", 1), ("_back", -0.5))
        for name, shape in (("weight_ih", (20, 3)), ("weight_hh", (20, 5)), ("bias", (20,)))
    }

    def take(gates, side=""):
        return {
            name: weights[name + side][: 5 * gates] for name in ("weight_ih", "weight_hh", "bias")
        }

    def run_lstm(steps, h, c, weight_ih, weight_hh, bias):
        states = []
        for step in steps:
            i, f, o, z = np.split(step @ weight_ih.T + h @ weight_hh.T + bias, 4, 1)
            c = expit(f) * c + expit(i) * np.tanh(z)
            states.append(h := expit(o) * np.tanh(c))
        return np.stack(states), h, c

    def run_gru(h, weight_ih, weight_hh, bias):
        """coremltools' TestGRU resets the state before its product, as ONNX does by default."""

        def reorder(gates):
            reset, output, update = np.split(gates, 3)
            return np.concatenate([update, reset, output])[None]

        biases = np.hstack([reorder(bias), np.zeros((1, 15), np.float32)])
        operands = (x, reorder(weight_ih), reorder(weight_hh), biases, None, h[None])
        last = run_onnx("GRU", *operands, hidden_size=5)[-1]
        return last, last[0]

    def run_reversed_rnn(h, weight_ih, weight_hh, bias):
        states = [h := np.tanh(step @ weight_ih.T + h @ weight_hh.T + bias) for step in x[::-1]]
        return np.stack(states), h

    def build(x):
        both = {"direction": "bidirectional", "output_sequence": True}
        return [
            mb.lstm(x=x, initial_h=h, initial_c=c, **both, **weights),
            mb.gru(x=x, initial_h=h[:, :5], **take(3)),
            mb.rnn(x=x, initial_h=h[:, :5], direction="reverse", output_sequence=True, **take(1)),
        ]

    forward = run_lstm(x, h[:, :5], c[:, :5], **take(4))
    states, *last = run_lstm(x[::-1], h[:, 5:], c[:, 5:], **take(4, "_back"))
    lstm = [np.concatenate(pair, -1) for pair in zip(forward, [states[::-1], *last], strict=True)]
    check(
        build, [*lstm, *run_gru(h[:, :5], **take(3)), *run_reversed_rnn(h[:, :5], **take(1))], x=x
    )


def test_quantised_activations(check):
    def build(x):
        shared = {
            "scale": np.float32([0.01, 0.02, 0.5]),
            "zero_point": np.int8([3, 0, -9]),
            "axis": 0,
        }
        return mb.dequantize(input=mb.quantize(input=x, output_dtype="int8", **shared), **shared)

    scale, zero = np.float32([[0.01], [0.02], [0.5]]), np.float32([[3], [0], [-9]])
    x = normal(3, 20)
    check(build, [(np.clip(np.rint(x / scale) + zero, -128, 127) - zero) * scale], x=x)


def draw(name, *shape):
    """Random integers of a type such as "uint3", tagged as coremltools needs."""
    kind = types.string_to_builtin(name)
    limits = types.type_mapping.builtin_to_range(kind)
    values = np.random.default_rng(shape).integers(limits.low, limits.high + 1, shape)
    return values.astype(types.nptype_from_builtin(kind))


def spread(blocks, shape):
    return np.kron(blocks, np.ones(np.floor_divide(shape, blocks.shape), blocks.dtype))


def test_compressed_weights_of_ios_16(check_pairs):
    shape, x = np.uint32([6, 35]), normal(35)
    data, zero, scale = draw("uint8", 6, 35), draw("uint8", 6), normal(6)
    mask = draw("uint1", 6, 35)
    sparse = normal(6, 35) * mask
    pairs = [
        (
            lambda: mb.constexpr_affine_dequantize(
                quantized_data=data, zero_point=zero, scale=scale, axis=0
            ),
            (data.astype(np.float32) - zero[:, None]) * scale[:, None],
        ),
        (
            lambda: mb.constexpr_sparse_to_dense(
                nonzero_data=sparse[mask != 0],
                mask=np.packbits(mask, bitorder="little"),
                shape=shape,
            ),
            sparse,
        ),
        (
            lambda: mb.constexpr_cast(source_val=sparse.astype(np.float16), output_dtype="fp32"),
            sparse.astype(np.float16).astype(np.float32),
        ),
    ]
    for bits in (1, 2, 4, 6, 8):
        indices, lut = np.uint8(draw(f"uint{bits}", 6, 35)), normal(2**bits)
        digits = np.unpackbits(indices.reshape(-1, 1), axis=1, bitorder="little")[:, :bits]
        options = {"indices": np.packbits(digits, bitorder="little"), "lut": lut, "shape": shape}
        pairs.append((lambda o=options: mb.constexpr_lut_to_dense(**o), lut[indices]))
    products = [(lambda x, w=w: mb.mul(x=x, y=w()), x * want) for w, want in pairs]
    check_pairs(products, target=ct.target.iOS16, x=x)


def test_compressed_weights_of_ios_18(check_pairs):
    shape, x, scale = (6, 35), normal(35), normal(2, 7)
    mask = draw("uint1", *shape)
    pairs = []
    operands = [(draw(name, *shape), draw(name, 2, 7)) for name in ("int4", "uint4", "int8")]
    for data, offset in [*operands, (normal(*shape), scale + 1)]:
        want = (data.astype(np.float32) - spread(offset, shape)) * spread(scale, shape)
        options = {"scale": scale, "offset": offset}

        def scale_sparse(data=data, options=options):
            flags, values = mb.constexpr_sparse_blockwise_shift_scale(
                data_mask=mask, nonzero_data=data[mask != 0], **options
            )
            return mb.constexpr_sparse_to_dense(nonzero_data=values, mask=flags)

        pairs += [
            (lambda d=data, o=options: mb.constexpr_blockwise_shift_scale(data=d, **o), want),
            (scale_sparse, want * mask),
        ]
    for bits in (1, 2, 3, 4, 6, 8):
        # Each half of the rows has its palette, of vectors that lie along the rows' axis.
        indices, lut = draw(f"uint{bits}", *shape), normal(2, 1, 2**bits, 2)
        vectors = lut[np.arange(6)[:, None] // 3, 0, indices]
        want = vectors.transpose(0, 2, 1).reshape(12, 35)
        options = {"lut": lut, "vector_axis": 0}

        def look_up_sparse(indices=indices, options=options):
            flags, values = mb.constexpr_lut_to_sparse(
                indices_mask=mask, indices_nonzero_data=indices[mask != 0], **options
            )
            return mb.constexpr_sparse_to_dense(nonzero_data=values, mask=flags)

        pairs.append((lambda i=indices, o=options: mb.constexpr_lut_to_dense(indices=i, **o), want))
        if bits == 4:
            pairs.append((look_up_sparse, want * mask.repeat(2, 0)))
    check_pairs([(lambda x, w=w: mb.mul(x=x, y=w()), x * want) for w, want in pairs], x=x)


@pytest.mark.parametrize(("start", "trips"), [(1.0, 5), (50.0, 0)])
def test_loop_with_a_branch(check, start, trips):
    def build(x):
        def goes_on(_, value):
            return mb.less(x=mb.reduce_max(x=value), y=20.0)

        def step(count, value):
            grown = mb.cond(
                pred=mb.less(x=count, y=2),
                _true_fn=lambda: mb.add(x=value, y=x),
                _false_fn=lambda: mb.mul(x=value, y=2.0),
            )
            return mb.add(x=count, y=1), grown

        count, value = mb.while_loop(_cond=goes_on, _body=step, loop_vars=(0, x))
        return mb.expand_dims(x=count, axes=[0]), value

    x = np.float32([start, 0.5])
    check(build, [ints(trips), x * (24 if trips else 1)], x=x)
