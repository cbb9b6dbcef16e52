"""Apple's small packages, cut short and with bytes changed, through mps-run."""

import random
import shutil

import pytest

from support.cases import packages
from support.damage import run_capped

SMALL = [case for case in packages() if "vibevoice" not in case.id]
CHANGE_COUNT = 10_000
# The default tests take one case in this many.
SAMPLES = [pytest.param(101, id="sample"), pytest.param(1, id="all", marks=pytest.mark.slow)]


@pytest.fixture
def files(package, tmp_path):
    """The content of those files of a copy that are read."""
    copy = shutil.copytree(package, tmp_path / "copy", copy_function=shutil.copyfile)
    run_capped("mps-run", copy, status=0)
    paths = sorted([*copy.rglob("manifest.*"), *copy.rglob("*.mpsgraph")])
    assert len(paths) == 3
    return {path: path.read_bytes() for path in paths}


def run_with(path, content, folder):
    intact = path.read_bytes()
    path.write_bytes(content)
    done = run_capped("mps-run", folder / "copy")
    assert done.returncode == 0 or str(folder / "copy") in done.stderr, done.stderr
    path.write_bytes(intact)
    return done.returncode


@pytest.mark.parametrize("step", SAMPLES)
@pytest.mark.parametrize("package", SMALL)
def test_truncations(files, tmp_path, step, record_property):
    cuts = [(path, size) for path, content in files.items() for size in range(len(content))]
    for path, size in cuts[::step]:
        status = run_with(path, files[path][:size], tmp_path)
        # A manifest holds all its entries once its outer dictionary is closed.
        content = files[path]
        end = len(content.rstrip().removesuffix(b"</plist>").rstrip())
        assert status == 2 or (path.stem == "manifest" and size >= end), (path, size)
    record_property("runs", len(cuts[::step]))


@pytest.mark.parametrize("step", SAMPLES)
@pytest.mark.parametrize("package", SMALL)
def test_changed_bytes(files, package, tmp_path, step, record_property):
    rng = random.Random(package.name)
    weights = [8 if path.suffix == ".mpsgraph" else 1 for path in files]
    statuses = []
    for _ in range(0, -(-CHANGE_COUNT // len(SMALL)), step):
        (path,) = rng.choices(list(files), weights)
        changed = bytearray(files[path])
        changed[rng.randrange(len(changed))] ^= rng.randrange(1, 256)
        statuses.append(run_with(path, changed, tmp_path))
    assert 2 in statuses
    record_property("statuses", {status: statuses.count(status) for status in (0, 2, 3)})
