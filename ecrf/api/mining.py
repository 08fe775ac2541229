"""From files to a product's features, or to those of many products."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ecrf.datatypes import Mined
from ecrf.document.detect import PAGE_EXTENSIONS
from ecrf.document.html import Page, read_page
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.limits import MAX_MINED_PAGES
from ecrf.mining.candidates.lexicon import Lexicon, read_seeds
from ecrf.mining.results import mine_pages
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
    return replace(mine_pages(pages, common.seeds, others), failures=failures, duplicates=duplicates)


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
