"""`mps-debug capture --probes`. The twins are checked by ONNX Runtime and coremltools. Captures are
made up, except for the converter's packages in ../shared, which Apple's tools did write."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

from support.debugging import debug
from support.kits import check, leave, read_inputs, run_on_mock_mac
from support.tools import BIN_DIR, ROOT, run_tool


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    """The whole kit, which no test changes, and its report."""
    kit = tmp_path_factory.mktemp("probes") / "kit"
    return kit, debug("capture", "--probes", "-o", kit)


@pytest.fixture
def make_kit(tmp_path):
    def make(ops):
        debug("capture", "--probes", "--ops", ops, "-o", tmp_path / "kit")
        return tmp_path / "kit"

    return make


def judge(kit, status):
    """Each op's encoding, numbers and details, and each question's answer and details."""
    report = check(kit, status=status)
    rows = {op["op"][4:]: (op["encoding"], op["numbers"]) for op in report["ops"]}
    rows |= {question["question"]: question["answer"] for question in report["questions"]}
    entries = report["ops"] + report["questions"]
    return rows, "\n".join(line for entry in entries for line in entry["details"])


def compute(path, inputs):
    import mps_cpu

    return mps_cpu.load(path, engine="reference")(**inputs)


def list_twins(everything, run):
    kit, report = everything
    return [(kit, probe) for probe in report["probes"] if run in probe["runs"]]


def forge(kit, job, edit=lambda text: text, renaming=None):
    """A package of the probe that counts as Apple's: it has MLIR's name for its producer."""
    package = kit.parent / f"{job}.mpsgraphpackage"
    text = kit.parent / f"{job}.mlir"
    text.write_text(edit((kit / "jobs" / job / "probe.mlir").read_text()))
    run_tool("mps-convert", text, "-o", package)
    graph = package / "model_0.mpsgraph"
    content = graph.read_bytes().replace(b"mps-cpu format 2", b"MLIR22.0.0git")
    graph.write_bytes(content.replace(*renaming) if renaming else content)
    return package


def test_all_ops_are_probed_but_the_one_that_no_package_keeps(everything):
    ops = set(re.findall(r"^### `(\w+)`", (ROOT / "docs" / "ops.md").read_text(), re.M))
    assert {f"mps.{op}" for op in ops} - set(everything[1]["ops"]) == {"mps.placeholder"}


def test_each_row_of_the_numerical_rules_has_a_probe(everything):
    text = (ROOT / "docs" / "numerics.md").read_text().split("## What is known")[1]
    rows = [row for row in re.findall(r"^\| .*", text, re.M) if not row.endswith("| Probe |")]
    assert sorted(row.split("|")[-2].strip(" `") for row in rows) == everything[1]["questions"]


def test_each_package_holds_its_ops_and_runs(everything, tmp_path):
    kit = shutil.copytree(everything[0], tmp_path / "kit")
    for _, probe in list_twins(everything, "ours"):
        package = kit / "jobs" / probe["name"] / "ours.mpsgraphpackage"
        content = (package / "model_0.mpsgraph").read_bytes()
        assert all(op[4:].encode() + b"\0" in content for op in probe["ops"]), probe
        assert str(everything[0].parent).encode() not in content
        # A wrong answer makes --check compute the right one.
        leave(kit, f"{probe['name']}/ours", {"out0": np.zeros((9, 9, 9), np.float32)})
    report = check(kit, status=1)
    assert report["damaged"] == []
    assert {op["encoding"] for op in report["ops"]} == {"unknown"}
    assert sum(op["numbers"] == "differs" for op in report["ops"]) >= 200


def test_no_probe_of_an_op_could_agree_by_giving_nothing(everything):
    for kit, probe in list_twins(everything, "ours"):
        if not probe["question"]:
            package = kit / "jobs" / probe["name"] / "ours.mpsgraphpackage"
            for value in compute(package, read_inputs(kit, probe["name"])).values():
                assert np.isfinite(value).any(), probe
                assert value.any(), probe


def test_the_onnx_twins_are_valid_and_compute_what_the_probes_do(everything, tmp_path):
    import onnx
    import onnxruntime

    kit = shutil.copytree(everything[0], tmp_path / "kit")
    asked = set()
    for _, probe in list_twins(everything, "onnx"):
        path = kit / "jobs" / probe["name"] / "onnx" / "model.onnx"
        onnx.checker.check_model(path, full_check=True)
        if probe["question"] or probe["name"].startswith("random"):
            continue
        session = onnxruntime.InferenceSession(path)
        results = session.run(None, read_inputs(kit, probe["name"]))
        leave(kit, f"{probe['name']}/ours", {f"out{i}": x for i, x in enumerate(results)})
        asked |= set(probe["ops"])
    agreeing = {op["op"] for op in check(kit)["ops"] if op["numbers"] == "agrees"}
    assert agreeing == asked
    assert len(asked) >= 110


def test_the_core_ml_twins_are_valid_and_compute_what_the_probes_do(everything):
    import coremltools as ct
    from coremltools.converters.mil.frontend.milproto.load import load

    twins = list_twins(everything, "coreml") + list_twins(everything, "predict-cpu")
    assert len(twins) >= 110
    for kit, probe in twins:
        job = kit / "jobs" / probe["name"]
        spec = ct.utils.load_spec(str(job / "model.mlpackage"))
        # This checks each parameter, and infers the result types anew.
        function = load(spec, spec.specificationVersion).functions["main"]
        block = spec.mlProgram.functions["main"].block_specializations["CoreML8"]
        for op in block.operations:
            # Core ML fills in no defaults, as coremltools does.
            for built in function.find_ops(prefix="", op_type=op.type):
                assert op.type == "const" or set(built.inputs) == set(op.inputs), probe
        if not probe["question"]:
            inputs = read_inputs(kit, probe["name"])
            ours = compute(job / "ours.mpsgraphpackage", inputs)
            for name, value in compute(job / "model.mlpackage", inputs).items():
                np.testing.assert_allclose(value, ours[name], 1e-4, 1e-5, err_msg=probe["name"])


def test_an_empty_capture_is_no_pass(everything):
    assert "nothing was captured" in check(everything[0], status=2)["error"]


def test_a_planted_fault_is_held_against_its_op_alone(make_kit):
    kit = make_kit("sin,cos,tanh")
    leave(kit, "sin/ours", {"out0": np.sin(read_inputs(kit, "sin")["arg0"])})
    partial = {"sin": ("agrees", "agrees"), "cos": ("unknown",) * 2, "tanh": ("unknown",) * 2}
    assert judge(kit, 0)[0] == partial
    leave(kit, "cos/ours", {"out0": np.cos(read_inputs(kit, "cos")["arg0"]) * 1.001})
    rows, details = judge(kit, 1)
    assert rows == {**partial, "cos": ("unknown", "differs")}
    assert "MISMATCH" in details
    check(kit, "--rtol", "0.01")


def test_a_refusal_counts_once_another_package_was_taken(make_kit):
    kit = make_kit("sin,cos,tan,instance_norm")
    # This one is of a dialect version that the system may not know yet.
    leave(kit, "instance_norm.2/ours", status=134)
    leave(kit, "cos/ours", status=134, log="error: unregistered operation 'mps.cos'\n")
    leave(kit, "tan/ours", status=142)
    assert judge(kit, 2)[0]["cos"] == ("unknown", "unknown")
    leave(kit, "sin/ours", {"out0": np.sin(read_inputs(kit, "sin")["arg0"])})
    rows, details = judge(kit, 1)
    assert (rows["cos"], rows["tan"]) == (("differs", "unknown"), ("unknown", "unknown"))
    assert rows["instance_norm"] == ("unknown", "unknown")
    assert "unregistered operation" in details
    assert "ran out of time" in details


def test_questions_are_answered_with_apples_values(make_kit):
    kit = make_kit("relu-nan,sign-of-zero,extreme-zeros,negative-nan,coreml-round")
    assert np.signbit(read_inputs(kit, "negative-nan")["arg0"][1])
    leave(kit, "relu-nan/ours", {"out0": np.float32([0, 0, 2])})
    leave(kit, "sign-of-zero/ours", {"out0": np.float32([-0.0, 0])})
    leave(kit, "extreme-zeros/ours", {"out0": np.float32([0, 0])})
    leave(kit, "negative-nan/ours", {"out0": np.int32([2, 0, 3, 1])})
    halves = read_inputs(kit, "coreml-round")["arg0"]
    leave(kit, "coreml-round/predict-cpu", {"out0": np.rint(halves)})
    leave(kit, "coreml-round/predict-ane", {"out0": halves + np.sign(halves) / 2})
    rows, details = judge(kit, 1)
    assert rows["relu-nan"] == rows["sign-of-zero"] == rows["coreml-round"] == "differs"
    assert (rows["negative-nan"], rows["extreme-zeros"]) == ("agrees", "unknown")
    assert rows["relu"] == ("unknown", "differs")
    assert "Apple's: 3xf32=0,0,2\n  ours: 3xf32=nan,0,2" in details
    assert "predict-ane" in details
    assert "predict-cpu" not in details


def test_packages_that_apple_wrote_confirm_their_ops(make_kit, shared_dir):
    def find(name):
        folder = shared_dir / "apple" / "tessera" / f"tessera_authored_{name}.mtlpackage"
        return folder / "library.mpsgraphpackage"

    kit = make_kit("matmul,softmax,swish,gelu")
    a, b = map(read_inputs(kit, "matmul").get, ["arg0", "arg1"])
    leave(kit, "matmul/onnx", {"out0": a @ b}, package=find("matmul_8x8x8"))
    leave(kit, "softmax/coreml", package=find("softmax_8x16"))
    leave(kit, "swish/coreml", package=find("silu_8x16"))
    leave(kit, "gelu/coreml", package=find("rmsnorm_8x16"))
    rows, details = judge(kit, 0)
    assert (rows["matmul"], rows["softmax"]) == (("agrees", "agrees"), ("agrees", "unknown"))
    assert (rows["swish"], rows["gelu"]) == (("agrees", "unknown"), ("unknown", "unknown"))
    assert "spells it with other ops" in details
    assert re.search(r"mps.reduction_mean\(%\d, %\d\) -> tensor<8x1xf32>\n +slot 0: unit", details)


def test_another_name_is_printed_with_its_operands_and_attributes(make_kit):
    kit = make_kit("cumulative_sum,layer_norm")
    for op, name in [("cumulative_sum", b"running_totals"), ("layer_norm", b"other_norm")]:
        leave(kit, f"{op}/onnx", package=forge(kit, op, renaming=(op.encode(), name)))
    rows, details = judge(kit, 1)
    assert rows["cumulative_sum"] == rows["layer_norm"] == ("differs", "unknown")
    assert "%1 = mps.constant() -> tensor<si32>, dense<1> : tensor<si32>" in details
    assert re.search(
        r"running_totals\(%0, %1\).*\n +slot 0: true if.*\n +slot 1: false if", details
    )
    assert re.search(r"other_norm\(%0, %1, %2, %3\).*\n +slot 0: 1.250000e-01 : f32", details)


def test_another_order_of_operands_is_found_though_it_loads(make_kit):
    kit = make_kit("subtract")
    x, y = map(read_inputs(kit, "subtract").get, ["arg0", "arg1"])

    def swap(text):
        return re.sub(r"\(%x0, %x1\) *: \((\S+), (\S+)\)", r"(%x1, %x0) : (\2, \1)", text)

    leave(kit, "subtract/onnx", {"out0": x - y}, package=forge(kit, "subtract", swap))
    rows, details = judge(kit, 1)
    assert rows["subtract"] == ("differs", "agrees")
    assert details.index("mps.subtract(%1, %0)") < details.index("mps.subtract(%0, %1)")


def test_other_slots_are_printed(make_kit):
    kit = make_kit("conv_2d,conv_3d")
    # Its required slots are where we guess optional ones.
    package = forge(kit, "conv_2d", renaming=(b"conv_2d", b"conv_3d"))
    leave(kit, "conv_3d/coreml", package=package)
    rows, details = judge(kit, 1)
    assert rows["conv_3d"] == ("differs", "unknown")
    assert "we cannot read Apple's package" in details
    assert "dense<[1, 1, 2, 1]> : tensor<4xui64>" in details
    assert "#mps<code 22: 2>" in details


def test_ports_in_another_order_give_no_numbers(make_kit):
    kit = make_kit("matmul")
    a, b = map(read_inputs(kit, "matmul").get, ["arg0", "arg1"])
    ports = '%x1: tensor<8x8xf32> {mps.arg0 = "arg1"}, %x0: tensor<8x8xf32> {mps.arg1 = "arg0"}'
    package = forge(kit, "matmul", lambda text: re.sub(r"main\(.*?\)", f"main({ports})", text))
    leave(kit, "matmul/onnx", {"out0": b @ a}, package=package)
    assert judge(kit, 0)[0]["matmul"] == ("agrees", "unknown")


def test_damage_to_one_probe_leaves_the_others(make_kit):
    kit = make_kit("sin,cos,tan,erf")
    leave(kit, "sin/ours", {"out0": np.sin(read_inputs(kit, "sin")["arg0"])})
    leave(kit, "cos/ours").write_bytes(b"\x10\0\0")
    leave(kit, "erf/ours", {"out0": np.float32([1])})
    (kit / "jobs" / "erf" / "inputs.safetensors").unlink()
    leave(kit, "tan/onnx", package=forge(kit, "tan"))
    graph = kit / "results" / "tan" / "onnx.mpsgraphpackage" / "model_0.mpsgraph"
    whole = graph.read_bytes()
    graph.write_bytes(whole[:-9])
    assert sorted(check(kit, status=2)["damaged"]) == ["cos", "erf", "tan"]
    assert judge(kit, 2)[0]["sin"] == ("agrees", "agrees")


@pytest.mark.parametrize("count", [40, pytest.param(2000, marks=pytest.mark.slow)])
def test_no_changed_byte_of_a_package_crashes_the_check(make_kit, count):
    kit = make_kit("pad")
    leave(kit, "pad/onnx", package=forge(kit, "pad"))
    graph = kit / "results" / "pad" / "onnx.mpsgraphpackage" / "model_0.mpsgraph"
    whole, random, statuses = graph.read_bytes(), np.random.default_rng(0), set()
    for _ in range(count):
        content = bytearray(whole)
        content[random.integers(len(whole))] ^= 1 << random.integers(8)
        graph.write_bytes(content)
        statuses.add(check(kit, status=None)["status"])
    assert {"error", "mismatch"} <= statuses <= {"error", "mismatch", "ok"}


def test_a_made_up_capture_raises_no_level(make_kit):
    kit = make_kit("tanh")
    job = kit / "jobs" / "tanh"
    values = {"out0": np.tanh(read_inputs(kit, "tanh")["arg0"])}
    leave(kit, "tanh/onnx", values, package=job / "ours.mpsgraphpackage")
    rows, details = judge(kit, 2)
    assert rows["tanh"] == ("unknown", "unknown")
    assert "did not write this package" in details

    def inspect():
        return run_tool("mps-run", job / "probe.mlir", "--inspect").stdout

    leave(kit, "tanh/coreml", values, package=forge(kit, "tanh"))
    before = inspect(), sorted(kit.rglob("*"))
    (op,) = check(kit)["ops"]
    assert (op["encoding"], op["numbers"]) == ("agrees", "agrees")
    assert op["level"] != "file"
    assert (inspect(), sorted(kit.rglob("*"))) == before


def test_the_script_goes_on_after_a_crash_and_a_hang(make_kit, tmp_path, monkeypatch):
    kit = make_kit("acos,asin,atan")
    tool = shlex.quote(str(BIN_DIR / "mps-run"))
    runner = f"""case $2 in */acos) kill -ABRT $$ ;; */asin) exec sleep 60 ;; esac
        exec {tool} "$1" --engine reference --inputs "$2/inputs.safetensors" --output "$3" """
    package = shlex.quote(str(forge(kit, "atan")))
    converter = f"""case $3 in */atan/*) cp -R {package} "$5/$7.mpsgraphpackage" ;;
        *) echo "error: no such op"; exit 1 ;; esac"""
    monkeypatch.setenv("TIME_LIMIT", "3")
    done = run_on_mock_mac(kit, tmp_path / "bin", runner=runner, converter=converter)
    assert done.returncode == 0
    assert judge(kit, 1)[0] == {
        "acos": ("differs", "unknown"),
        "asin": ("unknown", "unknown"),
        "atan": ("agrees", "agrees"),
    }
    assert len(list((kit / "results" / "atan").glob("*.safetensors"))) == 3


def test_an_unknown_probe_is_an_error(tmp_path):
    report = debug("capture", "--probes", "--ops", "sofmax", "-o", tmp_path / "kit", status=2)
    assert "did you mean 'softmax'" in report["error"]
    assert not list(tmp_path.iterdir())


def test_apples_tests_reach_the_ops_that_the_reference_says(everything):
    import coremltools

    folder = Path(coremltools.__file__).parent / "converters" / "mil" / "mil" / "ops" / "tests"
    tests = "".join(path.read_text() for path in folder.glob("iOS*/*.py"))
    evidence = tomllib.loads((ROOT / "tools" / "op_evidence.toml").read_text())
    twins = [probe for _, probe in list_twins(everything, "coreml") if not probe["question"]]
    for op, tested in evidence["tests"].items():
        assert re.search(rf"\bmb\.{tested}\b|\"{tested}\"", tests), tested
        probe = next(probe for probe in twins if f"mps.{op}" in probe["ops"])
        model = everything[0] / "jobs" / probe["name"] / "model.mlpackage"
        assert tested.encode() in (model / "Data/com.apple.CoreML/model.mlmodel").read_bytes()
        assert f'"mps.{op}"' in run_tool("mps-run", model, "--inspect", "--json").stdout, op
