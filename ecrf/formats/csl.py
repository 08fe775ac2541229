"""CSL-JSON: one array of items, as Zotero, Pandoc and citeproc read it."""

import json
from collections.abc import Iterable, Iterator

from ecrf.formats.items import keyed
from ecrf.formats.jsonl import unbroken
from ecrf.results import Record, Result

_encode = json.JSONEncoder(ensure_ascii=False).encode


def render_results(results: Iterable[Result]) -> Iterator[str]:
    return render_records(result.record for result in results)


def render_records(records: Iterable[Record]) -> Iterator[str]:
    """An item a line. The schema demands an `id` and a `type` of each."""
    yield "["
    separator = "\n"
    for key, record in keyed(records):
        item = {"id": key, "type": "document"} | record | {"id": key}
        yield f"{separator}  {unbroken(_encode(item))}"
        separator = ",\n"
    yield "\n]\n"
