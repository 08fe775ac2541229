from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

def hash_words(
    texts: list[str], split: Callable[[str], list[str]], prefix: int = 0
) -> tuple[NDArray[np.uint64], NDArray[np.uint64], NDArray[np.int64]]: ...
