"""The audit's verdict and findings, on graphs that are small enough to work out by hand."""

from xml.etree import ElementTree

import ml_dtypes
import numpy as np
import pytest

from support.debugging import debug, list_findings, spell_graph
from support.tools import run_tool

F16_MINUS_INFINITY = "0xFC00"


@pytest.fixture
def audit(write_model):
    def run(lines, x, *options, status=1, element="f16"):
        path = write_model(spell_graph(lines, element))
        return debug("audit", path, f"--input=4x{element}={x}", *options, status=status)

    return run


def get_value(report, name):
    return next(value for value in report["values"] if value["name"] == name)


@pytest.mark.parametrize("engine", ["jit", "reference"])
def test_an_overflow_is_measured_by_what_it_needs_and_hides_no_other(audit, engine):
    report = audit(
        """big = square(x); same = identity(big); root = reciprocal_square_root(same)
           k = 20.0; one = multiply(root, x); twenty = multiply(one, k); y = exponent(twenty)""",
        "1,2,100,792",
        f"--engine={engine}",
    )
    assert list_findings(report) == [("overflow", "big"), ("overflow", "y")]
    assert report["findings"][0]["guilty"] == ["big", "root", "same"]
    assert "it needs 627264, and f16 ends at 65504" in report["findings"][0]["cause"]
    assert get_value(report, "big")["headroom"] == 65504 / 792**2
    assert get_value(report, "root")["added_error"] < 1e-3
    assert report["most_error"][0]["name"] == "big"


@pytest.mark.parametrize(
    ("lines", "x", "kind", "cause"),
    [
        (
            f"k = {F16_MINUS_INFINITY}; y = multiply(x, k)",
            "0,1,1,1",
            "nan",
            "0 times a constant that is -inf",
        ),
        ("y = divide(x, x)", "0", "nan", "0 divided by 0"),
        (
            "y = square_root(x)",
            "-1,1,1,1",
            "nan",
            "square root of a negative number, in 1 of its 4",
        ),
        ("y = negative(x)", "nan", "nan", "a NaN in the input 'x'"),
        ("y = subtract(x, x)", "inf", "nan", "infinity minus infinity"),
        ("y = softmax(x, axis)", "-inf", "nan", "a row of its scores is all -inf"),
        ("y = logarithm(x)", "0", "infinity", "the logarithm of 0"),
        ("y = reciprocal(x)", "0", "infinity", "a division by 0"),
    ],
)
def test_causes(audit, lines, x, kind, cause):
    report = audit(lines, x)
    assert list_findings(report) == [(kind, "y")]
    assert cause in report["findings"][0]["cause"]
    assert report["first_non_finite"]["kind"] == kind


def test_a_value_that_is_all_nan_has_no_size_and_no_small_error(audit):
    value = get_value(audit("y = divide(x, x)", "0"), "y")
    assert (value["max_abs"], value["error"], value["nans"]) == ("nan", "inf", 4)


@pytest.mark.parametrize("x", ["1e-4,2e-4,3e-4,1e-3", "2e-4,1,2,3"])
def test_underflow_is_traced_to_where_it_began(audit, x):
    """In the second, the error of the square is tiny until the root magnifies it."""
    report = audit(
        "small = square(x); k = 1.8e-7; sum = add(small, k); y = reciprocal_square_root(sum)", x
    )
    x = np.float16(x.split(","))
    got, want = (
        np.float64(x * x + np.float16(1.8e-7)) ** -0.5,
        (np.float64(x) ** 2 + 3 * 2**-24) ** -0.5,
    )
    error = np.linalg.norm(got - want) / np.linalg.norm(want)
    assert report["results"][0]["error"] == pytest.approx(error, rel=0.02)
    assert list_findings(report) == [("underflow", "small")]
    assert report["findings"][0]["guilty"] == ["small", "sum", "y"]


