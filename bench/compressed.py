"""Quantised and palettised forms of the benchmark's networks, made by the usual tools, once."""

import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import networks
from folders import writing


def fetch_minilm_int8() -> Path:
    """The published file, with dynamic quantisation."""
    from huggingface_hub import hf_hub_download

    folder = networks.CACHE / "minilm_int8"
    if not folder.exists():
        with writing(folder) as partial:
            partial.mkdir()
            model = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
            shutil.copy(model, partial / "model.onnx")
            ids = np.random.default_rng(0).integers(1000, 30000, (1, networks.TOKENS))
            masks = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            np.savez(partial / "inputs.npz", allow_pickle=False, input_ids=ids, **masks)
    return folder


def quantize_resnet50() -> Path:
    """QDQ, with the types that ONNX Runtime runs fastest on x86."""
    from onnxruntime import quantization

    folder = networks.CACHE / "resnet50_qdq"
    if not folder.exists():
        source = networks.export("resnet50")
        batches = iter([dict(np.load(source / "inputs.npz")), None])
        with writing(folder) as partial:
            partial.mkdir()
            shutil.copy(source / "inputs.npz", partial)
            quantization.quantize_static(
                source / "model.onnx",
                partial / "model.onnx",
                SimpleNamespace(get_next=batches.__next__),
                per_channel=True,
                activation_type=quantization.QuantType.QUInt8,
            )
    return folder


def export_smollm_int4(script: Path) -> Path:
    """`script` writes int4.onnx, and f16.gguf for llama.cpp."""
    folder = networks.CACHE / "smollm_int4"
    if not folder.exists():
        with writing(folder) as partial:
            subprocess.run([sys.executable, "-B", script, partial], check=True, capture_output=True)
            (partial / "f32.onnx").unlink()
            shutil.copy(networks.export("smollm_cache") / "inputs.npz", partial)
    return folder


def palettize(name: str) -> Path:
    """Of a network whose matrices each have 16 evenly spaced values, and so lose nothing."""
    import coremltools as ct

    source = networks.export_coreml(name)
    package = source.with_name("palettized.mlpackage")
    if not package.exists():
        tools = ct.optimize.coreml
        config = tools.OptimizationConfig(
            tools.OpPalettizerConfig("uniform", nbits=4, weight_threshold=10**5)
        )
        with writing(package) as partial:
            model = ct.models.MLModel(str(source), skip_model_load=True)
            tools.palettize_weights(model, config).save(str(partial))
    return package
