"""Packages with only the graph that Apple specialized for a GPU."""

import math
import plistlib
import shutil
from collections import defaultdict, deque

import numpy as np
import pytest

from support.cases import check_results, stage

DTYPES = {"f16": np.float16, "f32": np.float32, "si32": np.int32}


class Graph:
    """The keyed constants of a file, and the ops that use each value."""

    def __init__(self, dumper, path):
        self.path = path
        self.ops = list(dumper.load(path).walk())
        self.constants = {
            op.results[0]: op.props["value"] for op in self.ops if op.name == "mps.constant"
        }
        self.weights = {v: c for v, c in self.constants.items() if c.kind == "buffer_tensor"}
        self.users = defaultdict(list)
        for op in self.ops:
            for operand in op.operands:
                self.users[operand].append(op)

    def linear_layers(self):
        """For each matmul by a weight: the weight, its bias or None, and whether it is a gate."""
        for op in self.ops:
            if op.name == "mps.matmul" and op.operands[1] in self.weights:
                users = self.users[op.results[0]]
                bias = self.constants.get(users[0].operands[-1])
                gates = {"mps.swish", "mps.sigmoid", "mps.negative"} & {user.name for user in users}
                yield self.weights[op.operands[1]], bias, bool(gates)


def find(folder, pattern):
    (path,) = folder.rglob(pattern)
    return path


def write_package(folder, graph, weights):
    """`weights` yields keys and arrays."""
    folder.mkdir()
    shutil.copyfile(graph.path, folder / graph.path.name)
    offsets = {}
    with (folder / "resources.bin").open("wb") as file:
        for key, array in weights:
            offsets[key] = file.tell()
            # A varint of five bytes, then one of one.
            file.write((array.nbytes << 5 | 16).to_bytes(5, "little"))
            file.write(bytes([array.itemsize * 2 + 1]) + array.tobytes())
    content = {
        "Optimized Modules": {"h18p": {"File Name": graph.path.name}},
        "Resource Offsets": offsets,
    }
    (folder / "manifest.plist").write_bytes(
        plistlib.dumps({"Package Version": {"7.0.56": content}})
    )
    return folder


def derive_weights(portable, specialized, blobs):
    """Apple transposes the weights of linear layers, and joins those of attention."""

    def read(constant):
        data = constant.raw if constant.kind == "dense" else blobs[constant.key][2]
        return np.frombuffer(data, DTYPES[constant.type.elem.text]).reshape(constant.type.shape)

    known = {weight.key: read(weight) for weight in portable.weights.values()}
    # Gates run in another place in the order, so they queue apart.
    queues = defaultdict(deque)
    for weight, bias, is_gate in portable.linear_layers():
        queues[is_gate].append((weight, bias))
    for weight, bias, is_gate in specialized.linear_layers():
        parts = []
        while sum(part.type.shape[0] for part, _ in parts) < weight.type.shape[1]:
            parts.append(queues[is_gate].popleft())
        known[weight.key] = np.concatenate([read(part) for part, _ in parts]).T
        if bias:
            known[bias.key] = np.concatenate([read(part) for _, part in parts])
    return [(weight.key, known[weight.key]) for weight in specialized.weights.values()]


def generate_weights(graph):
    """Values that keep activations near 1."""
    rng = np.random.default_rng(0)
    for value, weight in graph.weights.items():
        shape, dtype = weight.type.shape, DTYPES[weight.type.elem.text]
        user = graph.users[value][0].name
        if dtype == np.int32:
            yield weight.key, np.arange(math.prod(shape), dtype=dtype)
            continue
        unit = rng.random(shape, np.float32) * 2 - 1
        if user == "mps.multiply":
            unit = 0.75 + unit / 4
        elif user == "mps.add":
            unit /= 8
        elif user == "mps.conv_2d_data_gradient":
            unit *= math.sqrt(3 / (4 * shape[-1]))
        elif user != "mps.gather_along_axis":
            unit *= math.sqrt(3 / math.prod(shape[:-1]))
        yield weight.key, unit.astype(dtype)


@pytest.mark.parametrize("name", ["connector", "mainlm", "decoder"])
def test_reduces_to_a_valid_graph(mps_run, shared_dir, name):
    graph = find(find(shared_dir / "apple", f"*{name}*.aimodelc"), "specialized*")
    # Weights are looked for only once the graph has been verified.
    assert "the weights are missing" in mps_run(graph, status=2).stderr


@pytest.mark.parametrize("name", ["connector", "mainlm"])
def test_gives_the_results_of_the_portable_graph(dumper, shared_dir, scratch, name):
    case = stage(find(shared_dir / "apple", f"*{name}*.aimodelc"))
    portable = Graph(dumper, find(case, "original*"))
    specialized = Graph(dumper, find(case, "specialized*"))
    weights = derive_weights(portable, specialized, dumper.package_resources(portable.path.parent))
    package = write_package(scratch / "gpu.mpsgraphpackage", specialized, weights)
    for precision in ("declared", "wide"):
        check_results(package, case, scratch / "results.npz", precision)


@pytest.mark.parametrize(
    "name", ["connector", "mainlm", pytest.param("decoder", marks=pytest.mark.slow)]
)
def test_engines_agree(mps_run, dumper, shared_dir, scratch, name):
    case = stage(find(shared_dir / "apple", f"*{name}*.aimodelc"))
    graph = Graph(dumper, find(case, "specialized*"))
    package = write_package(scratch / "gpu.mpsgraphpackage", graph, generate_weights(graph))
    for engine in ("jit", "reference"):
        mps_run(
            package,
            *("--inputs", case / "inputs.npz", "--precision", "wide"),
            *("--engine", engine, "--output", scratch / f"{engine}.npz"),
        )
    got, want = np.load(scratch / "jit.npz"), np.load(scratch / "reference.npz")
    assert sorted(got) == sorted(want)
    for result in want:
        scale = np.sqrt(np.mean(np.square(want[result], dtype=np.float64)))
        assert 0 < scale < np.inf
        np.testing.assert_allclose(got[result], want[result], rtol=2e-4, atol=2e-4 * scale)
