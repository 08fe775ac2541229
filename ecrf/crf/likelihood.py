"""The negative log-likelihood of a training set, and its gradient. `_learning.Batch.add_gradient` gives the formulas.

State weights are laid out in two ways. An attribute with weights for several labels gets a row, with all L labels side
by side, which a vector kernel adds to a token's scores at once. For the other attributes, each use of a weight is
listed with the lattice cell that it adds to. The optimiser sees neither layout, only the weight vector.

Rows are normally a padded, aligned copy of their weights. If every attribute has a weight for every label, and there
are too many weights for the copy to pay, the weight vector itself is used in place as the table of rows.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecrf import _core
from ecrf.crf import _indexing, _learning
from ecrf.crf.problem import Problem, check_weight_count
from ecrf.crf.sequences import Floats, offsets_of
from ecrf.crf.threads import ThreadTeam

# Compiled code returns to Python after about this many lattice cells, which lets Ctrl-C through.
_CELLS_PER_CALL = 1 << 21


class Likelihood:
    """The loss function of a training set. Call it with a weight vector to fill in the gradient and get the loss.

    With a `centre`, the vector holds the weights' differences from that.

    The sequences are split into a shard for each thread of the team. Each shard sums into its own arrays, and these are
    added in order, so timing never changes the result.
    """

    def __init__(self, problem: Problem, team: ThreadTeam | None = None, centre: Floats | None = None) -> None:
        self._problem, self._team, self._centre, self._abandoned = problem, team or ThreadTeam(), centre, False
        label_count = len(problem.labels)
        width = _core.row_width(label_count)
        sizes = np.diff(problem.offsets)
        has_row = sizes >= min(max(3, width // 12), label_count)
        row_attributes = np.flatnonzero(has_row)
        self._in_place = (
            len(row_attributes) * label_count == problem.state_count > len(problem.ids) // 2
            and problem.size - problem.state_count >= width - label_count  # The last row's padding must exist.
        )
        self._stride = label_count if self._in_place else width
        if not self._in_place:  # Put the most used rows together, so that they share cache lines and pages.
            row_attributes = row_attributes[np.argsort(-problem.counts[row_attributes], kind="stable")]
        check_weight_count(len(row_attributes) * width)
        row_of = np.full(len(sizes), -1, np.int32)
        row_of[row_attributes] = np.arange(len(row_attributes))

        tokens = problem.indptr, problem.ids, problem.values
        rows = _indexing.list_rows(*tokens, row_of, _sum_counts(problem.counts[row_attributes]))
        cell_count = _sum_counts(problem.counts[~has_row] * sizes[~has_row])
        cells = _indexing.list_cells(
            problem.starts, *tokens, row_of, problem.offsets, problem.pair_labels, width, cell_count
        )
        self._batch = _learning.Batch(problem.starts, problem.label_ids, problem.sequence_weights, rows, cells)

        # Each shard is a list of ranges of sequences, one for each call of the compiled code.
        self._shards: list[list[tuple[int, int]]] = []
        for first, end in _split_sequences(problem, 0, len(problem.starts) - 1, self._team.size):
            lattice_cells = int(problem.starts[end] - problem.starts[first]) * label_count
            self._shards.append(_split_sequences(problem, first, end, lattice_cells // _CELLS_PER_CALL + 1))
        copied = row_attributes[:0] if self._in_place else row_attributes
        self._places = _locate_in_rows(problem, copied, width)
        self._rows, *self._row_gradients = (
            _core.new_rows(len(copied) + 1, label_count).reshape(-1) for _ in range(len(self._shards) + 1)
        )
        self._gradients = [np.empty(problem.size, np.float32) for _ in self._shards[1:]]

    def __call__(self, weights: Floats, gradient: Floats) -> float:
        problem, weights = self._problem, self._load_weights(weights)
        parts = list(zip(self._shards, [gradient, *self._gradients], self._row_gradients, strict=True))
        try:
            losses, transition_gradients = zip(
                *self._team.run(partial(self._compute_shard, weights), parts), strict=True
            )
        except BaseException:
            self._abandoned = True  # Only this thread receives Ctrl-C, so tell the others to stop.
            raise
        if self._gradients:
            self._team.map_ranges(partial(self._add_shard_gradients, gradient), problem.state_count)
        gradient[problem.state_count :] = np.sum(transition_gradients, axis=0)[problem.has_transition]
        return float(sum(losses))

    def split_gradient(self, weights: Floats, parts: int, chosen: NDArray[np.intp] | None = None) -> Iterator[Floats]:
        """Split the sequences into at most `parts` ranges, and yield the gradient of each.

        With `chosen`, it has only those entries. Without, it is valid only until the next is requested.
        """
        problem, weights = self._problem, self._load_weights(weights)
        entries = slice(None) if chosen is None else chosen
        places = self._places if chosen is None else self._places[np.isin(self._places[:, 0], chosen)]
        workspace = problem.new_workspace(weights)
        gradient, row_gradient = np.zeros_like(weights), np.zeros_like(self._rows)
        for part in _split_sequences(problem, 0, len(problem.starts) - 1, parts):
            _, transition_gradient = self._add_gradient(workspace, weights, [part], gradient, row_gradient)
            _learning.copy_from_rows(gradient, places, row_gradient)
            gradient[problem.state_count :] = transition_gradient[problem.has_transition]
            yield gradient[entries]
            gradient[entries] = 0
            _learning.copy_to_rows(gradient, places, row_gradient)

    def support(self) -> Floats:
        """Return how often each weight is used on the gold paths, counting each sequence by its weight."""
        problem, label_count = self._problem, len(self._problem.labels)
        support, by_row = np.zeros(problem.size, np.float32), np.zeros_like(self._rows)
        self._batch.add_support(
            _core.row_width(label_count), self._stride, support, support if self._in_place else by_row
        )
        _learning.copy_from_rows(support, self._places, by_row)
        weights = np.repeat(problem.sequence_weights, np.diff(problem.starts))
        weights[problem.starts[problem.starts < len(weights)]] = 0  # No transition leads to a first token.
        transition_counts = np.bincount(
            problem.label_ids[:-1] * label_count + problem.label_ids[1:], weights[1:], label_count**2
        )
        support[problem.state_count :] = transition_counts[problem.has_transition.ravel()]
        return support

    def _load_weights(self, vector: Floats) -> Floats:
        """Return the weights that a vector stands for, after copying them into the rows."""
        weights = vector if self._centre is None else self._centre + vector
        _learning.copy_to_rows(weights, self._places, self._rows)
        return weights

    def _compute_shard(
        self, weights: Floats, ranges: list[tuple[int, int]], gradient: Floats, row_gradient: Floats
    ) -> tuple[float, NDArray[np.float64]]:
        """Fill in one shard's gradient of the state weights, and return its loss and [L, L] transition gradient."""
        gradient.fill(0)
        row_gradient.fill(0)
        result = self._add_gradient(self._problem.new_workspace(weights), weights, ranges, gradient, row_gradient)
        _learning.copy_from_rows(gradient, self._places, row_gradient)
        return result

    def _add_gradient(
        self,
        workspace: _core.Workspace,
        weights: Floats,
        ranges: list[tuple[int, int]],
        gradient: Floats,
        row_gradient: Floats,
    ) -> tuple[float, NDArray[np.float64]]:
        """Add the state gradient of some ranges of sequences, and return their loss and [L, L] transition gradient."""
        transition_gradient = np.zeros(self._problem.has_transition.shape)
        rows, row_gradient = (weights, gradient) if self._in_place else (self._rows, row_gradient)
        loss = sum(
            self._batch.add_gradient(
                workspace, first, end, weights, rows, self._stride, gradient, row_gradient, transition_gradient
            )
            for first, end in ranges
            if not self._abandoned
        )
        return loss, transition_gradient

    def _add_shard_gradients(self, gradient: Floats, first: int, end: int) -> None:
        for other in self._gradients:
            gradient[first:end] += other[first:end]


