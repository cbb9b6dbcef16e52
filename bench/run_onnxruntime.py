"""Times the ONNX twin of a staged case, and prints the timing as `mps-run --json` does."""

import argparse
import json
import statistics
import time
from pathlib import Path

import numpy as np
import onnxruntime


def milliseconds_since(start: float) -> float:
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path)
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--runs", type=int, required=True)
    arguments = parser.parse_args()
    case: Path = arguments.case

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = arguments.threads
    start = time.perf_counter()
    session = onnxruntime.InferenceSession(case / "twin.onnx", options, ["CPUExecutionProvider"])
    prepare_ms = milliseconds_since(start)

    given = np.load(case / "inputs.npz")
    inputs = {
        name: array.astype(np.float32) if array.dtype.kind == "f" else array
        for name, array in given.items()
    }
    # The twin computes in f32 throughout. Checking it also warms it up.
    tolerance = json.loads((case / "case.json").read_text())["expected_wide"]
    expected = np.load(case / "expected_wide.npz")
    for got, want in zip(session.run(None, inputs), expected.values(), strict=True):
        np.testing.assert_allclose(got, want, **tolerance)

    times = []
    for _ in range(arguments.runs):
        start = time.perf_counter()
        session.run(None, inputs)
        times.append(milliseconds_since(start))
    timing = {"prepare_ms": prepare_ms, "run_ms": {"median": statistics.median(times)}}
    print(json.dumps({"timing": timing}))


if __name__ == "__main__":
    main()
