"""Keeps the package's Python code apart from the state of the process."""

import functools
import os
import threading
import weakref
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from mps_cpu import _native

P = ParamSpec("P")
R = TypeVar("R")


def in_default_float_mode(function: Callable[P, R]) -> Callable[P, R]:
    """NumPy rounds and flushes as the calling thread's mode says, which any library may set."""

    @functools.wraps(function)
    def call(*positional: P.args, **named: P.kwargs) -> R:
        return _native.call_in_default_float_mode(lambda: function(*positional, **named))

    return call


class ForkSafeLock:
    """Free in a forked child, which lacks the thread that held it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        _LOCKS.add(self)

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()


_LOCKS: weakref.WeakSet[ForkSafeLock] = weakref.WeakSet()


def _renew_locks() -> None:
    for lock in _LOCKS:
        lock._lock = threading.Lock()


os.register_at_fork(after_in_child=_renew_locks)
