"""A user's kind in a database: its schema, and the description that the file keeps of it."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

from ecrf.database.matching import IDENTIFIER, TEXT, TITLE, YEAR, Matcher
from ecrf.database.matching.base import plain_texts
from ecrf.database.matching.schema import Attribute, Profile, Role, Schema
from ecrf.errors import EcrfError
from ecrf.kinds.custom.definition import Kind, described, from_description
from ecrf.schemas.person_matchers import NAME
from ecrf.text.patterns import lazy

_MOST_VALUES = 30
_NUMBER = lazy(r"((?:(?<!\S)[-−])?\d+(?:[,.' \xa0]\d{3}(?!\d))*)(?:[.,](\d+))?")


def _amounts(value: Any) -> frozenset[tuple[tuple[str, str], ...]]:
    """ "$1,299.50" and "1.299,5 €" are one amount."""
    found = (_NUMBER.findall(text) for text in plain_texts(value))
    marks = str.maketrans("−", "-", ",.' \xa0")
    return frozenset(
        tuple((whole.translate(marks), part.rstrip("0")) for whole, part in each) for each in found if each
    )


def _share(a: frozenset[object], b: frozenset[object]) -> str:
    return "different" if a.isdisjoint(b) else "same"


def _ask(same: Callable[[str, str], object], a: list[str], b: list[str]) -> str:
    pairs = ((x, y) for x in a[:_MOST_VALUES] for y in b[:_MOST_VALUES])
    return "same" if any(same(x, y) or same(y, x) for x, y in pairs) else "different"


_MATCHERS = {
    "text": TEXT,
    "title": TITLE,
    "name": replace(NAME, levels={**NAME.levels, "same": 4.0, "initials": 2.0, "near": -2.5, "different": -7.0}),
    "identifier": IDENTIFIER,
    "number": Matcher(name="number", prepare=_amounts, compare=_share, levels={"same": 2.0, "different": -4.0}),
    "year": YEAR,
}


def schema_of(kind: Kind) -> Schema:
    def matcher(given: str | Callable[[str, str], object]) -> Matcher:
        if isinstance(given, str):
            return _MATCHERS[given]
        levels = {"same": 4.0, "different": -4.0}
        return Matcher(name="function", prepare=plain_texts, compare=partial(_ask, given), levels=levels)

    attributes = tuple(
        Attribute(name=name, role=cast(Role, each["role"]), matcher=matcher(each["matcher"]), label=name, gathered=True)
        for name, each in kind.attributes.items()
    )
    keys = tuple(each.name for each in attributes if each.role == "key")
    # With an important attribute, the keys find one among many variants that share them.
    locators = (*((*keys, each.name) for each in attributes if each.role == "important"), keys)
    bars = partial(_differ, attributes)
    return Schema(name=kind.name, attributes=attributes, locators=locators, bars=bars, merges_doubtful=False)


def _differ(attributes: Sequence[Attribute], levels: Mapping[str, str], a: Profile, b: Profile) -> bool:
    """Two sizes of one product agree in all else, so a sum would join them. Only a shared identifier may."""
    if any(each.matcher.unique and levels.get(each.name) == "same" for each in attributes):
        return False
    return any(each.role != "other" and levels.get(each.name) == "different" for each in attributes)


def stored_kinds(connection: sqlite3.Connection) -> dict[str, Kind]:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'kinds'").fetchone():
        return {}
    return {name: from_description(text) for name, text in connection.execute("SELECT name, description FROM kinds")}


def store_kind(connection: sqlite3.Connection, kind: Kind) -> None:
    connection.execute("CREATE TABLE IF NOT EXISTS kinds (name TEXT PRIMARY KEY, description TEXT NOT NULL)")
    connection.execute("INSERT OR REPLACE INTO kinds VALUES (?, ?)", (kind.name, described(kind)))


def united(stored: Kind | None, given: Kind, path: str) -> Kind:
    """The attributes of both. Objects are indexed by their keys and matchers, so those cannot change."""
    kind = Kind(name=given.name, attributes={**(stored or given).attributes, **given.attributes})
    if stored and _indexing(stored, stored) != _indexing(kind, stored):
        raise EcrfError(
            f"{path}: it keeps the kind {given.name} with other keys or matchers; "
            "rename the changed kind, or use a new database"
        )
    return kind


def _indexing(kind: Kind, stored: Kind) -> list[tuple[str, bool, object]]:
    return [
        (name, each["role"] == "key", callable(each["matcher"]) or each["matcher"])
        for name, each in kind.attributes.items()
        if name in stored.attributes or each["role"] == "key"
    ]
