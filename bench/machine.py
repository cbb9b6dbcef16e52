"""Measurements that the tools of the build make: the limits, the kernels, and set-up costs."""

import json
import os
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workloads import ROOT, Workload

BUILD = ROOT / "build"


def name_cpu() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.partition(": ")[2] for line in lines if "model name" in line), "unknown")


@dataclass(frozen=True)
class Rate:
    ms: float
    gflops: float
    gbytes_per_second: float
    code: str


def time_kernels(pattern: str, threads: int, repetitions: int) -> dict[str, Rate]:
    """The best repetition of each of mps-bench's benchmarks. They take turns."""
    command = [str(BUILD / "bench" / "mps-bench"), f"--benchmark_filter={pattern}"]
    command += [f"--benchmark_repetitions={repetitions}", "--benchmark_min_time=0.03"]
    command += ["--benchmark_enable_random_interleaving=true", "--benchmark_format=json"]
    report = subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": str(threads)})
    rates = defaultdict(list)
    for run in json.loads(report)["benchmarks"]:
        if run.get("error_occurred"):
            raise RuntimeError(f"{run['name']}: {run['error_message']}")
        if run["run_type"] == "iteration":
            flops, moved = (run.get(key, 0) / 1e9 for key in ("flops", "bytes_per_second"))
            rate = Rate(run["real_time"], flops, moved, run.get("label", ""))
            rates[run["name"].removesuffix("/real_time")].append(rate)
    return {name: min(rates[name], key=lambda rate: rate.ms) for name in sorted(rates)}


@dataclass(frozen=True)
class Limits:
    gflops: float
    read_gbytes_per_second: float

    @staticmethod
    def of(rates: dict[str, Rate]) -> "Limits":
        reads = [rate for name, rate in rates.items() if name.startswith("limit/read")]
        return Limits(rates["limit/fma"].gflops, max(rate.gbytes_per_second for rate in reads))


def measure_limits(threads: int) -> Limits:
    return Limits.of(time_kernels("limit/(fma|read)", threads, repetitions=1))


@dataclass(frozen=True)
class Setup:
    load_ms: float
    compile_ms: float
    cached_compile_ms: float
    prepare_ms: float
    peak_mbytes: float
    # Of the matmuls and convolutions, by their definition.
    gflop: float


def _run(work: Workload, threads: int, cache: str, *options: str) -> tuple[dict[str, Any], float]:
    """mps-run's report, and its peak memory in MB."""
    # A child of this process would inherit its peak.
    command = ["/usr/bin/time", "--format=%M", str(BUILD / "bin" / "mps-run"), str(work.model)]
    command += ["--inputs", str(work.folder / "inputs.npz"), "--threads", str(threads)]
    environment = os.environ | {"MPS_CACHE_DIR": cache}
    done = subprocess.run(
        [*command, "--json", *options], capture_output=True, env=environment, check=False
    )
    report = json.loads(done.stdout)
    if done.returncode != 0:
        raise RuntimeError(f"{work.name}: {report.get('error')}")
    return report, int(done.stderr.split()[-1]) * 1024 / 1e6


def measure_setup(work: Workload, threads: int) -> Setup:
    with tempfile.TemporaryDirectory() as cache:
        cold, peak = _run(work, threads, cache)
        warm, _ = _run(work, threads, cache)
        profiled, _ = _run(work, threads, cache, "--profile")
    kinds = profiled["profile"]["kinds"]
    return Setup(
        load_ms=min(run["timing"]["load_ms"] for run in (cold, warm)),
        compile_ms=cold["timing"]["compile_ms"],
        cached_compile_ms=warm["timing"]["compile_ms"],
        prepare_ms=min(run["timing"]["prepare_ms"] for run in (cold, warm)),
        peak_mbytes=peak,
        gflop=sum(kind["flops"] for kind in kinds if kind["kind"] != "kernel") / 1e9,
    )
