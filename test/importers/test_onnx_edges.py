"""Edges of ONNX's specification, and what exporters write beyond it, against ONNX Runtime."""

import numpy as np
import pytest
import torch

from support.onnx_cases import check_model, normal, parse, save_model

f32 = np.float32


@pytest.fixture
def check(tmp_path):
    return lambda model, **inputs: check_model(model, inputs, tmp_path)


@pytest.mark.parametrize("extent", ["3", "N"])
def test_a_backward_slice_clamps_its_start(check, extent):
    starts = (-10, -4, -3, -1, 1, 9)
    nodes = "\n".join(f"y{i} = Slice(x, s{i}, end, axis, step)" for i in range(len(starts)))
    ports = ", ".join(f"float[] y{i}" for i in range(len(starts)))
    text = f"""g (float[2, {extent}] x, int64[1] given) => ({ports}, float[] z) {{
        {nodes}\n z = Slice(x, given, end, axis, step) }}"""
    bounds = {f"s{i}": [start] for i, start in enumerate(starts)}
    check(
        parse(text, end=[-20], axis=[1], step=[-1], **bounds), x=normal(2, 3), given=np.array([-7])
    )


def test_clip_and_its_relatives_at_nan_and_infinity(check):
    text = """g (float[4] x) => (float[] a, float[] b, float[] c, float[] d, float[] e) {
        a = Clip(x, zero)\n b = Clip(x, , six)\n c = Clip(x, zero, six)\n d = Clip(x, six, zero)
        e = HardSwish(x) }"""
    check(parse(text, zero=f32(0), six=f32(6)), x=f32([np.inf, -np.inf, np.nan, 1]))


@pytest.mark.parametrize("shape", ["1,1,7,8", "N,C,H,W"])
@pytest.mark.parametrize("pads", [[0, 0, 0, 0], [1, 0, 1, 1]])
def test_an_average_does_not_count_what_ceil_mode_adds(check, shape, pads):
    text = f"""g (float[{shape}] x) => (float[] y) {{ y = AveragePool <kernel_shape = [2, 3],
        strides = [3, 2], pads = {pads}, ceil_mode = 1, count_include_pad = 1> (x) }}"""
    check(parse(text), x=normal(1, 1, 7, 8))


@pytest.mark.parametrize("extent", ["4", "N"])
def test_a_split_may_end_in_an_empty_piece(check, extent):
    text = f"""g (float[{extent}] x) => (float[] a, float[] b, float[] c) {{
        a, b, c = Split <num_outputs = 3> (x) }}"""
    check(parse(text), x=normal(4))


@pytest.mark.parametrize("declared", [("2,1", "3,4"), ("I,J", "K,L")])
def test_einsum_broadcasts_a_summed_axis(check, declared):
    text = """g (float[{}] a, float[{}] b) => (float[] y, float[] z) {{
        y = Einsum <equation = "ij,jk->ik"> (a, b)
        z = Einsum <equation = "jk,ij->k"> (b, a) }}"""
    check(parse(text.format(*declared)), a=normal(2, 1), b=normal(3, 4))


def test_outputs_that_repeat_or_are_inputs_or_weights(check):
    text = "g (float[2] x) => (float[2] y, float[2] y, float[2] x, float[2] w) { y = Neg(x) }"
    check(parse(text, w=normal(2) + 1), x=normal(2))


def test_nodes_in_any_order(check):
    text = """g (float[2] x, bool c) => (float[2] y) {
        y = Add(chosen, a)
        chosen = If(c) <then_branch = t () => (float[2] p) { q = Exp(b)\n p = Neg(q) },
                        else_branch = e () => (float[2] r) { r = Abs(x) }>
        b = Mul(a, a)
        a = Relu(x) }"""
    check(parse(text), x=f32([1, -1]), c=np.array(True))


def test_a_cycle_is_invalid(mps_run, tmp_path):
    model = parse("g (float[2] x) => (float[2] y) { y = Add(a, x)\n a = Neg(y) }")
    assert "used before it is defined" in mps_run(save_model(model, tmp_path), status=2).stderr


