import importlib
import shutil
import sys

import pytest


@pytest.fixture(scope="session")
def dumper(shared_dir):
    """A reader of bytecode that shares nothing with MLIR or with ours."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(shared_dir / "tools")
        patch.setattr(sys, "dont_write_bytecode", True)
        return importlib.import_module("mlirbc_dump")


@pytest.fixture
def scratch(tmp_path):
    """A folder for weights, which are too large to be kept as pytest would."""
    yield tmp_path
    shutil.rmtree(tmp_path)
