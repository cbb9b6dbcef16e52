"""Runs clang-tidy on the C++ sources, and remembers which ones were clean."""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
VERDICTS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mps-cpu" / "tidy"
CLANG_TIDY = ("clang-tidy-22", "--quiet", "-p", str(BUILD))

Outcome = Literal["clean", "unchanged", "faulty", "postponed"]


@dataclass(frozen=True)
class Source:
    path: Path
    command: str

    @property
    def object_file(self) -> str:
        return self.command.rpartition(" -o ")[2].split()[0]


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=ROOT, text=True)


def load_sources() -> list[Source]:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    sources = (Source(Path(entry["file"]).resolve(), entry["command"]) for entry in entries)
    # The build also compiles generated sources, and nanobind's.
    return [
        source
        for source in sources
        if source.path.is_relative_to(ROOT) and not source.path.is_relative_to(BUILD)
    ]


def select(sources: list[Source], file: Path) -> Source:
    """The source itself, or for a header a source that includes it, its own if possible."""
    path = file.resolve()
    directive = f'#include "{os.path.relpath(path, ROOT)}"'
    for source in sorted(sources, key=lambda source: source.path.stem != path.stem):
        if source.path == path or directive in source.path.read_text():
            return source
    sys.exit(f"tidy: the build neither compiles nor includes {file}")


def newest_first(sources: list[Source]) -> list[Source]:
    uncommitted = output_of("git", "diff", "--name-only", "HEAD")
    committed = output_of("git", "log", "--name-only", "--format=")
    names = dict.fromkeys((uncommitted + committed).splitlines())
    age = {ROOT / name: rank for rank, name in enumerate(names)}
    return sorted(sources, key=lambda source: age.get(source.path, -1))


def find_project_inputs(source: Source) -> list[Path]:
    """The source and the headers it includes, ours or generated, as the compiler saw them."""
    listing = output_of("ninja", "-C", str(BUILD), "-t", "deps", source.object_file)
    lines = (line.strip() for line in listing.splitlines() if line.startswith(" "))
    paths = {Path(os.path.normpath(BUILD / line)) for line in lines}
    # CMake's wrappers of the precompiled header spell out the checkout's path.
    ours = {p for p in paths if p.is_relative_to(ROOT) and not p.name.startswith("cmake_pch")}
    if source.path not in ours:
        sys.exit(f"tidy: Ninja does not know what {source.path} includes")
    return sorted(ours)


@cache
def hash_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def tool_version() -> str:
    return output_of(CLANG_TIDY[0], "--version")


def verdict_file(source: Source) -> Path:
    """A file named after everything that the verdict depends on, wherever the checkout is."""
    configs = [folder / ".clang-tidy" for folder in source.path.parents]
    inputs = find_project_inputs(source) + [path for path in configs if path.is_file()]
    facts = [tool_version(), *CLANG_TIDY, source.command]
    facts += [f"{path} {hash_file(path)}" for path in inputs]
    return VERDICTS / hashlib.sha256("\n".join(facts).replace(str(ROOT), "").encode()).hexdigest()


def check(source: Source, deadline: float) -> Outcome:
    verdict = verdict_file(source)
    if verdict.exists():
        return "unchanged"
    if time.monotonic() > deadline:
        return "postponed"
    done = subprocess.run(
        [*CLANG_TIDY, str(source.path)], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        print(f"tidy: {source.path.relative_to(ROOT)}\n{done.stdout}{done.stderr}", flush=True)
        return "faulty"
    verdict.touch()
    return "clean"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: all, newest first")
    parser.add_argument("--all", action="store_true", help="do not stop after --minutes")
    parser.add_argument("--minutes", type=float, default=12, help="default: %(default)s")
    arguments = parser.parse_args()
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))

    # Ninja brings the compilation database up to date along with its own files.
    ninja = ["ninja", "--quiet", "-C", str(BUILD), f"-j{jobs}"]
    if subprocess.call([*ninja, "build.ninja"]) != 0:
        return 1
    sources = load_sources()
    if arguments.files:
        sources = list(dict.fromkeys(select(sources, file) for file in arguments.files))
    # Compiling provides the generated and precompiled headers, and the lists of includes.
    if subprocess.call([*ninja, *(source.object_file for source in sources)]) != 0:
        return 1

    VERDICTS.mkdir(parents=True, exist_ok=True)
    deadline = float("inf") if arguments.all else time.monotonic() + arguments.minutes * 60
    with ThreadPoolExecutor(jobs) as pool:
        outcomes = Counter(pool.map(lambda source: check(source, deadline), newest_first(sources)))
    print("clang-tidy:", ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items()))
    if outcomes["postponed"]:
        print("The oldest files did not fit the time budget. Run again, or pass --all.")
    return 1 if outcomes["faulty"] else 0


if __name__ == "__main__":
    sys.exit(main())
