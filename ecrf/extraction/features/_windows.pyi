from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecrf.crf._weights import WeightTable

class Parts:
    def __init__(self, parts: list[tuple[NDArray[Any], int]], starts: NDArray[np.int64]) -> None: ...

class Windows:
    def __init__(self, seeds: NDArray[np.uint64], parts: list[list[int]]) -> None: ...
    def keys(self, given: Parts) -> NDArray[np.uint64]: ...

class Scorer:
    @property
    def used(self) -> int: ...
    def __init__(
        self,
        seeds: NDArray[np.uint64],
        parts: list[list[int]],
        sizes: list[int],
        table: WeightTable,
        labels: int,
        kept: int,
    ) -> None: ...
    def scores(self, given: Parts) -> NDArray[np.float32]: ...
