"""A training set with its weights numbered, which is the input of every trainer."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ecrf import _core
from ecrf.crf import _indexing
from ecrf.crf.chain import Chain
from ecrf.crf.sequences import (
    Floats,
    Ids,
    Keys,
    NumberedSequences,
    Offsets,
    Sequences,
    check_sequence_lengths,
    offsets_of,
)
from ecrf.errors import LimitError
from ecrf.limits import MAX_CELLS

_KEYS_PER_LOOKUP = 1 << 15


@dataclass(frozen=True, eq=False)
class Problem:
    """A training set of N tokens in S sequences, over A attributes and L labels, and the layout of its weights.

    The weight vector holds the state weights, attribute by attribute, and then the transitions. Attributes are numbered
    in order of first use, so a pass over the data reads the weights of the many rare ones sequentially.
    """

    labels: tuple[str, ...]
    starts: Offsets  # [S + 1]
    indptr: Offsets  # [N + 1]
    ids: Ids  # [nnz] attribute numbers; 0 is "no attribute" and has no weights
    values: Floats | None  # [nnz]
    label_ids: Ids  # [N]
    sequence_weights: Floats  # [S]
    longest: int  # tokens in the longest sequence
    keys: Keys  # [A]
    counts: Ids  # [A] occurrences
    offsets: Offsets  # [A + 1] attribute a has the weights offsets[a]:offsets[a + 1]
    pair_labels: NDArray[np.uint16]  # the label of each state weight
    has_transition: NDArray[np.bool_]  # [L, L] the transitions that have a weight

    @property
    def state_count(self) -> int:
        """The number of state weights."""
        return len(self.pair_labels)

    @property
    def size(self) -> int:
        """The length of the weight vector."""
        return self.state_count + int(self.has_transition.sum())

    def transitions(self, weights: Floats) -> Floats:
        """Return the [L, L] transition matrix of a weight vector, with 0 for transitions that have no weight."""
        matrix = np.zeros(self.has_transition.shape, np.float32)
        matrix[self.has_transition] = weights[self.state_count :]
        return matrix

    def units(self) -> Floats | None:
        """Return the likely size of each weight, which preconditions L-BFGS, or None if all are 1.

        It is 1 over the root mean square of the attribute's values, with values below 1 counted as 1. Without it, a
        single feature in the hundreds makes L-BFGS take twenty times as long.
        """
        if self.values is None or not (large := np.abs(self.values) > 1).any():
            return None
        excess = np.bincount(self.ids[large], self.values[large].astype(np.float64) ** 2 - 1, len(self.keys))
        units = np.ones(self.size, np.float32)
        units[: self.state_count] = np.repeat((1 + excess / np.maximum(self.counts, 1)) ** -0.5, np.diff(self.offsets))
        return units

    def new_workspace(self, weights: Floats) -> _core.Workspace:
        """Allocate lattice buffers for the longest sequence, with the transitions of this weight vector."""
        return _core.Workspace(_core.Transitions(self.transitions(weights)), self.longest)

    def copy_weights(self, chain: Chain) -> Floats:
        """Return a weight vector with the chain's values for the same keys and label names, and 0 elsewhere."""
        chain_label_ids = np.array(
            [chain.labels.index(label) if label in chain.labels else -1 for label in self.labels]
        )
        known = chain_label_ids >= 0
        weights = np.empty(self.size, np.float32)
        for first in range(0, len(self.keys), _KEYS_PER_LOOKUP):
            keys = self.keys[first : first + _KEYS_PER_LOOKUP]
            offsets = self.offsets[first : first + len(keys) + 1]
            # A token with one attribute has that attribute's weights as its scores.
            rows = chain.scores(Sequences(np.array([0, len(keys)]), np.arange(len(keys) + 1), keys))
            attributes = np.repeat(np.arange(len(keys)), np.diff(offsets))
            labels = self.pair_labels[offsets[0] : offsets[-1]]
            weights[offsets[0] : offsets[-1]] = rows[attributes, chain_label_ids[labels]] * known[labels]
        transitions = chain.transitions[np.ix_(chain_label_ids, chain_label_ids)] * np.outer(known, known)
        weights[self.state_count :] = transitions[self.has_transition]
        return weights

    def build_chain(self, weights: Floats, prior: Chain | None) -> Chain:
        """Build the model with these weights, and the prior's for the attributes that the training set lacks."""
        keys, label_ids = np.repeat(self.keys, np.diff(self.offsets)), self.pair_labels
        values = weights[: self.state_count]
        if prior is not None:
            old_keys, old_label_ids, old_values = prior.to_weights()
            new_label_ids = np.array([self.labels.index(label) for label in prior.labels], np.uint16)
            untouched = np.repeat(~np.isin(prior.keys, self.keys), prior.to_arrays()["counts"])
            keys = np.concatenate([old_keys[untouched], keys])
            label_ids = np.concatenate([new_label_ids[old_label_ids[untouched]], label_ids])
            values = np.concatenate([old_values[untouched], values])
        return Chain.from_weights(self.labels, keys, label_ids, values, self.transitions(weights))


