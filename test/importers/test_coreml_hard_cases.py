"""Where Core ML's ops are easily misread. coremltools' constant folding is no witness here."""

import numpy as np
import pytest
from scipy.special import expit, softmax

from support.coreml_cases import (
    check_package,
    convert,
    ct,
    edit,
    ints,
    make_program,
    mb,
    normal,
    types,
)
from support.onnx_cases import assert_close, run_model

new_symbol = ct.converters.mil.mil.get_new_symbol


def assert_identical(got, want):
    np.testing.assert_array_equal(got, want, strict=True)


@pytest.fixture
def save(tmp_path):
    """`flexible` names the inputs whose extents the model leaves open."""

    def save(build, inputs, flexible=()):
        specs = {
            name: mb.TensorSpec(
                [new_symbol() for _ in x.shape], types.numpy_type_to_builtin_type(x.dtype)
            )
            if name in flexible
            else x
            for name, x in inputs.items()
        }
        ports = [
            ct.TensorType(
                name, [ct.RangeDim(1, 99) if name in flexible else n for n in x.shape], x.dtype.type
            )
            for name, x in inputs.items()
        ]
        return convert(make_program(build, specs), tmp_path / "m.mlpackage", inputs=ports)

    return save


@pytest.fixture
def check(save):
    def check(build, expected, flexible=(), compare=assert_identical, **inputs):
        check_package(save(build, inputs, flexible), inputs, expected, compare)

    return check


@pytest.mark.parametrize("dtype", [np.int32, np.float16, np.float32])
def test_mod_takes_the_sign_of_the_dividend(check, dtype):
    """As on Apple's hardware."""
    x, y = np.array([[-9, 9, -9, 9, -8], [4, -4, -4, 4, 4]], dtype)
    check(lambda x, y: mb.mod(x=x, y=y), [np.fmod(x, y)], x=x, y=y)


