"""A pytest plugin that runs coremltools' own op tests, with mps-cpu in place of Core ML.

    pytest -p support.coremltools_suite --pyargs coremltools.converters.mil.mil.ops.tests

It must be loaded before those tests are, so it needs a process of its own.
"""

import gc
import logging
import os
import platform
import random
import sys
import tempfile
import zlib
from collections import Counter, defaultdict

import numpy as np
import pytest

from support.tools import BIN_DIR, ROOT

sys.path.insert(0, str(BIN_DIR.parent / "python"))
logging.disable(logging.CRITICAL)
# The f16 runs allow an error of 0.5, so the f32 ones are those that judge the numbers.
os.environ |= {
    "INCLUDE_MIL_FP32_UNIT_TESTS": "1",
    "TQDM_DISABLE": "1",
}

import coremltools as ct  # noqa: E402
from coremltools.converters.mil import testing_utils  # noqa: E402
from coremltools.converters.mil.mil import Block, types  # noqa: E402

import mps_cpu.coreml  # noqa: E402
from support.onnx_cases import get_magnitude  # noqa: E402

LISTS = ROOT / "test" / "importers"
# Of the largest result: ten times the spacing of f16 at 1.
F16_TOLERANCE = 1e-2
# Of each test. Its other runs, up to a thousand, use the reference engine, in half the time.
COMPILED_RUNS = 12


class Listing:
    """Each line has the start of a test's name, and any `parameter=value` that it must have."""

    def __init__(self, path):
        lines = path.read_text().splitlines()
        self.lines = [line for line in lines if line and not line.startswith("#")]
        self.unused = set(self.lines)

    def has(self, item):
        parameters = {
            f"{name}={value}".replace(" ", "") for name, value in get_parameters(item).items()
        }
        found = {
            line
            for line in self.lines
            if get_name(item).startswith(line.split()[0]) and parameters >= set(line.split()[1:])
        }
        self.unused -= found
        return bool(found)


class Watch:
    """Notes what became of the models of one test."""

    def __init__(self, patch):
        self.was_asked = False
        self.refusal = None
        predict = ct.models.MLModel.predict

        def watch(model, *arguments, **options):
            self.was_asked = True
            try:
                return predict(model, *arguments, **options)
            except mps_cpu.UnsupportedError as error:
                self.refusal = error
                raise

        patch.setattr(ct.models.MLModel, "predict", watch)


REFUSALS = Listing(LISTS / "coreml_refusals.txt")
EXCLUSIONS = Listing(LISTS / "coreml_exclusions.txt")
REFUSED, COMPILED = set(), set()
VERDICTS = Counter()


def get_name(item):
    return f"{item.path.parent.name}/{item.path.name}::{item.nodeid.partition('::')[2]}"


def get_parameters(item):
    parameters = dict(item.callspec.params) if hasattr(item, "callspec") else {}
    if precision := getattr(parameters.get("backend"), "precision", None):
        parameters["precision"] = precision
        parameters["backend"] = parameters["backend"].backend
    return parameters


def get_backend(item):
    return str(get_parameters(item).get("backend", "neuralnetwork"))


def is_op_test(item):
    """The others check only coremltools itself."""
    return "backend" in get_parameters(item) or "test/neural_network" in str(item.path)


def group_runs(items):
    """The runs of each test and backend, in a seeded order that starts with one in f32."""
    groups = defaultdict(list)
    for item in items:
        groups[get_name(item).partition("[")[0] + get_backend(item)].append(item)
    for name, runs in groups.items():
        random.Random(name).shuffle(runs)
        exact = next((run for run in runs if get_parameters(run).get("precision") == "fp32"), None)
        runs.sort(key=lambda run: run is not exact)
    return list(groups.values())


def compare_by_type(
    *, mlmodel, expected_outputs, atol, compare=testing_utils.compare_backend, **rest
):
    """Some f32 runs are of a model that has f16 tensors of its own, and so cannot meet 1e-4."""
    function = mlmodel._mil_program.functions["main"]
    values = [*function.inputs.values(), *(x for op in function.operations for x in op.outputs)]
    if rest["dtype"] == "fp32" and any(x.dtype == types.fp16 for x in values):
        largest = max(get_magnitude(np.asarray(x, float)) for x in expected_outputs.values())
        atol = max(atol, F16_TOLERANCE * largest)
    return compare(mlmodel=mlmodel, expected_outputs=expected_outputs, atol=atol, **rest)


def pytest_addoption(parser):
    parser.addoption("--sample", type=int, help="take so many seeded runs of each test")
    parser.addoption("--check-lists", action="store_true", help="fail if a line names no test")


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore")
    mps_cpu.coreml.install()
    testing_utils.compare_backend = compare_by_type
    # coremltools checks its own IR after each of a hundred passes, in 40% of the time.
    Block.validate = lambda *_, **__: None


@pytest.hookimpl(tryfirst=True)
def pytest_make_parametrize_id(val, argname):
    is_backend = argname == "backend" and hasattr(val, "precision")
    return f"{val.backend}-{val.precision}" if is_backend else None


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc):
    # The parameters are iterators, which a class that inherits the test would find used up.
    for mark in metafunc.definition.iter_markers("parametrize"):
        if len(mark.args) == 2:
            object.__setattr__(mark, "args", (mark.args[0], list(mark.args[1])))
        elif "argvalues" in mark.kwargs:
            mark.kwargs["argvalues"] = list(mark.kwargs["argvalues"])


def pytest_collection_modifyitems(config, items):
    REFUSED.update(item for item in items if REFUSALS.has(item))
    items[:] = [item for item in items if not EXCLUSIONS.has(item)]
    folders = {item.path.parent.name for item in items}
    unused = [x for x in REFUSALS.unused | EXCLUSIONS.unused if x.partition("/")[0] in folders]
    if unused and config.getoption("--check-lists"):
        raise pytest.UsageError(f"these lines name no test: {sorted(unused)}")
    groups = group_runs(items)
    COMPILED.update(run for runs in groups for run in runs[:COMPILED_RUNS])
    if count := config.getoption("--sample"):
        items[:] = [run for runs in groups for run in runs[:count] if is_op_test(run)]


def pytest_runtest_setup():
    # Each conversion collects garbage, which would walk all that earlier tests have kept.
    gc.collect()
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    # Whichever tests run, each has the same inputs.
    seed = zlib.crc32(get_name(item).encode())
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)

    engine, failure = "jit" if item in COMPILED else "reference", None
    mps_cpu.coreml.install(engine=engine, threads=1, cache=False)
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        # Some tests are given up for bugs on one kind of Mac.
        patch.setattr(platform, "machine", lambda: "")
        patch.setattr(tempfile, "tempdir", folder)
        watch = Watch(patch)
        try:
            yield
        except pytest.xfail.Exception:
            raise
        except (Exception, pytest.fail.Exception) as error:
            failure = error
    VERDICTS[judge(item, watch, failure), get_backend(item)] += 1


def judge(item, watch, failure):
    if not watch.was_asked:
        if failure:
            pytest.skip(f"coremltools alone raises {type(failure).__name__}")
        return "ran no model"
    if watch.refusal:
        if item not in REFUSED:
            raise watch.refusal
        return "refused"
    if failure:
        raise failure
    assert item not in REFUSED, "this runs, but coreml_refusals.txt lists it"
    return "agreed"


def pytest_terminal_summary(terminalreporter):
    for (verdict, backend), count in sorted(VERDICTS.items()):
        terminalreporter.write_line(f"mps-cpu: {count} {verdict} as {backend}")
