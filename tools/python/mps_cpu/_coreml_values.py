"""Turns what coremltools' callers give into tensors, and results into what a Mac gives them."""

from typing import Any

import numpy as np

from mps_cpu._arrays import Array, is_complex
from mps_cpu._errors import InvalidError
from mps_cpu._model import Port

# Pillow's mode for each kind of image.
_MODES = {"RGB": "RGB", "BGR": "RGB", "gray": "L", "gray16": "F"}


def _read_image(port: Port, image: Any) -> Array:
    from PIL import Image

    mode = _MODES[port.feature.kind]
    if not isinstance(image, Image.Image) or image.mode.removesuffix("A") != mode:
        raise TypeError(f"the input '{port.name}' must be a PIL image of the mode '{mode}'")
    size = port.shape[:1:-1] if port.shape else ()
    if len(size) == 2 and None not in size and size != image.size:
        raise InvalidError(f"the image '{port.name}' has the size {image.size}, but must be {size}")
    planes = np.atleast_3d(np.asarray(image.convert(mode))).transpose(2, 0, 1)
    return (planes[::-1] if port.feature.kind == "BGR" else planes)[None]


def to_tensor(port: Port, value: Any) -> Array:
    """A dense array of the port's type. Core ML converts any real numbers to that."""
    array = _read_image(port, value) if port.feature.kind in _MODES else np.asarray(value)
    if array.dtype.kind in "OSUMm" or is_complex(array.dtype):
        raise TypeError(f"the input '{port.name}' must be of real numbers, not of {array.dtype}")
    # Core ML has no scalars, and describes one as a vector.
    if array.size == 1 and (port.shape == () or array.ndim == 0):
        array = array.reshape(() if port.shape == () else 1)
    with np.errstate(over="ignore"):
        return np.require(array, port.dtype, ["C", "A"])


def _make_image(kind: str, planes: Array) -> Any:
    from PIL import Image

    if kind == "gray16":
        return Image.fromarray(planes[0].astype(np.float32))
    pixels = np.rint(np.nan_to_num(planes).clip(0, 255)).astype(np.uint8)
    if kind == "gray":
        return Image.fromarray(pixels[0])
    return Image.fromarray(np.dstack([*(pixels[::-1] if kind == "BGR" else pixels)])).convert(
        "RGBA"
    )


def to_array(tensor: Array, kind: str = "") -> Array:
    """coremltools gives f32 for f16."""
    dtype = np.dtype(kind or tensor.dtype)
    return np.atleast_1d(tensor.astype(np.float32 if dtype == np.float16 else dtype, copy=False))


def to_output(port: Port, tensor: Array) -> Any:
    kind, labels = port.feature.kind, port.feature.labels
    if kind in _MODES:
        return _make_image(kind, tensor[0])
    if kind == "probabilities" and len(labels) != tensor.size:
        raise InvalidError(f"the model has {len(labels)} labels, but gives {tensor.size} scores")
    if kind == "probabilities":
        return dict(zip(labels, tensor.tolist(), strict=True))
    if kind == "label" and tensor.item() >= len(labels):
        raise InvalidError(f"the model has {len(labels)} labels, but gives more scores")
    if kind == "label":
        return labels[tensor.item()]
    return tensor.item() if kind == "number" else to_array(tensor, kind)
