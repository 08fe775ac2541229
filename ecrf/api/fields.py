"""Reads the names and values by which a user speaks of a record's fields, in searches and edits."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from typing import Any

from ecrf.database.matching.schema import Schema
from ecrf.datatypes import Record
from ecrf.errors import InputError, LimitError
from ecrf.formats.items import CSL_KEYS, CSL_TYPES, CUT_ROLES, DATE_KEYS, NAME_KEYS, OTHERS, SHARED_KEYS, date_parts
from ecrf.limits import MAX_ENTRY_CHARACTERS
from ecrf.schemas.registry import is_product
from ecrf.text.dates import parse_date, parse_month, read_status, valid_parts
from ecrf.text.identifiers import is_sound_identifier, parse_arxiv_id
from ecrf.text.patterns import lazy

_CUSTOM = "custom."
_SYNONYMS = {
    **{"year": "issued", "month": "issued", "id": "citation-key"},
    **{name: _CUSTOM + name for name in ("arxiv", *SHARED_KEYS)},
}
_PLAIN_NAME = lazy(r"[\w ./()-]++")  # The vocabulary ignores signs, so it would take "year>" for "year".
_CITATION_KEY = lazy(r"[^\s,{}%#\\\"=~]++")
_PRODUCT_KEYS = ("name", "brand", "mpn")
_CHECKED_IDENTIFIERS = ("DOI", "PMID", "PMCID", "custom.arxiv")  # A printed ISBN may have a wrong check digit.


def find_key(schema: Schema, name: object, record: Record | None = None) -> str:
    """Return the key of an attribute, such as "DOI" or "custom.file".

    A paper's may go by any name that its column has in an imported table, or that it has under `custom` in `record`.
    """
    from ecrf.formats.readers.vocabulary import csl_key

    name = str(name).strip()
    if schema.columns:
        for column in schema.columns:
            if column.lower().replace("-", "") == name.lower().replace("-", ""):
                return column
        raise InputError(f"a {schema.name} has no attribute {name!r:.80}: give one of {', '.join(schema.columns)}")
    if name.startswith(_CUSTOM) and name != _CUSTOM:
        return name
    key = (csl_key(name) or name.lower()) if _PLAIN_NAME.fullmatch(name) else ""
    if (key := _SYNONYMS.get(key, key)) in CSL_KEYS or key == "type" or key.startswith(_CUSTOM):
        return key
    if name in (record or {}).get("custom", ()):
        return _CUSTOM + name
    raise InputError(
        f"there is no attribute {name!r:.80}: give one such as title, author, year, venue, doi or custom.NAME"
    )


def parse_edits(schema: Schema, fields: Mapping[str, Any], record: Record) -> dict[str, Any]:
    """Turn a user's fields into the keys and values that replace those of `record`. An empty value gives None."""
    from ecrf.formats.readers.record import is_number_an_issue

    edits: dict[str, Any] = {}
    names: dict[str, str] = {}
    for name, value in sorted(fields.items(), key=lambda pair: _is_named(pair[0], "month")):  # A month needs its year.
        if is_product(schema) and str(name).strip().lower() not in _PRODUCT_KEYS:
            raise InputError(
                f"a product's {name!r:.80} cannot be set, as offers and features are what its pages state: "
                f"give one of {', '.join(_PRODUCT_KEYS)}"
            )
        key = find_key(schema, name, record)
        if len(str(value)) > MAX_ENTRY_CHARACTERS:
            raise LimitError(f"the {name} has over {MAX_ENTRY_CHARACTERS:,} characters: shorten it")
        if is_product(schema):
            parse = _parse_product_value
        elif schema.columns:
            parse = _parse_strings
        elif _is_named(name, "month"):
            edits[key] = _set_month(edits.get(key, record.get(key)), value)
            continue
        else:
            parse = _parse_csl_value
            if key == "number" and key not in record and is_number_an_issue(record.get("type", "document")):
                key = "issue"  # as BibTeX calls it
        if names.setdefault(key, name) != name:
            raise InputError(f"{names[key]} and {name} are one field: give it once")
        is_empty = value is None or (isinstance(value, str | list) and not "".join(map(str, value)).strip())
        edits[key] = None if is_empty else parse(key, value)
        if not (is_empty or edits[key]):
            noun = "date" if name in DATE_KEYS and not schema.columns else name
            raise InputError(f"{value!r:.80} is no {noun}: {_describe_value(key)}")
        if not schema.columns and _is_named(name, "year") and edits[key]:
            edits[key] = _keep_month(edits[key], record.get(key))
    return edits


