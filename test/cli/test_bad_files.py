"""Files that would exhaust the stack, the memory or the time of a reader that trusted them."""

import plistlib
import re
import struct

import numpy as np
import pytest

from support.damage import run_capped
from support.tools import ROOT

MLP = ROOT / "examples" / "mlp.mlirbc"
DEEP = 100_000


def refuse(model, *options, tool="mps-run", status=2):
    """Gives the message, which must name the file."""
    message = run_capped(tool, model, *options, status=status).stderr
    assert str(model) in message
    return message


def with_attribute(value, aliases=""):
    return f"{aliases}\nfunc.func @main() attributes {{a.b = {value}}} {{ return }}"


def chain(first, pattern, count):
    """Aliases, each of which uses the one before, and a function that uses the last."""
    mark = re.search(r"([#!])@", pattern)[1]
    lines = [f"{mark}a{i + 1} = {pattern.replace('@', f'a{i}')}" for i in range(count)]
    return with_attribute(f"{mark}a{count}", "\n".join([f"{mark}a0 = {first}", *lines]))


def nest_regions(count):
    opening, closing = '"mps.control_dependency"() ({', '"mps.yield"() : () -> () }) : () -> ()'
    return f"func.func @main() {{ {opening * count} {closing * count} return }}"


def in_function(body):
    return f"func.func @main(%x: i32) {{ {body} return }}"


FROM_ELEMENTS = "%y = tensor.from_elements %x"
HARMFUL_TEXTS = {
    "brackets": (with_attribute("[" * DEEP), "limit of 512"),
    "attribute aliases": (chain("1", "[#@]", DEEP), "limit of 512"),
    "type aliases": (chain("f32", "tuple<!@>", DEEP), "limit of 512"),
    "typed aliases": (chain("f32", "() -> (!@)", DEEP), "limit of 512"),
    "location aliases": (chain("loc(unknown)", 'loc("n"(#@))', DEEP), "limit of 512"),
    "doubling aliases": (chain("f32", "tuple<!@, !@>", 60), "aliases expand"),
    "comparisons": (with_attribute("[affine_set<(i) : (i >= 0)>, " * DEEP), "limit of 512"),
    "affine": (with_attribute(f"affine_map<(i) -> ({'- ' * DEEP}i)>"), "affine map is longer"),
    "array of index": (with_attribute("array<index: 4>"), "not 'index'"),
    "array of an alias": (with_attribute("array <\n!t: 4>", "!t = index"), "not '!t'"),
    "result number": (in_function("return %x#1000000000 : i32"), "no op has the result %x#1"),
    "elements": (in_function(f"{FROM_ELEMENTS} : tensor<{2**40}xi32>"), "for each element"),
    "spaced elements": (
        in_function(f"{FROM_ELEMENTS} {{a = 1 : i8}} : tensor<1 x 65536x 65536 x i32>"),
        "for each element",
    ),
}


@pytest.mark.parametrize("tool", ["mps-run", "mps-opt"])
@pytest.mark.parametrize("name", HARMFUL_TEXTS)
def test_harmful_text(write_model, tool, name):
    text, message = HARMFUL_TEXTS[name]
    assert message in refuse(write_model(text), tool=tool)


def test_text_within_the_limits(mps_run, mps_convert, write_model, tmp_path):
    mps_run(write_model(chain("1", "[#@]", 400)))
    mps_run(write_model(chain("f32", "tuple<!@, !@>", 10)))
    # The module and the function have a region each.
    mps_convert(write_model(nest_regions(62)), "-o", tmp_path / "deep.mlirbc")
    mps_run(tmp_path / "deep.mlirbc")
    assert "limit of 64" in refuse(write_model(nest_regions(63)))


def make_binary_plist(rows):
    """Of arrays, each given by the indices of its items. The first is the root."""
    content, offsets = bytearray(b"bplist00"), []
    for row in rows:
        offsets.append(len(content))
        content += struct.pack(f">B{len(row)}I", 0xA0 + len(row), *row)
    trailer = struct.pack(">6xBBQQQ", 4, 4, len(rows), 0, len(content))
    return content + struct.pack(f">{len(rows)}I", *offsets) + trailer


