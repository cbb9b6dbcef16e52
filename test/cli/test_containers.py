"""Every container of a model, and what is said of a bad one."""

import itertools
import json
import plistlib
import random
import shutil
import subprocess
import zipfile

import numpy as np
import pytest

from support.tools import ROOT

INPUT = ("--input", "image=3xf32=2,3,4")
SCALED = [3.0, -6.0, 1.0]


def edit_manifest(package, changes, fmt=plistlib.FMT_XML):
    manifest = plistlib.loads((package / "manifest.plist").read_bytes())
    content = manifest["Package Version"]["7.0.1"] | changes
    manifest["Package Version"]["7.0.1"] = {k: v for k, v in content.items() if v is not None}
    (package / "manifest.plist").write_bytes(plistlib.dumps(manifest, fmt=fmt))


def as_mtlpackage(package, inner="library.mpsgraphpackage"):
    outer = package.parent / "outer"
    shutil.copytree(package, outer / "library.mpsgraphpackage")
    (outer / "manifest.json").write_text(
        json.dumps({"mtlpackage": {"content": {"mpspkgname": inner}}})
    )
    return outer


def as_aimodelc(package):
    outer = package.parent / "outer"
    shutil.copytree(package, outer / "main-h1-delegates/MPSGraph/mpsExecutable.mpsgraphpackage")
    return outer


