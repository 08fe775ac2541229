"""A batch of token sequences as flat arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecrf import _core
from ecrf.errors import InputError, LimitError
from ecrf.limits import MAX_CELLS

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]
Keys = NDArray[np.uint64]
Offsets = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Sequences:
    """A batch of sequences, as a CSR matrix from tokens to attribute keys.

    Sequence s is the tokens starts[s]:starts[s + 1], and token t has the attributes keys[indptr[t]:indptr[t + 1]]. A
    key is a 64-bit hash, and key 0 stands for no attribute. `values` has one entry for each key, or is None for all
    ones. The constructor converts and checks the arrays.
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
            raise InputError(f"got {len(self.values)} values for {len(self.keys)} keys; give one value for each key")
        check_values(self.starts, self.indptr, self.values)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def token_count(self) -> int:
        return len(self.indptr) - 1


@dataclass(frozen=True, eq=False)
class NumberedSequences:
    """A batch like `Sequences`, whose A attributes are numbered in order of first use. Number 0 is key 0."""

    starts: Offsets
    indptr: Offsets
    ids: Ids
    values: Floats | None
    keys: Keys  # [A]
    counts: Ids  # [A] occurrences


def check_values(starts: Offsets, indptr: Offsets, values: Floats | None) -> None:
    """Raise an error that names the first token with a value that is not finite."""
    if values is not None and not (finite := np.isfinite(values)).all():
        position = int(finite.argmin())
        token = int(np.searchsorted(indptr, position, "right")) - 1
        raise InputError(
            f"{describe_token(token, starts)} has a feature of value {values[position]}; "
            "give finite numbers that fit in float32, and leave a missing feature out"
        )


def check_offsets(name: str, offsets: Offsets, total: int) -> int:
    """Check that the offsets rise from 0 to `total`, and return the largest gap between them."""
    longest = _core.largest_gap(offsets, total)
    if longest < 0:
        raise InputError(f"{name} does not rise from 0 to {total}; give one offset for each item and one for the end")
    return longest


def check_sequence_lengths(starts: Offsets, token_count: int, cells_per_token: int) -> int:
    """Check that every sequence's lattice is within the size limit, and return the length of the longest."""
    longest = check_offsets("starts", starts, token_count)
    if longest * cells_per_token > MAX_CELLS:
        raise LimitError(
            f"a sequence of {longest:,} tokens needs {longest * cells_per_token:,} lattice cells, "
            f"over the limit of {MAX_CELLS:,}; split it"
        )
    return longest


def describe_token(token: int, starts: Offsets) -> str:
    """Return "token t of sequence s" for a token's number in the batch. Both count from 0."""
    sequence = int(np.searchsorted(starts, token, "right")) - 1
    return f"token {token - starts[sequence]} of sequence {sequence}"


def offsets_of(lengths: ArrayLike) -> Offsets:
    """Return the offsets at which items of these lengths start, followed by their total."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
