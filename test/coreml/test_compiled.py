"""Compiled models and other files from people's apps, and the text that the former hold."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mps_cpu
from support.cases import stage
from support.coreml_cases import ct, normal
from support.coreml_networks import make_photo

# In the spelling of version 1.3, which ../shared has no file of.
TEXT = """program(1.3)
[buildInfo = dict<string, string>({{"a", "b)"}})]
{
  func main<ios18>(tensor<fp16, [?, 2]> x, state<tensor<fp16, [1, 2]>> total)
      [Flexible = tuple<string, dict<string, tensor<int32, [?]>>>(("Default", {{"x", [1, 2]}}))] {
    tensor<fp16, [2, 2]> w = const()[val = tensor<fp16, [2, 2]>([[0x1p+0, -0x1.8p+1], [0, 2.5]])];
    tensor<fp16, [?, 2]> product = matmul(transpose_y = bool(true), x = x, y = w)[n = bool(true)];
    tensor<fp16, [1, 2]> old = read_state(input = total)[name = string("a \\"b\\"")];
    tensor<fp16, [?, 2]> tensor = concat(axis = int32(0), values = (product, old));
    tensor<fp16, [1, 2]> sum = reduce_sum(axes = tensor<int32, [1]>([0]), keep_dims = bool(true),
                                         x = tensor);
    write_state(data = sum, input = total)[name = string("keep")];
    tensor<fp16, [1, 2]> y = maximum(x = sum, y = fp16(-inf));
  } -> (y);
}
"""


@pytest.fixture
def write(tmp_path):
    def write(text, encoding="utf-8"):
        (folder := tmp_path / "m.mlmodelc").mkdir(exist_ok=True)
        (folder / "model.mil").write_bytes(text.encode(encoding))
        return folder

    return write


@pytest.mark.parametrize(
    ("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\n", "utf-16")]
)
def test_text(write, end, encoding):
    with pytest.warns(UserWarning, match=r"coremldata\.bin"):
        model = ct.models.CompiledMLModel(str(write(TEXT.replace("\n", end), encoding)))
    x, state = np.float32([[1, 2], [3, 4]]), model.make_state()
    want = (x @ np.float32([[1, -3], [0, 2.5]]).T).sum(0, keepdims=True)
    for count in (1, 2):
        assert_array_equal(model.predict({"x": x}, state)["y"], count * want)


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("0x1p+0", "0xzz", 2, "line 6: expected a number, but found '0xzz'"),
        ("int32(0)", "int32(4294967296)", 2, "4294967296 is no int32"),
        (", [0, 2.5]", "", 2, "needs 8"),
        ("} -> (y);\n}", "", 2, "ends too early"),
        ("[0]", "[" * 100_000, 3, "deeper than the limit of 512"),
        ("ios18", "ios99", 3, "ios99"),
        ("program(1.3)", "program(2.0)", 3, "version 2.0"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_text(mps_run, write, old, new, status, message):
    assert message in mps_run(write(TEXT.replace(old, new)), status=status).stderr


def test_a_compiled_network_is_refused(mps_run, tmp_path):
    for name in ("coremldata.bin", "model.espresso.net"):
        (tmp_path / name).write_text("{}")
    assert (
        "compiled Core ML neural network; give the .mlmodel" in mps_run(tmp_path, status=3).stderr
    )


def make_input(port):
    if port.feature.kind in ("RGB", "BGR"):
        return make_photo(port.shape[3], port.shape[2])
    return normal(*port.shape) / 10


@pytest.mark.parametrize(
    "name",
    [
        "pose_cpm.mlmodel",
        "silero_palette4.mlmodelc",
        "silero_unified.mlmodelc",
        "starry_night.mlmodel",
        "waifu2x_up.mlmodel",
    ],
)
def test_files_from_apps_give_what_they_declare(shared_dir, name):
    path = shared_dir / "coreml" / name
    if path.is_dir():
        model = ct.models.CompiledMLModel(str(path))
        (facts,) = json.loads((path / "metadata.json").read_text())
        declared = {port["name"]: json.loads(port["shape"]) for port in facts["outputSchema"]}
    else:
        model, declared = ct.models.MLModel(str(path)), {}
        for port in model.get_spec().description.output:
            image = port.type.imageType
            shape = port.type.multiArrayType.shape or [image.height, image.width, 4]
            # One declares nothing. It doubles an image of 156 cells, less a border of 7.
            declared[port.name] = shape if all(shape) else [1, 1, 3, 284, 284]
    results = model.predict({port.name: make_input(port) for port in mps_cpu.load(path).inputs})
    assert {key: list(np.shape(x)) for key, x in results.items()} == declared
    assert all(np.isfinite(x).all() and np.any(x) for x in results.values())


def test_core_ai_ports_have_their_own_names(shared_dir, mps_run, tmp_path):
    """Their types show that the names are on the right ports."""
    (package,) = shared_dir.glob("apple/*/*mainlm*.aimodelc")
    report = mps_run(stage(package) / package.name, "--inspect", "--json").stdout
    (function,) = json.loads(report)["model"]["functions"]
    ports = {port["alias"]: port for port in function["inputs"] + function["results"]}
    assert ports.keys() == {"keyCache", "valueCache", "pos", "inputs_embeds", "hidden"}
    assert (ports["pos"]["name"], ports["pos"]["type"]) == ("arg2", "tensor<1xsi32>")
    assert [ports[name]["state"] for name in ("keyCache", "inputs_embeds")] == [True, False]


def test_an_alias_stands_for_its_name(write_model, mps_run, tmp_path):
    path = write_model("""
      func.func @main(%x: tensor<2xf16> {mps.feature = {alias = "in"}})
          -> (tensor<2xf16> {mps.feature = {alias = "out"}}) { return %x : tensor<2xf16> }""")
    x, model = np.float16([1, 2]), mps_cpu.load(path)
    assert_allclose([model(arg0=x)["out"], model(**{"in": x})["out0"]], [x, x])
    np.savez(tmp_path / "want.npz", out=x + 1)
    run = [path, "--input", "in=2xf32=1,2", "--expect", tmp_path / "want.npz"]
    assert "out0 (out): 2xf16" in mps_run(*run, status=1).stdout
    assert "converted the input 'arg0' from f32 to f16" in mps_run(*run, "--atol", "out=1").stderr
