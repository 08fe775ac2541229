from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ecrf.crf._buffers import FeatureBuffers, NameTable

_Floats = NDArray[np.float32]
_Offsets = NDArray[np.int64]

class FeatureReader(FeatureBuffers):
    def __init__(self, names: NameTable | None) -> None: ...
    def add_tokens(self, tokens: Iterable[object]) -> None: ...
    def add_rows(self, indptr: _Offsets, columns: _Offsets, values: _Floats) -> None: ...
