"""Small ONNX models against ONNX Runtime, and files that must be turned away."""

import numpy as np
import onnx
import pytest

from support.onnx_cases import assert_close, check_model, normal, parse, run_model, save_model


@pytest.fixture
def check(tmp_path):
    return lambda model, **inputs: check_model(model, inputs, tmp_path)


@pytest.fixture
def explain(mps_run, tmp_path):
    """What mps-run says of a model, on exiting with the given status."""
    return lambda model, status: mps_run(save_model(model, tmp_path), status=status).stderr


def make_dense_layer():
    text = "g (float[N, 20] x) => (float[N, 30] y) { [dense] y = Gemm(x, w, b) }"
    return parse(text, w=normal(20, 30), b=normal(30))


def save_with_external_data(folder):
    path = folder / "external.onnx"
    onnx.save(
        make_dense_layer(), path, save_as_external_data=True, location="data", size_threshold=0
    )
    return path


@pytest.mark.parametrize("shape", [(1, 3, 8, 8), (2, 3, 13, 10)])
def test_u_net_of_any_size(check, shape):
    text = """g (float[N, 3, H, W] x) => (float[N, 6, A, B] y, float[N, 8] features) {
        c = Conv <pads = [1, 1, 1, 1]> (x, w, bias)
        n = BatchNormalization(c, bias, bias, bias, variance)
        r = Relu(n)
        p = MaxPool <kernel_shape = [3, 3], strides = [2, 2], ceil_mode = 1> (r)
        scales = Constant <value_floats = [1.0, 1.0, 2.0, 2.0]> ()
        resized = Resize <mode = "linear"> (p, , scales)
        up = ConvTranspose <strides = [2, 2], pads = [1, 0, 1, 1], output_padding = [1, 0]> (p, w)
        down = Conv <auto_pad = "SAME_LOWER"> (resized, mix)
        y = Concat <axis = 1> (up, down)
        mean = GlobalAveragePool(r)
        features = Flatten(mean)
    }"""
    weights = {"w": normal(8, 3, 3, 3), "mix": normal(3, 8, 2, 2), "bias": normal(8)}
    check(parse(text, variance=np.exp(normal(8)), **weights), x=normal(*shape))


@pytest.mark.parametrize(
    ("op", "gates"), [("LSTM <", 4), ("GRU <linear_before_reset = 1,", 3), ("RNN <", 1)]
)
def test_bidirectional_layer_with_lengths(check, op, gates):
    text = f"""g (float[T, N, 5] x, int32[N] lengths, float[2, N, 6] h)
        => (float[T, 2, N, 6] y, float[2, N, 6] last) {{
        y, last = {op} hidden_size = 6, direction = "bidirectional"> (x, w, r, b, lengths, h)
    }}"""
    model = parse(
        text, w=normal(2, gates * 6, 5), r=normal(2, gates * 6, 6), b=normal(2, gates * 12)
    )
    check(model, x=normal(4, 3, 5), lengths=np.array([4, 1, 3], np.int32), h=normal(2, 3, 6))


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("bhqd,bhkd->bhqk", [(2, 3, 4, 5), (2, 3, 6, 5)]),
        ("...ij,...jk", [(2, 1, 3, 4), (1, 5, 4, 2)]),
        ("ij,jk,kl->li", [(2, 3), (3, 4), (4, 5)]),
        ("bii,j->jb", [(2, 3, 3), (4,)]),
        ("ji", [(2, 3)]),
    ],
)
def test_einsum(equation, shapes, tmp_path):
    inputs = {f"x{i}": normal(*shape) for i, shape in enumerate(shapes)}
    ports = ", ".join(f"float{list(array.shape)} {name}" for name, array in inputs.items())
    node = f'y = Einsum <equation = "{equation}"> ({",".join(inputs)})'
    text = f"g ({ports}) => (float[] y) {{ {node} }}"
    got = run_model(save_model(parse(text), tmp_path), inputs, tmp_path)["y"]
    assert_close(got, np.einsum(equation, *inputs.values()))


def test_functions_take_attributes_and_defaults(check):
    text = """g (float[N] x) => (float[N] y) {
        a = local.leak <slope = 0.5> (x)
        y = local.leak(a)
    }
    <domain: "local", opset_import: ["": 21]>
    leak <slope: float = 0.25> (x) => (y) { y = LeakyRelu <alpha: float = @slope> (x) }"""
    check(parse(text), x=normal(9))


@pytest.mark.parametrize("limit", [3, 50])
def test_loop_with_a_branch_and_a_growing_value(check, limit):
    text = """g (int64 limit, float[N] x) => (float[M] grown, float[T] sums) {
        start = Constant <value = bool {1}> ()
        grown, sums = Loop(limit, start, x) <body = b (int64 i, bool c, float[K] v)
            => (bool more, float[L] next, float sum) {
            sum = ReduceSum <keepdims = 0> (v)
            bound = Constant <value_float = 20.0> ()
            more = Less(sum, bound)
            two = Constant <value_int = 2> ()
            isEarly = Less(i, two)
            next = If(isEarly) <
                then_branch = t () => (float[L] joined) { joined = Concat <axis = 0> (v, x) },
                else_branch = e () => (float[L] doubled) { doubled = Add(v, v) }>
        }>
    }"""
    check(parse(text), limit=np.array(limit), x=np.array([0.5, 0.25], np.float32))


