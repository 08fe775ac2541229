"""`ecrf.mine` and `ecrf.mine_many`: from files to the features of one product, or of many."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ecrf.document.detect import PAGE_EXTENSIONS, asset_folder_names, is_hidden
from ecrf.document.html import Page, read_page
from ecrf.errors import EcrfError, EcrfWarning, WorkerCrashed
from ecrf.limits import MAX_MINED_PAGES
from ecrf.mining.candidates.lexicon import read_seeds
from ecrf.mining.candidates.prepared import prepare_page
from ecrf.mining.results import mine_pages
from ecrf.mining.shops import learn_shops
from ecrf.parallel.runner import Task, TaskRunner, explain_failure
from ecrf.parallel.transfer import Copy, copy_page, open_in_worker
from ecrf.product_types import Mined

if TYPE_CHECKING:
    from concurrent.futures import Executor

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]
_PageOrError = Page | str  # a page that was read, or the message that says why it could not be
_NOT_CONVERGED = "the pages' evidence did not settle, so the steadiest result is given; doubt low confidences"


class _Shared(NamedTuple):
    """What all products share, and so a worker is sent once."""

    seeds: tuple[str, ...]
    background: dict[str, _PageOrError]


class _PageFile(NamedTuple):
    """A page on its way to a worker. One that is no ordinary file has been read, or refused, already."""

    source: str
    content: Path | Copy | _PageOrError


class _Product(NamedTuple):
    name: str  # for messages
    pages: list[_PageFile] | EcrfError


def mine(
    pages: Paths,
    *,
    lexicon: Iterable[str] | str | os.PathLike[str] | None = None,
    background: Paths = (),
    executor: Executor | int | None = None,
    isolate: bool = False,
) -> Mined:
    """Find the (feature, value) tuples on saved pages of one product, line them up, and say which matter.

    `lexicon` holds a few words that name features: a list, a file with one on each line, words between commas, or the
    name of a shipped lexicon. `background` pages show other products of the same shops, and so what is only template.
    A page that cannot be read is listed in `failures`, with an `EcrfWarning`, and the others are still mined.
    A folder stands for the pages in it. `executor` reads the pages; for many products, `mine_many` gains more from it.
    `isolate` limits each page's time, and reads it in another process even without an executor.
    """
    seeds, sources, others = read_seeds(lexicon), _list_product(pages), list_pages(background, "background")
    read = _read_pages([*sources, *others], executor, isolate)
    shared = _Shared(seeds, {source: read[source] for source in others})
    mined = _mine_read_pages({source: read[source] for source in sources}, shared)
    _warn([*mined.failures.values(), *([] if mined.converged else [_NOT_CONVERGED])])
    return mined


def mine_many(
    products: Iterable[Paths],
    *,
    lexicon: Iterable[str] | str | os.PathLike[str] | None = None,
    background: Paths = (),
    executor: Executor | int | None = None,
    isolate: bool = False,
) -> Iterator[Mined]:
    """Mine each product, a folder or a list of pages, as `mine` does: lazily and in order.

    An executor is handed whole products. One that fails has no tuples, and its `failures` and a warning say why.
    """
    if isinstance(products, str | bytes) or not isinstance(products, Iterable):
        raise EcrfError(f"mine_many takes many products, but got {type(products).__name__}: use mine")

    def mine_each() -> Iterator[Mined]:
        shared = _Shared(read_seeds(lexicon), _read_pages(list_pages(background, "background"), executor, isolate))
        _warn(page for page in shared.background.values() if isinstance(page, str))
        with TaskRunner(executor, shared, isolate=isolate) as runner:
            tasks = (_make_product_task(number, paths, runner.is_remote) for number, paths in enumerate(products, 1))
            for product, value in runner.map(_mine_product, tasks):
                mined = _fail_product(product.name, value) if isinstance(value, WorkerCrashed) else value
                _warn(fault for source, fault in mined.failures.items() if shared.background.get(source) != fault)
                _warn([] if mined.converged else [f"{product.name}: {_NOT_CONVERGED}"])
                yield mined

    return mine_each()


def list_pages(paths: Paths, argument: str = "pages") -> list[str]:
    """List each page once. A folder stands for the pages directly in it, since browsers keep other files below it."""
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    sources = []
    for path in given:
        if not isinstance(path, str | os.PathLike):
            raise EcrfError(f"{argument} holds a {type(path).__name__}: give the paths of saved pages")
        sources += _list_folder(os.fspath(path)) if os.path.isdir(path) else [os.fspath(path)]
    return list(dict.fromkeys(sources))


def list_products(folder: str) -> list[str]:
    """List the subfolders of a folder that has one for each product."""
    try:
        names = sorted(name for name in os.listdir(folder) if not is_hidden(name))
    except OSError as error:
        raise EcrfError(f"cannot read {folder}: {error.strerror}; give a folder of products' folders") from error
    beside = asset_folder_names(names)
    products = [path for name in names if name not in beside and os.path.isdir(path := os.path.join(folder, name))]
    if not products:
        raise EcrfError(f"{folder}: it has no subfolder; make one for each product, or leave --products out")
    if any(name.lower().endswith(PAGE_EXTENSIONS) for name in names):
        _warn([f"{folder}: the pages directly in it are left out; move each to its product's folder"])
    return products


def _list_folder(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise EcrfError(f"cannot read {folder}: {error.strerror}; give a folder that you can read") from error
    names = [name for name in names if name.lower().endswith(PAGE_EXTENSIONS) and name[0] != "."]
    if not names:
        raise EcrfError(f"{folder}: the folder holds no .html file; give saved pages")
    return [os.path.join(folder, name) for name in names]


def _list_product(paths: Paths) -> list[str]:
    if not (sources := list_pages(paths)):
        raise EcrfError("there are no pages to mine: give the path of a saved page")
    if len(sources) > MAX_MINED_PAGES:
        raise EcrfError(f"there are over {MAX_MINED_PAGES:,} pages for one product: give each product its own folder")
    return sources


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, EcrfWarning, stacklevel=3)


def _read_pages(sources: list[str], executor: Executor | int | None, isolate: bool) -> dict[str, _PageOrError]:
    """Read pages, each as one task."""
    with TaskRunner(executor, None, isolate=isolate) as runner:
        tasks = (Task(_prepare_page(source, runner.is_remote), documents=1) for source in dict.fromkeys(sources))
        return {
            file.source: str(explain_failure(file.source, page)) if isinstance(page, WorkerCrashed) else page
            for file, page in runner.map(_read_page_file, tasks)
        }


def _prepare_page(source: str, remote: bool) -> _PageFile:
    try:
        if not (os.path.isfile(source) and os.access(source, os.R_OK)):  # such as a pipe or a wrong path
            return _PageFile(source, read_page(source))
        return _PageFile(source, copy_page(Path(source), source) if remote else Path(source).absolute())
    except Exception as error:
        return _PageFile(source, str(explain_failure(source, error)))


def _read_page_file(shared: object, page: _PageFile) -> _PageOrError:
    if isinstance(page.content, Page | str):
        return page.content
    try:
        with open_in_worker(page.content) as file:
            return read_page(file, source=page.source)
    except Exception as error:
        return str(explain_failure(page.source, error))


def _make_product_task(number: int, paths: Paths, remote: bool) -> Task[_Product]:
    name = os.fspath(paths) if isinstance(paths, str | os.PathLike) else f"product {number}"
    try:
        pages = [_prepare_page(source, remote) for source in _list_product(paths)]
    except EcrfError as error:
        return Task(_Product(name, error), local=True)
    return Task(_Product(name, pages), documents=len(pages))


def _mine_product(shared: _Shared, product: _Product) -> Mined:
    """Read and mine one product's pages. This is the work that a worker does."""
    if isinstance(product.pages, EcrfError):
        return _fail_product(product.name, product.pages)
    try:
        return _mine_read_pages({page.source: _read_page_file(shared, page) for page in product.pages}, shared)
    except Exception as error:
        return _fail_product(product.name, error)


