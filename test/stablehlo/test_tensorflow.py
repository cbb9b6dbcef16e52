"""A Keras model by way of XLA. TensorFlow is large, so this runs only where it is installed."""

import numpy as np
import pytest

import mps_cpu


@pytest.mark.full_suite
def test_keras_efficientnet():
    tf = pytest.importorskip("tensorflow")
    from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

    tf.keras.utils.set_random_seed(0)
    model = tf.keras.applications.EfficientNetB0(weights=None, input_shape=(64, 64, 3))
    x = np.random.default_rng(0).uniform(0, 255, (8, 64, 64, 3)).astype(np.float32)
    # Unfitted norms would leave every class as likely as the next.
    for layer in model.layers:
        layer.momentum = 0.0
    model(x, training=True)
    want = model(x).numpy()
    assert want.max() > 1.5 * want.min()

    frozen = convert_variables_to_constants_v2(tf.function(model).get_concrete_function(x))
    text = tf.function(frozen, jit_compile=True).experimental_get_compiler_ir(x)(stage="stablehlo")
    [got] = mps_cpu.load(text)(x).values()
    np.testing.assert_allclose(got, want, rtol=1e-3)
