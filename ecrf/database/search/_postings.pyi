import numpy as np
from numpy.typing import NDArray

MAX_TEXTS: int
MIN_RECORD_BYTES: int
MAX_RECORD_BYTES: int

def to_records(pairs: list[tuple[int, str]]) -> tuple[memoryview, memoryview]: ...
def build_segment(data: memoryview | NDArray[np.uint8], starts: memoryview | NDArray[np.int64]) -> bytearray: ...
