"""Holds the layers of a model against the modules of the PyTorch model that it was made from."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import astuple
from typing import Any

import numpy as np
import torch

from mps_cpu._arrays import Array, to_array
from mps_cpu._debug_results import Layer, Layers, Place, Trace, make_identifier
from mps_cpu._errors import InvalidError
from mps_cpu._measures import Distance, measure

# A module's path, and how often it has been called before.
Call = tuple[str, int]
Visit = Callable[[Call, torch.nn.Module, tuple[Any, ...], torch.Tensor], torch.Tensor | None]


def _run(root: torch.nn.Module, arguments: list[torch.Tensor], visit: Visit) -> None:
    """`visit` sees each module's first result, and may give one in its place."""
    counts: Counter[str] = Counter()

    def watch(path: str) -> Any:
        def hook(module: torch.nn.Module, operands: tuple[Any, ...], result: Any) -> Any:
            counts[path] += 1
            first = result[0] if isinstance(result, tuple) and result else result
            if not isinstance(first, torch.Tensor) or not first.is_floating_point():
                return None
            other = visit((path, counts[path] - 1), module, operands, first)
            return (other, *result[1:]) if other is not None and first is not result else other

        return hook

    handles = [
        module.register_forward_hook(watch(path)) for path, module in root.named_modules() if path
    ]
    try:
        with torch.no_grad():
            root(*(argument.clone() for argument in arguments))
    finally:
        for handle in handles:
            handle.remove()


class _Matcher:
    """Finds the layer that gives the result of each call."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.matches: dict[Call, Place] = {}
        self.previous: tuple[Call, torch.Tensor] | None = None
        self.last_layers: dict[str, Place] = {}
        for place in trace.places:
            # A path in a name is a fact. A weight's name tells only of its own module.
            parts = place.module.split(".") if "/" in place.name else [place.module]
            for end in range(1, len(parts) + 1):
                self.last_layers[make_identifier(".".join(parts[:end]))] = place

    def visit(
        self, call: Call, module: torch.nn.Module, operands: tuple[Any, ...], result: torch.Tensor
    ) -> None:
        path, count = call
        name = make_identifier(f"{path}_{count}" if count else path)
        # coremltools puts "op_" before a digit, with which the paths of a Sequential start.
        place = self.last_layers.get(name) or self.last_layers.get(f"op_{name}")
        # Converters fold a batch norm into the layer before it.
        is_folded = place is None and isinstance(module, torch.nn.modules.batchnorm._BatchNorm)
        if is_folded and self.previous and operands and operands[0] is self.previous[1]:
            place = self.matches.pop(self.previous[0], None)
        # Without paths, the calls of a module that is used again cannot be told apart.
        if count and (first := self.matches.get((path, 0))) and "/" not in first.name:
            del self.matches[path, 0]
        elif place and self.trace[place.value].shape == result.shape:
            self.matches[call] = place
        self.previous = call, result


def _to_tensor(value: Any, dtype: torch.dtype) -> torch.Tensor:
    array = to_array(value)
    if array.dtype.kind in "biu":
        return torch.tensor(array if array.dtype.kind == "b" else array.astype(np.int64))
    return torch.tensor(array.astype(np.float32)).to(dtype)


def compare_modules(root: torch.nn.Module, trace: Trace, inputs: Any) -> Layers:
    if not isinstance(inputs, Mapping):
        raise InvalidError("a PyTorch module needs inputs by name")
    if isinstance(root, torch.jit.ScriptModule) or root.training:
        raise InvalidError("give the module as it was before tracing, and after .eval()")
    dtype = next((p.dtype for p in root.parameters() if p.is_floating_point()), torch.float32)
    arguments = [_to_tensor(value, dtype) for value in inputs.values()]
    matcher = _Matcher(trace)
    _run(root, arguments, matcher.visit)
    if not matcher.matches:
        raise InvalidError(
            "no layer has the name of a module; give the very module that was traced"
        )

    def measure_all(takes_ours: bool) -> dict[Call, Distance]:
        distances = {}

        def visit(
            call: Call, _module: object, _operands: object, result: torch.Tensor
        ) -> torch.Tensor | None:
            if call not in matcher.matches:
                return None
            ours: Array = trace[matcher.matches[call].value]
            distances[call] = measure(ours, result.float().numpy())
            return _to_tensor(ours, result.dtype) if takes_ours else None

        _run(root, arguments, visit)
        return distances

    # Given our operands, a module differs from our layer only by what that adds.
    total, own = measure_all(takes_ours=False), measure_all(takes_ours=True)
    layers = []
    for call, distance in total.items():
        value, op, name, source_op, _ = astuple(matcher.matches[call])
        figures = distance.cosine, distance.psnr_db, distance.error, own.get(call, distance).error
        layers.append(Layer(value, op, name, source_op, call[0], *figures))
    return Layers(tuple(layers))
