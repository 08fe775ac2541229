"""Splits a transition matrix that is mostly one value into parts that forward-backward multiplies faster.

In a scheme such as BIOES most transitions are forbidden, and all of those have the least weight. The states that end a
field may be followed by all that open one, and each of the others by only two. So the matrix is the sum of its least
entry, a dense block of some rows and columns, and a few short diagonals. `_kernels/sparse.h` multiplies by it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ecrf._core import new_rows

if TYPE_CHECKING:
    from numpy.typing import NDArray

_DIAGONAL_COST = 3  # in vectors of the block


class SparseParts(NamedTuple):
    """A matrix's least entry, and what the other entries have above it. Kernels take `step` floats at once."""

    least: float
    rows: NDArray[np.int32]  # [R]: the rows that the block has
    columns: NDArray[np.int32]  # [C]: the first of each `step` columns that it has
    block: NDArray[np.float32]  # [R, C * step]
    # [D, 2]: the row and column at which each diagonal starts. Its rows lie inside the padded matrix, but its columns
    # may overhang by less than `step`.
    corners: NDArray[np.int32]
    diagonals: NDArray[np.float32]  # [D, step]


def split_matrix(matrix: NDArray[np.float64], step: int) -> SparseParts | None:
    """Split an [L, L] matrix, or return None if that would not halve the work of multiplying by it."""
    size, least = len(matrix), matrix.min()
    width = -(-size // step) * step
    excess = np.zeros((size, width), np.float32)
    excess[:, :size] = matrix - least
    in_block = np.count_nonzero(excess, axis=1) > step // 2
    strips = excess[in_block].reshape(-1, width // step, step)
    columns = np.flatnonzero(strips.any(axis=(0, 2)))
    diagonals: dict[tuple[int, int], list[float]] = {}
    for row, column in np.argwhere((excess != 0) & ~in_block[:, None]).tolist():
        # A diagonal starts in a whole vector of the columns, unless it would then leave the rows.
        lane = row - min(max(row - column % step, 0), width - step)
        diagonals.setdefault((row - lane, column - lane), [0.0] * step)[lane] = excess[row, column]
    if 2 * (len(strips) * len(columns) + _DIAGONAL_COST * len(diagonals) + width) > size * width // step:
        return None
    block = new_rows(len(strips), len(columns) * step)  # aligned, so that no vector straddles two cache lines
    block[:] = strips[:, columns].reshape(block.shape)
    return SparseParts(
        float(least),
        np.flatnonzero(in_block).astype(np.int32),
        (columns * step).astype(np.int32),
        block,
        np.array(list(diagonals), np.int32).reshape(-1, 2),
        np.array(list(diagonals.values()), np.float32).reshape(-1, step),
    )
