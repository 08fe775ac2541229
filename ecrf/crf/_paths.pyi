import numpy as np
from numpy.typing import NDArray

from ecrf._core import Workspace

def viterbi_with_factors(
    work: Workspace,
    scores: NDArray[np.float32],
    starts: NDArray[np.int64],
    path: NDArray[np.int32],
    factors: NDArray[np.float64],
) -> bool: ...
