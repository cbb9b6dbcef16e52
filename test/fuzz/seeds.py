"""The fuzzers' first inputs: our examples, and the files that our tests write."""

import io
import json
import plistlib
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import ml_dtypes
import numpy as np
import safetensors.numpy

from support.tools import ROOT, SHARED_DIR, run_tool

# As in Harness.h.
SEPARATOR = b"\n=next=\n"
MAX_BYTES = 16384


def harvest(folder, *arguments):
    """Runs some tests, and leaves their files in `folder`."""
    command = [sys.executable, "-m", "pytest", f"--basetemp={folder}/tests", *arguments]
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)


def list_texts(folder):
    for path in sorted(ROOT.glob("test/compatibility/*.mlir")):
        yield from re.split(r"\n\n(?=func.func)", path.read_text())
        yield path.read_text()
    tests = ("specialized_graphs", "upstream_ops", "guesses", "element_types")
    harvest(folder, *(f"test/cli/test_{name}.py" for name in tests), "-k", "not jit")
    for path in (*folder.rglob("*.mlir"), *ROOT.glob("examples/*.mlir")):
        yield path.read_text()


def make_packages(folder):
    weight = bytes(range(256)) * 32
    (folder / "m.mlir").write_text(f"""!t = tensor<2048xf32>
        func.func @main() -> !t {{
          %w = "mps.constant"() <{{value = #mps.buffer_tensor<w> : !t}}> : () -> !t loc(#b)
          return %w : !t }}
        #a = loc("a.py":1:2)
        #b = loc(callsite(#a at fused[#a, "name"]))
        {{-# dialect_resources: {{ mps: {{ w: "0x04000000{weight.hex()}" }} }} #-}}""")
    yield [
        (folder / "m.mlir")
        .read_bytes()
        .replace(weight.hex().encode(), b"00" * 8)
        .replace(b"2048", b"2")
    ]
    package = folder / "inner.mpsgraphpackage"
    run_tool("mps-convert", folder / "m.mlir", "-o", package)
    manifest = plistlib.loads((package / "manifest.plist").read_bytes())
    (graph,) = package.glob("*.mpsgraph")
    (content,) = manifest["Package Version"].values()
    content |= {"Original": "model_0.mpsgraph", "Optimized Modules": {"k": {"File Name": "é"}}}
    content["Other"] = [1.5, True, b"data", {"a": []}]
    outer = json.dumps({"mtlpackage": {"content": {"mpspkgname": "inner"}}}).encode()
    for form in (plistlib.FMT_XML, plistlib.FMT_BINARY):
        files = {
            "manifest.plist": plistlib.dumps(manifest, fmt=form),
            "resources.bin": (package / "resources.bin").read_bytes(),
            "model_0.mpsgraph": graph.read_bytes(),
        }
        yield [b"", b"", outer, *files.values()]
        for prefix in ("", "p/", "m/main-h1-delegates/MPSGraph/p/"):
            with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
                for name, data in files.items():
                    archive.writestr(prefix + name, data)
            yield [b"", stream.getvalue()]


def make_text(folder):
    yield from ([text.encode()] for text in list_texts(folder))
    yield from make_packages(folder)


def make_bytecode(folder):
    source, output = folder / "source.txt", folder / "output.bin"
    generic = [
        "mlir-opt-22",
        "--allow-unregistered-dialect",
        "--emit-bytecode",
        source,
        "-o",
        output,
    ]
    for index, text in enumerate(list_texts(folder)):
        source.write_text(text)
        if not run_tool("mps-opt", source, "--emit-bytecode", "-o", output, status=None).returncode:
            yield [output.read_bytes()]
        version = f"--emit-bytecode-version={index // 10 % 7}"
        if (
            index % 10 == 0
            and not subprocess.run([*generic, version], capture_output=True).returncode
        ):
            yield [output.read_bytes()]
    for path in (*folder.rglob("*.mlirbc"), *ROOT.glob("test/compatibility/*.mlirbc")):
        yield [path.read_bytes()]


def make_onnx(folder):
    from fuzz.onnx_seeds import make_models

    yield from make_models()
    harvest(folder, "test/importers/test_onnx_models.py", "-k", "loop or function or bit or einsum")
    yield from ([path.read_bytes()] for path in folder.rglob("*.onnx"))


