import numpy as np

from support.arrays import c32, c64, exact, f16, f32, sample
from support.graph import covers, variants


def options(inverse, scaling):
    return {"inverse": inverse, "scaling_mode": f"#mps.fft_scaling_mode<{scaling}>"}


def norm(inverse, scaling):
    """NumPy names the direction that is scaled."""
    return (
        "ortho"
        if scaling == "UNITARY"
        else "backward"
        if inverse == (scaling == "SIZE")
        else "forward"
    )


def check(graph, op, x, axes, want, dtype, **attributes):
    atol = 3e-7 * np.abs(want).max(initial=0)
    graph.check(op, [x, axes], want, dtype=dtype, atol=atol, **attributes)


@covers("fast_fourier_transform")
def test_complex_transform(graph):
    for shape, axes in (
        ((1,), [0]),
        ((2, 64), [-1]),
        ((3, 7, 12), [1]),
        ((5, 2, 6, 1, 3), [4, 0, 2]),
        ((997,), [0]),
    ):
        for inverse, scaling, dtype in (
            (False, "NONE", f32),
            (True, "NONE", c64),
            (True, "SIZE", c64),
            (False, "UNITARY", c64),
        ):
            x = sample(shape, dtype)
            want = (np.fft.ifftn if inverse else np.fft.fftn)(
                exact(x), axes=axes, norm=norm(inverse, scaling)
            )
            check(graph, "fast_fourier_transform", x, axes, want, c64, **options(inverse, scaling))
    check(graph, "fast_fourier_transform", sample((0, 3), c64), [1], np.zeros((0, 3)), c64)
    graph.run()


@covers("real_to_hermitean_fft", "hermitean_to_real_fft")
def test_real_transforms(graph):
    for shape, axes in (((2,), [0]), ((3, 16), [1]), ((5, 4, 7), [2, 0]), ((6, 9), [0, 1])):
        x, lengths = sample(shape), [shape[axis] for axis in axes]
        half = np.fft.rfftn(exact(x), axes=axes)
        check(graph, "real_to_hermitean_fft", x, axes, half, c64)
        z = sample(half.shape, c64)
        want = np.fft.irfftn(exact(z), lengths, axes)
        check(
            graph,
            "hermitean_to_real_fft",
            z,
            axes,
            want,
            f32,
            round_to_odd=lengths[-1] % 2 == 1,
            **options(True, "SIZE"),
        )
    graph.run()


@covers("real_to_hermitean_fft")
@variants("static", "wide")
def test_half_precision_rounds_once(graph):
    x = sample((3, 10), f16)
    z = graph.apply("real_to_hermitean_fft", [x, [0, 1]], (3, 6), dtype=c32)
    graph.check("real_part", [z], np.fft.rfft2(exact(x)).real, dtype=f16, atol=1e-5)
    graph.run()


@variants("static")
def test_a_long_prime_length(graph):
    """The defining sum would take 10^12 steps, so this is for the compiler alone."""
    graph.engines = graph.engines[:1]
    x = sample((1000003,), c64)
    check(graph, "fast_fourier_transform", x, [0], np.fft.fft(exact(x)), c64)
    graph.run()
