"""Options, inputs, comparison and reports."""

import numpy as np
import pytest

ACCUMULATE = """
func.func @main(%t: tensor<2xf16> {mps.arg0 = "total"}, %step: tensor<2xf16> {mps.arg1 = "step"})
    -> tensor<2xf16> attributes {mps.stateInputIndices = array<i64: 0>} {
  %v = "mps.variable_from_tensor"(%t) : (tensor<2xf16>) -> tensor<2xf16>
  %old = "mps.read_variable"(%v) : (tensor<2xf16>) -> tensor<2xf16>
  %new = "mps.add"(%old, %step) : (tensor<2xf16>, tensor<2xf16>) -> tensor<2xf16>
  "mps.assign_variable"(%v, %new) : (tensor<2xf16>, tensor<2xf16>) -> ()
  return %old : tensor<2xf16>
}
"""
STATE_INPUTS = ("--input", "total=2xf16=2048,1", "--input", "step=2xf16=1")


@pytest.fixture
def accumulate(write_model):
    return write_model(ACCUMULATE)


def previews(result):
    return {output["name"]: output["preview"] for output in result["outputs"]}


def test_text_report(mps_run, identity_model):
    done = mps_run(identity_model("2xf32", "9xsi32"), "--input=9xi32=7", "--input=arg0=2xf32=1,-.5")
    assert done.stdout == "out0: 2xf32 = [1, -0.5]\nout1: 9xsi32 = [7, 7, 7, 7, 7, 7, 7, 7, ...]\n"


@pytest.mark.parametrize(
    ("precision", "dtype", "total"), [("declared", "f16", [2048, 2]), ("wide", "f32", [2049, 2])]
)
@pytest.mark.parametrize(("flags", "runs"), [((), 1), (("--benchmark", 5), 5)])
def test_state_is_a_result(report, accumulate, precision, dtype, total, flags, runs):
    result = report(accumulate, *STATE_INPUTS, "--precision", precision, "--threads", 1, *flags)
    assert previews(result) == {"out0": [2048, 1], "total": total}
    assert {output["dtype"] for output in result["outputs"]} == {dtype}
    timing = result["timing"]
    assert timing.keys() >= {"load_ms", "compile_ms", "prepare_ms"}
    assert timing["runs"] == runs
    assert timing["run_ms"]["min"] <= timing["run_ms"]["median"] <= timing["run_ms"]["p90"]


def test_json_spells_out_non_finite_values(report, identity_model):
    result = report(identity_model("3xf32"), "--input=3xf32=nan,inf,-inf")
    assert previews(result) == {"out0": ["nan", "inf", "-inf"]}


def test_generated_inputs(mps_run, report, identity_model):
    model = identity_model("?x4xf32")
    assert "generated with seed 0" in mps_run(model).stderr
    first, again, other = (report(model, "--shape=arg0=2x4", "--seed", s) for s in (1, 1, 2))
    assert first["outputs"][0]["shape"] == [2, 4]
    assert previews(first) == previews(again) != previews(other)
    assert "expected tensor<?x4xf32>" in mps_run(model, "--shape=arg0=2x5", status=2).stderr


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ((), 1),
        (("--atol", 0.5), 0),
        (("--atol=0", "--rtol=0.2"), 0),
        (("--atol=0", "--rtol=0.19"), 1),
        (("--atol=out0=0.5",), 1),
        (("--atol=total=0.5", "--atol=0"), 0),
    ],
)
def test_expect(report, accumulate, tmp_path, flags, status):
    np.savez(tmp_path / "want.npz", out0=[2048, 1], total=[2048, 2.5])
    expect = ("--expect", tmp_path / "want.npz")
    result = report(accumulate, *STATE_INPUTS, *expect, *flags, status=status)
    assert result["status"] == ("ok", "mismatch")[status]
    assert result["outputs"][1]["comparison"]["max_abs_error"] == 0.5


def test_mismatch_is_located(mps_run, identity_model, tmp_path):
    model, expect = identity_model("2x2xsi32"), ("--expect", tmp_path / "want.npy")
    np.save(tmp_path / "want.npy", [[1, 1], [4, 1]])
    done = mps_run(model, "--input=2x2xi32=1", *expect, status=1)
    assert "worst at [1, 0]: got 1, expected 4" in done.stdout
    np.save(tmp_path / "want.npy", [1, 1, 1, 1])
    assert "expected the shape" in mps_run(model, "--input=2x2xi32=1", *expect, status=1).stdout


def test_expect_cannot_pass_by_comparing_nothing(mps_run, accumulate, tmp_path):
    want = tmp_path / "want.npz"
    np.savez(want)
    assert "nothing" in mps_run(accumulate, *STATE_INPUTS, "--expect", want, status=2).stderr
    np.savez(want, totl=[0, 0])
    done = mps_run(accumulate, *STATE_INPUTS, "--expect", want, status=2)
    assert "did you mean 'total'?" in done.stderr
    np.savez(want, out0=[2048, 1])
    assert "compare with 'total'" in mps_run(accumulate, *STATE_INPUTS, "--expect", want).stderr
    assert "needs the inputs" in mps_run(accumulate, "--expect", want, status=2).stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--input=total=2xf16=0"], "missing inputs: 'step' (tensor<2xf16>)"),
        (["--input=stpe=2xf16=0"], "no input 'stpe' (it has 'total', 'step'); did you mean 'step'"),
        (["--input=3xf16=0", "--input=2xf16=0"], "expected tensor<2xf16>, but got tensor<3xf16>"),
        (["--input=2xsi8=0", "--input=2xf16=0"], "expected tensor<2xf16>, but got tensor<2xsi8>"),
        (["--input=2xf16=0"] * 3, "too many inputs"),
        (["--input=step=2xf16=0"] * 2, "given twice"),
        (["--input=@absent.npy"], "absent.npy: No such file"),
        (["--inspct"], "did you mean '--inspect'?"),
        (["--threads=0"], "from 1 to"),
        (["--threads"], "needs a value"),
        (["--precision=half"], "'declared' or 'wide'"),
        (["--atol=-1"], "not negative"),
        (["--atol=1"], "need --expect"),
        (["--function=man"], "did you mean 'main'?"),
        (["--inspect", "--expect=x.npz"], "runs nothing"),
        (["other.mlir"], "expected one model"),
    ],
)
def test_bad_usage(report, accumulate, flags, message):
    result = report(accumulate, *flags, status=2)
    assert (result["status"], result["outputs"]) == ("error", [])
    assert message in result["error"]


def test_function_choice(mps_run, report, write_model):
    model = write_model("""
        func.func @same(%x: tensor<f32>) -> tensor<f32> { return %x : tensor<f32> }
        func.func @negate(%x: tensor<f32>) -> tensor<f32> {
          %y = "mps.negative"(%x) : (tensor<f32>) -> tensor<f32>
          return %y : tensor<f32> }""")
    assert "'same', 'negate'" in mps_run(model, status=2).stderr
    assert previews(report(model, "--function=negate", "--input=f32=3")) == {"out0": [-3]}


def test_an_input_too_large_for_memory(mps_run, identity_model):
    assert "not enough memory" in mps_run(identity_model("4000000x4000000xf32"), status=2).stderr


def test_help_lists_only_our_options(mps_run):
    shown = mps_run("--help").stdout
    assert "--expect FILE" in shown
    assert len(shown.splitlines()) < 50
    assert "see --help" in mps_run(status=2).stderr
