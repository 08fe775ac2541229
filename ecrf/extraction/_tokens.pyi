import re
from collections.abc import Callable, Iterable, Sequence
from typing import overload

import numpy as np
from numpy.typing import NDArray

_Test = Callable[[str], object]
_Match = Callable[[str, int, int], re.Match[str] | None]
_Ints = NDArray[np.int64]

class Pieces(Sequence[str]):
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def hashes(self) -> NDArray[np.uint64]: ...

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
    def cut(
        self, texts: list[str], match_link: _Match, match_opening: _Match | None
    ) -> tuple[Pieces, Pieces, _Ints, _Ints, _Ints]: ...

def concatenate_pieces(cuts: Iterable[list[str]]) -> tuple[list[str], list[str], _Ints, _Ints, _Ints]: ...
