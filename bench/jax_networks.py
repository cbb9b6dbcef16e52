"""A small transformer and a small convolutional network in JAX, for the benchmarks and tests."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

import networks
from folders import writing
from networks import Array

NAMES = ("jax_transformer", "jax_transformer_grad", "jax_convnet", "jax_convnet_grad")
BATCH = 16
_VOCABULARY, _LENGTH, _WIDTH, _HEADS, _LAYERS = 1000, 64, 256, 4, 4
_CHANNELS, _SIDE, _CLASSES = (3, 32, 64, 128), 32, 10

Weights = dict[str, Any]


@dataclass(frozen=True)
class JaxNetwork:
    weights: Weights
    predict: Callable[[Weights, Any], Any]
    # Gives the inputs and the labels of a batch.
    draw_batch: Callable[[int], tuple[Array, Array]]

    def find_loss(self, weights: Weights, x: Any, labels: Any) -> Any:
        import jax

        scores = jax.nn.log_softmax(self.predict(weights, x))
        return -jax.numpy.take_along_axis(scores, labels[..., None], -1).mean()


def _draw_weights(shapes: dict[str, tuple[int, ...]]) -> Weights:
    random = np.random.default_rng(0)
    return {
        name: np.float32(random.standard_normal(shape) / np.sqrt(np.prod(shape[:-1]) + 10))
        for name, shape in shapes.items()
    }


def _transformer() -> JaxNetwork:
    import jax
    import jax.numpy as jnp

    def normalize(x: Any, gain: Any) -> Any:
        return jax.nn.standardize(x, epsilon=1e-5) * (1 + gain)

    def predict(weights: Weights, tokens: Any) -> Any:
        x = jnp.asarray(weights["tokens"])[tokens] + weights["positions"]
        for i in range(_LAYERS):
            mixed = normalize(x, weights[f"gain{i}"]) @ weights[f"qkv{i}"]
            heads = (part.reshape(*x.shape[:2], _HEADS, -1) for part in jnp.split(mixed, 3, -1))
            seen = jax.nn.dot_product_attention(*heads, is_causal=True)
            x += seen.reshape(x.shape) @ weights[f"out{i}"]
            hidden = normalize(x, weights[f"regain{i}"]) @ weights[f"up{i}"] + weights[f"bias{i}"]
            x += jax.nn.gelu(hidden) @ weights[f"down{i}"]
        return x @ weights["tokens"].T

    def draw_batch(size: int) -> tuple[Array, Array]:
        tokens = np.random.default_rng(size).integers(_VOCABULARY, size=(size, _LENGTH + 1))
        return tokens[:, :-1].astype(np.int32), tokens[:, 1:].astype(np.int32)

    shapes: dict[str, tuple[int, ...]] = {"tokens": (_VOCABULARY, _WIDTH)}
    shapes["positions"] = (_LENGTH, _WIDTH)
    for i in range(_LAYERS):
        shapes |= {f"gain{i}": (_WIDTH,), f"regain{i}": (_WIDTH,), f"bias{i}": (4 * _WIDTH,)}
        shapes |= {f"qkv{i}": (_WIDTH, 3 * _WIDTH), f"out{i}": (_WIDTH, _WIDTH)}
        shapes |= {f"up{i}": (_WIDTH, 4 * _WIDTH), f"down{i}": (4 * _WIDTH, _WIDTH)}
    return JaxNetwork(_draw_weights(shapes), predict, draw_batch)


def _convnet() -> JaxNetwork:
    import jax
    from jax import lax

    def predict(weights: Weights, x: Any) -> Any:
        for i, stride in enumerate((1, 2, 1)):
            layouts = ("NHWC", "HWIO", "NHWC")
            x = lax.conv_general_dilated(
                x, weights[f"filters{i}"], (stride, stride), "SAME", dimension_numbers=layouts
            )
            x = jax.nn.relu(x + weights[f"bias{i}"])
            if i == 0:
                x = lax.reduce_window(x, -np.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "VALID")
        return x.mean((1, 2)) @ weights["classes"]

    def draw_batch(size: int) -> tuple[Array, Array]:
        random = np.random.default_rng(size)
        images = random.standard_normal((size, _SIDE, _SIDE, 3), np.float32)
        return images, random.integers(_CLASSES, size=size, dtype=np.int32)

    shapes: dict[str, tuple[int, ...]] = {"classes": (_CHANNELS[-1], _CLASSES)}
    for i, pair in enumerate(pairwise(_CHANNELS)):
        shapes |= {f"filters{i}": (3, 3, *pair), f"bias{i}": (pair[1],)}
    return JaxNetwork(_draw_weights(shapes), predict, draw_batch)


def load(name: str) -> tuple[Any, Callable[[int], tuple[Any, ...]]]:
    """Gives the function, exported with a symbolic batch, and a maker of its arguments.

    A forward pass holds its weights. A gradient takes them as arguments, as training does.
    """
    import jax

    network = _transformer() if "transformer" in name else _convnet()
    [batch] = jax.export.symbolic_shape("batch")
    x, labels = (
        jax.ShapeDtypeStruct((batch, *array.shape[1:]), array.dtype)
        for array in network.draw_batch(1)
    )
    if name.endswith("_grad"):
        step = jax.jit(jax.value_and_grad(network.find_loss))
        exported = jax.export.export(step)(network.weights, x, labels)
        return exported, lambda size: (network.weights, *network.draw_batch(size))
    exported = jax.export.export(jax.jit(lambda x: network.predict(network.weights, x)))(x)
    return exported, lambda size: network.draw_batch(size)[:1]


def export(name: str, package: Path) -> Path:
    """Gives a folder with model.mlir and inputs.npz. `package` is the folder of mps_cpu."""
    folder = networks.CACHE / name
    if not folder.exists():
        import jax

        sys.path.insert(0, str(package))
        import mps_cpu.stablehlo

        exported, make_arguments = load(name)
        with writing(folder) as partial:
            partial.mkdir()
            (partial / "model.mlir").write_text(mps_cpu.stablehlo.to_generic(exported))
            names = [port.name for port in mps_cpu.load(partial / "model.mlir").inputs]
            arrays = dict(zip(names, jax.tree.leaves(make_arguments(BATCH)), strict=True))
            np.savez(partial / "inputs.npz", allow_pickle=False, **arrays)
    return folder
