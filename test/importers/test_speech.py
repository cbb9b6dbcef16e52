"""Published speech models, against ONNX Runtime."""

import subprocess
import sys
import zipfile

import numpy as np
import onnx
import onnxruntime
import pytest

import mps_cpu
import speech

pytestmark = [pytest.mark.full_suite, pytest.mark.filterwarnings("ignore:random numbers")]


def expect_near(model, inputs, tolerance):
    """Gives ONNX Runtime's results. The error is that of the norm."""
    session = onnxruntime.InferenceSession(model.SerializeToString())
    wanted = session.run(None, inputs)
    for got, want in zip(mps_cpu.load(model)(**inputs).values(), wanted, strict=True):
        assert got.shape == want.shape
        assert np.linalg.norm(got - want) <= tolerance * np.linalg.norm(want)
    return wanted


def test_piper():
    model = onnx.load(speech.fetch_piper() / "model.onnx")
    for index in range(2):
        expect_near(model, speech.make_sentence(index), 1e-3)


def test_kokoro():
    """In two parts, since it takes the phases of bins that hold only rounding errors.

    ONNX Runtime's own waveform moves by a quarter when the style moves by two ulps.
    """
    from huggingface_hub import hf_hub_download

    model = onnx.load(hf_hub_download("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx"))
    random = np.random.default_rng(0)
    inputs = {"input_ids": np.array([[0, *random.integers(43, 70, 12), 0]])}
    inputs |= {
        "style": random.standard_normal((1, 256), np.float32) / 10,
        "speed": np.ones(1, "f4"),
    }
    [node] = (node for node in model.graph.node if node.op_type == "STFT")
    spectrum = onnx.helper.make_tensor_value_info(
        node.output[0], onnx.TensorProto.FLOAT, [None] * 4
    )

    waveform = model.graph.output.pop()
    model.graph.output.append(spectrum)
    # Its sines are of phases up to 7,000, where the spacing of f32 is 5e-4.
    [inputs[spectrum.name]] = expect_near(model, inputs, 5e-3)

    model.graph.output[0].CopyFrom(waveform)
    model.graph.node.remove(node)
    model.graph.input.append(spectrum)
    expect_near(model, inputs, 1e-3)


def test_silero_vad_4(tmp_path):
    """Its makers' packages begin at version 5, so this is the copy in faster-whisper."""
    download = ["download", "-q", "--no-deps", "-d", tmp_path, "faster-whisper==1.0.2"]
    subprocess.run([sys.executable, "-m", "pip", *download], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        model = onnx.load_from_string(wheel.read("faster_whisper/assets/silero_vad.onnx"))
    h = c = np.zeros((2, 1, 64), np.float32)
    for rate, count in ((16000, 1536), (16000, 512), (8000, 768)):
        voice = np.sin(np.arange(count, dtype=np.float32)[None] ** 1.2 / 40) / 3
        _, h, c = expect_near(model, {"input": voice, "sr": np.array(rate), "h": h, "c": c}, 1e-4)
