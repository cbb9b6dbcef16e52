"""`mps-debug capture` of a model. Each capture is made up, from NumPy, ONNX Runtime or our own
stand-in for Core ML, since we have no Mac."""

import ast
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pytest

from support.debugging import debug, spell_graph
from support.kits import check, leave, read_inputs, read_job, run_on_mock_mac
from support.tools import BIN_DIR, ROOT, run_tool

X = np.array([0.5, -1.25, 2, 3], np.float32)
NAMES = ["v0_square", "v1_sin", "v2_add"]


def compute(fault=None):
    """The values of the model, where the op `fault` adds 1 to what it should give."""
    square = X * X + (fault == "v0_square")
    sine = np.sin(square) + (fault == "v1_sin")
    y = sine + X + (fault == "v2_add")
    return {"y": y, "v0_square": square, "v1_sin": sine, "v2_add": y}


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "model.mlir"
    path.write_text(spell_graph("a = square(x); b = sin(a); y = add(b, x)", "f32"))
    np.savez(tmp_path / "in.npz", x=X)
    return path


def capture(model, *options, status=0):
    kit = model.parent / "kit"
    arguments = [model, "--inputs", model.parent / "in.npz", "-o", kit, *options]
    return kit, debug("capture", *arguments, status=status)


@pytest.fixture
def kit(model):
    return capture(model)[0]


def test_the_kit_stands_alone_and_exposes_each_value(model, tmp_path, mps_run):
    kit, report = capture(model)
    assert report["ops"] == ["mps.add", "mps.sin", "mps.square"]
    assert [value["value"] for value in report["values"]] == NAMES
    assert [port["name"] for port in read_job(kit)["results"]] == ["y", *NAMES]
    np.testing.assert_array_equal(read_inputs(kit)["x"], X)

    model.unlink()
    (tmp_path / "in.npz").unlink()
    kit = kit.rename(tmp_path / "moved kit")
    expected = leave(kit, "model/ours", compute())
    job = kit / "jobs" / "model"
    mps_run(
        job / "ours.mpsgraphpackage", "--inputs", job / "inputs.safetensors", "--expect", expected
    )
    report = check(kit)
    assert (report["first_bad"], report["runs"][0]["checked"]) == (None, 3)
    assert report["machine"] == {"system": "macOS 15.5", "chip": "Made-up M9"}


@pytest.mark.parametrize("fault", NAMES)
def test_a_planted_fault_is_blamed_and_not_the_ops_after_it(kit, fault):
    leave(kit, "model/ours", compute(fault))
    report = check(kit, status=1)
    assert report["first_bad"]["value"] == fault
    assert len(report["runs"][0]["bad"]) == 1
    check(kit, "--atol", "1.5")


def test_a_partial_capture_narrows_the_fault_to_a_range(model):
    kit, report = capture(model, "--ops", "0")
    assert [value["value"] for value in report["values"]] == ["v0_square"]
    leave(kit, "model/ours", {name: compute("v1_sin")[name] for name in ["y", "v0_square"]})
    assert check(kit, status=1)["first_bad"]["unchecked_before"] == ["v1_sin"]


def test_an_empty_capture_is_no_pass(kit):
    assert "nothing was captured" in check(kit, status=2)["error"]
    (kit / "results").mkdir()
    assert "nothing was captured" in check(kit, status=2)["error"]
    leave(kit, "model/ours", status=134, log="loading\nerror: unknown op\nAbort trap\n")
    (run,) = check(kit, status=2)["runs"]
    assert (run["state"], run["problem"]) == ("refused", "error: unknown op")
    leave(kit, "model/ours", {"x": X})
    assert "nothing was captured" in check(kit, status=2)["error"]


def test_damaged_results_are_reported(kit):
    path = leave(kit, "model/ours", compute())
    whole = path.read_bytes()
    for content in [b"", whole[:5], whole[:40], whole[:-1], b"\xff" * 64]:
        path.write_bytes(content)
        report = check(kit, status=2)
        assert report["runs"][0]["state"] == "damaged"
        assert "damaged" in report["error"]
    leave(kit, "model/ours", {"of another model": X})
    assert "no value 'of another model'" in check(kit, status=2)["runs"][0]["problem"]
    leave(kit, "model/ours", {**compute(), "v1_sin": X[:3]})
    assert check(kit, status=1)["first_bad"]["value"] == "v1_sin"


@pytest.mark.parametrize(
    ("name", "content", "status"),
    [
        ("kit.json", None, 2),
        ("kit.json", "[", 2),
        ("kit.json", '{"format": 1}', 2),
        ("kit.json", '{"format": 1, "kind": "model", "function": "", "model": "../x"}', 2),
        ("kit.json", '{"format": 1, "kind": "probes", "probes": [3]}', 2),
        ("kit.json", '{"format": 99}', 3),
        ("jobs/model/runs.txt", "", 2),
        ("jobs/model/inputs.safetensors", None, 2),
        ("jobs/model/ours.mpsgraphpackage/model_0.mpsgraph", "ML", 2),
    ],
)
def test_a_damaged_kit_is_an_error(kit, name, content, status):
    leave(kit, "model/ours", compute())
    (kit / name).unlink()
    if content is not None:
        (kit / name).write_text(content)
    assert check(kit, status=status)["error"]


