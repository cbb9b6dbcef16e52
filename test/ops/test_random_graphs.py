import pytest

from support.arrays import exact, find_mismatch, reseed
from support.graph import VARIANTS, Graph
from support.random_graphs import Generator

# Graphs share a file, since starting a process costs more than compiling one.
BATCH_SIZE = 20
QUICK_BATCHES, ALL_BATCHES = 10, 250


@pytest.mark.parametrize(
    "batch",
    [pytest.param(i, marks=[pytest.mark.slow] * (i >= QUICK_BATCHES)) for i in range(ALL_BATCHES)],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_engines_agree(engines, batch):
    reseed(batch)
    graph = Graph(engines, VARIANTS[batch % 4])
    outputs = [
        (seed, node, graph.output(node.value))
        for seed in range(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE)
        for node in Generator(graph, seed).generate()
    ]
    compiled, reference = graph.evaluate()

    faults = []
    for seed, node, name in outputs:
        got, want = compiled[name], reference[name]
        assert want.shape == node.shape
        # An error within f32 can tip a 16-bit rounding by one step, but no more.
        steps = {"float16": 2**13, "bfloat16": 2**16}.get(want.dtype.name, 0)
        tiniest = 2.0**-24 if want.dtype.name == "float16" else 0
        tolerance = {"ulps": max(node.ulps, steps), "atol": tiniest} if node.ulps else {}
        if fault := find_mismatch(got, exact(want), graph.carried(node.dtype), **tolerance):
            faults.append(f"seed {seed}: {name} = {node.value.origin}\n    {fault}")
    assert not faults, "\n".join([f"in {engines[0].folder}", *faults])
