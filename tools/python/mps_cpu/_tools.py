"""The wheel's commands, each of which hands over to the program of its name."""

import os
import sys
from pathlib import Path
from typing import NoReturn


def find_program(name: str) -> Path:
    return Path(__file__).parent / "bin" / name


def main() -> NoReturn:
    program = find_program(Path(sys.argv[0]).name)
    os.execv(program, [str(program), *sys.argv[1:]])