def _sum_counts(counts: NDArray[Any]) -> int:
    return int(counts.sum(dtype=np.int64))


def _locate_in_rows(problem: Problem, row_attributes: NDArray[np.intp], width: int) -> NDArray[np.int32]:
    """Return a [K, 2] array with the index of each weight that lies in a row, and its place in the flattened rows."""
    sizes = np.diff(problem.offsets)[row_attributes]
    firsts = offsets_of(sizes)
    places = np.empty((firsts[-1], 2), np.int32)
    places[:, 0] = np.repeat((problem.offsets[row_attributes] - firsts[:-1]).astype(np.int32), sizes)
    places[:, 0] += np.arange(len(places), dtype=np.int32)
    places[:, 1] = np.repeat(np.arange(len(row_attributes), dtype=np.int32) * width, sizes)
    places[:, 1] += problem.pair_labels[places[:, 0]]
    return places


def _split_sequences(problem: Problem, first: int, end: int, parts: int) -> list[tuple[int, int]]:
    """Split the sequences first:end into at most `parts` ranges, with about the same number of tokens in each."""
    targets = np.linspace(problem.starts[first], problem.starts[end], parts + 1)[1:-1]
    cuts = np.searchsorted(problem.starts, targets).clip(first, end).tolist()
    return list(pairwise(sorted({first, *cuts, end})))
