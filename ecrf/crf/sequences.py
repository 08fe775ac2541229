"""A batch of token sequences as flat arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecrf import _core
from ecrf.errors import EcrfError
from ecrf.limits import MAX_CELLS

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]
Keys = NDArray[np.uint64]
Offsets = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequence s is the tokens starts[s]:starts[s + 1], and token t has the attributes keys[indptr[t]:indptr[t + 1]].

    A key is a 64-bit hash; key 0 stands for no attribute. `values` lies beside `keys`, or is None for all ones.
    """

    starts: Offsets
    indptr: Offsets
    keys: Keys
    values: Floats | None = None

    def __post_init__(self) -> None:
        for name, dtype in ("starts", np.int64), ("indptr", np.int64), ("keys", np.uint64), ("values", np.float32):
            if (array := getattr(self, name)) is not None:
                object.__setattr__(self, name, np.asarray(array, dtype).ravel())
        check_offsets("indptr", self.indptr, len(self.keys))
        check_offsets("starts", self.starts, self.token_count)
        if self.values is not None and len(self.values) != len(self.keys):
            raise EcrfError(f"got {len(self.values)} values for {len(self.keys)} keys; give one value for each key")
        check_values(self.starts, self.indptr, self.values)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def token_count(self) -> int:
        return len(self.indptr) - 1


@dataclass(frozen=True, eq=False)
class NumberedSequences:
    """`Sequences` with its A attributes numbered in order of first use, as training needs them. Number 0 is key 0."""

    starts: Offsets
    indptr: Offsets
    ids: Ids
    values: Floats | None
    keys: Keys  # [A]
    counts: Ids  # [A] occurrences


def check_values(starts: Offsets, indptr: Offsets, values: Floats | None) -> None:
    if values is not None and not (finite := np.isfinite(values)).all():
        at = int(finite.argmin())
        token = int(np.searchsorted(indptr, at, "right")) - 1
        raise EcrfError(
            f"{place_of(token, starts)} has a feature of value {values[at]}; "
            "give finite numbers that fit in float32, and leave a missing feature out"
        )


def check_offsets(name: str, offsets: Offsets, total: int) -> int:
    """Return the largest gap between the offsets."""
    longest = _core.longest_step(offsets, total)
    if longest < 0:
        raise EcrfError(f"{name} does not rise from 0 to {total}; give one offset for each item and one for the end")
    return longest


def longest_sequence(starts: Offsets, token_count: int, cells_a_token: int) -> int:
    longest = check_offsets("starts", starts, token_count)
    if longest * cells_a_token > MAX_CELLS:
        raise EcrfError(
            f"a sequence of {longest:,} tokens needs {longest * cells_a_token:,} lattice cells, "
            f"over the limit of {MAX_CELLS:,}; split it"
        )
    return longest


def place_of(token: int, starts: Offsets) -> str:
    """A batch-wide token number in words, counted from 0 as Python indexes."""
    sequence = int(np.searchsorted(starts, token, "right")) - 1
    return f"token {token - starts[sequence]} of sequence {sequence}"


def offsets_of(lengths: ArrayLike) -> Offsets:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