def build_problem(
    sequences: Sequences | NumberedSequences,
    label_ids: Ids,
    labels: tuple[str, ...],
    sequence_weights: Floats,
    *,
    min_count: int,
    all_states: bool,
    all_transitions: bool,
    prior: Chain | None,
) -> Problem:
    """Number the attributes, and decide which weights exist. `train_chain` explains the options."""
    longest = check_sequence_lengths(sequences.starts, len(label_ids), len(labels))
    if isinstance(sequences, NumberedSequences):
        ids, keys, counts = sequences.ids, sequences.keys, sequences.counts
    else:
        ids, keys, counts = _indexing.number_keys(sequences.keys)
    kept = counts >= min_count
    if prior is not None:
        kept |= np.isin(keys, prior.keys)  # The prior's attributes add to the scores, however rare they are here.
    if all_states or prior is not None:
        check_weight_count(int(kept.sum()) * len(labels))
        offsets = offsets_of(kept * len(labels))
        pair_labels = np.tile(np.arange(len(labels), dtype=np.uint16), int(kept.sum()))
    else:
        offsets, pair_labels = _indexing.list_seen_pairs(
            sequences.indptr, ids, label_ids, kept.view(np.uint8), len(labels)
        )
        check_weight_count(len(pair_labels))

    has_transition = np.full((len(labels), len(labels)), all_transitions or prior is not None)
    has_previous = np.ones(len(label_ids) + 1, bool)
    has_previous[sequences.starts] = False
    tokens = np.flatnonzero(has_previous)
    has_transition[label_ids[tokens - 1], label_ids[tokens]] = True
    return Problem(
        labels, sequences.starts, sequences.indptr, ids, sequences.values, label_ids, sequence_weights, longest,
        keys, counts, offsets, pair_labels, has_transition,
    )  # fmt: skip


def drop_rare_weights(problem: Problem, min_freq: float) -> Problem:
    """Keep the weights whose frequency is at least `min_freq`, as CRFsuite does.

    A weight's frequency is the sum of its feature's values on the gold paths. It can be negative, if values are.
    """
    if min_freq <= 0 and (problem.values is None or problem.values.min(initial=0) >= 0):
        return problem
    from scipy.sparse import csr_array  # Imported here because it is slow to load, and few trainings come this far.

    label_count, token_count = len(problem.labels), len(problem.label_ids)
    token_weights = np.repeat(problem.sequence_weights.astype(np.float64), np.diff(problem.starts))
    values = np.ones(len(problem.ids)) if problem.values is None else problem.values
    tokens = csr_array((values, problem.ids, problem.indptr), (token_count, len(problem.keys)))
    gold = csr_array((token_weights, (problem.label_ids, np.arange(token_count))), (label_count, token_count))
    sums = (gold @ tokens).T.tocsr()  # [A, L]
    attributes = np.repeat(np.arange(len(problem.keys)), np.diff(problem.offsets))
    kept = sums[attributes, problem.pair_labels] >= min_freq if len(attributes) else np.zeros(0, bool)

    token_weights[problem.starts[problem.starts < len(token_weights)]] = 0  # No transition leads to a first token.
    steps = problem.label_ids[:-1] * label_count + problem.label_ids[1:]
    frequent = np.bincount(steps, token_weights[1:], label_count**2).reshape(label_count, label_count) >= min_freq
    return replace(
        problem,
        offsets=offsets_of(np.bincount(attributes[kept], minlength=len(problem.keys))),
        pair_labels=problem.pair_labels[kept],
        has_transition=problem.has_transition & frequent,
    )


def check_weight_count(count: int) -> None:
    if count > MAX_CELLS:
        raise LimitError(f"training needs {count:,} weights, over the limit of {MAX_CELLS:,}; raise min_count")
