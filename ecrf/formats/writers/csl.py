"""CSL-JSON: one array of items, as Zotero, Pandoc and citeproc read it. It is always valid by CSL's schema."""

from collections.abc import Iterable, Iterator
from typing import Any

from ecrf.datatypes import Record, Result
from ecrf.formats.items import (
    CSL_TYPES,
    NAME_KEYS,
    OTHER_KEYS,
    SCHEMA_NAMES,
    SOURCE_FILES,
    as_text,
    record_or_text,
    separate_initials,
)
from ecrf.formats.readers.json_item import key_of_field, split_off_sources
from ecrf.formats.readers.record import custom_key
from ecrf.formats.readers.values import clean_text
from ecrf.formats.rich_text import to_plain_text
from ecrf.formats.writers._json import encode
from ecrf.formats.writers.csl_schema import NAME_PARTS, is_valid
from ecrf.formats.writers.keys import Keys, assign_keys, open_export
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.originals import Dialect, Part, Values, list_object_values, list_values, revise
from ecrf.formats.writers.rich_values import find_rich_values
from ecrf.object_types import Object, Original

# Where the record keeps what some items have under other keys.
_FINAL_KEYS = {"year": "issued", "month": "issued", "page-last": "page", "arxiv": "custom.arxiv"}


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    return render_records(map(record_or_text, results))


def render_records(records: Iterable[Record]) -> Iterator[str]:
    return _render_array(_generate_item(key, list_values(record)) for key, record in assign_keys(records))


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    with open_export(objects, "csl", options, _draft_item) as export:
        yield from _render_array(_add_keys(_add_sources(item, sources), keys) for keys, item, sources in export)


def _render_array(items: Iterable[Record]) -> Iterator[str]:
    """Write the array with one item a line."""
    yield "["
    separator = "\n"
    for item in items:
        yield f"{separator}  {encode(item)}"
        separator = ",\n"
    yield "\n]\n"


def _generate_item(key: str, values: Values) -> Record:
    parts = (part for name, value in values.items() for part in _generate_parts(name, value))
    return _build_item(values, parts) | {"id": key}


def _draft_item(stored: Object) -> Record:
    values, rich = list_object_values(stored), find_rich_values(stored)

    def generate(key: str, value: Any) -> Iterator[Part]:
        return _generate_parts(key, rich[key] if key in rich and value == values[key] else value)

    parts = revise(stored, values, _DIALECT, generate).parts
    kept = list(filter(_is_allowed, parts))
    if len(kept) < len(parts):  # The record stands in for what the schema refuses, such as a date that is a string.
        held = {part.key for part in kept}
        for part in parts:
            is_known = part.key in values and part.key not in held and not part.key.startswith("custom.")
            if not (_is_allowed(part) or is_known or part.value in (None, "", [], {})):
                kept.append(part._replace(name=f"custom.{part.name}"))
                held.add(part.key)
        kept += [part for key, value in values.items() if key not in held for part in generate(key, value)]
    return _build_item(values, kept)


def _is_allowed(part: Part) -> bool:
    return part.name == "id" or part.name.startswith("custom.") or is_valid(part.name, part.value)


def _list_parts(original: Original) -> list[Part]:
    """List an item's fields. Each of those under `custom` is a field of its own, named "custom.NAME"."""
    parts = []
    for name, value in original.fields:
        if name == "custom" and isinstance(value, dict):
            for inner, item in value.items():
                key = "license" if inner == "license" else f"custom.{custom_key(inner)}"
                parts.append(Part(key, f"custom.{inner}", item))
        else:
            key = key_of_field(name) or f"custom.{custom_key(name)}"
            parts.append(Part("" if name == "id" else _FINAL_KEYS.get(key, key), name, value))
    return parts


_DIALECT = Dialect("csl", _list_parts, lambda part: to_plain_text(clean_text(as_text(part.value))))


def _generate_parts(key: str, value: Any) -> Iterator[Part]:
    """Yield the fields for a value. What the schema has no place for goes under `custom`."""
    name = SCHEMA_NAMES.get(key, key)
    if key in NAME_KEYS and isinstance(value, list) and all(isinstance(each, dict) for each in value):
        value = list(map(separate_initials, value))
        if not is_valid(key, value):  # A header tells each author's affiliation and the like.
            yield Part(key, f"custom.{key}", value)
            value = [{part: text for part, text in each.items() if part in NAME_PARTS} for each in value]
    if key.startswith("custom.") or is_valid(name, value):
        yield Part(key, name, value)
    elif is_valid(name, as_text(value)):
        yield Part(key, name, as_text(value))
    elif key not in ("id", "type"):
        yield Part(key, f"custom.{key}", value)


def _build_item(values: Values, parts: Iterable[Part]) -> Record:
    """Build an item, with the `id` and the `type` that the schema demands. Texts with one name are joined."""
    item_type = values.get("type")
    item: Record = {"id": "", "type": item_type if item_type in CSL_TYPES else "document"}
    custom: Record = {}
    for _, name, value in parts:
        place = custom if name.startswith("custom.") else item
        name = name.removeprefix("custom.")
        earlier = place.get(name)
        place[name] = f"{as_text(earlier)}; {as_text(value)}" if earlier and earlier != value else value
    return item | {"custom": custom} if custom else item


def _add_sources(item: Record, sources: str) -> Record:
    """Name the sources in the last line of the note, since reference managers show that and ignore `custom`."""
    if not sources:
        return item
    item.get("custom", {}).pop(SOURCE_FILES, None)
    note = split_off_sources(item.get("note", ""))[0]
    return item | {"note": "\n".join(filter(None, (note, f"{SOURCE_FILES}: {sources}")))}


def _add_keys(item: Record, keys: Keys) -> Record:
    custom = item.pop("custom", {})
    if "citation-key" in item and (keys.is_cited or item["citation-key"] in keys.others):
        item["citation-key"] = keys.key  # or importing the file would prefer the other
    if as_text(custom.get(OTHER_KEYS)) != (others := "; ".join(keys.others)):
        custom = {name: value for name, value in (custom | {OTHER_KEYS: others}).items() if name != OTHER_KEYS or value}
    return item | ({} if str(item["id"]) == keys.key else {"id": keys.key}) | ({"custom": custom} if custom else {})
