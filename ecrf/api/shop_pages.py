"""The two passes over shops' pages that `mine`, `mine_many` and `catalogue` share: reading, and then mining.

A page is parsed once. What mining needs of it waits in a temporary file, and only a summary stays in memory, since a
shop's template and a product's pages are known only when all pages have been read.
"""

from __future__ import annotations

import pickle
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from hashlib import blake2b
from operator import attrgetter
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, NamedTuple, Self

from ecrf.api.crawl import CrawledPage, Listed, open_pages
from ecrf.document.html import read_page
from ecrf.document.html.structured import read_items
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.kinds.product.markup import read_host
from ecrf.kinds.product.reading import read_product
from ecrf.log import Log
from ecrf.mining.candidates.prepared import prepare_page
from ecrf.mining.candidates.summary import PageSummary
from ecrf.mining.results import mine_pages
from ecrf.mining.shops import Shops, learn_shops
from ecrf.parallel.runner import Task, TaskRunner, explain_failure
from ecrf.parallel.transfer import Copy, copy_page, open_in_worker
from ecrf.product_types import Mined
from ecrf.text.plurals import name_first

if TYPE_CHECKING:
    from concurrent.futures import Executor

_log = Log(__name__)
Progress = Callable[[str, int, int | None], object]  # is given a stage, how much of it is done, and the total if known

_BACKGROUND = -1  # the product number of a page that only shows its shop's template
_HELD_BYTES = 4 << 20  # of prepared pages in memory; more go to the disk
_UNSETTLED = "the pages' evidence did not settle, so the steadiest result is given; doubt low confidences"


class ShopPage(NamedTuple):
    """What stays in memory of a page that was read."""

    source: str
    offer: dict[str, str]  # empty if the page shows no single product
    title: str  # the start of its <title>
    summary: PageSummary
    digest: bytes  # of its text
    date: str  # as in `CrawledPage`
    is_file: bool  # likewise
    host: str  # that the page gives as its own, or ""
    start: int = 0  # of the prepared page, in the temporary file
    size: int = 0


class Unread(NamedTuple):
    """A page that could not be read."""

    source: str
    message: str


class _Product(NamedTuple):
    name: str  # for messages
    pages: list[bytes]  # prepared, pickled and compressed
    duplicates: dict[str, str]  # as in `Mined`


class ShopPages:
    """Reads pages, keeps them until it is closed, and mines them product by product."""

    def __init__(self, executor: Executor | int | None, isolate: bool, progress: Progress | None = None) -> None:
        self._executor, self._isolate, self._progress = executor, isolate, progress or (lambda *_: None)
        self._file = SpooledTemporaryFile(_HELD_BYTES, prefix="ecrf-")  # noqa: SIM115 - closed by __exit__

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def read(self, items: Iterable[Listed]) -> Iterator[tuple[int, ShopPage | Unread]]:
        """Yield each page of the items, lazily and in order, with its item's number."""
        with TaskRunner(self._executor, None, isolate=self._isolate) as runner:
            tasks = (
                Task((number, page), local=True) if isinstance(page.content, EcrfError) else Task((number, page), 1)
                for number, item in enumerate(items)
                for page in open_pages(item, remote=runner.is_remote)
            )
            total = len(items) if isinstance(items, Sized) else None
            for done, ((number, crawled), value) in enumerate(runner.map(_read_page, tasks), 1):
                self._progress("pages read", done, total if done <= number + 1 else None)  # A WARC file has many.
                if isinstance(value, Exception):
                    yield number, Unread(crawled.source, str(explain_failure(crawled.source, value)))
                else:
                    yield number, self._keep(*value)

    def mine(
        self,
        products: Sequence[tuple[str, Sequence[ShopPage]]],
        background: Iterable[ShopPage],
        seeds: tuple[str, ...],
        names: Iterable[str],
        on_error: Callable[[EcrfError], object] | None = None,
    ) -> Iterator[Mined]:
        """Learn the shops' templates from all pages, and then mine each product, lazily and in order.

        A product is its name and its pages. `names` are those of the attributes that are known already.
        A product that fails has no tuples, and its `failures` say why. `on_error` is given the error itself.
        """
        numbered = [(number, page) for number, (_, pages) in enumerate(products) for page in pages]
        distinct: dict[bytes, tuple[int, PageSummary]] = {}  # A page that is being mined is no background to itself.
        for number, page in [*numbered, *((_BACKGROUND, page) for page in background)]:
            distinct.setdefault(page.digest, (number, page.summary))
        _log.info("mining %d products on %d pages", len(products), len(numbered))
        shared = seeds, learn_shops(distinct.values(), seeds, names)
        with TaskRunner(self._executor, shared, isolate=self._isolate) as runner:
            tasks = (Task(self._load(name, pages), len(pages), local=not pages) for name, pages in products)
            for done, (product, value) in enumerate(runner.map(_mine_product, tasks), 1):
                self._progress("products mined", done, len(products))
                if on_error and isinstance(value, Exception):
                    on_error(explain_failure(product.name, value))
                mined = fail_product(product.name, value) if isinstance(value, Exception) else value
                if not mined.converged:
                    warnings.warn(f"{product.name}: {_UNSETTLED}", EcrfWarning, stacklevel=3)
                yield replace(mined, duplicates=product.duplicates)

    def _keep(self, page: ShopPage, prepared: bytes) -> ShopPage:
        try:
            start = self._file.seek(0, 2)
            self._file.write(prepared)
            self._file.flush()
        except OSError as error:
            raise EcrfError(f"cannot write a temporary file: {error.strerror}; free space, or set TMPDIR") from None
        return page._replace(start=start, size=len(prepared))

    def _load(self, name: str, pages: Iterable[ShopPage]) -> _Product:
        """Fetch a product's prepared pages, each distinct one once."""
        product, source_of_text = _Product(name, [], {}), dict[bytes, str]()
        for page in pages:
            if page.digest not in source_of_text:
                source_of_text[page.digest] = page.source
                self._file.seek(page.start)
                product.pages.append(self._file.read(page.size))
            elif source_of_text[page.digest] != page.source:
                product.duplicates[page.source] = source_of_text[page.digest]
        return product


