"""The networks that the benchmarks and the importers' tests share.

    python bench/networks.py resnet50 bert    # prints the folder of each

`load` gives a network in PyTorch. `export` gives its ONNX file and inputs, and needs the packages
of requirements-models.txt only when they are not in the cache.
"""

import argparse
import os
import shutil
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from torch.nn import Module

Array = NDArray[Any]

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mps-cpu" / "networks"
OPSET = 17
TOKENS = 128


@dataclass(frozen=True)
class Network:
    """A module in evaluation mode. It takes `inputs` in order, and returns a tuple of `outputs`."""

    module: "Module"
    inputs: Mapping[str, Array]
    outputs: Sequence[str]
    dynamic_axes: Mapping[str, Mapping[int, str]] = field(default_factory=dict)

    def get_arguments(self) -> tuple[Any, ...]:
        import torch

        return tuple(torch.from_numpy(array) for array in self.inputs.values())

    def run(self) -> dict[str, Array]:
        import torch

        with torch.no_grad():
            results = self.module(*self.get_arguments())
        return {name: result.numpy() for name, result in zip(self.outputs, results, strict=True)}


def adapt(model: "Module", call: Callable[..., tuple[Any, ...]]) -> "Module":
    """Gives `model` the positional interface of `call`, which tracing needs."""
    import torch

    adapter = torch.nn.Module()
    adapter.add_module("model", model)
    adapter.forward = call
    return adapter.eval()


def _normal(*shape: int) -> Array:
    return np.random.default_rng(0).standard_normal(shape, np.float32)


def _tokens(vocabulary: int, length: int = TOKENS) -> Array:
    return np.random.default_rng(0).integers(1000, vocabulary, (1, length))


def calibrate(model: "Module", shape: Sequence[int]) -> "Module":
    """Randomises biases and fits the norms: default values give outputs too near 0 to judge."""
    import torch

    with torch.no_grad():
        for name, parameter in model.named_parameters():
            if "bias" in name:
                parameter.normal_(std=0.2)
        for layer in model.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.weight.uniform_(0.5, 1.5)
                layer.momentum = 1.0
        model.train()(torch.randn(4, *shape[1:]))
    return model.eval()


def _classifier(model: "Module") -> Network:
    def call(image: Any) -> tuple[Any, ...]:
        result = model(image)
        return (getattr(result, "logits", result),)

    return Network(adapt(model, call), {"image": _normal(1, 3, 224, 224)}, ["logits"])


def _timm(name: str) -> Network:
    import timm

    return _classifier(timm.create_model(name, pretrained=True))


def _vit() -> Network:
    from transformers import ViTForImageClassification

    return _classifier(ViTForImageClassification.from_pretrained("google/vit-base-patch16-224"))


def _mobilenetv2() -> Network:
    import torchvision

    return _classifier(calibrate(torchvision.models.mobilenet_v2(), (1, 3, 224, 224)))


def _efficientnet() -> Network:
    import torchvision

    return _classifier(calibrate(torchvision.models.efficientnet_b0(), (1, 3, 224, 224)))


def _decode_step() -> Network:
    """One token through four layers of Llama 3.2 1B's widths, which attend to 256 positions.

    Each matrix has 16 distinct values, so that a palette of 4 bits holds it exactly.
    """
    import torch
    from torch import nn

    width, hidden, shared_heads, head, positions = 2048, 8192, 8, 64, 256

    def make_linear(inputs: int, outputs: int) -> nn.Module:
        layer = nn.Linear(inputs, outputs, bias=False)
        layer.weight.data = (torch.randint(16, (outputs, inputs)) - 7.5) / (5 * inputs**0.5)
        return layer

    kept = shared_heads * head
    sizes = {"query": (width, width), "key": (width, kept), "value": (width, kept)}
    sizes |= {"out": (width, width), "gate": (width, hidden), "up": (width, hidden)}
    sizes |= {"down": (hidden, width)}
    layers: Any = nn.ModuleList(
        nn.ModuleDict({name: make_linear(*size) for name, size in sizes.items()}) for _ in range(4)
    )

    def normalize(x: Any) -> Any:
        return x * torch.rsqrt((x * x).mean(-1, keepdim=True) + 1e-5)

    def call(x: Any, past_keys: Any, past_values: Any) -> tuple[Any, ...]:
        for layer in layers:
            h = normalize(x)
            q, k, v = (layer[part](h).view(1, shared_heads, -1, head) for part in list(sizes)[:3])
            keys, values = torch.cat([past_keys, k], 2), torch.cat([past_values, v], 2)
            weights = (q @ keys.transpose(2, 3) / head**0.5).softmax(-1)
            x = x + layer.out((weights @ values).view(1, 1, width))
            h = normalize(x)
            x = x + layer.down(nn.functional.silu(layer.gate(h)) * layer.up(h))
        return (x,)

    keys, values = _normal(2, 1, shared_heads, positions - 1, head)
    inputs = {"x": _normal(1, 1, width), "past_keys": keys, "past_values": values}
    return Network(adapt(layers, call), inputs, ["y"])


