from dataclasses import replace

import pytest

import mps_cpu
from support.arrays import exact, find_mismatch, reseed, sample
from support.graph import VARIANTS, Graph
from support.open_graphs import OpenGenerator
from support.random_graphs import Generator

# Graphs share a file, since starting a process costs more than compiling one.
BATCH_SIZE = 20
QUICK_BATCHES, ALL_BATCHES = 10, 250


BATCHES = [
    pytest.param(i, marks=[pytest.mark.slow] * (i >= QUICK_BATCHES)) for i in range(ALL_BATCHES)
]


def find_fault(got, want, node, graph):
    # An error within f32 can tip a 16-bit rounding by one step, but no more.
    steps = {"float16": 2**13, "bfloat16": 2**16}.get(want.dtype.name, 0)
    tiniest = 2.0**-24 if want.dtype.name == "float16" else 0
    tolerance = {"ulps": max(node.ulps, steps), "atol": tiniest} if node.ulps else {}
    return find_mismatch(got, exact(want), graph.carried(node.dtype), **tolerance)


@pytest.mark.parametrize("batch", BATCHES)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_engines_agree(engines, batch):
    reseed(batch)
    variant = VARIANTS[batch % 4]
    engines[0] = replace(engines[0], checks_any_size=variant in ("dynamic", "unranked"))
    graph = Graph(engines, variant)
    outputs = [
        (seed, node, graph.output(node.value))
        for seed in range(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE)
        for node in Generator(graph, seed).generate()
    ]
    compiled, reference = graph.evaluate()

    faults = [
        f"seed {seed}: {name} = {node.value.origin}\n    {fault}"
        for seed, node, name in outputs
        if (fault := find_fault(compiled[name], reference[name], node, graph))
    ]
    assert all(reference[name].shape == node.shape for _, node, name in outputs)
    assert not faults, "\n".join([f"in {engines[0].folder}", *faults])


@pytest.mark.parametrize("batch", BATCHES)
@pytest.mark.filterwarnings("ignore")
def test_one_model_takes_many_shapes(write_model, monkeypatch, batch):
    """Where the reference engine refuses a shape, so must the compiled code, and then go on."""
    monkeypatch.setenv("MPS_VERIFY_PASSES", "1")
    run_count = 0
    for seed in range(batch * 10, (batch + 1) * 10):
        reseed(seed)
        graph = Graph([], "dynamic")
        generator = OpenGenerator(graph, seed)
        outputs = {graph.output(node.value): node for node in generator.generate()}
        path = write_model(graph.text(), f"{seed}.mlir")
        compiled = mps_cpu.load(path, any_size=True, deterministic=seed % 2 == 0)
        reference = mps_cpu.load(path, engine="reference")
        for shape in generator.draw_shapes(12):
            x = sample(shape, generator.nodes[0].dtype)
            try:
                want = reference(x)
            except mps_cpu.InvalidError:
                with pytest.raises(mps_cpu.InvalidError, match="'arg0'"):
                    compiled(x)
                continue
            got = compiled(x)
            run_count += 1
            for name, node in outputs.items():
                fault = find_fault(got[name], want[name], node, graph)
                assert not fault, f"{path} on {shape}: {name} = {node.value.origin}\n    {fault}"
    assert run_count > 60
