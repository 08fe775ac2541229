import numpy as np
from numpy.typing import NDArray

from ecrf.database.search.segments import Segment

def mix(keys: NDArray[np.uint64]) -> NDArray[np.uint64]: ...
def look_up(segments: list[Segment], hashes: NDArray[np.uint64]) -> NDArray[np.uint32]: ...
