"""Piper, a published model that turns phonemes into speech, for the benchmarks and tests."""

import shutil
from pathlib import Path

import numpy as np

import networks
from folders import writing
from networks import Array


def make_sentence(index: int) -> dict[str, Array]:
    """Phonemes with a pad after each, as Piper writes them. The scales turn its noise off."""
    count = 20 + 37 * index % 61
    ids = np.zeros((1, 2 * count + 3), np.int64)
    ids[0, ::2] = [1, *np.random.default_rng(index).integers(14, 60, count), 2]
    scales = np.array([0, 1, 0], np.float32)
    return {"input": ids, "input_lengths": np.array([ids.size]), "scales": scales}


def fetch_piper() -> Path:
    folder = networks.CACHE / "piper"
    if not folder.exists():
        from huggingface_hub import hf_hub_download

        name = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
        with writing(folder) as partial:
            partial.mkdir()
            shutil.copy(hf_hub_download("rhasspy/piper-voices", name), partial / "model.onnx")
            np.savez(partial / "inputs.npz", allow_pickle=False, **make_sentence(0))
    return folder
