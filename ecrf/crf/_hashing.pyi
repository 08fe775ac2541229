from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

def encode_name(name: str | bytes) -> bytes: ...
def hash_strings(strings: Iterable[str]) -> NDArray[np.uint64]: ...
