"""Writes small ONNX models from their text."""

import onnx

from support.onnx_cases import parse


def make_text_model(text, weights=None):
    return parse(text, 17, **weights or {})


def save_text_model(path, text, weights=None, **options):
    """The options go to `onnx.save`."""
    onnx.save(make_text_model(text, weights), path, **options)
    return path
