"""Runs one workload in one engine, in a process of its own that takes turns with the others."""

import importlib
import multiprocessing
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

import jax_networks
import networks
import speech
from networks import Array
from workloads import INT8_TOLERANCE, ROOT, Workload

Inputs = dict[str, Array]
# Binds a model to inputs. The call that it gives is all that is timed.
Binder = Callable[[Inputs], Callable[[], Any]]

OURS, UNCOMPRESSED, ONNX_RUNTIME = "mps-cpu", "mps-cpu, uncompressed", "ONNX Runtime"
XLA = "XLA"

# The other engines hold their models meanwhile, so IREE's compiler cannot have the whole machine.
IREE_COMPILE_BYTES, IREE_COMPILE_SECONDS = 10 << 30, 300


def _load_ours(work: Workload, threads: int, deterministic: bool = False) -> Binder:
    import mps_cpu

    model = mps_cpu.load(work.model, threads=threads, deterministic=deterministic, cache=False)

    def bind(inputs: Inputs) -> Callable[[], Any]:
        fresh = [inputs[port.name] for port in model.inputs if not port.is_state]
        if len(fresh) == len(inputs):
            return partial(model, *fresh)
        # State goes on from this call. The step rewrites one position with the same values.
        model(**inputs)
        return lambda: model(*fresh) | model.state

    return bind


def _load_onnx_runtime(work: Workload, threads: int) -> Binder:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(work.onnx, options, ["CPUExecutionProvider"])
    names = [output.name for output in session.get_outputs()]
    return lambda inputs: partial(session.run, names, inputs)


def _load_pytorch(work: Workload, threads: int) -> Binder:
    import torch

    if work.network is None:
        raise LookupError("there is no PyTorch form of it")
    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    module = networks.load(work.network).module.to(memory_format=torch.channels_last)
    return lambda inputs: partial(module, *map(torch.from_numpy, inputs.values()))


def _load_openvino(work: Workload, threads: int) -> Binder:
    import openvino

    # Left alone it would compute in bf16 where it can, and fail the check.
    settings = {"INFERENCE_NUM_THREADS": threads, "INFERENCE_PRECISION_HINT": "f32"}
    settings |= {"PERFORMANCE_HINT": "LATENCY", "KV_CACHE_PRECISION": "f32"}
    request = openvino.Core().compile_model(work.onnx, "CPU", settings).create_infer_request()
    shares = not work.changes_shapes
    return lambda inputs: partial(request.infer, inputs, share_inputs=True, share_outputs=shares)


def _load_iree(work: Workload, threads: int) -> Binder:
    import iree.runtime

    if work.changes_shapes or work.model != work.onnx:
        raise LookupError("not tried: it has dynamic shapes or gigabytes of weights")
    compiled = work.folder / "iree.vmfb"
    if not compiled.exists():
        tools, text = Path(sys.executable).parent, work.folder / "iree.mlir"
        flags = ["--iree-hal-target-device=local", "--iree-llvmcpu-target-cpu=host"]
        flags += ["--iree-hal-local-target-device-backends=llvm-cpu", "--iree-opt-level=O3"]
        flags += ["--iree-opt-data-tiling", "--iree-llvmcpu-stack-allocation-limit=1048576"]
        try:
            for command in (
                [tools / "iree-import-onnx", work.onnx, "-o", text],
                [tools / "iree-compile", text, *flags, "-o", compiled],
            ):
                capped = ["prlimit", f"--data={IREE_COMPILE_BYTES}", *map(str, command)]
                subprocess.run(
                    capped, check=True, capture_output=True, timeout=IREE_COMPILE_SECONDS
                )
        finally:
            text.unlink(missing_ok=True)
    iree.runtime.flags.parse_flags(f"--task_topology_group_count={threads}")
    module = iree.runtime.load_vm_flatbuffer_file(str(compiled), driver="local-task")
    entry = module[module.vm_module.function_names[0].removesuffix("$async")]
    return lambda inputs: partial(entry, *inputs.values())


def _load_xla(work: Workload, _threads: int) -> Binder:
    """It has no setting for its threads, and takes every CPU that the process may use."""
    import jax

    exported, _ = jax_networks.load(work.name)
    call = jax.jit(exported.call)

    def bind(inputs: Inputs) -> Callable[[], Any]:
        arguments, _ = exported.in_tree.unflatten(jax.device_put(list(inputs.values())))
        return lambda: jax.block_until_ready(jax.tree.leaves(call(*arguments)))

    return bind


LOADERS: dict[str, Callable[[Workload, int], Binder]] = {
    OURS: _load_ours,
    "mps-cpu, one thread": lambda work, _: _load_ours(work, 1),
    "mps-cpu, deterministic": partial(_load_ours, deterministic=True),
    UNCOMPRESSED: lambda work, threads: _load_ours(
        replace(work, model=work.uncompressed or work.model), threads
    ),
    ONNX_RUNTIME: _load_onnx_runtime,
    "PyTorch": _load_pytorch,
    "OpenVINO": _load_openvino,
    "IREE": _load_iree,
    XLA: _load_xla,
}
# Imported before the clock starts.
PACKAGES = {OURS: "mps_cpu", ONNX_RUNTIME: "onnxruntime", "PyTorch": "torch"}
PACKAGES |= {"OpenVINO": "openvino", "IREE": "iree.runtime", XLA: "jax"}


