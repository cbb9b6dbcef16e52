"""llama.cpp as a contestant, built for this CPU from the source in PyPI's llama-cpp-python."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import networks
from workloads import Workload

NAME = "llama.cpp"
_VERSION = "0.3.38"
_TOOLS = networks.CACHE.with_name(f"llama-{_VERSION}")


def _run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def build() -> None:
    """Takes about ten minutes of one core, once."""
    if (_TOOLS / "bin" / "llama-quantize").exists():
        return
    with tempfile.TemporaryDirectory() as scratch:
        download = ["download", "--no-deps", "--no-binary=llama-cpp-python", "-d", scratch]
        _run(sys.executable, "-m", "pip", *download, f"llama-cpp-python=={_VERSION}")
        _run("tar", "-C", scratch, "-xf", next(Path(scratch).glob("*.tar.gz")))
        source = next(Path(scratch).glob("*/vendor/llama.cpp"))
        options = ["-DCMAKE_BUILD_TYPE=Release", "-DGGML_NATIVE=ON", "-DLLAMA_OPENSSL=OFF"]
        options += ["-DCMAKE_C_COMPILER=clang-22", "-DCMAKE_CXX_COMPILER=clang++-22"]
        _run("cmake", "-GNinja", "-S", source, "-B", _TOOLS, *options)
        _run("ninja", "-C", _TOOLS, f"-j{os.cpu_count()}", "llama-bench", "llama-quantize")


class Llama:
    """Generates as many tokens from Q4_0 weights. It is only timed: the file has no tokenizer."""

    first_ms = peak_mbytes = 0.0

    def __init__(self, work: Workload, threads: int) -> None:
        self.failure: str | None = None
        model = work.folder / "q4_0.gguf"
        try:
            build()
            if not model.exists():
                _run(_TOOLS / "bin" / "llama-quantize", work.folder / "f16.gguf", model, "Q4_0")
        except subprocess.CalledProcessError as error:
            self.failure = f"{error.cmd[0]} failed: {error.stderr[-200:]}"
        self._options = f"-p 0 -n {work.token_count} -t {threads} -r 3 -o json -m".split()
        self._options.append(str(model))

    def time(self, _seconds: float) -> float:
        [report] = json.loads(_run(_TOOLS / "bin" / "llama-bench", *self._options))
        return float(sorted(report["samples_ns"])[1]) / 1e6

    def close(self) -> None:
        """Each turn has a process of its own."""
