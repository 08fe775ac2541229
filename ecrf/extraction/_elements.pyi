import re
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

_Test = Callable[[str], object]
_Ints = NDArray[np.int64]

class Tokeniser:
    def __init__(
        self,
        *,
        letter: _Test,
        digit: _Test,
        single: _Test,
        space: _Test,
        wordlike: _Test,
        apostrophe: _Test,
        small: _Test,
    ) -> None: ...
    def cut(self, text: str, find_link: Callable[[str, int], re.Match[str] | None] | None) -> list[str]: ...

class Numbering:
    count: int
    def add(self, keys: NDArray[np.uint64]) -> tuple[_Ints, _Ints]: ...

class SortedKeys:
    def __init__(self, keys: NDArray[np.uint32]) -> None: ...
    def find(self, wanted: NDArray[np.uint32]) -> _Ints: ...

def concatenate_pieces(cuts: Iterable[list[str]]) -> tuple[list[str], list[str], _Ints, _Ints, _Ints]: ...
def take_columns(table: _Ints, rows: _Ints) -> _Ints: ...
def count_flags(flags: _Ints, starts: _Ints) -> _Ints: ...
def flag_distances(flags: NDArray[np.uint8], starts: _Ints, ahead: bool) -> _Ints: ...
