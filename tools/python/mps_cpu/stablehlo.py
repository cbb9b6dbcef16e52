"""Turns StableHLO of any form into the generic text that the tools read. It needs jaxlib.

python -m mps_cpu.stablehlo FILE -o generic.mlir
"""

import argparse
import sys
from pathlib import Path

from mps_cpu._errors import InvalidError, UnsupportedError
from mps_cpu._stablehlo import to_generic

__all__ = ["to_generic"]


def main() -> int:
    parser = argparse.ArgumentParser("python -m mps_cpu.stablehlo", description=to_generic.__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="a .mlir file")
    arguments = parser.parse_args()
    try:
        arguments.output.write_text(to_generic(arguments.file.read_bytes()), "utf-8")
    except (OSError, InvalidError, UnsupportedError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 3 if isinstance(error, UnsupportedError) else 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