def test_cancellation_and_the_limit(audit):
    graph = "k = 1000.0; sum = add(x, k); y = subtract(sum, k)"
    x = np.float16([0.1, 0.3, 0.6, 0.9])
    error = np.linalg.norm(np.float64(x + np.float16(1000)) - 1000 - x) / np.linalg.norm(
        np.float64(x)
    )
    report = audit(graph, "0.1,0.3,0.6,0.9")
    assert report["results"][0]["error"] == pytest.approx(error, rel=1e-3)
    assert list_findings(report) == [("cancellation", "y")]
    audit(graph, "0.1,0.3,0.6,0.9", f"--max-error={1.01 * error}", status=0)
    audit(graph, "0.1,0.3,0.6,0.9", f"--max-error={0.99 * error}")


@pytest.mark.parametrize("mask", [F16_MINUS_INFINITY, "0xFBFF"])
def test_a_mask_that_a_softmax_absorbs_is_a_note(audit, mask):
    """The second is the least finite number, which overflows when a score is added."""
    graph = f"k = [0x0000, 0x0000, 0x0000, {mask}]; scores = add(x, k)"
    report = audit(graph + "; y = softmax(scores, axis)", "1,2,3,-100", status=0)
    assert list_findings(report, "fault", "warning", "note") == [("mask", "scores")]
    assert get_value(report, "scores")["max_abs"] == 3
    assert (
        "NaN or infinite in 1 of 4"
        in audit(graph + "; y = negative(scores)", "1,2,3,-100")["verdict"]
    )


def test_a_fault_that_spoils_no_result_passes(audit):
    report = audit("big = exponent(x); y = tanh(big)", "20", status=0)
    assert list_findings(report) == [("overflow", "big")]


@pytest.mark.parametrize("epsilon", ["0.0", "5.96e-8"])
def test_a_constant_that_was_too_small_fails_only_if_it_matters(audit, epsilon):
    graph = f"k = {epsilon}; sum = add(x, k); y = reciprocal_square_root(sum)"
    assert list_findings(audit(graph, "1", status=0), "note") == [("tiny_constant", "sum")]
    # These are exact, so that wide precision agrees.
    report = audit(graph, 3 * 2**-24)
    assert report["results"][0]["error"] < 1e-3
    assert ("tiny_constant", "sum") in list_findings(report, "warning")


@pytest.mark.parametrize(
    ("lines", "x", "status", "words"),
    [
        ("y = logarithm(x)", "1e-40,1,2,3", 0, "which Apple's GPUs flush"),
        ("y = square(x)", "1e-20", 0, "which Apple's GPUs flush"),
        ("root = square_root(x); k = 1.0; y = clamp(root, k, k)", "-1", 0, "the lower bound"),
        ("root = square_root(x); y = relu(root)", "-1", 1, "may turn into 0"),
    ],
)
def test_what_hardware_does_otherwise(audit, lines, x, status, words):
    report = audit(lines, x, status=status, element="f32")
    (warning,) = (finding for finding in report["findings"] if finding["severity"] == "warning")
    assert warning["name"] == "y"
    assert words in warning["cause"]


def test_a_subnormal_that_changes_nothing_is_no_warning(audit):
    assert not audit("y = add(x, x)", "1e-40,1,2,3", status=0, element="f32")["findings"]


@pytest.mark.parametrize(("indices", "count"), [("0,3", 0), ("0,4", 1), ("-1,0", 1)])
def test_an_index_out_of_range(write_model, indices, count):
    path = write_model("""func.func @main(%x: tensor<?xf16>, %i: tensor<2xsi32>) -> tensor<2xf16> {
      %a = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
      %y = "mps.gather"(%x, %i, %a) : (tensor<?xf16>, tensor<2xsi32>, tensor<si32>) -> tensor<2xf16>
      return %y : tensor<2xf16> }""")
    report = debug("audit", path, "--input=4xf16=1", f"--input=2xsi32={indices}")
    assert list_findings(report, "warning") == [("hardware", "v0_gather")] * count


