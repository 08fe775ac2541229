from collections.abc import Mapping
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

@final
class WeightRows:
    def __init__(
        self, keys: NDArray[np.uint64], labels: NDArray[np.int64], weights: NDArray[np.float32], label_count: int
    ) -> None: ...

@final
class Templates:
    def __init__(self, seeds: NDArray[np.uint64], templates: list[list[tuple[str, int]]]) -> None: ...
    def hash(self, columns: Mapping[str, NDArray[Any]]) -> NDArray[np.uint64]: ...
    def score(self, columns: Mapping[str, NDArray[Any]], weights: WeightRows) -> NDArray[np.float32]: ...

def sum_nearby(values: NDArray[Any], radius: int) -> NDArray[np.int64]: ...
def bucket(values: NDArray[Any], *edges: float) -> NDArray[np.int64]: ...
