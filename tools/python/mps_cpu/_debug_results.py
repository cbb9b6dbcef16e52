"""What the functions of mps_cpu.debug give. The fields are those of the commands' JSON."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from mps_cpu._arrays import Array


@dataclass(frozen=True)
class _Record:
    @classmethod
    def from_json(cls, entry: Mapping[str, Any]) -> Self:
        # JSON spells NaN and infinity as text.
        values: dict[str, Any] = {
            one.name: float(entry[one.name]) if one.type is float else entry[one.name]
            for one in fields(cls)
        }
        return cls(**values)


@dataclass(frozen=True)
class Place(_Record):
    value: str
    """Our name, such as "v12_matmul"."""
    op: str
    name: str
    """The layer's name in the source model."""
    source_op: str
    module: str


@dataclass(frozen=True)
class Finding(Place):
    kind: str
    severity: str
    """One of fault, warning and note."""
    cause: str
    case: str
    guilty: list[str]


@dataclass(frozen=True)
class Value(Place):
    type: str
    max_abs: float
    headroom: float | None
    nans: int
    infinities: int
    error: float
    added_error: float


@dataclass(frozen=True)
class Outcome(_Record):
    """Of one result in one case."""

    name: str
    case: str
    passed: bool
    ignored: bool
    non_finite: int
    error: float
    problem: str


@dataclass(frozen=True)
class Audit:
    """It is true if the model passed, and prints as the command does."""

    passed: bool
    verdict: str
    results: tuple[Outcome, ...]
    findings: tuple[Finding, ...] = field(repr=False)
    values: tuple[Value, ...] = field(repr=False)
    kept_ops: frozenset[str] = field(repr=False)
    """The names that `op_selector` keeps in f32."""
    text: str = field(repr=False)

    @classmethod
    def from_json(cls, report: Mapping[str, Any]) -> Self:
        return cls(
            report["passed"],
            report["verdict"],
            tuple(map(Outcome.from_json, report["results"])),
            tuple(map(Finding.from_json, report["findings"])),
            tuple(map(Value.from_json, report["values"])),
            frozenset(report["kept_ops"]),
            report["text"],
        )

    @property
    def op_selector(self) -> Callable[[Any], bool]:
        """For coremltools' FP16ComputePrecision, as the command prints it."""
        return lambda op: make_identifier(op.name) not in self.kept_ops

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.text


def make_identifier(name: str) -> str:
    """As coremltools does."""
    return "".join(c if c.isascii() and c.isalnum() else "_" for c in name)


@dataclass(frozen=True)
class Layer(Place):
    cosine: float
    psnr_db: float
    error: float
    added_error: float
    """What it adds by itself, given the other model's operands."""


@dataclass(frozen=True)
class Layers:
    layers: tuple[Layer, ...]

    @classmethod
    def from_json(cls, report: Mapping[str, Any]) -> Self:
        return cls(tuple(map(Layer.from_json, report["layers"])))

    @property
    def worst(self) -> Layer | None:
        """The one that adds the most error, if any does."""
        faulty = (layer for layer in self.layers if layer.added_error > 0)
        return max(faulty, key=lambda layer: layer.added_error, default=None)


class Trace(Mapping[str, Array]):
    """Arrays by the layer's name in the source model. Our own names work too."""

    def __init__(self, places: Sequence[Place], arrays: dict[str, Array]) -> None:
        self.places = tuple(places)
        self._arrays = arrays
        self._keys: dict[str, str] = {}
        # Of several values of one layer, the last has its name.
        for place in reversed(places):
            is_free = place.name and place.name not in self._keys
            self._keys[place.name if is_free else place.value] = place.value

    def __getitem__(self, name: str) -> Array:
        return self._arrays[self._keys.get(name, name)]

    def __iter__(self) -> Iterator[str]:
        return reversed(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
