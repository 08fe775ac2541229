import re
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

_Test = Callable[[str], object]
_Ints = NDArray[np.int64]

class Cutter:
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
    def cut(self, text: str, link: Callable[[str, int], re.Match[str] | None] | None) -> list[str]: ...

def lay_out(cuts: Iterable[list[str]]) -> tuple[list[str], list[str], _Ints, _Ints, _Ints]: ...
def number_strings(strings: list[str], numbers: dict[str, int]) -> tuple[_Ints, list[str]]: ...
def columns_of(table: _Ints, rows: _Ints) -> _Ints: ...
def find_keys(keys: NDArray[np.uint32], wanted: NDArray[np.uint32]) -> _Ints: ...
