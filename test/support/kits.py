"""Makes up what a Mac would leave in a kit of `mps-debug capture`."""

import json
import os
import shutil
import subprocess

import numpy as np
from safetensors.numpy import load_file, save_file

from support.debugging import debug

MACHINE = "system: macOS 15.5\nchip: Made-up M9\n"


def read_inputs(kit, job="model"):
    path = kit / "jobs" / job / "inputs.safetensors"
    return load_file(path) if path.exists() else {}


def leave(kit, stem, values=None, *, status=0, log="", package=None):
    """What run.sh leaves of the run `stem`, such as "model/ours"."""
    path = kit / "results" / stem
    path.parent.mkdir(parents=True, exist_ok=True)
    (kit / "results" / "machine.txt").write_text(MACHINE)
    path.with_suffix(".status").write_text(f"{status}\n")
    path.with_suffix(".log").write_text(log)
    if package:
        shutil.copytree(
            package, path.with_suffix(".mpsgraphpackage"), copy_function=shutil.copyfile
        )
    if values is not None:
        arrays = {name: np.array(value, order="C") for name, value in values.items()}
        save_file(arrays, path.with_suffix(".safetensors"))
    return path.with_suffix(".safetensors")


def check(kit, *options, status=0):
    return debug("capture", "--check", kit, *options, status=status)


def run_on_mock_mac(kit, folder, python="false", runner="exit 0", converter="exit 0"):
    """Runs the kit's own run.sh, with these shell commands in the place of Apple's tools."""
    folder.mkdir()
    programs = {
        "uname": "echo Darwin",
        "sw_vers": "[ $1 = -productName ] && echo macOS || echo 15.5",
        "sysctl": "echo Made-up M9",
        "runner": runner,
        "mpsgraphtool": converter,
        "xcrun": 'if [ $1 = clang ]; then cp "$(command -v runner)" "$5"; else exec "$@"; fi',
        "python3": python,
    }
    for name, body in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    environment = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}
    environment.pop("PYTHON", None)
    return subprocess.run(
        [kit / "run.sh"], env=environment, capture_output=True, text=True, timeout=300, check=False
    )


def read_job(kit, job="model"):
    return json.loads((kit / "jobs" / job / "job.json").read_text())
