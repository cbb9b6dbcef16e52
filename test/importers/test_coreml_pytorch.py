"""Small PyTorch functions through coremltools' default passes, against PyTorch itself."""

import numpy as np
import pytest

from support.coreml_cases import check_package, ct, ints, normal

torch = pytest.importorskip("torch")
interpolate = torch.nn.functional.interpolate
pytestmark = pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")


class Wrapper(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, *arguments):
        return tuple(self.function(*arguments))


@pytest.fixture
def check(tmp_path):
    """Traces on the first list of inputs. An extent that differs in the others is flexible."""

    def check(function, *runs):
        def run(inputs):
            with torch.no_grad():
                results = [y.numpy() for y in function(*map(torch.tensor, inputs))]
            return [np.int32(y) if y.dtype == np.int64 else y for y in results]

        def describe(index, arrays):
            extents = zip(*(x.shape for x in arrays), strict=True)
            shape = [ct.RangeDim(1, 999, n[0]) if len(set(n)) > 1 else n[0] for n in extents]
            return ct.TensorType(f"x{index}", shape, arrays[0].dtype.type)

        path = tmp_path / "model.mlpackage"
        ct.convert(
            torch.jit.trace(Wrapper(function).eval(), [*map(torch.tensor, runs[0])]),
            inputs=[describe(*entry) for entry in enumerate(zip(*runs, strict=True))],
            outputs=[ct.TensorType(f"y{i}") for i in range(len(run(runs[0])))],
            minimum_deployment_target=ct.target.iOS18,
            compute_precision=ct.precision.FLOAT32,
            skip_model_load=True,
        ).save(str(path))
        for inputs in runs:
            check_package(path, {f"x{i}": x for i, x in enumerate(inputs)}, run(inputs))

    return check


def ramp(width):
    return np.arange(2 * width, dtype=np.float32).reshape(1, 1, 2, width)


@pytest.mark.parametrize("widths", [[7], [30], [3, 10, 21, 45]])
def test_nearest_neighbours_by_a_fraction(check, widths):
    scales = (0.35, 0.7, 1.1, 1.2, 4 / 3, 1.5, 1.7, 2.05, 2.6)
    check(
        lambda x: [interpolate(x, scale_factor=(1.5, scale)) for scale in scales],
        *([ramp(width)] for width in widths),
    )


@pytest.mark.parametrize("width", [4, 14, 46])
def test_nearest_neighbours_to_a_size(check, width):
    """coremltools turns the size into a scale that is slightly too large."""
    sizes = (3, 6, 10, 21, 26, 46, 60)
    check(lambda x: [interpolate(x, size=(3, size)) for size in sizes], [ramp(width)])


@pytest.mark.parametrize("widths", [[10], [20, 10, 30]])
def test_scaled_extent_is_not_one_short(check, widths):
    options = {"mode": "bilinear", "align_corners": True}
    check(
        lambda x: [interpolate(x, scale_factor=(1, s), **options) for s in (0.7, 0.9, 1.3)],
        *([ramp(width)] for width in widths),
    )


def test_shapes_computed_from_flexible_extents(check):
    def function(x):
        batch, length, width = x.shape
        return [
            x.view(x.size(0), -1),
            x.view(batch, length, 2, width // 2).transpose(1, 2).reshape(batch * 2, length, -1),
            x[:, -1] + x[:, length - 2],
            x[:, : length // 2],
            x[:, :1].expand(batch, length, width),
            x + torch.arange(length)[:, None],
            torch.ones(batch, length),
            x.flatten(0, 1),
            x.repeat(1, batch, 1),
            x.roll(1, 1),
        ]

    check(function, [normal(2, 5, 4)], [normal(1, 2, 4)], [normal(3, 4, 4)])


def test_causal_attention_of_flexible_batch_and_length(check):
    torch.manual_seed(0)

    class Decoder(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.words, self.places = torch.nn.Embedding(9, 8), torch.nn.Embedding(16, 8)
            self.norm, self.project = torch.nn.LayerNorm(8), torch.nn.Linear(8, 24)

        def forward(self, tokens):
            batch, length = tokens.shape
            positions = torch.arange(length)
            x = self.project(self.norm(self.words(tokens) + self.places(positions)))
            q, k, v = x.view(batch, length, 3, 2, 4).permute(2, 0, 3, 1, 4)
            scores = (q @ k.transpose(2, 3)).masked_fill(positions[:, None] < positions, -1e4)
            return [(scores.softmax(-1) @ v).transpose(1, 2).reshape(batch, length, 8)[:, -1]]

    check(Decoder(), [ints([1, 8, 3], [0, 2, 2])], [ints([4, 5, 6, 7, 1])], [ints([3])])
