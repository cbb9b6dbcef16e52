"""Tolerances, the report of a comparison, several cases, and JUnit."""

from xml.etree import ElementTree

import numpy as np
import pytest

COUNTER = """
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %v = "mps.variable"() <{value = dense<10.0> : tensor<f32>}> : () -> tensor<f32>
  %old = "mps.read_variable"(%v) : (tensor<f32>) -> tensor<f32>
  %new = "mps.add"(%old, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  "mps.assign_variable"(%v, %new) : (tensor<f32>, tensor<f32>) -> ()
  return %new : tensor<f32>
}
"""


@pytest.fixture
def add_case(tmp_path):
    """Writes a case under tmp_path/cases, and gives the options that name its files."""

    def write(name, got, want):
        folder = tmp_path / "cases" / name
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / "inputs.npz", arg0=got)
        np.savez(folder / "expected.npz", out0=want)
        return "--inputs", folder / "inputs.npz", "--expect", folder / "expected.npz"

    return write


@pytest.fixture
def compare(report, identity_model, add_case):
    def run(got, want, *flags):
        element = {"float16": "f16", "float32": "f32", "int32": "si32"}[got.dtype.name]
        model, files = identity_model(f"?x{element}"), add_case("only", got, want)
        result = report(model, *files, "--engine=reference", *flags, status=None)
        return result["outputs"][0]["comparison"]

    return run


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_ulp_limit_replaces_the_defaults(compare, dtype):
    want = dtype([1, -3, 1000, 0, np.finfo(dtype).smallest_normal])
    got = want + 3 * np.spacing(want)
    assert compare(got, want)["passed"]
    assert compare(got, want, "--ulps=3")["passed"]
    failed = compare(got, want, "--ulps=2")
    assert (failed["mismatches"], failed["smallest_passing"]["ulps"]) == (5, 3)
    assert compare(got, want, "--ulps=2", "--ulps=out0=3")["passed"]


def test_integers_take_only_a_tolerance_of_their_own(compare):
    got, want = np.int32([30000]), np.int32([30001])
    assert not compare(got, want, "--atol=5", "--rtol=0.1", "--ulps=4")["passed"]
    assert compare(got, want, "--atol=out0=1")["passed"]


def test_statistics_and_the_smallest_tolerances(compare):
    random = np.random.default_rng(0)
    want = random.standard_normal(1001).astype(np.float32)
    got = want + np.float32(random.standard_normal(1001) * 1e-3 * (want > -0.3))
    errors, bounds = np.abs(np.float64(got) - want), 1e-5 + 1e-4 * np.abs(np.float64(want))
    result = compare(got, want)
    assert result["mismatches"] == (errors > bounds).sum()
    assert result["worst"]["index"] == [(errors / bounds).argmax()]
    for percent in (50, 90, 99):
        expected = np.percentile(errors, percent, method="inverted_cdf")
        assert result["error_percentiles"][f"p{percent}"] == expected
    for name, least in result["smallest_passing"].items():
        for factor, passes in ((1, True), (0.98, False)):
            rule = {"atol": 1e-5, "rtol": 1e-4, name: least * factor}
            flags = [f"--{key}={value}" for key, value in rule.items()]
            assert compare(got, want, *flags)["passed"] == passes


def test_no_tolerance_passes_a_misplaced_nan(compare):
    result = compare(np.float32([np.nan, np.inf, 5, 1]), np.float32([np.nan, np.inf, 0, np.nan]))
    assert (result["mismatches"], result["non_finite_mismatches"]) == (2, 1)
    assert result["smallest_passing"] == {"atol": None, "rtol": None, "ulps": None}
    assert result["worst"]["index"] == [3]


def test_text_report(mps_run, identity_model, add_case):
    files = add_case("only", np.float32([1, 2, 3, 4]), [1, 2, 3, 4.5])
    assert mps_run(identity_model("4xf32"), *files, status=1).stdout.splitlines()[1:] == [
        "  MISMATCH in 1 of 4 elements: max error 0.5 (atol 1e-05, rtol 0.0001)",
        "  worst at [3]: got 4, expected 4.5",
        "  error percentiles: p50 0, p90 0.5, p99 0.5",
        "  smallest to pass, changing one: atol 0.5, or rtol 0.112, or ulps 1.05e+06",
    ]


def test_several_cases(report, identity_model, add_case, tmp_path):
    model, x = identity_model("?xf32"), np.float32([1, 2])
    pairs = [*add_case("a", x, x), *add_case("b", x, -x), *add_case("c", x[:1], x[:1])]
    for options in (pairs, ["--cases", tmp_path / "cases"]):
        result = report(model, *options, status=1)
        assert [case["status"] for case in result["cases"]] == ["ok", "mismatch", "ok"]
    # The first call left both shapes on disk, and each was asked for once.
    assert result["timing"]["cache_hits"] == 2
    assert "its own --inputs" in report(model, *pairs[2:], status=2)["error"]
    assert "one case" in report(model, *pairs, "--benchmark=1", status=2)["error"]
    assert "no case" in report(model, "--cases", tmp_path / "cases/a", status=2)["error"]
    pairs[-1].unlink()
    assert "needs expected.npz" in report(model, "--cases", tmp_path / "cases", status=2)["error"]


def test_cases_share_no_state(mps_run, write_model, add_case):
    case = add_case("only", np.float32(1), 11)
    mps_run(write_model(COUNTER), *case, *case)


def test_junit(mps_run, write_model, tmp_path):
    model = write_model(r"""
    func.func @main(%x: tensor<f32>) -> (tensor<f32> {mps.output0 = "<a>&\""}, tensor<f32>,
        tensor<f32> {mps.output2 = "\01"}) {
      return %x, %x, %x : tensor<f32>, tensor<f32>, tensor<f32> }""")
    want, path = tmp_path / "want.npz", tmp_path / "report.xml"
    np.savez(want, **{'<a>&"': 2.0, "out1": 1.0})
    command = model, "--input=f32=1", "--expect", want, "--junit"
    mps_run(*command, path, status=1)
    root = ElementTree.parse(path).getroot()
    assert root.attrib == {"tests": "3", "failures": "1", "errors": "0", "skipped": "1"}
    tests = [(test.get("name"), test[0].tag) for test in root.iter("testcase")]
    assert tests == [('<a>&"', "failure"), ("out1", "system-out"), ("\ufffd", "skipped")]
    assert "got 1, expected 2" in root.find(".//failure").text

    np.savez(want, absent=1.0)
    mps_run(*command, path, status=2)
    assert "no result 'absent'" in ElementTree.parse(path).find(".//error").text
    assert "would overwrite" in mps_run(*command, want, status=2).stderr
    assert "needs --expect" in mps_run(model, "--junit", path, status=2).stderr
