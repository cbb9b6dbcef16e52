"""Writes the models that a Python caller holds as files that the tools take."""

import inspect
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from mps_cpu._errors import InvalidError, UnsupportedError
from mps_cpu._files import PathLike
from mps_cpu._stablehlo import Exported, is_program, to_generic


@runtime_checkable
class CoreMLModel(Protocol):
    """What we use of coremltools' MLModel."""

    function_name: str | None
    is_package: bool

    def save(self, path: str, /) -> None: ...


@runtime_checkable
class OnnxModel(Protocol):
    """What we use of onnx.ModelProto."""

    opset_import: Any

    def SerializeToString(self) -> bytes: ...


@runtime_checkable
class TorchModule(Protocol):
    """What we use of torch.nn.Module."""

    training: bool

    def forward(self, *arguments: Any, **named: Any) -> Any: ...


Source = PathLike | CoreMLModel | OnnxModel | Exported | bytearray


def is_in_memory(source: object) -> bool:
    return isinstance(source, CoreMLModel | OnnxModel) or is_program(source)


def save_model(model: Any, folder: str, stem: str = "model") -> Path:
    """For a model that `is_in_memory`."""
    if isinstance(model, CoreMLModel):
        path = Path(folder, stem + (".mlpackage" if model.is_package else ".mlmodel"))
        model.save(str(path))
    elif isinstance(model, OnnxModel):
        (path := Path(folder, stem + ".onnx")).write_bytes(model.SerializeToString())
    else:
        (path := Path(folder, stem + ".mlir")).write_text(to_generic(model), "utf-8")
    return path


def convert_refused(file: PathLike, error: UnsupportedError, folder: str) -> Path | None:
    """A form that the tools read, if `error` says that `file` is StableHLO for jaxlib alone."""
    name = os.fsdecode(file)
    if not str(error).startswith(f"{name}: ") or "mps_cpu.stablehlo" not in str(error):
        return None
    return save_model(bytearray(Path(name).read_bytes()), folder)


def export_module(
    module: TorchModule, example_inputs: object, options: Mapping[str, Any], folder: str
) -> Path:
    """The inputs are named after the parameters of `forward`."""
    import torch

    if example_inputs is None:
        raise InvalidError("a PyTorch module needs example_inputs")
    parameters = inspect.signature(module.forward).parameters
    if isinstance(example_inputs, Mapping):
        arguments: tuple[Any, ...] = ()
        named = {name: torch.as_tensor(x) for name, x in example_inputs.items()}
        names = [name for name in parameters if name in named]
    else:
        given = example_inputs if isinstance(example_inputs, tuple | list) else [example_inputs]
        arguments, named = tuple(map(torch.as_tensor, given)), {}
        names = [p.name for p in parameters.values() if p.kind == p.POSITIONAL_OR_KEYWORD]
        names = names[: len(arguments)]
    path = Path(folder, "model.onnx")
    torch.onnx.export(
        module, arguments, str(path), kwargs=named, **{"input_names": names, **options}
    )
    return path
