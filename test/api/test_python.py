import gc
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest

import mps_cpu
from support import models
from support.programs import MLP, MLP_INPUT, evaluate_mlp, run_python

TYPES = {
    "i1": np.bool_,
    "si4": ml_dtypes.int4,
    "ui2": ml_dtypes.uint2,
    "si16": np.int16,
    "ui64": np.uint64,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "complex<f16>": ml_dtypes.complex32,
    "complex<f32>": np.complex64,
}
COUNT_DOWN = """
!t = tensor<si32>
func.func @main(%n: !t) -> !t {
  %one = "mps.constant"() <{value = dense<1> : !t}> : () -> !t
  %r = "mps.for"(%one, %n, %one, %n) ({
  ^bb0(%index: !t, %left: !t):
    %next = "mps.subtract"(%left, %one) : (!t, !t) -> !t
    "mps.yield"(%next) : (!t) -> ()
  }) : (!t, !t, !t, !t) -> !t
  return %r : !t
}
"""


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.filterwarnings("ignore::mps_cpu.ConversionWarning")
def test_ways_to_pass_an_array(load):
    model = load(MLP.read_text())
    assert model.inputs == (mps_cpu.Port("x", np.dtype("float32"), (2, 4), False),)
    unaligned = np.frombuffer(b"-" + MLP_INPUT.tobytes(), np.float32, offset=1).reshape(2, 4)
    read_only = np.frombuffer(MLP_INPUT.tobytes(), np.float32).reshape(2, 4)
    others = [MLP_INPUT.astype(t) for t in (">f4", np.float64)] + [np.asfortranarray(MLP_INPUT)]
    for x in [MLP_INPUT, MLP_INPUT.tolist(), OnlyDLPack(MLP_INPUT), unaligned, read_only, *others]:
        for results in (model(x), model(x=x)):
            np.testing.assert_allclose(results["probabilities"], evaluate_mlp(MLP_INPUT), atol=1e-6)


def test_every_kind_of_type(load):
    model = load(models.identity(*(f"2x{name}" for name in TYPES)))
    arrays = [np.array([1, 0]).astype(dtype) for dtype in TYPES.values()]
    for results in (model(*arrays), model(*[[1, 0]] * len(TYPES))):
        got = [(array.dtype, array.tobytes()) for array in results.values()]
        assert got == [(array.dtype, array.tobytes()) for array in arrays]


@pytest.mark.filterwarnings("error")
def test_converting_an_array_gets_a_note(write_model):
    model = mps_cpu.load(write_model(models.identity("1xf16", "1xsi64")))
    with pytest.warns(mps_cpu.ConversionWarning, match="'arg0' from float64 to float16") as notes:
        model(np.array([0.5]), np.array([1]))
    assert [note.filename for note in notes] == [__file__]
    assert model([0.5], [1])["out0"] == 0.5


def test_arrays_in_order_go_to_the_inputs_that_are_not_named(write_model):
    model = mps_cpu.load(write_model(models.identity("si32", "si32", "si32")))
    assert list(model(1, 3, arg1=2).values()) == [1, 2, 3]
    one, two, three = (np.array(n, np.int32) for n in (1, 2, 3))
    assert list(model(two, three, arg0=one).values()) == [1, 2, 3]


@pytest.mark.parametrize(
    ("positional", "named", "message"),
    [
        ([], {}, "0 arrays are given"),
        ([1, 1.0, 1], {}, "3 arrays are given"),
        ([1], {"arg2": 1.0}, "no input 'arg2'"),
        ([[1], 1.0], {}, "is 1xui8, but must be ui8"),
        ([np.int8(1), 1.0], {}, "is int8, but must be uint8"),
        ([256, 1.0], {}, "has 256, which is no uint8"),
        ([-1, 1.0], {}, "has -1"),
        ([0.5, 1.0], {}, "has 0.5"),
        ([1, 1e6], {}, "which is no float16"),
        ([1, np.float32(1)], {}, "is float32"),
        ([1, "one"], {}, "but must be float16"),
    ],
)
def test_bad_calls(write_model, positional, named, message):
    model = mps_cpu.load(write_model(models.identity("ui8", "f16")))
    with pytest.raises(mps_cpu.InvalidError, match=message):
        model(*positional, **named)


