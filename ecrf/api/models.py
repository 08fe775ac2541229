"""Loading, training and evaluating extractors.

The code for training, for databases and for users' kinds is imported on first use, so that `load` starts quickly.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, overload

from ecrf.api.extractor import Extractor
from ecrf.errors import InputError
from ecrf.extraction.additions import additions_of
from ecrf.extraction.model import Model
from ecrf.kinds.loading import open_kind, open_model, read_definition
from ecrf.kinds.registry import KINDS as KINDS
from ecrf.kinds.registry import load_shipped_model
from ecrf.log import Log

if TYPE_CHECKING:
    from ecrf.api.database import Database
    from ecrf.database.store import Store
    from ecrf.datatypes import Example, RecordT
    from ecrf.extraction.examples import Corpus
    from ecrf.extraction.features.lexicon import Lexicon
    from ecrf.extraction.kind import KindSpec
    from ecrf.extraction.metrics import Evaluation
    from ecrf.extraction.training import Progress
    from ecrf.kinds.custom.definition import Kind
    from ecrf.record_types import CslItem, HeaderRecord, OfferRecord, PersonRecord

    class _LoadOptions(TypedDict, total=False):
        database: Database | str | os.PathLike[str] | None
        tau: float | None
        kind: Kind | str | os.PathLike[str] | None


_log = Log(__name__)


@overload
def load(model: Literal["citation"], **options: Unpack[_LoadOptions]) -> Extractor[CslItem]: ...
@overload
def load(model: Literal["header"], **options: Unpack[_LoadOptions]) -> Extractor[HeaderRecord]: ...
@overload
def load(model: Literal["homepage"], **options: Unpack[_LoadOptions]) -> Extractor[PersonRecord]: ...
@overload
def load(model: Literal["product"], **options: Unpack[_LoadOptions]) -> Extractor[OfferRecord]: ...
@overload
def load(model: Extractor[RecordT], **options: Unpack[_LoadOptions]) -> Extractor[RecordT]: ...
@overload
def load(model: str | os.PathLike[str], **options: Unpack[_LoadOptions]) -> Extractor: ...
def load(
    model: Extractor | str | os.PathLike[str],
    *,
    database: Database | str | os.PathLike[str] | None = None,
    tau: float | None = None,
    kind: Kind | str | os.PathLike[str] | None = None,
) -> Extractor:
    """Open the shipped model of a kind, such as "citation", a model file, or another extractor's model.

    What `database` holds then guides the labels; it is only read. Its evidence also constrains them where it is surer
    than `tau`, which is 0.9 by default. A tau of 1 switches the constraints off.
    A model file of a `Kind` with Python functions needs that `kind`. It may have another selector than in training.
    """
    if tau is not None and not (isinstance(tau, Real) and 0.5 <= tau <= 1):
        raise InputError(f"tau is {tau!r:.40}: give a confidence from 0.5 to 1")
    definition = None if kind is None else read_definition(kind)
    opened, store = _open_model(model, definition), _open_store(database)
    if store:
        from ecrf.api.stored_kinds import StoredKinds

        StoredKinds(store).check_name(opened.kind.name, is_own=opened.kind.definition_json is not None)
    return Extractor(opened, store, tau)


def train(
    kind: Kind | str | os.PathLike[str],
    examples: Iterable[Corpus] | Corpus,
    *,
    base: Extractor | str | os.PathLike[str] | None = None,
    database: Database | str | os.PathLike[str] | None = None,
    c1: float | None = None,
    c2: float | None = None,
    max_iterations: int | None = None,
    n_jobs: int = 1,
    progress: Progress | None = None,
) -> Extractor:
    """Train a model of a shipped kind, a `Kind` or a .toml file's, on examples, results or corpus files.

    With `base`, the examples adjust that model, which keeps what they do not contradict: twenty corrections are
    enough, and a label that it lacks is added. Without it they are all that the model learns from, apart from
    the kind's shipped word counts.
    With `database`, the model also learns how far to trust a database's evidence, and comes with that one attached.
    `c1` and `c2` weigh the L1 and L2 penalties. `progress` is called with a stage's name, the steps done and the total.

    By default `c1` and `c2` are 0.02 and 0.2; for your own kind, 0 and 0.05; with a base, 0.05 and 1. `max_iterations`
    is 100 by default, or 30 with a base. `n_jobs` is the number of threads.
    """
    from ecrf.extraction.adjusting import ADJUSTING, adjust
    from ecrf.extraction.examples import warn_of_empty_spans
    from ecrf.extraction.signs import find_signs
    from ecrf.extraction.training import Settings, fit

    start, store = None if base is None else _open_base(kind, base), _open_store(database)
    spec, corpus = _gather_for_training(kind, examples, start)
    spec = open_kind(kind, additions_of(spec).with_signs(find_signs(spec, corpus)))
    warn_of_empty_spans(spec, corpus)
    _log.info("%s a model of the kind %s on %d examples", "adjusting" if start else "training", spec.name, len(corpus))
    is_custom = spec.definition_json is not None
    if start:
        defaults = ADJUSTING
    elif is_custom:
        defaults = Settings(c1=0.0, c2=0.05)  # With a few dozen examples, L1 would remove features that are needed.
    else:
        defaults = Settings()
    options: dict[str, Any] = {"c1": c1, "c2": c2, "max_iterations": max_iterations, "n_jobs": n_jobs}
    settings = replace(defaults, **{name: value for name, value in options.items() if value is not None})
    if is_custom:
        from ecrf.kinds.custom.kind import add_plain_copies

        corpus = add_plain_copies(corpus)
    if start:
        model = adjust(start, spec, corpus, settings, progress=progress, store=store)
    else:
        model = fit(spec, corpus, _borrow_lexicon(spec), settings, progress=progress, store=store)
    _log.info("trained a model of the kind %s", spec.name)
    return Extractor(model, store)


def evaluate(
    model: Extractor | str | os.PathLike[str],
    examples: Iterable[Corpus] | Corpus,
    *,
    database: Database | str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Compare a model's labels with those of examples or corpus files.

    `model` is an extractor, a kind's name or a model's path. What `database` holds guides the labels, as in `load`.
    `progress` is called with a stage's name, the steps done and the total.
    """
    from ecrf.extraction.examples import gather_examples
    from ecrf.extraction.metrics import evaluate_model

    extractor = model if isinstance(model, Extractor) and database is None else load(model, database=database)
    return evaluate_model(extractor._labeller, gather_examples(extractor._model.kind, examples), progress)


