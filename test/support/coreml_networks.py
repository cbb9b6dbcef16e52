"""Core ML models as their users make them: from PyTorch, and with the old builder."""

import numpy as np
import torch
from PIL import Image

from networks import adapt
from support.coreml_cases import ct

BACKENDS = ("mlprogram", "neuralnetwork")


def convert_function(function, inputs, backend="mlprogram", modules=(), **options):
    """In f32. `inputs` are coremltools' types, whose default shapes it is traced on."""
    examples = [torch.zeros(port.shape.default) for port in inputs]
    traced = torch.jit.trace(adapt(torch.nn.ModuleList(modules), lambda *x: function(*x)), examples)
    if backend == "mlprogram":
        options.setdefault("compute_precision", ct.precision.FLOAT32)
    return ct.convert(traced, inputs=inputs, convert_to=backend, **options)


def start_network(inputs, outputs, **options):
    """Each port is a name and its shape, or None. The mapping is by default to rank 5."""

    def describe(ports):
        array = ct.models.datatypes.Array
        return [(name, shape and array(*shape)) for name, shape in ports.items()]

    builder = ct.models.neural_network.NeuralNetworkBuilder
    return builder(describe(inputs), describe(outputs), **options)


def make_photo(width, height):
    pixels = np.random.default_rng(width).integers(0, 256, (height, width, 3), np.uint8)
    return Image.fromarray(pixels)


def to_planes(image):
    return np.atleast_3d(np.asarray(image, np.float32)).transpose(2, 0, 1)[None]
