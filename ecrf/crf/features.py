"""Converts the features and labels that `ecrf.CRF` is given to arrays, or the features straight to their best labels.

A token is a dict or a list of strings, with the attribute names and values that CRFsuite would give it:

    {"word": "cat"}             word:cat = 1
    {"length": 3, "end": True}  length = 3, end = 1
    {"near": ["a", "b"]}        near:a = 1, near:b = 1     (also a set or a tuple)
    {"left": {"word": "the"}}   left:word:the = 1
    ["cat", "noun"]             cat = 1, noun = 1

A vector of numbers has an attribute for each entry that is not 0, named by its index. A vector may be a token or the
value of a feature, and a matrix may be a sequence.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ecrf.crf._buffers import NameTable
from ecrf.crf._features import FeatureReader
from ecrf.crf._tagging import tag_features
from ecrf.crf.chain import Chain
from ecrf.crf.sequences import Floats, Ids, NumberedSequences, Offsets, check_values, describe_token
from ecrf.errors import EcrfError, InputError


def read_training_features(X: Iterable[Any], names: NameTable) -> NumberedSequences:
    """Read a training set, numbering its attributes and recording their names in `names`."""
    return NumberedSequences(*read_features(X, names), *names.keys_and_counts())


def read_features(X: Iterable[Any], names: NameTable | None = None) -> tuple[Offsets, Offsets, Any, Floats | None]:
    """Return the arrays of `Sequences`: starts, indptr, keys and values.

    If `names` is given, attribute numbers take the place of keys. X is read once, so it may be a generator.
    """
    return _finish(_read(X, names))


def predict_labels(chain: Chain, X: Iterable[Any]) -> list[list[str]]:
    """Return the most probable labels of each sequence."""
    reader = _read(X, None)
    labels = tag_features(reader, chain.table, chain.prepared_transitions, chain.labels)
    if labels is None:  # The steps below find the fault, and raise an error that names it.
        starts, indptr, keys, values = _finish(reader)
        return chain.best_labels(chain.unchecked_scores(indptr, keys, values), starts)
    return labels


def _read(X: Iterable[Any], names: NameTable | None) -> FeatureReader:
    # Testing for a plain list first skips the abstract base classes, which are slow beside a short sequence.
    if type(X) is not list and (not _is_list_like(X) or hasattr(X, "tocsr")):
        raise InputError(
            f"X is of type {type(X).__name__}; give a list of sequences, each a list of tokens or a matrix"
        )
    reader = FeatureReader(names)
    for number, sequence in enumerate(X):
        if type(sequence) is not list and not _is_list_like(sequence := _unwrap_sequence(sequence)):
            raise InputError(f"sequence {number} is {sequence!r:.40}; give X as a list of sequences of tokens")
        first_token = reader.token_count
        try:
            if type(sequence) is not list and (matrix := _to_csr(sequence)) is not None:
                reader.add_rows(*matrix)
            else:
                reader.add_tokens(sequence)
        except EcrfError as error:
            raise type(error)(f"token {reader.token_count - first_token} of sequence {number}: {error}") from None
    return reader


def _finish(reader: FeatureReader) -> tuple[Offsets, Offsets, Any, Floats | None]:
    starts, indptr, keys, values = reader.finish()
    check_values(starts, indptr, values)
    return starts, indptr, keys, values


def read_labels(y: Iterable[Iterable[str]], starts: Offsets) -> list[str]:
    """Return the labels of all tokens as one list, after checking them against the sequences' lengths."""
    if not _is_list_like(y):
        raise InputError(f"y is {y!r:.40}; give a list of labels for each sequence")
    labels: list[str] = []
    ends: list[int] = []
    for row in y:
        if type(row) is not list and not _is_list_like(row):
            raise InputError(f"the labels of sequence {len(ends)} are {row!r:.40}; give a list with one for each token")
        labels.extend(row)
        ends.append(len(labels))
    if len(ends) != len(starts) - 1:
        raise InputError(f"X has {len(starts) - 1} sequences and y has {len(ends)}; give labels for each sequence")
    if (wrong := starts[1:] != ends).any():
        number = int(wrong.argmax())
        length, label_count = starts[number + 1] - starts[number], ends[number] - starts[number]
        raise InputError(f"sequence {number} has {length} tokens and {label_count} labels; give one for each token")
    if not all(issubclass(label_type, str) for label_type in set(map(type, labels))):
        token = next(token for token, label in enumerate(labels) if not isinstance(label, str))
        raise InputError(f"{describe_token(token, starts)} has the label {labels[token]!r:.40}; give labels as strings")
    return labels


def number_labels(labels: list[str], known: tuple[str, ...], starts: Offsets) -> Ids:
    """Replace each label by its index in `known`."""
    label_ids = {label: number for number, label in enumerate(known)}
    try:
        return np.fromiter(map(label_ids.__getitem__, labels), np.int32, len(labels))
    except KeyError as error:
        raise unknown_label_error(error.args[0], known, describe_token(labels.index(error.args[0]), starts)) from None


def unknown_label_error(label: object, known: tuple[str, ...], place: str) -> EcrfError:
    choices = ", ".join(map(repr, known[:10])) + (", ..." if len(known) > 10 else "")
    return InputError(f"{place} names the label {label!r:.40}, which the model lacks; choose from {choices}")


def _is_list_like(items: object) -> bool:
    """Return whether `items` is an iterable other than a string, a mapping or a 0-dimensional array."""
    return (
        isinstance(items, Iterable) and not isinstance(items, str | bytes | Mapping) and getattr(items, "ndim", 1) > 0
    )


def _unwrap_sequence(sequence: Any) -> Any:
    """Convert python-crfsuite's ItemSequence to a list, and any sparse matrix to CSR."""
    if type(sequence).__name__ == "ItemSequence":
        return sequence.items()
    return sequence.tocsr() if hasattr(sequence, "tocsr") else sequence


def _to_csr(sequence: Any) -> tuple[Any, Any, Any] | None:
    """Return the CSR arrays of a SciPy or NumPy matrix of numbers, or None for anything else."""
    if getattr(sequence, "ndim", 0) != 2 or not hasattr(sequence, "dtype") or sequence.dtype.kind not in "biuf":
        return None
    if isinstance(sequence, np.ndarray):
        sequence = np.asarray(sequence)
        rows, columns = sequence.nonzero()
        indptr, values = np.searchsorted(rows, np.arange(len(sequence) + 1)), sequence[rows, columns]
    elif hasattr(sequence, "indptr"):
        indptr, columns, values = sequence.indptr, sequence.indices, sequence.data
        # SciPy does not check this when a matrix is put together from its arrays.
        if indptr[0] != 0 or (np.diff(indptr) < 0).any() or indptr[-1] > min(len(columns), len(values)):
            raise InputError("the sparse matrix has rows that lie outside its data; build it again")
    else:
        return None
    with np.errstate(over="ignore"):  # `check_values` reports the infinity, and names its token.
        return indptr.astype(np.int64), columns.astype(np.int64), values.astype(np.float32)
