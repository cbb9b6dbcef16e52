"""ONNX's random ops have their distributions, by SciPy's tests, and draw anew in each run."""

import numpy as np
import pytest
from scipy import stats

import mps_cpu
from support.onnx_cases import parse

COUNT = 20_000
# The draws are seeded, so a pass is repeatable.
LEVEL = 1e-3


def draw(signature, body, *inputs):
    with pytest.warns(UserWarning, match="not those of another runtime"):
        model = mps_cpu.load(parse(f"g {signature} {{ {body} }}"))
    first, second = (list(model(*inputs).values()) for _ in range(2))
    assert not np.array_equal(first[0], second[0])
    model.reset()
    np.testing.assert_array_equal(next(iter(model(*inputs).values())), first[0])
    return first


@pytest.mark.parametrize(
    ("op", "options", "law"),
    [
        ("RandomNormal", "mean = 2.0, scale = 3.0", stats.norm(2, 3)),
        ("RandomUniform", "low = -1.0, high = 4.0", stats.uniform(-1, 5)),
    ],
)
def test_normal_and_uniform(op, options, law):
    body = f"""y = {op} <shape = [{COUNT}], {options}> ()
        z = {op}Like <{options}, seed = 5.0> (x)
        w = {op}Like <{options}> (x)"""
    drawn = draw("(double[N] x) => (float[M] y, double[N] z, double[N] w)", body, np.zeros(COUNT))
    assert all(stats.kstest(x, law.cdf).pvalue > LEVEL for x in drawn)
    assert np.abs(np.corrcoef(drawn) - np.eye(3)).max() < 0.03


def test_bernoulli_and_multinomial():
    chances = np.float32([0.1, 0.6, 0, 0.3])
    coins, classes = draw(
        "(float[N,4] p, float[1,4] logits) => (bool[N,4] coins, int32[1,M] classes)",
        f"""coins = Bernoulli <dtype = 9> (p)
        classes = Multinomial <sample_size = {COUNT}> (logits)""",
        np.tile(chances, (COUNT, 1)),
        np.log(chances + 1e-30)[None] + 3,
    )
    for counts in (coins.sum(0), np.bincount(classes[0])):
        for count, chance in zip(counts, chances, strict=True):
            assert stats.binomtest(count, COUNT, chance).pvalue > LEVEL


def test_dropout_in_training():
    x = np.arange(1, COUNT + 1, dtype=np.float32)
    y, mask = draw(
        "(float[N] x, float ratio, bool trains) => (float[N] y, bool[N] mask)",
        "y, mask = Dropout(x, ratio, trains)",
        *(x, np.float32(0.75), np.True_),
    )
    np.testing.assert_array_equal(y, x * mask * 4)
    assert stats.binomtest(mask.sum(), COUNT, 0.25).pvalue > LEVEL
