import numpy as np
import pytest

from support.arrays import reseed
from support.engine import ENGINES, Engine
from support.graph import VARIANTS, Graph


@pytest.fixture
def engines(tmp_path):
    """Every op test reaches mps-run through here."""
    return [Engine(tmp_path, name) for name in ENGINES]


@pytest.fixture(params=VARIANTS)
def graph(request, engines):
    reseed()
    graph = Graph(engines, request.param)
    # The references overflow and divide by zero on purpose.
    with np.errstate(all="ignore"):
        yield graph


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    """Fails a test that forgets to run its graph, or that is marked with the wrong ops."""
    outcome = yield
    if graph := pyfuncitem.funcargs.get("graph"):
        assert graph.tested_ops, "the graph was never run"
        for mark in pyfuncitem.iter_markers("covers"):
            assert graph.tested_ops & set(mark.args), f"the graph has none of {mark.args}"
    return outcome
