from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Keys = NDArray[np.uint64]
_Offsets = NDArray[np.int64]

class NameTable:
    def keys_and_counts(self) -> tuple[_Keys, NDArray[np.int32]]: ...
    def names_of(self, keys: _Keys) -> tuple[NDArray[np.uint8], _Offsets]: ...

class FeatureBuffers:
    key_count: int
    token_count: int
    def finish(self) -> tuple[_Offsets, _Offsets, NDArray[Any], _Floats | None]: ...
