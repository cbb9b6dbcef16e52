"""What JAX writes for its ops and their gradients, against JAX."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

import jax_networks
import mps_cpu
from support.jax_cases import assert_like_jax, check_function, export_with_shapes, normal

INTEGERS = np.array([0, 1, -1, 7, -128, 2**31 - 1, -(2**31), 33], np.int32)
ODDITIES = np.array([0, -0.0, 0.4, -0.5, 2.5, -8, np.inf, -np.inf, np.nan], np.float32)
PLACES = np.array([3, 0, -2, 9, 3], np.int32)


def with_gradient(function):
    def both(*arguments):
        result, pull = jax.vjp(function, *arguments)
        return result, pull(
            jnp.cos(jnp.arange(result.size, dtype=result.dtype)).reshape(result.shape)
        )

    return both


def test_elementwise_edges():
    def function(x, n):
        shifts = (lax.shift_left, lax.shift_right_logical, lax.shift_right_arithmetic)
        pairs = [op(n[:, None], n[None]) for op in (*shifts, lax.div, lax.rem)]
        floats = [op(x) for op in (lax.sign, lax.cbrt, lax.round, lax.expm1, lax.is_finite)]
        floats += [lax.max(x[:, None], x[None]), lax.reduce_precision(x * 1.001, 3, 4)]
        floats += [lax.bitcast_convert_type(lax.nextafter(x[2:8], x[:6]), np.int32)]
        return pairs, floats, lax.clz(n), lax.bitcast_convert_type(n, np.uint8)

    check_function(function, ODDITIES, INTEGERS)


@pytest.mark.parametrize("op", [lax.erfc, lax.erf_inv, lax.lgamma, lax.digamma, lax.bessel_i1e])
def test_special_functions_in_f64(op):
    import scipy.special

    witness = {lax.erfc: "erfc", lax.erf_inv: "erfinv", lax.lgamma: "gammaln", lax.digamma: "psi"}
    x = np.linspace(-1, 1, 203)[1:-1] * (1 if op is lax.erf_inv else 25.3) + 1e-4
    with jax.enable_x64():
        [got] = mps_cpu.load(jax.jit(op).lower(x).as_text())(x).values()
    np.testing.assert_allclose(got, getattr(scipy.special, witness.get(op, "i1e"))(x), rtol=1e-11)


@pytest.mark.parametrize(
    "equation", ["ij,jk", "ji,jk", "ij,kj", "bij,bjk->bik", "ibj,kjb->kbi", "abc,cbd", "i,j", "i,i"]
)
def test_dot(equation):
    sizes = dict(zip("abcdijk", (2, 3, 4, 5, 6, 7, 8), strict=True))
    operands = [normal(*map(sizes.get, side)) for side in equation.split("->")[0].split(",")]
    check_function(with_gradient(lambda a, b: jnp.einsum(equation, a, b)), *operands)


def test_dot_of_other_types():
    def function(a, b, z):
        wide = lax.dot(a.astype(jnp.bfloat16), b.astype(jnp.bfloat16), preferred_element_type="f4")
        whole = lax.dot(*((x * 50).astype(np.int8) for x in (a, b)), preferred_element_type="i4")
        return wide, whole, z @ z.T

    check_function(function, normal(3, 40), normal(40, 5), normal(3, 8).view(np.complex64))


@pytest.mark.parametrize(
    ("filters", "options"),
    [
        ((3, 2, 4, 6), {"window_strides": (2, 3), "padding": "SAME"}),
        ((2, 3, 2, 6), {"feature_group_count": 2, "rhs_dilation": (2, 1)}),
        ((3, 3, 1, 8), {"feature_group_count": 4, "window_strides": (2, 2)}),
        ((3, 3, 4, 6), {"batch_group_count": 2}),
        ((3, 3, 2, 6), {"lhs_dilation": (2, 3), "feature_group_count": 2}),
        ((2, 2, 4, 3), {"lhs_dilation": (2, 1), "padding": ((4, -1), (-2, 3))}),
    ],
)
def test_convolution(filters, options):
    usual = {"window_strides": (1, 1), "padding": ((1, 0), (0, 2))}
    usual["dimension_numbers"] = ("NHWC", "HWIO", "NCHW")
    function = with_gradient(lambda x, w: lax.conv_general_dilated(x, w, **usual | options))
    check_function(function, normal(4, 7, 9, 4), normal(*filters))


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x[PLACES],
        lambda x: x[:, PLACES, 1:3],
        lambda x: x[PLACES[:, None], :, PLACES[None]],
        lambda x: jnp.take_along_axis(x, PLACES[:4, None, None] % 5, 1),
        lambda x: jax.vmap(lambda row, i: lax.dynamic_slice(row, (i, i), (2, 3)))(x, PLACES[:4]),
        lambda x: x.at[PLACES].add(2 * x[0]),
        lambda x: x.at[:, PLACES[:3], 2].set(x[:, :3, 0]),
        lambda x: x.at[PLACES, PLACES].max(x[0]),
        lambda x: lax.dynamic_update_slice(x, x[:2, :2, :2] * 3, (3, -1, 2)),
        lambda x: lax.pad(x, np.float32(2), [(1, -1, 0), (-1, 2, 2), (0, 0, 1)]),
        lambda x: jnp.sort(x, 1)[:, ::-2],
        lambda x: lax.top_k(x, 3)[0],
        lambda x: jnp.cumsum(x, 1) + lax.cumprod(x, 2, reverse=True),
        lambda x: lax.cummax(x.reshape(3, 40), 1),
        lambda x: lax.reduce_window(x, -np.inf, lax.max, (2, 3, 3), (1, 2, 2), "SAME"),
        lambda x: lax.reduce_window(x, -np.inf, lax.max, (1, 2, 3), (1, 2, 3), "VALID"),
        lambda x: lax.reduce_window(x, 0.0, lax.add, (1, 2, 3), (1, 2, 1), "SAME", (1, 2, 1)),
        lambda x: lax.reduce_window(x, 0.0, lax.add, (3, 3, 3), (2, 1, 2), "SAME"),
        lambda x: jnp.abs(jnp.fft.rfft2(x)) + jnp.fft.irfft(x[..., :3] * 1j, 5)[..., :4],
        lambda x: lax.scan(lambda h, row: (jnp.tanh(h + row), h * row), x[0], x)[1],
        lambda x: lax.switch((x[0, 0, 0] * 9).astype(int) % 3, [jnp.sin, jnp.cos, jnp.exp], x),
    ],
)
def test_function_and_its_gradient(function):
    check_function(with_gradient(function), normal(4, 5, 6))


def test_bodies_of_any_kind():
    def function(x, keys):
        unusual = lax.reduce(keys, np.int32(0), lax.bitwise_xor, (0, 1))
        applied = x.at[PLACES[:2]].apply(jnp.sin), x[0].at[np.array([1, 1, 2])].apply(jnp.cos)
        ordered = lax.sort((keys % 3, -keys // 4, x), 1, num_keys=2), jnp.argsort(ODDITIES)
        return unusual, applied, ordered, x.argmax(1), x.argmin(), ODDITIES.argmax() + keys.prod(0)

    check_function(function, normal(5, 7), (normal(5, 7) * 9).astype(np.int32))


def test_a_constant_mask():
    mask = normal(13, 21) > 0
    check_function(lambda x: jnp.where(mask, x, 0), normal(13, 21))


def test_a_loop_that_its_data_ends():
    def collatz(n):
        def step(state):
            return jnp.where(state[0] % 2 == 0, state[0] // 2, 3 * state[0] + 1), state[1] + 1

        return lax.while_loop(lambda state: state[0] != 1, step, (n, 0))

    check_function(collatz, np.array(27, np.int32))


@pytest.mark.parametrize("algorithm", list(lax.RandomAlgorithm))
def test_random_bits_are_those_of_xla(algorithm):
    def function(state):
        forms = [((), "u4"), ((3, 4), "u4"), ((3, 7, 5), "u1"), ((5,), "u8"), ((2, 3), "u2")]
        return [lax.rng_bit_generator(state, *form, algorithm) for form in forms]

    with jax.enable_x64():
        check_function(function, np.array([7, 2**32 - 1, 2**32 - 2, 99], np.uint32))


def test_jax_random():
    def function(seed):
        first, second = jax.random.split(jax.random.key(seed))
        return jax.random.normal(first, (50,)), jax.random.permutation(second, 20)

    check_function(function, np.array(5, np.int32))


@pytest.mark.parametrize("name", jax_networks.NAMES)
def test_network_with_a_symbolic_batch(name):
    exported, make_arguments = jax_networks.load(name)
    model = mps_cpu.load(exported)
    for size in (2, 3, 1):
        arguments = make_arguments(size)
        assert_like_jax(model(*jax.tree.leaves(arguments)), exported.call(*arguments), 1e-4)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: jnp.concatenate([x[1:], x[:1] * x.shape[0]]).reshape(-1)[::2],
        lambda x: jnp.cumsum(x, 0) + jnp.arange(x.shape[0])[:, None],
        lambda x: (x.argmax(0), jnp.sort(x, 0), jnp.pad(x, ((x.shape[0], 1), (0, 0)))),
        lambda x: lax.scan(lambda h, row: (h + row, h), x[0], x),
    ],
)
def test_symbolic_shapes(function):
    model = mps_cpu.load(export_with_shapes(function, (normal(2, 4),), "n, 4"))
    for size in (3, 20, 1):
        assert_like_jax(model(normal(size, 4)), jax.jit(function)(normal(size, 4)))


def test_shapes_that_jax_refuses_are_refused():
    model = mps_cpu.load(export_with_shapes(lax.add, (normal(2), normal(2)), ("n", "n")))
    for _ in range(2):
        with pytest.raises(mps_cpu.InvalidError, match="polymorphic shapes specification"):
            model(normal(3), normal(1))
        assert_like_jax(model(normal(3), normal(3)), 2 * normal(3))
