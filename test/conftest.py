import sys
from functools import partial

import pytest

from support.tools import BIN_DIR, SHARED_DIR, run_tool

# Each builds or installs things of its own, and has a flag of `./dev test` and a marker.
SUITES_APART = ("arm", "browser", "packages", "runtime", "wheel")

sys.path.insert(0, str(BIN_DIR.parent / "python"))


def pytest_addoption(parser):
    for suite in SUITES_APART:
        parser.addoption(f"--{suite}", action="store_true", help=f"see ./dev test --{suite}")
    parser.addoption("--slow", action="store_true", help="also run the tests that take minutes")
    parser.addoption(
        "--models", action="store_true", help="also run all of ONNX's tests, and download models"
    )


@pytest.fixture(scope="session", autouse=True)
def private_disk_cache(tmp_path_factory):
    """Keeps the tests out of the user's cache of compiled code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MPS_CACHE_DIR", str(tmp_path_factory.mktemp("compiled")))
        patch.delenv("MPS_CACHE_MB", raising=False)
        yield


def pytest_runtest_setup(item):
    for suite in SUITES_APART:
        if item.get_closest_marker(suite) and not item.config.getoption(f"--{suite}"):
            pytest.skip(f"see ./dev test --{suite}")
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("takes minutes; see ./dev test --slow")
    if item.get_closest_marker("full_suite") and not item.config.getoption("--models"):
        pytest.skip("see ./dev test --models")


@pytest.fixture(scope="session")
def mps_convert():
    """`mps_convert(*arguments, status=0)` returns the finished process."""
    return partial(run_tool, "mps-convert")


@pytest.fixture(scope="session")
def mps_run():
    """`mps_run(*arguments, status=0)` returns the finished process."""
    return partial(run_tool, "mps-run")


@pytest.fixture(scope="session")
def mps_opt():
    """`mps_opt(*arguments, status=0)` returns the finished process."""
    return partial(run_tool, "mps-opt")


@pytest.fixture(scope="session")
def shared_dir():
    """The folder of Apple-written packages and their tools, which is not ours to ship."""
    if not (SHARED_DIR / "apple").is_dir():
        pytest.skip("../shared is absent")
    return SHARED_DIR


@pytest.fixture(scope="session")
def mps_compile():
    """`mps_compile(*arguments, status=0)` returns the finished process."""
    return partial(run_tool, "mps-compile")


@pytest.fixture
def write_model(tmp_path):
    def write(text, name="model.mlir"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def compile_model(mps_compile, tmp_path):
    """`compile_model(model, name, *options)` gives the path of the output."""

    def compile_model(model, name, *options):
        mps_compile(model, "-o", tmp_path / name, *options)
        return tmp_path / name

    return compile_model
