"""The files that the tools take, from what a Python caller has."""

import os
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from mps_cpu._arrays import Array, to_array
from mps_cpu._errors import InvalidError

PathLike = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def read_tensors(path: PathLike) -> Array | dict[str, Array]:
    """Tells .npy, .npz and .safetensors apart by content. The first has no names."""
    import safetensors.numpy

    name = os.fsdecode(path)
    try:
        with Path(name).open("rb") as file:
            if not file.peek().startswith((b"\x93NUMPY", b"PK\3\4", b"PK\5\6")):
                return safetensors.numpy.load_file(name)
            content = np.load(file)
            if isinstance(content, np.ndarray):
                return to_array(content)
            return {key: to_array(array) for key, array in content.items()}
    except (OSError, ValueError, EOFError, BadZipFile, safetensors.SafetensorError) as error:
        raise InvalidError(
            f"{name}: cannot read it as .npy, .npz or .safetensors: {error}"
        ) from None
