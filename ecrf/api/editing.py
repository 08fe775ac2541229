"""Sets and unsets the fields of a stored object, and reports what became of each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ecrf.api.fields import find_key, parse_edits
from ecrf.api.keys import find_by_key
from ecrf.database import queries
from ecrf.database.matching.schema import Schema
from ecrf.database.searching import get_value
from ecrf.database.store import Store
from ecrf.datatypes import Record
from ecrf.errors import InputError
from ecrf.formats.writers.keys import list_keys
from ecrf.object_types import Change, Object
from ecrf.schemas.registry import is_product


def set_fields(store: Store, schema: Schema, stored: Object, fields: Mapping[str, Any]) -> list[Change]:
    """Give fields, named as a user names them, values that outrank the mentions."""
    edits = parse_edits(schema, fields, stored.record)
    if not schema.columns and (key := edits.get("citation-key")):
        for other in find_by_key(store, key):
            if other != stored.id and key not in list_keys(stored):
                raise InputError(f"object {other} has the key {key}; give that one another key first")
    return _edit(store, schema, stored, edits, [])


def unset_fields(store: Store, schema: Schema, stored: Object, names: Sequence[str]) -> list[Change]:
    """Leave fields that were set to the mentions again."""
    edited = {"custom": {key.removeprefix("custom."): None for key in stored.edits}}
    keys = {find_key(schema, name, edited): name for name in names}
    if unedited := [name for key, name in keys.items() if key not in stored.edits]:
        raise InputError(f"the {unedited[0]} of object {stored.id} was not set; the edited keys are {[*stored.edits]}")
    return _edit(store, schema, stored, {}, list(keys))


def _edit(store: Store, schema: Schema, stored: Object, values: Mapping[str, Any], undone: list[str]) -> list[Change]:
    old = _read_shown_record(store, schema, stored)
    store.edit(schema, stored.id, values, undone)
    new = _read_shown_record(store, schema, *queries.fetch_objects(store, schema, [stored.id]))
    return [Change(key, get_value(old, key), get_value(new, key)) for key in (*values, *undone)]


def _read_shown_record(store: Store, schema: Schema, stored: Object) -> Record:
    """Return an object's record as it is exported: a paper's with its citation key, and a product's as agreed."""
    if is_product(schema):
        from ecrf.api.products import iter_products  # It imports the code of mining.

        return next(iter_products(store, [stored.id])).record
    return stored.record if stored.columns else stored.record | {"citation-key": list_keys(stored)[0]}
