"""Small Core ML packages as users make them, and files that must be turned away."""

import json
import shutil

import numpy as np
import pytest
from scipy.special import softmax

from support.coreml_cases import MODEL_FILE, convert, ct, edit, make_program, mb, normal, types
from support.onnx_cases import assert_close, run_model

WEIGHT, BIAS = normal(30, 20) / 4, normal(30)
WEIGHT_FILE = "Data/com.apple.CoreML/weights/weight.bin"


def make_dense_layer(x=None):
    def build(x):
        return mb.linear(x=x, weight=WEIGHT, bias=BIAS, name="dense")

    return make_program(build, {"x": normal(2, 20) if x is None else x})


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return convert(make_dense_layer(), tmp_path_factory.mktemp("coreml") / "dense.mlpackage")


@pytest.fixture
def package(original, tmp_path):
    """A copy that a test may damage."""
    return shutil.copytree(original, tmp_path / "dense.mlpackage")


def test_names_are_kept_and_weights_stay_out_of_the_graph(package, mps_convert, tmp_path):
    mps_convert(package, "-o", tmp_path / "m.mlir")
    text = (tmp_path / "m.mlir").read_text()
    for part in ('mps.arg0 = "x"', 'mps.output0 = "y0"', 'loc("dense"(', "#mps.buffer_tensor"):
        assert part in text


def test_every_form_of_the_package_runs(package, mps_convert, tmp_path):
    mps_convert(package, "-o", tmp_path / "m.mlirbc")
    zipped = shutil.make_archive(tmp_path / "m", "zip", tmp_path, package.name)
    x = normal(2, 20)
    for model in (f"{package}/", package / MODEL_FILE, zipped, tmp_path / "m.mlirbc"):
        assert_close(run_model(model, {"x": x}, tmp_path)["y0"], x @ WEIGHT.T + BIAS)


@pytest.mark.parametrize(
    "shape", [(1, ct.RangeDim(1, 9), 20), ct.EnumeratedShapes([(1, 3, 20), (1, 7, 20)])]
)
def test_f16_attention_of_flexible_length(shape, tmp_path):
    def build(x):
        length = mb.gather(x=mb.shape(x=x), indices=1)
        heads = mb.reshape(
            x=mb.linear(x=x, weight=WEIGHT, bias=BIAS),
            shape=mb.concat(values=[1, length, 3, 10], axis=0),
        )
        q = mb.transpose(x=heads, perm=[0, 2, 1, 3])
        return mb.scaled_dot_product_attention(query=q, key=q, value=q)

    length = ct.converters.mil.mil.get_new_symbol()
    path = convert(
        make_program(build, {"x": mb.TensorSpec((1, length, 20))}),
        tmp_path / "m.mlpackage",
        inputs=[ct.TensorType("x", shape)],
        compute_precision=ct.precision.FLOAT16,
        pass_pipeline=ct.PassPipeline.DEFAULT,
    )
    for count in (3, 7):
        x = normal(1, count, 20)
        q = (x @ WEIGHT.T + BIAS).reshape(1, count, 3, 10).transpose(0, 2, 1, 3)
        want = softmax(q @ q.mT / np.sqrt(10), -1) @ q
        np.testing.assert_allclose(run_model(path, {"x": x}, tmp_path)["y0"], want, atol=0.02)


def test_state_is_read_and_updated(mps_convert, tmp_path):
    def build(cache, row, at):
        begin = mb.concat(values=[at, [0]], axis=0)
        end = mb.add(x=begin, y=[1, 3])
        new = mb.slice_update(x=mb.read_state(input=cache), update=row, begin=begin, end=end)
        return mb.reduce_sum(x=mb.coreml_update_state(state=cache, value=new), axes=[0])

    inputs = {"row": np.float16([[1, 2, 3]]), "at": np.int32([2])}
    program = make_program(build, {"cache": mb.StateTensorSpec((4, 3), types.fp16), **inputs})
    path = convert(program, tmp_path / "m.mlpackage")
    mps_convert(path, "-o", tmp_path / "m.mlirbc")
    inputs["cache"] = np.ones((4, 3), np.float16)
    want = inputs["cache"].copy()
    want[2] = inputs["row"]
    for model in (path, tmp_path / "m.mlirbc"):
        results = run_model(model, inputs, tmp_path)
        assert_close(results["cache"], want)
        assert_close(results["y0"], want.sum(0))


def test_functions_share_weights_and_have_a_default(package, mps_convert, tmp_path):
    single = convert(make_dense_layer(normal(1, 20)), tmp_path / "single.mlpackage")
    description = ct.utils.MultiFunctionDescriptor()
    description.add_function(str(package), "main", "pair")
    description.add_function(str(single), "main", "single")
    description.default_function_name = "single"
    path = tmp_path / "both.mlpackage"
    ct.utils.save_multifunction(description, str(path))
    for rows, options in ((1, ()), (1, ("--function", "single")), (2, ("--function", "pair"))):
        x = normal(rows, 20)
        assert_close(run_model(path, {"x": x}, tmp_path, *options)["y0"], x @ WEIGHT.T + BIAS)
    mps_convert(path, "-o", tmp_path / "m.mlirbc")
    assert (tmp_path / "m.mlirbc").stat().st_size < 2 * WEIGHT.nbytes