def as_finder_zip(package):
    with zipfile.ZipFile(package.parent / "p.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file in package.iterdir():
            archive.write(file, f"{package.name}/{file.name}")
            archive.writestr(f"__MACOSX/{package.name}/._{file.name}", b"\0\5\x16\7")
    return package.parent / "p.zip"


def with_binary_manifest(package):
    edit_manifest(package, {}, plistlib.FMT_BINARY)
    return package


@pytest.mark.parametrize(
    ("wrap", "container"),
    [
        (lambda package: f"{package}/", "mpsgraphpackage"),
        (with_binary_manifest, "mpsgraphpackage"),
        (as_finder_zip, "mpsgraphpackage"),
        (as_mtlpackage, "mtlpackage"),
        (as_aimodelc, "aimodelc"),
        (lambda package: package / "model_0.mpsgraph", "bytecode"),
    ],
)
def test_containers_run(report, package, wrap, container):
    model = wrap(package)
    (output,) = report(model, *INPUT)["outputs"]
    assert (output["name"], output["preview"]) == ("scaled", SCALED)
    facts = report(model, "--inspect")["model"]
    assert (facts["container"], facts["weight_bytes"]) == (container, 12)
    assert (facts["dialect_version"], facts["ops"]["mps.multiply"]) == ("1.3.12", 1)


def test_content_decides_not_the_name(report, tmp_path):
    previews = []
    for source, name in (("mlp.mlir", "a.mlirbc"), ("mlp.mlirbc", "a.mlir")):
        model = shutil.copy(ROOT / "examples" / source, tmp_path / name)
        previews.append(report(model)["outputs"][0]["preview"])
    assert previews[0] == previews[1]
    assert sum(previews[0]) == pytest.approx(2)  # two rows of a softmax


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_saved_on_windows(report, tmp_path, encoding):
    example = ROOT / "examples/mlp.mlir"
    (tmp_path / "m.mlir").write_text(example.read_text(), encoding, newline="\r\n")
    assert report(tmp_path / "m.mlir")["outputs"] == report(example)["outputs"]


GENERIC_FUNCTIONS = {
    "func.func": "func.func @main(%x: tensor<1x2x1x1xf32>) -> tensor<1x2x2x2xf32> { BODY"
    " return %y : tensor<1x2x2x2xf32> }",
    "mps.func": '"mps.module"() ({ "mps.func"() <{sym_name = "main", function_type ='
    " (tensor<1x2x1x1xf32>) -> tensor<1x2x2x2xf32>}> ({ ^bb0(%x: tensor<1x2x1x1xf32>): BODY"
    ' "mps.return"(%y) : (tensor<1x2x2x2xf32>) -> () }) : () -> () }) : () -> ()',
}
GENERIC_BODY = """
%w = "mps.constant"() <{value = dense<[[[[1.0]], [[2.0]]], [[[3.0]], [[4.0]]]]>
  : tensor<2x2x1x1xf32>}> : () -> tensor<2x2x1x1xf32>
%y = "mps.conv_2d"(%x, %w) <{data_layout = #mps.tensor_data_layout<NCHW>,
  weights_layout = #mps.tensor_data_layout<OIHW>,
  explicit_padding = dense<[[0, 0], [0, 0], [0, 1], [0, 1]]> : tensor<4x2xui64>}>
  : (tensor<1x2x1x1xf32>, tensor<2x2x1x1xf32>) -> tensor<1x2x2x2xf32>
"""


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
@pytest.mark.parametrize(
    ("function", "properties", "version"),
    [*itertools.product(GENERIC_FUNCTIONS, (True, False), [6]), ("func.func", False, 1)],
)
def test_bytecode_from_upstream(report, write_model, function, properties, version):
    text = GENERIC_FUNCTIONS[function].replace("BODY", GENERIC_BODY)
    if not properties:
        text = text.replace("<{value", "{value").replace("<{data", "{data").replace(">}>", ">}")
        text = text.replace("x2xf32>} ({", "x2xf32>}> ({")
    model = write_model(text)
    bytecode = model.with_suffix(".mlirbc")
    flags = ["--allow-unregistered-dialect", "--emit-bytecode", "-o", bytecode]
    flags.append(f"--emit-bytecode-version={version}")
    subprocess.run(["mlir-opt-22", model, *flags], check=True)
    for path in (model, bytecode):
        (output,) = report(path, "--input=1x2x1x1xf32=1,10")["outputs"]
        assert output["preview"] == [21, 0, 0, 0, 43, 0, 0, 0]


@pytest.mark.parametrize(
    ("value", "dialect"), [("#mps.buffer_tensor<w>", "mps"), ("dense_resource<w>", "builtin")]
)
def test_weights_inside_the_file(mps_run, mps_opt, report, write_model, value, dialect):
    def write(data):
        return write_model(f"""func.func @main() -> tensor<2xf32> {{
          %w = "mps.constant"() <{{value = {value} : tensor<2xf32>}}> : () -> tensor<2xf32>
          return %w : tensor<2xf32> }}
          {{-# dialect_resources: {{ {dialect}: {{ w: "0x04000000{data.hex()}" }} }} #-}}""")

    model = write(np.float32([5, 6]).tobytes())
    mps_opt(model, "--emit-bytecode", "-o", model.with_suffix(".mlirbc"))
    for path in (model, model.with_suffix(".mlirbc")):
        assert report(path)["outputs"][0]["preview"] == [5, 6]
    assert "has 4 bytes, but tensor<2xf32> needs 8" in mps_run(write(bytes(4)), status=2).stderr


def test_missing_weights(mps_run, package):
    (package / "resources.bin").unlink()
    (message,) = mps_run(package, status=2).stderr.splitlines()
    assert f"{package}/resources.bin" in message
    shown = mps_run(package, "--inspect").stdout
    assert "image: tensor<3xf32>" in shown
    assert "cannot run" in shown


@pytest.mark.parametrize(
    ("changes", "status", "message"),
    [
        ({"Original": "../model.mlir"}, 2, "outside the package"),
        ({"Original": "/model_0.mpsgraph"}, 2, "outside the package"),
        ({"Original": None}, 2, "no graph is named"),
        ({"Resource Offsets": {}}, 2, "no offset for the weight 'gain'"),
        ({"Resource Offsets": {"gain": 2**63}}, 2, "too short for the weight 'gain'"),
        ({"Resource Storage Mode": 2}, 3, "storage mode 2"),
        ({"Original": None, "Optimized Modules": {"k": {"File Name": "s"}}}, 2, "specialized"),
    ],
)
def test_bad_manifests(mps_run, package, changes, status, message):
    edit_manifest(package, changes)
    assert message in mps_run(package, status=status).stderr


@pytest.mark.parametrize("name", ["model_0.mpsgraph", "resources.bin"])
def test_git_lfs_pointer(mps_run, package, name):
    (package / name).write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\n")
    assert f"{name}: this is a Git LFS pointer" in mps_run(package, status=2).stderr


def test_paths_stay_inside(mps_run, package):
    outer = as_mtlpackage(package, inner=f"../{package.name}")
    assert "outside the package" in mps_run(outer, status=2).stderr
    with zipfile.ZipFile(package.parent / "p.zip", "w") as archive:
        archive.writestr("../manifest.plist", "")
    assert "outside the package" in mps_run(package.parent / "p.zip", status=2).stderr


def test_things_that_are_no_model(mps_run, tmp_path):
    np.save(tmp_path / "x.npy", np.zeros(3))
    assert "not a model" in mps_run(tmp_path / "x.npy", status=2).stderr
    (tmp_path / "m.mlir").write_text("// One\n// Two\0")
    assert "line 2 has a null character" in mps_run(tmp_path / "m.mlir", status=2).stderr
    assert "not a model package" in mps_run(tmp_path, status=2).stderr
    assert "absent.mlir: No such file" in mps_run(tmp_path / "absent.mlir", status=2).stderr


def test_unknown_ops_are_listed_and_inspected(mps_run, report, package):
    graph = package / "model_0.mpsgraph"
    renamed = graph.read_bytes().replace(b"multiply", b"mystical").replace(b"constant", b"constans")
    graph.write_bytes(renamed)
    assert "mps.constans, mps.mystical" in mps_run(package, status=3).stderr
    assert report(package, status=3)["status"] == "unsupported"
    facts = report(package, "--inspect")["model"]
    assert (facts["loads"], facts["ops"]["mps.mystical"], facts["weight_bytes"]) == (False, 1, 12)
    assert facts["functions"][0]["inputs"][0]["name"] == "image"


@pytest.mark.parametrize("name", ["model_0.mpsgraph", "manifest.plist", "resources.bin"])
def test_damaged_files(mps_run, package, name):
    intact = (package / name).read_bytes()
    rng = random.Random(0)
    for _ in range(10):
        (package / name).write_bytes(intact[: rng.randrange(len(intact) - 20 * ("plist" in name))])
        assert str(package) in mps_run(package, status=2).stderr
    for _ in range(30):
        changed = bytearray(intact)
        changed[rng.randrange(len(changed))] = rng.randrange(256)
        (package / name).write_bytes(changed)
        done = mps_run(package, status=None, timeout=60, errors="replace")
        assert done.returncode in (0, 2, 3)
        assert "internal error" not in done.stderr


def test_apples_packages_are_inspected(mps_run, report, shared_dir):
    (package,) = shared_dir.glob("apple/*/*mainlm*.aimodelc")
    (function,) = report(package, "--inspect")["model"]["functions"]
    assert [port["state"] for port in function["inputs"]] == [True, True, False, False]
    (specialized,) = package.rglob("specialized*.mpsgraph")
    assert report(specialized, "--inspect")["model"]["ops"]["mps_spi.sdpa"] == 4
    assert "the weights are missing" in mps_run(specialized, status=2).stderr
