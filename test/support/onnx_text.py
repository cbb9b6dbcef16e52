"""Writes small ONNX models from their text."""

import onnx


def make_text_model(text, weights=None):
    model = onnx.parser.parse_model('<ir_version: 8, opset_import: ["": 17]>' + text)
    for name, array in (weights or {}).items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
    return model


def save_text_model(path, text, weights=None, **options):
    """The options go to `onnx.save`."""
    onnx.save(make_text_model(text, weights), path, **options)
    return path
