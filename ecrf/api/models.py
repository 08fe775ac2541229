"""Load, train and evaluate extractors, naming kinds and models as users do."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

from ecrf.api.extractor import Extractor
from ecrf.errors import EcrfError
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Model, load_model

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.api.database import Database
    from ecrf.database.store import Store
    from ecrf.datatypes import Mined
    from ecrf.extraction.examples import Corpus
    from ecrf.extraction.metrics import Evaluation
    from ecrf.extraction.training import Progress
    from ecrf.kinds.custom.definition import Kind as OwnKind

KINDS = ("citation", "header", "homepage")


def load(
    model: Extractor | str | os.PathLike[str],
    *,
    database: Database | str | os.PathLike[str] | None = None,
    tau: float | None = None,
    kind: OwnKind | str | os.PathLike[str] | None = None,
) -> Extractor:
    """Open the shipped model of a kind, such as "citation", a model file, or another extractor's model.

    What `database` holds then guides the labels; it is only read. Its evidence also constrains them where it is surer
    than `tau`, which is 0.9 by default. A tau of 1 switches the constraints off.
    A model file of a `Kind` with Python functions needs that `kind`. It may have another selector than in training.
    """
    if tau is not None and not (isinstance(tau, Real) and 0.5 <= tau <= 1):
        raise EcrfError(f"tau is {tau!r:.40}: give a confidence from 0.5 to 1")
    return _attached(_model_of(model, None if kind is None else _own_kind(kind)), _store_of(database), tau)


def train(
    kind: OwnKind | str | os.PathLike[str],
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
    enough. Without it they are all that the model learns from, apart from the kind's shipped word counts.
    With `database`, the model also learns how far to trust a database's evidence, and comes with that one attached.
    `c1` and `c2` weigh the L1 and L2 penalties. `progress` is called with a stage's name, the steps done and the total.
    """
    from ecrf.extraction.examples import gather_examples
    from ecrf.extraction.training import Settings, fit, replay_examples

    found, store = kind_to_train(kind), _store_of(database)
    start = None if base is None else _model_of(base, _own_kind(kind) if found.description else None)
    if start and start.kind.name != found.name:
        raise EcrfError(f"the base model reads {start.kind.name}, not {found.name}: give a base of the same kind")
    given: dict[str, Any] = {"c1": c1, "c2": c2, "max_iterations": max_iterations, "n_jobs": n_jobs}
    defaults = Settings(c1=0.0, c2=1.0, max_iterations=30, forgetting=0.0) if start else Settings()
    if found.description and not start:  # Of a few dozen examples, no feature can be spared.
        defaults = Settings(c1=0.0, c2=0.05)
    settings = replace(defaults, **{name: value for name, value in given.items() if value is not None})
    gathered = gather_examples(found, examples) + (replay_examples(start) if start else [])
    lexicon = (start or _shipped("citation" if found.description else found.name)).featuriser.lexicon
    if found.description:
        from ecrf.kinds.custom.features import LEXICON_CLASSES
        from ecrf.kinds.custom.kind import with_plain_copies

        gathered, lexicon = with_plain_copies(gathered), lexicon if start else lexicon.only(LEXICON_CLASSES)
    return _attached(fit(found, gathered, lexicon, settings, base=start, progress=progress, store=store), store)


