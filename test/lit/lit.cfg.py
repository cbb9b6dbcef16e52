"""Loaded by lit.site.cfg.py in the build tree; lit itself defines `config`."""

import os
from pathlib import Path

import lit.formats

config.name = "mps-cpu"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["Inputs"]
config.test_source_root = str(Path(__file__).parent)

# LLVM's folder supplies FileCheck, not, split-file and mlir-opt.
config.environment["PATH"] = os.pathsep.join(
    [
        os.environ.get("MPS_BIN_DIR", config.mps_bin_dir),
        config.llvm_bin_dir,
        config.environment["PATH"],
    ]
)
config.substitutions.append(("%examples", str(Path(__file__).parents[2] / "examples")))
