"""Reads DBLP's records, from its XML dump or from flat JSON objects.

Entities such as `&ouml;` come from a built-in table, so dblp.dtd is not needed, and no DTD or external entity is ever
loaded. A paper gets the title of its crossref proceedings as `event-title`.
"""

import html.entities
import re
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree import ElementTree

from ecrf.datatypes import Record
from ecrf.errors import EcrfError
from ecrf.formats.readers.people import parse_given_first
from ecrf.formats.readers.record import Field, build_record
from ecrf.formats.readers.source import Damage, Entry, Source
from ecrf.formats.readers.values import clean_text, normalise_pages
from ecrf.formats.readers.vocabulary import csl_key, csl_type
from ecrf.text.identifiers import parse_doi
from ecrf.text.patterns import lazy

_TAGS = ("article", "inproceedings", "proceedings", "book", "incollection", "phdthesis", "mastersthesis", "www", "data")
_TYPES = {tag: csl_type(tag) for tag in _TAGS}
_TEXT_KEYS = {
    **{"title": "title", "venue": "container-title", "volume": "volume", "issue": "issue", "pages": "page"},
    **{"publisher": "publisher", "series": "collection-title", "doi": "DOI"},
}
_RECORD_START = lazy(rf"<(?:{'|'.join(_TAGS)}|person)[\s>]")
_TAG = lazy(r"<(\w+)")
_ROOT = lazy(r"<dblp[\s>/]")
_ENTITY = lazy(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")


def parse_flat_record(row: Mapping[str, Any]) -> Record | None:
    """Build the record of a JSON object that has only DBLP's keys and value types; return None for any other.

    This is a fast path for large files. It gives the same record as the general reader of JSON objects.
    """
    try:
        record: Record = {"type": _TYPES[row["type"]]}
        for name, value in row.items():
            if key := _TEXT_KEYS.get(name):
                is_clean = value.isascii() and value.isprintable() and "  " not in value  # cheaper than the call
                if not (text := value.strip() if is_clean else clean_text(value)):
                    return None
                if key == "page" and not text.replace("-", "", 1).isdecimal():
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
    """Yield the works of an XML dump. Each record is parsed alone, so a fault costs only that record."""
    if not _ROOT.search(next(source.split(_RECORD_START))[1]):
        raise EcrfError(
            f"{source.name}: ecrf reads only DBLP's XML, and this has no <dblp> element; "
            "export the library as BibTeX, RIS or CSL-JSON"
        )
    proceedings = {}
    for _, section in source.split(_RECORD_START):
        if section.startswith("<proceedings") and not isinstance(element := _parse_element(section), str):
            proceedings[element.get("key", "")] = _build_element_record(element).get("title", "")
    sections = source.split(_RECORD_START)
    line, section = next(sections)
    last_was_valid = True
    for number, (line, section) in enumerate(sections, 1):
        if section.startswith("<person") or (section.startswith("<www") and 'key="homepages/' in section):
            continue  # a person, not a work
        element = _parse_element(section)
        if isinstance(element, str):
            last_was_valid = False
            yield source.make_damage(line, f"the record is not well-formed XML ({element}); mend it or remove it")
        else:
            last_was_valid = True
            record = _build_element_record(element)
            add_event_title(record, proceedings)
            yield source.make_entry(clean_text(element.get("key", "")), number, record, line)
    if last_was_valid and "</dblp>" not in section and "<dblp/>" not in section:
        yield source.make_damage(line + section.rstrip().count("\n"), "the file ends before </dblp>; fetch it again")


def _parse_element(section: str) -> ElementTree.Element | str:
    """Parse the element that starts `section`. Returns it, or the parser's complaint."""
    head, end, _ = section.partition(f"</{_TAG.findall(section[:20])[0]}>")
    try:
        return ElementTree.fromstring(_ENTITY.sub(_resolve_entity, head) + end)
    except ElementTree.ParseError as error:
        return str(error).partition(":")[0]


def _resolve_entity(entity: re.Match[str]) -> str:
    """Rewrite a named entity as numeric references. DBLP's DTD declares HTML's names for Latin-1 letters."""
    return "".join(f"&#{ord(character)};" for character in html.entities.html5.get(entity[1], "")) or entity[0]


def _build_element_record(element: ElementTree.Element) -> Record:
    fields = []
    for child in element:
        name, text = child.tag, clean_text("".join(child.itertext()))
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
    return build_record(fields, _TYPES[element.tag])
