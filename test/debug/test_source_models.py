"""Faults that are planted in PyTorch models must lead back to the layers that have them."""

import copy
import re

import numpy as np
import pytest
import torch

import mps_cpu
from networks import adapt
from support.coreml_cases import ct, make_program, mb, normal
from support.coreml_networks import convert_function
from support.debugging import debug
from support.tools import run_tool

pytestmark = pytest.mark.filterwarnings("ignore")


def convert(module, inputs, precision=ct.precision.FLOAT16, **options):
    traced = torch.jit.trace(module, [torch.tensor(x) for x in inputs.values()])
    ports = [ct.TensorType(name, x.shape, x.dtype.type) for name, x in inputs.items()]
    return ct.convert(
        traced, inputs=ports, outputs=[ct.TensorType("y")], compute_precision=precision, **options
    )


def mend(module, inputs, folder):
    """Does as a user would with the printed advice. Gives the first report and our new result."""
    np.savez(given := folder / "in.npz", **inputs)
    convert(module, inputs).save(path := str(folder / "m.mlpackage"))
    text = run_tool("mps-debug", "audit", path, "--inputs", given, status=1).stdout
    precision = eval(re.search("compute_precision=(.*)", text)[1])
    (mended := convert(module, inputs, precision)).save(path)
    assert "fault" not in run_tool("mps-debug", "audit", path, "--inputs", given).stdout
    assert "linear_0_cast_fp16" in str(mended._mil_program) or "linear" not in str(
        mended._mil_program
    )
    return text, mps_cpu.load(path)(**inputs)["y"]


@pytest.mark.parametrize("size", [1e-4, 2e-5])
def test_a_norm_of_tiny_values(tmp_path, size):
    """At the second size, wide precision is as wrong as f16, since their epsilon is the same."""
    module = adapt(
        torch.nn.Identity(), lambda x: x * torch.rsqrt((x * x).mean(-1, keepdim=True) + 1e-12)
    )
    x = normal(4, 64) * np.float32(size)
    text, result = mend(module, {"x": x}, tmp_path)
    assert "fault: underflow" in text
    mps_cpu.assert_close(result, module(torch.tensor(x)), min_psnr=50)


def make_tiny_t5():
    from transformers import T5Config, T5EncoderModel

    torch.manual_seed(0)
    model = T5EncoderModel(T5Config(20000, d_model=32, d_kv=8, d_ff=64, num_layers=2, num_heads=4))
    # As large as the pretrained model's.
    model.shared.weight.data *= 200
    for parameter in model.parameters():
        parameter.data *= torch.empty_like(parameter).uniform_(0.9, 1.1)
    return model


def load_t5():
    from transformers import T5EncoderModel

    return T5EncoderModel.from_pretrained("google-t5/t5-small")


@pytest.mark.parametrize(
    "load", [make_tiny_t5, pytest.param(load_t5, marks=pytest.mark.full_suite)]
)
def test_t5_is_mended_by_the_printed_selector(tmp_path, load):
    model = load().eval()
    module = adapt(model, lambda ids, mask: model(ids, mask).last_hidden_state)
    ids = np.int32([[13959, 1566, 12, 2968, 10, 37, 629, 19, 1627, 5, 1, 0, 0, 0, 0, 0]])
    inputs = {"ids": ids, "mask": np.int32(ids != 0)}
    text, result = mend(module, inputs, tmp_path)
    assert "0 times a constant that is -inf" in text
    assert re.search(r"overflow at \w+ \(pow\)", text)
    with torch.no_grad():
        mps_cpu.assert_close(result, module(*map(torch.tensor, inputs.values())), atol=5e-3, rtol=0)


def test_layers_that_coremltools_numbers_anew_are_not_confused():
    model, optimize = make_tiny_t5().eval(), ct.optimize.coreml
    module, inputs = (
        adapt(model, lambda ids: model(ids).last_hidden_state),
        {"ids": np.int32([[5, 6, 7, 8]])},
    )
    first = convert(module, inputs, ct.precision.FLOAT32)
    config = optimize.OptimizationConfig(optimize.OpLinearQuantizerConfig(weight_threshold=500))
    second = optimize.linear_quantize_weights(first, config)
    layers = mps_cpu.debug.compare(first, second, inputs).layers
    assert {layer.source_op for layer in layers if layer.added_error > 1e-5} == {"gather", "linear"}


def test_the_selector_from_python():
    module, inputs = (
        adapt(torch.nn.Identity(), lambda x: (x * x).sqrt() + 1),
        {"x": np.float32([300, 1])},
    )
    report = mps_cpu.debug.audit(convert(module, inputs), [{"x": [1, 2]}, inputs])
    assert not report
    assert [(one.kind, one.source_op, one.case) for one in report.findings] == [
        ("overflow", "mul", "1")
    ]
    mended = convert(module, inputs, ct.transform.FP16ComputePrecision(report.op_selector))
    assert mps_cpu.debug.audit(mended, inputs)


@pytest.mark.parametrize(
    ("build", "calm", "risky", "words"),
    [
        (lambda x: mb.round(x=x), [1.4, 2], [2.5, 1], "rounds a half"),
        (lambda x: mb.mod(x=x, y=3.0), [4, -3], [4, -4], "differ in sign"),
    ],
)
def test_ops_that_devices_differ_on(build, calm, risky, words):
    model = ct.convert(
        make_program(build, {"x": np.float32(calm)}), minimum_deployment_target=ct.target.iOS18
    )
    assert not mps_cpu.debug.audit(model, {"x": calm}).findings
    assert words in mps_cpu.debug.audit(model, {"x": risky}).findings[0].cause


