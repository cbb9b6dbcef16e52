"""Times the kernels and whole models beside their peers and the machine's limits."""

import argparse
import json
import statistics
import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import chart
import llama
import machine
import workloads
from contestants import LOADERS, ONNX_RUNTIME, OURS, UNCOMPRESSED, XLA, Contestant
from workloads import Workload

# Longer than any engine's idle threads spin.
SETTLE_SECONDS = 0.25


def start_contestants(
    work: Workload, names: list[str], threads: int
) -> dict[str, Contestant | llama.Llama]:
    """ONNX Runtime or XLA starts first, since its results are the expected ones."""
    names = [name for name in names if name != XLA and (work.onnx or name.startswith(OURS))]
    if work.is_stablehlo:
        names.insert(0, XLA)
    if work.uncompressed is None:
        names = [name for name in names if name != UNCOMPRESSED]
    contestants: dict[str, Contestant | llama.Llama] = {}
    for name in sorted(names, key=lambda name: name not in (ONNX_RUNTIME, XLA)):
        if name == llama.NAME:
            if (work.folder / "f16.gguf").exists():
                contestants[name] = llama.Llama(work, threads)
            continue
        contestant = contestants[name] = Contestant(name, work, threads)
        if contestant.failure and name.startswith((OURS, ONNX_RUNTIME, XLA)):
            sys.exit(f"{work.name}: {name}: {contestant.failure}")
    return contestants


def compare(work: Workload, arguments: argparse.Namespace) -> dict[str, Any]:
    """Each ratio is the median of those within a round, so that drift in the machine cancels."""
    setup = machine.measure_setup(work, arguments.threads)
    contestants = start_contestants(work, arguments.engines, arguments.threads)
    times: dict[str, list[float]] = {name: [] for name, c in contestants.items() if not c.failure}
    limit_times = []
    for _ in range(arguments.rounds):
        for name, measured in times.items():
            time.sleep(SETTLE_SECONDS)
            measured.append(contestants[name].time(arguments.seconds))
        time.sleep(SETTLE_SECONDS)
        limits = machine.measure_limits(arguments.threads)
        seconds = setup.gflop / limits.gflops
        if work.name in workloads.STREAMED:
            seconds = work.count_weight_bytes() / 1e9 / limits.read_gbytes_per_second
        limit_times.append(1000 * seconds)

    def get_ratio(numerators: list[float], denominators: list[float]) -> float:
        return statistics.median(a / b for a, b in zip(numerators, denominators, strict=True))

    engines: dict[str, dict[str, Any]] = {}
    for name, contestant in contestants.items():
        contestant.close()
        if contestant.failure:
            engines[name] = {"failure": contestant.failure}
            continue
        engines[name] = {
            "best_ms": min(times[name]),
            "rounds_ms": times[name],
            "first_results_ms": contestant.first_ms,
            "peak_mbytes": contestant.peak_mbytes,
            "over_ours": get_ratio(times[name], times[OURS]),
            "speedup": get_ratio(times[ONNX_RUNTIME], times[name]) if work.onnx else None,
            "of_limit": None if work.changes_shapes else min(limit_times) / min(times[name]),
        }
    weights = work.count_weight_bytes() / 1e6
    return {"weight_mbytes": weights, **asdict(setup), "limit_ms": limit_times, "engines": engines}


def print_model(name: str, model: dict[str, Any]) -> None:
    print(
        f"\n{name}: compile {model['compile_ms']:.0f} ms, from the cache "
        f"{model['cached_compile_ms']:.0f} ms, prepare {model['prepare_ms']:.0f} ms, peak "
        f"{model['peak_mbytes']:.0f} MB for {model['weight_mbytes']:.0f} MB of weights"
    )
    for engine, result in model["engines"].items():
        figures = result.get("failure") or (
            f"{result['best_ms']:10.4g} ms {result['over_ours']:6.2f} of our time "
            f"first results in {result['first_results_ms'] / 1000:5.2f} s, "
            f"peak {result['peak_mbytes']:5.0f} MB"
            + (f"{result['of_limit']:6.0%} of the limit" if result["of_limit"] else "")
        )
        print(f"  {engine:24}{figures}", flush=True)


def measure_kernels(arguments: argparse.Namespace) -> dict[str, Any]:
    rates = machine.time_kernels(arguments.kernels, arguments.threads, arguments.rounds)
    for name, rate in rates.items():
        print(
            f"{name:42}{rate.ms:9.3f} ms{rate.gflops:6.0f} GFLOP/s"
            f"{rate.gbytes_per_second:7.1f} GB/s  {rate.code}"
        )
    return {name: asdict(rate) for name, rate in rates.items()}


def measure_growth(threads: int) -> dict[str, Any]:
    """Widths vary from layer to layer, so that few kernels can be shared."""
    growth = {}
    for layers in (40, 400):
        widths = [128 + i for i in range(layers + 1)]
        setup = machine.measure_setup(workloads.build_mlp("deep", widths, rows=64), threads)
        growth[str(layers)] = asdict(setup)
        print(
            f"{layers} unlike layers: compile {setup.compile_ms:.0f} ms, "
            f"peak {setup.peak_mbytes:.0f} MB"
        )
    return growth


def save(report: dict[str, Any], folder: Path) -> None:
    """Called after each part, so that a run that is cut short keeps what it measured."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.json").write_text(json.dumps(report, indent=1) + "\n")
    if report["models"]:
        chart.draw(report, folder / "results.svg")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--models", nargs="*", choices=workloads.NAMES, default=workloads.NAMES, metavar="NAME")
    engines = [*LOADERS, llama.NAME]
    add("--engines", nargs="*", choices=engines, default=engines, metavar="NAME")
    add("--kernels", default=".", metavar="REGEX", help="of mps-bench; empty for none")
    add("--threads", type=int, default=2, help="for each engine")
    add("--rounds", type=int, default=7, help="turns for each engine")
    add("--seconds", type=float, default=0.4, help="of a turn")
    add("--output", type=Path, default=machine.BUILD / "bench", help="for results.{json,svg}")
    arguments = parser.parse_args()
    arguments.engines = list(dict.fromkeys([OURS, ONNX_RUNTIME, *arguments.engines]))

    report: dict[str, Any] = {"cpu": machine.name_cpu(), "threads": arguments.threads, "models": {}}
    if arguments.kernels:
        report["kernels"] = measure_kernels(arguments)
        report["growth"] = measure_growth(arguments.threads)
        save(report, arguments.output)
    for name in arguments.models:
        if (work := workloads.prepare(name)) is None:
            print(f"\n{name}: skipped, since ../shared is absent")
            continue
        report["models"][name] = compare(work, arguments)
        print_model(name, report["models"][name])
        save(report, arguments.output)
    print(f"\nThe results are in {arguments.output}.")


if __name__ == "__main__":
    main()