def _is_named(name: object, field: str) -> bool:
    return str(name).strip().lower() == field


def _parse_strings(key: str, value: Any) -> list[str]:
    """Parse a list of strings, or one string with semicolons between them."""
    from ecrf.formats.readers.values import clean_text

    items = value if isinstance(value, list | tuple) else str(value).split(";")
    return list(dict.fromkeys(filter(None, (clean_text(str(item)) for item in items))))


def _parse_product_value(key: str, value: Any) -> list[str]:
    """Parse a product's one name, brand or MPN, which may hold semicolons."""
    if isinstance(value, list | tuple) and len(value) == 1:
        [value] = value
    return _parse_strings(key, [value]) if isinstance(value, str | int) else []


def _parse_csl_value(key: str, value: Any) -> Any:
    """Parse a value as an imported one is parsed, from text or CSL-JSON. Returns None if it is malformed."""
    from ecrf.formats.readers.json_item import build_item_record
    from ecrf.formats.readers.values import clean_text
    from ecrf.formats.readers.vocabulary import csl_type

    if key in NAME_KEYS or key in DATE_KEYS:
        value = list(value) if isinstance(value, tuple) else str(value) if isinstance(value, date) else value
        try:
            parsed = build_item_record({key: value}).get(key)
        except (TypeError, ValueError, RecursionError):  # no JSON
            return None
        is_free_text = key in DATE_KEYS and "literal" in (parsed or ()) and not isinstance(value, dict)
        return None if parsed == [OTHERS] or (is_free_text and not read_status(str(value), {})) else parsed
    if isinstance(value, dict | bytes) or key == _CUSTOM + CUT_ROLES:
        return None
    text = clean_text("; ".join(map(str, value)) if isinstance(value, list | tuple) else str(value))
    if key == "type":
        return text if text in CSL_TYPES - {"article"} else csl_type(text)
    if key == "citation-key":
        return text if _CITATION_KEY.fullmatch(text) else None
    if key == "custom.arxiv":
        text = parse_arxiv_id(text) or text
    elif key in ("DOI", "PMID", "PMCID", "ISBN", "ISSN", "page"):
        text = build_item_record({key: text}).get(key, "")
    return text if key not in _CHECKED_IDENTIFIERS or is_sound_identifier(key, text) else None


def _keep_month(year: Record, old: Record | None) -> Record:
    """Give a bare year the month and day of the date that it replaces."""
    parts = year.get("date-parts", [])
    is_bare = len(parts) == 1 and len(parts[0]) == 1
    return {"date-parts": [valid_parts(parts[0][0], *date_parts(old)[1:])]} if is_bare else year


def _set_month(issued: Record | None, month: Any) -> Record:
    if not (parts := date_parts(issued)):
        raise InputError("the work has no year: set that together with the month")
    if month is None or not str(month).strip():
        return parse_date(str(parts[0]), stored=True)
    if (dated := parse_month(str(month), parts[0])) == {"date-parts": [parts[:1]]}:
        raise InputError(f"{month!r:.80} is no month: give its name or number")
    return dated


def _describe_value(key: str) -> str:
    if key in NAME_KEYS:
        return "give names such as 'Reed, Ann; Lind, Bo'"
    if key in DATE_KEYS:
        return "give a date such as 2019, 2019-05-31 or 'in press'"
    examples = {"DOI": "10.1000/xyz", "PMID": "12345678", "PMCID": "PMC1234567", "custom.arxiv": "2103.09876"}
    examples |= {"type": "article-journal, book or chapter", "citation-key": "reed1999"}
    return f"give one such as {examples[key]}" if key in examples else "give it as text, or leave it empty to clear it"