def fail_product(name: str, error: Exception) -> Mined:
    """Return the result of a product that could not be mined."""
    message = str(explain_failure(name, error))
    return _make_empty({name: message if f"{name}: " in message else f"{name}: {message}"})


def keep_latest(pages: Sequence[ShopPage]) -> list[ShopPage]:
    """Keep one page for each source: its latest capture or, among equals, its last. Warn if the others differ."""
    latest: dict[str, ShopPage] = {}
    for page in pages:
        if page.date >= latest.get(page.source, page).date:
            latest[page.source] = page
    if changed := list(dict.fromkeys(page.source for page in pages if page.digest != latest[page.source].digest)):
        message = f"{name_first(changed)}: only the latest of several captures is used"
        warnings.warn(message, EcrfWarning, stacklevel=3)
    return list(latest.values())


def _make_empty(failures: dict[str, str]) -> Mined:
    return Mined(tuples={}, features=(), titles={}, failures=failures, duplicates={}, converged=True)


def _read_page(model: None, item: tuple[int, CrawledPage]) -> tuple[ShopPage, bytes] | EcrfError:
    """Parse a page, read its offer and prepare it for mining. This is the work that a worker does first."""
    source, content, date, encoding, is_file = item[1]
    if isinstance(content, EcrfError):
        return content
    try:
        if encoding and isinstance(content, Copy):
            content = copy_page(content.content, source, encoding)
        with open_in_worker(content) as file:
            page = read_page(file, source=source)
        items = read_items(page)
        prepared = prepare_page(page, items=items)
        text = "\n".join(map(attrgetter("text"), page.fragments))
        digest = blake2b(text.encode("utf-8", "replace"), digest_size=16).digest()
        packed = zlib.compress(pickle.dumps(prepared, pickle.HIGHEST_PROTOCOL), 1)
        offer = read_product(page, items)
        title, host = page.title[:300], read_host(page)
        return ShopPage(source, offer, title, prepared.summary, digest, date, is_file, host), packed
    except Exception as error:
        return explain_failure(source, error)


def _mine_product(shared: tuple[tuple[str, ...], Shops], product: _Product) -> Mined | EcrfError:
    """Solve the graph of one product's pages. This is the work that a worker does second."""
    if not product.pages:
        return _make_empty({})
    try:
        return mine_pages([pickle.loads(zlib.decompress(page)) for page in product.pages], *shared)
    except Exception as error:
        return explain_failure(product.name, error)
