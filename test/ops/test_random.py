import numpy as np
from scipy import special, stats

from support.arrays import bf16, exact, f16, f32, sample, si32, ui64
from support.graph import covers, variants


def philox(counter, key):
    """Philox4x32-10 of Salmon et al., on Python integers."""
    x = [counter >> shift & 0xFFFFFFFF for shift in (0, 32, 64, 96)]
    keys = [key & 0xFFFFFFFF, key >> 32]
    for _ in range(10):
        (high0, low0), (high1, low1) = (
            divmod(x[0] * 0xD2511F53, 2**32),
            divmod(x[2] * 0xCD9E8D57, 2**32),
        )
        x = [high1 ^ x[1] ^ keys[0], low1, high0 ^ x[3] ^ keys[1], low0]
        keys = [(keys[0] + 0x9E3779B9) % 2**32, (keys[1] + 0xBB67AE85) % 2**32]
    return x


def test_philox_gives_its_published_answers():
    assert philox(0, 0) == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
    assert philox(2**128 - 1, 2**64 - 1) == [0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]


# The count of elements carries into the upper half of the counter.
COUNTER, KEY, SHAPE = 2**64 - 5, 0xDEADBEEF12345678, [3, 19]


def state(counter, key=KEY):
    return np.frombuffer((1 + (counter << 32) + (key << 160)).to_bytes(28, "little"), si32)


def words(counter=COUNTER, key=KEY):
    return np.array([philox(counter + i, key) for i in range(57)]).T.reshape(4, *SHAPE)


@covers("init_random_philox_state", "update_random_state")
def test_states(graph):
    graph.check("init_random_philox_state", [np.array(KEY, ui64)], state(0))
    seeds = [np.array(value, ui64) for value in (COUNTER, 7, KEY)]
    graph.check("init_random_philox_state", seeds, state(COUNTER + (7 << 64)))
    graph.check("update_random_state", [state(COUNTER), 9], state(COUNTER + 9))
    graph.run()


@covers("random_uniform")
def test_uniform(graph):
    stream = np.array([philox(COUNTER + i, KEY) for i in range(15)]).ravel()[:57].reshape(SHAPE)
    unit = stream % 2**23 / 2**23
    values, after = graph.op(
        "random_uniform", [state(COUNTER), SHAPE], [SHAPE, [7]], dtype=[f32, si32]
    )
    graph.expect(values, unit)
    graph.expect(after, state(COUNTER + 15))
    limits = [np.array(-1, f32), np.array(3, f32)]
    graph.check("random_uniform", [state(COUNTER), SHAPE, *limits], 4 * unit - 1, dtype=f32)
    want = (-3 + (stream * 9 >> 32)).astype(si32)
    graph.check("random_uniform", [state(COUNTER), SHAPE, -3, 5], want)
    graph.run()


@covers("random_uniform")
@variants("static")
def test_uniform_numbers_are_those_of_a_mac(graph):
    """What torch.rand(4) prints on "mps" after torch.manual_seed(0).

    PyTorch's counter is then the first block of its own Philox.
    """
    counter = sum(word << 32 * i for i, word in enumerate(philox(0, 0)))
    want = [0.3664, 0.0755, 0.7784, 0.1186]
    graph.check("random_uniform", [state(counter, 0), [4]], want, dtype=f32, atol=5e-5)
    graph.run()


@covers("random_normal", "random_truncated_normal")
@variants("static", "unranked")
def test_normal(graph):
    p, operands = ((words()[0] >> 9) + 0.5) / 2**23, [state(COUNTER), SHAPE]
    scaled = [*operands, np.array(1, f32), np.array(0.5, f32)]
    graph.check("random_normal", scaled, 1 + special.ndtri(p) / 2, dtype=f32, atol=4e-6)
    want = np.sqrt(-2 * np.log(p)) * np.cos(2 * np.pi * (words()[1] >> 8) / 2**24)
    method = "#mps.random_normal_sampling_method<BOX_MULLER>"
    graph.check("random_normal", operands, want, dtype=f32, atol=4e-6, sampling_method=method)
    graph.check(
        "random_truncated_normal", operands, stats.truncnorm.ppf(p, -2, 2), dtype=f32, atol=4e-6
    )
    graph.run()


@covers("random_uniform")
@variants("static")
def test_rounding_never_reaches_the_maximum(graph):
    names = [
        graph.output(graph.apply("random_uniform", [state(0), [20000]], [20000], dtype=dtype))
        for dtype in (f16, bf16)
    ]
    for results in graph.evaluate():
        for values in (exact(results[name]) for name in names):
            assert 0 <= values.min() < 0.001 and 0.99 < values.max() < 1


@covers("dropout")
def test_dropout(graph):
    x = sample(SHAPE, f16)
    for rate, seed in ((0.25, 4), (0, 0), (1, 0)):
        want = np.where((words(0, seed)[0] >> 8) / 2**24 < rate, 0, exact(x))
        graph.check("dropout", [x, np.array(rate, f32)], want, seed=seed)
    graph.run()
