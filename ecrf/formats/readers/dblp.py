"""Reads DBLP's records, from its XML dump or from flat JSON objects.

The dump needs no dblp.dtd. A paper gets the title of its crossref proceedings as `event-title`.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from ecrf.datatypes import Record
from ecrf.formats.readers.markup import strip_markup
from ecrf.formats.readers.people import parse_given_first
from ecrf.formats.readers.record import Field, build_record
from ecrf.formats.readers.source import Damage, Entry, Source
from ecrf.formats.readers.values import clean_text, normalise_pages
from ecrf.formats.readers.vocabulary import csl_key, csl_type
from ecrf.formats.readers.xml import Element, Layout, read_elements, read_text
from ecrf.object_types import Original
from ecrf.text.identifiers import parse_doi

_TAGS = ("article", "inproceedings", "proceedings", "book", "incollection", "phdthesis", "mastersthesis", "www", "data")
_TYPES = {tag: csl_type(tag) for tag in _TAGS}
_TEXT_KEYS = {
    **{"title": "title", "venue": "container-title", "volume": "volume", "issue": "issue", "pages": "page"},
    **{"publisher": "publisher", "series": "collection-title", "doi": "DOI"},
}
_LAYOUT = Layout("dblp", (*_TAGS, "person"))


def parse_flat_record(row: Mapping[str, Any]) -> Record | None:
    """Build the record of a JSON object that has only DBLP's keys and value types; return None for any other.

    This is a fast path for large files. It gives the same record as the general reader of JSON objects.
    """
    try:
        record: Record = {"type": _TYPES[row["type"]]}
        for name, value in row.items():
            if key := _TEXT_KEYS.get(name):
                if not (text := clean_text(value)):
                    return None
                if key == "page":
                    if not (text := normalise_pages(text)):
                        return None
                elif key == "DOI" and text != parse_doi(text):
                    return None
                record[key] = text
            elif name == "authors" and type(value) is list:
                if names := [parsed_name for text in value if (parsed_name := parse_given_first(text))]:
                    record["author"] = names
            elif name == "year" and len(value) == 4 and value[0] in "12":
                record["issued"] = {"date-parts": [[int(value)]]}
            elif name == "crossref" and (text := clean_text(value)):
                record["custom"] = {"crossref": text}
            elif name == "editor" and (parsed_name := parse_given_first(value)):
                record["editor"] = [parsed_name]
            elif name != "id" and name != "type":
                return None
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    return record


def add_event_title(record: Record, proceedings: Mapping[str, str]) -> None:
    """Add the full title of a paper's proceedings to its record. `proceedings` maps their keys to their titles."""
    if "custom" in record and (title := proceedings.get(str(record["custom"].get("crossref")))):
        record.setdefault("event-title", title)


def read_dblp(source: Source) -> Iterator[Entry | Damage]:
    """Yield the works of an XML dump."""
    proceedings = {}
    for _, _, element in read_elements(source, _LAYOUT, lambda text: text.startswith("<proceedings")):
        if not isinstance(element, Damage):
            proceedings[element.get("key", "")] = _build_record(_make_original(element)).get("title", "")
    parts = (
        element if isinstance(element, Damage) else (number, line, _make_original(element))
        for number, line, element in read_elements(source, _LAYOUT, _is_work)
    )
    yield from source.build_originals(partial(_build_work, proceedings), parts)


def _build_work(proceedings: Mapping[str, str], original: Original) -> Record:
    add_event_title(record := _build_record(original), proceedings)
    return record


def _is_work(text: str) -> bool:
    """Whether a record's text describes a work, and not a person."""
    return not (text.startswith("<person") or (text.startswith("<www") and 'key="homepages/' in text))


def _make_original(element: Element) -> Original:
    fields = tuple([(child.tag, text) for child in element if (text := read_text(child))])
    return Original("dblp", element.tag, clean_text(element.get("key", "")), fields)


def _build_record(original: Original) -> Record:
    fields = []
    for name, text in original.fields:
        if "<" in text:
            text = strip_markup(text)
        if name in ("author", "editor"):
            fields.append(Field(name, name, [parsed_name] if (parsed_name := parse_given_first(text)) else []))
        elif name == "title":
            fields.append(Field(name, name, text if text.endswith("..") else text.removesuffix(".")))
        elif name == "ee":
            fields.append(Field("DOI" if parse_doi(text) else "URL", name, text))
        elif name == "url":
            fields.append(Field("URL" if "://" in text else "", "dblp-url", text))  # mostly a path within the site
        else:
            fields.append(Field("issue" if name == "number" else csl_key(name), name, text))
    return build_record(fields, _TYPES[original.type])
