import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Keys = NDArray[np.uint64]
_Shorts = NDArray[np.uint16]

class WeightTable:
    keys_are_distinct: bool
    def __init__(self, keys: _Keys, counts: _Shorts, labels: _Shorts, weights: _Floats, label_count: int) -> None: ...
    def fill_scores(self, indptr: NDArray[np.int64], keys: _Keys, values: _Floats | None, scores: _Floats) -> None: ...
