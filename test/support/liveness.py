"""Finds the ops that a run of a graph's text cannot do without."""

import re
from dataclasses import dataclass

_TOKEN = re.compile(
    r'(?:(?P<results>%[\w%, ]+) = )?"mps\.(?P<name>\w+)"\((?P<operands>[^)]*)\)'
    r"|\breturn (?P<returned>%[^:]*)|\(\{|\}\)"
)


@dataclass
class _Op:
    name: str | None
    results: set[str]
    operands: set[str]
    parent: "_Op | None"

    def is_live(self, used: set[str]) -> bool:
        """An op without results is there for its effect."""
        is_needed = not self.results or bool(self.results & used)
        return is_needed and (self.parent is None or self.parent.is_live(used))


def _values(text: str | None) -> set[str]:
    return set(re.findall(r"%\w+", text or ""))


def find_live_ops(text: str) -> set[str]:
    """The mps ops, in generic form, that lead to a result or to a change of state."""
    ops: list[_Op] = []
    parents: list[_Op | None] = [None]
    for token in _TOKEN.finditer(text):
        if token[0] == "({":
            parents.append(ops[-1] if ops else None)
        elif token[0] == "})":
            parents.pop()
        else:
            operands = _values(token["operands"] or token["returned"])
            ops.append(_Op(token["name"], _values(token["results"]), operands, parents[-1]))
    used: set[str] = set()
    names = set()
    for op in reversed(ops):
        if op.is_live(used):
            used |= op.operands
            names.add(op.name)
    return {name for name in names if name}
