"""The models that the benchmark runs, with their inputs and the results to check against."""

import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

import compressed
import jax_networks
import networks
import sequences
import speech
from networks import Array

ROOT = Path(__file__).resolve().parents[1]
SHARED_DIR = ROOT.parent / "shared"
CASES = networks.CACHE.with_name("cases")
# Of the largest magnitude, as in docs/coreml.md.
F16_TOLERANCE = 0.02
# An activation near a boundary may round either way, and each later layer then differs more.
INT8_TOLERANCE = 0.05


@dataclass(frozen=True)
class Workload:
    name: str
    model: Path
    # What the peers run: the model itself, or its f32 twin, if it has one.
    onnx: Path | None
    folder: Path
    # The network of networks.py that it was exported from, for PyTorch.
    network: str | None = None
    # Each call generates this many tokens, from the last step's cache.
    token_count: int = 0
    # Each call runs this many batches of unlike shapes, cut from the inputs.
    batch_count: int = 0
    # Each call speaks this many sentences of unlike lengths.
    sentence_count: int = 0
    # The form with plain weights, which we run as well.
    uncompressed: Path | None = None
    # The largest error, as a share of the largest magnitude.
    tolerance: float = 1e-4

    @property
    def changes_shapes(self) -> bool:
        return bool(self.token_count or self.batch_count or self.sentence_count)

    @property
    def is_coreml(self) -> bool:
        return self.model.suffix == ".mlpackage"

    @property
    def is_stablehlo(self) -> bool:
        return self.name in jax_networks.NAMES

    @property
    def is_apples(self) -> bool:
        return self.model != self.onnx and not self.is_coreml and not self.is_stablehlo

    def load_inputs(self) -> dict[str, Array]:
        return dict(np.load(self.folder / "inputs.npz"))

    def count_weight_bytes(self) -> int:
        if self.is_coreml:
            return sum(path.stat().st_size for path in self.model.rglob("weight.bin"))
        if self.is_apples:
            return int(json.loads((self.folder / "case.json").read_text())["weight_bytes"])
        return self.model.stat().st_size

    def check(self, results: list[Array], is_twin: bool) -> None:
        """Apple's cases have NumPy's results, JAX's have XLA's, and the others ONNX Runtime's."""
        name = "expected_wide" if is_twin and self.is_apples else "expected"
        share = F16_TOLERANCE if self.is_coreml and not is_twin else self.tolerance
        facts = self.folder / "case.json"
        for got, want in zip(results, np.load(self.folder / f"{name}.npz").values(), strict=True):
            tolerance = {"rtol": 0, "atol": share * np.abs(want).max() * (want.dtype.kind == "f")}
            if facts.exists():
                tolerance = json.loads(facts.read_text())[name]
            np.testing.assert_allclose(np.float64(got), np.float64(want), **tolerance)


def _stage(name: str, stem: str) -> Workload | None:
    package = next(SHARED_DIR.glob(f"apple/*/{stem}.*"), None)
    if package is None:
        return None
    script = SHARED_DIR / "tools" / "stage_cases.py"
    command = [sys.executable, "-B", str(script), "--onnx", str(CASES), str(package)]
    case = Path(subprocess.check_output(command, text=True).strip())
    twin = case / "twin.onnx"
    return Workload(name, case / package.name, twin if twin.exists() else None, case)


def _export(name: str, token_count: int = 0, batch_count: int = 0) -> Workload:
    folder = networks.export(name)
    model = folder / "model.onnx"
    network = None if token_count else name
    return Workload(name, model, model, folder, network, token_count, batch_count)


def _convert(name: str, batch_count: int = 0) -> Workload:
    twin = _export(name, batch_count=batch_count)
    return replace(twin, name=f"{name}_coreml", model=networks.export_coreml(name))


def _quantized(name: str, write: Callable[[], Path]) -> Workload:
    folder = write()
    model = folder / "model.onnx"
    return Workload(name, model, model, folder, tolerance=INT8_TOLERANCE)


def _smollm_int4() -> Workload | None:
    script = SHARED_DIR / "tools" / "export_language_model.py"
    if not script.exists():
        return None
    model = compressed.export_smollm_int4(script) / "int4.onnx"
    return Workload(
        "smollm_int4", model, model, model.parent, token_count=64, tolerance=INT8_TOLERANCE
    )