def test_output_that_is_listed_twice(package, tmp_path):
    def change(spec, _):
        (block,) = spec.mlProgram.functions["main"].block_specializations.values()
        block.outputs.append("y0")

    edit(package, change)
    x = normal(2, 20)
    assert_close(run_model(package, {"x": x}, tmp_path)["y0"], x @ WEIGHT.T + BIAS)


@pytest.mark.parametrize("engine", ["jit", "reference", "compiled"])
def test_indices_are_validated(mps_run, compile_model, tmp_path, engine):
    def build(x, i):
        return mb.gather(x=x, indices=i, validate_indices=True)

    program = make_program(build, {"x": normal(3), "i": np.int32([0, 0])})
    path = convert(program, tmp_path / "m.mlpackage")
    run = [compile_model(path, "m.so")] if engine == "compiled" else [path, "--engine", engine]
    run += ["--input", "x=3xf32=5,6,7", "--input"]
    assert "[7, 5]" in mps_run(*run, "i=2xi32=2,0").stdout
    for wrong in ("i=2xi32=3,0", "i=2xi32=0,-1"):
        message = "not compiled for" if engine == "compiled" else "'validate_indices'"
        assert message in mps_run(*run, wrong, status=2).stderr


def test_image_classifier(mps_run, tmp_path):
    def build(image):
        return mb.softmax(x=mb.reduce_mean(x=image, axes=[2, 3]))

    image = np.abs(normal(1, 3, 4, 4)) * 50
    path = convert(
        make_program(build, {"image": image}),
        tmp_path / "m.mlpackage",
        inputs=[ct.ImageType("image", image.shape, scale=0.1, bias=[0, 9, 0])],
        classifier_config=ct.ClassifierConfig(["red", "green", "blue"]),
    )
    results = run_model(path, {"image": image}, tmp_path)
    assert results["classLabel"] == 1
    want = softmax(image.mean((0, 2, 3)) * 0.1 + np.float32([0, 9, 0]))
    assert_close(results["classLabel_probs"], want)
    assert "  green\n" in mps_run(path).stdout


def test_unsupported_ops_and_types_are_listed_together(package, mps_run):
    def change(_, ops):
        ops["linear"].type = "my_op"
        ops["identity"].type = "newer_op"
        ops["linear"].outputs[0].type.tensorType.dataType = ct.proto.MIL_pb2.FLOAT64
        ops["identity"].outputs[0].type.tupleType.SetInParent()

    edit(package, change)
    message = mps_run(package, status=3).stderr
    for part in ("my_op", "newer_op", "fp64", "tuple"):
        assert part in message


def rename_bias(_, ops):
    inputs = ops["linear"].inputs
    inputs["novel"].CopyFrom(inputs["bias"])


def set_blob(**fields):
    def change(_, ops):
        for name, value in fields.items():
            setattr(ops["const"].attributes["val"].blobFileValue, name, value)

    return change


def set_shape(*shape):
    def change(_, ops):
        declared = ops["linear"].outputs[0].type.tensorType
        declared.rank = len(shape)
        declared.ClearField("dimensions")
        for extent in shape:
            declared.dimensions.add().constant.size = extent

    return change


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        (rename_bias, 3, "linear 'dense': unsupported: the parameter 'novel'"),
        (lambda spec, _: spec.neuralNetwork.SetInParent(), 2, "nothing gives 'y0'"),
        (lambda spec, _: setattr(spec.mlProgram.functions["main"], "opset", "CoreML99"), 3, "ML99"),
        (lambda _, ops: ops["linear"].inputs.pop("weight"), 2, "'weight' is missing"),
        (lambda _, ops: ops["linear"].outputs.pop(), 2, "has too few outputs"),
        (set_shape(2, 31), 2, "but declares"),
        (set_shape(*[1] * 65), 3, "rank 65; the limit is 64"),
        (set_shape(2**30, 2**30), 3, "the limit is 2^48 elements"),
        (set_blob(offset=2**64 - 8), 2, "too short"),
        (set_blob(offset=8), 2, "no weight at offset 8"),
        (set_blob(fileName="@model_path/../../Manifest.json"), 2, "../../Manifest.json"),
        (set_blob(fileName="weights/weight.bin"), 2, "not inside the model"),
    ],
)
def test_bad_programs(package, mps_run, change, status, message):
    edit(package, change)
    assert message in mps_run(package, status=status).stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [(WEIGHT_FILE, "too short"), (MODEL_FILE, "damaged Core ML"), ("Manifest.json", "damaged")],
)
def test_truncated_files(package, mps_run, name, message):
    (package / name).write_bytes((package / name).read_bytes()[:-50])
    assert message in mps_run(package, status=2).stderr


def test_manifest_stays_inside_the_package(package, mps_run):
    manifest = json.loads((package / "Manifest.json").read_text())
    manifest["itemInfoEntries"][manifest["rootModelIdentifier"]]["path"] = f"../{MODEL_FILE}"
    (package / "Manifest.json").write_text(json.dumps(manifest))
    assert "../Data" in mps_run(package, status=2).stderr


def test_compiled_model(mps_run, tmp_path):
    (tmp_path / "coremldata.bin").touch()
    assert "give the .mlmodel or .mlpackage" in mps_run(tmp_path, status=3).stderr
