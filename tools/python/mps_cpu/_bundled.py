"""Loads the wheel's own oneDNN, before anything else can.

PyTorch makes its OpenMP global, and a library that is loaded later would call that one in place of
its own. RTLD_DEEPBIND puts a library's own dependencies first.
"""

import ctypes
import os
from pathlib import Path

_ONEDNN = Path(__file__).with_name("lib") / "libdnnl.so.2"

if _ONEDNN.exists():
    # These must go on seeing the process's allocator and `environ`, so they are loaded as usual.
    ctypes.CDLL("libstdc++.so.6")
    ctypes.CDLL(str(_ONEDNN.with_name("libomp.so.5")))
    ctypes.CDLL(str(_ONEDNN), os.RTLD_DEEPBIND)