def test_bad_loads(write_model, tmp_path):
    for path, options, message in [
        (tmp_path / "absent.mlir", {}, "absent.mlir: No such file"),
        (write_model("nonsense"), {}, "model.mlir"),
        (write_model("version https://git-lfs.github.com/spec/v1", "m.so"), {}, "Git LFS pointer"),
        (MLP, {"function": "other"}, "other"),
        (MLP, {"cpu": "fastest"}, "knows no"),
        (MLP, {"engine": "gpu"}, "'jit' or 'reference'"),
        (MLP, {"engine": "reference", "deterministic": True}, "reference engine"),
        (MLP, {"threads": 0}, "thread count"),
        (MLP, {"weights": "w"}, "only a compiled model"),
    ]:
        with pytest.raises(mps_cpu.InvalidError, match=message):
            mps_cpu.load(path, **options)
    with pytest.raises(mps_cpu.UnsupportedError, match="teleport"):
        mps_cpu.load(write_model(MLP.read_text().replace("mps.gelu", "mps.teleport")))


@pytest.mark.parametrize("engine", ["jit", "reference"])
def test_dynamic_results_outlive_their_model(write_model, engine):
    model = mps_cpu.load(write_model(models.SQUARE_ROWS), engine=engine)
    assert model.outputs[0].shape == (None, 3)
    results = [model(np.full((rows, 3), rows, np.float32))["y"] for rows in range(4)]
    del model
    gc.collect()
    assert [y.tolist() for y in results] == [[[rows**2] * 3] * rows for rows in range(4)]


def test_state_is_kept_between_calls(load):
    model = load(models.RUNNING_TOTAL)
    assert [model([1, 2])["out0"].tolist() for _ in range(3)] == [[0, 0], [1, 2], [2, 4]]
    start = np.float16([10, 10])
    model(start, [1, 2])
    assert (start.tolist(), model.state["total"].tolist()) == ([10, 10], [11, 12])
    model.reset()
    assert model(x=[1, 2])["out0"].tolist() == [0, 0]


def test_variables_are_kept_until_reset(load):
    model = load(models.COUNTER)
    assert [model(2)["out0"] for _ in range(3)] == [10, 12, 14]
    model.reset()
    assert model(2)["out0"] == 10


def test_wide_precision(write_model):
    model = mps_cpu.load(write_model(models.RUNNING_TOTAL), precision="wide")
    model(np.float16([60000, 1]), total=np.float16([60000, 1]))
    assert model(np.float32([0, 2**-20]))["out0"].tolist() == [120000, 2]
    assert model.state["total"].tolist() == [120000, 2 + 2**-20]


@pytest.mark.parametrize("text", [models.COUNTER, models.RUNNING_TOTAL], ids=["own", "state"])
def test_threads_lose_no_update(load, text):
    model = load(text)
    x = np.ones(model.inputs[-1].shape, model.inputs[-1].dtype)
    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda _: model(x)["out0"].flat[0], range(200)))
    assert len(set(seen)) == 200


def test_threads_with_shapes_of_their_own(write_model):
    model = mps_cpu.load(write_model(models.SQUARE_ROWS))
    rows = [1 + call % 7 for call in range(200)]
    with ThreadPoolExecutor(4) as pool:
        sums = list(pool.map(lambda n: model(np.full((n, 3), n, np.float32))["y"].sum(), rows))
    assert sums == [3 * n**3 for n in rows]


def test_a_run_releases_the_interpreter_lock(write_model):
    model = mps_cpu.load(write_model(COUNT_DOWN))
    count, results = np.array(300_000, np.int32), []
    interval = sys.getswitchinterval()
    # This thread then goes on only if the other lets go by itself.
    sys.setswitchinterval(1000)
    try:
        (thread := threading.Thread(target=lambda: results.append(model(count)))).start()
        went_on_meanwhile = not results
    finally:
        sys.setswitchinterval(interval)
    thread.join()
    assert went_on_meanwhile
    assert results[0]["out0"] == 1


