"""A user's kind in a database: the schema that matches its objects, and the table that keeps its description."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from functools import partial
from typing import cast

from ecrf.database.matching import IDENTIFIER, TEXT, TITLE, YEAR, Matcher
from ecrf.database.matching.amounts import AMOUNT
from ecrf.database.matching.base import Findings, plain_texts
from ecrf.database.matching.schema import Attribute, Role, Schema
from ecrf.errors import InputError
from ecrf.kinds.custom.definition import Kind, dump_description, load_description
from ecrf.schemas.person_matchers import NAME

# How many of an attribute's values a user's function is asked about, on each side.
_MAX_VALUES = 30


def _compare_by_function(is_same: Callable[[str, str], object], a: list[str], b: list[str]) -> Findings:
    """Compare two lists of values with a user's function, which need not be symmetric."""
    pairs = ((x, y) for x in a[:_MAX_VALUES] for y in b[:_MAX_VALUES])
    return {"the same": 1.0} if any(is_same(x, y) or is_same(y, x) for x, y in pairs) else {"different": -1.0}


# By the names in `definition.MATCHERS`, which is apart so that defining a kind imports no matcher.
_MATCHERS = {"text": TEXT, "title": TITLE, "name": NAME, "identifier": IDENTIFIER, "number": AMOUNT, "year": YEAR}


def build_schema(kind: Kind) -> Schema:
    """Build the schema of a user's kind. Its attributes are weighed by their roles."""

    def make_matcher(choice: str | Callable[[str, str], object]) -> Matcher:
        if isinstance(choice, str):
            return _MATCHERS[choice]
        return Matcher(name="function", prepare=plain_texts, compare=partial(_compare_by_function, choice))

    attributes = tuple(
        Attribute(
            name=name,
            role=cast(Role, entry["role"]),
            matcher=make_matcher(entry["matcher"]),
            label=name,
            multivalued=True,
        )
        for name, entry in kind.attributes.items()
    )
    keys = tuple(attribute.name for attribute in attributes if attribute.role == "key")
    # Blocking also uses the keys with each important attribute, to find one among many variants that share the keys.
    blocking_keys = (*((*keys, attribute.name) for attribute in attributes if attribute.role == "important"), keys)
    return Schema(name=kind.name, attributes=attributes, blocking_keys=blocking_keys)


def read_stored_kinds(connection: sqlite3.Connection) -> dict[str, Kind]:
    """Return the users' kinds that a database holds, by name."""
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'kinds'").fetchone():
        return {}
    return {name: load_description(text) for name, text in connection.execute("SELECT name, description FROM kinds")}


def store_kind(connection: sqlite3.Connection, kind: Kind) -> None:
    """Write a kind's description to a database, replacing any of the same name."""
    connection.execute("CREATE TABLE IF NOT EXISTS kinds (name TEXT PRIMARY KEY, description TEXT NOT NULL)")
    connection.execute("INSERT OR REPLACE INTO kinds VALUES (?, ?)", (kind.name, dump_description(kind)))


def merge_kinds(stored: Kind | None, new: Kind, path: str) -> Kind:
    """Return a kind with the attributes of both. Keys and matchers may not change, as objects are indexed by them."""
    kind = Kind(name=new.name, attributes={**(stored or new).attributes, **new.attributes})
    if stored and _index_settings(stored, stored) != _index_settings(kind, stored):
        raise InputError(
            f"{path}: it keeps the kind {new.name} with other keys or matchers; "
            "rename the changed kind, or use a new database"
        )
    return kind


def _index_settings(kind: Kind, stored: Kind) -> list[tuple[str, bool, object]]:
    """Return what the index depends on: (name, is a key, matcher) of each key and each attribute already stored."""
    return [
        (name, attribute["role"] == "key", callable(attribute["matcher"]) or attribute["matcher"])
        for name, attribute in kind.attributes.items()
        if name in stored.attributes or attribute["role"] == "key"
    ]
