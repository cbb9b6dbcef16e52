"""Every op that the dialect defines must have tests, in the files named after its family."""

import re
import runpy
import subprocess
import sys

import pytest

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


@pytest.mark.parametrize("family", FAMILIES)
def test_every_op_has_a_numeric_test(family):
    tests = runpy.run_path(str(ROOT / "test" / "ops" / f"test_{file_stem(family, '_')}.py"))
    marks = [
        mark
        for name in tests
        if name.startswith("test_")
        for mark in getattr(tests[name], "pytestmark", [])
    ]
    covered = {op for mark in marks if mark.name == "covers" for op in mark.args}
    assert defined_ops(family) - covered == set()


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
