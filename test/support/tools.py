"""Finds the project's folders and calls its command-line tools."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BIN_DIR = Path(os.environ.get("MPS_BIN_DIR", ROOT / "build" / "bin"))
SHARED_DIR = ROOT.parent / "shared"
CACHE_DIR = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mps-cpu"


def run_tool(
    name: str, *arguments: object, status: int | None = 0, **options: Any
) -> subprocess.CompletedProcess[str]:
    """Runs a tool, and checks that it exits with `status` (None: any, but no signal).

    The options go to `subprocess.run`.
    """
    command = [str(BIN_DIR / name), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode < 0 or status not in (None, done.returncode):
        raise AssertionError(
            f"{shlex.join(command)}\nexited with {done.returncode}\n{done.stdout}{done.stderr}"
        )
    return done