def test_an_average_in_ceil_mode():
    model = convert_function(
        torch.nn.AvgPool2d(2, 3, ceil_mode=True), [ct.TensorType("x", (1, 1, 7, 7))]
    )
    assert "whole window" in mps_cpu.debug.audit(model).findings[0].cause


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        nn = torch.nn
        self.stem = nn.Sequential(nn.Conv1d(2, 2, 1), nn.BatchNorm1d(2), nn.ReLU(inplace=True))
        self.stem[1].running_var.fill_(9)
        self.blocks = nn.ModuleList(nn.Linear(64, 64) for _ in range(3))

    def forward(self, x):
        x = self.stem(x)
        for block in self.blocks:
            x = x + block(x).tanh()
        return x


NET, INPUTS = Net().eval(), {"x": normal(3, 2, 64)}


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    """The model in f32, and in f16 with the middle block in 3 bits."""
    folder, optimize = tmp_path_factory.mktemp("forms"), ct.optimize.coreml
    target = {"minimum_deployment_target": ct.target.iOS18}
    config = optimize.OptimizationConfig(
        op_name_configs={"blocks_1_weight_to_fp16": optimize.OpPalettizerConfig("uniform", 3)}
    )
    convert(NET, INPUTS, ct.precision.FLOAT32, **target).save(f"{folder}/a.mlpackage")
    optimize.palettize_weights(convert(NET, INPUTS, **target), config).save(f"{folder}/b.mlpackage")
    np.savez(folder / "in.npz", **INPUTS)
    return folder / "a.mlpackage", folder / "b.mlpackage", folder / "in.npz"


def test_compare_names_the_layer_that_compression_hurt(forms):
    first, second, inputs = forms
    report = debug("compare", first, second, "--inputs", inputs)
    worst, last = report["worst"], report["layers"][-1]
    assert (worst["name"], worst["module"]) == ("linear_1_cast_fp16", "blocks_1")
    # The later layers inherit the error, and add none.
    assert sorted(layer["added_error"] for layer in report["layers"])[-2] < 1e-3 < last["error"]
    want, got = (np.float64(mps_cpu.load(path)(**INPUTS)["y"]).ravel() for path in (first, second))
    psnr = 10 * np.log10(abs(want).max() ** 2 / np.mean((got - want) ** 2))
    assert last["psnr_db"] == pytest.approx(psnr, abs=0.05)
    assert last["cosine"] == pytest.approx(
        got @ want / np.linalg.norm(got) / np.linalg.norm(want), abs=1e-5
    )
    assert mps_cpu.debug.compare(first, first, inputs).worst is None


def test_compare_with_the_module(forms):
    layers = mps_cpu.debug.compare(NET, forms[1], INPUTS)
    assert [layer.module for layer in layers.layers][-3:] == ["blocks.0", "blocks.1", "blocks.2"]
    assert layers.worst.module == "blocks.1"
    assert layers.layers[-1].added_error < 1e-3 < layers.layers[-1].error


def test_compare_with_a_bare_sequential():
    module = torch.nn.Sequential(*NET.blocks).eval()
    layers = mps_cpu.debug.compare(module, convert(module, INPUTS), INPUTS).layers
    assert [layer.module for layer in layers] == ["0", "1", "2"]


def test_onnx_against_its_module_and_its_twin(tmp_path):
    changed = copy.deepcopy(NET)
    changed.blocks[1].bias.data += 0.1
    for name, module in {"a": NET, "b": changed}.items():
        torch.onnx.export(
            module, (torch.tensor(INPUTS["x"]),), tmp_path / f"{name}.onnx", input_names=["x"]
        )
    for first in (NET, tmp_path / "a.onnx"):
        layers = mps_cpu.debug.compare(first, tmp_path / "b.onnx", INPUTS).layers
        assert len(layers) >= 6
        assert [layer.module for layer in layers if layer.added_error > 1e-5] == ["blocks.1"]


def test_every_option_takes_the_models_own_names(forms, tmp_path):
    _, model, inputs = forms
    with torch.no_grad():
        want = NET.blocks[0](NET.stem(torch.tensor(INPUTS["x"])))
    for name in ("linear_0_cast_fp16", "linear_0", "blocks.0"):
        values = mps_cpu.debug.trace(model, inputs, ops=name)
        mps_cpu.assert_close(values["linear_0_cast_fp16"], want, min_psnr=60)
    np.savez(captured := tmp_path / "device.npz", linear_0_cast_fp16=want + 1)
    run = ["blame", model, "--inputs", inputs, "--against", captured]
    assert debug(*run, status=1)["first_bad"]["name"] == "linear_0_cast_fp16"
    debug(*run, "--atol=linear_0=1.1")
    files = debug(
        "extract", model, "--inputs", inputs, "--ops=linear_0", "-o", tmp_path / "a.mlir"
    )["files"]
    mps_cpu.assert_close(
        mps_cpu.load(files["model"])(**np.load(files["inputs"])), want, min_psnr=60
    )


def test_inspection_gives_the_size_of_compressed_weights(forms):
    size = run_tool("mps-run", forms[1], "--inspect").stdout
    assert f" {2 * 64 * 64 * 2 + 64 * 64 * 3 // 8} bytes in 3 tensors" in size
