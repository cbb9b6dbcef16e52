import pytest

import mps_cpu.coreml
from support import coreml_cases  # noqa: F401 (it quietens coremltools)


@pytest.fixture(scope="session", autouse=True)
def installed():
    mps_cpu.coreml.install()
