"""Against a plain NumPy loop over the catalogue's formulas, and its finite differences."""

import numpy as np
import pytest
import torch
from scipy import special

from support.arrays import exact, f16, f32, sample
from support.formulas import differentiate
from support.graph import covers, variants

BATCH, WIDTH, HIDDEN = 2, 3, 2
GATES = {"singlegate_rnn": 1, "gru": 3, "lstm": 4}
OPTIONAL = {
    "singlegate_rnn": ("w", "bias", "h0", "mask"),
    "gru": ("w", "bias", "h0", "mask", "bias2"),
    "lstm": ("w", "bias", "h0", "c0", "mask", "peephole"),
}
ACTIVATIONS = {
    "NONE": lambda x: x,
    "RELU": lambda x: np.maximum(x, 0),
    "TANH": np.tanh,
    "HARD_SIGMOID": lambda x: np.clip(x / 5 + 0.5, 0, 1),
}

# The op, whether all optional operands are given, and the attributes.
CASES = [
    ("singlegate_rnn", False, {}),
    ("singlegate_rnn", True, {"activation": "HARD_SIGMOID", "bidirectional": True}),
    ("lstm", False, {"reverse": True, "activation": "NONE"}),
    ("lstm", True, {"forget_gate_last": True, "bidirectional": True}),
    ("gru", False, {"flip_z": True}),
    ("gru", True, {"reset_after": True, "reset_gate_first": True, "bidirectional": True}),
]


def make_operands(op, full, flags, steps, dtype):
    d, gates = 1 + flags.get("bidirectional", 0), GATES[op] * HIDDEN
    state, each = (BATCH, d * HIDDEN), (2,) * (d - 1)
    shapes = {"x": (steps, BATCH, WIDTH if full else d * gates), "r": (*each, gates, HIDDEN)}
    shapes |= {"w": (d * gates, WIDTH), "bias": (d * gates,), "peephole": (*each, gates)}
    shapes |= {"h0": state, "c0": state, "bias2": state[1:], "mask": (steps, 1, d * HIDDEN)}
    used = ("x", "r", *(OPTIONAL[op] if full else ()))
    return {name: sample(shape, dtype, 0.7) for name, shape in shapes.items() if name in used}


def step(op, flags, x, h, c, mask, r, peephole, bias2):
    """Returns the next h and c, and what training saves."""
    act = ACTIVATIONS[flags.get("activation", "TANH" if op == "lstm" else "RELU")]
    if op == "singlegate_rnn":
        total = x + (h * mask) @ r.T
        return act(total), c, [total]
    if op == "lstm":
        names = "izfo" if flags.get("forget_gate_last") else "ifzo"
        sums = np.split(x + (h * mask) @ r.T + peephole * np.tile(c, 4), 4, 1)
        g = {
            n: np.tanh(s) if n == "z" else special.expit(s)
            for n, s in zip(names, sums, strict=True)
        }
        c = g["f"] * c + g["i"] * g["z"]
        return g["o"] * act(c), c, sums
    names = "rzo" if flags.get("reset_gate_first") else "zro"
    xs, rs = (dict(zip(names, np.split(v, 3, axis), strict=True)) for v, axis in ((x, 1), (r, 0)))
    sums = {n: xs[n] + (h * mask) @ rs[n].T for n in names[:2]}
    z, reset = special.expit(sums["z"]), special.expit(sums["r"])
    if flags.get("reset_after"):
        carried = (h * mask) @ rs["o"].T + bias2
        sums |= {"o": xs["o"] + carried * reset, "carried": carried}
    else:
        sums["o"] = xs["o"] + (h * mask * reset) @ rs["o"].T
    kept = 1 - z if flags.get("flip_z") else z
    return kept * h + (1 - kept) * np.tanh(sums["o"]), c, list(sums.values())


def run_layer(op, flags, v):
    """Returns h, c and the gates of every step, and then the last h and c."""
    d, steps = 1 + flags.get("bidirectional", 0), len(v["x"])
    x = (v["x"] @ v["w"].T if "w" in v else v["x"]) + v.get("bias", 0)
    outputs = []
    for k in range(d):

        def share(name, fallback, k=k):
            return np.split(v[name], d, -1)[k] if name in v else fallback

        h, c = (share(name, np.zeros((BATCH, HIDDEN))) for name in ("h0", "c0"))
        r = v["r"].reshape(d, -1, HIDDEN)[k]
        peephole = v["peephole"].reshape(d, -1)[k] if "peephole" in v else 0
        saved = GATES[op] + flags.get("reset_after", 0)
        hs, cs, gates = (np.zeros((steps, BATCH, n * HIDDEN)) for n in (1, 1, saved))
        for t in range(steps)[:: -1 if k or flags.get("reverse") else 1]:
            mask = share("mask", np.ones(steps))[t]
            h, c, g = step(
                op, flags, np.split(x[t], d, 1)[k], h, c, mask, r, peephole, share("bias2", 0)
            )
            hs[t], cs[t], gates[t] = h, c, np.hstack(g)
        outputs.append((hs, cs, gates, h, c))
    return [np.concatenate(parts, -1) for parts in zip(*outputs, strict=True)]


