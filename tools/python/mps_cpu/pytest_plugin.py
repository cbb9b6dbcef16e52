"""`pytest --mps-coreml` calls `mps_cpu.coreml.install()` before the tests are collected."""

import sys

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    purpose = "make coremltools predict with mps-cpu"
    parser.getgroup("mps-cpu").addoption("--mps-coreml", action="store_true", help=purpose)


def _install_if(is_asked: bool) -> None:
    if is_asked:
        from mps_cpu import coreml

        coreml.install()


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may load a model, or ask which macOS this is."""
    _install_if(early_config.known_args_namespace.mps_coreml)


def pytest_configure(config: pytest.Config) -> None:
    """For when a conftest.py itself names this plugin."""
    _install_if(config.getoption("--mps-coreml") and not _is_installed())


def _is_installed() -> bool:
    return "coremltools.libcoremlpython" in sys.modules