HARMFUL_MANIFESTS = {
    "deep": (make_binary_plist([[i + 1] for i in range(DEEP)] + [[]]), "limit of 512"),
    "cyclic": (make_binary_plist([[1], [0]]), "limit of 512"),
    "doubling": (make_binary_plist([[i + 1] * 2 for i in range(60)] + [[]]), "limit of 256 MiB"),
    "repeating": (plistlib.dumps(["x" * 2**20] * 2000, fmt=plistlib.FMT_BINARY), "256 MiB"),
    "xml": (b"<plist>" + b"<array>" * DEEP, "limit of 512"),
    "xml with comments": (b"<plist>" + b"<array><!-- </array> -->" * DEEP, "limit of 512"),
    "xml with attributes": (b"<plist>" + b'<array a="/>">' * DEEP, "limit of 512"),
}


@pytest.mark.parametrize("name", HARMFUL_MANIFESTS)
def test_harmful_manifest(package, name):
    content, message = HARMFUL_MANIFESTS[name]
    (package / "manifest.plist").write_bytes(content)
    assert message in refuse(package)


@pytest.mark.parametrize("name", ["manifest.json", "Manifest.json"])
def test_deep_json(tmp_path, name):
    (folder := tmp_path / ("m.mlpackage" if name[0] == "M" else "m")).mkdir()
    (folder / name).write_text("[" * DEEP)
    assert name in refuse(folder)


def test_mps_opt_scans_bytecode(mps_opt, tmp_path):
    intact, model, output = MLP.read_bytes(), tmp_path / "m.mlirbc", tmp_path / "out.mlir"
    assert "mps.matmul" in mps_opt(MLP).stdout
    output.write_text("earlier")
    model.write_bytes(intact[:-9])
    assert "damaged bytecode: at byte" in refuse(model, "-o", output, tool="mps-opt")
    assert output.read_text() == "earlier"
    model.write_bytes(intact.replace(b"matmul", b"matmud"))
    assert "mps.matmud" in refuse(model, tool="mps-opt", status=3)
    assert "would overwrite" in refuse(output, "-o", output, tool="mps-opt")


def make_outer_product(extent):
    """A square of f32 that only the middle of the graph has."""
    column, row, square = (
        f"tensor<{s}xf32>" for s in (f"{extent}x1", f"1x{extent}", f"{extent}x{extent}")
    )
    return f"""func.func @main(%a: {column}, %b: {row}) -> {column} {{
      %square = "mps.matmul"(%a, %b) : ({column}, {row}) -> {square}
      %y = "mps.matmul"(%square, %a) : ({square}, {column}) -> {column}
      return %y : {column} }}"""


@pytest.mark.parametrize(("engine", "element_bytes"), [("jit", 4), ("reference", 8)])
@pytest.mark.parametrize("extent", [2**15, 2**21])
def test_a_model_too_large_says_how_much_it_needs(write_model, engine, element_bytes, extent):
    message = refuse(write_model(make_outer_product(extent)), "--engine", engine, status=3)
    needed = int(re.search(r"at least (\d+) MiB, and this process may use 1024 MiB", message)[1])
    assert needed == pytest.approx(extent**2 * element_bytes / 2**20, rel=0.02)


def test_inputs_that_are_too_large_only_together(identity_model):
    assert "at least 1200 MiB" in refuse(identity_model(*["100x1024x1024xf32"] * 3))


def test_an_npz_that_inflates_past_the_memory(identity_model, tmp_path):
    np.savez_compressed(inputs := tmp_path / "x.npz", arg0=np.zeros(2**27, np.int8))
    model = identity_model("?xsi8")
    message = run_capped("mps-run", model, "--inputs", inputs, status=2, memory_mib=200).stderr
    assert re.search(r"x.npz: not enough memory: it needs at least 2[56]\d MiB", message)
