import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest


def with_weight(body, weight):
    """A function whose weight `w` lies outside the IR, as those of real models do."""
    resources = f'{{ mps: {{ w: "0x04000000{weight.tobytes().hex()}" }} }}'
    return f"{body}\n{{-# dialect_resources: {resources} #-}}"


def scale_by(weight, op="multiply"):
    return with_weight(
        f"""!t = tensor<{weight.size}xf32>
        func.func @main(%x: tensor<?x1xf32>) -> tensor<?x{weight.size}xf32> {{
          %w = "mps.constant"() <{{value = #mps.buffer_tensor<w> : !t}}> : () -> !t
          %y = "mps.{op}"(%x, %w) : (tensor<?x1xf32>, !t) -> tensor<?x{weight.size}xf32>
          return %y : tensor<?x{weight.size}xf32>
        }}""",
        weight,
    )


WEIGHT = np.arange(1000, dtype=np.float32)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MPS_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("MPS_VERIFY_PASSES", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def run(cache, write_model, report, tmp_path):
    """Gives the number of hits, and the result."""

    def run(text, *options, x="1x1xf32=2"):
        result = tmp_path / "result.npy"
        done = report(write_model(text), "--input", x, "--output", result, *options)
        return done["timing"]["cache_hits"], np.load(result).ravel().tolist()

    return run


def test_a_hit_uses_the_weights_of_the_model_at_hand(run):
    assert run(scale_by(WEIGHT)) == (0, list(2 * WEIGHT))
    assert run(scale_by(WEIGHT)) == (1, list(2 * WEIGHT))
    assert run(scale_by(-WEIGHT)) == (1, list(-2 * WEIGHT))


def test_all_that_the_compiler_is_given_is_in_the_key(run):
    run(scale_by(WEIGHT))
    assert run(scale_by(WEIGHT, "add")) == (0, list(2 + WEIGHT))
    assert run(scale_by(WEIGHT), x="2x1xf32=2") == (0, list(2 * WEIGHT) * 2)
    for option in ("--deterministic", "--precision=wide"):
        assert run(scale_by(WEIGHT), option)[0] == 0


def test_a_weight_that_the_compiler_folded_is_checked(run):
    body = """!t = tensor<60xsi64>
      func.func @main(%x: !t) -> !t {
        %w = "mps.constant"() <{value = #mps.buffer_tensor<w> : !t}> : () -> !t
        %d = "mps.add"(%w, %w) : (!t, !t) -> !t
        %y = "mps.add"(%x, %d) : (!t, !t) -> !t
        return %y : !t
      }"""
    weight = np.arange(60)
    assert run(with_weight(body, weight), x="60xsi64=1") == (0, list(2 * weight + 1))
    assert run(with_weight(body, weight), x="60xsi64=1")[0] == 1
    assert run(with_weight(body, -weight), x="60xsi64=1") == (0, list(1 - 2 * weight))


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:-900] + bytes(900)],
    ids=["empty", "cut", "changed"],
)
def test_a_damaged_entry_is_compiled_again(run, cache, damage):
    run(scale_by(WEIGHT))
    (entry,) = cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert run(scale_by(WEIGHT)) == (0, list(2 * WEIGHT))
    assert run(scale_by(WEIGHT))[0] == 1


def test_an_entry_that_others_could_write_is_ignored(run, cache):
    run(scale_by(WEIGHT))
    next(cache.iterdir()).chmod(0o666)
    assert run(scale_by(WEIGHT))[0] == 0


@pytest.mark.parametrize("way", ["--no-cache", "MPS_VERIFY_PASSES=1", "MPS_CACHE_MB=0"])
def test_ways_around_the_cache(run, cache, monkeypatch, way):
    run(scale_by(WEIGHT))
    options = [way] if way.startswith("--") else []
    if not options:
        monkeypatch.setenv(*way.split("="))
    assert run(scale_by(WEIGHT), *options)[0] == 0
    run(scale_by(WEIGHT, "add"), *options)
    assert len(list(cache.iterdir())) == 1


def test_the_oldest_entries_make_room_and_other_files_stay(run, cache, monkeypatch):
    monkeypatch.setenv("MPS_CACHE_MB", "1")
    cache.mkdir()
    for age, name in enumerate(["new.mpscache", "old.mpscache", "notes.txt"]):
        (cache / name).write_bytes(bytes(1 << 19))
        os.utime(cache / name, (1000 - age, 1000 - age))
    run(scale_by(WEIGHT))
    names = {path.name for path in cache.iterdir()}
    assert len(names) == 3
    assert names > {"new.mpscache", "notes.txt"}


def test_a_folder_that_cannot_be_made_is_no_error(run, cache):
    cache.write_text("a file")
    assert run(scale_by(WEIGHT)) == (0, list(2 * WEIGHT))


def test_the_default_folder(run, tmp_path, monkeypatch):
    monkeypatch.delenv("MPS_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    run(scale_by(WEIGHT))
    assert len(list((tmp_path / "mps-cpu" / "compiled").iterdir())) == 1


def test_processes_at_once(cache, write_model, report):
    model = write_model(scale_by(WEIGHT))
    with ThreadPoolExecutor(6) as pool:
        done = list(pool.map(lambda _: report(model, "--input", "1x1xf32=2"), range(12)))
    assert [each["outputs"][0]["preview"] for each in done] == [list(range(0, 16, 2))] * 12
    assert len(list(cache.iterdir())) == 1