LOOP = """!t = tensor<1xf16>
!i = tensor<si32>
func.func private @unit(%v: !t) -> !t {
  %0 = "mps.square"(%v) : (!t) -> !t
  %1 = "mps.tanh"(%0) : (!t) -> !t
  return %1 : !t
}
func.func @main(%x: !t, %n: !i) -> !t {
  %0 = "mps.constant"() <{value = dense<0> : !i}> : () -> !i
  %1 = "mps.constant"() <{value = dense<1> : !i}> : () -> !i
  %y = "mps.for"(%0, %n, %1, %x) ({
  ^bb0(%i: !i, %v: !t):
    %z = "mps.if"(%i) ({
      %d = "mps.add"(%v, %v) : (!t, !t) -> !t loc("double")
      "mps.yield"(%d) : (!t) -> ()
    }, { "mps.yield"(%v) : (!t) -> () }) : (!i) -> !t
    "mps.yield"(%z) : (!t) -> ()
  }) : (!i, !i, !i, !t) -> !t
  %u = "mps.call"(%x) <{callee = @unit}> : (!t) -> !t
  %r = "mps.multiply"(%y, %u) : (!t, !t) -> !t
  return %r : !t
}"""


def test_inside_loops_branches_and_calls(write_model):
    run = ["audit", write_model(LOOP), "--input=1xf16=1000"]
    assert list_findings(debug(*run, "--input=si32=7")) == [("overflow", "unit/v0_square")]
    report = debug(*run, "--input=si32=8", "--ignore=unit/v0_square", status=1)
    assert list_findings(report) == [("overflow", "double")]
    assert get_value(report, "double")["max_abs"] == 1000 * 2**7
    assert not debug(*run, "--input=si32=8", "--ignore=0:1,unit/v0_square", status=1)["findings"]


def test_cases_junit_and_ignoring(write_model, tmp_path):
    for name, x in {"calm": 1, "wild": 300}.items():
        (folder := tmp_path / "cases" / name).mkdir(parents=True)
        np.savez(folder / "inputs.npz", x=np.full(4, x, np.float16))
    path, xml = write_model(spell_graph("big = square(x); y = negative(big)")), tmp_path / "a.xml"
    run = ["audit", path, "--cases", tmp_path / "cases", "--junit", xml]
    report = debug(*run, status=1)
    assert [(one["case"], one["passed"]) for one in report["results"]] == [
        ("calm", True),
        ("wild", False),
    ]
    assert report["findings"][0]["case"] == "wild"
    assert "overflow at big" in ElementTree.parse(xml).find("*[@name='wild']/*/failure").text
    assert not debug(*run, "--ignore=big", status=1)["findings"]
    assert "cannot fail" in run_tool("mps-debug", *run, "--ignore=y").stderr
    assert "did you mean 'big'" in debug(*run, "--ignore=bigg", status=2)["error"]
    assert ElementTree.parse(xml).getroot().get("errors") == "1"


@pytest.mark.parametrize(("element", "dtype"), [("f16", np.float16), ("bf16", ml_dtypes.bfloat16)])
@pytest.mark.parametrize("scale", [1e-19, 1e-3, 1, 1e15])
def test_figures_agree_with_numpy(write_model, tmp_path, element, dtype, scale):
    """Over several blocks and threads, with subnormals, ties and overflow."""
    count = 100_003
    with np.errstate(over="ignore"):
        x = (
            np.random.default_rng(0).standard_normal(count)
            * min(scale, ml_dtypes.finfo(dtype).max / 500.0)
        ).astype(dtype)
        want = np.float32(x) * np.float32(x)
        got = want.astype(dtype).astype(np.float64)
    np.save(tmp_path / "x.npy", np.float64(x))
    path = write_model(spell_graph("y = square(x)", element, count))
    value = get_value(debug("audit", path, f"--input=@{tmp_path}/x.npy", status=None), "y")
    assert value["infinities"] == np.isinf(got).sum()
    assert value["max_abs_wide"] == want.max()
    error = np.linalg.norm(got - want) / (np.linalg.norm(np.float64(want)) or 1)
    assert float(value["error"]) == pytest.approx(error, rel=1e-5)


def test_a_nan_that_both_models_have_is_no_difference(write_model):
    path = write_model(spell_graph("y = square_root(x)"))
    assert debug("compare", path, path, "--input=4xf16=-1,1,2,3")["worst"] is None
