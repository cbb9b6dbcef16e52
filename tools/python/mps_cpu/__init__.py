"""Runs graphs in Apple's MPS dialect of MLIR on the CPU.

model = mps_cpu.load("Model.mpsgraphpackage")
results = model(x)
mps_cpu.assert_close(results, np.load("expected.npz"))
"""

from mps_cpu._comparison import Comparison, Comparisons, assert_close, compare
from mps_cpu._errors import ConversionWarning, Error, InvalidError, UnsupportedError
from mps_cpu._model import Model, Port, load
from mps_cpu._native import VERSION

__version__ = VERSION
__all__ = [
    "Comparison",
    "Comparisons",
    "ConversionWarning",
    "Error",
    "InvalidError",
    "Model",
    "Port",
    "UnsupportedError",
    "assert_close",
    "compare",
    "load",
]
