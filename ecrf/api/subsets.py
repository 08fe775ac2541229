"""Chooses a subset of a database's objects, for exports and searches."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, filterfalse, islice
from typing import Any, TypedDict

from ecrf.api.fields import find_key
from ecrf.api.keys import find_by_key
from ecrf.database import queries, searching
from ecrf.database.matching.schema import Schema
from ecrf.database.store import Store
from ecrf.errors import InputError
from ecrf.formats.items import DATE_KEYS, year_of
from ecrf.kinds.registry import find_kind
from ecrf.object_types import Object
from ecrf.schemas.registry import is_product
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy

_Path = str | os.PathLike[str]

# For each way in which a work can come in, the kind of block that it was saved from.
ORIGINS = {"documents": "header", "cited": "citation", "imported": None}
_YEARS = lazy(r"([0-9]{4})|([0-9]{4})? ?(?:[-–:]{1,2}|\.\.) ?([0-9]{4})?")
_COMPARISON = lazy(r"\s*+[<>=!≤≥~]")


class Filters(TypedDict, total=False):
    """The conditions that an object must all meet. Of several sources or origins, it needs one."""

    where: Mapping[str, object] | None  # attributes, and words that each must have
    source: _Path | Iterable[_Path] | None
    years: int | str | tuple[int | None, int | None] | None  # both ends included
    min_confidence: float | None
    max_confidence: float | None
    only: str | Iterable[str] | None  # of ORIGINS


class Subset:
    """The objects of one kind that pass some filters. A filter that is not understood is refused at once."""

    def __init__(self, store: Store, schema: Schema, filters: Filters) -> None:
        if unknown := filters.keys() - Filters.__annotations__.keys():
            raise InputError(f"there is no filter {min(unknown)!r}: use {', '.join(Filters.__annotations__)}")
        self._store, self._schema = store, schema
        self._where = _parse_where(schema, filters.get("where"))
        key = "" if schema.columns else self._where.get("citation-key", "").strip()
        self._keyed = None
        if key:  # The mentions hold it, so it is not looked for in the record.
            del self._where["citation-key"]
            self._keyed = set(find_by_key(store, key))
        self._years = parse_years(filters.get("years"))
        self._confidence = _parse_confidence(filters.get("min_confidence"), filters.get("max_confidence"))
        self._origins = _as_list(filters.get("only"))
        if wrong := [origin for origin in self._origins if str(origin) not in ORIGINS]:
            raise InputError(f"{wrong[0]!r:.80} is no way for a work to come in: give one of {', '.join(ORIGINS)}")
        if schema.columns and (self._years or self._origins):
            raise InputError(f"only papers can be chosen by years or by how they came in, and not a {schema.name}")
        paths = filters.get("source")
        self._sources = None if paths is None else set(store.find_sources(list_paths(paths)))
        self.is_filtered = bool(
            key or self._where or self._years or self._confidence or self._origins or paths is not None
        )

    def __iter__(self) -> Iterator[Object]:
        ids = None
        if self._keyed is not None:
            ids = sorted(self._keyed)
        elif self._sources is not None:
            ids = queries.list_objects_from(self._store, self._schema, self._sources)
        return filter(self._passes, queries.iter_objects(self._store, self._schema, ids))

    def search(self, text: str, limit: int) -> list[Object]:
        """Return up to `limit` of the objects that match a text, best first."""
        if not fold(text) and (self._keyed is not None or self._sources is not None):
            return list(islice(self, limit))
        found: list[Object] = []
        with self._store.read_transaction():
            coded = searching.find_codes(self._store, self._schema, text) if is_product(self._schema) else []
            similar = searching.search(self._store, self._schema, text, self._where, limit, self.is_filtered)
            for id_ in chain(coded, filterfalse(set(coded).__contains__, similar)):
                found += filter(self._passes, queries.fetch_objects(self._store, self._schema, [id_]))
                if len(found) == limit:
                    break
        return found

    def _passes(self, stored: Object) -> bool:
        if not self.is_filtered:
            return True
        if self._sources is not None and self._sources.isdisjoint(mention.source for mention in stored.mentions):
            return False
        if self._keyed is not None and stored.id not in self._keyed:
            return False
        if self._years:
            year = year_of(stored.record.get("issued"))
            if not (year and self._years[0] <= int(year) <= self._years[1]):
                return False
        confidence = max(mention.confidence for mention in stored.mentions)
        if self._confidence and not self._confidence[0] <= confidence <= self._confidence[1]:
            return False
        if self._origins and not any(self._has_origin(stored, origin) for origin in self._origins):
            return False
        return searching.has_all_words(stored.record, self._where)

    def _has_origin(self, stored: Object, origin: str) -> bool:
        if not (kind := ORIGINS[origin]):
            return not all(mention.parsed for mention in stored.mentions)
        rule = find_kind(kind).require_storage_rule()
        with self._store.read_transaction() as connection:
            return any(rule.has_stored(connection, mention) for mention in stored.mentions)


def list_paths(paths: object) -> list[str]:
    """Return one path, or several, as a list of strings."""
    items = _as_list(paths)
    if wrong := [item for item in items if not isinstance(item, str | os.PathLike) or "\0" in str(item)]:
        raise InputError(f"{wrong[0]!r:.80} is no source: give the path of a file that was imported or saved")
    return list(map(os.fspath, items))


def _as_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value] * (value is not None)


def _parse_where(schema: Schema, where: object) -> dict[str, str]:
    if not isinstance(where, Mapping | None):
        raise InputError(f"`where` is a {type(where).__name__}: give a dict, such as {{'author': 'Knuth'}}")
    conditions: dict[str, str] = {}
    for name, value in (where or {}).items():
        key, words = find_key(schema, name), str(value).strip()
        is_range = key in DATE_KEYS and (years := _YEARS.fullmatch(words)) and not years[1]
        if _COMPARISON.match(words) or (is_range and not schema.columns):
            raise InputError(f"{name}={words[:80]} is a comparison, and only words can be looked for: try --years A-B")
        conditions[key] = f"{conditions.get(key, '')} {words}"
    return conditions


def parse_years(years: Any) -> tuple[float, float] | None:
    """Return the first and last year of 1999, "1990-1999", "1990-", "-1999" or (1990, None)."""
    if years is None:
        return None
    ends: Any = years
    if isinstance(years, str | int) and (match := _YEARS.fullmatch(str(years).strip())):
        ends = [year and int(year) for year in (match[1] or match[2], match[1] or match[3])]
    if isinstance(ends, tuple | list) and len(ends) == 2 and {type(end) for end in ends} - {type(None)} == {int}:
        first, last = (-float("inf") if ends[0] is None else ends[0]), (float("inf") if ends[1] is None else ends[1])
        if first <= last:
            return first, last
    raise InputError(f"{years!r:.80} is no range of years: give one such as 1999, 1990-1999, 1990- or -1999")


def _parse_confidence(lowest: object, highest: object) -> tuple[float, float] | None:
    if lowest is None and highest is None:
        return None
    low, high = 0.0 if lowest is None else lowest, 1.0 if highest is None else highest
    if isinstance(low, int | float) and isinstance(high, int | float) and 0 <= low <= high <= 1:
        return low, high
    raise InputError(f"{low!r:.80} to {high!r:.80} is no range of confidence: give numbers from 0 to 1, in order")