def spell(flags):
    return {k: f"#mps.rnn_activation<{v}>" if isinstance(v, str) else v for k, v in flags.items()}


@covers(*GATES)
@variants("static", "wide", "unranked")
@pytest.mark.parametrize("steps", [5, 37], ids=["unrolled", "looped"])
def test_forward(graph, steps):
    for (op, full, flags), dtype in zip(CASES, (f32, f16, f16, f32, f32, f16), strict=True):
        v = make_operands(op, full, flags, steps, dtype)
        # So that errors die away, however many the steps.
        v["r"] = v["r"] / dtype.type(1 if steps == 5 else 4)
        hs, cs, gates, *_ = run_layer(op, flags, {name: exact(x) for name, x in v.items()})
        wanted = [hs, *([cs] if op == "lstm" else []), gates] if full else [hs]
        operands = [v["x"], v["r"], *map(v.get, OPTIONAL[op])]
        results = graph.op(op, operands, [w.shape for w in wanted], training=full, **spell(flags))
        for result, want in zip(results, wanted, strict=True):
            graph.expect(result, want, atol=2e-6)
    graph.run()


@covers("gru")
@variants("static")
def test_a_gru_that_resets_after_saves_four_zeros_for_zeros(graph):
    """As on a Mac, in a test of doom-fish/mpsgraph-rs. Activated gates would be 0.5."""
    operands = [np.zeros((2, 1, 9), f32), np.zeros((9, 3), f32), *[None] * 4, np.zeros(3, f32)]
    shapes = [(2, 1, 3), (2, 1, 12)]
    _, saved = graph.op("gru", operands, shapes, reset_after=True, training=True)
    graph.expect(saved, np.zeros(shapes[1]))
    graph.run()


@covers("lstm", "lstm_gradient")
@variants("static", "dynamic")
def test_an_lstm_as_pytorch_calls_it(graph):
    """Its states keep the axis of layers."""
    torch.manual_seed(0)
    layer = torch.nn.LSTM(WIDTH, HIDDEN, bias=False)
    x, h, c = (sample(s) for s in ((4, BATCH, WIDTH), (1, BATCH, HIDDEN), (1, BATCH, HIDDEN)))
    leaves = [torch.tensor(v, requires_grad=True) for v in (x, h, c)]
    y, last = layer(leaves[0], tuple(leaves[1:]))
    seeds = [sample(tuple(v.shape)) for v in (y, *last)]
    weights = [layer.weight_hh_l0, layer.weight_ih_l0]
    sources = [leaves[0], *weights, *leaves[1:]]
    wanted = torch.autograd.grad([y, *last], sources, [torch.tensor(s) for s in seeds])
    r, w = (v.detach().numpy() for v in weights)
    rest = [w, None, h, c, None, None]
    graph.check("lstm", [x, r, *rest], y.detach().numpy(), atol=2e-6)
    saved = [np.zeros((4, BATCH, n * HIDDEN), f32) for n in (4, 1)]
    operands = [x, r, seeds[0], *saved, *seeds[1:], *rest]
    results = graph.op("lstm_gradient", operands, [tuple(v.shape) for v in wanted])
    for result, want in zip(results, wanted, strict=True):
        graph.expect(result, want.numpy(), atol=1e-5)
    graph.run()


@covers(*(f"{op}_gradient" for op in GATES))
@variants("static", "dynamic")
@pytest.mark.parametrize("steps", [3, 0, 33], ids=["unrolled", "empty", "looped"])
def test_gradients(graph, steps):
    for op, full, flags in CASES:
        v = make_operands(op, full, flags, steps, f32)
        v["r"] = v["r"] / f32.type(4 if steps > 3 else 1)
        names = [name for name in v if name != "mask"]
        fixed = {name: exact(x) for name, x in v.items()}
        hs, cs, gates, h, _ = run_layer(op, flags, fixed)
        grad = sample(hs.shape)
        last = [sample(h.shape) if full else None for _ in range(1 + (op == "lstm"))]

        def loss(*values, case=(op, flags, fixed, names, grad, last)):
            op, flags, fixed, names, grad, last = case
            hs, _, _, *ends = run_layer(op, flags, fixed | dict(zip(names, values, strict=True)))
            return np.sum(hs * grad) + sum(
                np.sum(e * g) for e, g in zip(ends, last, strict=False) if g is not None
            )

        wanted = differentiate(loss, [v[name] for name in names], np.array(1, f32))
        saved = [x.astype(f32) for x in (gates, *{"lstm": [cs], "gru": [hs]}.get(op, []))]
        operands = [v["x"], v["r"], grad, *saved, *last, *map(v.get, OPTIONAL[op])]
        results = graph.op(f"{op}_gradient", operands, [w.shape for w in wanted], **spell(flags))
        for result, want in zip(results, wanted, strict=True):
            # A weight's gradient is a sum in f32 over all the steps.
            graph.expect(result, want, atol=1e-5 * max(1, steps / 8))
    graph.run()
