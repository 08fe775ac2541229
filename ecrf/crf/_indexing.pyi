import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Ids = NDArray[np.int32]
_Keys = NDArray[np.uint64]
_Labels = NDArray[np.uint16]
_Offsets = NDArray[np.int64]
_Lists = tuple[_Offsets, _Ids, _Floats | None]

def number_keys(keys: _Keys) -> tuple[_Ids, _Keys, _Ids]: ...
def list_seen_pairs(
    indptr: _Offsets, ids: _Ids, label_ids: _Ids, kept: NDArray[np.uint8], label_count: int
) -> tuple[_Offsets, _Labels]: ...
def list_rows(indptr: _Offsets, ids: _Ids, values: _Floats | None, row_of: _Ids, total: int) -> _Lists: ...
def list_cells(
    starts: _Offsets,
    indptr: _Offsets,
    ids: _Ids,
    values: _Floats | None,
    row_of: _Ids,
    offsets: _Offsets,
    labels: _Labels,
    width: int,
    total: int,
) -> _Lists: ...
