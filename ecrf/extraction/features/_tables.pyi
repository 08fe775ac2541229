from typing import Any

import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.int64]

class Numbering:
    count: int
    def add(self, keys: NDArray[np.uint64]) -> tuple[_Ints, _Ints]: ...

class SortedKeys:
    def __init__(self, keys: NDArray[np.uint32]) -> None: ...
    def find(self, hashes: NDArray[np.integer[Any]]) -> _Ints: ...

def take_clipped(table: NDArray[Any], indices: NDArray[Any]) -> NDArray[Any]: ...
def take_columns(table: _Ints, rows: _Ints) -> _Ints: ...
