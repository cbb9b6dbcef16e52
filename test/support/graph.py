"""Builds a graph in MLIR's generic form, along with the results that it must give."""

from dataclasses import dataclass

import numpy as np
import pytest

from support.arrays import FLOATS, c64, f32, f64, find_mismatch, si32, type_name

# How a graph presents the arrays that a test gives it as operands.
VARIANTS = (
    "static",  # as inputs of static shape
    "wide",  # the same, run in wide precision
    "dynamic",  # as inputs whose extents are all unknown
    "unranked",  # as unranked inputs; axes, shapes and bounds are inputs too
    "constant",  # as constants
)

# Names ops whose numbers a test checks. The test fails unless each engine has run them all.
covers = pytest.mark.covers


def covers_each(ops):
    """Runs a test once for each of `ops`, which it takes as `op` and covers."""
    return pytest.mark.parametrize("op", [pytest.param(op, marks=covers(op)) for op in ops])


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
    elif array.dtype in (*FLOATS, c64):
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
    def __init__(self, engines, variant):
        self.engines = engines
        self.variant = variant
        self.precision = "wide" if variant == "wide" else "declared"
        self.has_run = False
        self._arguments = []
        self._inputs = {}
        self._lines = []
        self._count = 0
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
        None stands for an absent one, of an op that has several optional operands.
        """
        if any(operand is None for operand in operands):
            present = _join(str(int(operand is not None)) for operand in operands)
            attributes["operandSegmentSizes"] = f"array<i32: {present}>"
        values = [self._operand(operand) for operand in operands if operand is not None]
        dtype = values[0].dtype if dtype is None else dtype
        dtypes = dtype if isinstance(dtype, list) else [dtype] * len(shapes)
        types = [self._declare(*pair, static) for pair in zip(shapes, dtypes, strict=True)]
        attributes = {key: attribute(v) for key, v in attributes.items() if v is not None}
        details = [value.origin for value in values] + [f"{k}={v}" for k, v in attributes.items()]
        origin = f"{mnemonic}({_join(details)})"[:400]
        names = self._emit(mnemonic, values, types, attributes)
        return [Value(*facts, origin) for facts in zip(names, types, dtypes, strict=True)]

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
        if dtype is None and want.dtype not in (f64, np.complex128):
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
        """Checks every expectation in each engine, and returns the first's results by name."""
        outcomes = self.evaluate(text)
        faults = []
        for engine, results in zip(self.engines, outcomes, strict=True):
            for name, value, want, tolerance in self._expectations:
                dtype = self.carried(value.dtype)
                if fault := find_mismatch(results[name], want, dtype, **tolerance):
                    faults.append(f"{engine.name}: {name} = {value.origin}\n    {fault}")
        if faults:
            pytest.fail("\n".join([f"in {self.engines[0].folder}", *faults]), pytrace=False)
        return outcomes[0]

    def output(self, value):
        """Returns `value` from the graph unchecked, and gives its name."""
        self._results.append(value)
        return f"out{len(self._results) - 1}"

    def evaluate(self, text=None):
        """Each engine's results by name."""
        outcomes = [e.run(text or self.text(), self._inputs, self.precision) for e in self.engines]
        names = {f"out{i}" for i in range(len(self._results))} | {e[0] for e in self._expectations}
        assert all(set(results) == names for results in outcomes)
        self.has_run = True
        return outcomes

    def profile(self):
        """The JIT's steps for the graph that has run."""
        return self.engines[0].profile(self.precision)

    def region(self, argument_types, body, terminator="yield"):
        """Text for the `regions` of an op. `body` takes Values and returns those to yield."""
        self._count += 1
        arguments = [
            Value(f"b{self._count}_{i}", self._declare(shape, dtype, False), dtype, "argument")
            for i, (shape, dtype) in enumerate(argument_types)
        ]
        outer, self._lines = self._lines, []
        self._emit(terminator, [self._operand(value) for value in body(*arguments)], [], {})
        inner, self._lines = self._lines, outer
        header = f"^bb0({_join(f'%{value.name}: {value.type}' for value in arguments)}):"
        return "\n".join(["{", header, *inner, "}"])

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
        self._count += 1
        names = [f"v{self._count}_{i}" for i in range(len(types))]
        regions = attributes.pop("regions", None)
        results = f"{_join(f'%{name}' for name in names)} = " if names else ""
        properties = _join(f"{key} = {value}" for key, value in attributes.items())
        self._lines.append(
            f'  {results}"mps.{mnemonic}"({_join(f"%{value.name}" for value in operands)})'
            + (f" <{{{properties}}}>" if properties else "")
            + (f" ({_join(regions)})" if regions else "")
            + f" : ({_join(value.type for value in operands)}) -> ({_join(types)})"
        )
        return names
