import numpy as np
import pytest

from support.arrays import reseed
from support.engine import Engine
from support.graph import VARIANTS, Graph

# The first test of each op family also compares deterministic bits; with --slow, all do.
_seen_modules = set()


@pytest.fixture
def engines(request, tmp_path):
    """Every op test reaches mps-run through here."""
    variant = getattr(request.node, "callspec", None) and request.node.callspec.params.get("graph")
    # Deterministic code answers for one variant, which checks its numbers at no extra cost.
    options = ("--deterministic",) if variant == "dynamic" else ()
    is_first = request.module not in _seen_modules
    _seen_modules.add(request.module)
    checks = is_first or (variant == "static" and request.config.getoption("--slow"))
    jit = Engine(tmp_path, "jit", options, checks, variant in ("dynamic", "unranked"))
    return [jit, Engine(tmp_path, "reference")]


@pytest.fixture(params=VARIANTS)
def graph(request, engines):
    reseed()
    graph = Graph(engines, request.param)
    # The references overflow and divide by zero on purpose.
    with np.errstate(all="ignore"):
        yield graph


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    """Fails a test that forgets to run its graph, or that claims an op which it does not run."""
    outcome = yield
    if graph := pyfuncitem.funcargs.get("graph"):
        assert graph.has_run, "the graph was never run"
    if claimed := {op for mark in pyfuncitem.iter_markers("covers") for op in mark.args}:
        for engine in pyfuncitem.funcargs["engines"]:
            idle = claimed - engine.ops_run
            assert not idle, f"@covers names {sorted(idle)}, which {engine.name} did not run"
    return outcome
