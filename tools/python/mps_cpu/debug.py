"""`mps-debug audit`, `compare` and `trace`, with their results as objects.

    report = mps_cpu.debug.audit(mlmodel, {"input_ids": ids})
    assert report, str(report)

A model is a path or a coremltools model. Inputs are arrays by name, or the path of a file of them.
Further keywords are options of the command, such as `threads=2` or `html="page.html"`.
"""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mps_cpu._arrays import Array
from mps_cpu._debug_results import Audit, Finding, Layer, Layers, Outcome, Place, Trace, Value
from mps_cpu._debug_tool import Inputs, add_inputs, add_model, call_tool, write_inputs
from mps_cpu._files import read_tensors
from mps_cpu._sources import Source

__all__ = [
    "Audit",
    "Finding",
    "Layer",
    "Layers",
    "Outcome",
    "Place",
    "Trace",
    "Value",
    "audit",
    "compare",
    "trace",
]


def audit(
    model: Source,
    inputs: Inputs | list[Mapping[str, Any]] | None = None,
    *,
    max_error: float | None = None,
    ignore: Iterable[str] = (),
    **options: Any,
) -> Audit:
    """Judges declared precision against wide. A list of inputs makes a case of each."""
    with tempfile.TemporaryDirectory() as folder:
        words = add_model(model, folder, "model", options)
        if isinstance(inputs, list):
            options["cases"] = cases = Path(folder, "cases")
            for index, case in enumerate(inputs):
                (place := cases / f"{index:0{len(str(len(inputs) - 1))}}").mkdir(parents=True)
                write_inputs(case, place)
        else:
            add_inputs(inputs, folder, options)
        options |= {"max_error": max_error, "ignore": _to_list(ignore)}
        return Audit.from_json(call_tool("audit", words, options))


def compare(first: Any, second: Source, inputs: Inputs | None = None, **options: Any) -> Layers:
    """Holds each layer of `second` against that of `first`, which may be a PyTorch module.

    A module is called with the inputs in order, and its submodules are matched by their paths.
    """
    if hasattr(first, "named_modules"):
        from mps_cpu._debug_torch import compare_modules

        arrays = read_tensors(inputs) if isinstance(inputs, str | os.PathLike) else inputs
        return compare_modules(first, trace(second, inputs, **options), arrays)
    with tempfile.TemporaryDirectory() as folder:
        words = add_model(first, folder, "first", options) + add_model(
            second, folder, "second", options
        )
        add_inputs(inputs, folder, options)
        return Layers.from_json(call_tool("compare", words, options))


def trace(
    model: Source, inputs: Inputs | None = None, *, ops: Iterable[str] = (), **options: Any
) -> Trace:
    """The result of each layer, or of those that `ops` names as `--ops` does."""
    with tempfile.TemporaryDirectory() as folder:
        words = add_model(model, folder, "model", options)
        add_inputs(inputs, folder, options)
        path = Path(folder, "values.npz")
        report = call_tool(
            "trace", words, {"layers": not ops, "ops": _to_list(ops), "o": path} | options
        )
        arrays: dict[str, Array] = dict(read_tensors(path))
    return Trace(tuple(map(Place.from_json, report["values"])), arrays)


def _to_list(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
