"""A trained linear-chain CRF, and inference with it."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ecrf import _core
from ecrf.crf._paths import viterbi_with_factors
from ecrf.crf._weights import WeightTable
from ecrf.crf.sequences import Floats, Ids, Keys, Offsets, Sequences, check_sequence_lengths, describe_token
from ecrf.crf.sparse_transitions import split_matrix
from ecrf.errors import EcrfError, InputError, LimitError, choose_error
from ecrf.limits import MAX_CELLS, MAX_LABELS, MAX_PATHS

# The arrays that a model file holds. Attribute keys[a] has the next counts[a] entries of weight_labels and weights.
# transitions is [from, to].
_ARRAYS = {
    "keys": np.uint64,
    "counts": np.uint16,
    "weight_labels": np.uint16,
    "weights": np.float32,
    "transitions": np.float32,
}
# Far above any trained weight, and far enough below the float32 limit that sums of weights stay finite.
MAX_WEIGHT = 1e24


class Chain:
    """A trained linear-chain CRF: its labels, state weights and transitions. It is immutable, so threads may share it.

    Inference takes two steps. `scores` returns a float32 [N, L] array for the N tokens of a batch, to which the caller
    may add biases (-inf forbids a label). The other methods decode such an array, in which sequence s is the rows
    starts[s]:starts[s + 1].
    """

    def __init__(self, labels: Sequence[str], arrays: Mapping[str, NDArray[Any]]) -> None:
        self._labels = check_labels(labels)
        self._arrays = _check_arrays(arrays, len(self._labels))
        self.table = WeightTable(self.keys, self._arrays["counts"], self._arrays["weight_labels"],
                                  self._arrays["weights"], len(self._labels))  # fmt: skip
        if not self.table.keys_are_distinct:
            _raise_damaged("an attribute key is 0 or repeated")
        self.prepared_transitions = _core.Transitions(self.transitions, split_matrix)

    @classmethod
    def from_arrays(cls, labels: Sequence[str], arrays: Mapping[str, NDArray[Any]]) -> "Chain":
        """Build a chain from the result of `to_arrays`. The arrays are validated, and any others are ignored."""
        return cls(labels, arrays)

    @classmethod
    def from_weights(
        cls, labels: Sequence[str], keys: Keys, label_ids: NDArray[Any], weights: Floats, transitions: Floats
    ) -> "Chain":
        """Build a chain from the key, label id and value of each state weight.

        The weights of one key must be adjacent. Weights of 0 are dropped.
        """
        kept = weights != 0
        keys = keys[kept]
        firsts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]])[: len(keys)])
        arrays = keys[firsts], np.diff(firsts, append=len(keys)), label_ids[kept], weights[kept], transitions
        return cls(labels, {name: a.astype(_ARRAYS[name], copy=False) for name, a in zip(_ARRAYS, arrays, strict=True)})

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return the read-only arrays that a model file holds.

        `keys` (uint64 [A]) and `counts` (uint16 [A]) give each attribute's hash and its number of state weights.
        `weight_labels` (uint16) and `weights` (float32) list those weights, attribute by attribute. `transitions`
        (float32 [L, L]) leads from the row's label to the column's.
        """
        return dict(self._arrays)

    def to_weights(self) -> tuple[Keys, NDArray[np.uint16], Floats]:
        """Return the key, the label id and the value of each state weight."""
        return np.repeat(self.keys, self._arrays["counts"]), self._arrays["weight_labels"], self._arrays["weights"]

    def __reduce__(self) -> tuple[Any, ...]:
        return Chain, (self._labels, self._arrays)

    @property
    def labels(self) -> tuple[str, ...]:
        return self._labels

    @property
    def keys(self) -> Keys:
        """The keys of the attributes that have a weight."""
        return self._arrays["keys"]

    @property
    def transitions(self) -> Floats:
        """The [L, L] transition weights, from the row's label to the column's."""
        return self._arrays["transitions"]

    def scores(self, sequences: Sequences) -> Floats:
        """Return the [N, L] label scores: for each token, the sum of value * weight over its attributes."""
        return self.unchecked_scores(sequences.indptr, sequences.keys, sequences.values)

    def unchecked_scores(self, indptr: Offsets, keys: Keys, values: Floats | None) -> Floats:
        """Compute `scores` from bare arrays. They must already have the types and offsets that `Sequences` enforces."""
        rows = np.empty((len(indptr) - 1, _core.row_width(len(self._labels))), np.float32)
        self.table.fill_scores(indptr, keys, values, rows)
        return rows[:, : len(self._labels)]

    def viterbi(self, scores: Floats, starts: Offsets) -> Ids:
        """Return the label id of each token on its sequence's best path."""
        workspace, scores, starts = self._prepare(scores, starts)
        path = np.empty(len(scores), np.int32)
        if not _core.viterbi(workspace, scores, starts, path):
            _raise_unusable(scores, starts)
        return path

    def best_labels(self, scores: Floats, starts: Offsets) -> list[list[str]]:
        """Return each sequence's best path as label strings. The array must come from `Chain.scores`."""
        labels = _core.best_labels(self.prepared_transitions, scores, starts, self._labels)
        if labels is None:
            self._prepare(scores, starts)  # Raises if the offsets or the lengths are at fault.
            _raise_unusable(scores, starts)
        return labels

    def nbest(self, scores: Floats, starts: Offsets, n: int) -> tuple[Ids, NDArray[np.float64]]:
        """Return the n best paths as [n, N] label ids, and their log-probabilities as [S, n], best first.

        Where a sequence has fewer than n paths, the other ranks hold -1 and -inf.
        """
        from ecrf.crf._nbest import nbest  # Imported here because few programs need it.

        if not isinstance(n, Integral) or not 1 <= n <= MAX_PATHS:
            raise choose_error(n, MAX_PATHS)(f"n is {n!r}; ask for a whole number of paths, from 1 to {MAX_PATHS:,}")
        n = int(n)
        if n * max(len(scores), len(starts)) > MAX_CELLS:
            raise LimitError(f"{n:,} paths over {len(scores):,} tokens are too many; give fewer sequences at a time")
        workspace, scores, starts = self._prepare(scores, starts, n)
        paths = np.full((n, len(scores)), -1, np.int32)
        log_probabilities = np.full((len(starts) - 1, n), -np.inf)
        if not nbest(workspace, scores, starts, paths, log_probabilities):
            _raise_unusable(scores, starts)
        return paths, log_probabilities

    def marginals(self, scores: Floats, starts: Offsets) -> Floats:
        """Return the [N, L] probabilities of each label at each token."""
        workspace, scores, starts = self._prepare(scores, starts)
        result = np.empty(scores.shape, np.float32)
        if not _core.marginals(workspace, scores, starts, result):
            _raise_unusable(scores, starts)
        return result

    def span_probabilities(self, scores: Floats, starts: Offsets, path: Ids, spans: Offsets) -> NDArray[np.float64]:
        """Return the probability of each (first, end, barred) of spans[K, 3].

        That is the probability that tokens first:end are labelled as in `path`, and that the next token of their
        sequence does not have the label `barred` (-1 bars nothing). Tokens are numbered across the batch, and the spans
        must be sorted by their first token.
        """
        workspace, scores, starts = self._prepare(scores, starts)
        path = np.ascontiguousarray(path, np.int32)
        spans = np.ascontiguousarray(spans, np.int64).reshape(-1, 3)
        if path.shape != (len(scores),) or not _core.are_spans_valid(starts, path, spans, len(self._labels)):
            raise InputError(
                "the spans do not fit the batch; give a label id for each token, "
                "and sorted spans that each cover one or more tokens of one sequence"
            )
        result = np.empty(len(spans))
        if not _core.span_probabilities(workspace, scores, starts, path, spans, result):
            _raise_unusable(scores, starts)
        return result

    def viterbi_with_factors(self, scores: Floats, starts: Offsets) -> tuple[Ids, NDArray[np.float64]] | None:
        """Return the best paths, and the factors from which the probability of any of their spans follows.

        The factors are [3, N], with the rows (opening, step, closing). Tokens first:end are labelled as on the path
        with the probability opening[first] * step[first + 1:end].prod() * closing[end - 1].

        The result is None if the scores are unusable or too extreme for float32. Use `viterbi` and `span_probabilities`
        then.
        """
        workspace, scores, starts = self._prepare(scores, starts)
        path, factors = np.empty(len(scores), np.int32), np.empty((3, len(scores)))
        return (path, factors) if viterbi_with_factors(workspace, scores, starts, path, factors) else None

    def _prepare(self, scores: Floats, starts: Offsets, paths: int = 1) -> tuple[_core.Workspace, Floats, Offsets]:
        """Check and convert a batch for the compiled code, and allocate a workspace for its longest sequence."""
        scores, starts = np.asarray(scores, np.float32), np.ascontiguousarray(starts, np.int64)
        if scores.ndim != 2 or scores.shape[1] != len(self._labels):
            raise InputError(f"got scores of shape {scores.shape}; give a row of {len(self._labels)} for each token")
        if scores.strides[1] != scores.itemsize:
            scores = np.ascontiguousarray(scores)
        longest = check_sequence_lengths(starts, len(scores), len(self._labels) * paths)
        return _core.Workspace(self.prepared_transitions, longest), scores, starts


