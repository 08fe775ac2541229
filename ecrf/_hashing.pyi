from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

def hash_strings(strings: Sequence[str]) -> NDArray[np.uint64]: ...
