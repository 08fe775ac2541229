import numpy as np
from numpy.typing import NDArray

from ecrf._core import Workspace

_Floats = NDArray[np.float32]
_Doubles = NDArray[np.float64]
_Ids = NDArray[np.int32]
_Offsets = NDArray[np.int64]
_Lists = tuple[_Offsets, _Ids, _Floats | None]

class Batch:
    def __init__(
        self, starts: _Offsets, label_ids: _Ids, sequence_weights: _Floats, rows: _Lists, cells: _Lists
    ) -> None: ...
    def add_gradient(
        self,
        work: Workspace,
        first: int,
        end: int,
        weights: _Floats,
        rows: _Floats,
        stride: int,
        gradient: _Floats,
        row_gradient: _Floats,
        transition_gradient: _Doubles,
    ) -> float: ...
    def add_support(self, width: int, stride: int, support: _Floats, row_support: _Floats) -> None: ...

class Perceptron:
    clock: int
    def __init__(self, problem: object, weights: _Floats, timed_updates: _Doubles, transition_index: _Ids) -> None: ...
    def sweep(self, work: Workspace, order: _Offsets) -> float: ...

class LbfgsState:
    x: _Floats
    gradient: _Floats
    trial: _Floats
    trial_gradient: _Floats
    pseudo_gradient: _Floats
    direction: _Floats
    history: _Floats
    def __init__(self, start: _Floats, c1: float, c2: float, units: _Floats | None, history_rows: int) -> None: ...
    def accept(self) -> None: ...
    def set_direction(self, coefficients: _Floats, first: int, end: int) -> float: ...
    def set_trial(self, length: float, first: int, end: int) -> _Doubles: ...
    def record_step(self, slot: int, rows: int, first: int, end: int) -> _Doubles: ...

def copy_to_rows(weights: _Floats, places: _Ids, rows: _Floats) -> None: ...
def copy_from_rows(weights: _Floats, places: _Ids, rows: _Floats) -> None: ...
