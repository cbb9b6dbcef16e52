"""One model for each op family, which calls all the examples of test/compatibility."""

import re

import numpy as np

from support.tools import ROOT

FOLDER = ROOT / "test" / "compatibility"
FAMILIES = re.findall(r"^MPS_FAMILY\((\w+)\)", (ROOT / "dialect/IR/Families.def").read_text(), re.M)

_FUNCTION = re.compile(r"^func\.func @(\w+)\((.*)\) -> (.*) \{$", re.M)
_TENSOR = re.compile(r"tensor<(?:[^<>]|<\w+>)*>")


def get_model(family):
    """The examples whose shapes depend on data are left out: they cannot be compiled."""
    text = (FOLDER / f"{family}.mlir").read_text()
    if "@main(" in text:
        return text
    if family in ("Activation", "Elementwise"):
        # One element would reach few of a function's branches, and fill no vector.
        text = "func.func".join(
            part if re.search(r"tensor<([2-9]|1\d|1x\d)", part) else part.replace("<1x", "<49x")
            for part in text.split("func.func")
        )
    arguments, calls, results = {}, [], {}
    for name, takes, gives in _FUNCTION.findall(text):
        if "?" in gives:
            continue
        operands = {f"%{name}_x{i}": t for i, t in enumerate(_TENSOR.findall(takes))}
        values = {f"%{name}_y{i}": t for i, t in enumerate(_TENSOR.findall(gives))}
        calls.append(
            f'{", ".join(values)} = "mps.call"({", ".join(operands)}) <{{callee = @{name}}}>'
            f" : ({', '.join(operands.values())}) -> {gives}"
        )
        arguments |= operands
        results |= values
    assert calls
    types = ", ".join(results.values())
    signature = ", ".join(f"{name}: {t}" for name, t in arguments.items())
    body = "\n".join([*calls, f"return {', '.join(results)} : {types}"])
    return f"func.func @main({signature}) -> ({types}) {{\n{body}\n}}\n{text}"


def make_inputs(ports):
    """Floats of either sign, so that some ops make NaNs, and integers that are valid indices."""
    random = np.random.default_rng(0)

    def make(port):
        if port.dtype.name.startswith(("bool", "int", "uint")):
            return random.integers(port.shape == (), 2, port.shape)
        real, imaginary = random.normal(size=(2, *port.shape))
        return real + 1j * imaginary if "complex" in port.dtype.name else real

    def get_file_type(dtype):
        return re.sub(r"int[24]$", "int8", dtype.name) if "int" in dtype.name else dtype

    return {port.name: np.array(make(port)).astype(get_file_type(port.dtype)) for port in ports}
