"""Keeps a catalogue in a database, crawl by crawl.

A crawl is stored in two steps. `add_pages` stores the offers and says which product each page belongs to, and
`save_features` stores what was then mined. Each leaves a sound database, so the same command completes an
interrupted crawl. A page that has been mined and has not changed keeps its tuples, so a repeat changes nothing.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple

from ecrf.api.database import Database
from ecrf.api.products import iter_products, parse_vocabulary
from ecrf.database import features, objects, queries
from ecrf.database.mentions import canonical_json
from ecrf.database.store import split_into_batches
from ecrf.datatypes import Record
from ecrf.errors import EcrfWarning, StoreBusyError
from ecrf.mining.vocabulary import Vocabulary
from ecrf.object_types import Mention
from ecrf.product_types import MinedTuple, Product
from ecrf.schemas.offers import OFFER, Origin, add_origin, is_older
from ecrf.schemas.product_groups import mark_shared_identifiers
from ecrf.text.plurals import name_first
from ecrf.version import __version__


class _Unmined(NamedTuple):
    """A page whose tuples are yet to be stored."""

    mention_id: int
    source: str | None  # as it is stored
    fingerprint: bytes


class StoredCatalogue:
    """The products of one database. Raises `EcrfError` if the database has a user's own kind of that name."""

    def __init__(self, db: Database | str | os.PathLike[str]) -> None:
        db = db if isinstance(db, Database) else Database(db)
        db._kinds.check_name(OFFER.schema.name, is_own=False)
        self._store = db._store
        self._unmined: dict[str, _Unmined] = {}  # by source, as it was given
        with self._store.read_transaction() as connection:
            self._vocabulary = features.read_vocabulary(connection)

    def add_pages(
        self,
        pages: Sequence[tuple[str, Record]],
        digests: Sequence[bytes] = (),
        pathless: Container[object] = (),
        origins: Sequence[Origin] = (),
    ) -> list[int]:
        """Store pages, given as their sources and product records, and return the id of each one's product.

        A page that is crawled again replaces its earlier self. `digests` has a hash of each page's content. Without
        them, a page counts as unchanged if its record is, even if its table of features is not. The sources
        in `pathless` are mere names or addresses, which are not sought on disk. A page is left out, with a warning, if
        `origins` shows that the stored capture is later.
        """
        marked = mark_shared_identifiers([record for _, record in pages])
        marked = list(map(add_origin, marked, origins)) if origins else marked
        mentions = [Mention(record, source, 1, parsed=True) for (source, _), record in zip(pages, marked, strict=True)]
        batches = split_into_batches(mentions)
        stored = [page for batch in batches for page in self._store.add_pages(OFFER, batch, pathless)]
        ids = [page.id for page in stored]
        with self._store.read_transaction() as connection:
            mined = features.read_fingerprints(connection, ids)
            for (source, record), digest, page in zip(pages, digests or [b""] * len(pages), stored, strict=True):
                fingerprint = blake2b(canonical_json([__version__, record]).encode() + digest, digest_size=16).digest()
                self._unmined[source] = _Unmined(page.id, page.mention.source, fingerprint)
                if mined.get(page.id) == fingerprint:
                    del self._unmined[source]
            dated = objects.read_mentions_by_id(connection, ids) if any(each.fetched for each in origins) else []
            kept = {each.id: each.mention.record for each in dated}
            products = objects.find_objects(connection, ids)
        outdated = [
            source
            for (source, _), record, id_ in zip(pages, marked, ids, strict=True)
            if is_older(record, kept.get(id_, {}))
        ]
        for source in outdated:
            self._unmined.pop(source, None)
        if outdated:
            warnings.warn(f"{name_first(outdated)}: left out, as the database has a later capture", EcrfWarning, 3)
        return products

    def needs_mining(self, source: str) -> bool:
        """Return whether a page that was added is new or has changed. A product with no such page needs no mining."""
        return source in self._unmined

    def load_vocabulary(self) -> Vocabulary:
        """Return the attributes of the stored tuples, to line up further ones with."""
        with self._store.read_transaction() as connection:
            self._vocabulary = features.read_vocabulary(connection)
        return parse_vocabulary(self._vocabulary)

    def save_features(self, tuples: Mapping[str, Sequence[MinedTuple]], vocabulary: Vocabulary) -> None:
        """Store lined-up tuples together with their vocabulary. The sources are those given to `add_pages`.

        The tuples of a page that needs no mining are ignored.
        """
        if not (pages := {source: self._unmined[source] for source in tuples if source in self._unmined}):
            return
        text = vocabulary.to_json()
        with self._store.write_transaction() as connection:
            if features.read_vocabulary(connection) != self._vocabulary:  # Both runs may have given out the same ids.
                raise StoreBusyError(
                    f"{self._store.path}: another crawl was stored meanwhile; run this again to add the features"
                )
            # Another process may have removed a mention, and its id may have been used again.
            present = objects.read_mentions_by_id(connection, [page.mention_id for page in pages.values()])
            sources = {each.id: each.mention.source for each in present}
            for source, page in pages.items():
                if sources.get(page.mention_id) == page.source:
                    features.write_tuples(connection, page.mention_id, page.fingerprint, tuples[source])
            features.write_vocabulary(connection, text)
        self._vocabulary = text
        for source in pages:
            del self._unmined[source]

    def read_products(self, ids: Iterable[int] | None = None) -> Iterator[Product]:
        """Yield every product, or once each of those that have these ids, in order of id."""
        if ids is None:
            return iter_products(self._store, queries.list_objects(self._store, OFFER.schema))
        with self._store.read_transaction() as connection:
            return iter_products(self._store, sorted(set(objects.resolve(connection, ids).values())))