def test_quantize_dequantize_pairs_and_4_bit_weights(check):
    text = """g (float[N, 16] x) => (float[N, 12] y) <float s = {0.05}, uint8 z = {120}> {
        q = QuantizeLinear(x, s, z)
        d = DequantizeLinear(q, s, z)
        w = DequantizeLinear <axis = 0, block_size = 8> (packed, scales)
        y = MatMul(d, w)
    }"""
    int4 = onnx.helper.tensor_dtype_to_np_dtype(onnx.TensorProto.INT4)
    packed = (np.arange(192) % 15 - 7).reshape(16, 12).astype(int4)
    check(parse(text, packed=packed, scales=normal(2, 12)), x=normal(3, 16))


def test_integer_product_is_exact_beyond_f32(tmp_path):
    a, b = np.random.default_rng(0).integers(200, 256, (2, 4, 3001), np.uint8)
    text = "g (uint8[4, 3001] a) => (int32[4, 4] y) { y = MatMulInteger(a, b) }"
    got = run_model(save_model(parse(text, b=b.T), tmp_path), {"a": a}, tmp_path)["y"]
    assert_close(got, a.astype(np.int32) @ b.T.astype(np.int32))


@pytest.mark.parametrize("count", [1, 2, 7, 200])
def test_bool_constants(check, count):
    text = "g (float[N] x) => (float[N] y) { n = Neg(x)\n y = Where(mask, x, n) }"
    check(parse(text, mask=np.arange(count) % 3 == 1), x=normal(count))


def test_external_data(check, tmp_path):
    check(save_with_external_data(tmp_path), x=normal(2, 20))


@pytest.mark.parametrize("key", ["location", "offset"])
def test_external_data_stays_inside_its_folder_and_file(key, mps_run, tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    model = onnx.load(save_with_external_data(folder), load_external_data=False)
    (tmp_path / "data").write_bytes((folder / "data").read_bytes())
    for entry in model.graph.initializer[0].external_data:
        if entry.key == key:
            entry.value = {"location": "../data", "offset": "1000"}[key]
    message = mps_run(save_model(model, folder), status=2).stderr
    assert {"location": "../data", "offset": "too short"}[key] in message


def test_names_are_kept_and_weights_stay_out_of_the_graph(mps_convert, tmp_path):
    mps_convert(save_model(make_dense_layer(), tmp_path), "-o", tmp_path / "m.mlir")
    text = (tmp_path / "m.mlir").read_text()
    for part in ('mps.arg0 = "x"', 'mps.output0 = "y"', 'loc("dense"(', "#mps.buffer_tensor"):
        assert part in text


def test_unsupported_ops_and_types_are_listed_together(explain):
    text = "g (complex64[2, 2] x) => (string y) { d = MaxRoiPool(x)\n y = local.Describe(d) }"
    message = explain(parse(text), 3)
    for part in ("MaxRoiPool", "local.Describe", "complex64", "string"):
        assert part in message


@pytest.mark.parametrize(
    ("nodes", "status", "message"),
    [
        ("y = Relu <novel = 1> (x)", 3, "the attribute 'novel'"),
        ("y, extra = Relu(x)", 3, "output 1"),
        ("y = Add(x)", 2, "input 1 is missing"),
        ("y = Relu(x, x)", 2, "too many inputs"),
        ("y = Relu(z)", 2, "'z' is used before it is defined"),
        ("y = Relu(x)\n y = Relu(x)", 2, "defined twice"),
        ("[product] y = MatMul(x, x)", 2, "MatMul 'product'"),
        ("y = Softmax <axis = 2> (x)", 2, "axis 2"),
        ("y = Softmax <axis = 1.5> (x)", 2, "wrong type"),
        ("y = Conv(x, x)", 2, "wrong rank"),
        ("i = Shape(x)\n y = Add(x, i)", 2, "element type"),
        ("y = Shape(x)", 2, "declared type"),
    ],
)
def test_bad_nodes(explain, nodes, status, message):
    assert message in explain(parse(f"g (float[3, 2] x) => (float[] y) {{ {nodes} }}"), status)


def test_newer_opset(explain):
    assert "opset 99" in explain(parse("g (float x) => (float y) { y = Relu(x) }", opset=99), 3)


def test_recursive_function(explain):
    text = """g (float x) => (float y) { y = local.f(x) }
    <domain: "local", opset_import: ["local": 1]> f (x) => (y) { y = local.f(x) }"""
    assert "nested more than" in explain(parse(text), 3)


def test_truncated_file(mps_run, tmp_path):
    path = save_model(make_dense_layer(), tmp_path)
    path.write_bytes(path.read_bytes()[:200])
    assert "damaged ONNX model" in mps_run(path, status=2).stderr