def _text_encoder(name: str) -> Network:
    from transformers import AutoModel

    model = AutoModel.from_pretrained(name)
    mask = (np.arange(TOKENS) < TOKENS - 8).astype(np.int64)[None]
    return Network(
        adapt(model, lambda ids, mask: (model(ids, mask).last_hidden_state,)),
        {"input_ids": _tokens(model.config.vocab_size), "attention_mask": mask},
        ["last_hidden_state"],
    )


def _minilm() -> Network:
    """Takes any batch and length. Its inputs are the largest that the benchmark cuts from."""
    network = _text_encoder("sentence-transformers/all-MiniLM-L6-v2")
    inputs = {name: array.repeat(8, 0) for name, array in network.inputs.items()}
    axes = {name: {0: "batch", 1: "length"} for name in (*inputs, *network.outputs)}
    return Network(network.module, inputs, network.outputs, axes)


def _load_gpt2() -> Any:
    from transformers import GPT2LMHeadModel

    return GPT2LMHeadModel.from_pretrained("openai-community/gpt2")


def _gpt2() -> Network:
    model = _load_gpt2()
    return Network(
        adapt(model, lambda ids: (model(ids, use_cache=False).logits,)),
        {"input_ids": _tokens(model.config.vocab_size)},
        ["logits"],
    )


def _smollm_cache() -> Network:
    import torch
    from transformers import AutoModelForCausalLM

    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    return _add_cache(AutoModelForCausalLM.from_pretrained(name, torch_dtype=torch.float32))


