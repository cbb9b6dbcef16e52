"""Runs each fuzzer for some CPU time, one after another, and stops each at its first finding."""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.tools import BIN_DIR

TARGETS = ("bytecode", "text", "onnx", "coreml", "mil", "stablehlo", "tensors")
TREE = BIN_DIR.parent / "sanitize"
WORK = TREE / "fuzz"
LIMITS = ("-timeout=10", "-rss_limit_mb=2048", "-malloc_limit_mb=512")


def get_cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run_for(command, seconds, log, environment):
    """Gives the CPU time that it took. libFuzzer's own limit is by the clock."""
    used = 0
    with (
        log.open("w") as stream,
        subprocess.Popen(command, stderr=stream, env=environment) as process,
    ):
        while process.poll() is None:
            if (used := get_cpu_seconds(process)) >= seconds:
                process.send_signal(signal.SIGUSR1)
                process.wait()
            time.sleep(0.2)
    return used


def fuzz(target, seconds, environment):
    """True if nothing was found."""
    program = [TREE / "bin" / f"fuzz-{target}", *LIMITS]
    corpus, log = WORK / target, WORK / f"{target}.log"
    options = [
        "-max_len=16384",
        "-print_final_stats=1",
        "-print_funcs=0",
        f"-artifact_prefix={corpus}-",
    ]
    used, count, finding = 0, 0, None
    while used < seconds and not finding:
        used += run_for([*program, *options, corpus], seconds - used, log, environment)
        text = log.read_text(errors="replace")
        if not (executed := re.search(r"number_of_executed_units: (\d+)", text)):
            sys.exit(f"{target}: the fuzzer failed; see {log}")
        count += int(executed[1])
        if written := re.search(r"Test unit written to (\S+-(crash|leak|oom|timeout)-\w+)", text):
            finding = Path(written[1])
            # A busy machine can time out on any input.
            replay = {"env": environment, "capture_output": True, "check": False}
            if (
                written[2] == "timeout"
                and not subprocess.run([*program, finding], **replay).returncode
            ):
                finding = finding.unlink()
    outcome = f"found {finding}; see {log}" if finding else "nothing found"
    print(f"{target}: {count} inputs in {used:.0f} s of CPU, {outcome}", flush=True)
    return not finding


def main():
    parser = argparse.ArgumentParser("./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=600, help="for each target (default: 600)")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")

    is_clean = True
    for target in arguments.targets or TARGETS:
        if not (WORK / target).exists():
            from fuzz.seeds import write_seeds

            write_seeds(target, WORK / target)
        # Each input is written to files, which is quickest in memory.
        with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
            is_clean &= fuzz(target, arguments.seconds, os.environ | {"TMPDIR": folder})
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
