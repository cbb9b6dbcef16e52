"""mps-debug on the language model, whose several hundred values include a KV cache."""

import numpy as np
import pytest

from support.cases import stage
from support.debugging import debug


@pytest.fixture(scope="module")
def model(shared_dir):
    """The package, and the options that give its inputs."""
    (package,) = shared_dir.glob("apple/*/*mainlm*.aimodelc")
    case = stage(package)
    return case / package.name, "--inputs", case / "inputs.npz"


@pytest.fixture(scope="module")
def values(model, tmp_path_factory):
    """The reference engine stands in for a device, so its roundings are not the JIT's."""
    path = tmp_path_factory.mktemp("trace") / "values.npz"
    debug("trace", *model, "--engine=reference", "-o", path)
    arrays = dict(np.load(path))
    path.unlink()
    assert len(arrays) > 250
    return arrays


@pytest.fixture
def blame(model, scratch):
    def run(arrays, status):
        np.savez(scratch / "captured.npz", **arrays)
        return debug("blame", *model, "--against", scratch / "captured.npz", status=status)

    return run


def test_unaltered_values_are_not_blamed(blame, values):
    result = blame(values, 0)
    assert (result["checked"], result["first_bad"]) == (len(values), None)
    blame(dict(list(values.items())[::7]), 0)


@pytest.mark.parametrize("op", ["matmul", "softmax", "strided_slice_update"])
def test_one_perturbed_element_is_blamed(blame, values, op):
    names = [name for name in values if name.split("_", 1)[1] == op]
    name = names[len(names) // 2]
    wrong = values[name].copy()
    place = np.unravel_index(np.abs(wrong).argmax(), wrong.shape)
    wrong[place] *= 1.05
    bad = blame(values | {name: wrong}, 1)["first_bad"]
    assert (bad["value"], bad["op"]) == (name, f"mps.{op}")
    assert bad["comparison"]["worst"]["index"] == list(place)


def test_the_jit_agrees_with_the_reference_op_by_op(model):
    assert debug("blame", *model)["checked"] > 250


def test_audit_finds_nothing(model):
    assert debug("audit", *model)["first_non_finite"] is None
