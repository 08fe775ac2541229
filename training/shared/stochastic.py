"""Fits a chain with BIOES states by stochastic gradient descent, hiding other features at each sight of a sequence.

A CRF that always sees every feature fits its training set with the strongest ones and leaves the rest undertrained,
which costs accuracy on unfamiliar text. L-BFGS needs a fixed objective, so it cannot hide features afresh as this does.

The loss is the softmax margin (Gimpel and Smith, 2010): the negative log-likelihood after a cost has been added to the
score of every wrong state. Steps follow AdaGrad, with one learning rate for each attribute.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ecrf import _core
from ecrf.crf import Chain, _indexing, _learning
from ecrf.crf.sequences import Floats, Ids, Keys, Offsets, offsets_of
from ecrf.extraction.training import TrainingSet

Mask = NDArray[np.bool_]
# Given the lengths of some sequences, draws which windows each of their N tokens shows, as [N, windows].
Visibility = Callable[[Offsets, np.random.Generator], Mask]

_ILL_FORMED = -12.0  # the fixed weight of a transition that BIOES does not allow
_TRANSITION_RATE = 3  # as a multiple of the attributes' rate


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """The hyperparameters of stochastic training."""

    epochs: int = 8
    batch_size: int = 128  # in sequences
    rate: float = 0.3  # it falls towards 0 over the second half of training
    dropout: float = 0.3  # the share of features that are hidden at random
    cost: float = 3.0  # of a wrong label; a wrong state of the right label costs half
    min_count: float = 3.0  # attributes that are seen less often in an epoch are left out
    max_weights: int = 450_000  # halfway through, all but so many weights are fixed at 0
    sharpness: float = 0.55  # the final factor on every weight; the cost would otherwise leave the model too sure


def fit_stochastically(
    parts: Iterable[TrainingSet], frequencies: Sequence[float], visibility: Visibility, schedule: Schedule
) -> Chain:
    """Train on the parts' sequences. `frequencies` says how often each is drawn in an epoch, on average."""
    trainer = _Trainer(parts, np.array(frequencies), schedule)
    random = np.random.default_rng(0)
    for epoch in range(schedule.epochs):
        if epoch == (schedule.epochs + 1) // 2:
            trainer.prune()
        draws = (frequencies + random.random(len(frequencies))).astype(int) * (trainer.lengths > 0)
        order = random.permutation(np.repeat(np.arange(len(draws)), draws))
        for first in range(0, len(order), schedule.batch_size):
            sequences = order[first : first + schedule.batch_size]
            shown = visibility(trainer.lengths[sequences], random)
            shown &= random.integers(0, 256, shown.shape, np.uint8) >= 256 * schedule.dropout
            remaining = 1 - (epoch + first / len(order)) / schedule.epochs
            trainer.take_step(sequences, shown, schedule.rate * min(max(2 * remaining, 0.05), 1))
    return trainer.build_chain()


