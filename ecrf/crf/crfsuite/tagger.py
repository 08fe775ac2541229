"""A model behind the methods of python-crfsuite's `Tagger`, which sklearn-crfsuite offers as `tagger_`."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from ecrf.crf.features import number_labels, read_features, read_labels, unknown_label_error
from ecrf.crf.named_chain import NamedChain
from ecrf.crf.sequences import Floats
from ecrf.errors import InputError


@dataclass(frozen=True)
class ModelInfo:
    """A model's content. As in python-crfsuite, `labels` and `attributes` give each name's number as a string."""

    header: dict[str, str]
    labels: dict[str, str]
    attributes: dict[str, str]
    transitions: dict[tuple[str, str], float]
    state_features: dict[tuple[str, str], float]


class Tagger:
    """Labels one sequence at a time. It remembers the last sequence, so threads cannot share it."""

    def __init__(self, model: NamedChain) -> None:
        self._model, self._chain = model, model.chain
        self._label_ids = {label: number for number, label in enumerate(self._chain.labels)}
        self.set([])

    def labels(self) -> list[str]:
        return list(self._chain.labels)

    def set(self, xseq: Any) -> None:
        """Make this the sequence that the other methods are about."""
        self._starts, indptr, keys, values = read_features([xseq])
        self._scores = self._chain.unchecked_scores(indptr, keys, values)
        self._marginals: Floats | None = None

    def tag(self, xseq: Any = None) -> list[str]:
        """Return the most probable labels of `xseq`, or else of the current sequence."""
        if xseq is not None:
            self.set(xseq)
        return self._chain.best_labels(self._scores, self._starts)[0]

    def probability(self, yseq: Iterable[str]) -> float:
        """Return the probability that the current sequence has these labels."""
        path = number_labels(read_labels([yseq], self._starts), self._chain.labels, self._starts)
        if not len(path):
            return 1.0
        return float(self._chain.span_probabilities(self._scores, self._starts, path, np.array([0, len(path), -1]))[0])

    def marginal(self, y: str, pos: int) -> float:
        """Return the probability that token `pos` of the current sequence has the label `y`."""
        if not isinstance(y, str) or y not in self._label_ids:
            raise unknown_label_error(y, self._chain.labels, "the call")
        if not isinstance(pos, Integral) or not 0 <= pos < len(self._scores):
            raise InputError(f"the sequence has no token {pos!r:.40}; call `set`, and give a position from 0 within it")
        if self._marginals is None:
            self._marginals = self._chain.marginals(self._scores, self._starts)
        return float(self._marginals[pos, self._label_ids[y]])

    def info(self) -> ModelInfo:
        attributes = {name: str(number) for number, name in enumerate(self._model.list_attributes())}
        return ModelInfo(
            {"num_labels": str(len(self._label_ids)), "num_attrs": str(len(attributes))},
            {label: str(number) for label, number in self._label_ids.items()},
            attributes,
            self._model.list_transition_weights(),
            self._model.list_state_weights(),
        )
