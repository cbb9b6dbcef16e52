"""Every op that the dialect defines must have tests, in the files named after its family."""

import re
import runpy
import subprocess
import sys

import pytest

from support.liveness import find_live_ops
from support.tools import ROOT

DEFINITIONS = ROOT / "dialect" / "IR"
FAMILIES = re.findall(r"^MPS_FAMILY\((\w+)\)", (DEFINITIONS / "Families.def").read_text(), re.M)


def defined_ops(family):
    text = (DEFINITIONS / f"{family}Ops.td").read_text()
    ops = re.findall(r'^def \w+Op\s*:\s*\w+<\s*"(\w+)"', text, re.M)
    assert len(ops) == len(re.findall(r"^def \w+Op\b", text, re.M)) > 0
    return set(ops)


def file_stem(family, separator):
    return re.sub(r"\B(?=[A-Z])", separator, family).lower()


def find_claims(marks):
    """The ops of `@covers`, on a test or its parameters, unless a default run may leave it out."""
    if any(mark.name in ("skip", "skipif", "slow", "xfail") for mark in marks):
        return
    for mark in marks:
        if mark.name == "covers":
            yield from mark.args
        elif mark.name == "parametrize":
            for case in mark.args[1]:
                yield from find_claims(getattr(case, "marks", []))


@pytest.mark.parametrize("family", FAMILIES)
def test_every_op_has_a_numeric_test(family):
    """That a test runs what it claims is checked in conftest.py, as it runs."""
    tests = runpy.run_path(str(ROOT / "test" / "ops" / f"test_{file_stem(family, '_')}.py"))
    covered = {
        op
        for name in tests
        if name.startswith("test_")
        for op in find_claims(getattr(tests[name], "pytestmark", []))
    }
    assert defined_ops(family) - covered == set()


def test_an_op_whose_result_is_dropped_has_not_run():
    text = """func.func @main(%x: !t) -> !t {
      %a = "mps.square"(%x) : (!t) -> !t
      %dropped = "mps.if"(%x) ({
        %b = "mps.negative"(%a) : (!t) -> !t
        "mps.yield"(%b) : (!t) -> ()
      }) : (!t) -> !t
      %v = "mps.variable_from_tensor"(%x) : (!t) -> !t
      "mps.assign_variable"(%v, %x) : (!t, !t) -> ()
      %c, %d = "mps.split"(%x) : (!t) -> (!t, !t)
      return %d : !t
    }"""
    assert find_live_ops(text) == {"variable_from_tensor", "assign_variable", "split"}


@pytest.mark.parametrize("family", FAMILIES)
def test_every_op_has_a_verifier_test(family):
    text = (ROOT / "test" / "lit" / "dialect" / f"verify-{file_stem(family, '-')}.mlir").read_text()
    rejected = re.findall(r'expected-error @below .*\n.*?"mps\.(\w+)"', text)
    assert defined_ops(family) - set(rejected) == set()


def test_the_dialect_has_all_its_ops():
    assert sum(len(defined_ops(family)) for family in FAMILIES) == 222


def test_the_op_reference_is_current():
    script = ROOT / "tools" / "generate_op_reference.py"
    generated = subprocess.check_output([sys.executable, script], text=True)
    assert generated == (ROOT / "docs" / "ops.md").read_text(), "run ./dev docs"