class _Trainer:
    """N tokens with A attributes and L states, and the weights so far. Attribute 0 stands for none."""

    def __init__(self, parts: Iterable[TrainingSet], frequencies: NDArray[np.float64], schedule: Schedule) -> None:
        self._schedule = schedule
        self.lengths, all_states, ids, keys = _join_parts(parts)
        self._starts = offsets_of(self.lengths)
        states, gold = np.unique(all_states, return_inverse=True)
        self._states, self._gold = states.tolist(), gold.astype(np.int32)

        token_frequencies = np.repeat(np.minimum(frequencies, 1), self.lengths)
        counts = np.zeros(len(keys))
        for column in ids.T:
            counts += np.bincount(column, token_frequencies, len(keys))
        kept = counts > schedule.min_count - 1e-6
        kept[0] = True
        self._ids = ((np.cumsum(kept) - 1) * kept).astype(np.int32)[ids]  # [N, windows]
        self._keys, self._counts = keys[kept], counts[kept]  # [A]

        width = _core.row_width(len(states))
        self._weights = np.zeros((len(self._keys), width), np.float32)
        self._is_free: Mask | None = None  # [A, width], once the weights have been pruned
        self._is_allowed, same_label = _relate_states(self._states)
        self._transitions = np.where(self._is_allowed, 0, _ILL_FORMED).astype(np.float32)
        self._costs = np.zeros((len(states), width), np.float32)  # [gold state, state]
        self._costs[:, : len(states)] = schedule.cost * (1 - (same_label + np.eye(len(states))) / 2)
        # AdaGrad's sums of squared gradients.
        self._squares = np.ones(len(self._keys), np.float32)
        self._transition_squares = np.ones(self._transitions.shape)

    def take_step(self, sequences: NDArray[np.int64], shown: Mask, rate: float) -> None:
        """Update the weights by the gradient of these sequences, of which only the `shown` features count."""
        lengths = self.lengths[sequences]
        starts = offsets_of(lengths)
        tokens = np.repeat(self._starts[sequences] - starts[:-1], lengths) + np.arange(starts[-1])
        local_ids, used, _ = _indexing.number_keys((self._ids[tokens] * shown).ravel().astype(np.uint64))
        gradient, transition_gradient = self._compute_gradient(
            starts, self._gold[tokens], local_ids.reshape(shown.shape), self._weights[used]
        )
        if self._is_free is not None:
            gradient *= self._is_free[used]
        squares = np.einsum("ij,ij->i", gradient, gradient)
        self._squares[used] += squares
        moves = squares > 1e-4  # Most attributes of a sequence that is already right need no step.
        self._weights[used[moves]] -= gradient[moves] * (rate / np.sqrt(self._squares[used[moves]]))[:, None]
        self._transition_squares += transition_gradient**2
        step = _TRANSITION_RATE * rate * transition_gradient / np.sqrt(self._transition_squares)
        self._transitions -= (step * self._is_allowed).astype(np.float32)

    def _compute_gradient(
        self, starts: Offsets, gold: Ids, ids: Ids, weights: Floats
    ) -> tuple[Floats, NDArray[np.float64]]:
        """Return the gradients of `weights` [U, width] and of the transitions. `ids` [tokens, windows] are below U."""
        count, state_count = len(weights), len(self._states)
        rows, gradient = (_core.new_rows(count + state_count + 1, state_count) for _ in range(2))
        # The costs enter as one more attribute of each token, whose row depends on the gold state.
        rows[:count], rows[count:-1] = weights, self._costs
        ids = np.column_stack([ids, count + gold])
        row_lists = offsets_of((ids > 0).sum(axis=1)), np.append(ids[ids > 0], np.int32(0)), None
        no_cells = np.zeros(len(starts), np.int64), np.zeros((0, 2), np.int32), None
        batch = _learning.Batch(starts, gold, np.ones(len(starts) - 1, np.float32), row_lists, no_cells)
        workspace = _core.Workspace(_core.Transitions(self._transitions), int(np.diff(starts).max()))
        transition_gradient, unused = np.zeros(self._transitions.shape), np.zeros(1, np.float32)
        batch.add_gradient(
            workspace, 0, len(starts) - 1, unused, rows.reshape(-1), rows.shape[1], unused, gradient.reshape(-1),
            transition_gradient,
        )  # fmt: skip
        return gradient[:count], transition_gradient

    def prune(self) -> None:
        """Fix at 0 all but the weights that matter most: the large ones, and those of frequent attributes."""
        saliency = np.abs(self._weights) * (np.minimum(self._counts, 1000) ** 0.25).astype(np.float32)[:, None]
        candidates = np.sort(saliency[saliency > 0.02])
        self._is_free = saliency >= candidates[-self._schedule.max_weights :][0]
        self._weights *= self._is_free
        self._ids *= self._is_free.any(axis=1)[self._ids]

    def build_chain(self) -> Chain:
        """Return the model. It will see every feature, so the weights shrink by the share that was hidden."""
        attributes, states = np.nonzero(self._weights)
        sharpness = self._schedule.sharpness
        weights = self._weights[attributes, states] * sharpness * (1 - self._schedule.dropout)
        transitions = np.where(self._is_allowed, self._transitions * sharpness, _ILL_FORMED).astype(np.float32)
        return Chain.from_weights(self._states, self._keys[attributes], states, weights, transitions)


def _join_parts(parts: Iterable[TrainingSet]) -> tuple[Offsets, list[str], Ids, Keys]:
    """Return the sequences' lengths, the tokens' states and attribute numbers [N, windows], and each number's key.

    The parts are numbered one by one, since all their keys together would take several gigabytes.
    """
    lengths, states, numbered = [], [], []
    for part in parts:
        lengths.append(np.diff(part.sequences.starts))
        states += part.states
        numbered.append(_indexing.number_keys(part.sequences.keys))
    keys = np.unique(np.concatenate([own_keys for _, own_keys, _ in numbered]))
    ids = np.concatenate([np.searchsorted(keys, own_keys).astype(np.int32)[ids] for ids, own_keys, _ in numbered])
    return np.concatenate(lengths), states, ids.reshape(len(states), -1), keys


def _relate_states(states: Sequence[str]) -> tuple[Mask, Mask]:
    """Return two arrays [L, L]: whether one state may follow another, and whether the two have the same label."""
    labels = np.array([state[2:] for state in states])
    same_label = labels[:, None] == labels
    opens, closes = (np.array([state[0] in parts for state in states]) for parts in ("BSO", "ESO"))
    return np.where(closes[:, None], opens, same_label & ~opens), same_label
