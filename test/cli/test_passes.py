"""Each pass of ours has a lit test of its own, named after it."""

import re

from support.tools import ROOT

FOLDER = ROOT / "test" / "lit" / "lowering" / "passes"


def test_each_pass_has_a_lit_test(mps_opt):
    listed = re.findall(r"^\s*--([\w-]+)", mps_opt("--list-passes").stdout, re.M)
    passes = {name for name in listed if "mps" in name.split("-")}
    assert "mps-bind-shapes" in passes
    assert {path.stem for path in FOLDER.glob("*.mlir")} == passes
    for name in passes:
        text = (FOLDER / f"{name}.mlir").read_text()
        assert re.search(rf"// RUN: .*--{name}\b", text), f"{name}.mlir does not run its pass"
