"""The workflows and the action, as far as they can be tried away from GitHub."""

import os
import re
import shutil

import numpy as np
import pytest
import yaml

from support import conda
from support.programs import MLP, MLP_INPUT, evaluate_mlp, find_wheel, run
from support.tools import ROOT

pytestmark = pytest.mark.wheel

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def test_actionlint(tmp_path):
    """It reads no action's steps, so they are given to it as a workflow too."""
    folder = shutil.copytree(ROOT / ".github/workflows", tmp_path / ".github/workflows")
    shutil.copy(ROOT / "action.yml", tmp_path)
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"gate": job}}
    (folder / "steps.yml").write_text(yaml.safe_dump(steps))

    pages = "".join(path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    examples = re.findall(r"```yaml\n(.*?)```", pages, re.S)
    assert examples
    for index, text in enumerate(examples):
        # As a local action, its inputs are checked.
        (folder / f"example{index}.yml").write_text(text.replace("uses: ./mps-cpu", "uses: ./"))
    run("git", "init", tmp_path)
    run(conda.install("actionlint", "actionlint") / "bin" / "actionlint", cwd=tmp_path)


def run_step(step, folder, status=0, **given):
    inputs = {name: port.get("default") for name, port in ACTION["inputs"].items()} | given
    names = {name: re.search(r"inputs\.(\S+)", text)[1] for name, text in step["env"].items()}
    variables = {name: str(inputs[port]) for name, port in names.items()}
    environment = os.environ | variables | {"RUNNER_TEMP": str(folder)}
    run("bash", "-eo", "pipefail", "-c", step["run"], status=status, cwd=folder, env=environment)


def test_the_action_passes_and_fails(tmp_path):
    install, check = ACTION["runs"]["steps"]
    run_step(install, tmp_path, wheel=find_wheel())
    model = shutil.copy(MLP, tmp_path / "it's $(a model).mlir")
    (case := tmp_path / "my cases" / "one").mkdir(parents=True)
    np.savez(case / "inputs.npz", x=MLP_INPUT)
    given = {"model": model, "cases": case.parent}

    np.savez(case / "expected.npz", probabilities=evaluate_mlp(MLP_INPUT))
    run_step(check, tmp_path, **given)
    assert len(list((tmp_path / "mps-reports").iterdir())) == 3

    np.savez(case / "expected.npz", probabilities=evaluate_mlp(MLP_INPUT) + 0.01)
    run_step(check, tmp_path, status=1, **given)
    assert "<failure" in (tmp_path / "mps-reports" / "numerics.xml").read_text()
    run_step(check, tmp_path, **given, **{"min-psnr": 20})
