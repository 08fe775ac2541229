"""From files to a product's features, or to those of many products."""

from __future__ import annotations

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ecrf.datatypes import Feature, Mined, MinedTuple
from ecrf.document.detect import PAGE_EXTENSIONS
from ecrf.document.html import Page, read_page
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.limits import MAX_MINED_FRAGMENTS, MAX_MINED_PAGES
from ecrf.mining.attributes import Candidate, disagree
from ecrf.mining.candidates.cues import prior_weights
from ecrf.mining.candidates.lexicon import Lexicon, read_seeds
from ecrf.mining.candidates.observations import observe
from ecrf.mining.candidates.words import terms
from ecrf.mining.importance import reason_for
from ecrf.mining.inference import Inference, infer
from ecrf.parallel.runner import TaskRunner, WorkerCrashed, explained, until_fault
from ecrf.parallel.transfer import Copy, at_hand, copy_of_page

if TYPE_CHECKING:
    from concurrent.futures import Executor

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]
_Read = Page | str  # or the reason why it could not be read
_UNSETTLED = "the pages' evidence did not settle, so the steadiest result is given; doubt low confidences"


class _Common(NamedTuple):
    """What all products share, and so a worker is sent once."""

    seeds: tuple[str, ...]
    background: dict[str, _Read]


def mine_files(
    paths: Paths, lexicon: Lexicon, background: Paths, executor: Executor | None = None, isolate: bool = False
) -> Mined:
    """The executor reads the pages. They form one graph, which is solved here."""
    seeds, sources, others = read_seeds(lexicon), _product(paths), page_files(background, "background")
    read = _read_all([*sources, *others], executor, isolate)
    common = _Common(seeds, {source: read[source] for source in others})
    mined = _mined({source: read[source] for source in sources}, common)
    _warn([*mined.failures.values(), *([] if mined.converged else [_UNSETTLED])])
    return mined


def mine_products(
    products: Iterable[Paths], lexicon: Lexicon, background: Paths, executor: Executor | None, isolate: bool = False
) -> Iterator[Mined]:
    """Each product is one task."""
    common = _Common(read_seeds(lexicon), _read_all(page_files(background, "background"), executor, isolate))
    _warn(page for page in common.background.values() if isinstance(page, str))
    faults: list[Exception] = []
    with TaskRunner(executor, common, isolate=isolate) as crew:
        started = (_start_product(crew, *each) for each in enumerate(until_fault(products, faults), 1))
        for name, finish in crew.ahead(started):
            try:
                mined = finish()
            except WorkerCrashed as lost:
                mined = _failed(name, lost)
            _warn(fault for source, fault in mined.failures.items() if common.background.get(source) != fault)
            _warn([] if mined.converged else [f"{name}: {_UNSETTLED}"])
            yield mined
    if faults:
        raise faults[0]


def page_files(paths: Paths, role: str = "pages") -> list[str]:
    """A folder stands for the pages directly in it: its subfolders hold what browsers save beside a page."""
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    sources = []
    for path in given:
        if not isinstance(path, str | os.PathLike):
            raise EcrfError(f"{role} holds a {type(path).__name__}: give the paths of saved pages")
        sources += _pages_in(os.fspath(path)) if os.path.isdir(path) else [os.fspath(path)]
    return list(dict.fromkeys(sources))


def _pages_in(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise EcrfError(f"cannot read {folder}: {error.strerror}; give a folder that you can read") from error
    names = [name for name in names if name.lower().endswith(PAGE_EXTENSIONS) and name[0] != "."]
    if not names:
        raise EcrfError(f"{folder}: the folder holds no .html file; give saved pages")
    return [os.path.join(folder, name) for name in names]


def _product(paths: Paths) -> list[str]:
    if not (sources := page_files(paths)):
        raise EcrfError("there are no pages to mine: give the path of a saved page")
    if len(sources) > MAX_MINED_PAGES:
        raise EcrfError(f"there are over {MAX_MINED_PAGES:,} pages for one product: give each product its own folder")
    return sources


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, EcrfWarning, stacklevel=4)


def _read_all(sources: list[str], executor: Executor | None, isolate: bool) -> dict[str, _Read]:
    read: dict[str, _Read] = {}
    with TaskRunner(executor, None, isolate=isolate) as crew:
        tasks = ((source, partial(_page, source, _sendable(source, crew))) for source in dict.fromkeys(sources))
        for source, finish in crew.ahead((source, crew.start(work, documents=1)) for source, work in tasks):
            try:
                read[source] = finish()
            except WorkerCrashed as lost:
                read[source] = str(explained(source, lost))
    return read


def _sendable(source: str, crew: TaskRunner[Any]) -> Path | Copy | _Read:
    """What is no ordinary file, such as a pipe or a wrong path, is read or refused here."""
    try:
        if not (os.path.isfile(source) and os.access(source, os.R_OK)):
            return read_page(source)
        return copy_of_page(Path(source), source) if crew.is_remote else Path(source).absolute()
    except Exception as error:
        return str(explained(source, error))


def _page(source: str, sent: Path | Copy | _Read, common: object = None) -> _Read:
    if isinstance(sent, Page | str):
        return sent
    try:
        with at_hand(sent) as file:
            return read_page(file, source=source)
    except Exception as error:
        return str(explained(source, error))