def split_program(spec):
    """A program for each output, with only what that needs."""

    def get_names_read(op):
        for argument in op.inputs.values():
            yield from (binding.name for binding in argument.arguments)
        for block in op.blocks:
            yield from block.outputs
            for inner in block.operations:
                yield from get_names_read(inner)

    def get_block(model):
        function = model.mlProgram.functions["main"]
        return function.block_specializations[function.opset]

    for output in get_block(spec).outputs:
        part = type(spec).FromString(spec.SerializeToString())
        part.description.Clear()
        part.description.SetInParent()
        part.mlProgram.attributes.clear()
        block, needed = get_block(part), {output}
        block.outputs[:] = [output]
        for index, op in reversed(list(enumerate(block.operations))):
            if needed.isdisjoint(port.name for port in op.outputs):
                del block.operations[index]
            else:
                needed.update(get_names_read(op))
                op.attributes.pop("name", None)
        yield part


def make_coreml(folder):
    from support.coreml_cases import ct

    harvest(folder, "test/importers", "-k", "coreml and not bad and not truncated")
    manifest = {"rootModelIdentifier": "m"}
    manifest["itemInfoEntries"] = {"m": {"path": "com.apple.CoreML/model.mlmodel"}}
    suite = ["-p", "fuzz.keep_networks", "-p", "support.coremltools_suite", "--sample=1"]
    suite += ["--pyargs", "coremltools.test.neural_network.test_numpy_nn_layers"]
    (networks := folder / "networks").mkdir()
    # Dynamic quantisation is refused, which would fail the run.
    chosen = "not gpu and not Stress and not dynamic_quantization"
    harvest(networks, *suite, "-k", chosen, f"--keep-in={networks}")
    for path in folder.rglob("*.mlmodel"):
        spec = ct.proto.Model_pb2.Model.FromString(path.read_bytes())
        weights = b"".join(file.read_bytes() for file in path.parent.glob("weights/weight.bin"))
        for part in (spec, *(split_program(spec) if "main" in spec.mlProgram.functions else ())):
            model = part.SerializeToString()
            yield [model, weights if b"weight.bin" in model else b"", json.dumps(manifest).encode()]


def make_mil(folder):
    harvest(folder, "test/coreml/test_compiled.py", "-k", "text")
    yield from ([path.read_bytes()] for path in folder.rglob("model.mil"))
    for path in SHARED_DIR.glob("coreml/*/model.mil"):
        lines = path.read_bytes().splitlines(keepends=True)
        text = b"".join(lines[:16]) + b"} -> (audio_input);}"
        yield [text, path.with_name("coremldata.bin").read_bytes()]


def make_stablehlo(folder):
    harvest(folder, "test/stablehlo/test_forms.py", "test/stablehlo/test_programs.py")
    texts = (path.read_bytes() for path in folder.rglob("*.mlir"))
    yield from ([text] for text in texts if b'"stablehlo.' in text)


def make_tensors(_):
    types = ("?", "i1", ">i2", "u4", "i8", "f2", ">f4", "f8", "c8", ml_dtypes.bfloat16)
    arrays = [np.arange(6).reshape(2, 3).astype(dtype) for dtype in types]
    arrays += [np.float32(1), np.zeros((0, 2)), np.ones((2, 3, 2), "f4", order="F")]
    for index, array in enumerate(arrays):
        np.lib.format.write_array(stream := io.BytesIO(), np.asarray(array), (1 + index % 3, 0))
        yield [stream.getvalue()]
    for save in (np.savez, np.savez_compressed):
        save(stream := io.BytesIO(), a=arrays[0], b=arrays[5])
        yield [stream.getvalue()]
    for array in arrays[:6]:
        saved = safetensors.numpy.save({"a\n\1": array, "b": arrays[5]}, {"note": "é"})
        yield [saved]
    for literal in ("2x2xf32=1,2.5,nan,-4e3", "2x2xi32=[1 2][3 4]", "4xui4=7", "i1=true", "2,3"):
        yield [b"", literal.encode()]
    yield [b"", b"2xcomplex<f16>=1+2j,3"]


def write_seeds(target, corpus):
    with tempfile.TemporaryDirectory() as folder:
        seeds = {SEPARATOR.join(files) for files in globals()[f"make_{target}"](Path(folder))}
    corpus.mkdir(parents=True)
    for index, seed in enumerate(sorted(seeds)):
        if len(seed) <= MAX_BYTES:
            (corpus / f"seed-{index}").write_bytes(seed)
