"""Pretrained models at coremltools' default f16, through `predict`, against PyTorch."""

import numpy as np
import pytest
import torch
from PIL import Image

import networks
from support.coreml_cases import ct
from support.coreml_networks import BACKENDS, make_photo, to_planes

pytestmark = [pytest.mark.full_suite, pytest.mark.filterwarnings("ignore")]


def assert_near(got, want):
    """Within what docs/coreml.md says of f16."""
    error = np.abs(np.float32(got) - np.float32(want)).max() / np.abs(np.float32(want)).max()
    print(f"error: {error:.2g} of the largest")
    assert np.shape(got) == np.shape(want)
    assert error < 0.02


def trace(network):
    return torch.jit.trace(network.module, network.get_arguments(), check_trace=False)


@pytest.mark.parametrize("backend", BACKENDS)
def test_resnet_with_an_image_and_labels(backend):
    network, labels = networks.load("resnet18"), [f"class {i}" for i in range(1000)]
    model = ct.convert(
        trace(network),
        inputs=[ct.ImageType("image", (1, 3, 224, 224), scale=1 / 58, bias=[-2.1, -2, -1.8])],
        classifier_config=ct.ClassifierConfig(labels),
        convert_to=backend,
    )
    photo = make_photo(9, 9).resize((224, 224), Image.Resampling.BICUBIC)
    x = to_planes(photo) / 58 + np.float32([-2.1, -2, -1.8])[:, None, None]
    want = network.module(torch.tensor(x))[0][0].detach().numpy()
    results = model.predict({"image": photo})
    assert results.pop("classLabel") == labels[want.argmax()]
    assert_near([*results.popitem()[1].values()], want)


@pytest.mark.parametrize("is_ranged", [True, False])
def test_minilm(is_ranged):
    network, shapes = networks.load("minilm"), [(1, 16), (2, 33), (8, 128)]
    ranged = (ct.RangeDim(1, 8), ct.RangeDim(1, 128))
    shape = ranged if is_ranged else ct.EnumeratedShapes(shapes)
    inputs = [ct.TensorType(name, shape, np.int32) for name in network.inputs]
    model = ct.convert(trace(network), inputs=inputs, minimum_deployment_target=ct.target.iOS18)
    for batch, length in shapes:
        given = {name: x[:batch, :length] for name, x in network.inputs.items()}
        want = network.module(*map(torch.tensor, given.values()))[0].detach()
        assert_near(*model.predict(given).values(), want)


def test_whisper_encoder():
    network = networks.load("whisper_encoder")
    inputs = [ct.TensorType(name, x.shape) for name, x in network.inputs.items()]
    model = ct.convert(trace(network), inputs=inputs)
    assert_near(*model.predict(dict(network.inputs)).values(), *network.run().values())


class StatefulGpt2(torch.nn.Module):
    """One token at a time. The length of `mask` says where it is."""

    def __init__(self, model, capacity):
        super().__init__()
        self.model = model
        for name in ("keys", "values"):
            self.register_buffer(name, torch.zeros(model.config.n_layer, 12, capacity, 64))

    def forward(self, token, position, mask):
        body, end = self.model.transformer, mask.shape[-1]
        x = body.wte(token) + body.wpe(position)
        for i, block in enumerate(body.h):
            query, key, value = block.attn.c_attn(block.ln_1(x)).view(3, 12, 1, 64)
            self.keys[i, :, end - 1 : end], self.values[i, :, end - 1 : end] = key, value
            weights = (query @ self.keys[i, :, :end].transpose(1, 2) / 8 + mask).softmax(-1)
            x = x + block.attn.c_proj((weights @ self.values[i, :, :end]).view(1, 768))
            x = x + block.mlp(block.ln_2(x))
        return self.model.lm_head(body.ln_f(x))


def test_distilgpt2_with_its_cache_as_state():
    from transformers import GPT2LMHeadModel

    source = GPT2LMHeadModel.from_pretrained("distilbert/distilgpt2").eval()
    module = StatefulGpt2(source, 32).eval()
    with torch.no_grad():
        traced = torch.jit.trace(module, (torch.tensor([0]), torch.tensor([1]), torch.zeros(2)))
    inputs = [ct.TensorType(name, (1,), np.int32) for name in ("token", "position")]
    cache = ct.TensorType(shape=module.keys.shape, dtype=np.float16)
    model = ct.convert(
        traced,
        inputs=[*inputs, ct.TensorType("mask", (ct.RangeDim(1, 32),))],
        states=[ct.StateType(cache, name) for name in ("keys", "values")],
        minimum_deployment_target=ct.target.iOS18,
    )
    tokens, logits, state = [464, 3139, 286, 4881], [], model.make_state()
    for i in range(23):
        step = {"token": [tokens[i]], "position": [i], "mask": np.zeros(i + 1)}
        logits += model.predict(step, state).values()
        tokens += [int(logits[-1].argmax())] * (i >= 3)
    want = source(torch.tensor([tokens[:-1]])).logits[0].detach().numpy()
    assert_near(np.concatenate(logits), want)
    assert want[3:].argmax(-1).tolist() == tokens[4:]
