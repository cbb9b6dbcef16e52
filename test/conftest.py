from functools import partial

import pytest

from support.tools import SHARED_DIR, run_tool


def pytest_addoption(parser):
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
