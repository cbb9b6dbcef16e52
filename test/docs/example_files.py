"""The models and tensors that the manual's examples take for granted."""

import shutil

import jax
import numpy as np
import torch

from support.coreml_cases import ct
from support.coreml_networks import convert_function, make_photo
from support.programs import MLP, MLP_INPUT, evaluate_mlp
from support.tools import BIN_DIR, ROOT, run_tool


def write_graphs(folder):
    for name in ("Model.mpsgraphpackage", "m.mlirbc"):
        run_tool("mps-convert", MLP, "-o", folder / name)
    for name in ("in", "inputs", "a", "b", "cases/one/inputs"):
        np.savez(folder / f"{name}.npz", x=MLP_INPUT)
    for name in ("want", "a_want", "b_want", "cases/one/expected"):
        np.savez(folder / f"{name}.npz", probabilities=evaluate_mlp(MLP_INPUT))
    exported = jax.export.export(jax.jit(lambda x: x + 1))(MLP_INPUT)
    (folder / "program.mlirbc").write_bytes(exported.mlir_module_serialized)


def write_coreml_models(folder):
    # For the one input of the examples, this is the example model.
    solution = np.linalg.lstsq(np.float64(MLP_INPUT), evaluate_mlp(MLP_INPUT))[0]
    weights = torch.tensor(solution, dtype=torch.float32)
    ports = {"inputs": [ct.TensorType("x", (2, 4))], "outputs": [ct.TensorType("probabilities")]}
    convert_function(lambda x: x @ weights, **ports).save(str(folder / "Model.mlpackage"))

    for name in ("cat.jpg", "photo.jpg", "photo.png"):
        make_photo(8, 8).save(folder / name)
    image = [ct.ImageType("image", (1, 3, 8, 8))]
    labels = ct.ClassifierConfig(["red", "green", "blue"])
    classifier = convert_function(lambda x: x.mean((2, 3)), image, classifier_config=labels)
    classifier.save(str(folder / "Classifier.mlpackage"))
    style = convert_function(lambda x: x / 2, image, "neuralnetwork", outputs=[ct.ImageType("y")])
    style.save(str(folder / "Style.mlmodel"))


def write_all(folder):
    (folder / "cases" / "one").mkdir(parents=True)
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "build").symlink_to(BIN_DIR.parent)
    (folder / "test").symlink_to(ROOT / "test")
    write_graphs(folder)
    write_coreml_models(folder)
