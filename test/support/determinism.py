"""Compares deterministic results between thread counts and instruction sets."""

import hashlib
from functools import cache
from pathlib import Path

from support.tools import run_tool

# Each level of x86-64, with a feature that shows whether this machine has it.
_LEVELS = {"x86-64": "sse2", "x86-64-v3": "avx2", "x86-64-v4": "avx512vl"}


@cache
def settings():
    """Options that between them cover 1, 2 and 5 threads and every level that can run."""
    features = Path("/proc/cpuinfo").read_text().split()
    cpus = [("--cpu", cpu) for cpu, feature in _LEVELS.items() if feature in features]
    cpus += [()] * (3 - len(cpus))
    return [(*cpu, "--threads", threads) for cpu, threads in zip(cpus, (2, 1, 5), strict=True)]


def check_same_bits(arguments, results):
    """`arguments` make mps-run write the safetensors file `results`. Returns its hash."""
    hashes = {}
    for options in settings():
        run_tool("mps-run", *arguments, "--deterministic", *options)
        hashes[options] = hashlib.sha256(results.read_bytes()).hexdigest()
    assert len(set(hashes.values())) == 1, hashes
    return hashes.popitem()[1]
