"""What a source model says of its ports beyond their types."""

import json
from dataclasses import dataclass

Bounds = tuple[int, int | None]


@dataclass(frozen=True)
class Feature:
    alias: str = ""
    """The port's name in the user's model, where the graph has another."""
    kind: str = ""
    """For Core ML: an image's colours, "label", "probabilities", "number" or an array's type."""
    labels: tuple[str | int, ...] = ()
    shapes: tuple[tuple[Bounds, ...], ...] = ()
    """Those that a device takes, each with the least and the greatest extent of every axis."""

    def allows(self, shape: tuple[int, ...]) -> bool:
        return not self.shapes or any(
            len(choice) == len(shape)
            and all(
                least <= extent and (greatest is None or extent <= greatest)
                for extent, (least, greatest) in zip(shape, choice, strict=True)
            )
            for choice in self.shapes
        )


def _pair_up(numbers: list[int]) -> tuple[Bounds, ...]:
    greatest = (None if number < 0 else number for number in numbers[1::2])
    return tuple(zip(numbers[::2], greatest, strict=True))


def read_features(text: str, side: str, count: int) -> list[Feature]:
    """`text` is from mps_model_features, and `side` is "inputs" or "outputs"."""
    if not text:
        return [Feature()] * count
    return [
        Feature(port["alias"], port["kind"], (*port["labels"],), (*map(_pair_up, port["shapes"]),))
        for port in json.loads(text)[side]
    ]
