import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.int64]
_Doubles = NDArray[np.float64]
_Floats = NDArray[np.float32]

class PairSolver:
    def __init__(
        self,
        starts: NDArray[np.int32],
        routes: NDArray[np.int32],
        twins: NDArray[np.uint8],
        cells: NDArray[np.int32],
        scores: _Doubles,
        tables: _Floats,
        priors: _Floats,
        messages: _Floats,
        safe_degree: int,
    ) -> None: ...
    def sweep(
        self, begins: NDArray[np.int32], ends: NDArray[np.int32], damping: float, backward: bool, maximise: bool
    ) -> float: ...
    def beliefs(self, probabilities: _Doubles) -> None: ...

def add_terms(places: _Ints, weight_ids: _Ints, values: _Doubles, weights: _Doubles, scores: _Doubles) -> None: ...
def order_breadth_first(
    starts: _Ints,
    neighbours: _Ints,
    factors: _Ints,
    edges: _Ints,
    variable_order: _Ints,
    factor_order: _Ints,
    depths: _Ints,
    seen: NDArray[np.uint8],
) -> None: ...
def sweep(
    order: _Ints,
    factors: _Ints,
    edges: _Ints,
    tables: _Doubles,
    evidence: _Ints,
    messages: _Doubles,
    beliefs: _Doubles,
    scratch: _Doubles,
    damping: float,
    backward: bool,
    maximise: bool,
) -> float: ...
def decode(
    order: _Ints,
    factors: _Ints,
    edges: _Ints,
    tables: _Doubles,
    messages: _Doubles,
    beliefs: _Doubles,
    scratch: _Doubles,
    states: _Ints,
) -> None: ...
