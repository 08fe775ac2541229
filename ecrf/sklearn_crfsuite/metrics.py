"""Measures of labelled sequences. Each flat one is scikit-learn's measure of that name, taken over all tokens."""

from collections.abc import Collection, Iterable
from typing import Any

from ecrf.errors import EcrfError, InputError
from ecrf.sklearn_crfsuite.utils import flatten

_Labels = Iterable[Iterable[Any]]


def flat_accuracy_score(y_true: _Labels, y_pred: _Labels) -> Any:
    return _measure_tokens("accuracy_score", y_true, y_pred)


def flat_precision_score(y_true: _Labels, y_pred: _Labels, **options: Any) -> Any:
    return _measure_tokens("precision_score", y_true, y_pred, **options)


def flat_recall_score(y_true: _Labels, y_pred: _Labels, **options: Any) -> Any:
    return _measure_tokens("recall_score", y_true, y_pred, **options)


def flat_f1_score(y_true: _Labels, y_pred: _Labels, **options: Any) -> Any:
    return _measure_tokens("f1_score", y_true, y_pred, **options)


def flat_fbeta_score(y_true: _Labels, y_pred: _Labels, beta: float, **options: Any) -> Any:
    return _measure_tokens("fbeta_score", y_true, y_pred, beta=beta, **options)


def flat_classification_report(y_true: _Labels, y_pred: _Labels, labels: Any = None, **options: Any) -> Any:
    return _measure_tokens("classification_report", y_true, y_pred, labels=labels, **options)


def sequence_accuracy_score(y_true: Collection[Iterable[Any]], y_pred: Collection[Iterable[Any]]) -> float:
    """Return the share of sequences in which every label is right, or 0 if there are no sequences."""
    if len(y_true) != len(y_pred):
        raise InputError(f"y_true has {len(y_true)} sequences and y_pred has {len(y_pred)}; give as many of each")
    return sum(list(gold) == list(found) for gold, found in zip(y_true, y_pred, strict=True)) / max(len(y_true), 1)


def _measure_tokens(measure: str, y_true: _Labels, y_pred: _Labels, **options: Any) -> Any:
    try:
        from sklearn import metrics
    except ImportError as error:
        raise EcrfError(f"flat_{measure} needs scikit-learn; run `pip install scikit-learn`") from error
    return getattr(metrics, measure)(flatten(y_true), flatten(y_pred), **options)
