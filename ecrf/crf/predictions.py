"""What `predict` returns: a list or an array of label lists, which `cross_val_predict` can join across its folds.

That function calls `numpy.concatenate`, which refuses plain lists whose items differ in length. It also refuses plain
arrays if one of them, having sequences of only one length, has two dimensions.
"""

from typing import Any

import numpy as np


def _call_numpy(predictions: object, func: Any, types: object, args: Any, kwargs: Any) -> Any:
    """Call a NumPy function as usual, but join predictions of unequal lengths into a one-dimensional array of lists."""
    parts = args[0] if func is np.concatenate and len(args) == 1 and not kwargs else ()
    if all(isinstance(part, PredictionList | PredictionArray) for part in parts):
        rows = [row for part in parts for row in part.tolist()]
        if all(isinstance(row, list) for row in rows) and len(set(map(len, rows))) > 1:
            return np.array(rows, object)
    return func.__wrapped__(*args, **kwargs)


class PredictionList(list[list[str]]):
    __slots__ = ()
    __array_function__ = _call_numpy

    def tolist(self) -> list[list[str]]:
        return list(self)


class PredictionArray(np.ndarray):
    __array_function__ = _call_numpy

    def __array_wrap__(self, array: Any, context: object = None, return_scalar: bool = False) -> Any:
        """Make the results of comparisons and sums plain arrays and numbers."""
        return np.asarray(array) if array.ndim else array[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))