def _palettized(name: str) -> Workload:
    plain = _convert(name)
    model = compressed.palettize(name)
    return replace(plain, name=f"{name}_4bit", model=model, uncompressed=plain.model)


def _piper() -> Workload:
    model = speech.fetch_piper() / "model.onnx"
    return Workload("piper", model, model, model.parent, sentence_count=10, tolerance=1e-3)


def _export_from_jax(name: str) -> Workload:
    folder = jax_networks.export(name, ROOT / "build" / "python")
    return Workload(name, folder / "model.mlir", None, folder)


def _write_sequence(name: str) -> Workload:
    folder = sequences.write(name)
    return Workload(name, folder / "model.onnx", folder / "model.onnx", folder)


def build_mlp(name: str, widths: list[int], rows: int) -> Workload:
    """Linear layers with ReLU between them."""
    from onnx import TensorProto, helper, numpy_helper, save

    folder = networks.CACHE / name
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    nodes, weights, value = [], [], "x"
    for i, (inputs, outputs) in enumerate(pairwise(widths)):
        if i > 0:
            nodes.append(helper.make_node("Relu", [value], [value := f"active{i}"]))
        matrix = random.standard_normal((inputs, outputs)) * np.sqrt(2 / inputs)
        weights.append(numpy_helper.from_array(matrix.astype(np.float32), f"w{i}"))
        weights.append(numpy_helper.from_array(random.random(outputs, np.float32) / 10, f"b{i}"))
        nodes.append(helper.make_node("Gemm", [value, f"w{i}", f"b{i}"], [value := f"sum{i}"]))
    first, last = (
        helper.make_tensor_value_info(port, TensorProto.FLOAT, [rows, width])
        for port, width in (("x", widths[0]), (value, widths[-1]))
    )
    graph = helper.make_graph(nodes, name, [first], [last], weights)
    opset = helper.make_opsetid("", networks.OPSET)
    model = folder / "model.onnx"
    save(helper.make_model(graph, opset_imports=[opset], ir_version=8), model)
    np.savez(folder / "inputs.npz", x=random.standard_normal((rows, widths[0]), np.float32))
    return Workload(name, model, model, folder)


_MAKERS: dict[str, Callable[[], Workload | None]] = {
    "decoder": lambda: _stage("decoder", "vibevoice_decoder_fp16_t64"),
    "lm_step": lambda: _stage("lm_step", "vibevoice_mainlm_fp16_decode_cl512"),
    "resnet50": lambda: _export("resnet50"),
    "mobilenetv2": lambda: _export("mobilenetv2"),
    "efficientnet": lambda: _export("efficientnet"),
    "bert": lambda: _export("bert"),
    "gpt2": lambda: _export("gpt2"),
    "mlp": lambda: build_mlp("mlp", [64] * 5, rows=1),
    "gpt2_cache": lambda: _export("gpt2_cache", token_count=20),
    "smollm_cache": lambda: _export("smollm_cache", token_count=64),
    "minilm": lambda: _export("minilm", batch_count=60),
    "resnet50_coreml": lambda: _convert("resnet50"),
    "minilm_coreml": lambda: _convert("minilm", batch_count=60),
    "vit": lambda: _export("vit"),
    "whisper_encoder": lambda: _export("whisper_encoder"),
    "unet": lambda: _export("unet"),
    "lstm": lambda: _export("lstm"),
    **{name: partial(_write_sequence, name) for name in sequences.NAMES},
    "minilm_int8": lambda: _quantized("minilm_int8", compressed.fetch_minilm_int8),
    "resnet50_qdq": lambda: _quantized("resnet50_qdq", compressed.quantize_resnet50),
    "smollm_int4": _smollm_int4,
    "decode_step_coreml": lambda: _convert("decode_step"),
    "decode_step_4bit": lambda: _palettized("decode_step"),
    "piper": _piper,
    **{name: partial(_export_from_jax, name) for name in jax_networks.NAMES},
}
NAMES = tuple(_MAKERS)
# Reading the weights limits these, and arithmetic the others.
STREAMED = ("lm_step", "decode_step_coreml", "decode_step_4bit")


def prepare(name: str) -> Workload | None:
    """None for one that needs ../shared, where that is absent."""
    return _MAKERS[name]()
