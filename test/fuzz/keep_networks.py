"""A pytest plugin that keeps a copy of each model that a test predicts with, as a seed."""

import zlib
from pathlib import Path

from support.coreml_cases import ct


def pytest_addoption(parser):
    parser.addoption("--keep-in", type=Path, help="the folder for the copies")


def pytest_configure(config):
    predict = ct.models.MLModel.predict

    def keep(model, *arguments, **options):
        content = model.get_spec().SerializeToString()
        (config.getoption("--keep-in") / f"{zlib.crc32(content)}.mlmodel").write_bytes(content)
        return predict(model, *arguments, **options)

    ct.models.MLModel.predict = keep
