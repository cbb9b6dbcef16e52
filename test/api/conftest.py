import pytest

import mps_cpu


@pytest.fixture(params=["jit", "reference", "compiled"])
def kind(request):
    return request.param


@pytest.fixture
def load(kind, write_model, compile_model):
    """`load(text)` gives a model, once for each way to run one."""

    def load(text):
        if kind == "compiled":
            return mps_cpu.load(compile_model(write_model(text), "model.so"))
        return mps_cpu.load(write_model(text), engine=kind)

    return load
