"""The negative log-likelihood of a training set, and its gradient.

An attribute with weights for several labels is given a row: all L labels side by side, so that vector kernels add it
to a token's scores at once. Each weight of the other attributes is listed, wherever it is used, with the lattice cell
that it adds to. The optimiser sees neither, only the weights that exist.

Rows are a padded, aligned copy of their weights. But where every attribute has a weight for every label and there are
too many to repay the copying, the weight vector itself serves as the table of rows.
"""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecrf import _core
from ecrf.crf import _indexing, _learning
from ecrf.crf.problem import Problem, check_weight_count
from ecrf.crf.sequences import Floats, offsets_of
from ecrf.crf.threads import Team

# Compiled code returns to Python after about this many lattice cells, which lets Ctrl-C through.
_CELLS_A_CALL = 1 << 21


class Likelihood:
    """Called with a weight vector, it fills in the gradient and returns the loss.

    The sequences are cut into a shard for each thread of the team. Each shard sums into its own arrays and these are
    added in order, so timing never changes the result.
    """

    def __init__(self, problem: Problem, team: Team | None = None) -> None:
        self._problem, self._team, self._abandoned = problem, team or Team(), False
        label_count = len(problem.labels)
        width = _core.row_width(label_count)
        sizes = np.diff(problem.offsets)
        has_row = sizes >= min(max(3, width // 12), label_count)
        owners = np.flatnonzero(has_row)
        self._in_place = (
            len(owners) * label_count == problem.state_count > len(problem.ids) // 2
            and problem.size - problem.state_count >= width - label_count  # The last row's padding must exist.
        )
        self._stride = label_count if self._in_place else width
        if not self._in_place:
            owners = owners[np.argsort(-problem.counts[owners], kind="stable")]  # Busy rows share lines and pages.
        check_weight_count(len(owners) * width)
        row_of = np.full(len(sizes), -1, np.int32)
        row_of[owners] = np.arange(len(owners))

        tokens = problem.indptr, problem.ids, problem.values
        rows = _indexing.list_rows(*tokens, row_of, _total(problem.counts[owners]))
        cell_count = _total(problem.counts[~has_row] * sizes[~has_row])
        cells = _indexing.list_cells(
            problem.starts, *tokens, row_of, problem.offsets, problem.pair_labels, width, cell_count
        )
        self._batch = _learning.Batch(problem.starts, problem.label_ids, problem.sequence_weights, rows, cells)

        # Each shard is a list of runs of sequences, one for each call of compiled code.
        self._shards = [
            _cut(
                problem, first, end, int(problem.starts[end] - problem.starts[first]) * label_count // _CELLS_A_CALL + 1
            )
            for first, end in _cut(problem, 0, len(problem.starts) - 1, self._team.size)
        ]
        copied = owners[:0] if self._in_place else owners
        self._places = _places(problem, copied, width)
        self._rows, *self._row_gradients = (
            _core.new_rows(len(copied) + 1, label_count).reshape(-1) for _ in range(len(self._shards) + 1)
        )
        self._gradients = [np.empty(problem.size, np.float32) for _ in self._shards[1:]]

    def __call__(self, weights: Floats, gradient: Floats) -> float:
        problem = self._problem
        _learning.spread(weights, self._places, self._rows)
        parts = list(zip(self._shards, [gradient, *self._gradients], self._row_gradients, strict=True))
        try:
            losses, steps = zip(*self._team.run(partial(self._shard, weights), parts), strict=True)
        except BaseException:
            self._abandoned = True  # Only this thread hears Ctrl-C.
            raise
        if self._gradients:
            self._team.over_entries(partial(self._add_others, gradient), problem.state_count)
        gradient[problem.state_count :] = np.sum(steps, axis=0)[problem.has_step]
        return float(sum(losses))

    def support(self) -> Floats:
        """How often each weight is used on the true paths."""
        problem, label_count = self._problem, len(self._problem.labels)
        support, by_row = np.zeros(problem.size, np.float32), np.zeros_like(self._rows)
        self._batch.add_support(
            _core.row_width(label_count), self._stride, support, support if self._in_place else by_row
        )
        _learning.collect(support, self._places, by_row)
        weights = np.repeat(problem.sequence_weights, np.diff(problem.starts))
        weights[problem.starts[problem.starts < len(weights)]] = 0  # No step leads to a first token.
        steps = np.bincount(problem.label_ids[:-1] * label_count + problem.label_ids[1:], weights[1:], label_count**2)
        support[problem.state_count :] = steps[problem.has_step.ravel()]
        return support

    def _shard(
        self, weights: Floats, runs: list[tuple[int, int]], gradient: Floats, row_gradient: Floats
    ) -> tuple[float, NDArray[np.float64]]:
        work = self._problem.workspace(weights)
        steps = np.zeros(self._problem.has_step.shape)
        gradient.fill(0)
        row_gradient.fill(0)
        rows, row_gradient = (weights, gradient) if self._in_place else (self._rows, row_gradient)
        loss = sum(
            self._batch.add_gradient(work, first, end, weights, rows, self._stride, gradient, row_gradient, steps)
            for first, end in runs
            if not self._abandoned
        )
        _learning.collect(gradient, self._places, row_gradient)
        return loss, steps

    def _add_others(self, gradient: Floats, first: int, end: int) -> None:
        for other in self._gradients:
            gradient[first:end] += other[first:end]


def _total(counts: NDArray[Any]) -> int:
    return int(counts.sum(dtype=np.int64))


def _places(problem: Problem, owners: NDArray[np.intp], width: int) -> NDArray[np.int32]:
    """[K, 2]: the index of each weight that lies in a row, and its place in the flattened rows."""
    sizes = np.diff(problem.offsets)[owners]
    firsts = offsets_of(sizes)
    places = np.empty((firsts[-1], 2), np.int32)
    places[:, 0] = np.repeat((problem.offsets[owners] - firsts[:-1]).astype(np.int32), sizes)
    places[:, 0] += np.arange(len(places), dtype=np.int32)
    places[:, 1] = np.repeat(np.arange(len(owners), dtype=np.int32) * width, sizes)
    places[:, 1] += problem.pair_labels[places[:, 0]]
    return places


def _cut(problem: Problem, first: int, end: int, parts: int) -> list[tuple[int, int]]:
    """Cut the sequences first:end into at most so many runs, of about as many tokens each."""
    targets = np.linspace(problem.starts[first], problem.starts[end], parts + 1)[1:-1]
    cuts = np.searchsorted(problem.starts, targets).clip(first, end).tolist()
    return list(pairwise(sorted({first, *cuts, end})))
