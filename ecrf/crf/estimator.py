"""`CRF`: the chain engine on feature dicts and label strings, with the conventions of sklearn-crfsuite."""

import importlib
import operator
import os
from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ecrf._core import marginal_dicts
from ecrf.atomic import check_writable, replace_atomically
from ecrf.crf._buffers import NameTable
from ecrf.crf.chain import Chain
from ecrf.crf.constraints import Constraints, apply_constraints
from ecrf.crf.features import number_labels, predict_labels, read_features, read_labels, read_training_features
from ecrf.crf.model_file import (
    ModelFile,
    is_crfsuite,
    is_path,
    name_of,
    open_model,
    pack_model,
    unpack_model,
    write_model,
)
from ecrf.crf.named_chain import NamedChain
from ecrf.crf.options import translate_options
from ecrf.crf.parameters import Parameters
from ecrf.crf.predictions import PredictionList
from ecrf.crf.sequences import Floats, Offsets, offsets_of
from ecrf.crf.training import train_chain
from ecrf.errors import EcrfError, InputError

if TYPE_CHECKING:
    from ecrf.crf.crfsuite.tagger import Tagger
    from ecrf.crf.crfsuite.training_log import TrainingLog

_CONTENT = "crf"
# These belong to a run, not to a model. A file that could set model_filename would choose what `fit` overwrites.
_UNSAVED = ("progress", "verbose", "model_filename", "keep_tempfiles", "trainer_cls")
# What an attribute is before training. `Any` stands for None, so that a type checker asks for no test of it.
_OrNone = Any


