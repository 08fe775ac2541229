"""A chain with the names of its attributes, and its weights to and from dicts and arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ecrf.crf._hashing import encode_name, hash_strings
from ecrf.crf.chain import MAX_WEIGHT, Chain, check_labels
from ecrf.crf.features import unknown_label_error
from ecrf.crf.sequences import offsets_of
from ecrf.errors import InputError


@dataclass(frozen=True, eq=False)
class NamedChain:
    """A chain, which knows attributes only by their keys, with the name behind each key."""

    chain: Chain
    text: NDArray[np.uint8]  # the names in the order of chain.keys, concatenated
    lengths: NDArray[np.uint32]  # [A]

    @classmethod
    def from_arrays(cls, labels: Sequence[str], arrays: Mapping[str, NDArray[Any]]) -> Self:
        """Validate the result of `to_arrays`, and build a model from it."""
        chain, text, lengths = Chain.from_arrays(labels, arrays), arrays["names"], arrays["name_lengths"]
        layout: tuple[object, ...] = text.dtype, text.shape, lengths.dtype, lengths.shape
        if layout != (np.uint8, (lengths.sum(dtype=np.int64),), np.uint32, chain.keys.shape):
            raise ValueError("the names do not match the keys")
        return cls(chain, text, lengths)

    @classmethod
    def from_pairs(
        cls,
        labels: Sequence[str],
        names: Sequence[bytes],
        attribute_ids: NDArray[Any],
        label_ids: NDArray[Any],
        weights: NDArray[Any],
        transitions: NDArray[Any],
    ) -> Self:
        """Build a model from each state weight's attribute, label and value. Weights of 0 are dropped."""
        weights = weights.astype(np.float32)
        order = np.lexsort((label_ids, attribute_ids))
        order = order[weights[order] != 0]
        keys = hash_strings(names)[attribute_ids[order]]
        chain = Chain.from_weights(labels, keys, label_ids[order], weights[order], transitions)
        kept = [names[number] for number in np.flatnonzero(np.bincount(attribute_ids[order])).tolist()]
        if len(kept) != len(chain.keys):
            raise InputError("two attributes have the same 64-bit hash; rename one")
        return cls(chain, *_join_names(kept))

    @classmethod
    def from_weights(
        cls, states: Any, transitions: Any, labels: Iterable[str] | None, attributes: Iterable[str] | None
    ) -> Self:
        """Build a model from dicts or arrays of weights, which `CRF.from_weights` describes."""
        if transitions is None:
            transitions = {}
        for pairs in states, transitions:
            if hasattr(pairs, "columns"):  # As an array, it would lose its names and might be misread.
                raise InputError("the weights are a data frame; give frame.stack().to_dict() or frame.to_numpy()")
            for pair in pairs if isinstance(pairs, Mapping) else ():
                if not isinstance(pair, tuple) or len(pair) != 2:
                    raise InputError(
                        f"a weight has the key {pair!r:.40}; give (attribute, label) or (label, next label)"
                    )
        known = check_labels(_find_labels(states, transitions) if labels is None else _to_list("classes", labels))
        if not isinstance(states, Mapping):
            names, *pairs = _read_state_matrix(states, attributes, len(known))
        elif attributes is None:
            names, *pairs = _read_state_dict(states, known)
        else:
            raise InputError("attributes names the rows of an array, and the state weights are a dict; leave it out")
        if len(set(names)) < len(names):
            raise InputError("an attribute is named twice; name each once")
        attribute_ids, label_ids, weights = pairs
        return cls.from_pairs(known, names, attribute_ids, label_ids, weights, _read_transitions(transitions, known))

    def add_names(self, other: Self) -> Self:
        """Return this model with the other's names for the keys that both have."""
        known = dict(zip(other.chain.keys.tolist(), other.list_names(), strict=True))
        return type(self)(self.chain, *_join_names(list(map(known.get, self.chain.keys.tolist(), self.list_names()))))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return the arrays that a model file holds."""
        return self.chain.to_arrays() | {"names": self.text, "name_lengths": self.lengths}

    def list_names(self) -> list[bytes]:
        text = self.text.tobytes()
        return [text[first:end] for first, end in pairwise(offsets_of(self.lengths).tolist())]

    def list_attributes(self) -> list[str]:
        return [_decode_name(name) for name in self.list_names()]

    def list_state_weights(self) -> dict[tuple[str, str], float]:
        _, label_ids, weights = self.chain.to_weights()
        attributes = np.repeat(np.array(self.list_attributes(), object), self.chain.to_arrays()["counts"])
        labels = np.array(self.chain.labels, object)[label_ids]
        return dict(zip(zip(attributes, labels, strict=True), weights.tolist(), strict=True))

    def list_transition_weights(self) -> dict[tuple[str, str], float]:
        labels, transitions = self.chain.labels, self.chain.transitions
        return {(labels[i], labels[j]): float(transitions[i, j]) for i, j in np.argwhere(transitions)}


_States = tuple[list[bytes], NDArray[Any], NDArray[Any], NDArray[Any]]  # the arguments of `from_pairs`


def _join_names(names: list[bytes]) -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
    return np.frombuffer(b"".join(names), np.uint8), np.array([len(name) for name in names], np.uint32)


def _find_labels(states: object, transitions: object) -> list[str]:
    if not isinstance(states, Mapping) or not isinstance(transitions, Mapping):
        raise InputError("an array of weights does not name its labels; give them as classes")
    return sorted({label for _, label in states} | {label for pair in transitions for label in pair}, key=str)


def _read_state_dict(states: Mapping[tuple[str, str], float], labels: tuple[str, ...]) -> _States:
    numbers: dict[str, int] = {}
    attribute_ids = np.array([numbers.setdefault(attribute, len(numbers)) for attribute, _ in states], np.intp)
    label_ids = _number_labels([label for _, label in states], labels)
    weights = _check_weights("state", list(states.values()), (len(states),))
    return [encode_name(name) for name in numbers], attribute_ids, label_ids, weights


def _read_state_matrix(states: Any, attributes: Iterable[str] | None, label_count: int) -> _States:
    is_sparse = hasattr(states, "tocsr")
    matrix: Any = states.tocsr().copy() if is_sparse else _check_weights("state", states)
    row_count = matrix.shape[0] if matrix.shape else 0
    names = [str(row) for row in range(row_count)] if attributes is None else _to_list("attributes", attributes)
    if matrix.shape != (len(names), label_count):
        raise InputError(
            f"the state weights have the shape {matrix.shape}; "
            f"give a row for each of {len(names)} attributes and a column for each of {label_count} labels"
        )
    if is_sparse:
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    rows, columns = matrix.nonzero()
    weights = _check_weights("state", matrix.data) if is_sparse else matrix[rows, columns]
    return [encode_name(name) for name in names], rows, columns, weights


def _read_transitions(transitions: Any, labels: tuple[str, ...]) -> NDArray[Any]:
    shape = len(labels), len(labels)
    if not isinstance(transitions, Mapping):
        return _check_weights(
            "transition", transitions.toarray() if hasattr(transitions, "tocsr") else transitions, shape
        )
    ids = _number_labels([label for pair in transitions for label in pair], labels)
    matrix = np.zeros(shape)
    matrix[ids[::2], ids[1::2]] = _check_weights("transition", list(transitions.values()), (len(transitions),))
    return matrix


def _number_labels(labels: list[str], known: tuple[str, ...]) -> NDArray[np.intp]:
    numbers = {label: number for number, label in enumerate(known)}
    try:
        return np.array([numbers[label] for label in labels], np.intp)
    except KeyError as error:
        raise unknown_label_error(error.args[0], known, "a weight") from None


def _check_weights(kind: str, values: Any, shape: tuple[int, ...] | None = None) -> NDArray[np.float64]:
    try:
        weights = np.asarray(values)
    except ValueError:  # ragged lists
        weights = np.asarray(None)
    if weights.dtype.kind not in "biuf" or not (np.abs(weights.astype(np.float64)) <= MAX_WEIGHT).all():
        raise InputError(f"the {kind} weights are not all usable; give numbers from {-MAX_WEIGHT:g} to {MAX_WEIGHT:g}")
    if shape is not None and weights.shape != shape:
        raise InputError(f"the {kind} weights have the shape {weights.shape}; give {shape}")
    return weights.astype(np.float64)


def _to_list(argument: str, names: object) -> list[str]:
    if isinstance(names, str | bytes | set | frozenset) or not isinstance(names, Iterable):
        raise InputError(f"{argument} is {names!r:.40}; give a list of strings")
    return list(names.tolist() if isinstance(names, np.ndarray) else names)


def _decode_name(name: bytes) -> str:
    try:
        return name.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:  # It was given as bytes.
        return name.decode("utf-8", "backslashreplace")
