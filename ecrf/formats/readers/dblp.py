"""DBLP's records, from its XML dump or as flat JSON objects."""

import html.entities
import re
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree import ElementTree

from ecrf.datatypes import Record
from ecrf.errors import EcrfError
from ecrf.formats.readers.entries import Damage, Entry
from ecrf.formats.readers.people import given_first
from ecrf.formats.readers.record import Field, build_record
from ecrf.formats.readers.source import Source
from ecrf.formats.readers.values import clean, read_pages
from ecrf.formats.readers.vocabulary import key_of, type_of
from ecrf.text.identifiers import parse_doi
from ecrf.text.patterns import lazy

_TAGS = ("article", "inproceedings", "proceedings", "book", "incollection", "phdthesis", "mastersthesis", "www", "data")
_TYPES = {tag: type_of(tag) for tag in _TAGS}
_TEXT_KEYS = {
    **{"title": "title", "venue": "container-title", "volume": "volume", "issue": "issue", "pages": "page"},
    **{"publisher": "publisher", "series": "collection-title", "doi": "DOI"},
}
_RECORD_START = lazy(rf"<(?:{'|'.join(_TAGS)}|person)[\s>]")
_TAG = lazy(r"<(\w+)")
_ROOT = lazy(r"<dblp[\s>/]")
_ENTITY = lazy(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")


def flat_record(row: Mapping[str, Any]) -> Record | None:
    """The record of a JSON object that has DBLP's keys and shapes only, else None. A shortcut for large files."""
    try:
        record: Record = {"type": _TYPES[row["type"]]}
        for name, value in row.items():
            if key := _TEXT_KEYS.get(name):
                is_clean = value.isascii() and value.isprintable() and "  " not in value  # spares a call
                if not (text := value.strip() if is_clean else clean(value)):
                    return None
                if key == "page" and not text.replace("-", "", 1).isdecimal():
                    if not (text := read_pages(text)):
                        return None
                elif key == "DOI" and text != parse_doi(text):
                    return None
                record[key] = text
            elif name == "authors" and type(value) is list:
                if names := [person for text in value if (person := given_first(text))]:
                    record["author"] = names
            elif name == "year" and len(value) == 4 and value[0] in "12":
                record["issued"] = {"date-parts": [[int(value)]]}
            elif name == "crossref" and (text := clean(value)):
                record["custom"] = {"crossref": text}
            elif name == "editor" and (person := given_first(value)):
                record["editor"] = [person]
            elif name != "id" and name != "type":
                return None
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    return record


def add_event(record: Record, proceedings: Mapping[str, str]) -> None:
    """Beside a conference's short name, put the full title of its proceedings."""
    if "custom" in record and (title := proceedings.get(str(record["custom"].get("crossref")))):
        record.setdefault("event-title", title)


def read_dump(source: Source) -> Iterator[Entry | Damage]:
    """Each record is parsed alone, so a fault costs one record, and no DTD or outside entity is ever looked at."""
    if not _ROOT.search(next(source.blocks(_RECORD_START))[1]):
        raise EcrfError(
            f"{source.name}: ecrf reads only DBLP's XML, and this has no <dblp> element; "
            "export the library as BibTeX, RIS or CSL-JSON"
        )
    proceedings = {}
    for _, block in source.blocks(_RECORD_START):
        if block.startswith("<proceedings") and not isinstance(element := _parsed(block), str):
            proceedings[element.get("key", "")] = _record(element).get("title", "")
    blocks = source.blocks(_RECORD_START)
    line, block = next(blocks)
    is_whole = True
    for number, (line, block) in enumerate(blocks, 1):
        if block.startswith("<person") or (block.startswith("<www") and 'key="homepages/' in block):
            continue  # a person, not a work
        element = _parsed(block)
        if isinstance(element, str):
            is_whole = False
            yield source.damage(line, f"the record is not well-formed XML ({element}); mend it or remove it")
        else:
            is_whole = True
            record = _record(element)
            add_event(record, proceedings)
            yield source.entry(clean(element.get("key", "")), number, record, line)
    if is_whole and "</dblp>" not in block and "<dblp/>" not in block:
        yield source.damage(line + block.rstrip().count("\n"), "the file ends before </dblp>; fetch it again")


def _parsed(block: str) -> ElementTree.Element | str:
    """The element that starts `block`, or what is wrong with it."""
    head, end, _ = block.partition(f"</{_TAG.findall(block[:20])[0]}>")
    try:
        return ElementTree.fromstring(_ENTITY.sub(_numeric, head) + end)
    except ElementTree.ParseError as error:
        return str(error).partition(":")[0]


def _numeric(entity: re.Match[str]) -> str:
    """DBLP's DTD declares HTML's names for Latin-1 letters."""
    return "".join(f"&#{ord(character)};" for character in html.entities.html5.get(entity[1], "")) or entity[0]


def _record(element: ElementTree.Element) -> Record:
    fields = []
    for child in element:
        name, text = child.tag, clean("".join(child.itertext()))
        if name in ("author", "editor"):
            fields.append(Field(name, name, [person] if (person := given_first(text)) else []))
        elif name == "title":
            fields.append(Field(name, name, text if text.endswith("..") else text.removesuffix(".")))
        elif name == "ee":
            fields.append(Field("DOI" if parse_doi(text) else "URL", name, text))
        elif name == "url":
            fields.append(Field("URL" if "://" in text else "", "dblp-url", text))  # mostly a path within the site
        else:
            fields.append(Field("issue" if name == "number" else key_of(name), name, text))
    return build_record(fields, _TYPES[element.tag])
