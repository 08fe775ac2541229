"""`CRF`: the chain engine on feature dicts and label strings, with scikit-learn's conventions."""

import importlib
import inspect
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecrf._core import marginal_dicts
from ecrf.crf._features import NameTable
from ecrf.crf.chain import Chain
from ecrf.crf.constraints import Constraints, apply_constraints
from ecrf.crf.features import number_labels, read_features, read_labels, read_training_features
from ecrf.crf.model_file import read_model, write_model
from ecrf.crf.sequences import Floats, Ids, Offsets, offsets_of
from ecrf.crf.training import Progress, train_chain
from ecrf.errors import EcrfError, InputError

_CONTENT = "crf"


class CRF:
    """A linear-chain conditional random field.

    X is an iterable of sequences. A sequence is a list of tokens, each a dict of features or a list of strings, or
    else a NumPy or SciPy matrix with a row for each token. y holds a list of string labels for each sequence.

    algorithm: "lbfgs" minimises the negative log-likelihood + c1 * sum(|w|) + c2 * sum(w ** 2). "perceptron" is the
        averaged perceptron, which ignores c1, c2 and n_jobs.
    max_iterations: the most iterations, or epochs; training stops earlier once it has converged.
    min_count: attributes seen fewer times are dropped.
    all_possible_states, all_possible_transitions: also give weights to pairs that the training set never shows.
    warm_start: start `fit` from the current weights.
    n_jobs: threads for training, or -1 for one on each core. The same number always gives the same model.
    progress: called after each iteration with its `iteration`, `max_iterations` and `objective`.

    The prediction methods take `constraints`, which has None or a dict for each sequence. The dict maps a token's
    position to its label, to a set of allowed labels, or to {label: confidence}, where 0 forbids and 1 forces.
    """

    n_iter_: int
    objective_: float | None
    _chain: Chain
    _names: dict[str, NDArray[Any]]  # the attributes' "names", as concatenated UTF-8, and "name_lengths"

    def __init__(
        self,
        *,
        algorithm: str = "lbfgs",
        c1: float = 0.0,
        c2: float = 1.0,
        max_iterations: int = 100,
        min_count: int = 1,
        all_possible_states: bool = False,
        all_possible_transitions: bool = False,
        warm_start: bool = False,
        n_jobs: int = 1,
        progress: Callable[[Progress], object] | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.c1 = c1
        self.c2 = c2
        self.max_iterations = max_iterations
        self.min_count = min_count
        self.all_possible_states = all_possible_states
        self.all_possible_transitions = all_possible_transitions
        self.warm_start = warm_start
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Iterable[Any], y: Iterable[Iterable[str]], *, sample_weight: ArrayLike | None = None) -> Self:
        """Train on X and y, with an optional weight for each sequence.

        If training fails or is interrupted, the previous model is kept.
        """
        if self.progress is not None and not callable(self.progress):
            raise InputError(f"progress is {self.progress!r:.40}; give a function of one argument, such as print")
        names = NameTable()
        sequences = read_training_features(X, names)
        token_labels = read_labels(y, sequences.starts)
        labels = tuple(sorted(map(str.__str__, set(token_labels))))
        reports: list[Progress] = []

        def report(progress: Progress) -> None:
            reports.append(progress)
            if self.progress is not None:
                self.progress(progress)

        chain = train_chain(
            sequences,
            number_labels(token_labels, labels, sequences.starts),
            labels,
            c1=self.c1,
            c2=self.c2,
            max_iterations=self.max_iterations,
            algorithm=self.algorithm,
            min_count=self.min_count,
            all_states=self.all_possible_states,
            all_transitions=self.all_possible_transitions,
            sequence_weights=sample_weight,
            initial=self._chain if self.warm_start and self.__sklearn_is_fitted__() else None,
            precondition=True,
            n_jobs=1 if self.n_jobs is None else self.n_jobs,
            progress=report,
        )
        text, lengths = names.names_of(chain.keys)
        self._chain, self._names = chain, {"names": text, "name_lengths": lengths.astype(np.uint32)}
        self.n_iter_, self.objective_ = len(reports), reports[-1].objective if reports else None
        return self

    def predict(self, X: Iterable[Any], *, constraints: Constraints | None = None) -> list[list[str]]:
        """Return the most probable labels of each sequence."""
        scores, starts = self._compute_scores(X, constraints)
        return self._chain.best_labels(scores, starts)

    def predict_nbest(
        self, X: Iterable[Any], n: int, *, constraints: Constraints | None = None
    ) -> list[list[tuple[list[str], float]]]:
        """Return up to n (labels, log-probability) pairs for each sequence, best first."""
        scores, starts = self._compute_scores(X, constraints)
        paths, log_probabilities = self._chain.nbest(scores, starts, n)
        labels = np.array(self._chain.labels, object)
        return [
            [(labels[paths[rank, first:end]].tolist(), value) for rank, value in enumerate(row) if value > -np.inf]
            for (first, end), row in zip(pairwise(starts.tolist()), log_probabilities.tolist(), strict=True)
        ]

    def predict_proba(self, X: Iterable[Any], *, constraints: Constraints | None = None) -> list[Floats]:
        """Return a [tokens, labels] array of marginals for each sequence, with columns in the order of `classes_`."""
        scores, starts = self._compute_scores(X, constraints)
        marginals = self._chain.marginals(scores, starts)
        return [marginals[first:end] for first, end in pairwise(starts.tolist())]

    def predict_marginals(
        self, X: Iterable[Any], *, constraints: Constraints | None = None
    ) -> list[list[dict[str, float]]]:
        """Return the marginals as a {label: probability} dict for each token, as sklearn-crfsuite does."""
        scores, starts = self._compute_scores(X, constraints)
        return marginal_dicts(self._chain.marginals(scores, starts), starts, self._chain.labels)

    def span_probabilities(
        self,
        X: Iterable[Any],
        y: Iterable[Iterable[str]],
        spans: Iterable[Iterable[tuple[int, int]]],
        *,
        constraints: Constraints | None = None,
    ) -> list[list[float]]:
        """Return, for each (start, end) listed for a sequence, the probability that its tokens are labelled as in y."""
        scores, starts = self._compute_scores(X, constraints)
        path = number_labels(read_labels(y, starts), self._chain.labels, starts)
        table, offsets = _flatten_spans(spans, starts)
        order = np.argsort(table[:, 0], kind="stable")
        probabilities = np.empty(len(table))
        probabilities[order] = self._chain.span_probabilities(scores, starts, path, table[order])
        return [probabilities[first:end].tolist() for first, end in pairwise(offsets)]

    def score(self, X: Iterable[Any], y: Iterable[Iterable[str]]) -> float:
        """Return the share of tokens that are labelled as in y. y may hold labels that the model lacks."""
        scores, starts = self._compute_scores(X, None)
        gold = read_labels(y, starts)
        if not gold:
            raise InputError("X has no tokens to score; give at least one labelled sequence")
        correct: int = sum(map(operator.eq, gold, self._name_labels(self._chain.viterbi(scores, starts))))
        return correct / len(gold)

    @property
    def classes_(self) -> list[str]:
        """The labels, sorted."""
        return list(self._get_chain().labels)

    @property
    def state_features_(self) -> dict[tuple[str, str], float]:
        """The state weights that are not 0, as {(attribute, label): weight}. The dict is rebuilt on each access."""
        chain = self._get_chain()
        text = self._names["names"].tobytes()
        names = [
            _decode_name(text[first:end]) for first, end in pairwise(offsets_of(self._names["name_lengths"]).tolist())
        ]
        _, label_ids, weights = chain.to_weights()
        attributes = np.repeat(np.array(names, object), chain.to_arrays()["counts"])
        return dict(zip(zip(attributes, self._name_labels(label_ids), strict=True), weights.tolist(), strict=True))

    @property
    def transition_features_(self) -> dict[tuple[str, str], float]:
        """The transition weights that are not 0, as {(label, next label): weight}."""
        labels, transitions = self._get_chain().labels, self._chain.transitions
        return {(labels[i], labels[j]): float(transitions[i, j]) for i, j in np.argwhere(transitions)}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, and every option but `progress`, as arrays and JSON."""
        chain = self._get_chain()
        options = {name: _to_json_value(value) for name, value in self.get_params().items() if name != "progress"}
        outcome = {"iterations": self.n_iter_, "objective": self.objective_}
        metadata = {"content": _CONTENT, "labels": chain.labels, "options": options, **outcome}
        write_model(path, metadata, chain.to_arrays() | self._names)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a model that `save` wrote. The file is validated, and cannot run code."""
        metadata, arrays = read_model(path)
        if metadata.get("content") != _CONTENT:
            raise InputError(f"{os.fspath(path)} was not written by CRF.save; open an extractor's model with ecrf.load")
        try:
            model = cls(**{name: _to_json_value(value) for name, value in dict(metadata["options"]).items()})
            model._chain = Chain.from_arrays(metadata["labels"], arrays)
            model._names = _check_names(arrays, len(model._chain.keys))
            model.n_iter_, model.objective_ = int(metadata["iterations"]), metadata["objective"]
        except (KeyError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"the model {os.fspath(path)} is damaged; fetch or train it again") from error
        return model

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's options. `deep` is for scikit-learn, and has no effect."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **options: Any) -> Self:
        """Change options by name. They take effect at the next `fit`."""
        known = self.get_params()
        if unknown := sorted(options.keys() - known.keys()):
            raise InputError(f"CRF has no option {unknown[0]!r}; choose from {', '.join(known)}")
        for name, value in options.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = [f"{name}={value!r}" for name, value in self.get_params().items() if value != defaults[name].default]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_chain")

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is installed. A classifier's tag would make it stratify folds by y.
        utils = importlib.import_module("sklearn.utils")
        return utils.Tags(None, utils.TargetTags(required=True), input_tags=utils.InputTags(two_d_array=False))

    def _get_chain(self) -> Chain:
        if not self.__sklearn_is_fitted__():
            raise _NotFittedError("this CRF has not been trained; call fit, or open a saved one with CRF.load")
        return self._chain

    def _compute_scores(self, X: Iterable[Any], constraints: Constraints | None) -> tuple[Floats, Offsets]:
        """Return the [N, L] label scores of X with the constraints applied, and the offsets of its sequences."""
        chain = self._get_chain()
        starts, indptr, keys, values = read_features(X)
        scores = chain.unchecked_scores(indptr, keys, values)
        if constraints is not None:
            apply_constraints(scores, starts, chain.labels, constraints)
        return scores, starts

    def _name_labels(self, label_ids: Ids | NDArray[np.uint16]) -> list[str]:
        labels: list[str] = np.array(self._chain.labels, object)[label_ids].tolist()
        return labels


