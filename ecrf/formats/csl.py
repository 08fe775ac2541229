"""CSL-JSON: one array of items, as Zotero, Pandoc and citeproc read it."""

import json
from collections.abc import Iterable, Iterator

from ecrf.formats.items import keyed, with_parted_initials
from ecrf.formats.jsonl import unbroken
from ecrf.formats.objects import keyed_records
from ecrf.objects import Object
from ecrf.results import Record, Result

_ROLES = ("author", "editor", "translator", "director", "producer")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def render_results(results: Iterable[Result]) -> Iterator[str]:
    return render_records(result.record for result in results)


def render_objects(objects: Iterable[Object]) -> Iterator[str]:
    return render_records(keyed_records(objects))


def render_records(records: Iterable[Record]) -> Iterator[str]:
    """An item a line. The schema demands an `id` and a `type` of each."""
    yield "["
    separator = "\n"
    for key, record in keyed(records):
        item = {"id": key, "type": "document"} | record | {"id": key}
        item |= {role: list(map(with_parted_initials, record[role])) for role in _ROLES if role in record}
        yield f"{separator}  {unbroken(_encode(item))}"
        separator = ",\n"
    yield "\n]\n"
