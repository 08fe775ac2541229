"""`ecrf.mine` and `ecrf.mine_many`: from the pages of one product, or of many, to their features."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ecrf.api.crawl import Listed, Pages, list_pages
from ecrf.api.mixed_pages import find_different_pages
from ecrf.api.shop_pages import ShopPage, ShopPages, Unread, fail_product, keep_latest
from ecrf.errors import EcrfError, EcrfWarning, InputError, LimitError
from ecrf.limits import MAX_MINED_PAGES
from ecrf.mining.candidates.lexicon import read_seeds
from ecrf.mining.vocabulary import Vocabulary
from ecrf.product_types import Mined

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.api.shop_pages import Progress

_READ_AHEAD = 1000  # `mine_many` learns templates from this many pages at a time, so that it can take any number


@dataclass
class _Product:
    name: str  # for messages
    items: list[Listed]
    error: EcrfError | None = None  # why it cannot be mined
    pages: list[ShopPage] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)


def mine(
    pages: Pages,
    *,
    lexicon: Iterable[str] | str | os.PathLike[str] | None = None,
    background: Pages = (),
    executor: Executor | int | None = None,
    isolate: bool = False,
    progress: Progress | None = None,
) -> Mined:
    """Find the (feature, value) tuples on pages of one product, line them up, and say which matter.

    `pages` are paths, where a folder stands for the pages in it, or HTML in memory. If they plainly show different
    products, `EcrfError` is raised. One that cannot be read is listed in `failures`, with an `EcrfWarning`.
    `lexicon` holds a few words that name features: a list, a file with one on each line, words between commas, or the
    name of a shipped lexicon. `background` pages show other products of the same shops, and so what is only template.
    `executor` reads the pages; for many products, `mine_many` gains more from it.
    `isolate` limits each page's time, and reads it in another process even without an executor.

    `progress` is called with a stage's name, how much of it is done, and the total if that is known.
    """
    seeds, product = read_seeds(lexicon), _Product("the product", _list_product(pages))
    with ShopPages(executor, isolate, progress) as shop_pages:
        others = _Product("the background", list_pages(background, "background"))
        _read_products(shop_pages, [product, others])
        if error := _check_product(product.pages):
            raise error
        errors: list[EcrfError] = []
        [mined] = shop_pages.mine([(product.name, product.pages)], others.pages, seeds, (), errors.append)
    if errors:
        raise type(errors[0])(str(errors[0]).removeprefix(f"{product.name}: "))
    _warn((failures := product.failures | others.failures).values())
    return replace(Vocabulary().line_up([mined])[0], failures=failures)


def mine_many(
    products: Iterable[Pages],
    *,
    lexicon: Iterable[str] | str | os.PathLike[str] | None = None,
    background: Pages = (),
    executor: Executor | int | None = None,
    isolate: bool = False,
    progress: Progress | None = None,
) -> Iterator[Mined]:
    """Mine each product, a folder or a list of pages, with the options of `mine`: lazily and in order.

    The products are each other's background, and an attribute has one id in all of them.
    One that fails has no tuples, and its `failures` and a warning say why.

    About 1,000 pages are read ahead, so a product's tuples may differ from those that it gives alone.
    """
    if isinstance(products, str | bytes | Mapping) or not isinstance(products, Iterable):
        raise InputError(f"mine_many takes many products, but got {type(products).__name__}: use mine")

    def mine_each() -> Iterator[Mined]:
        seeds, vocabulary = read_seeds(lexicon), Vocabulary()
        others = _Product("the background", list_pages(background, "background"))
        with ShopPages(executor, isolate) as shop_pages:
            _read_products(shop_pages, [others])
        _warn(others.failures.values())
        for batch in _batch_products(products):
            with ShopPages(executor, isolate, progress) as shop_pages:
                _read_products(shop_pages, batch)
                for product in batch:
                    product.error = product.error or _check_product(product.pages)
                named = [(product.name, [] if product.error else product.pages) for product in batch]
                results = list(shop_pages.mine(named, others.pages, seeds, vocabulary.names.values()))
            for product, mined in zip(batch, vocabulary.line_up(results), strict=True):
                mined = fail_product(product.name, product.error) if product.error else mined
                _warn((failures := product.failures | mined.failures).values())
                yield replace(mined, failures=failures | others.failures)

    return mine_each()


def _list_product(pages: Pages) -> list[Listed]:
    if not (items := list_pages(pages)):
        raise InputError("there are no pages to mine: give the path of a saved page")
    if len(items) > MAX_MINED_PAGES:
        raise _make_size_error()
    return items


def _batch_products(products: Iterable[Pages]) -> Iterator[list[_Product]]:
    """Yield the products in lists of about `_READ_AHEAD` pages."""
    batch, size = list[_Product](), 0
    for number, pages in enumerate(products, 1):
        is_path = isinstance(pages, os.PathLike) or (isinstance(pages, str) and "<" not in pages)
        name = str(pages) if is_path else f"product {number}"
        try:
            batch.append(_Product(name, _list_product(pages)))
        except EcrfError as error:
            batch.append(_Product(name, [], error))
        if (size := size + max(len(batch[-1].items), 1)) >= _READ_AHEAD:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read_products(shop_pages: ShopPages, products: Sequence[_Product]) -> None:
    """Fill in each product's `pages` and `failures`."""
    owners = [product for product in products for _ in product.items]
    for number, page in shop_pages.read([item for product in products for item in product.items]):
        if isinstance(page, Unread):
            owners[number].failures[page.source] = page.message
        else:
            owners[number].pages.append(page)
    for product in products:
        product.pages = keep_latest(product.pages)


def _check_product(pages: Sequence[ShopPage]) -> EcrfError | None:
    """Return the reason, if there is one, why these pages cannot be mined as one product."""
    if len(pages) > MAX_MINED_PAGES:
        return _make_size_error()
    pages = [page for page in pages if page.offer]
    if different := find_different_pages([(page.offer, page.title, page.summary) for page in pages]):
        first, second = (f"{pages[at].source} ({pages[at].offer.get('name', '')[:60]})" for at in different)
        return InputError(f"{first} and {second} show different products; use `ecrf catalogue`, which sorts them")
    return None


def _make_size_error() -> EcrfError:
    return LimitError(f"there are over {MAX_MINED_PAGES:,} pages for one product; for many, use `ecrf catalogue`")


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, EcrfWarning, stacklevel=3)
