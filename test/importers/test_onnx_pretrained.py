"""A published model, against ONNX Runtime."""

import hashlib
import os
import urllib.request

import numpy as np
import onnxruntime
import pytest

from support.onnx_cases import get_magnitude, run_model
from support.tools import CACHE_DIR

pytestmark = pytest.mark.full_suite

HUB = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
MINILM_SHA256 = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"


@pytest.fixture(scope="module")
def minilm():
    path = CACHE_DIR / "downloads" / "all-MiniLM-L6-v2.onnx"
    if not path.exists():
        url = f"{HUB}/Xenova/all-MiniLM-L6-v2/resolve/main/onnx/model.onnx"
        with urllib.request.urlopen(url, timeout=300) as response:
            content = response.read()
        assert hashlib.sha256(content).hexdigest() == MINILM_SHA256
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".part")
        partial.write_bytes(content)
        partial.replace(path)
    return path


@pytest.mark.parametrize("shape", [(1, 5), (3, 40)])
def test_minilm(minilm, shape, mps_convert, tmp_path):
    random = np.random.default_rng(0)
    lengths = random.integers(2, shape[1] + 1, (shape[0], 1))
    inputs = {
        "input_ids": random.integers(0, 30522, shape),
        "attention_mask": (np.arange(shape[1]) < lengths).astype(np.int64),
        "token_type_ids": random.integers(0, 2, shape),
    }
    (want,) = onnxruntime.InferenceSession(minilm).run(None, inputs)
    converted = tmp_path / "model.mlirbc"
    mps_convert(minilm, "-o", converted)
    for model in (minilm, converted):
        got = run_model(model, inputs, tmp_path)["last_hidden_state"]
        np.testing.assert_allclose(got, want, rtol=0, atol=1e-4 * get_magnitude(want))
