"""Scripts that were written for a Mac, against PyTorch and NumPy."""

import asyncio
import subprocess
import sys

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

import mps_cpu
from support.coreml_cases import ct, make_program, mb, normal, types
from support.coreml_networks import BACKENDS, convert_function, make_photo, to_planes
from support.tools import BIN_DIR

both_backends = pytest.mark.parametrize("backend", BACKENDS)
pytestmark = pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")


def make_doubler(shape=(2, 3), backend="mlprogram", **options):
    ports = {"inputs": [ct.TensorType("x", shape)], "outputs": [ct.TensorType("y")]}
    return convert_function(lambda x: x * 2, backend=backend, **ports, **options)


@both_backends
def test_arrays_of_any_real_type_and_lists_of_inputs(backend):
    model, x = make_doubler(backend=backend), np.arange(6).reshape(2, 3)
    given = [x.astype(dtype) for dtype in ("f2", "f4", ">f8", "u1", "i4", "i8")]
    given += [x.tolist(), torch.tensor(x), np.asfortranarray(x)]
    results = model.predict([{"x": value} for value in given])
    assert len(results) == len(given)
    for result in results:
        assert_array_equal(result["y"], np.float32(2 * x), strict=True)


def test_f16_comes_as_f32_and_a_scalar_as_a_vector():
    model = convert_function(
        lambda x: x.sum(),
        [ct.TensorType("x", (4,), np.float16)],
        outputs=[ct.TensorType("y", dtype=np.float16)],
        minimum_deployment_target=ct.target.iOS16,
    )
    assert_array_equal(model.predict({"x": [1, 2, 3, 4]})["y"], np.float32([10]), strict=True)


@both_backends
@pytest.mark.parametrize("labels", [["red", "grün", "blue"], [7, -1, 2**40]])
def test_classifier(backend, labels):
    model = convert_function(
        lambda x: x.mean((2, 3)).softmax(1),
        [ct.ImageType("image", (1, 3, 4, 6), scale=0.01, bias=[0, 3, 0])],
        backend,
        classifier_config=ct.ClassifierConfig(labels),
    )
    photo = make_photo(6, 4)
    want = torch.tensor(to_planes(photo).mean((0, 2, 3)) * 0.01 + [0, 3, 0]).softmax(0)
    results = model.predict({"image": photo})
    assert results.pop("classLabel") == labels[1]
    (scores,) = results.values()
    assert scores == pytest.approx(dict(zip(labels, want.tolist(), strict=True)), abs=1e-6)


@both_backends
@pytest.mark.parametrize(("layout", "mode"), [("RGB", "RGB"), ("BGR", "RGB"), ("G", "L")])
def test_image_to_image(backend, layout, mode):
    photo, colors = make_photo(5, 4).convert(mode), ct.colorlayout(layout)
    planes = to_planes(photo)
    gains = np.float32([2, 1, -1][: len(layout)]).reshape(-1, 1, 1)
    model = convert_function(
        lambda x: x * torch.tensor(gains),
        [ct.ImageType("x", planes.shape, color_layout=colors)],
        backend,
        outputs=[ct.ImageType("y", color_layout=colors)],
    )
    result = model.predict({"x": photo})["y"]
    assert result.mode == ("L" if mode == "L" else "RGBA")
    want = (planes * (gains[::-1] if layout == "BGR" else gains)).clip(0, 255)
    assert_array_equal(to_planes(result.convert(mode)), want)
    with pytest.raises(RuntimeError, match=r"'x' has the size \(4, 5\), but must be \(5, 4\)"):
        model.predict({"x": make_photo(4, 5).convert(mode)})


@both_backends
@pytest.mark.parametrize(
    ("shape", "taken", "refused"),
    [
        (lambda: (1, ct.RangeDim(2, 9)), [(1, 2), (1, 9)], [(1, 1), (1, 10), (2, 5), (5,)]),
        (lambda: ct.EnumeratedShapes([(1, 4), (3, 8)]), [(1, 4), (3, 8)], [(1, 8), (3, 5)]),
    ],
)
def test_declared_shapes_are_enforced(backend, shape, taken, refused, mps_run, tmp_path):
    model = make_doubler(shape(), backend)
    for extents in taken:
        assert_array_equal(model.predict({"x": np.ones(extents)})["y"], np.full(extents, 2))
    for extents in refused:
        with pytest.raises(RuntimeError, match=rf"'x' .*{'[x, ]+'.join(map(str, extents))}"):
            model.predict({"x": np.ones(extents)})

    wrong = np.ones(refused[0], np.float32)
    with pytest.warns(mps_cpu.ShapeWarning, match="'x'"):
        assert_array_equal(mps_cpu.load(model)(wrong)["y"], 2 * wrong)
    with pytest.raises(mps_cpu.InvalidError, match="'x'"):
        mps_cpu.load(model, strict=True)(wrong)
    model.save(
        path := str(tmp_path / "m.mlpackage") if model.is_package else f"{tmp_path}/m.mlmodel"
    )
    option = "--shape=x=" + "x".join(map(str, refused[0]))
    assert "warning: the input 'x'" in mps_run(path, option).stderr
    assert "a device takes only" in mps_run(path, option, "--strict", status=2).stderr
    assert "warning" not in mps_run(path, "--strict").stderr


