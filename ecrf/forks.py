"""Caches that survive a fork.

A process that is forked while another thread holds a lock inherits it locked, with no thread left to release it.
"""

from __future__ import annotations

import os
import sys
import threading
from typing import TYPE_CHECKING
from weakref import WeakSet

__all__ = ["LockedCache", "cached_property"]


class LockedCache:
    """A cache that a lock guards. If another thread was changing it at a fork, the child's copy starts empty."""

    def __init__(self) -> None:
        self._renew()
        _caches.add(self)

    def _renew(self) -> None:
        self._lock = threading.Lock()
        self._empty()

    def _empty(self) -> None:
        raise NotImplementedError


def _renew_locked() -> None:
    for cache in _caches:
        if cache._lock.locked():
            cache._renew()


_caches: WeakSet[LockedCache] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locked)

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property
else:

    class cached_property:
        """`functools.cached_property` without the lock that Python 3.11 shares between all instances."""

        def __init__(self, compute):
            self._compute = compute

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))