class _NotFittedError(EcrfError, AttributeError):
    """The CRF has not been trained. As an AttributeError, it makes hasattr(model, "classes_") false."""


def _flatten_spans(spans: Iterable[Iterable[tuple[int, int]]], starts: Offsets) -> tuple[Offsets, list[int]]:
    """Return all spans as the [K, 3] array that `Chain` takes, and the offset of each sequence's spans in it."""
    try:
        lists = [[(operator.index(first), operator.index(end)) for first, end in pairs] for pairs in spans]
    except (TypeError, ValueError):
        lists = None
    if lists is None or len(lists) != len(starts) - 1:
        raise InputError("the spans do not match X; give a list of (start, end) pairs for each sequence")
    rows = []
    for number, (pairs, (offset, limit)) in enumerate(zip(lists, pairwise(starts.tolist()), strict=True)):
        for first, end in pairs:
            if not 0 <= first < end <= limit - offset:
                raise InputError(
                    f"sequence {number} has {limit - offset} tokens and the span {first, end}; "
                    "give 0 <= start < end <= its length"
                )
            rows.append((offset + first, offset + end, -1))
    return np.array(rows, np.int64).reshape(-1, 3), offsets_of([len(pairs) for pairs in lists]).tolist()


def _to_json_value(option: object) -> Any:
    """Convert an option to a type that JSON can hold. A parameter search passes NumPy scalars, for example."""
    if isinstance(option, np.generic):
        return option.item()
    return option if option is None or isinstance(option, str | int) else float(option)  # type: ignore[arg-type]


def _check_names(arrays: Mapping[str, NDArray[Any]], count: int) -> dict[str, NDArray[Any]]:
    text, lengths = arrays["names"], arrays["name_lengths"]
    layout: tuple[object, ...] = text.dtype, text.shape, lengths.dtype, lengths.shape
    if layout != (np.uint8, (lengths.sum(dtype=np.int64),), np.uint32, (count,)):
        raise ValueError("the names do not match the keys")
    return {"names": text, "name_lengths": lengths}


def _decode_name(name: bytes) -> str:
    try:
        return name.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:  # It was given as bytes.
        return name.decode("utf-8", "backslashreplace")