def read_examples(
    kind: Extractor | Kind | str | os.PathLike[str],
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    base: Extractor | str | os.PathLike[str] | None = None,
) -> list[Example]:
    """Read a labelled corpus, and check its labels against those of a kind or of an extractor.

    `train` and `evaluate` take a corpus's path too. Use this for a file whose encoding cannot be told.
    With the `base` that they are to adjust, the examples may have new labels.
    """
    from ecrf.extraction.examples import gather_examples, read_examples

    if isinstance(kind, Extractor):
        start, spec = None, kind._model.kind
    else:
        start = None if base is None else _open_base(kind, base)
        spec = start.kind if start else open_kind(kind)
    examples = read_examples(path, spec, encoding)
    if not any(example.spans for example in examples):
        raise InputError(f"{path}: nothing in it is labelled; tag the fields, or leave the file out")
    if isinstance(kind, Extractor):
        return gather_examples(spec, examples)
    return _gather_for_training(kind, examples, start)[1]


def _open_base(kind: Kind | str | os.PathLike[str], base: Extractor | str | os.PathLike[str]) -> Model:
    """Open the model that training is to adjust. A user's kind may have gained attributes since it was trained."""
    spec = open_kind(kind)
    definition = read_definition(kind) if spec.definition_json else None
    model = open_model(base._model if isinstance(base, Extractor) else base, definition, may_grow=True)
    if model.kind.name == spec.name and model.kind.definition_json and not definition:
        raise InputError(f"the base model reads a {spec.name} of your own, not the shipped kind: give its .toml file")
    if model.kind.name != spec.name:
        raise InputError(f"the base model reads {model.kind.name}, not {spec.name}: give a base of the same kind")
    return model


def _gather_for_training(
    kind: Kind | str | os.PathLike[str], sources: Iterable[Corpus] | Corpus, base: Model | None
) -> tuple[KindSpec, list[Example]]:
    """Return the kind with the labels that the base and the examples add to it, and the checked examples."""
    from ecrf.extraction.examples import collect_examples, gather_examples
    from ecrf.extraction.new_labels import find_new_labels

    spec = base.kind if base else open_kind(kind)
    examples = collect_examples(spec, sources)
    if base:
        spec = open_kind(kind, additions_of(spec).with_labels(find_new_labels(spec, examples)))
    return spec, gather_examples(spec, examples)


def _borrow_lexicon(kind: KindSpec) -> Lexicon:
    """Return the shipped model's word counts. A user's kind takes the general classes, such as names, of citations."""
    if kind.definition_json is None:
        return load_shipped_model(kind.name).featuriser.lexicon
    from ecrf.kinds.custom.features import LEXICON_CLASSES

    return load_shipped_model("citation").featuriser.lexicon.select_classes(LEXICON_CLASSES)


def _open_model(model: Extractor | str | os.PathLike[str], definition: Kind | None) -> Model:
    return open_model(model._model if isinstance(model, Extractor) else model, definition)


def _open_store(database: Database | str | os.PathLike[str] | None) -> Store | None:
    if database is None:
        return None
    from ecrf.api.database import Database

    if not isinstance(database, Database | str | os.PathLike):
        raise InputError(f"the database is a {type(database).__name__}: give an ecrf.Database or its path")
    return (database if isinstance(database, Database) else Database(database, create=False))._store
