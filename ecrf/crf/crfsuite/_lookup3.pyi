import numpy as np
from numpy.typing import NDArray

def hash_names(names: list[bytes]) -> NDArray[np.uint32]: ...
