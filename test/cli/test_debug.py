"""The commands of mps-debug, on graphs small enough to work out by hand."""

import numpy as np
import pytest

from support.debugging import debug
from support.tools import run_tool

# The multiply and the divide cancel, and the JIT fuses all four ops.
CHAIN = """
!t = tensor<4xf16>
func.func @main(%x: !t {mps.arg0 = "x"}) -> (!t {mps.output0 = "y"}) {
  %k = "mps.constant"() <{value = dense<[100.0, 200.0, 300.0, 400.0]> : !t}> : () -> !t
  %0 = "mps.add"(%x, %x) : (!t, !t) -> !t loc("double")
  %1 = "mps.multiply"(%0, %k) : (!t, !t) -> !t loc("<script>alert(1)</script>&\\"")
  %2 = "mps.divide"(%1, %k) : (!t, !t) -> !t loc("model.py":7:3)
  %3 = "mps.subtract"(%2, %x) : (!t, !t) -> !t
  return %3 : !t
}
"""
HOSTILE_NAME = '<script>alert(1)</script>&"'
X = np.float16([1, 2, 3, 4])
K = np.float16([100, 200, 300, 400])
VALUES = {"v0_add": 2 * X, "v1_multiply": 2 * X * K, "v2_divide": 2 * X, "v3_subtract": X}

# State, a shape that is computed, an op with two results, and a branch.
MIXED = """
!v = tensor<?xf32>
!s = tensor<4xf32>
!i = tensor<1xsi32>
func.func @main(%t: !s {mps.arg0 = "total"}, %x: !v {mps.arg1 = "x"},
    %p: tensor<i1> {mps.arg2 = "p"})
    -> (!v, !v) attributes {mps.stateInputIndices = array<i64: 0>} {
  %zero = "mps.constant"() <{value = dense<0> : !i}> : () -> !i
  %v = "mps.variable_from_tensor"(%t) : (!s) -> !s
  %0 = "mps.read_variable"(%v) : (!s) -> !s
  %1 = "mps.add"(%0, %x) : (!s, !v) -> !s
  "mps.assign_variable"(%v, %1) : (!s, !s) -> ()
  %2 = "mps.read_variable"(%v) : (!s) -> !s
  %3 = "mps.shape"(%x) : (!v) -> !i
  %4 = "mps.reshape"(%2, %3) : (!s, !i) -> !v
  %5:2 = "mps.split"(%4, %zero) <{num_splits = 2 : ui32}> : (!v, !i) -> (!v, !v)
  %6 = "mps.if"(%p) ({
    %a = "mps.multiply"(%5#0, %5#1) : (!v, !v) -> !v
    "mps.yield"(%a) : (!v) -> ()
  }, { "mps.yield"(%5#0) : (!v) -> () }) : (tensor<i1>) -> !v
  return %6, %5#1 : !v, !v
}
"""
MIXED_INPUTS = ("--input=total=4xf32=1", "--input=x=4xf32=1,2,3,4", "--input=p=i1=1")
TOTAL = np.float32([2, 3, 4, 5])
MIXED_VALUES = {
    "v0_read_variable": np.ones(4, np.float32),
    "v1_add": TOTAL,
    "v2_read_variable": TOTAL,
    "v3_shape": np.int32([4]),
    "v4_reshape": TOTAL,
    "v5_split_0": TOTAL[:2],
    "v5_split_1": TOTAL[2:],
    "v6_if": np.float32([8, 15]),
}


def assert_holds(path, expected):
    with np.load(path) as arrays:
        assert list(arrays) == list(expected)
        for name, want in expected.items():
            np.testing.assert_array_equal(arrays[name], want, strict=True)


@pytest.fixture
def chain(write_model):
    return write_model(CHAIN), "--input=4xf16=1,2,3,4"


@pytest.fixture
def mixed(write_model):
    return write_model(MIXED), *MIXED_INPUTS


@pytest.fixture
def blame(tmp_path):
    def run(model, values, *flags, status):
        np.savez(tmp_path / "captured.npz", **values)
        return debug("blame", *model, "--against", tmp_path / "captured.npz", *flags, status=status)

    return run


@pytest.mark.parametrize("engine", ["jit", "reference"])
def test_trace(mixed, tmp_path, engine):
    debug("trace", *mixed, "--engine", engine, "-o", tmp_path / "v.npz")
    assert_holds(tmp_path / "v.npz", MIXED_VALUES)


