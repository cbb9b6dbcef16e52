"""PSNR, cosine and top-k, on the command line and in Python, against figures worked out by hand."""

import json
import math

import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy

import mps_cpu
from support.debugging import spell_graph

GOT, WANT = np.float32([3, 4, 0, 1]), np.float32([4, 3, 0, 0])
PSNR, COSINE = 10 * math.log10(16 / 0.75), 24 / (5 * math.sqrt(26))


@pytest.fixture
def check(write_model, mps_run, tmp_path):
    """Both interfaces must give the same verdict."""
    path = write_model(spell_graph("y = identity(x)", "f32"))

    def run(got, want, **options):
        np.save(tmp_path / "x.npy", got)
        np.save(tmp_path / "y.npy", want)
        words = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
        words = [path, f"--input=@{tmp_path}/x.npy", "--expect", tmp_path / "y.npy", *words]
        (ours,) = mps_cpu.compare(got, want, **options).values()
        done = mps_run(*words, "--json", status=int(not ours))
        theirs = json.loads(done.stdout)["outputs"][0]["comparison"]
        assert [float(theirs["psnr_db"]), theirs["cosine"]] == pytest.approx(
            [ours.psnr_db, ours.cosine]
        )
        return ours, mps_run(*words, status=None).stdout

    return run


@pytest.mark.parametrize(
    ("options", "passes"),
    [
        ({"min_psnr": PSNR - 0.01}, True),
        ({"min_psnr": PSNR + 0.01}, False),
        ({"min_cosine": COSINE - 1e-6}, True),
        ({"min_cosine": COSINE + 1e-6, "min_psnr": 0}, False),
        ({"top_k": 1}, False),
        ({"top_k": 2}, True),
        ({"min_psnr": 0, "atol": 0.5}, False),
    ],
)
def test_measures_take_the_place_of_the_default_tolerances(check, options, passes):
    result, _ = check(GOT, WANT, **options)
    assert (result.passed, result.psnr_db, result.cosine) == (
        passes,
        pytest.approx(PSNR),
        pytest.approx(COSINE),
    )


@pytest.mark.parametrize("options", [{}, {"min_psnr": -100}, {"min_cosine": -1}, {"top_k": 4}])
def test_no_measure_lets_a_nan_pass(check, options):
    result, text = check(np.full(4, np.nan, np.float32), WANT, **options)
    assert not result
    for message in (result.message, text):
        assert "no error can be measured" in message
        assert "max error" not in message


def test_scores_that_are_all_equal_do_not_agree(check):
    assert not check(np.zeros(4, np.float32), WANT[::-1].copy(), top_k=2)[0]


@pytest.mark.parametrize(
    "option", ["--min-cosine=1.5", "--top-k=0", "--top-k=1.5", "--min-psnr=nan"]
)
def test_bad_limits(mps_run, option):
    assert "expected" in mps_run("m.mlir", option, status=2).stderr


def test_assert_close_takes_arrays_and_files(tmp_path):
    want = WANT.astype(ml_dtypes.bfloat16)
    np.save(tmp_path / "a.npy", want)
    np.savez_compressed(tmp_path / "a.npz", y=want)
    safetensors.numpy.save_file({"y": want}, tmp_path / "a.bin")
    for expected in (want, tmp_path / "a.npy", str(tmp_path / "a.npz"), tmp_path / "a.bin"):
        for name in (lambda x: x, lambda x: {"y": x}):
            mps_cpu.assert_close(name(WANT), expected)
            with pytest.raises(AssertionError, match="3 of 4 elements differ"):
                mps_cpu.assert_close(name(GOT), expected)
    with pytest.raises(mps_cpu.InvalidError, match="has no name"):
        mps_cpu.assert_close({"a": GOT, "b": GOT}, tmp_path / "a.npy")
    (tmp_path / "a.npy").write_text("1, 2")
    with pytest.raises(mps_cpu.InvalidError, match=r"a\.npy: cannot read"):
        mps_cpu.assert_close(GOT, tmp_path / "a.npy")
