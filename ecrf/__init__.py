"""Turn messy text into structured records.

>>> import ecrf
>>> ecrf.load("citation").extract("D. Knuth. Literate programming. The Computer Journal, 27(2), 1984.").record["title"]
'Literate programming'

This module holds the public names. Start reading at `ecrf.api`; docs/development.md has a map of the packages.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ecrf.errors import (
    ConflictError,
    EcrfError,
    EcrfWarning,
    InputError,
    LimitError,
    NotFoundError,
    StoreBusyError,
    StoreError,
)
from ecrf.version import __version__ as __version__

if TYPE_CHECKING:
    from ecrf import sklearn_crfsuite
    from ecrf.api.catalogue import catalogue
    from ecrf.api.database import Database
    from ecrf.api.dedupe import Deduplicated, dedupe
    from ecrf.api.extractor import Extractor
    from ecrf.api.mining import mine, mine_many
    from ecrf.api.models import evaluate, load, train
    from ecrf.api.writing import write
    from ecrf.crf.estimator import CRF
    from ecrf.crf.graph.model import FactorGraph
    from ecrf.crf.graph.training import train_em, train_perceptron
    from ecrf.datatypes import Block, Example, Look, Result, Run, Span
    from ecrf.dict_types import ObjectDict, ProductDict, ResultDict
    from ecrf.extraction.metrics import Evaluation
    from ecrf.kinds.custom.definition import Kind
    from ecrf.object_types import Mention, Object
    from ecrf.product_types import Catalogue, Feature, Mined, MinedTuple, Offer, Product, ProductFeature
    from ecrf.record_types import CslItem, HeaderRecord, OfferRecord, PersonRecord

__all__ = [
    "CRF",
    "Block",
    "Catalogue",
    "ConflictError",
    "CslItem",
    "Database",
    "Deduplicated",
    "EcrfError",
    "EcrfWarning",
    "Evaluation",
    "Example",
    "Extractor",
    "FactorGraph",
    "Feature",
    "HeaderRecord",
    "InputError",
    "Kind",
    "LimitError",
    "Look",
    "Mention",
    "Mined",
    "MinedTuple",
    "NotFoundError",
    "Object",
    "ObjectDict",
    "Offer",
    "OfferRecord",
    "PersonRecord",
    "Product",
    "ProductDict",
    "ProductFeature",
    "Result",
    "ResultDict",
    "Run",
    "Span",
    "StoreBusyError",
    "StoreError",
    "catalogue",
    "dedupe",
    "evaluate",
    "load",
    "mine",
    "mine_many",
    "sklearn_crfsuite",
    "train",
    "train_em",
    "train_perceptron",
    "write",
]

# Imported on first use, so that a program pays only for the part that it needs.
_MODULES = {
    "CRF": "ecrf.crf.estimator",
    "Database": "ecrf.api.database",
    "Evaluation": "ecrf.extraction.metrics",
    "Extractor": "ecrf.api.extractor",
    "FactorGraph": "ecrf.crf.graph.model",
    "Kind": "ecrf.kinds.custom.definition",
    "catalogue": "ecrf.api.catalogue",
    **dict.fromkeys(("Catalogue", "Offer", "Product", "ProductFeature"), "ecrf.product_types"),
    "write": "ecrf.api.writing",
    **dict.fromkeys(("Deduplicated", "dedupe"), "ecrf.api.dedupe"),
    **dict.fromkeys(("evaluate", "load", "train"), "ecrf.api.models"),
    **dict.fromkeys(("mine", "mine_many"), "ecrf.api.mining"),
    **dict.fromkeys(("train_em", "train_perceptron"), "ecrf.crf.graph.training"),
    **dict.fromkeys(("Block", "Example", "Look", "Result", "Run", "Span"), "ecrf.datatypes"),
    **dict.fromkeys(("Mention", "Object"), "ecrf.object_types"),
    **dict.fromkeys(("Feature", "Mined", "MinedTuple"), "ecrf.product_types"),
    **dict.fromkeys(("CslItem", "HeaderRecord", "OfferRecord", "PersonRecord"), "ecrf.record_types"),
    **dict.fromkeys(("ObjectDict", "ProductDict", "ResultDict"), "ecrf.dict_types"),
}

if not TYPE_CHECKING:  # so that a type checker still reports a misspelt name

    def __getattr__(name):
        if name == "sklearn_crfsuite":
            return import_module(f"ecrf.{name}")
        if name not in _MODULES:
            raise AttributeError(f"module 'ecrf' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_MODULES[name]), name)
        return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
