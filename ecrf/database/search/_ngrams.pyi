from collections.abc import Sequence
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

_Bytes = NDArray[np.uint8]

class _Paged(Protocol):
    @property
    def memory(self) -> _Bytes | bytearray: ...
    @property
    def loaded(self) -> _Bytes | bytes: ...
    # One that lacks pages also needs `load(page)`, and one that may be damaged needs `make_damage_error()`.

_Segment = TypeVar("_Segment", bound=_Paged)

PAGE_BYTES: int
SIGNATURE_BITS: int
STRUCK_ID: int

def search(
    segments: list[_Segment],
    texts: Sequence[str],
    limit: int,
    sieves: list[tuple[int, tuple[float, ...]]] | None = None,
) -> list[list[tuple[int, float]]]: ...
