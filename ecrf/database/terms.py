"""The terms that a database counts: each word, pair of words and whole value, under the label that it is printed with."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.database.schema import Schema
    from ecrf.results import Record


def term_keys(schema: Schema, records: Iterable[Record]) -> NDArray[np.uint64]:
    return np.empty(0, np.uint64)
