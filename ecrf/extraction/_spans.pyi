import numpy as np
from numpy.typing import NDArray

from ecrf.datatypes import Span

_Ints = NDArray[np.int64]

def make_spans(
    texts: list[str],
    bounds: list[int],
    labels: list[str],
    label_ids: _Ints,
    begins: _Ints,
    ends: _Ints,
    confidences: NDArray[np.float64],
) -> list[tuple[Span, ...]]: ...
def extend_span(text: str, start: int, end: int) -> int: ...