def _to_arrays(results: Any) -> list[Array]:
    if hasattr(results, "values"):
        results = list(results.values())
    return list(map(np.asarray, results if isinstance(results, list | tuple) else [results]))


def _generate(bind: Binder, example: Inputs, count: int, is_forced: bool) -> Array:
    """Greedy tokens after the example's own, from an empty cache.

    Where roundings may change a token, the same ones are forced, and each gives its best logit.
    """
    names = [name for name in example if name.startswith("past.")]
    past = {name: example[name][:, :, :0].copy() for name in names}
    new, tokens, seen = example["input_ids"], [], 0
    for _ in range(count):
        positions = np.arange(seen, seen := seen + new.shape[1])[None]
        mask = np.ones((1, seen), np.int64)
        step = {"input_ids": new, "attention_mask": mask, "position_ids": positions}
        logits, *present = _to_arrays(bind(step | past)())
        past = dict(zip(names, present, strict=True))
        new = logits[:, -1:].argmax(-1)
        tokens.append(logits[0, -1, new.item()] if is_forced else new.item())
        if is_forced:
            new = np.array([[1000 + 37 * seen]])
    return np.array(tokens)


def _embed(bind: Binder, largest: Inputs, count: int) -> Array:
    """The first token's embedding for each sentence of `count` batches, no two of one shape."""
    rows = []
    for i in range(count):
        batch, length = 1 + i % 8, 8 + 37 * i % 113
        inputs = {name: array[:batch, :length].copy() for name, array in largest.items()}
        rows.append(_to_arrays(bind(inputs)())[0][:, 0])
    return np.concatenate(rows)


def _choose_call(bind: Binder, work: Workload, inputs: Inputs) -> Callable[[], Any]:
    if work.token_count:
        return partial(_generate, bind, inputs, work.token_count, work.tolerance >= INT8_TOLERANCE)
    if work.batch_count:
        return partial(_embed, bind, inputs, work.batch_count)
    if work.sentence_count:
        sentences = list(map(speech.make_sentence, range(work.sentence_count)))
        return lambda: [_to_arrays(bind(sentence)())[0] for sentence in sentences]
    return bind(inputs)


def _time(call: Callable[[], Any], seconds: float) -> float:
    """The median of the calls that fit, in milliseconds. Short ones are timed in batches."""
    times: list[float] = []
    batch, end = 1, time.perf_counter() + seconds
    while not times or time.perf_counter() < end:
        start = time.perf_counter()
        for _ in range(batch):
            call()
        times.append((time.perf_counter() - start) / batch)
        batch = max(1, int(1e-4 / times[-1]))
    return 1000 * statistics.median(times)


def _measure_peak_mbytes() -> float:
    """getrusage would give the parent's peak, where that is higher."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def _serve(name: str, work: Workload, threads: int, pipe: Connection) -> None:
    try:
        inputs, is_peer = work.load_inputs(), not name.startswith(OURS)
        if work.is_coreml and not is_peer:
            inputs = networks.to_coreml_types(inputs)
        if is_peer and work.is_apples:
            inputs = {key: array.astype(np.float32) for key, array in inputs.items()}
        sys.path.insert(0, str(ROOT / "build" / "python"))
        importlib.import_module(PACKAGES[name.partition(",")[0]])
        start = time.perf_counter()
        timed = _choose_call(LOADERS[name](work, threads), work, inputs)
        results = _to_arrays(timed())
        first_ms = 1000 * (time.perf_counter() - start)
        peak_mbytes = _measure_peak_mbytes()
        if name in (ONNX_RUNTIME, XLA) and not work.is_apples:
            np.savez(work.folder / "expected.npz", *results)
        work.check(results, is_peer)
    except Exception as error:
        pipe.send(" ".join(f"{type(error).__name__}: {error}".split())[:200])
        return
    pipe.send((first_ms, peak_mbytes))
    while seconds := pipe.recv():
        pipe.send(_time(timed, seconds))


class Contestant:
    """Loads, runs once and checks the results. If any of that fails, `failure` says why."""

    def __init__(self, name: str, work: Workload, threads: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(name, work, threads, theirs), daemon=True
        )
        self._process.start()
        theirs.close()
        try:
            answer = self._pipe.recv()
        except EOFError:
            answer = "its process died"
        self.failure: str | None = answer if isinstance(answer, str) else None
        # From loading to the first results. The peak counts Python and NumPy too.
        figures: tuple[float, float] = (0.0, 0.0) if isinstance(answer, str) else answer
        self.first_ms, self.peak_mbytes = figures

    def time(self, seconds: float) -> float:
        self._pipe.send(seconds)
        return float(self._pipe.recv())

    def close(self) -> None:
        if not self.failure:
            self._pipe.send(0)
        self._process.join()
