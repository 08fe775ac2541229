"""Work shared among threads in fixed parts, so that timing never changes a result."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, Self, TypeVar

_Result = TypeVar("_Result")

# Waking a thread takes about as long as a pass over this many entries of a vector.
_ENTRIES_A_PART = 1 << 16


class Team:
    """The calling thread and `size` - 1 others, which start when they are first needed."""

    def __init__(self, size: int = 1) -> None:
        self.size = size
        self._pool = ThreadPoolExecutor(max(size - 1, 1))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def run(self, function: Callable[..., _Result], parts: Sequence[Sequence[Any]]) -> list[_Result]:
        """function(*part) for each of one or more parts, in order."""
        others = [self._pool.submit(function, *part) for part in parts[1:]]
        return [function(*parts[0]), *(other.result() for other in others)]

    def over_entries(self, function: Callable[[int, int], _Result], size: int) -> list[_Result]:
        """function(first, end) for each part of a vector."""
        count = max(min(self.size, size // _ENTRIES_A_PART), 1)
        return self.run(function, list(pairwise(size * part // count for part in range(count + 1))))
