"""Whole networks: ONNX against ONNX Runtime, and Core ML against PyTorch."""

import hashlib
import os
import urllib.request

import numpy as np
import onnxruntime
import pytest

import networks
from support.coreml_cases import convert_network, ct
from support.onnx_cases import get_magnitude, run_model
from support.tools import CACHE_DIR

pytestmark = pytest.mark.full_suite

# Twenty times the spacing of f16 at 1, since every op rounds.
F16_TOLERANCE = 2e-2
HUB = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
MINILM_SHA256 = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"


@pytest.fixture(scope="module")
def minilm():
    path = CACHE_DIR / "downloads" / "all-MiniLM-L6-v2.onnx"
    if not path.exists():
        url = f"{HUB}/Xenova/all-MiniLM-L6-v2/resolve/main/onnx/model.onnx"
        with urllib.request.urlopen(url, timeout=300) as response:
            content = response.read()
        assert hashlib.sha256(content).hexdigest() == MINILM_SHA256
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".part")
        partial.write_bytes(content)
        partial.replace(path)
    return path


@pytest.fixture
def both_forms(mps_convert, tmp_path):
    """Gives a model and its bytecode, which is too large to leave behind."""
    converted = tmp_path / "model.mlirbc"

    def convert(model):
        mps_convert(model, "-o", converted)
        return model, converted

    yield convert
    converted.unlink(missing_ok=True)


@pytest.fixture
def check(both_forms, tmp_path):
    """Each output's largest error must be within `tolerance` of its largest magnitude."""

    def compare(path, inputs, expected, tolerance):
        for model in both_forms(path):
            results = run_model(model, inputs, tmp_path)
            for name, want in expected.items():
                assert results[name].shape == want.shape
                error = np.abs(results[name] - want).max() / get_magnitude(want)
                print(f"{model.name} {name}: {error:.1e}")
                assert error <= tolerance

    return compare


def run_onnxruntime(session, inputs):
    names = [port.name for port in session.get_outputs()]
    return dict(zip(names, session.run(None, inputs), strict=True))


@pytest.mark.parametrize("shape", [(1, 5), (3, 40)])
def test_minilm(minilm, shape, check):
    random = np.random.default_rng(0)
    lengths = random.integers(2, shape[1] + 1, (shape[0], 1))
    inputs = {
        "input_ids": random.integers(0, 30522, shape),
        "attention_mask": (np.arange(shape[1]) < lengths).astype(np.int64),
        "token_type_ids": random.integers(0, 2, shape),
    }
    check(minilm, inputs, run_onnxruntime(onnxruntime.InferenceSession(minilm), inputs), 1e-4)


@pytest.mark.parametrize(
    "name",
    [
        "resnet50",
        "vit",
        "bert",
        "gpt2",
        "gpt2_cache",
        "whisper_encoder",
        "mobilenetv2",
        "unet",
        "lstm",
    ],
)
def test_onnx_network(name, check):
    folder = networks.export(name)
    path, inputs = folder / "model.onnx", dict(np.load(folder / "inputs.npz"))
    check(path, inputs, run_onnxruntime(onnxruntime.InferenceSession(path), inputs), 1e-4)


def test_gpt2_picks_the_same_tokens(tmp_path):
    from transformers import AutoTokenizer

    folder = networks.export("gpt2_cache")
    path, samples = folder / "model.onnx", np.load(folder / "inputs.npz")
    prompt = AutoTokenizer.from_pretrained("openai-community/gpt2").encode("A compiler is a")

    def generate(run):
        tokens, seen = list(prompt), 0
        past = {name: samples[name][:, :, :0] for name in samples if name.startswith("past")}
        for _ in range(20):
            inputs = {
                "input_ids": np.array([tokens[seen:]]),
                "attention_mask": np.ones((1, len(tokens)), np.int64),
                "position_ids": np.arange(seen, len(tokens))[None],
            }
            results, seen = run(inputs | past), len(tokens)
            tokens.append(int(results["logits"][0, -1].argmax()))
            past = {name: results[name.replace("past", "present")] for name in past}
        return tokens

    session = onnxruntime.InferenceSession(path)
    expected = generate(lambda inputs: run_onnxruntime(session, inputs))
    assert generate(lambda inputs: run_model(path, inputs, tmp_path)) == expected


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("resnet18", ct.target.iOS15),
        ("mobilenetv2", ct.target.iOS17),
        ("distilbert", ct.target.iOS16),
        ("distilbert", ct.target.iOS18),
    ],
)
def test_coreml_network(name, target, check, tmp_path):
    network = networks.load(name)
    model, inputs = convert_network(network, target)
    model.save(str(tmp_path / "model.mlpackage"))
    check(tmp_path / "model.mlpackage", inputs, network.run(), F16_TOLERANCE)


@pytest.mark.parametrize(("target", "bits"), [(ct.target.iOS16, 6), (ct.target.iOS18, 4)])
def test_palettised_network(target, bits, check, tmp_path):
    """PyTorch is given the same few values, so the palettes lose nothing."""
    import torch

    network = networks.load("resnet18")
    for layer in network.module.modules():
        if isinstance(layer, torch.nn.Conv2d | torch.nn.Linear):
            weights = layer.weight.data
            places = (torch.arange(2**bits) + 0.5) / 2**bits
            palette = weights.flatten().quantile(places).half().float()
            weights.copy_(palette[torch.bucketize(weights, (palette[1:] + palette[:-1]) / 2)])
    # Folding the norms into the convolutions would give each channel its own values.
    pipeline = ct.PassPipeline.DEFAULT_PALETTIZATION
    pipeline.remove_passes(["common::fuse_conv_batchnorm"])
    model, inputs = convert_network(network, target, pass_pipeline=pipeline)
    (block,) = model.get_spec().mlProgram.functions["main"].block_specializations.values()
    assert sum(op.type == "constexpr_lut_to_dense" for op in block.operations) == 21
    model.save(str(tmp_path / "model.mlpackage"))
    check(tmp_path / "model.mlpackage", inputs, network.run(), F16_TOLERANCE)
