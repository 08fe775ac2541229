"""Stands in for the package sklearn-crfsuite: write `from ecrf import sklearn_crfsuite` in place of its import.

Only `metrics` and `scorers` need scikit-learn.
"""

from importlib import import_module
from types import ModuleType

from ecrf.sklearn_crfsuite import metrics, utils
from ecrf.sklearn_crfsuite.estimator import CRF

__all__ = ["CRF", "metrics", "utils"]


def __getattr__(name: str) -> ModuleType:
    if name != "scorers":  # It imports scikit-learn, so it waits until it is used.
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
