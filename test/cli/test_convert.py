"""mps-convert."""

import plistlib

import numpy as np
import pytest

EXTENSIONS = ["mlir", "mlirbc", "mpsgraphpackage"]
INSTANCE_NORM = """
func.func @main(%x: tensor<2x3xf32>, %gamma: tensor<2x1xf32>) -> tensor<2x3xf32> {
  %axes = "mps.constant"() <{value = dense<1> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %y = "mps.instance_norm"(%x, %axes, %gamma)
      : (tensor<2x3xf32>, tensor<1xsi32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
"""


@pytest.mark.parametrize("first", EXTENSIONS)
@pytest.mark.parametrize("second", EXTENSIONS)
def test_keeps_weights_and_names(mps_convert, report, package, tmp_path, first, second):
    mps_convert(package, "-o", tmp_path / f"first.{first}")
    mps_convert(tmp_path / f"first.{first}", "-o", tmp_path / f"second.{second}")
    (output,) = report(tmp_path / f"second.{second}", "--input", "image=3xf32=2")["outputs"]
    assert (output["name"], output["preview"]) == ("scaled", [3, -4, 0.5])


def test_package_has_apples_layout(mps_convert, report, write_model, tmp_path):
    large, small = np.arange(2000, dtype=np.float32), np.float32([7])
    model = write_model(f"""
        func.func @main() -> tensor<2000xf32> {{
          %a = "mps.constant"() <{{value = dense<{large.tolist()}> : tensor<2000xf32>}}>
              : () -> tensor<2000xf32>
          %b = "mps.constant"() <{{value = dense_resource<b> : tensor<1xf32>}}>
              : () -> tensor<1xf32>
          %c = "mps.add"(%a, %b) : (tensor<2000xf32>, tensor<1xf32>) -> tensor<2000xf32>
          return %c : tensor<2000xf32>
        }}
        {{-# dialect_resources: {{ builtin: {{ b: "0x04000000{small.tobytes().hex()}" }} }} #-}}""")
    mps_convert(model, "-o", folder := tmp_path / "out.mpsgraphpackage")
    (manifest,) = plistlib.loads((folder / "manifest.plist").read_bytes())[
        "Package Version"
    ].values()
    data = (folder / "resources.bin").read_bytes()
    first, second = sorted(manifest["Resource Offsets"].values())
    assert data[first:].startswith(
        (8000 << 2 | 2).to_bytes(2, "little") + b"\x09" + large.tobytes()
    )
    assert data[second:] == b"\x09\x09" + small.tobytes()
    ops = report(folder / manifest["Original"], "--inspect")["model"]["ops"]
    assert sorted(ops) == ["mps.add", "mps.constant", "mps.func", "mps.module", "mps.return"]
    assert report(folder)["outputs"][0]["preview"][:2] == [7, 8]


@pytest.mark.parametrize(
    ("flags", "version"),
    [((), "1.3.12"), (("--min-os", "macos15"), "1.2.1"), (("--min-os", "macos26"), "1.3.3")],
)
def test_writes_the_version_of_a_system(mps_convert, report, package, tmp_path, flags, version):
    mps_convert(package, "-o", old := tmp_path / "old.mlirbc", *flags)
    facts = report(old, "--inspect")["model"]
    assert (facts["dialect_version"], facts["producer"]) == (version, "mps-cpu format 2")
    mps_convert(old, "-o", new := tmp_path / "new.mlirbc")
    assert report(new, "--inspect")["model"]["dialect_version"] == "1.3.12"


def test_names_the_op_that_prevents_a_downgrade(mps_convert, report, write_model, tmp_path):
    out = tmp_path / "out.mlirbc"
    message = mps_convert(
        write_model(INSTANCE_NORM), "-o", out, "--min-os", "macos26", status=3
    ).stderr
    assert "mps.instance_norm" in message
    assert "1.3.8" in message
    assert not out.exists()
    plain = INSTANCE_NORM.replace(", %gamma)", ")").replace(", tensor<2x1xf32>)", ")")
    mps_convert(write_model(plain), "-o", out, "--min-os", "macos26")
    assert report(out)["status"] == "ok"


def test_never_overwrites_its_input(mps_convert, package, identity_model, tmp_path):
    model = identity_model("f32")
    (link := tmp_path / "link.mlir").symlink_to(model)
    for source, target in [
        (model, model),
        (link, model),
        (package, package),
        (package / "model_0.mpsgraph", package),
    ]:
        assert "would overwrite" in mps_convert(source, "-o", target, status=2).stderr


def test_replaces_only_a_package(mps_convert, report, package, identity_model, tmp_path):
    mps_convert(identity_model("f32"), "-o", package)
    assert report(package)["outputs"][0]["name"] == "out0"
    assert not (package / "resources.bin").exists()

    (other := tmp_path / "notes.mpsgraphpackage").mkdir()
    (other / "notes.txt").write_text("mine")
    assert "only a package" in mps_convert(package, "-o", other, status=2).stderr
    assert [path.name for path in other.iterdir()] == ["notes.txt"]
    assert not list(tmp_path.glob("*.tmp*"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((), "no output"),
        (("-o", "out.onnx"), "must end in"),
        (("-o", "absent/out.mpsgraphpackage"), "No such file"),
        (("-o", "out.mlir", "--min-os", "macos9"), "'macos15', 'macos26'"),
    ],
)
def test_bad_usage(mps_convert, package, tmp_path, flags, message):
    assert message in mps_convert(package, *flags, status=2, cwd=tmp_path).stderr
