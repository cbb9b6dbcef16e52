from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_R = TypeVar("_R")

VERSION: str

def call_in_default_float_mode(function: Callable[[], _R], /) -> _R: ...
def view_bits(tensor: object, /) -> tuple[NDArray[Any], int]: ...

class Model:
    def __init__(
        self,
        path: bytes,
        weights: bytes | None,
        function: bytes | None,
        cpu: bytes | None,
        threads: int,
        flags: int,
        find_dtype: Callable[[str], np.dtype[Any]],
        /,
    ) -> None: ...
    def list_ports(
        self, wants_outputs: bool, /
    ) -> list[tuple[str, np.dtype[Any], tuple[int | None, ...] | None, bool]]: ...
    def get_default(self, index: int, /) -> NDArray[Any] | None: ...
    def get_features(self) -> str: ...
    def get_warnings(self) -> str: ...
    def reset(self) -> None: ...
    def run(self, arrays: list[NDArray[Any]], /) -> dict[str, NDArray[Any]]: ...
    def try_run(
        self, positional: tuple[object, ...], named: dict[str, object], /
    ) -> dict[str, NDArray[Any]] | None: ...