def _add_cache(model: Any) -> Network:
    """Takes any number of new tokens and of past ones. The mask covers both."""
    from transformers import DynamicCache

    config = model.config

    def call(ids: Any, mask: Any, positions: Any, *past: Any) -> tuple[Any, ...]:
        pairs: Any = tuple(zip(past[::2], past[1::2], strict=True))
        if config.model_type != "gpt2":
            pairs = DynamicCache.from_legacy_cache(pairs)
        result = model(ids, past_key_values=pairs, attention_mask=mask, position_ids=positions)
        return (result.logits, *(part for pair in result.past_key_values for part in pair))

    new, old = 3, 5
    layers = range(config.num_hidden_layers)
    parts = [f"{layer}.{part}" for layer in layers for part in ("key", "value")]
    heads = getattr(config, "num_key_value_heads", config.num_attention_heads)
    past = _normal(len(parts), 1, heads, old, config.hidden_size // config.num_attention_heads)
    return Network(
        adapt(model, call),
        {
            "input_ids": _tokens(config.vocab_size, new),
            "attention_mask": np.ones((1, old + new), np.int64),
            "position_ids": np.arange(old, old + new)[None],
            **{f"past.{part}": array for part, array in zip(parts, past, strict=True)},
        },
        ["logits", *(f"present.{part}" for part in parts)],
        {
            **{name: {1: "new"} for name in ("input_ids", "position_ids", "logits")},
            "attention_mask": {1: "total"},
            **{f"past.{part}": {2: "old"} for part in parts},
            **{f"present.{part}": {2: "total"} for part in parts},
        },
    )


def _whisper_encoder() -> Network:
    from transformers import WhisperModel

    model = WhisperModel.from_pretrained("openai/whisper-tiny").encoder
    return Network(
        adapt(model, lambda features: (model(features).last_hidden_state,)),
        {"input_features": _normal(1, 80, 3000)},
        ["last_hidden_state"],
    )


def _unet() -> Network:
    import torch
    from torch import nn

    def make_block(inputs: int, outputs: int) -> nn.Module:
        layers: list[nn.Module] = []
        for width in (inputs, outputs):
            layers += [nn.Conv2d(width, outputs, 3, padding=1), nn.BatchNorm2d(outputs), nn.ReLU()]
        return nn.Sequential(*layers)

    widths = (128, 64, 32)
    down = nn.ModuleList(map(make_block, (3, 32, 64, 128), (32, 64, 128, 256)))
    grow = nn.ModuleList(nn.ConvTranspose2d(2 * width, width, 2, stride=2) for width in widths)
    up = nn.ModuleList(make_block(2 * width, width) for width in widths)
    head = nn.Conv2d(32, 2, 1)

    def call(image: Any) -> tuple[Any, ...]:
        skips = [down[0](image)]
        for block in down[1:]:
            skips.append(block(nn.functional.max_pool2d(skips[-1], 2)))
        x = skips.pop()
        for enlarge, block in zip(grow, up, strict=True):
            x = block(torch.cat([skips.pop(), enlarge(x)], 1))
        return (head(x),)

    image = _normal(1, 3, 128, 128)
    model = adapt(nn.ModuleList([down, grow, up, head]), call)
    return Network(calibrate(model, image.shape), {"image": image}, ["classes"])


def _lstm() -> Network:
    import torch

    model = torch.nn.LSTM(128, 256, num_layers=2, bidirectional=True, batch_first=True)

    def call(sequence: Any) -> tuple[Any, ...]:
        result, (hidden, cell) = model(sequence)
        return result, hidden, cell

    sequence = _normal(1, 100, 128)
    module = calibrate(adapt(model, call), sequence.shape)
    return Network(module, {"sequence": sequence}, ["result", "hidden", "cell"])


_BUILDERS: dict[str, Callable[[], Network]] = {
    "resnet18": lambda: _timm("resnet18.a1_in1k"),
    "resnet50": lambda: _timm("resnet50.a1_in1k"),
    "mobilenetv2": _mobilenetv2,
    "efficientnet": _efficientnet,
    "decode_step": _decode_step,
    "vit": _vit,
    "bert": lambda: _text_encoder("google-bert/bert-base-uncased"),
    "distilbert": lambda: _text_encoder("distilbert/distilbert-base-uncased"),
    "gpt2": _gpt2,
    "gpt2_cache": lambda: _add_cache(_load_gpt2()),
    "smollm_cache": _smollm_cache,
    "minilm": _minilm,
    "whisper_encoder": _whisper_encoder,
    "unet": _unet,
    "lstm": _lstm,
}
NAMES = tuple(_BUILDERS)


def load(name: str) -> Network:
    """Downloads the pretrained weights. Networks that name no published model are seeded."""
    import torch

    torch.manual_seed(0)
    return _BUILDERS[name]()


def write_onnx(network: Network, path: Path) -> None:
    import torch

    with torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore", torch.jit.TracerWarning)
        torch.onnx.export(
            network.module,
            network.get_arguments(),
            path,
            input_names=list(network.inputs),
            output_names=list(network.outputs),
            dynamic_axes=network.dynamic_axes,
            opset_version=OPSET,
        )


def to_coreml_types(inputs: Mapping[str, Array]) -> dict[str, Array]:
    return {
        name: array.astype(np.int32 if array.dtype == np.int64 else np.float32)
        for name, array in inputs.items()
    }


def to_coreml(network: Network, **options: Any) -> Any:
    """With coremltools' defaults, and so in f16."""
    import coremltools as ct
    import torch

    ports, ranges = [], dict[str, Any]()
    for name, array in to_coreml_types(network.inputs).items():
        shape = list(array.shape)
        for axis, symbol in network.dynamic_axes.get(name, {}).items():
            shape[axis] = ranges.setdefault(symbol, ct.RangeDim(1, 8192, shape[axis]))
        ports.append(ct.TensorType(name, shape, dtype=array.dtype.type))
    return ct.convert(
        torch.jit.trace(network.module, network.get_arguments(), check_trace=False),
        inputs=ports,
        outputs=[ct.TensorType(name, dtype=np.float32) for name in network.outputs],
        skip_model_load=True,
        **options,
    )


def export_coreml(name: str) -> Path:
    """The network as a package, beside its ONNX form."""
    import coremltools as ct

    package = export(name) / "model.mlpackage"
    if not package.exists():
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            model = to_coreml(load(name), minimum_deployment_target=ct.target.iOS18)
            model.save(str(partial := Path(scratch, package.name)))
            shutil.move(partial, package)
    return package


def export(name: str) -> Path:
    """The folder that holds the network's `model.onnx` and `inputs.npz`."""
    folder = CACHE / name
    if folder.is_dir():
        return folder

    network = load(name)
    CACHE.mkdir(parents=True, exist_ok=True)
    # An interrupted export must not look like a finished one.
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        partial = Path(scratch, name)
        partial.mkdir()
        np.savez(partial / "inputs.npz", allow_pickle=False, **network.inputs)
        write_onnx(network, partial / "model.onnx")
        if not folder.is_dir():
            shutil.move(partial, folder)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description="Exports networks to ONNX, once.")
    parser.add_argument("names", nargs="+", choices=NAMES, metavar="NAME", help=", ".join(NAMES))
    for name in parser.parse_args().names:
        print(export(name), flush=True)


if __name__ == "__main__":
    main()
