"""Finds the schema or the storage rule that a user means by a kind, in one database.

The file keeps the attributes of users' kinds, so that a later process needs only their names. The code of those kinds
is imported only when one is met.

A user's kind may have a name that a later release gave to a shipped kind, such as "product". A database holds only one
of the two, and there the name means that one.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ecrf.database import queries
from ecrf.database.matching.schema import Schema
from ecrf.database.storage import StorageRule
from ecrf.database.store import Store
from ecrf.errors import InputError, NotFoundError
from ecrf.kinds.loading import is_kind_file, read_definition
from ecrf.kinds.registry import KINDS, find_kind
from ecrf.schemas.registry import PRODUCT_KIND, SCHEMAS, load_schema

if TYPE_CHECKING:
    from ecrf.kinds.custom.definition import Kind


def find_shipped_schema(kind: object) -> Schema | None:
    """Return the schema named by a kind of object, such as "paper", or by a kind of block that describes one."""
    if not isinstance(kind, str):
        return None
    if kind in KINDS:
        return find_kind(kind).require_storage_rule().schema
    return load_schema(kind) if kind in SCHEMAS else None


class StoredKinds:
    """The kinds of object that one database can hold: the shipped ones, and the users' that it has been given."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._given: dict[str, Kind] = {}  # users' kinds as they were handed in, with the functions that no file keeps

    def read_definitions(self) -> dict[str, Kind]:
        """Return the users' kinds that the file holds, by name."""
        from ecrf.kinds.custom.schema import read_stored_kinds

        with self._store.read_transaction() as connection:
            return read_stored_kinds(connection)

    def _has_own(self, name: object) -> bool:
        """Return whether the file holds a user's kind of this name."""
        with self._store.read_transaction() as connection:
            has_table = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'kinds'").fetchone()
            return bool(has_table) and (name,) in connection.execute("SELECT name FROM kinds").fetchall()

    def check_name(self, name: str, *, is_own: bool) -> None:
        """Refuse a shipped kind if the file holds a user's of that name, and a user's if it holds the shipped one."""
        if name != PRODUCT_KIND or is_own == self._has_own(name):
            return
        if not is_own:
            raise InputError(
                f"{self._store.path}: it holds your own kind called {name}, so it cannot hold shops' products too, "
                "and was left as it is; give another database"
            )
        if name in queries.list_schemas(self._store):
            raise InputError(
                f"{self._store.path}: it holds a catalogue, so it cannot hold your own kind called {name} too; "
                "give another database, or rename your kind"
            )

    def choose_default(self) -> str:
        """Return the kind that is meant when none is named: products if the file holds only those, and else papers."""
        is_catalogue = queries.holds_only(self._store, PRODUCT_KIND) and not self._has_own(PRODUCT_KIND)
        return PRODUCT_KIND if is_catalogue else "paper"

    def find_schema(self, kind: Kind | str | os.PathLike[str] | None) -> Schema:
        """Return the schema of a shipped kind, or of a user's: by its name if it is stored, its file, or a `Kind`."""
        kind = self.choose_default() if kind is None else kind
        if not self._has_own(kind) and (schema := find_shipped_schema(kind)):
            return schema
        from ecrf.kinds.custom.definition import Kind
        from ecrf.kinds.custom.schema import build_schema, merge_kinds

        stored = self.read_definitions()
        if is_kind_file(kind):
            kind = read_definition(kind)
        elif isinstance(kind, str) and kind in stored:
            kind = self._given.get(kind, stored[kind])
        if not isinstance(kind, Kind):
            known = ", ".join(dict.fromkeys([*(load_schema(name).name for name in SCHEMAS), *stored]))
            raise NotFoundError(f"there is no kind of object {str(kind)!r}: give one of {known}")
        self.check_name(kind.name, is_own=True)
        self._given[kind.name] = merge_kinds(stored.get(kind.name), kind, self._store.path)
        return build_schema(self._given[kind.name])

    def find_storage_rule(self, kind: str, definition: Kind | None = None) -> StorageRule:
        """Return the rule by which results of a kind are stored. A user's `definition` is first written to the file."""
        if definition:
            from ecrf.kinds.custom.schema import merge_kinds, read_stored_kinds, store_kind

            with self._store.write_transaction() as connection:
                self.check_name(definition.name, is_own=True)
                stored = read_stored_kinds(connection).get(definition.name)
                store_kind(connection, merge_kinds(stored, definition, self._store.path))
        elif kind in KINDS:
            self.check_name(kind, is_own=False)
            return find_kind(kind).require_storage_rule()
        return StorageRule(schema=self.find_schema(definition or kind))
