"""`ecrf.catalogue`: from an unsorted crawl to products, each with its offers and features."""

from __future__ import annotations

import os
import warnings
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ecrf.api.assembling import assemble_product
from ecrf.api.crawl import Listed, Pages, iter_crawl
from ecrf.api.shop_pages import ShopPage, ShopPages, Unread, keep_latest
from ecrf.errors import EcrfWarning
from ecrf.log import Log
from ecrf.mining.candidates.lexicon import parse_lexicon, read_seeds
from ecrf.mining.vocabulary import Vocabulary
from ecrf.product_types import Catalogue, MinedTuple, Product
from ecrf.schemas.offers import Origin
from ecrf.schemas.product import make_product_record
from ecrf.schemas.product_groups import group_products
from ecrf.text.plurals import name_first

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.api.database import Database
    from ecrf.api.shop_pages import Progress

__all__ = ["catalogue", "parse_lexicon"]

_log = Log(__name__)
_MINED_TOGETHER = 40  # A product with more pages is mined in several graphs, which bounds the memory of each.
_NAMED_IN_WARNING = 3


def catalogue(
    pages: Pages,
    *,
    database: Database | None = None,
    lexicon: Iterable[str] | str | os.PathLike[str] | None = None,
    executor: Executor | int | None = None,
    isolate: bool = False,
    progress: Progress | None = None,
) -> Catalogue:
    """Sort shops' pages into products, and find each product's offers and features.

    `pages` are paths of pages, of WARC files, or of folders that hold those at any depth; pairs (stream, name) of such
    files; or HTML in memory. A page that cannot be read is listed in `failures`, and one that shows no single product
    in `skipped`, with warnings.
    With `database`, the pages join those that it holds, and the products that they belong to are returned whole.
    `progress(stage, done, total)` is called as the work goes on. The other options are those of `mine`.

    HTML in memory is text, bytes or a stream. A pair (name, html) or a dict names it, and otherwise its source is "page
    1" and so on. A page of a WARC file has its address as its source.
    """
    seeds, failures, stored = read_seeds(lexicon), dict[str, str](), None
    if database is not None:
        from ecrf.api.stored_products import StoredCatalogue

        stored = StoredCatalogue(database)
    vocabulary = stored.load_vocabulary() if stored else Vocabulary()
    with ShopPages(executor, isolate, progress) as shop_pages:
        items = list(iter_crawl(pages)) if progress and not isinstance(pages, Iterator) else iter_crawl(pages)
        offered, skipped = _read_crawl(shop_pages, items, failures)
        records = (make_product_record(page.offer, page.summary.pairs) for page in offered)
        if stored:
            named = [(page.source, record) for page, record in zip(offered, records, strict=True)]
            digests = [page.digest + repr(seeds).encode() for page in offered]
            pathless = {page.source for page in offered if not page.is_file}
            ids = stored.add_pages(named, digests, pathless, [Origin(page.host, page.date) for page in offered])
        else:
            id_at = {at: number for number, group in enumerate(group_products(list(records)), 1) for at in group}
            ids = [id_at[at] for at in range(len(offered))]
        products = defaultdict(list)
        for id_, page in sorted(zip(ids, offered, strict=True), key=lambda pair: pair[0]):
            products[id_].append(page)
        due, unchanged = [], []
        for group in products.values():
            if not stored or any(stored.needs_mining(page.source) for page in group):
                due.append(group)
            else:
                unchanged += group
        tuples = _mine_products(shop_pages, due, unchanged, seeds, vocabulary, failures) if due else {}
    if stored:
        stored.save_features(tuples, vocabulary)
        built = tuple(stored.read_products(list(products)))
    else:
        built = tuple(_build_product(id_, group, tuples, vocabulary.names) for id_, group in products.items())
    _log.info("catalogued %d products; %d pages were skipped, and %d failed", len(built), len(skipped), len(failures))
    return Catalogue(products=built, skipped=skipped, failures=failures)


def _read_crawl(
    shop_pages: ShopPages, items: Iterable[Listed], failures: dict[str, str]
) -> tuple[list[ShopPage], tuple[str, ...]]:
    """Return the pages that offer a product, and the sources of those that do not. The rest go into `failures`."""
    offered, skipped = [], []
    for _, page in shop_pages.read(items):
        if isinstance(page, Unread):
            failures[page.source] = page.message
            warnings.warn(page.message, EcrfWarning, stacklevel=3)
        elif page.offer:
            offered.append(page)
        else:
            skipped.append(page.source)
    if skipped:
        message = f"{name_first(skipped, _NAMED_IN_WARNING)}: left out, as no single product is shown"
        warnings.warn(message, EcrfWarning, stacklevel=3)
    return keep_latest(offered), tuple(skipped)


def _mine_products(
    shop_pages: ShopPages,
    products: Iterable[list[ShopPage]],
    background: Iterable[ShopPage],
    seeds: tuple[str, ...],
    vocabulary: Vocabulary,
    failures: dict[str, str],
) -> dict[str, tuple[MinedTuple, ...]]:
    """Return the lined-up tuples of each page. The vocabulary learns their attributes."""
    graphs = [
        (pages[start].source, pages[start : start + _MINED_TOGETHER])
        for pages in products
        for start in range(0, len(pages), _MINED_TOGETHER)
    ]
    tuples: dict[str, tuple[MinedTuple, ...]] = {}
    results = deque(shop_pages.mine(graphs, background, seeds, vocabulary.names.values()))
    vocabulary.learn(results)
    while results:  # Each result is freed as its copy is made.
        mined = vocabulary.place(results.popleft())
        tuples |= mined.tuples
        failures |= mined.failures
        for message in mined.failures.values():
            warnings.warn(message, EcrfWarning, stacklevel=3)
    return tuples


def _build_product(
    id_: int, pages: Sequence[ShopPage], tuples: Mapping[str, Sequence[MinedTuple]], names: Mapping[str, str]
) -> Product:
    rows = (row for page in pages for row in tuples.get(page.source, ()))
    return assemble_product(id_, {page.source: page.offer for page in pages}, rows, names)