def test_an_empty_string_is_the_default(check):
    text = 'g (float[1,1,5] x) => (float[] y) { y = Conv <auto_pad = "", pads = [1, 0]> (x, w) }'
    check(parse(text, w=normal(2, 1, 2)), x=normal(1, 1, 5))


@pytest.mark.parametrize(
    ("opset", "options", "shape", "parameter"),
    [(7, "<spatial = 0>", (2, 3, 4), (3, 4)), (15, "", (5,), (1,))],
)
def test_rare_forms_of_batch_normalization(check, opset, options, shape, parameter):
    text = f"""g (float{list(shape)} x) => (float[] y) {{
        y = BatchNormalization {options} (x, a, v, a, v) }}"""
    check(parse(text, opset, a=normal(*parameter), v=np.exp(normal(*parameter))), x=normal(*shape))


@pytest.mark.parametrize(
    ("op", "gates", "options"),
    [
        ("LSTM", 4, 'activations = ["HardSigmoid", "Tanh", "Tanh", "HardSigmoid", "Relu", "Tanh"]'),
        ("GRU", 3, 'activations = ["HardSigmoid", "Tanh", "Sigmoid", "HardSigmoid"]'),
        (
            "GRU",
            3,
            'activations = ["HardSigmoid", "Tanh", "Sigmoid", "HardSigmoid"], '
            "linear_before_reset = 1",
        ),
    ],
)
@pytest.mark.parametrize("bias", [", b", ""])
def test_recurrent_layers_with_a_hard_sigmoid(check, op, gates, options, bias):
    text = f"""g (float[5, 2, 3] x) => (float[] y) {{
        y = {op} <hidden_size = 4, direction = "bidirectional", {options},
            activation_alpha = [0.2, 0.166], activation_beta = [0.5, 0.4]> (x, w, r{bias}) }}"""
    weights = {"w": (2, gates * 4, 3), "r": (2, gates * 4, 4), "b": (2, gates * 8)}
    check(
        parse(text, **{name: normal(*shape) for name, shape in weights.items()}), x=normal(5, 2, 3)
    )


@pytest.mark.filterwarnings("ignore")
def test_stft_as_pytorch_exports_it(check, tmp_path):
    class Spectrum(torch.nn.Module):
        def forward(self, x):
            return torch.stft(x, 32, 8, window=torch.hann_window(32), return_complex=False)

    x, path = normal(2, 100), tmp_path / "stft.onnx"
    axes = {"x": {0: "batch", 1: "length"}}
    torch.onnx.export(Spectrum(), torch.tensor(x), path, input_names=["x"], dynamic_axes=axes)
    check(path, x=x)


LOOP = """g (int64 n, float[4, 3] x) => (float[] last, float[] all) {{
    last, all = Loop(n, {}, x) <body = b (int64 i, bool c, float[4, 3] v)
        => (bool more, float[4, 3] next, float[4, 3] each) {{
        next = Add(v, v)
        each = Neg(v)
        more = Less(i, two)
    }}> }}"""


@pytest.mark.parametrize("condition", ["yes", ""])
@pytest.mark.parametrize("trips", [0, 9])
def test_a_loop_of_no_trips_or_with_a_break(check, condition, trips):
    check(parse(LOOP.format(condition), yes=True, two=2), n=np.array(trips), x=normal(4, 3))


def test_carried_values_keep_the_extents_that_do_not_change(check):
    """Reshape needs the length of its shape, and GatherND the last extent of its indices."""
    text = """g (int64 n, float[1, 6] x) => (float[] grown, int64[] shape, int64[] places) {
        grown, shape, places = Loop(n, , x, s, p) <body = b
            (int64 i, bool c, float[] v, int64[] size, int64[] at)
            => (bool more, float[] next, int64[] same, int64[] moved) {
            more = Identity(c)
            same = Identity(size)
            moved = Neg(at)
            folded = Reshape(v, size)
            turned = Transpose <perm = [0, 2, 1]> (folded)
            cell = GatherND(turned, at)
            row = Mul(x, cell)
            next = Concat <axis = 0> (v, row)
        }> }"""
    check(parse(text, s=[-1, 2, 3], p=[[0, 1, 1]]), n=np.array(3), x=normal(1, 6))


