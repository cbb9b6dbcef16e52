"""Programs that Debian lacks, from conda-forge."""

import shutil

import pytest

from support.programs import run
from support.tools import CACHE_DIR


def install(name, *packages):
    """Gives the prefix, or skips the test where there is no micromamba."""
    prefix = CACHE_DIR / name
    if not prefix.exists():
        if not shutil.which("micromamba"):
            pytest.skip(f"needs micromamba, or {' '.join(packages)} installed in {prefix}")
        run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", *packages)
    return prefix
