import numpy as np
from numpy.typing import NDArray

from ecrf._core import Workspace

def nbest(
    work: Workspace,
    scores: NDArray[np.float32],
    starts: NDArray[np.int64],
    paths: NDArray[np.int32],
    log_probabilities: NDArray[np.float64],
) -> bool: ...