def test_a_carried_value_may_change_its_rank(check):
    text = """g (int64 n, float[2] x) => (float[] y) {
        y = Loop(n, , x) <body = b (int64 i, bool c, float[] v) => (bool more, float[] next) {
            more = Identity(c)
            next = Unsqueeze(v, zero)
        }> }"""
    check(parse(text, zero=[0]), n=np.array(3), x=normal(2))


@pytest.mark.parametrize("engine", ["jit", "reference"])
@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (f"g (float{[1] * 65} x) => (float[] y) {{ y = Relu(x) }}", "limit is 64"),
        (
            "g () => (int64[] y) { r = Range(zero, huge, one)\n y = ReduceMax(r) }",
            "limit is 2147483647",
        ),
    ],
)
def test_limits_are_named(mps_run, tmp_path, engine, text, limit):
    path = save_model(parse(text, w=normal(1, 1, 1), zero=0, one=1, huge=2**32), tmp_path)
    assert limit in mps_run(path, "--engine", engine, status=3).stderr


@pytest.mark.parametrize(("steps", "options"), [(65537, []), ("T", ["--shape=x=65537x1x1"])])
def test_only_an_unrolled_layer_has_a_limit_of_steps(mps_run, tmp_path, steps, options):
    text = f"g (float[{steps},1,1] x) => (float[] y) {{ y = RNN(x, w, w) }}"
    path = save_model(parse(text, w=normal(1, 1, 1)), tmp_path)
    refusal = mps_run(path, "--engine", "reference", *options, status=3).stderr
    assert "the limit of an unrolled layer is 65536" in refusal
    mps_run(path, *options)


def test_a_symmetric_resize_reads_the_middle_cell_at_the_middle(check):
    text = """g (float[1, 5] x) => (float[] y) { y = Resize <nearest_mode = "floor",
        coordinate_transformation_mode = "half_pixel_symmetric"> (x, , scales) }"""
    check(parse(text, scales=f32([1, 0.7])), x=normal(1, 5))


def test_a_length_given_at_run_time_leaves_the_other_extents_known(check):
    text = "g (float[2, 9, 1] x, int64 n) => (float[] y) { y = DFT(x, n) }"
    check(parse(text), x=normal(2, 9, 1), n=np.array(4))


def test_broadcasting_of_the_first_opsets(tmp_path):
    """ONNX Runtime no longer has these, so the values follow the specification's examples."""
    text = """g (float[2, 3, 4] x) => (float[] y, float[] z) {
        y = Add <broadcast = 1, axis = 1> (x, middle)
        z = Mul <broadcast = 1> (x, last) }"""
    x, middle, last = normal(2, 3, 4), normal(3), normal(4)
    want = {"y": x + middle[:, None], "z": x * last}
    check_model(parse(text, 6, middle=middle, last=last), {"x": x}, tmp_path, want)


def test_another_form_of_the_first_opsets_is_unsupported(mps_run, tmp_path):
    model = parse('g (float[2] x) => (int32[2] y) { y = Cast <to = "INT32"> (x) }', 1)
    assert "opset 1" in mps_run(save_model(model, tmp_path), status=3).stderr


def test_a_subgraph_may_list_its_weights_as_inputs(check):
    text = """g (bool c) => (float[2] y) {
        y = If(c) <then_branch = t (float[2] w = {1, 2}) => (float[2] a) { a = Neg(w) },
                   else_branch = e () => (float[2] b) { b = Constant <value_floats = [0., 0.]> () }>
    }"""
    model = parse(text, 13)
    model.ir_version = 3
    check(model, c=np.array(True))
