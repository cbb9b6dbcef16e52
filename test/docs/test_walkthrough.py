"""The IR that docs/compiler.md shows is what the compiler prints."""

import re

import pytest

from support.tools import ROOT

# A block's first line names a file of this folder, and the last stage that it has passed.
BLOCK = re.compile(r"```mlir\n// (\w+\.mlir)(?: after the (\w+) stage)?\n(.*?)```", re.S)
BLOCKS = BLOCK.findall((ROOT / "docs/compiler.md").read_text())
STAGES = ["graph", "conversion", "schedule", "kernel", "llvm"]


def test_each_stage_is_shown():
    assert {stage.lower() for _, stage, _ in BLOCKS} == {"", "flow", *STAGES}


@pytest.mark.parametrize(("name", "stage", "shown"), BLOCKS, ids=[" ".join(b[:2]) for b in BLOCKS])
def test_the_excerpt_is_real(mps_opt, name, stage, shown):
    path, stage = ROOT / "test/docs" / name, stage.lower()
    stages = STAGES[: STAGES.index(stage) + 1] if stage in STAGES else [stage]
    flags = [f"--mps-{each}-pipeline" for each in stages]
    printed = mps_opt(path, *flags).stdout if stage else path.read_text()
    remaining = iter(printed.splitlines())
    for line in shown.splitlines():
        pattern = ".*".join(map(re.escape, line.strip().split("...")))
        assert any(re.fullmatch(pattern, real.strip()) for real in remaining), line
