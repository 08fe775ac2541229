import numpy as np
from numpy.typing import NDArray

def combine(
    columns: NDArray[np.uint64],
    starts: NDArray[np.int64],
    seeds: NDArray[np.uint64],
    bounds: NDArray[np.int64],
    parts: NDArray[np.int64],
    keys: NDArray[np.uint64],
) -> None: ...
