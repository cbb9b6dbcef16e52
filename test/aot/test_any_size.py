"""One compiled file for all sizes, against ONNX Runtime. The JIT's twin of it is here too."""

import json

import numpy as np
import pytest

import mps_cpu
from support import models
from support.decoder import generate, save_decoder
from support.onnx_cases import ask_onnx_runtime, normal, parse, save_model
from support.programs import ARM_DIR, QEMU, run

GENERATIONS = [(1, 5, 40), (3, 1, 3), (2, 300, 2), (1, 1, 2)]
IMAGE = """
g (float[b,3,h,w] x) => (float[b,8,i,j] y) {
  features = Conv<pads = [1, 1, 1, 1], strides = [2, 2]>(x, filters)
  active = Relu(features)
  y = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(active)
}
"""


@pytest.fixture
def decoder(tmp_path):
    return save_decoder(tmp_path)


@pytest.fixture(params=["jit", "compiled"])
def load(request, compile_model):
    def load(path):
        return mps_cpu.load(path if request.param == "jit" else compile_model(path, "m.so"))

    return load


def test_whole_generations(decoder, load):
    model = load(decoder)
    for sizes in GENERATIONS:
        for inputs, want in generate(decoder, *sizes):
            mps_cpu.assert_close(model(**inputs), want, atol=2e-5)


def test_images_of_any_size(load, tmp_path):
    path = save_model(parse(IMAGE, filters=normal(8, 3, 3, 3)), tmp_path)
    model = load(path)
    for batch, height, width in [(1, 32, 32), (2, 17, 50), (1, 3, 4), (3, 101, 7)]:
        inputs = {"x": normal(batch, 3, height, width)}
        mps_cpu.assert_close(model(**inputs), ask_onnx_runtime(path, inputs))


def test_shapes_that_the_graph_cannot_take(decoder, load):
    model = load(decoder)
    for inputs, want in generate(decoder, 2, 4, 3):
        wrong = inputs | {"values": normal(2, 2, 9, 8)}
        with pytest.raises(mps_cpu.InvalidError, match=r"'values' in the shape \[2, 2, 9, 8\]"):
            model(**wrong)
        mps_cpu.assert_close(model(**inputs), want, atol=2e-5)


@pytest.mark.parametrize("target", ["here", "aarch64"])
def test_one_program_has_the_bits_of_code_for_each_size(
    decoder, compile_model, mps_run, tmp_path, target
):
    options, launcher = ["--executable", "--deterministic"], []
    if target == "aarch64":
        if not (ARM_DIR / "sysroot/usr/lib/mps-cpu").is_dir():
            pytest.skip("see ./dev build --arm")
        options, launcher = [*options, "--target", "aarch64-linux-gnu"], QEMU
    program = compile_model(decoder, "program", *options)
    given, got, want = (tmp_path / f"{name}.npz" for name in ("given", "got", "want"))
    for inputs, _ in [*generate(decoder, 1, 5, 3), *generate(decoder, 2, 70, 2)]:
        np.savez(given, **inputs)
        run(*launcher, program, "--inputs", given, "--output", got)
        mps_run(decoder, "--inputs", given, "--output", want, "--deterministic")
        mps_cpu.assert_close(np.load(got), np.load(want), ulps=0)


def test_some_extents_may_be_fixed(compile_model, decoder):
    model = mps_cpu.load(compile_model(decoder, "m.so", "--shape", "tokens=1x?"))
    assert model.inputs[0].shape == (1, None)
    for inputs, want in generate(decoder, 1, 3, 2):
        mps_cpu.assert_close(model(**inputs), want, atol=2e-5)
    with pytest.raises(mps_cpu.InvalidError, match="'tokens'"):
        model(**next(generate(decoder, 2, 3, 1))[0])


def test_a_generation_compiles_at_most_twice(decoder, mps_run, tmp_path):
    cases = []
    for step, (inputs, want) in enumerate([*generate(decoder, 1, 5, 30)][1:]):
        for option, arrays in (("--inputs", inputs), ("--expect", want)):
            np.savez(path := tmp_path / f"{option[2:]}{step}.npz", **arrays)
            cases += [option, path]
    first, second = (
        json.loads(mps_run(decoder, *cases, "--atol", 2e-5, "--json").stdout)["timing"]
        for _ in range(2)
    )
    assert (first["compiles"], first["bindings"]) == (2, 28)
    assert (second["compiles"], second["cache_hits"]) == (0, 2)


def test_a_cache_is_copied_once(decoder, mps_run):
    """Each half of it is read by its copy and by the attention, and is written once."""
    shapes = ["--shape=tokens=1x1", "--shape=keys=1x2x999x8", "--shape=values=1x2x999x8"]
    profile = json.loads(mps_run(decoder, *shapes, "--profile", "--json").stdout)["profile"]
    moved = sum(step["bytes"] for step in profile["steps"])
    assert 3.0 < moved / (2 * 2 * 999 * 8 * 4) < 3.1


def test_an_extent_past_the_limit(compile_model, write_model):
    model = mps_cpu.load(compile_model(write_model(models.identity("?x0xf32")), "m.so"))
    with pytest.raises(mps_cpu.Error, match="limit of an open extent is 2147483647"):
        model(np.zeros((2**31, 0), np.float32))
