"""Hides the folders of a database's files, for a program that shows its objects to others.

A source that is a path goes by an alias such as "file:5d41402abc4b2a76/library.bib", which has the form of an upload's
name. Addresses, uploads and bare file names stay as they are.
"""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace
from functools import lru_cache

from ecrf.database.sources import find_upload_prefix
from ecrf.database.words import digest_source
from ecrf.formats.items import FILES, FILES_KEY, as_text
from ecrf.object_types import Object
from ecrf.product_types import Product

_WEB_SCHEMES = ("http://", "https://")


@lru_cache(maxsize=256)
def make_alias(source: str) -> str:
    """Return the name by which a source is shown."""
    file_name = _strip_folders(source)
    is_plain = file_name == source or find_upload_prefix(source) or source.lower().startswith(_WEB_SCHEMES)
    return source if is_plain else f"file:{digest_source(source)}/{file_name}"


def name_file(source: str) -> str:
    """Return the name of a source's file, without its folders or an upload's hash. An address stays whole."""
    return source if source.lower().startswith(_WEB_SCHEMES) else _strip_folders(source)


def hide_paths(stored: Object) -> Object:
    """Give an object's sources their aliases, and reduce the paths of its saved files to their names.

    The files that an imported entry lists, or a user has set, are their own words, and stay.
    """
    record = stored.record
    if not stored.columns and FILES_KEY not in stored.edits and (files := record.get("custom", {}).get(FILES)):
        listed = "; ".join(as_text(mention.record.get("custom", {}).get(FILES)) for mention in stored.mentions)
        shown = (path if path in listed else _strip_folders(path) for path in as_text(files).split("; "))
        record = record | {"custom": record["custom"] | {FILES: "; ".join(shown)}}
    mentions = tuple(replace(each, source=each.source and make_alias(each.source)) for each in stored.mentions)
    return replace(stored, record=record, mentions=mentions)


def hide_pages(product: Product, known: Container[str]) -> Product:
    """Give a stored product's pages their aliases, except those whose names are `known` to the reader already."""

    def show(source: str) -> str:
        return source if source in known else make_alias(source)

    offers = tuple(replace(offer, source=show(offer.source)) for offer in product.offers)
    features = tuple(
        replace(
            feature,
            sources=tuple(map(show, feature.sources)),
            disagreements={show(source): value for source, value in feature.disagreements.items()},
        )
        for feature in product.features
    )
    return replace(product, offers=offers, features=features)


def _strip_folders(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]