def test_results_from_no_mac_are_marked(kit):
    leave(kit, "model/ours", compute())
    assert check(kit)["names_a_mac"]
    (kit / "results" / "machine.txt").unlink()
    assert not check(kit)["names_a_mac"]
    assert "no evidence" in run_tool("mps-debug", "capture", "--check", kit).stderr


def test_only_a_kit_without_results_is_replaced(model, kit):
    capture(model)
    results = leave(kit, "model/ours", compute())
    assert "would delete 'results'" in capture(model, status=2)[1]["error"]
    assert results.exists()
    debug("capture", model, "-o", model.parent, status=2)
    debug("capture", model, "-o", model, status=2)
    assert sorted(path.name for path in model.parent.iterdir()) == ["in.npz", "kit", "model.mlir"]


@pytest.mark.parametrize(
    "words",
    ["", "--probes", "m --probes -o k", "--check k -o j", "--probes --inputs i -o k", "m -o k"],
)
def test_bad_usage(words, tmp_path):
    run_tool("mps-debug", "capture", *words.split(), status=2, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_another_function_becomes_the_entry(model, mps_run):
    other = spell_graph("y = negative(x)", "f32").replace("@main", "@other")
    model.write_text(model.read_text() + other[other.index("func.func") :])
    kit, _ = capture(model, "--function", "other")
    leave(kit, "model/ours", {"y": -X})
    check(kit)


def test_the_script_runs_a_package_whose_names_look_like_commands(tmp_path, mps_convert):
    name = "$(touch hit) '`touch hit`"
    text = tmp_path / "model.mlir"
    text.write_text(spell_graph("y = square(x)", "f32").replace('"x"', f'"{name}"'))
    np.savez(tmp_path / "in.npz", **{name: X})
    package = tmp_path / f"{name}.mpsgraphpackage"
    mps_convert(text, "-o", package)
    kit = capture(package)[0].rename(tmp_path / f"kit {name}")
    tool = shlex.quote(str(BIN_DIR / "mps-run"))
    runner = f'exec {tool} "$1" --inputs "$2/inputs.safetensors" --output "$3"'
    assert run_on_mock_mac(kit, tmp_path / "bin", runner=runner).returncode == 0
    assert not list(tmp_path.rglob("hit"))
    report = check(kit)
    assert [(run["run"], run["checked"]) for run in report["runs"]] == [
        ("ours", 1),
        ("original", 1),
    ]
    assert report["machine"]["chip"] == "Made-up M9"
    assert report["machine"]["system"] == "macOS 15.5"


def test_the_script_refuses_linux(kit):
    done = subprocess.run([kit / "run.sh"], capture_output=True, text=True, check=False)
    assert (done.returncode, "needs a Mac" in done.stderr) == (2, True)
    assert not (kit / "results").exists()


def test_the_syntax_of_the_macs_side(kit, tmp_path):
    subprocess.run(["bash", "-n", kit / "run.sh"], check=True)
    if shutil.which("shellcheck"):
        subprocess.run(["shellcheck", kit / "run.sh"], check=True)
    ast.parse((kit / "run_coreml.py").read_text(), feature_version=(3, 9))
    for framework in ["Foundation", "Metal", "MetalPerformanceShadersGraph"]:
        (tmp_path / framework).mkdir()
        header = ROOT / "test" / "debug" / "apple_api.inc"
        (tmp_path / framework / f"{framework}.h").write_text(f'#include "{header}"\n')
    flags = ["-fsyntax-only", "-fobjc-arc", "-fobjc-runtime=macosx-14", "-Wall", "-Werror"]
    subprocess.run(["clang-22", *flags, f"-I{tmp_path}", kit / "run_package.m"], check=True)


def test_apples_package_goes_as_it_came(shared_dir, tmp_path):
    source = shared_dir / "apple" / "tessera" / "tessera_authored_silu_8x16.mtlpackage"
    kit = tmp_path / "kit"
    debug("capture", source, "-o", kit)
    for path in (source / "library.mpsgraphpackage").iterdir():
        copy = kit / "jobs" / "model" / "original.mpsgraphpackage" / path.name
        assert copy.read_bytes() == path.read_bytes()
    (x,) = read_inputs(kit).values()
    leave(kit, "model/ours", status=134)
    leave(kit, "model/original", {"out0": x / (1 + np.exp(-x))})
    assert [run["state"] for run in check(kit)["runs"]] == ["refused", "captured"]


def test_onnx_goes_to_the_converter_with_its_weights(tmp_path):
    import onnx
    import onnxruntime

    model = onnx.parser.parse_model(
        """<ir_version: 8, opset_import: ["": 17]>
        net (float[N] x) => (float[N] y) { a = Mul(x, w) y = Tanh(a) }"""
    )
    model.graph.initializer.append(onnx.numpy_helper.from_array(X + 1, "w"))
    path = tmp_path / "net.onnx"
    onnx.save(model, path, save_as_external_data=True, location="w.data", size_threshold=0)
    np.savez(tmp_path / "in.npz", x=X)
    kit, report = capture(path)
    assert report["runs"] == ["ours", "onnx"]
    session = onnxruntime.InferenceSession(kit / "jobs" / "model" / "onnx" / "model.onnx")
    leave(kit, "model/onnx", {"y": session.run(None, {"x": X})[0]})
    check(kit)


def predict_on_mock_mac(kit, tmp_path):
    """run_coreml.py and coremltools are real, and our `install()` stands in for Core ML."""
    code = (
        f"import runpy, sys; sys.path.insert(0, {str(BIN_DIR.parent / 'python')!r});"
        "import mps_cpu.coreml; mps_cpu.coreml.install(); del sys.argv[0];"
        "runpy.run_path(sys.argv[0], run_name='__main__')"
    )
    # coremltools would take seconds to import these.
    code = "import sys; sys.modules.update(torch=None, tensorflow=None, sklearn=None);" + code
    run_on_mock_mac(
        kit, tmp_path / "bin", python=f'exec {shlex.join([sys.executable, "-c", code])} "$@"'
    )
    results = kit / "results" / "model"
    for status in results.glob("*.status"):
        assert status.read_text() == "0\n", status.with_suffix(".log").read_text()
    return results


@pytest.mark.parametrize("kind", ["iOS15", "iOS18", "network"])
def test_core_ml_exposes_its_layers(tmp_path, kind):
    import coremltools as ct
    from coremltools.converters.mil import Builder as mb

    @mb.program([mb.TensorSpec((4,))])
    def program(x):
        return mb.add(x=mb.sin(x=mb.exp(x=x, name="a"), name="b"), y=x, name="y")

    if kind == "network":
        path, options = tmp_path / "m.mlmodel", {"convert_to": "neuralnetwork"}
    else:
        path, options = tmp_path / "m.mlpackage", {"minimum_deployment_target": ct.target[kind]}
    ct.convert(program, skip_model_load=True, **options).save(str(path))
    np.savez(tmp_path / "in.npz", x=X / 4)
    kit, report = capture(path)
    assert not (kit / "jobs" / "model" / "ours.mpsgraphpackage").exists()
    (sine,) = (value["value"] for value in report["values"] if value["op"] == "mps.sin")

    inner = predict_on_mock_mac(kit, tmp_path) / "predict-inner.npz"
    values = dict(np.load(inner))
    np.testing.assert_allclose(values[sine], np.sin(np.exp(X / 4)), atol=2e-3)
    assert [run["state"] for run in check(kit)["runs"]] == ["captured", "captured"]
    np.savez(inner, **{**values, sine: -values[sine]})
    assert check(kit, status=1)["first_bad"]["name"] in ("b", "b_cast_fp16")


def test_core_ml_takes_images_and_state_and_gives_classes(tmp_path):
    import coremltools as ct
    from coremltools.converters.mil import Builder as mb
    from coremltools.converters.mil.mil import types

    specs = [mb.TensorSpec((1, 3, 2, 2)), mb.StateTensorSpec((1, 3), dtype=types.fp16)]

    @mb.program(specs, opset_version=ct.target.iOS18)
    def program(image, total):
        mean = mb.cast(x=mb.reduce_mean(x=image, axes=[2, 3]), dtype="fp16")
        new = mb.coreml_update_state(
            state=total, value=mb.add(x=mb.read_state(input=total), y=mean)
        )
        return mb.cast(x=new, dtype="fp32")

    path = tmp_path / "m.mlpackage"
    ct.convert(
        program,
        inputs=[ct.ImageType("image", (1, 3, 2, 2), color_layout="BGR")],
        classifier_config=ct.ClassifierConfig([7, 8, 9]),
        minimum_deployment_target=ct.target.iOS18,
        skip_model_load=True,
    ).save(str(path))
    image, total = np.arange(12, dtype=np.float32).reshape(1, 3, 2, 2), np.float16([[0, 20, 0]])
    np.savez(tmp_path / "in.npz", image=image + 0.5, total=total)
    assert "whole numbers" in capture(path, status=2)[1]["error"]
    np.savez(tmp_path / "in.npz", image=image, total=total)
    kit, _ = capture(path)
    values = np.load(predict_on_mock_mac(kit, tmp_path) / "predict.npz")
    np.testing.assert_array_equal(values["total"], total + image.mean((2, 3)))
    assert values["classLabel"] == 1
    check(kit)