def evaluate(
    model: Extractor | str | os.PathLike[str],
    examples: Iterable[Corpus] | Corpus,
    *,
    database: Database | str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Compare a model's labels with those of examples or corpus files."""
    from ecrf.extraction.examples import gather_examples
    from ecrf.extraction.metrics import score

    extractor = model if isinstance(model, Extractor) and database is None else load(model, database=database)
    return score(extractor._labeller, gather_examples(extractor._model.kind, examples), progress)


def mine(
    pages: Iterable[str | os.PathLike[str]] | str | os.PathLike[str],
    *,
    lexicon: Iterable[str] | str | os.PathLike[str] | None = None,
    background: Iterable[str | os.PathLike[str]] | str | os.PathLike[str] = (),
    executor: Executor | None = None,
) -> Mined:
    """Find the (feature, value) tuples on saved pages of one product, line them up, and say which matter.

    `lexicon` holds a few words that name features: a list, a file with one on each line, words between commas, or the
    name of a shipped lexicon. `background` pages show other products of the same shops, and so what is only template.
    A page that cannot be read is listed in `failures`, with an `EcrfWarning`, and the others are still mined.
    A folder stands for the pages in it. `executor` reads the pages; for many products, `mine_many` gains more from it.
    """
    from ecrf.api.mining import mine_files

    return mine_files(pages, lexicon, background, executor)


def mine_many(
    products: Iterable[Iterable[str | os.PathLike[str]] | str | os.PathLike[str]],
    *,
    lexicon: Iterable[str] | str | os.PathLike[str] | None = None,
    background: Iterable[str | os.PathLike[str]] | str | os.PathLike[str] = (),
    executor: Executor | None = None,
) -> Iterator[Mined]:
    """Mine each product, a folder or a list of pages, as `mine` does: lazily and in order.

    An executor is handed whole products. One that fails has no tuples, and its `failures` and a warning say why.
    """
    from ecrf.api.mining import mine_products

    if isinstance(products, str | bytes) or not isinstance(products, Iterable):
        raise EcrfError(f"mine_many takes many products, but got {type(products).__name__}: use mine")
    return mine_products(products, lexicon, background, executor)


def is_kind_file(kind: object) -> bool:
    return isinstance(kind, str | os.PathLike) and os.fspath(kind).lower().endswith(".toml")


def kind_to_train(kind: OwnKind | str | os.PathLike[str]) -> KindSpec:
    if isinstance(kind, str) and not is_kind_file(kind):
        return find_kind(kind)
    from ecrf.kinds.custom.kind import assembled

    return assembled(_own_kind(kind))


def _own_kind(kind: object) -> OwnKind:
    from ecrf.kinds.custom.definition import Kind as OwnKind
    from ecrf.kinds.custom.kind_file import read_kind

    if isinstance(kind, OwnKind):
        return kind
    if isinstance(kind, str | os.PathLike) and is_kind_file(kind):
        return read_kind(kind)
    raise EcrfError(f"{kind!r:.80} describes no kind: give an ecrf.Kind, or the path of a .toml file")


def _restored(given: OwnKind | None, description: object) -> KindSpec:
    from ecrf.kinds.custom.kind import restored

    return restored(description, given)


def _model_of(model: Extractor | str | os.PathLike[str], kind: OwnKind | None = None) -> Model:
    found = _opened(model, kind)
    if kind is None:
        return found
    if found.kind.description is None:
        raise EcrfError(f"the model reads {found.kind.name}, not {kind.name}: give a model of the same kind")
    return Model(
        _restored(kind, found.kind.description), found.chain, found.featuriser.windows, found.featuriser.lexicon
    )


def _opened(model: Extractor | str | os.PathLike[str], kind: OwnKind | None) -> Model:
    if isinstance(model, Extractor):
        return model._model
    if isinstance(model, str) and model in KINDS:
        return _shipped(model)
    if not isinstance(model, str | os.PathLike) or not os.path.lexists(model):
        raise EcrfError(f"{model}: there is no such kind or model file: give {' or '.join(KINDS)}, or a model's path")
    if is_kind_file(model):
        raise EcrfError(f"{model}: this is a kind, not a model: make one with `ecrf train {model} CORPUS -o MODEL`")
    return load_model(model, find_kind, partial(_restored, kind))


def _store_of(database: Database | str | os.PathLike[str] | None) -> Store | None:
    if database is None:
        return None
    from ecrf.api.database import Database

    if not isinstance(database, Database | str | os.PathLike):
        raise EcrfError(f"the database is a {type(database).__name__}: give an ecrf.Database or its path")
    return (database if isinstance(database, Database) else Database(database, create=False))._store


def _attached(model: Model, store: Store | None, tau: float | None = None) -> Extractor:
    if store is None:
        return Extractor(model)
    from ecrf.extraction.evidence.enhanced import TAU, EnhancedModel
    from ecrf.schemas.storage import STORAGE_RULES

    kept = STORAGE_RULES[model.kind.name].kept if model.kind.name in STORAGE_RULES else dict
    return Extractor(model, EnhancedModel(model, store, TAU if tau is None else tau, kept))


def find_kind(name: str) -> KindSpec:
    if name not in KINDS:
        raise EcrfError(
            f"there is no kind {name!r}: this version has {', '.join(KINDS)}; a .toml file describes another"
        )
    if name == "header":
        from ecrf.kinds.header.kind import HEADER

        return HEADER
    if name == "homepage":
        from ecrf.kinds.homepage.kind import HOMEPAGE

        return HOMEPAGE
    from ecrf.kinds.citation.kind import CITATION

    return CITATION


class _ShippedModel(Model):
    """Pickled as its name and its file's checksum."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _same_shipped, (self.kind.name, _checksum(self.kind.name))


def _same_shipped(name: str, checksum: int) -> Model:
    if checksum != _checksum(name):
        raise EcrfError(f"the {name} model here differs from the one that was pickled: install one ecrf everywhere")
    return _shipped(name)


def _shipped_file(name: str) -> Path:
    return Path(__file__).parents[1] / "kinds" / name / "model.ecrf"


@cache
def _checksum(name: str) -> int:
    return crc32(_shipped_file(name).read_bytes())


@cache
def _shipped(name: str) -> Model:
    model = load_model(_shipped_file(name), find_kind)
    return _ShippedModel(model.kind, model.chain, model.featuriser.windows, model.featuriser.lexicon)