@pytest.mark.parametrize("options", [{}, {"atol": 0.3}, {"rtol": 0.1, "atol": 0}, {"ulps": 2}])
def test_compare_follows_the_rules_of_mps_run(write_model, mps_run, tmp_path, options):
    got = [np.float32([1, np.nan, np.inf, 2, 5, 0]), np.float16([1, 2, 3]), np.int64([2**60, 1])]
    want = [[1 + 2**-22, np.nan, np.inf, 2.25, 5.6, 0], [1.001, 2.1, np.inf], [2**60 + 1, 1]]
    model = write_model(models.identity("6xf32", "3xf16", "2xsi64"))
    np.savez(tmp_path / "in.npz", **{f"arg{i}": array for i, array in enumerate(got)})
    np.savez(tmp_path / "want.npz", **{f"out{i}": array for i, array in enumerate(want)})
    flags = [f"--{name}={value}" for name, value in options.items()]
    done = mps_run(
        model, "--inputs=in.npz", "--expect=want.npz", "--json", *flags, status=1, cwd=tmp_path
    )
    ours = mps_cpu.compare(mps_cpu.load(model)(*got), np.load(tmp_path / "want.npz"), **options)
    for output in json.loads(done.stdout)["outputs"]:
        mine, theirs = ours[output["name"]], output["comparison"]
        for field in ("passed", "atol", "rtol", "ulps", "mismatches", "max_abs_error"):
            assert getattr(mine, field) == pytest.approx(theirs[field])
        assert list(mine.worst) == theirs["worst"]["index"]


def test_comparisons_can_be_asserted():
    got = {"a": np.float32([1]), "b": np.float32([2])}
    assert mps_cpu.compare(got, got)
    assert not mps_cpu.compare(got, {"a": [1], "b": [3]})


def test_assert_close():
    got = {"a": np.float32([1, 2]), "b": np.int32([3])}
    mps_cpu.assert_close(got, {"a": [1, 2.0001], "b": [4]}, atol={"b": 1})
    with pytest.raises(AssertionError, match=r"a: 1 of 2 .* worst at \[1\]: got 2.0, expected 3"):
        mps_cpu.assert_close(got, {"a": [1, 3]})
    with pytest.raises(AssertionError, match="the shape is"):
        mps_cpu.assert_close(got, {"b": 3})
    for want, options in [({}, {}), ({"c": 1}, {}), (got, {"atol": {"c": 1}}), (got, {"rtol": -1})]:
        with pytest.raises(mps_cpu.InvalidError):
            mps_cpu.assert_close(got, want, **options)


BESIDE_TORCH = """
import sys, numpy as np, {first}, {second}
torch.manual_seed(0)
x, w = torch.randn(2, 300, 200), torch.randn(200, 200).bfloat16()
model = mps_cpu.load(sys.argv[1], threads=2)
for threads in (1, 4, 2):
    torch.set_num_threads(threads)
    want = torch.softmax(x @ w.T.float(), -1)
    got = torch.from_dlpack(model(x, w.T)["out0"])
    torch.testing.assert_close(got, want, atol=1e-4, rtol=1e-3)
"""


@pytest.mark.full_suite
@pytest.mark.parametrize("first", ["torch", "mps_cpu"])
def test_in_one_process_with_pytorch(write_model, first):
    model = write_model("""
      !x = tensor<2x300x200xf32>
      func.func @main(%x: !x, %w: tensor<200x200xbf16>) -> !x {
        %last = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
        %wide = "mps.cast"(%w) <{resultElementType = f32}>
            : (tensor<200x200xbf16>) -> tensor<200x200xf32>
        %y = "mps.matmul"(%x, %wide) : (!x, tensor<200x200xf32>) -> !x
        %z = "mps.softmax"(%y, %last) : (!x, tensor<si32>) -> !x
        return %z : !x
      }""")
    (second,) = {"torch", "mps_cpu"} - {first}
    run_python("-c", BESIDE_TORCH.format(first=first, second=second), model)