def test_optional_and_missing_inputs():
    inputs = [ct.TensorType("x", (2,)), ct.TensorType("b", (2,), default_value=np.float32([5, 5]))]
    model = convert_function(lambda x, b: x + b, inputs, outputs=[ct.TensorType("y")])
    assert_array_equal(model.predict({"x": [1, 2]})["y"], [6, 7])
    assert_array_equal(model.predict({"x": [1, 2], "b": [0, 1]})["y"], [1, 3])
    with pytest.raises(RuntimeError, match="'x' is required"):
        model.predict({"b": [0, 1]})


def test_states_are_apart_and_can_be_read_and_written():
    def build(x, total):
        return mb.coreml_update_state(state=total, value=mb.add(x=mb.read_state(input=total), y=x))

    specs = {"x": np.zeros(2, np.float16), "total": mb.StateTensorSpec((2,), types.fp16)}
    model = ct.convert(make_program(build, specs), minimum_deployment_target=ct.target.iOS18)
    first, second = model.make_state(), model.make_state()
    second.write_state("total", np.float32([10, 20]))
    for state, want in ((first, [1, 2]), (second, [11, 22]), (first, [2, 4])):
        assert_array_equal(model.predict({"x": [1, 2]}, state)["y0"], want)
    first.read_state("total")[:] = 0
    assert_array_equal(first.read_state("total"), np.float32([2, 4]), strict=True)
    with pytest.raises(RuntimeError, match="MLState"):
        model.predict({"x": [1, 2]})


def test_functions_and_compiled_models(tmp_path):
    descriptor = ct.utils.MultiFunctionDescriptor()
    for name, gain in (("twice", 2), ("thrice", 3)):
        ports = {"inputs": [ct.TensorType("x", (2,))], "outputs": [ct.TensorType("y")]}
        part = convert_function(lambda x, gain=gain: x * gain, **ports)
        part.save(path := f"{tmp_path}/{name}.mlpackage")
        descriptor.add_function(path, "main", name)
    descriptor.default_function_name = "thrice"
    ct.utils.save_multifunction(descriptor, path := f"{tmp_path}/both.mlpackage")
    compiled = ct.utils.compile_model(path, f"{tmp_path}/both.mlmodelc")
    for name, want in ((None, [3, 6]), ("twice", [2, 4])):
        model = ct.models.MLModel(path, function_name=name)
        twins = (compiled, model.get_compiled_model_path())
        for one in (model, *(ct.models.CompiledMLModel(p, function_name=name) for p in twins)):
            assert_array_equal(one.predict({"x": np.float32([1, 2])})["y"], want)


def test_models_from_the_optimizer_and_in_memory(tmp_path):
    torch.manual_seed(0)
    layer, x = torch.nn.Linear(64, 64), normal(1, 64)
    ports = {"inputs": [ct.TensorType("x", x.shape)], "outputs": [ct.TensorType("y")]}
    model = convert_function(
        layer, modules=[layer], minimum_deployment_target=ct.target.iOS17, **ports
    )
    want = layer(torch.tensor(x)).detach().numpy()
    optimize = ct.optimize.coreml
    config = optimize.OptimizationConfig(optimize.OpLinearQuantizerConfig())
    got = optimize.linear_quantize_weights(model, config).predict({"x": x})["y"]
    assert 0 < np.abs(got - want).max() < 0.01

    weights = {
        "@model_path/weights/weight.bin": (tmp_path / model.weights_dir / "weight.bin").read_bytes()
    }
    asset = ct.models.model.MLModelAsset.from_memory(model.get_spec().SerializeToString(), weights)
    assert_allclose(
        ct.models.CompiledMLModel.from_asset(asset).predict({"x": x})["y"], want, atol=1e-5
    )


def test_coremltools_own_validator_and_comparator():
    from coremltools.models.ml_program.experimental import debugging_utils

    def convert(precision):
        inputs = [ct.TensorType("x", (1, 4))]
        return convert_function(
            lambda x: (x * 1000).square().sqrt(), inputs, compute_precision=precision
        )

    wide, narrow = convert(ct.precision.FLOAT32), convert(ct.precision.FLOAT16)
    inputs = {"x": np.float32([[1, 2, 3, 4]])}
    validator = debugging_utils.MLModelValidator(narrow)
    (culprit,) = asyncio.run(validator.find_failing_ops_with_infinite_output(inputs=inputs))
    assert culprit.type in ("mul", "square")
    comparator = debugging_utils.MLModelComparator(wide, convert(ct.precision.FLOAT32))
    assert not asyncio.run(comparator.find_failing_ops(inputs, lambda _, a, b: np.allclose(a, b)))


def test_pytest_option_and_a_model_from_before(tmp_path):
    make_doubler().save(f"{tmp_path}/m.mlpackage")
    predict = "assert model.predict({'x': [[1] * 3] * 2})['y'].sum() == 12"
    start = "import coremltools as ct\nmodel = ct.models.MLModel('m.mlpackage')\n"
    (tmp_path / "test_mac.py").write_text(f"{start}def test():\n    {predict}\n")
    late = f"{start}import mps_cpu.coreml\nmps_cpu.coreml.install()\n{predict}"
    for arguments in (
        ["-m", "pytest", "-p", "mps_cpu.pytest_plugin", "--mps-coreml"],
        ["-c", late],
    ):
        settings = {"PYTHONPATH": str(BIN_DIR.parent / "python"), "HOME": str(tmp_path)}
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=settings, check=True)