def check_labels(labels: Sequence[str]) -> tuple[str, ...]:
    """Return the labels as a tuple, or raise unless they are distinct strings and within the limit."""
    if not isinstance(labels, list | tuple) or not all(isinstance(label, str) for label in labels):
        raise InputError(f"the labels are {labels!r:.60}; give a list of strings")
    if not 1 <= len(labels) <= MAX_LABELS:
        raise choose_error(len(labels), MAX_LABELS)(f"got {len(labels):,} labels; a model has from 1 to {MAX_LABELS:,}")
    if len(set(labels)) < len(labels):
        raise InputError("a label is listed twice; list each once")
    return tuple(labels)


def _check_arrays(source: Mapping[str, NDArray[Any]], label_count: int) -> dict[str, NDArray[Any]]:
    """Validate a model's arrays, which the compiled code trusts, and return them contiguous and read-only."""
    arrays = {}
    for name, dtype in _ARRAYS.items():
        array = source.get(name)
        if not isinstance(array, np.ndarray) or array.dtype != dtype or array.ndim != 1 + (name == "transitions"):
            _raise_damaged(f"the array {name!r} is missing or of the wrong type")
        # A writeable array is copied, so that the caller cannot change the model. Those of a model file are read-only.
        arrays[name] = np.require(array.copy() if array.flags.writeable else array, requirements=["C", "A"])
        arrays[name].flags.writeable = False
    keys, counts, weight_labels, weights, transitions = arrays.values()
    if len(keys) != len(counts) or not counts.sum(dtype=np.int64) == len(weight_labels) == len(weights) <= MAX_CELLS:
        _raise_damaged("its arrays disagree in length")
    if transitions.shape != (label_count, label_count) or weight_labels.max(initial=0) >= label_count:
        _raise_damaged(f"its weights do not fit its {label_count} labels")
    if counts.min(initial=1) == 0:
        _raise_damaged("an attribute has no weights")
    if not all(a.min(initial=0) >= -MAX_WEIGHT and a.max(initial=0) <= MAX_WEIGHT for a in (weights, transitions)):
        _raise_damaged("a weight is infinite or not a number")
    return arrays


def _raise_damaged(cause: str) -> NoReturn:
    raise InputError(f"the model is damaged: {cause}; fetch or train it again")


def contradiction_error(token: int, starts: Offsets) -> EcrfError:
    return InputError(f"the constraints on {describe_token(token, starts)} leave it no label; drop one of them")


def _raise_unusable(scores: Floats, starts: Offsets) -> NoReturn:
    """Raise an error that names the first token whose scores cannot be decoded."""
    best_scores = scores.max(axis=1)
    token = int(np.isfinite(best_scores).argmin())
    if best_scores[token] == -np.inf:
        raise contradiction_error(token, starts)
    raise InputError(
        f"{describe_token(token, starts)} has a score of {best_scores[token]}; scale its feature values down"
    )
