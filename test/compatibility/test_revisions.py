"""A file that an earlier release converted keeps its results, though ops have been corrected."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("revision-1")
STORED = ["model.mlirbc", "model.mpsgraphpackage", "model.mlir"]


@pytest.fixture
def compare(mps_run):
    """Runs a model against what release 0.1.0 gave."""

    def compare(model, *options, status=0):
        given = ["--input=3xf32=-4,16,6.25", "--expect", FOLDER / "results.npz"]
        return mps_run(model, *given, "--atol=1e-6", *options, status=status)

    return compare


def assert_all_differ(compare, model):
    outputs = json.loads(compare(model, "--json", status=1).stdout)["outputs"]
    assert [output["comparison"]["passed"] for output in outputs] == [False] * 8


@pytest.mark.parametrize("engine", ["jit", "reference"])
@pytest.mark.parametrize("name", STORED)
def test_stored_files_keep_their_results(compare, name, engine):
    warnings = compare(FOLDER / name, "--engine", engine).stderr
    # Only of text is the revision a guess.
    assert ("0.1.0" in warnings) == (name == "model.mlir")


@pytest.mark.parametrize("target", STORED)
@pytest.mark.parametrize("name", STORED)
def test_so_do_they_once_converted_again(compare, mps_convert, tmp_path, name, target):
    mps_convert(FOLDER / name, "-o", tmp_path / target)
    assert not compare(tmp_path / target).stderr


@pytest.mark.parametrize("name", ["model.mlirbc", "model.mlir"])
@pytest.mark.parametrize("flags", [[], ["--emit-bytecode"], ["--mlir-print-debuginfo"]])
def test_and_once_through_mps_opt(compare, mps_opt, tmp_path, name, flags):
    mps_opt(FOLDER / name, *flags, "-o", tmp_path / "model")
    compare(tmp_path / "model")


def test_and_once_compiled(compare, compile_model):
    compare(compile_model(FOLDER / "model.mlirbc", "model.so", "--shape=arg0=3"))


def test_and_with_other_line_ends(compare, tmp_path):
    text = (FOLDER / "model.mlir").read_bytes().replace(b"\n", b"\r\n")
    (tmp_path / "model.mlir").write_bytes(b"\xef\xbb\xbf// A note.\r\n" + text)
    compare(tmp_path / "model.mlir")


def test_written_text_has_today_s_meaning(compare):
    assert_all_differ(compare, FOLDER / "source.mlir")


@pytest.mark.parametrize("target", STORED)
def test_so_has_what_is_converted_today(compare, mps_convert, tmp_path, target):
    mps_convert(FOLDER / "source.mlir", "-o", tmp_path / target)
    assert_all_differ(compare, tmp_path / target)


def test_a_text_may_state_its_revision(compare, write_model):
    def state(revision):
        source = (FOLDER / "source.mlir").read_text()
        return write_model(f"module attributes {{mps.format_revision = {revision}}} {{\n{source}}}")

    assert not compare(state(1)).stderr
    assert_all_differ(compare, state(2))
    assert "revision 99" in compare(state(99), status=3).stderr
    assert "integer" in compare(state('"one"'), status=2).stderr