def _fail_product(name: str, error: Exception) -> Mined:
    message = str(explain_failure(name, error))
    return _empty_result({name: message if f"{name}: " in message else f"{name}: {message}"})


def _empty_result(failures: dict[str, str]) -> Mined:
    return Mined(tuples={}, features=(), titles={}, failures=failures, duplicates={}, converged=True)


def _mine_read_pages(read: Mapping[str, _PageOrError], shared: _Shared) -> Mined:
    """Mine the pages that could be read, each distinct one once. They form one graph, which is solved here."""
    failures: dict[str, str] = {}
    duplicates: dict[str, str] = {}
    source_of_text: dict[str, str] = {}
    pages = _keep_distinct(read, source_of_text, failures, duplicates)
    # A page that is being mined is no background to itself.
    background = {source: page for source, page in shared.background.items() if source not in read}
    others = _keep_distinct(background, source_of_text, failures, {})
    if not pages:
        return _empty_result(failures)
    prepared = [prepare_page(page) for page in pages]
    summaries = [(0, page.summary) for page in prepared] + [(-1, prepare_page(page).summary) for page in others]
    return replace(
        mine_pages(prepared, shared.seeds, learn_shops(summaries, shared.seeds)),
        failures=failures,
        duplicates=duplicates,
    )


def _keep_distinct(
    read: Mapping[str, _PageOrError],
    source_of_text: dict[str, str],
    failures: dict[str, str],
    duplicates: dict[str, str],
) -> list[Page]:
    """Return the readable pages whose text is new, and note the others in `failures` and `duplicates`."""
    pages = []
    for source, page in read.items():
        if isinstance(page, str):
            failures[source] = page
        elif (first := source_of_text.setdefault("\n".join(page.lines()), source)) == source:
            pages.append(page)
        else:
            duplicates[source] = first
    return pages
