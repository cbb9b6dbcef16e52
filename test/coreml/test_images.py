"""Images and labels on the command line, against Pillow."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

from support.coreml_cases import ct
from support.coreml_networks import convert_function, make_photo, to_planes


def save_copier(folder, layout):
    colors = ct.colorlayout(layout)
    shape = (1, len(layout), ct.RangeDim(1, 64, 8), ct.RangeDim(1, 64, 8))
    inputs = [ct.ImageType("image", shape, color_layout=colors)]
    model = convert_function(lambda x: x + 1, inputs, outputs=[ct.TensorType("y")])
    model.save(str(folder / f"{layout}.mlpackage"))
    return folder / f"{layout}.mlpackage"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copiers")
    models = {layout: save_copier(folder, layout) for layout in ("RGB", "BGR", "G")}

    def read(mps_run, path, layout="RGB"):
        mps_run(models[layout], "--input", f"image=@{path}", "--output", folder / "y.npy")
        return np.load(folder / "y.npy") - 1

    return read


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        *(("a.png", mode, {}) for mode in ("RGB", "RGBA", "L", "LA", "P", "1")),
        ("a.jpg", "RGB", {}),
        ("a.JPEG", "RGB", {"progressive": True, "subsampling": 0}),
        ("a.jpg", "L", {}),
    ],
)
def test_files_as_people_save_them(mps_run, read, tmp_path, name, mode, options):
    make_photo(21, 10).convert(mode).save(path := tmp_path / name, **options)
    want = Image.open(path).convert("RGB")
    assert_array_equal(read(mps_run, path), to_planes(want))
    assert_array_equal(read(mps_run, path, "BGR"), to_planes(want)[:, ::-1])
    # The luma is rounded from other arithmetic.
    assert_allclose(read(mps_run, path, "G"), to_planes(want.convert("L")), atol=1)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright(mps_run, read, tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    make_photo(21, 10).save(path := tmp_path / "a.jpg", exif=exif)
    assert_array_equal(read(mps_run, path), to_planes(ImageOps.exif_transpose(Image.open(path))))


def test_an_image_result_and_bad_images(mps_run, mps_convert, tmp_path):
    colors = {"color_layout": ct.colorlayout.BGR}
    inputs, outputs = [ct.ImageType("x", (1, 3, 4, 6))], [ct.ImageType("y", **colors)]
    model = convert_function(lambda x: x * 2, inputs, "neuralnetwork", outputs=outputs)
    model.save(f"{tmp_path}/m.mlmodel")
    mps_convert(tmp_path / "m.mlmodel", "-o", converted := tmp_path / "m.mlirbc")
    photo, given, result = make_photo(6, 4), tmp_path / "x.png", tmp_path / "y.png"
    photo.save(given)
    mps_run(converted, "--input", f"@{given}", "--output", result)
    assert_array_equal(to_planes(Image.open(result)), (2 * to_planes(photo)[:, ::-1]).clip(0, 255))

    def fail():
        return mps_run(converted, "--input", f"x=@{given}", status=2).stderr

    given.write_bytes(given.read_bytes()[:60])
    assert "x.png: PNG" in fail()
    make_photo(4, 6).save(given)
    assert "is 4 wide and 6 high, but the input 'x' takes one 6 wide and 4 high" in fail()


def test_a_classifier_prints_its_best_labels(mps_run, tmp_path):
    config = ct.ClassifierConfig(list("abcdefg"))
    model = convert_function(
        lambda x: x * 1.0, [ct.TensorType("x", (1, 7))], classifier_config=config
    )
    model.save(f"{tmp_path}/m.mlpackage")
    run = [tmp_path / "m.mlpackage", "--input", "1x7xf32=0,0.125,0.5,0,0.25,0.0625,0.03125"]
    lines = [line.split() for line in mps_run(*run).stdout.splitlines() if line.startswith(" ")]
    assert lines[:4] == [["c"], ["0.5", "c"], ["0.25", "e"], ["0.125", "b"]]
    best = json.loads(mps_run(*run, "--json").stdout)["outputs"][1]["labels"]
    assert [entry["label"] for entry in best] == list("cebfg")
    assert "has 0" in mps_run(*run, "--output", tmp_path / "y.png", status=2).stderr
