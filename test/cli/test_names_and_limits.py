"""What is written or printed reads back, and a limit that is hit is named."""

import subprocess

import numpy as np
import onnx
import onnxruntime
import pytest
import safetensors.numpy

from support.onnx_text import make_text_model
from support.programs import MLP, run
from support.tools import BIN_DIR, run_tool

X = np.float32([2])
# Names of results, and the formats that cannot hold them.
NAMES = [
    (["a/b:0", "é 名\t\n\\\"'", "b.npy", "c.pkl", "../d/", "e\u0301"], []),
    (["__metadata__"], ["safetensors"]),
    (["\x1b[31m"], ["npz"]),
    (["n" * 65531], []),
    (["n" * 65532], ["npz"]),
    (["__MACOSX/a"], ["npz"]),
    (["a", "a.npy"], ["npz"]),
]


def save_multiples(path, names):
    """Gives the results that it has for X."""
    model = make_text_model("g (float[1] x) => () {}")
    for count, name in enumerate(names, 2):
        model.graph.node.append(onnx.helper.make_node("Sum", ["x"] * count, [name]))
        model.graph.output.append(onnx.helper.make_tensor_value_info(name, 1, [1]))
    onnx.save(model, path)
    np.save(path.with_name("x.npy"), X)
    return {name: X * count for count, name in enumerate(names, 2)}


@pytest.mark.parametrize(("names", "refusing"), NAMES, ids=lambda names: repr(names)[:20])
def test_names_read_back_or_are_refused(mps_run, compile_model, tmp_path, names, refusing):
    expected = save_multiples(model := tmp_path / "m.onnx", names)
    program = compile_model(model, "program", "--executable")
    given = "--inputs", tmp_path / "x.npy"
    for command in ([BIN_DIR / "mps-run", model], [program]):
        for suffix, read in (("npz", np.load), ("safetensors", safetensors.numpy.load_file)):
            (output := tmp_path / f"out.{suffix}").unlink(missing_ok=True)
            done = run(*command, *given, "--output", output, status=2 * (suffix in refusing))
            if suffix in refusing:
                assert "cannot hold the name" in done.stderr
                assert not output.exists()
            else:
                assert dict(read(output)) == expected
                mps_run(model, *given, "--expect", output)


def test_a_name_with_a_null_is_never_cut_short(mps_run, mps_compile, tmp_path):
    expected = save_multiples(model := tmp_path / "m.onnx", ["a\0b", "a\0c"])
    given = model, "--inputs", tmp_path / "x.npy", "--output"
    assert "cannot hold" in mps_run(*given, tmp_path / "out.npz", status=2).stderr
    mps_run(*given, output := tmp_path / "out.safetensors")
    assert safetensors.numpy.load_file(output) == expected
    assert "null character" in mps_compile(model, "-o", tmp_path / "m.so", status=3).stderr


def test_numpy_may_write_a_name_with_a_control_character(mps_run, tmp_path):
    np.savez(want := tmp_path / "want.npz", **save_multiples(tmp_path / "m.onnx", ["\x1b[31m"]))
    mps_run(tmp_path / "m.onnx", "--inputs", tmp_path / "x.npy", "--expect", want)


@pytest.mark.parametrize("name", ["my op", "it's $HOME; `x` *", "-op", "~op"])
def test_extract_prints_a_command_for_the_shell(tmp_path, name):
    arguments = "extract", MLP, "--ops", "matmul", "-o", f"{name}.mlirbc"
    command = run_tool("mps-debug", *arguments, cwd=tmp_path).stdout
    subprocess.run(command, shell=True, check=True, cwd=tmp_path, env={"PATH": str(BIN_DIR)})


def encode_length(number):
    return (
        bytes([number])
        if number < 128
        else bytes([number & 127 | 128]) + encode_length(number >> 7)
    )


def wrap(field, payload):
    return bytes([field << 3 | 2]) + encode_length(len(payload)) + payload


@pytest.mark.parametrize("name", ["m.onnx", "m.mlmodel"])
def test_a_model_of_2_gib(mps_run, tmp_path, name):
    with (tmp_path / name).open("wb") as sparse:
        sparse.write(b"\x08\x08")
        sparse.truncate(2**31)
    assert "limit of 2 GiB" in mps_run(tmp_path / name, status=3).stderr


@pytest.mark.parametrize(("depth", "limit"), [(50, None), (61, "60"), (200, "512")])
def test_nested_onnx_graphs(mps_run, tmp_path, depth, limit):
    """Encoded here, since Python's protobuf has a lower limit of its own."""
    make_node = onnx.helper.make_node
    leaf = onnx.parser.parse_graph("b () => (float[1] leaf) {leaf = Add(x, x)}")
    graph = leaf.SerializeToString()
    for level in range(depth):
        attribute = onnx.AttributeProto(name="then_branch", type=onnx.AttributeProto.GRAPH)
        node = make_node("If", ["c"], [f"y{level}"], else_branch=leaf).SerializeToString()
        node += wrap(5, attribute.SerializeToString() + wrap(6, graph))
        output = onnx.helper.make_tensor_value_info(f"y{level}", 1, [1])
        graph = wrap(1, node) + wrap(12, output.SerializeToString())
    start = make_text_model("g (bool c, float[1] x) => () {}").SerializeToString()
    (model := tmp_path / "m.onnx").write_bytes(start + wrap(7, graph))
    given = "--input", "c=i1=1", "--input", "x=1xf32=2", "--engine", "reference"
    done = mps_run(model, *given, status=3 if limit else 0)
    assert (limit or "[4]") in (done.stderr if limit else done.stdout)


def test_a_trace_says_that_it_is_cut(mps_run, tmp_path):
    done = mps_run(MLP, "--benchmark", 200_001, "--trace", trace := tmp_path / "trace.json")
    assert "limit of 200000 steps" in done.stderr
    trace.unlink()


@pytest.mark.parametrize("length", [None, "0"])
def test_external_data_without_a_length(evaluate, tmp_path, length):
    text = "g (float[3] arg0) => (float[3] y) {s = Add(arg0, a) y = Mul(s, b)}"
    model = make_text_model(text)
    for name, offset in (("a", "0"), ("b", "12")):
        tensor = model.graph.initializer.add(name=name, data_type=1, dims=[3], data_location=1)
        for key, value in (("location", "data"), ("offset", offset), ("length", length)):
            if value:
                tensor.external_data.add(key=key, value=value)
    (path := tmp_path / "m.onnx").write_bytes(model.SerializeToString())
    np.arange(8, dtype=np.float32).tofile(tmp_path / "data")
    x = np.ones(3, np.float32)
    (want,) = onnxruntime.InferenceSession(path).run(None, {"arg0": x})
    assert evaluate(path, x)["y"].tolist() == want.tolist() == [3, 8, 15]