@pytest.mark.parametrize(
    ("ops", "numbers"), [("1:2", "12"), ("y,:v0_add", "03"), ("divide,2:", "23"), ("1", "1")]
)
def test_choosing_ops(chain, tmp_path, ops, numbers):
    debug("trace", *chain, "--ops", ops, "-o", tmp_path / "v.npz")
    assert_holds(tmp_path / "v.npz", {n: v for n, v in VALUES.items() if n[1] in numbers})


def test_exposed_package_gives_the_traced_values(mixed, mps_run, tmp_path):
    package, again = tmp_path / "m.mpsgraphpackage", tmp_path / "again.mlirbc"
    debug("expose", mixed[0], "--ops=1:", "-o", package)
    debug("expose", package, "-o", again)
    mps_run(again, *MIXED_INPUTS, "--output", tmp_path / "v.npz")
    first, *rest = MIXED_VALUES.items()
    outputs = {"out0": MIXED_VALUES["v6_if"], "out1": TOTAL[2:]}
    assert_holds(tmp_path / "v.npz", outputs | dict([*rest, first]) | {"total": TOTAL})
    assert debug("blame", *mixed, "--against", tmp_path / "v.npz")["checked"] == 8


def test_an_error_does_not_pile_up(chain, blame):
    """The device's multiply is wrong, and it goes on correctly from there."""
    wrong = VALUES["v1_multiply"] * np.float16([1, 1, 2, 1])
    values = VALUES | {"v1_multiply": wrong, "v2_divide": wrong / K, "v3_subtract": wrong / K - X}
    (bad,) = blame(chain, values, status=1)["bad"]
    assert (bad["value"], bad["op"], bad["location"]) == (
        "v1_multiply",
        "mps.multiply",
        HOSTILE_NAME,
    )
    assert bad["comparison"]["worst"] == {"index": [2], "got": 3600, "expected": 1800}
    assert blame(chain, values, "--rtol=v1_multiply=1", status=0)["first_bad"] is None


def test_partial_capture_names_the_ops_in_doubt(chain, blame):
    bad = blame(chain, {"v0_add": 2 * X, "y": np.float32(X + 1)}, status=1)["first_bad"]
    assert (bad["value"], bad["unchecked_before"]) == ("v3_subtract", ["v1_multiply", "v2_divide"])


def test_a_fault_in_small_values_is_seen(chain, blame):
    tiny = chain[0], "--input=4xf16=0.0001"
    blame(tiny, {"v0_add": np.float16([2e-4] * 4)}, status=0)
    blame(tiny, {"v0_add": np.float16([3e-4] * 4)}, status=1)


@pytest.mark.parametrize("name", MIXED_VALUES)
def test_each_planted_fault_is_blamed(mixed, blame, name):
    for wrong in (MIXED_VALUES[name] + 1, np.tile(MIXED_VALUES[name], 3)):
        result = blame(mixed, MIXED_VALUES | {name: wrong}, "--engine=reference", status=1)
        assert result["first_bad"]["value"] == name


def test_jit_is_checked_against_the_reference(mixed):
    assert debug("blame", *mixed) == {"status": "ok", "checked": 8, "first_bad": None, "bad": []}


@pytest.mark.parametrize(
    ("values", "message"),
    [({}, "nothing to compare"), ({"x": X}, "nothing to"), ({"v0_ad": X}, "did you mean 'v0_add'")],
)
def test_blame_cannot_pass_by_comparing_nothing(chain, blame, values, message):
    assert message in blame(chain, values, status=2)["error"]


def test_overflow_in_the_middle_of_a_fused_chain(chain):
    result = debug("audit", chain[0], "--input=4xf16=1,2,3,100", status=1)
    first = result["first_non_finite"]
    assert (first["value"], first["op"], first["kind"]) == (
        "v1_multiply",
        "mps.multiply",
        "overflow",
    )
    assert first["max_abs_wide"] == 80000
    assert [value["value"] for value in result["values"] if "kind" in value] == ["v1_multiply"]