def test_floor_division_floors_the_exact_quotient(check):
    x, y = np.float32([[1, -1, 6, -7, 1, 3], [0.1, -0.1, 0.2, 2, 0, -np.inf]])
    with np.errstate(divide="ignore"):
        check(lambda x, y: mb.floor_div(x=x, y=y), [x // y], x=x, y=y)


def test_float_range_ends_before_its_limit(check):
    def build(end):
        return mb.range_1d(start=0.0, end=mb.squeeze(x=end), step=0.1)

    check(build, [np.float32([0, 0.1, 0.2])], end=np.float32([0.3]))


def test_local_response_norm_takes_rank_3_for_one_image(check):
    """As in coremltools' test, whose results show no effect of the second axis."""
    x = normal(3, 4, 2)
    squares = np.pad(x * x, [(1, 1), (0, 0), (0, 0)])
    want = x / (1 + squares[:-2] + squares[1:-1] + squares[2:])
    options = {"size": 3, "alpha": 3.0, "beta": 1.0}
    check(lambda x: mb.local_response_norm(x=x, **options), [want], (), assert_close, x=x)


def test_clipping_keeps_nan(check):
    def build(x):
        clipped = mb.clip(x=x, alpha=-1.0, beta=2.0)
        return clipped, mb.relu6(x=x), mb.sigmoid_hard(x=x, alpha=0.25, beta=0.5)

    x = np.float32([np.nan, -7, 1, 7])
    check(build, [x.clip(-1, 2), x.clip(0, 6), (x / 4 + 0.5).clip(0, 1)], x=x)


def test_integer_results_are_exact(check):
    weights = np.float32([[3, -2], [1, 5]])

    def build(x, n):
        return [
            mb.matmul(x=x, y=weights),
            mb.matmul(x=np.float16(weights), y=x, transpose_y=True),
            mb.linear(x=x, weight=weights, bias=np.float32([1, -1])),
            mb.matmul(x=x, y=np.float32([[0, 0], [0.5, -1.5]])),
            mb.exp2(x=n),
        ]

    x, n, whole = ints([2**27 + 1, 3], [-5, 2**24 + 1]), ints(0, 5, 30), np.int32(weights)
    truncated = np.int32(x @ np.float64([[0, 0], [0.5, -1.5]]))
    check(build, [x @ whole, whole @ x.T, x @ whole.T + ints(1, -1), truncated, 1 << n], x=x, n=n)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_bias_is_added_before_the_one_rounding(check, rank):
    """The sums are 2049 and 120000, which f16 rounds to 2048 and to infinity."""
    weights, bias = np.float16([[1024, 1025], [60000, 60000]]), np.float16([-2048, -60000])
    cells = (1,) * rank

    def build(x, row):
        return [
            mb.linear(x=row, weight=weights, bias=bias),
            mb.conv(x=x, weight=weights.reshape(2, 2, *cells), bias=bias),
            mb.conv_transpose(x=x, weight=weights.T.reshape(2, 2, *cells), bias=bias),
        ]

    x, want = np.ones((1, 2, *cells), np.float16), np.float16([1, 60000])
    check(build, [want, *[want.reshape(x.shape)] * 2], x=x, row=x.ravel())


def test_weights_with_a_bias_reach_the_kernels_in_f16(save, mps_convert, mps_opt, tmp_path):
    def build(line, image):
        def draw(*shape):
            return {"weight": normal(32, 32, *shape, dtype=np.float16), "bias": line_bias}

        return [
            mb.linear(x=line, **draw()),
            mb.conv(x=line, **draw(3)),
            mb.conv(x=image, **draw(3, 3)),
            mb.conv_transpose(x=line, **draw(3)),
        ]

    line, image = normal(1, 32, 32, dtype=np.float16), normal(1, 32, 8, 8, dtype=np.float16)
    line_bias = line[0, 0]
    mps_convert(save(build, {"line": line, "image": image}), "-o", tmp_path / "m.mlir")
    text = mps_opt(tmp_path / "m.mlir", "--mps-graph-pipeline", "--mps-conversion-pipeline").stdout
    calls = [row for row in text.splitlines() if "sched.primitive_call" in row]
    assert len(calls) == 4
    assert all("xf16>" in call for call in calls)


@pytest.mark.parametrize("flexible", [(), ("x",)])
def test_scalars_are_joined_into_a_vector(check, flexible):
    def build(x):
        rows, columns = (mb.gather(x=mb.shape(x=x), indices=axis) for axis in (0, 1))
        total = mb.reduce_sum(x=x)
        return [
            mb.reshape(x=x, shape=mb.concat(values=[columns, -1, rows], axis=0)),
            mb.concat(values=[total, 0.5], axis=-1),
            mb.concat(values=[total], axis=0),
            mb.concat(values=[rows, columns], axis=0, interleave=True),
        ]

    x = np.arange(6, dtype=np.float32).reshape(2, 3)
    want = [x.reshape(3, 1, 2), np.float32([15, 0.5]), np.float32([15]), ints(2, 3)]
    check(build, want, flexible, x=x)


def test_interleaved_integers_are_not_folded_as_if_joined(check):
    def build(x):
        mixed = mb.concat(values=[mb.shape(x=x), ints(5, 1)], axis=0, interleave=True)
        return mb.slice_by_index(x=mixed, begin=[2], end=[4]), mb.gather(x=mixed, indices=[1])

    check(build, [ints(3, 1), ints(5)], ("x",), x=normal(2, 3))


@pytest.mark.parametrize("flexible", [(), ("x",)])
def test_slices_with_bounds_given_at_run_time(save, flexible):
    def build(x, begin, end):
        bounds, whole = {"x": x, "begin": begin, "end": end}, [False, True, True]
        return [
            mb.slice_by_index(**bounds),
            mb.slice_by_index(**bounds, stride=[-1, -2, 1]),
            mb.slice_by_index(**bounds, squeeze_mask=[True, False, False]),
            mb.slice_by_index(**bounds, stride=[-1, 1, 1], squeeze_mask=[True, False, False]),
            mb.slice_by_index(
                **bounds, begin_mask=whole, end_mask=whole, squeeze_mask=[True, False, False]
            ),
            mb.slice_by_index(**bounds, begin_mask=whole, squeeze_mask=[True, True, True]),
        ]

    x = normal(4, 5, 1)
    path = save(build, {"x": x, "begin": ints(0, 0, 0), "end": ints(0, 0, 0)}, flexible)
    for begin, end in [((1, -9, -7), (3, 4, 1)), ((-1, 9, 0), (-9, 1, 8))]:
        a, b, c = map(slice, begin, end)
        backwards = x[a.start : a.stop : -1, b.start : b.stop : -2, c]
        row = x[a.start]
        want = [x[a, b, c], backwards, row[b, c], row[b, c], row, np.asarray(row[0, 0])]
        inputs = {"x": x, "begin": ints(*begin), "end": ints(*end)}
        check_package(path, inputs, want, assert_identical)


def test_an_index_given_at_run_time_needs_no_compiler(save, mps_compile, tmp_path):
    def build(x, begin):
        masks = {"begin_mask": [False, True], "end_mask": [False, True]}
        return mb.slice_by_index(x=x, begin=begin, end=begin, squeeze_mask=[True, False], **masks)

    x = normal(4, 5)
    path = save(build, {"x": x, "begin": ints(0, 0)}, ("x",))
    mps_compile(path, "-o", tmp_path / "m.so", "--shape", "x=4x5")
    results = run_model(tmp_path / "m.so", {"x": x, "begin": ints(-2, 0)}, tmp_path)
    assert_identical(results["y0"], x[-2])


@pytest.mark.parametrize(
    ("begin", "end", "stride"), [(-30, 2, 1), (-2, 30, 1), (30, 2, -1), (-1, -4, -2), (-7, 4, 3)]
)
def test_slice_update_has_the_bounds_of_numpy(check, begin, end, stride):
    def build(x, new, b, e):
        return mb.slice_update(x=x, update=new, begin=b, end=e, stride=[stride])

    x, new = normal(5), np.float32([7, 8])
    want = x.copy()
    want[begin:end:stride] = new
    check(build, [want], x=x, new=new, b=ints(begin), e=ints(end))


def test_empty_lists_of_axes_mean_none(check):
    def build(x):
        ops = (mb.reverse, mb.squeeze, mb.expand_dims, mb.reduce_sum, mb.reduce_max, mb.reduce_mean)
        return [*(op(x=x, axes=ints()) for op in ops), mb.reverse(x=x)]

    x = normal(2, 1, 3)
    check(build, [*[x] * 6, np.flip(x)], x=x)


def test_squeeze_keeps_an_axis_that_is_declared_flexible(check):
    """coremltools does not see that these extents are 1, and writes the later ops accordingly."""

    def build(x):
        row = mb.reshape(x=x, shape=mb.abs(x=mb.minimum(x=mb.shape(x=x), y=1)))
        ones = mb.fill(shape=mb.concat(values=[[1], mb.shape(x=x)], axis=0), value=1.0)
        return mb.squeeze(x=row), mb.squeeze(x=x, axes=[0]), mb.squeeze(x=ones)

    x = normal(1, 1)
    check(build, [x, x, np.ones_like(x)], ("x",), x=x)


def test_zero_in_a_shape_copies_a_flexible_extent(check):
    x = normal(2, 3, 4)
    check(lambda x: mb.abs(x=mb.reshape(x=x, shape=[-1, 0])), [abs(x).reshape(6, 4)], ("x",), x=x)


def test_shapes_of_any_length(save):
    def build(x, shape):
        filled = mb.fill(shape=shape, value=2.0)
        return filled, mb.reshape(x=x, shape=shape), mb.relu(x=filled)

    x = normal(12)
    path = save(build, {"x": x, "shape": ints(12)}, ("shape",))
    for shape in [(12,), (2, 3, 1, 2)]:
        twos = np.full(shape, 2, np.float32)
        check_package(path, {"x": x, "shape": ints(*shape)}, [twos, x.reshape(shape), twos])


@pytest.mark.parametrize(("own", "other"), [(np.float32, np.float16), (np.float16, np.float32)])
def test_attention_mask_has_a_type_of_its_own(check, own, other):
    def build(q, mask):
        return mb.scaled_dot_product_attention(query=q, key=q, value=q, attn_mask=mask)

    # In f16 a row of -1e5 would be a row of infinities.
    lowest = -1e5 if other == np.float32 else 0
    q, mask = normal(2, 3, 16, dtype=own), np.round(normal(3, 3, dtype=other)) + other(lowest)
    wide = np.float64(q)
    want = softmax(wide @ wide.mT / 4 + mask, -1) @ wide
    atol = 1e-2 if lowest else 1e-5

    def compare(got, want):
        np.testing.assert_allclose(got, want, atol=atol, strict=True)

    check(build, [want.astype(own)], compare=compare, q=q, mask=mask)


def test_top_k_of_minus_one_takes_all(save):
    def change(spec, ops):
        (block,) = spec.mlProgram.functions["main"].block_specializations.values()
        name = ops["topk"].inputs["k"].arguments[0].name
        (constant,) = (op for op in block.operations if op.outputs[0].name == name)
        constant.attributes["val"].immediateValue.tensor.ints.values[0] = -1

    x = normal(2, 5)
    path = save(lambda x: mb.topk(x=x, k=5), {"x": x})
    edit(path, change)
    check_package(path, {"x": x}, [-np.sort(-x), np.int32(np.argsort(-x))], assert_identical)


@pytest.mark.parametrize("trips", [0, 3])
def test_loop_carries_extents_that_stay_and_extents_that_grow(check, trips):
    weights = normal(4, 4)

    def build(x, limit):
        def goes_on(count, *_):
            return mb.less(x=count, y=mb.squeeze(x=limit))

        def step(count, state, history):
            state = mb.sigmoid(x=mb.linear(x=mb.squeeze(x=state), weight=weights))
            state = mb.expand_dims(x=state, axes=[0])
            return mb.add(x=count, y=1), state, mb.concat(values=[history, state], axis=0)

        return mb.while_loop(_cond=goes_on, _body=step, loop_vars=(0, x, x))[1:]

    states = [normal(1, 4)]
    for _ in range(trips):
        states.append(expit(states[-1] @ weights.T))
    check(build, [states[-1], np.vstack(states)], (), assert_close, x=states[0], limit=ints(trips))
