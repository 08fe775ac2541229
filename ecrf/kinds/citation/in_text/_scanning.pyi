from collections.abc import Callable, Collection
from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Scanner:
    def __init__(self, classify: Callable[[int], int], counted_words: Collection[str]) -> None: ...
    def read(self, text: str) -> Lines: ...

@final
class Lines:
    @property
    def codes(self) -> NDArray[np.uint32]: ...
    def cut_tokens(self) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.int64]]: ...
    def cut_words(self) -> tuple[list[str], list[str], list[str], NDArray[np.int64]]: ...
