"""Runs an Apple-written package through mps-run, and its ONNX twin through ONNX Runtime."""

import argparse
import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BIN_DIR = Path(os.environ.get("MPS_BIN_DIR", ROOT / "build" / "bin"))
SHARED_DIR = ROOT.parent / "shared"
CASES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mps-cpu" / "cases"


@dataclass(frozen=True)
class Measurement:
    run_ms: float
    compile_ms: float | None
    load_and_prepare_ms: float
    peak_bytes: int


def measure(command: list[str]) -> Measurement:
    """Runs a contestant in a process of its own, whose peak memory the kernel reports."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        report = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{shlex.join(command)} exited with {process.returncode}\n{report}")
    timing = json.loads(report)["timing"]
    return Measurement(
        run_ms=timing["run_ms"]["median"],
        compile_ms=timing.get("compile_ms"),
        load_and_prepare_ms=timing.get("load_ms", 0) + timing["prepare_ms"],
        peak_bytes=usage.ru_maxrss * 1024,
    )


def stage(package: Path) -> Path:
    script = SHARED_DIR / "tools" / "stage_cases.py"
    command = [sys.executable, "-B", str(script), "--onnx", str(CASES), str(package)]
    return Path(subprocess.check_output(command, text=True).strip())


def mps_run_command(case: Path, precision: str, threads: int, runs: int) -> list[str]:
    facts = json.loads((case / "case.json").read_text())
    expected = "expected" if precision == "declared" else "expected_wide"
    words = [
        *(BIN_DIR / "mps-run", case / facts["package"], "--inputs", case / "inputs.npz"),
        *("--expect", case / f"{expected}.npz", "--precision", precision),
        *("--atol", facts[expected]["atol"], "--rtol", facts[expected]["rtol"]),
        *("--threads", threads, "--benchmark", runs, "--json"),
    ]
    return list(map(str, words))


def onnxruntime_command(case: Path, threads: int, runs: int) -> list[str]:
    script = Path(__file__).with_name("run_onnxruntime.py")
    return [sys.executable, str(script), str(case), f"--threads={threads}", f"--runs={runs}"]


def print_table(rounds: dict[str, list[Measurement]]) -> None:
    """Noise only adds time, so the best round counts. For memory it is the worst."""
    print(f"{'':24}{'run':>12}{'compile':>12}{'load+prepare':>15}{'peak memory':>14}")
    for name, measurements in rounds.items():
        compile_times = [m.compile_ms for m in measurements if m.compile_ms is not None]
        compile_time = f"{min(compile_times) / 1000:.2f} s" if compile_times else "-"
        print(
            f"{name:24}{min(m.run_ms for m in measurements):9.2f} ms{compile_time:>12}"
            f"{min(m.load_and_prepare_ms for m in measurements) / 1000:13.2f} s"
            f"{max(m.peak_bytes for m in measurements) / 1e9:11.2f} GB"
        )
    ours, theirs = (min(m.run_ms for m in measurements) for measurements in rounds.values())
    print(f"mps-run runs at {theirs / ours:.2f} times the speed of ONNX Runtime.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--case", default="vibevoice_decoder_fp16_t64", help="a stateless package")
    parser.add_argument(
        "--precision", choices=("declared", "wide"), default="declared", help="of mps-run"
    )
    parser.add_argument("--threads", type=int, default=2, help="for each contestant")
    parser.add_argument("--rounds", type=int, default=3, help="processes for each contestant")
    parser.add_argument("--runs", type=int, default=3, help="timed runs in each process")
    arguments = parser.parse_args()

    if not SHARED_DIR.is_dir():
        print("Skipped the comparison with ONNX Runtime: ../shared is absent.")
        return
    packages = sorted(SHARED_DIR.glob(f"apple/*/{arguments.case}.*"))
    if not packages:
        parser.error(f"../shared/apple holds no package named {arguments.case}")
    case = stage(packages[0])
    if not (case / "twin.onnx").exists():
        parser.error(f"{case.name} has state, and so no ONNX twin")

    threads, runs = arguments.threads, arguments.runs
    commands = {
        f"mps-run, {arguments.precision}": mps_run_command(
            case, arguments.precision, threads, runs
        ),
        f"ONNX Runtime {version('onnxruntime')}": onnxruntime_command(case, threads, runs),
    }
    rounds: dict[str, list[Measurement]] = {name: [] for name in commands}
    # Taking turns exposes both to the same drift in the machine's speed.
    for turn in range(1, arguments.rounds + 1):
        for name, command in commands.items():
            rounds[name].append(measure(command))
            print(f"round {turn}: {name}: {rounds[name][-1].run_ms:.2f} ms", file=sys.stderr)
    print(f"\n{case.name}, {threads} threads, median of {runs} runs, best of {arguments.rounds}")
    print_table(rounds)


if __name__ == "__main__":
    main()
