"""Gradients by finite differences."""

import numpy as np


def differentiate(function, x, gradient, step=1e-6):
    """The gradient in `x` of sum(gradient * function(x)), by central differences in f64."""
    x = np.array(x, np.float64)
    result = np.zeros_like(x)
    for index in np.ndindex(x.shape):
        nudge = np.zeros_like(x)
        nudge[index] = step
        change = function(x + nudge) - function(x - nudge)
        result[index] = np.sum(gradient * change) / (2 * step)
    return result
