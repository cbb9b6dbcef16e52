"""Runs graphs in Apple's MPS dialect of MLIR on the CPU.

model = mps_cpu.load("Model.mpsgraphpackage")
results = model(x)
mps_cpu.assert_close(results, np.load("expected.npz"))
"""

from mps_cpu import _bundled, debug  # noqa: F401
from mps_cpu._comparison import Comparison, Comparisons, assert_close, compare
from mps_cpu._errors import ConversionWarning, Error, InvalidError, ShapeWarning, UnsupportedError
from mps_cpu._features import Feature
from mps_cpu._model import Model, Port, load
from mps_cpu._native import VERSION

__version__ = VERSION
__all__ = [
    "Comparison",
    "Comparisons",
    "ConversionWarning",
    "Error",
    "Feature",
    "InvalidError",
    "Model",
    "Port",
    "ShapeWarning",
    "UnsupportedError",
    "assert_close",
    "compare",
    "debug",
    "load",
]
