"""Builds a graph in MLIR's generic form, along with the results that it must give."""

from dataclasses import dataclass

import numpy as np
import pytest

from support.arrays import FLOATS, f32, f64, find_mismatch, si32, type_name

# How a graph presents the arrays that a test gives it as operands.
VARIANTS = (
    "static",  # as inputs of static shape
    "wide",  # the same, run in wide precision
    "dynamic",  # as inputs whose extents are all unknown
    "unranked",  # as unranked inputs; axes, shapes and bounds are inputs too
    "constant",  # as constants
)

covers = pytest.mark.covers


def variants(*names):
    """Limits a test to some of the VARIANTS."""
    return pytest.mark.parametrize("graph", names, indirect=True)


@dataclass(frozen=True)
class Value:
    name: str
    type: str
    dtype: np.dtype
    # Says in a failure what the value is.
    origin: str


def tensor_type(shape, dtype):
    """An extent of None is dynamic, and a shape of None is unranked."""
    extents = ["*"] if shape is None else ["?" if n is None else str(n) for n in shape]
    return f"tensor<{'x'.join([*extents, type_name(dtype)])}>"


def dense(array):
    if array.size == 0:
        literal = ""
    elif array.dtype in FLOATS:
        literal = f'"0x{array.tobytes().hex()}"'
    else:
        literal = str(array.tolist()).lower()
    return f"dense<{literal}> : {tensor_type(array.shape, array.dtype)}"


def attribute(value):
    """A string is taken as MLIR's own spelling, such as "unit"."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value} : {'si32' if value < 0 else 'ui32'}"
    if isinstance(value, np.dtype):
        return type_name(value)
    return dense(value) if isinstance(value, np.ndarray) else value


def _join(items):
    return ", ".join(items)


class Graph:
    def __init__(self, engine, variant):
        self.engine = engine
        self.variant = variant
        self.precision = "wide" if variant == "wide" else "declared"
        # The ops of a graph that has run and passed.
        self.tested_ops = set()
        self._ops = {"module", "func", "return"}
        self._arguments = []
        self._inputs = {}
        self._lines = []
        self._results = []
        self._expectations = []

    def carried(self, dtype):
        """The type in which results declared as `dtype` are computed and written."""
        return f32 if self.precision == "wide" and dtype in FLOATS else dtype

    def input(self, array, static=False):
        name = f"arg{len(self._inputs)}"
        self._inputs[name] = np.array(array, order="C")
        origin = tensor_type(array.shape, array.dtype)
        value = Value(name, self._declare(array.shape, array.dtype, static), array.dtype, origin)
        self._arguments.append(value)
        return value

    def constant(self, array, literal=None):
        """`literal` spells the attribute, where the plain dense form is not wanted."""
        type_ = tensor_type(array.shape, array.dtype)
        (name,) = self._emit("constant", [], [type_], {"value": literal or dense(array)})
        return Value(name, type_, array.dtype, f"constant {type_}")

    def op(self, mnemonic, operands, shapes, dtype=None, static=False, **attributes):
        """Adds an op with a result of each shape, by default in the first operand's type.

        An operand is a Value, an array, or a list or integer that stands for si32 values.
        """
        values = [self._operand(operand) for operand in operands]
        dtype = values[0].dtype if dtype is None else dtype
        types = [self._declare(shape, dtype, static) for shape in shapes]
        attributes = {key: attribute(v) for key, v in attributes.items() if v is not None}
        details = [value.origin for value in values] + [f"{k}={v}" for k, v in attributes.items()]
        origin = f"{mnemonic}({_join(details)})"[:400]
        names = self._emit(mnemonic, values, types, attributes)
        return [Value(name, type_, dtype, origin) for name, type_ in zip(names, types, strict=True)]

    def apply(self, mnemonic, operands, shape, **options):
        """Adds an op with one result."""
        return self.op(mnemonic, operands, [shape], **options)[0]

    def expect(self, value, want, **tolerance):
        """Returns `value` from the graph. See `find_mismatch` for the tolerance."""
        self._expectations.append((f"out{len(self._results)}", value, np.asarray(want), tolerance))
        self._results.append(value)

    def expect_state(self, argument, want):
        self._expectations.append((argument.name, argument, np.asarray(want), {}))

    def check(self, mnemonic, operands, want, dtype=None, ulps=None, atol=None, **options):
        """Adds an op that must give `want`. If that is f64, the op has its operand's type."""
        want = np.asarray(want)
        if dtype is None and want.dtype != f64:
            dtype = want.dtype
        value = self.apply(mnemonic, operands, want.shape, dtype=dtype, **options)
        self.expect(value, want, ulps=ulps, atol=atol)
        return value

    def text(self):
        names = _join(f"%{value.name}" for value in self._results)
        types = _join(value.type for value in self._results)
        signature = f"({_join(value.type for value in self._arguments)}) -> ({types})"
        return "\n".join(
            [
                '"mps.module"() ({',
                f'"mps.func"() <{{function_type = {signature}, sym_name = "main"}}> ({{',
                f"^bb0({_join(f'%{value.name}: {value.type}' for value in self._arguments)}):",
                *self._lines,
                f'  "mps.return"({names}) : ({types}) -> ()',
                "}) : () -> ()",
                "}) : () -> ()\n",
            ]
        )

    def run(self, text=None):
        """Checks every expectation, and returns the results by name."""
        results = self.engine.run(text or self.text(), self._inputs, self.precision)
        assert set(results) == {name for name, *_ in self._expectations}
        faults = []
        for name, value, want, tolerance in self._expectations:
            if fault := find_mismatch(results[name], want, self.carried(value.dtype), **tolerance):
                faults.append(f"{name} = {value.origin}\n    {fault}")
        if faults:
            pytest.fail("\n".join([f"in {self.engine.folder}", *faults]), pytrace=False)
        self.tested_ops = self._ops
        return results

    def _declare(self, shape, dtype, static):
        if not static:
            shape = {"dynamic": [None] * len(shape), "unranked": None}.get(self.variant, shape)
        return tensor_type(shape, dtype)

    def _operand(self, operand):
        if isinstance(operand, Value):
            return operand
        if isinstance(operand, np.ndarray | np.generic):
            array = np.asarray(operand)
            return self.constant(array) if self.variant == "constant" else self.input(array)
        array = np.array(operand, si32)
        is_input = self.variant == "unranked"
        value = self.input(array, static=True) if is_input else self.constant(array)
        return Value(value.name, value.type, si32, str(operand))

    def _emit(self, mnemonic, operands, types, attributes):
        names = [f"v{len(self._lines)}_{i}" for i in range(len(types))]
        results = f"{_join(f'%{name}' for name in names)} = " if names else ""
        properties = _join(f"{key} = {value}" for key, value in attributes.items())
        self._lines.append(
            f'  {results}"mps.{mnemonic}"({_join(f"%{value.name}" for value in operands)})'
            + (f" <{{{properties}}}>" if properties else "")
            + f" : ({_join(value.type for value in operands)}) -> ({_join(types)})"
        )
        self._ops.add(mnemonic)
        return names
