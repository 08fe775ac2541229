"""Shares the work of training among threads. The parts are fixed in advance, so timing never changes a result."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, Self, TypeVar

_Result = TypeVar("_Result")

# Waking a thread takes about as long as a pass over this many entries of a vector.
_MIN_ENTRIES_PER_PART = 1 << 16


class ThreadTeam:
    """The calling thread and a pool of `size` - 1 others, which start when they are first needed."""

    def __init__(self, size: int = 1) -> None:
        self.size = size
        self._pool = ThreadPoolExecutor(max(size - 1, 1))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def run(self, function: Callable[..., _Result], parts: Sequence[Sequence[Any]]) -> list[_Result]:
        """Return function(*part) for each of one or more parts, in order. The calling thread runs the first."""
        futures = [self._pool.submit(function, *part) for part in parts[1:]]
        return [function(*parts[0]), *(future.result() for future in futures)]

    def map_ranges(self, function: Callable[[int, int], _Result], size: int) -> list[_Result]:
        """Split the indices 0:size among the threads, and return function(first, end) for each range."""
        count = max(min(self.size, size // _MIN_ENTRIES_PER_PART), 1)
        return self.run(function, list(pairwise(size * part // count for part in range(count + 1))))
