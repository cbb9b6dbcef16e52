"""Times `mps-debug audit` beside a plain run, on networks that coremltools converts to f16."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import machine
import networks

# The difference between an audit of these and of one case leaves out compiling.
CASE_COUNT = 11


def call(tool: str, *arguments: object) -> tuple[dict[str, Any], float, float]:
    """The tool's report, its seconds and its peak memory in MB."""
    command = ["/usr/bin/time", "--format=%M", machine.BUILD / "bin" / tool, *arguments]
    start = time.perf_counter()
    done = subprocess.run(
        [*map(str, command), "--json", "--no-cache"], capture_output=True, check=False
    )
    seconds, report = time.perf_counter() - start, json.loads(done.stdout)
    if done.returncode > 1:
        raise RuntimeError(report["error"])
    return report, seconds, int(done.stderr.split()[-1]) * 1024 / 1e6


def measure(name: str, threads: int, rounds: int) -> str:
    inputs = networks.export(name) / "inputs.npz"
    run = [networks.export_coreml(name), f"--threads={threads}"]
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for index in range(CASE_COUNT):
            (case := Path(folder, str(index))).mkdir()
            (case / "inputs.npz").symlink_to(inputs)
        for _ in range(rounds):
            _, first, peak = call("mps-run", *run, "--inputs", inputs)
            timed, _, _ = call("mps-run", *run, "--inputs", inputs, f"--benchmark={CASE_COUNT}")
            report, once, audit_peak = call("mps-debug", "audit", *run, "--inputs", inputs)
            _, all_cases, _ = call("mps-debug", "audit", *run, "--cases", folder)
            run_ms = timed["timing"]["run_ms"]["median"]
            ratios.append(1000 * (all_cases - once) / (CASE_COUNT - 1) / run_ms)
    error = max(float(result["error"]) for result in report["results"])
    return (
        f"{name}: a run takes {run_ms:.0f} ms, and an audit {statistics.median(ratios):.1f} times "
        f"that; from opening the file {once:.2f} s against {first:.2f}; "
        f"peak {audit_peak:.0f} MB against {peak:.0f}; error {error:.2g}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["gpt2", "whisper_encoder"], metavar="NAME")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for name in arguments.models:
        print(measure(name, arguments.threads, arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
