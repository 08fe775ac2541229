"""CSL-JSON: one array of items, as Zotero, Pandoc and citeproc read it."""

import json
from collections.abc import Iterable, Iterator

from ecrf.datatypes import Object, Record, Result
from ecrf.formats.items import DETAIL_KEYS, Name, assign_keys, record_or_text, separate_initials
from ecrf.formats.writers.jsonl import escape_line_breaks
from ecrf.formats.writers.objects import add_imported_keys
from ecrf.formats.writers.options import Options

_ROLES = ("author", "editor", "translator", "director", "producer")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    return render_records(map(record_or_text, results))


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    return render_records(add_imported_keys(objects))


def render_records(records: Iterable[Record]) -> Iterator[str]:
    """Write the array with one item a line. The schema demands an `id` and a `type` of each."""
    yield "["
    separator = "\n"
    for key, record in assign_keys(records):
        item: Record = {"id": key, "type": "document"} | record | {"id": key}
        item |= {role: list(map(separate_initials, record[role])) for role in _ROLES if role in record}
        if not item.keys().isdisjoint(DETAIL_KEYS) or any(map(_has_details, item.get("author", ()))):
            item = _move_details(item)
        yield f"{separator}  {escape_line_breaks(_encode(item))}"
        separator = ",\n"
    yield "\n]\n"


def _has_details(name: Name) -> bool:
    return not name.keys().isdisjoint(DETAIL_KEYS)


def _move_details(item: Record) -> Record:
    """Move affiliations and the like to `custom`, as the schema allows no other keys in an item or a name.

    `custom.author` then holds the names whole, in their order.
    """
    moved = {key: item[key] for key in DETAIL_KEYS if key in item}
    kept = {key: value for key, value in item.items() if key not in moved}
    if any(map(_has_details, names := item.get("author", ()))):
        moved["author"] = names
        kept["author"] = [{key: value for key, value in name.items() if key not in DETAIL_KEYS} for name in names]
    return kept | {"custom": item.get("custom", {}) | moved}