def test_headroom_and_added_error(chain):
    x = np.float16([1.001, 2.002, 3.003, 50.03])
    result = debug("audit", chain[0], "--input=4xf16=" + ",".join(map(str, x)))
    assert result["first_non_finite"] is None
    (tight,) = result["little_headroom"]
    assert (tight["value"], tight["headroom"]) == ("v1_multiply", 65504 / float((2 * x * K).max()))
    exact = 2 * np.float64(x) * K
    error = np.linalg.norm(2 * x * K - exact) / np.linalg.norm(exact)
    assert result["most_error"][0]["value"] == "v1_multiply"
    assert result["most_error"][0]["added_error"] == pytest.approx(error)


@pytest.mark.parametrize(
    ("ops", "suffix", "inputs", "outputs"),
    [
        ("0:1", "mlir", ["v0_read_variable", "x"], ["v1_add"]),
        ("4:5", "mlirbc", ["v2_read_variable", "v3_shape"], ["v5_split_0", "v5_split_1"]),
        ("v6_if", "mpsgraphpackage", ["p", "v5_split_0", "v5_split_1"], ["v6_if"]),
    ],
)
def test_extract(mixed, mps_run, tmp_path, ops, suffix, inputs, outputs):
    files = debug("extract", *mixed, "--ops", ops, "-o", tmp_path / f"op.{suffix}")["files"]
    known = MIXED_VALUES | {"x": np.float32(X), "p": np.bool_(True)}
    assert_holds(tmp_path / "op.inputs.npz", {name: known[name] for name in inputs})
    assert_holds(tmp_path / "op.expected.npz", {name: known[name] for name in outputs})
    mps_run(files["model"], "--inputs", files["inputs"], "--expect", files["expected"])
    debug("blame", files["model"], "--inputs", files["inputs"], "--against", files["expected"])


@pytest.mark.parametrize("text", [CHAIN, MIXED], ids=["chain", "mixed"])
def test_a_converted_model_does_not_differ(write_model, mps_convert, tmp_path, text):
    mps_convert(write_model(text), "-o", tmp_path / "m.mpsgraphpackage")
    assert debug("diff", write_model(text), tmp_path / "m.mpsgraphpackage")["differences"] == []


@pytest.mark.parametrize(
    ("old", "new", "kind", "message"),
    [
        ('"y"', '"z"', "signature", "result 0 is 'y' tensor<4xf16>, then 'z'"),
        ("300.0", "301.0", "weight", "1 of 4 elements, most at [2]: 300, then 301"),
        ("(%2, %x)", "(%x, %2)", "op", "operand 0 comes from elsewhere"),
        ("mps.subtract", "mps.add", "op", "only in the first"),
        ("%3 : !t\n}", "%3 : !t\n}\nfunc.func @f() { return }", "signature", "'f' is only in the"),
    ],
)
def test_diff(write_model, old, new, kind, message):
    changed = write_model(CHAIN.replace(old, new), "changed.mlir")
    first = debug("diff", write_model(CHAIN), changed, status=1)["differences"][0]
    assert first["kind"] == kind
    assert message in first["message"]


def test_diff_finds_its_place_after_an_inserted_op(write_model):
    inserted = '%n = "mps.negative"(%0) : (!t) -> !t\n  %1 = "mps.multiply"(%n'
    changed = write_model(CHAIN.replace('%1 = "mps.multiply"(%0', inserted), "changed.mlir")
    assert run_tool("mps-debug", "diff", write_model(CHAIN), changed, status=1).stdout == (
        "op v1_negative: only in the second\n"
        "op v1_multiply / v2_multiply: operand 0 comes from elsewhere\n"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("explain MODEL", "first argument must be"),
        ("trace MODEL", "name it with -o"),
        ("trace MODEL -o v.npz --ops=9", "no op 9"),
        ("trace MODEL -o v.npz --ops=2:1", "backwards"),
        ("trace MODEL -o v.npz --ops=v1_multiple", "did you mean 'v1_multiply'"),
        ("expose MODEL -o MODEL", "would overwrite"),
        ("audit MODEL --html MODEL", "would overwrite"),
        ("extract MODEL -o op.mlir", "--ops"),
        ("blame MODEL --against v.npz", "needs the inputs"),
        ("diff MODEL", "two models"),
    ],
)
def test_bad_usage(chain, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = [chain[0] if word == "MODEL" else word for word in arguments.split()]
    assert message in debug(*words, status=2)["error"]
    assert chain[0].read_text() == CHAIN
