"""Reads a database's objects as products. Records and features are agreed afresh from the pages that each now holds."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice
from operator import attrgetter
from typing import Any

from ecrf.api.assembling import assemble_product
from ecrf.database import features, objects
from ecrf.database.objects import StoredMention
from ecrf.database.store import Store
from ecrf.errors import InputError
from ecrf.mining.vocabulary import Vocabulary
from ecrf.object_types import Object
from ecrf.product_types import Product
from ecrf.schemas.product import PRODUCT, read_offer

_READ_TOGETHER = 100  # products, in one transaction


def parse_vocabulary(text: str | None) -> Vocabulary:
    """Return the vocabulary that was stored as this text, or an empty one."""
    return Vocabulary() if text is None else Vocabulary.from_json(text)


def find_product_id(stored: object) -> int:
    """Return the id of an object, after checking that it is a product."""
    if not isinstance(stored, Object):
        raise InputError(
            f"expected objects, but got a {type(stored).__name__}: give what `objects` or `search` returns"
        )
    if stored.kind != PRODUCT.name:
        raise InputError(f"object {stored.id} is a {stored.kind}, not a product: give objects of one kind")
    return stored.id


def iter_products(store: Store, ids: Iterable[int], name_source: Callable[[str], str] = str) -> Iterator[Product]:
    """Yield the product of each id, or the one that it was merged into. Removed ids are left out.

    `name_source` gives the name by which a page goes.
    """
    remaining = iter(ids)
    stored_text, names = None, {}
    while batch := list(islice(remaining, _READ_TOGETHER)):
        with store.read_transaction() as connection:
            if (text := features.read_vocabulary(connection)) != stored_text:
                stored_text, names = text, dict(parse_vocabulary(text).names)
            live = objects.resolve(connection, batch)
            edits = objects.read_edits(connection, live.values())
            products = {
                id_: _build_product(connection, list(pages), edits.get(id_, {}), names, name_source)
                for id_, pages in groupby(objects.read_mentions(connection, live.values()), attrgetter("object"))
            }
        yield from (products[live[id_]] for id_ in batch if id_ in live)


def _build_product(
    connection: sqlite3.Connection,
    pages: Sequence[StoredMention],
    edits: Mapping[str, Any],
    names: Mapping[str, str],
    name_source: Callable[[str], str],
) -> Product:
    sources = _name_pages(pages, name_source)
    offers = {sources[page.id]: read_offer(page.mention.record) for page in pages}
    product = assemble_product(pages[0].object, offers, features.read_tuples(connection, sources), names)
    record = product.record | {key: values and values[0] for key, values in edits.items()}
    return replace(product, record={key: value for key, value in record.items() if value})


def _name_pages(pages: Sequence[StoredMention], name_source: Callable[[str], str]) -> dict[int, str]:
    """Map each mention's id to its source. The second page that had the name "1.html" becomes "1.html (2)"."""
    names, taken, repeats = {}, set[str](), Counter[str]()
    for page in pages:
        name = source = name_source(page.mention.source or "-")
        while name in taken:
            repeats[source] += 1
            name = f"{source} ({repeats[source] + 1})"
        taken.add(name)
        names[page.id] = name
    return names
