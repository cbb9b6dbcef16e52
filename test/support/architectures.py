"""Real architectures in small configurations, with seeded weights and flexible shapes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import timm
import torch
import torchvision
import transformers

from networks import Network, adapt, calibrate

VOCABULARY = 200
# Wide enough for attention to be far from uniform.
TRANSFORMER = {
    "hidden_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "initializer_range": 0.2,
}


@dataclass(frozen=True)
class Architecture:
    """A name among an input's extents is flexible. Each of `sizes` gives every name a value."""

    build: Callable[[], torch.nn.Module]
    inputs: Mapping[str, Sequence[int | str]]
    sizes: Sequence[Mapping[str, int]]
    # coremltools cannot convert the model while these are flexible.
    fixed_in_coreml: Sequence[str] = ()
    routes: Sequence[str] = ("onnx", "coreml")

    def load(self, route) -> list[Network]:
        """One module, with inputs of each size in turn."""
        fixed = {name: self.sizes[0][name] for name in self.fixed_in_coreml if route == "coreml"}
        flexible = self.sizes[0].keys() - fixed
        torch.manual_seed(0)
        module = self.build().eval()
        axes = {
            name: {axis: extent for axis, extent in enumerate(shape) if extent in flexible}
            for name, shape in self.inputs.items()
        }
        return [
            Network(module, self._make_inputs(size | fixed), ["result"], axes)
            for size in self.sizes
        ]

    def _make_inputs(self, size):
        random, arrays = np.random.default_rng(list(size.values())), {}
        for name, extents in self.inputs.items():
            shape = [size.get(extent, extent) for extent in extents]
            if name == "tokens":
                arrays[name] = random.integers(0, VOCABULARY, shape)
            elif name == "mask":
                lengths = random.integers(2, shape[1] + 1, (shape[0], 1))
                arrays[name] = (np.arange(shape[1]) < lengths).astype(np.int64)
            else:
                # Samples differ in more than noise, which pooling would average away.
                scales = random.uniform(0.5, 2, shape[:-2] + [1] * min(len(shape), 2))
                arrays[name] = (random.standard_normal(shape) * scales).astype(np.float32)
        return arrays


def _perturb(model):
    """Biases start as 0 and norms' scales as 1, where a mistake in using them would not show."""
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.dim() == 1:
                parameter.add_(torch.randn_like(parameter) / 5)
    return model


def _vision(make, side=None, pick=lambda result: result):
    """Takes any height and width, unless the architecture fixes the `side`."""

    def build():
        model = make()
        if any(isinstance(layer, torch.nn.BatchNorm2d) for layer in model.modules()):
            calibrate(model, (1, 3, 96, 96))
        else:
            _perturb(model)
        return adapt(model, lambda image: (pick(model(image)),))

    if side:
        return Architecture(
            build, {"image": ("batch", 3, side, side)}, [{"batch": 2}, {"batch": 3}]
        )
    shapes = [(2, 96, 96), (1, 75, 130), (3, 64, 81)]
    names = ("batch", "height", "width")
    sizes = [dict(zip(names, shape, strict=True)) for shape in shapes]
    return Architecture(build, {"image": ("batch", 3, "height", "width")}, sizes)


def _transformer(kind, config, inputs, lengths=(12, 5, 33)):
    def build():
        model = _perturb(kind(config))
        return adapt(model, lambda *arguments: (call(model, *arguments)[0],))

    def call(model, first, mask=None):
        return model(first) if mask is None else model(first, attention_mask=mask)

    sizes = [{"batch": b, "length": n} for b, n in zip((2, 1, 3), lengths, strict=True)]
    return Architecture(build, inputs, sizes)


def _text(kind, **options):
    config = kind.config_class(vocab_size=VOCABULARY, use_cache=False, **options)
    return _transformer(kind, config, dict.fromkeys(("tokens", "mask"), ("batch", "length")))


def _torchvision(name, **options):
    return lambda: torchvision.models.get_model(name, num_classes=10, **options)


def _timm(name, **options):
    return lambda: timm.create_model(name, num_classes=10, **options)


_WHISPER = transformers.WhisperConfig(
    d_model=48,
    encoder_layers=2,
    encoder_attention_heads=4,
    encoder_ffn_dim=96,
    num_mel_bins=16,
    max_source_positions=30,
    init_std=0.2,
)
_WAV2VEC2 = transformers.Wav2Vec2Config(
    conv_dim=[32] * 7,
    num_conv_pos_embeddings=16,
    num_conv_pos_embedding_groups=4,
    intermediate_size=96,
    **TRANSFORMER,
)

ARCHITECTURES = {
    "shufflenet_v2": _vision(_torchvision("shufflenet_v2_x0_5")),
    "mobilenet_v3": _vision(_torchvision("mobilenet_v3_small")),
    "googlenet": _vision(_torchvision("googlenet", aux_logits=False, init_weights=False)),
    "squeezenet": _vision(_torchvision("squeezenet1_1")),
    "regnet": _vision(_torchvision("regnet_y_400mf")),
    "lraspp": replace(
        _vision(
            _torchvision("lraspp_mobilenet_v3_large", weights_backbone=None),
            pick=lambda result: result["out"],
        ),
        fixed_in_coreml=("height", "width"),
    ),
    "efficientnet": _vision(_timm("test_efficientnet")),
    "resnet_d": _vision(_timm("resnet10t")),
    "convnext": _vision(_timm("convnext_atto", depths=(1, 1, 2, 1), ls_init_value=0.5)),
    "vit": _vision(_timm("vit_tiny_patch16_224", img_size=64, depth=2), side=64),
    # Its windows have rank 6, and Core ML ends at 5.
    "swin": replace(
        _vision(
            _timm(
                "swin_tiny_patch4_window7_224",
                img_size=64,
                window_size=4,
                embed_dim=24,
                depths=(2, 2),
                num_heads=(2, 4),
            ),
            side=64,
        ),
        routes=("onnx",),
    ),
    "bert": _text(transformers.BertModel, intermediate_size=96, **TRANSFORMER),
    "distilbert": _text(transformers.DistilBertModel, hidden_dim=96, **TRANSFORMER),
    "gpt2": _text(transformers.GPT2LMHeadModel, **TRANSFORMER),
    "llama": _text(
        transformers.LlamaForCausalLM, intermediate_size=96, num_key_value_heads=2, **TRANSFORMER
    ),
    "t5_encoder": _text(
        transformers.T5EncoderModel, d_model=48, d_kv=12, d_ff=96, num_layers=2, num_heads=4
    ),
    "whisper_encoder": _transformer(
        lambda config: transformers.WhisperModel(config).encoder,
        _WHISPER,
        {"features": ("batch", 16, 60)},
    ),
    "wav2vec2": replace(
        _transformer(
            transformers.Wav2Vec2Model,
            _WAV2VEC2,
            {"samples": ("batch", "length")},
            (4000, 1700, 6401),
        ),
        fixed_in_coreml=("batch",),
    ),
}