class CRF(Parameters):
    """A linear-chain conditional random field.

    X is an iterable of sequences. A sequence is a list of tokens, each a dict of features or a list of strings, or
    else a NumPy or SciPy matrix with a row for each token. y holds a list of string labels for each sequence.

    The options are sklearn-crfsuite's, and four more. None stands for the default.

    algorithm: "lbfgs" minimises the negative log-likelihood + c1 (0) * sum(|w|) + c2 (1) * sum(w ** 2). "ap" is the
        averaged perceptron. So is "perceptron", which ignores c1 and c2, and stops after an epoch with no mistake.
    max_iterations: the most iterations, or epochs (100); training stops earlier once it has converged.
    num_memories, max_linesearch: the steps that L-BFGS remembers (6), and the most trials of a line search (30).
    period, delta: L-BFGS stops when `period` iterations (10) gain less than `delta` (1e-5) of the objective.
    epsilon: L-BFGS also stops when the gradient's norm is this share of the weights' (0). Any other value than 0 turns
        off its faster second stage. The perceptron stops when at most this share of the tokens is wrong.
    linesearch: has no effect. Nor has keep_tempfiles, except on the `modelfile` of `sklearn_crfsuite.CRF`.
        The options of other algorithms raise an error.
    min_freq: a pair gets no weight if its values sum to less. min_count: attributes seen fewer times are dropped.
    all_possible_states, all_possible_transitions: also give weights to pairs that the training set never shows.
    verbose: print a line for each iteration.
    model_filename: a file that `fit` writes in CRFsuite's format, and that a CRF without a model reads on first use.
    warm_start: True starts `fit` from the current weights, and keeps only those that the new data has. "adapt" keeps
        them all, and applies c1 and c2 to their changes, so that a few new examples can correct a model.
    n_jobs: threads for L-BFGS, or -1 for one on each core. The same number always gives the same model.
    progress: called after each iteration with its `iteration`, `max_iterations` and `objective`.

    The prediction methods take `constraints`, which has None or a dict for each sequence. The dict maps a token's
    position to its label, to a set of allowed labels, or to {label: confidence}, where 0 forbids and 1 forces.
    """

    n_iter_: int
    objective_: float | None
    training_log_: "TrainingLog | _OrNone" = None
    _model: NamedChain | None = None
    _tagger: "Tagger | None" = None
    _MEASURES_WEIGHTS = False  # whether the log has the weights' count and norm unasked, which costs a pass over them

    def fit(
        self,
        X: Iterable[Any],
        y: Iterable[Iterable[str]],
        X_dev: Iterable[Any] | None = None,
        y_dev: Iterable[Iterable[str]] | None = None,
        *,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Train on X and y, with an optional weight for each sequence.

        X_dev and y_dev are scored after each iteration, for `training_log_` and `verbose`. If training fails or is
        interrupted, the previous model is kept.
        """
        # What only CRFsuite's users or a training need is imported on use, here and below.
        from ecrf.crf.crfsuite.training_log import Holdout, Recorder

        options = self._translate_options(self._gather_options())
        if (X_dev is None) != (y_dev is None):
            raise InputError("only one of X_dev and y_dev is given; give both or neither")
        if (path := self._get_path()) is not None:
            check_writable(path)
        previous = self._find_model() if self.warm_start else None
        prior = self._get_model() if self.warm_start == "adapt" else None
        names = NameTable()
        sequences = read_training_features(X, names)
        token_labels = read_labels(y, sequences.starts)
        labels = self._order_labels(token_labels)
        holdout = None if X_dev is None or y_dev is None else Holdout(X_dev, y_dev, labels)
        recorder = Recorder(holdout, verbose=self.verbose, progress=self.progress)
        chain = train_chain(
            sequences,
            number_labels(token_labels, labels, sequences.starts),
            labels,
            sequence_weights=sample_weight,
            initial=None if previous is None else previous.chain,
            prior=None if prior is None else prior.chain,
            decorrelate=True,
            progress=recorder.progress,
            watch=recorder.watch if self._MEASURES_WEIGHTS or self.verbose or holdout else None,
            **options,
        )
        text, lengths = names.names_of(chain.keys)
        model, log = NamedChain(chain, text, lengths.astype(np.uint32)), recorder.finish()
        if prior is not None:
            model = model.add_names(prior)
        if path is not None:
            from ecrf.crf.crfsuite.model_file import pack_crfsuite

            with replace_atomically(path) as file:
                file.write(pack_crfsuite(model))
        self._set_model(model, len(log.iterations), log.iterations[-1]["loss"] if log.iterations else None)
        self.training_log_ = log
        return self

    def predict(self, X: Iterable[Any], *, constraints: Constraints | None = None) -> list[list[str]]:
        """Return the most probable labels of each sequence."""
        if constraints is None:
            return PredictionList(predict_labels((self._model or self._get_model()).chain, X))
        chain, scores, starts = self._compute_scores(X, constraints)
        return PredictionList(chain.best_labels(scores, starts))

    def predict_single(self, xseq: Any) -> list[str]:
        """Return the most probable labels of one sequence."""
        return predict_labels((self._model or self._get_model()).chain, [xseq])[0]

    def predict_nbest(
        self, X: Iterable[Any], n: int, *, constraints: Constraints | None = None
    ) -> list[list[tuple[list[str], float]]]:
        """Return up to n (labels, log-probability) pairs for each sequence, best first."""
        chain, scores, starts = self._compute_scores(X, constraints)
        paths, log_probabilities = chain.nbest(scores, starts, n)
        labels = np.array(chain.labels, object)
        return [
            [(labels[paths[rank, first:end]].tolist(), value) for rank, value in enumerate(row) if value > -np.inf]
            for (first, end), row in zip(pairwise(starts.tolist()), log_probabilities.tolist(), strict=True)
        ]

    def predict_proba(self, X: Iterable[Any], *, constraints: Constraints | None = None) -> list[Floats]:
        """Return a [tokens, labels] array of marginals for each sequence, with columns in the order of `classes_`."""
        chain, scores, starts = self._compute_scores(X, constraints)
        marginals = chain.marginals(scores, starts)
        return [marginals[first:end] for first, end in pairwise(starts.tolist())]

    def predict_marginals(
        self, X: Iterable[Any], *, constraints: Constraints | None = None
    ) -> list[list[dict[str, float]]]:
        """Return the marginals as a {label: probability} dict for each token, as sklearn-crfsuite does."""
        chain, scores, starts = self._compute_scores(X, constraints)
        return marginal_dicts(chain.marginals(scores, starts), starts, chain.labels)

    def predict_marginals_single(self, xseq: Any) -> list[dict[str, float]]:
        """Return a {label: probability} dict for each token of one sequence."""
        chain, scores, starts = self._compute_scores([xseq], None)
        return marginal_dicts(chain.marginals(scores, starts), starts, chain.labels)[0]

    def span_probabilities(
        self,
        X: Iterable[Any],
        y: Iterable[Iterable[str]],
        spans: Iterable[Iterable[tuple[int, int]]],
        *,
        constraints: Constraints | None = None,
    ) -> list[list[float]]:
        """Return, for each (start, end) listed for a sequence, the probability that its tokens are labelled as in y."""
        chain, scores, starts = self._compute_scores(X, constraints)
        path = number_labels(read_labels(y, starts), chain.labels, starts)
        table, offsets = _flatten_spans(spans, starts)
        order = np.argsort(table[:, 0], kind="stable")
        probabilities = np.empty(len(table))
        probabilities[order] = chain.span_probabilities(scores, starts, path, table[order])
        return [probabilities[first:end].tolist() for first, end in pairwise(offsets)]

    def score(self, X: Iterable[Any], y: Iterable[Iterable[str]]) -> float:
        """Return the share of tokens that are labelled as in y. y may hold labels that the model lacks."""
        chain, scores, starts = self._compute_scores(X, None)
        gold = read_labels(y, starts)
        if not gold:
            raise InputError("X has no tokens to score; give at least one labelled sequence")
        correct: int = sum(map(operator.eq, gold, np.array(chain.labels, object)[chain.viterbi(scores, starts)]))
        return correct / len(gold)

    @property
    def classes_(self) -> list[str] | _OrNone:
        """The labels: sorted, or in the order of the CRFsuite model or of the `classes` that they came from."""
        return (model := self._find_model()) and list(model.chain.labels)

    @property
    def attributes_(self) -> list[str] | _OrNone:
        """The attributes that have a weight. The list is rebuilt on each access."""
        return (model := self._find_model()) and model.list_attributes()

    @property
    def num_attributes_(self) -> int | _OrNone:
        return (model := self._find_model()) and len(model.chain.keys)

    @property
    def state_features_(self) -> dict[tuple[str, str], float] | _OrNone:
        """The state weights that are not 0, as {(attribute, label): weight}. The dict is rebuilt on each access."""
        return (model := self._find_model()) and model.list_state_weights()

    @property
    def transition_features_(self) -> dict[tuple[str, str], float] | _OrNone:
        """The transition weights that are not 0, as {(label, next label): weight}."""
        return (model := self._find_model()) and model.list_transition_weights()

    @property
    def size_(self) -> int | _OrNone:
        """The size in bytes of the file that `save` would write."""
        return (model := self._find_model()) and len(pack_model(self._describe(model), model.to_arrays()))

    @property
    def tagger_(self) -> "Tagger | _OrNone":
        """The model with the methods of python-crfsuite's Tagger: labels, set, tag, probability, marginal and info."""
        if self._tagger is None and (model := self._find_model()):
            from ecrf.crf.crfsuite.tagger import Tagger

            self._tagger = Tagger(model)
        return self._tagger

    @classmethod
    def from_weights(
        cls,
        state_features: Any,
        transition_features: Any = None,
        *,
        classes: Iterable[str] | None = None,
        attributes: Iterable[str] | None = None,
        **options: Any,
    ) -> Self:
        """Make a trained model from weights, given as dicts like `state_features_` and `transition_features_`.

        The state weights may also be a dense or sparse [attributes, classes] array, and the transitions a [from, to]
        array. `classes` then names the labels, and `attributes` the rows; by default, row i is the weight of column i
        of a matrix in X.
        """
        crf = cls().set_params(**options)
        crf._set_model(NamedChain.from_weights(state_features, transition_features, classes, attributes))
        return crf

    def save(self, path: ModelFile) -> None:
        """Write the model and its training options, as arrays and JSON, to a path or a binary stream."""
        model = self._get_model()
        write_model(path, self._describe(model), model.to_arrays())

    @classmethod
    def load(cls, path: ModelFile) -> Self:
        """Read a model that `save` or CRFsuite wrote, from a path or a binary stream. It cannot run code."""
        name, crf = name_of(path), cls()
        with open_model(path) as file:
            if is_crfsuite(file):
                from ecrf.crf.crfsuite.model_file import read_crfsuite

                crf._set_model(read_crfsuite(file, name))
                return crf
            metadata, arrays = unpack_model(file, name)
        if metadata.get("content") != _CONTENT:
            raise InputError(f"{name} was not written by CRF.save; open an extractor's model with ecrf.load")
        try:
            options = dict(metadata["options"])
            if not options.keys().isdisjoint(_UNSAVED):
                raise ValueError("foreign option")
            crf.set_params(**{option: _to_json_value(option, value) for option, value in options.items()})
            model = NamedChain.from_arrays(metadata["labels"], arrays)
            crf._set_model(model, int(metadata["iterations"]), metadata["objective"])
        except (KeyError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"the model {name} is damaged; fetch or train it again") from error
        return crf

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_tagger": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Parameters.__init__(self)  # A pickle of ecrf 0.1 has fewer options, and holds its chain and names apart.
        vars(self).update(state)
        if chain := vars(self).pop("_chain", None):
            names = vars(self).pop("_names")
            self._model = NamedChain(chain, names["names"], names["name_lengths"])

    def __sklearn_is_fitted__(self) -> bool:
        return self._find_model() is not None

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is installed. A classifier's tag would make it stratify folds by y.
        utils = importlib.import_module("sklearn.utils")
        return utils.Tags(None, utils.TargetTags(required=True), input_tags=utils.InputTags(two_d_array=False))

    def _translate_options(self, options: dict[str, Any]) -> dict[str, Any]:
        return translate_options(options, self._DEFAULTS)

    @staticmethod
    def _order_labels(token_labels: list[str]) -> tuple[str, ...]:
        return tuple(sorted(map(str.__str__, set(token_labels))))

    def _set_model(self, model: NamedChain, iterations: int = 0, objective: float | None = None) -> None:
        self._model, self._tagger, self.n_iter_, self.objective_ = model, None, iterations, objective

    def _get_path(self) -> str | os.PathLike[str] | None:
        if self.model_filename is not None and not is_path(self.model_filename):
            raise InputError(f"model_filename is {self.model_filename!r:.40}; give a path, or use CRF.load and save")
        return self.model_filename

    def _find_model(self) -> NamedChain | None:
        """Return the model, which is read from model_filename if there is none yet and that file has content."""
        if self._model is None and (path := self._get_path()) and os.path.exists(path) and os.path.getsize(path):
            stored = CRF.load(path)
            self._set_model(stored._get_model(), stored.n_iter_, stored.objective_)
        return self._model

    def _get_model(self) -> NamedChain:
        if (model := self._find_model()) is None:
            absent = f", and {self.model_filename} is missing or empty" if self.model_filename else ""
            raise _NotFittedError(f"this CRF has not been trained{absent}; call fit, or open a saved one with CRF.load")
        return model

    def _describe(self, model: NamedChain) -> dict[str, Any]:
        """Return the metadata of the model's file."""
        options = {
            name: _to_json_value(name, value)
            for name, value in self._gather_options().items()
            if value is not None and name not in _UNSAVED
        }
        outcome = {"iterations": self.n_iter_, "objective": self.objective_}
        return {"content": _CONTENT, "labels": model.chain.labels, "options": options, **outcome}

    def _compute_scores(self, X: Iterable[Any], constraints: Constraints | None) -> tuple[Chain, Floats, Offsets]:
        """Return the chain, the [N, L] label scores of X with the constraints applied, and the sequences' offsets."""
        chain = (self._model or self._get_model()).chain
        starts, indptr, keys, values = read_features(X)
        scores = chain.unchecked_scores(indptr, keys, values)
        if constraints is not None:
            apply_constraints(scores, starts, chain.labels, constraints)
        return chain, scores, starts


class _NotFittedError(EcrfError, AttributeError):
    """The CRF has not been trained. Like scikit-learn's error, it is both a ValueError and an AttributeError."""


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


def _to_json_value(name: str, option: Any) -> Any:
    """Convert an option to a type that JSON can hold. A parameter search passes NumPy scalars, for example."""
    if isinstance(option, np.generic):
        return option.item()
    try:
        return option if option is None or isinstance(option, str | int) else float(option)
    except TypeError:
        raise InputError(
            f"{name} is {option!r:.40}, which a model file cannot hold; give a number or a string"
        ) from None
