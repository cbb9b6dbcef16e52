"""What the elementwise ops must give, from NumPy, SciPy and Python's exact integers."""

from fractions import Fraction

import numpy as np
from scipy import special

from support.arrays import ALL_TYPES, FLOATS, INTEGERS, NUMBERS, exact, f64, i1


def on_integers(rule, on_floats=None):
    """`rule` takes Python integers and the bit width, and its answer wraps."""

    def apply(*operands):
        dtype = operands[0].dtype
        if dtype == f64:
            return on_floats(*operands)
        wrapped = np.frompyfunc(lambda *x: rule(*x, 8 * dtype.itemsize) % 2**64, len(operands), 1)
        return np.asarray(wrapped(*(x.astype(object) for x in operands)), np.uint64).astype(dtype)

    return apply


def in_own_type(test):
    return lambda *operands: np.asarray(test(*operands)).astype(operands[0].dtype)


def on_floats(function):
    return lambda x: function(x) if x.dtype == f64 else x


def truncating_divide(x, y, _):
    return int(Fraction(x, y)) if y else 0


def integer_power(x, y, bits):
    return pow(x, y, 2**bits) if y >= 0 else x ** (y % 2) if abs(x) == 1 else 0


def extremum(choose):
    """NumPy leaves open which zero wins; here +0 is the larger."""

    def apply(a, b):
        if a.dtype != f64:
            return choose(a, b)
        zero = choose(np.copysign(1, a), np.copysign(1, b)) * 0.0
        return np.where((a == 0) & (b == 0), zero, choose(a, b))

    return apply


# The reference, the element types, and the error allowed in f32 ulps.
UNARY = {
    "absolute": (np.abs, NUMBERS, None),
    "absolute_square": (np.square, NUMBERS, None),
    "negative": (np.negative, NUMBERS, None),
    "sign": (in_own_type(lambda x: (x > 0).astype(int) - (x < 0)), NUMBERS, None),
    "signbit": (in_own_type(np.signbit), NUMBERS, None),
    "square": (np.square, NUMBERS, None),
    "square_root": (np.sqrt, FLOATS, None),
    "reciprocal_square_root": (lambda x: 1 / np.sqrt(x), FLOATS, 2),
    "reciprocal": (lambda x: 1 / x, FLOATS, None),
    "exponent": (np.exp, FLOATS, 2),
    "exponent_base_2": (np.exp2, FLOATS, 1),
    "exponent_base_10": (special.exp10, FLOATS, 1),
    "logarithm": (np.log, FLOATS, 1),
    "logarithm_base_2": (np.log2, FLOATS, 1),
    "logarithm_base_10": (np.log10, FLOATS, 1),
    "ceil": (on_floats(np.ceil), NUMBERS, None),
    "floor": (on_floats(np.floor), NUMBERS, None),
    "round": (on_floats(lambda x: np.trunc(x + np.copysign(0.5, x)) + 0), NUMBERS, None),
    "rint": (on_floats(np.rint), NUMBERS, None),
    "truncate": (on_floats(np.trunc), NUMBERS, None),
    **{
        name: (getattr(np, name), FLOATS, 1)
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    **{
        f"a{name}": (getattr(np, f"arc{name}"), FLOATS, 1)
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    "erf": (special.erf, FLOATS, 2),
    "is_finite": (np.isfinite, ALL_TYPES, None),
    "is_infinite": (np.isinf, ALL_TYPES, None),
    "is_nan": (np.isnan, ALL_TYPES, None),
    "not": (in_own_type(np.logical_not), ALL_TYPES, None),
    "bitwise_not": (np.invert, INTEGERS, None),
    "bitwise_popcount": (on_integers(lambda x, bits: (x % 2**bits).bit_count()), INTEGERS, None),
}

divide = on_integers(truncating_divide, np.divide)

BINARY = {
    "add": (np.add, NUMBERS, None),
    "subtract": (np.subtract, NUMBERS, None),
    "multiply": (np.multiply, NUMBERS, None),
    "divide": (divide, NUMBERS, None),
    "divide_no_nan": (in_own_type(lambda a, b: np.where(b == 0, 0, divide(a, b))), NUMBERS, None),
    "modulo": (np.fmod, NUMBERS, None),
    "floor_modulo": (in_own_type(lambda a, b: np.where(b == 0, 0, np.mod(a, b))), NUMBERS, None),
    "power": (on_integers(integer_power, np.float_power), NUMBERS, 1),
    "atan2": (np.arctan2, FLOATS, 1),
    "maximum": (extremum(np.fmax), ALL_TYPES, None),
    "minimum": (extremum(np.fmin), ALL_TYPES, None),
    "maximum_with_nan_propagation": (extremum(np.maximum), FLOATS, None),
    "minimum_with_nan_propagation": (extremum(np.minimum), FLOATS, None),
    **{
        name: (getattr(np, name), ALL_TYPES, None)
        for name in ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")
    },
    "and": (in_own_type(np.logical_and), ALL_TYPES, None),
    "or": (in_own_type(np.logical_or), ALL_TYPES, None),
    "xor": (in_own_type(np.logical_xor), ALL_TYPES, None),
    "nand": (in_own_type(lambda a, b: ~np.logical_and(a, b)), ALL_TYPES, None),
    "nor": (in_own_type(lambda a, b: ~np.logical_or(a, b)), ALL_TYPES, None),
    "xnor": (in_own_type(lambda a, b: ~np.logical_xor(a, b)), ALL_TYPES, None),
    **{
        name: (getattr(np, name), (*INTEGERS, i1), None)
        for name in ("bitwise_and", "bitwise_or", "bitwise_xor")
    },
    "bitwise_left_shift": (on_integers(lambda x, y, bits: x << y % bits), INTEGERS, None),
    "bitwise_right_shift": (on_integers(lambda x, y, bits: x >> y % bits), INTEGERS, None),
}

ACTIVATIONS = {
    "relu": lambda x: np.maximum(x, 0) + 0,
    "sigmoid": special.expit,
    "swish": lambda x: x * special.expit(x),
    "gelu": lambda x: x * special.ndtr(x),
}


def differentiate(function, operands, gradient, step=1e-6):
    """The gradients of sum(function(*operands) * gradient), by central differences."""
    values = [exact(operand).copy() for operand in operands]
    results = [np.zeros(value.shape) for value in values]
    for value, result in zip(values, results, strict=True):
        for index in np.ndindex(value.shape):
            middle = value[index]
            for sign in (1, -1):
                value[index] = middle + sign * step
                result[index] += sign * np.sum(function(*values) * exact(gradient)) / (2 * step)
            value[index] = middle
    return results
