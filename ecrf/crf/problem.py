"""A training set with its weights numbered: what every trainer starts from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ecrf import _core
from ecrf.crf import _indexing
from ecrf.crf.chain import Chain
from ecrf.crf.sequences import Floats, Ids, Keys, NumberedSequences, Offsets, Sequences, longest_sequence, offsets_of
from ecrf.errors import EcrfError
from ecrf.limits import MAX_CELLS

_KEYS_A_LOOKUP = 1 << 15


@dataclass(frozen=True, eq=False)
class Problem:
    """N tokens in S sequences, over A attributes and L labels.

    The weight vector holds the state weights, attribute by attribute, and then the transitions. Attributes are
    numbered in order of first use, so the weights of the many rare ones are read in the order in which they lie.
    """

    labels: tuple[str, ...]
    starts: Offsets  # [S + 1]
    indptr: Offsets  # [N + 1]
    ids: Ids  # [nnz] attribute numbers; 0 is "no attribute" and has no weights
    values: Floats | None  # [nnz]
    label_ids: Ids  # [N]
    sequence_weights: Floats  # [S]
    longest: int
    keys: Keys  # [A]
    counts: Ids  # [A] occurrences
    offsets: Offsets  # [A + 1] attribute a has the weights offsets[a]:offsets[a + 1]
    pair_labels: NDArray[np.uint16]  # the label of each state weight
    has_step: NDArray[np.bool_]  # [L, L] the transitions that have a weight

    @property
    def state_count(self) -> int:
        return len(self.pair_labels)

    @property
    def size(self) -> int:
        return self.state_count + int(self.has_step.sum())

    def transitions(self, weights: Floats) -> Floats:
        matrix = np.zeros(self.has_step.shape, np.float32)
        matrix[self.has_step] = weights[self.state_count :]
        return matrix

    def units(self) -> Floats | None:
        """The natural size of each weight: 1 over its attribute's root mean square value, where that is above 1.

        None if all are 1. Without these, a single feature in the hundreds makes L-BFGS take twenty times as long.
        """
        if self.values is None or not (large := np.abs(self.values) > 1).any():
            return None
        excess = np.bincount(self.ids[large], self.values[large].astype(np.float64) ** 2 - 1, len(self.keys))
        units = np.ones(self.size, np.float32)
        units[: self.state_count] = np.repeat((1 + excess / np.maximum(self.counts, 1)) ** -0.5, np.diff(self.offsets))
        return units

    def workspace(self, weights: Floats) -> _core.Workspace:
        return _core.Workspace(_core.Transitions(self.transitions(weights)), self.longest)

    def weights_from(self, chain: Chain) -> Floats:
        """A weight vector with the values that a chain has for the same keys and label names, and 0 elsewhere."""
        theirs = np.array([chain.labels.index(label) if label in chain.labels else -1 for label in self.labels])
        known = theirs >= 0
        weights = np.empty(self.size, np.float32)
        for first in range(0, len(self.keys), _KEYS_A_LOOKUP):
            keys = self.keys[first : first + _KEYS_A_LOOKUP]
            offsets = self.offsets[first : first + len(keys) + 1]
            rows = chain.scores(Sequences(np.array([0, len(keys)]), np.arange(len(keys) + 1), keys))
            attributes = np.repeat(np.arange(len(keys)), np.diff(offsets))
            labels = self.pair_labels[offsets[0] : offsets[-1]]
            weights[offsets[0] : offsets[-1]] = rows[attributes, theirs[labels]] * known[labels]
        transitions = chain.transitions[np.ix_(theirs, theirs)] * np.outer(known, known)
        weights[self.state_count :] = transitions[self.has_step]
        return weights

    def chain(self, weights: Floats, prior: Chain | None) -> Chain:
        """The model with these weights, and with the prior's for the attributes that the training set lacks."""
        keys, label_ids = np.repeat(self.keys, np.diff(self.offsets)), self.pair_labels
        values = weights[: self.state_count]
        if prior is not None:
            old_keys, old_label_ids, old_values = prior.to_weights()
            ours = np.array([self.labels.index(label) for label in prior.labels], np.uint16)
            untouched = np.repeat(~np.isin(prior.keys, self.keys), prior.to_arrays()["counts"])
            keys = np.concatenate([old_keys[untouched], keys])
            label_ids = np.concatenate([ours[old_label_ids[untouched]], label_ids])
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
    longest = longest_sequence(sequences.starts, len(label_ids), len(labels))
    if isinstance(sequences, NumberedSequences):
        ids, keys, counts = sequences.ids, sequences.keys, sequences.counts
    else:
        ids, keys, counts = _indexing.number_keys(sequences.keys)
    kept = counts >= min_count
    if prior is not None:
        kept |= np.isin(keys, prior.keys)  # However rare, these take part in the scores.
    if all_states or prior is not None:
        check_weight_count(int(kept.sum()) * len(labels))
        offsets = offsets_of(kept * len(labels))
        pair_labels = np.tile(np.arange(len(labels), dtype=np.uint16), int(kept.sum()))
    else:
        offsets, pair_labels = _indexing.seen_pairs(sequences.indptr, ids, label_ids, kept.view(np.uint8), len(labels))
        check_weight_count(len(pair_labels))

    has_step = np.full((len(labels), len(labels)), all_transitions or prior is not None)
    follows = np.ones(len(label_ids) + 1, bool)
    follows[sequences.starts] = False
    tokens = np.flatnonzero(follows)
    has_step[label_ids[tokens - 1], label_ids[tokens]] = True
    return Problem(
        labels, sequences.starts, sequences.indptr, ids, sequences.values, label_ids, sequence_weights, longest,
        keys, counts, offsets, pair_labels, has_step,
    )  # fmt: skip


def check_weight_count(count: int) -> None:
    if count > MAX_CELLS:
        raise EcrfError(f"training needs {count:,} weights, over the limit of {MAX_CELLS:,}; raise min_count")
