"""Evidence levels, --strict, aliases and completion."""

import numpy as np
import pytest

GRAPH = """
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x1xf32> {
  %axes = "mps.constant"() <{value = dense<1> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %0 = "mps.cosh"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "mps.reduction_max"(%0, %axes) <{keep_dims}>
      : (tensor<2x2xf32>, tensor<1xsi32>) -> tensor<2x1xf32>
  return %1 : tensor<2x1xf32>
}
"""
X = np.float32([[0, 1], [-2, 0.5]])


def swap_strings(bytecode, first, second):
    """Exchanges two entries of the string table, whose sizes precede it in reverse order."""
    start = min(bytecode.index(dialect) for dialect in (b"builtin\0", b"mps\0"))
    strings = bytecode[start:].split(b"\0")
    i, j = strings.index(first), strings.index(second)
    strings[i], strings[j] = second, first
    head = bytearray(bytecode[:start])
    head[~i], head[~j] = head[~j], head[~i]
    return bytes(head) + b"\0".join(strings)


@pytest.fixture
def own_file(mps_convert, write_model, tmp_path):
    mps_convert(write_model(GRAPH), "-o", tmp_path / "own.mlirbc")
    return tmp_path / "own.mlirbc"


@pytest.fixture
def apple_file(own_file):
    path = own_file.with_name("apple.mlirbc")
    path.write_bytes(own_file.read_bytes().replace(b"mps-cpu format 2", b"MLIR22.0.0git"))
    return path


def test_warns_of_guesses_in_apples_bytecode(mps_run, apple_file):
    assert "guessed: mps.cosh, mps.reduction_max;" in mps_run(apple_file).stderr


def test_strict_refuses_them(mps_run, mps_convert, apple_file, tmp_path):
    assert "mps.cosh, mps.reduction_max" in mps_run(apple_file, "--strict", status=3).stderr
    mps_convert(apple_file, "--strict", "-o", tmp_path / "out.mlir", status=3)


def test_text_and_our_bytecode_need_no_guess(mps_run, write_model, own_file):
    for model in (write_model(GRAPH), own_file):
        assert "warning" not in mps_run(model, "--strict").stderr


@pytest.mark.parametrize("other", [b"reduction_sum", b"reduction_and", b"bitwise_shift"])
def test_a_guess_that_does_not_fit_is_unsupported(mps_run, apple_file, other):
    apple_file.write_bytes(apple_file.read_bytes().replace(b"reduction_max", other))
    assert other.decode() in mps_run(apple_file, status=3).stderr


def test_inspect_shows_levels(mps_run, report, apple_file):
    facts = report(apple_file, "--inspect")["model"]
    levels = [facts["op_levels"][f"mps.{op}"] for op in ("constant", "reduction_max", "cosh")]
    assert levels == ["file", "text", "api"]
    assert facts["guessed_ops"] == ["mps.cosh", "mps.reduction_max"]
    lines = [line.split() for line in mps_run(apple_file, "--inspect").stdout.splitlines()]
    assert ["mps.cosh", "1", "api"] in lines


@pytest.mark.parametrize("attributes", ["<{keepdims}>", "{keepdims}", "<{keep_dims}>"])
def test_aliases_in_text(evaluate, write_model, attributes):
    text = GRAPH.replace("reduction_max", "reduction_maximum").replace("<{keep_dims}>", attributes)
    got = evaluate(write_model(text), X)["out0"]
    np.testing.assert_allclose(got, np.cosh(X).max(1, keepdims=True), rtol=1e-6)


def test_aliases_keep_weights(report, mps_convert, package, tmp_path):
    mps_convert(package, "-o", model := tmp_path / "scale.mlir")
    model.write_text(model.read_text().replace("mps.multiply", "mps.subtraction"))
    assert report(model, "--input", "3xf32=2")["outputs"][0]["preview"] == [0.5, 4, 1.75]


def test_aliases_in_bytecode(evaluate, mps_convert, write_model, tmp_path):
    model = write_model("""
        func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
          %y = "mps.matmul"(%x, %x) <{transpose_rhs = true}>
              : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
          return %y : tensor<2x2xf32> loc("matrix_multiplication")
        }""")
    mps_convert(model, "-o", path := tmp_path / "model.mlirbc")
    path.write_bytes(swap_strings(path.read_bytes(), b"matmul", b"matrix_multiplication"))
    np.testing.assert_array_equal(evaluate(path, X)["out0"], X @ X.T)


def test_leading_optional_operands_are_the_ones_present(evaluate, write_model):
    model = write_model(GRAPH.replace("reduction_max", "reduction_variance"))
    np.testing.assert_allclose(
        evaluate(model, X)["out0"], np.cosh(X).var(1, keepdims=True), rtol=1e-5
    )