def _start_product(crew: TaskRunner[_Common], number: int, paths: Paths) -> tuple[str, Callable[[], Mined]]:
    """Its name in messages, and the call that waits for it."""
    name = os.fspath(paths) if isinstance(paths, str | os.PathLike) else f"product {number}"
    try:
        sent = {source: _sendable(source, crew) for source in _product(paths)}
    except EcrfError as error:
        return name, partial(_failed, name, error)
    return name, crew.start(partial(_mine_product, name, sent), documents=len(sent))


def _mine_product(name: str, sent: Mapping[str, Path | Copy | _Read], common: _Common) -> Mined:
    try:
        return _mined({source: _page(source, each) for source, each in sent.items()}, common)
    except Exception as error:
        return _failed(name, error)


def _failed(name: str, error: Exception) -> Mined:
    message = str(explained(name, error))
    return _nothing({name: message if f"{name}: " in message else f"{name}: {message}"})


def _nothing(failures: dict[str, str]) -> Mined:
    return Mined(tuples={}, features=(), titles={}, failures=failures, duplicates={}, converged=True)


def _mined(read: Mapping[str, _Read], common: _Common) -> Mined:
    failures: dict[str, str] = {}
    duplicates: dict[str, str] = {}
    known: dict[str, str] = {}
    pages = _distinct(read, known, failures, duplicates)
    # A page that is being mined is no background to itself.
    background = {source: page for source, page in common.background.items() if source not in read}
    others = _distinct(background, known, failures, {})
    if not pages:
        return _nothing(failures)
    if sum(len(page.fragments) for page in pages) > MAX_MINED_FRAGMENTS:
        raise EcrfError(
            f"the pages hold over {MAX_MINED_FRAGMENTS:,} pieces of text, too many for one product; give fewer pages"
        )
    seen = observe(pages, common.seeds, others, prior_weights())
    found = infer(seen, prior_weights())
    tuples, features = results_of([page.source for page in pages], found)
    titles = {view.outline.page.source: view.outline.title for view in seen.pages}
    return Mined(
        tuples=tuples,
        features=features,
        titles=titles,
        failures=failures,
        duplicates=duplicates,
        converged=found.converged,
    )


def _distinct(
    read: Mapping[str, _Read], known: dict[str, str], failures: dict[str, str], duplicates: dict[str, str]
) -> list[Page]:
    """The readable pages whose text is not yet in `known`."""
    pages = []
    for source, page in read.items():
        if isinstance(page, str):
            failures[source] = page
        elif (first := known.setdefault("\n".join(page.lines()), source)) == source:
            pages.append(page)
        else:
            duplicates[source] = first
    return pages


def results_of(
    sources: Sequence[str], found: Inference
) -> tuple[dict[str, tuple[MinedTuple, ...]], tuple[Feature, ...]]:
    mentions = found.mentions
    chosen: dict[object, int] = {}  # a page's first statement of each tuple
    statements = defaultdict(list)  # of each attribute, with those that repeat a title
    for at in sorted(range(len(mentions)), key=lambda at: (mentions[at].page, mentions[at].piece)):
        if found.beliefs[at] > 0.5:
            statements[int(found.attributes[at])].append(mentions[at])
            chosen.setdefault((mentions[at].page, terms(mentions[at].name), terms(mentions[at].value)), at)
    members = defaultdict(list)
    for at in chosen.values():
        members[int(found.attributes[at])].append(at)
    features: dict[int, Feature] = {}
    taken: Counter[str] = Counter()
    for attribute in sorted(members, key=lambda a: -found.importance[a] if found.importance[a] > 0.5 else 0):
        own = [mentions[at] for at in members[attribute]]
        name = _usual_name(statements[attribute])
        label = "_".join(terms(name or own[0].value)[:6]).replace('"', "in") or "feature"
        taken[label] += 1
        values = defaultdict(list)
        for mention in own:
            values[sources[mention.page]].append(mention.value)
        important = bool(found.importance[attribute] > 0.5)
        features[attribute] = Feature(
            attribute=label if taken[label] == 1 else f"{label}-{taken[label]}",
            name=name,
            values={source: tuple(dict.fromkeys(texts)) for source, texts in values.items()},
            important=important,
            importance=round(float(found.importance[attribute]), 3),
            reason=reason_for(own, [found.places[at] for at in members[attribute]], len(sources))
            if important
            else None,
            disagreement=disagree(own),
        )
    tuples: dict[str, list[MinedTuple]] = {source: [] for source in sources}
    for at in chosen.values():
        mention, feature = mentions[at], features[int(found.attributes[at])]
        tuples[sources[mention.page]].append(
            MinedTuple(
                source=sources[mention.page],
                feature=mention.name or None,
                value=mention.value,
                attribute=feature.attribute,
                confidence=round(float(found.beliefs[at]), 3),
                important=feature.important,
            )
        )
    return {source: tuple(own) for source, own in tuples.items()}, tuple(features.values())


def _usual_name(mentions: list[Candidate]) -> str | None:
    """The commonest name in the data sheets or, where none has the feature, in the phrases."""
    printed = [mention for mention in mentions if mention.kind == "pair"] or mentions
    votes = Counter(mention.name for mention in printed if mention.name)
    return max(votes, key=votes.__getitem__, default=None)
