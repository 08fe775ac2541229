"""Turns a JSON object into a record, whether it is a CSL item or has other names and types for its values."""

import json
from collections.abc import Iterator
from typing import Any

from ecrf.datatypes import Record
from ecrf.formats.items import CSL_KEYS, CSL_TYPES, DATE_KEYS, NAME_KEYS, OTHERS, SCHEMA_NAMES, SOURCE_FILES, name_parts
from ecrf.formats.readers.markup import strip_markup
from ecrf.formats.readers.people import build_name, parse_name, parse_names
from ecrf.formats.readers.record import Field, build_record, custom_key, is_number_an_issue, parse_extra
from ecrf.formats.readers.values import clean_text, unescape_html
from ecrf.formats.readers.vocabulary import csl_key, csl_type
from ecrf.formats.rich_text import to_plain_text
from ecrf.text.dates import Date, parse_date, valid_parts
from ecrf.text.names import Name
from ecrf.text.patterns import lazy

_FLAT_KEYS = ("authors", "year", "venue", "journal")
_NAME_PARTS = ("family", "given", "suffix", "non-dropping-particle", "dropping-particle")
_OWN_NAMES = {name: key for key, name in SCHEMA_NAMES.items()}
_WHOLE_NUMBER = lazy(r"(-?[0-9]{1,4})(?:\.0)?")


class Number(str):
    """A JSON number as it was written, so that a version or an id keeps its digits."""

    __slots__ = ()


def key_of_field(name: str) -> str:
    """Return the record's key for a key of a CSL item, or "" if it has none."""
    return _OWN_NAMES.get(name) or csl_key(name)


def is_flat(item: dict[str, Any]) -> bool:
    """Whether an object uses BibTeX's words for its keys, rather than CSL's."""
    return not item.keys().isdisjoint(_FLAT_KEYS)


def build_item_record(item: dict[str, Any]) -> Record:
    """Build a record from a JSON object, whatever the types of its values.

    Names become lists of name objects, dates become `date-parts` of integers or a `literal`, and all else strings.
    """
    stated_type, has_flat_keys = as_string(item.get("type")), is_flat(item)
    item_type = stated_type if stated_type in CSL_TYPES and not has_flat_keys else csl_type(stated_type)
    fields = [] if item_type else [Field("type", "type", stated_type)]
    dates: dict[str, Date] = {}
    custom: dict[str, str | list[str]] = {}
    if isinstance(note := item.get("note"), str) and SOURCE_FILES in note:
        note, sources = split_off_sources(note)
        item, custom = item | {"note": note}, _parse_custom({SOURCE_FILES: sources})
    # CSL's own keys go first, so that they win over other names for the same thing.
    for name, value in sorted(item.items(), key=lambda pair: pair[0] not in CSL_KEYS):
        key = key_of_field(name)
        if isinstance(value, str) and key != "version" and (isinstance(value, Number) or key in ("volume", "issue")):
            value = value.removesuffix(".0")  # as programs write a column of numbers that has gaps
        if name in ("id", "type"):
            continue
        if name == "custom" and isinstance(value, dict):
            custom |= _parse_custom(value)
            if isinstance(custom.get("license"), str) and "license" not in item:  # CSL's schema has no place for it
                fields.append(Field("license", "license", str(custom.pop("license"))))
        elif key in NAME_KEYS:
            fields.append(Field(key, name, list(_parse_name_values(value))))
        elif key in DATE_KEYS and isinstance(value, dict | list) and key not in dates:
            if date := _parse_date_object(value):
                dates[key] = date
        elif key == "number" and has_flat_keys and "issue" not in item and is_number_an_issue(item_type):
            fields.append(Field("issue", name, as_string(value)))
        elif key and not isinstance(value, dict):
            text = as_string(value)
            fields.append(Field(key, name, text if key == "URL" else clean_text(strip_markup(unescape_html(text)))))
        else:
            custom |= _parse_custom({name: value})
    if isinstance(note := item.get("note") or item.get("extra"), str):
        fields += parse_extra(note.splitlines(), fields)
    record = build_record(fields, item_type) | dates
    custom = record.pop("custom", {}) | custom
    return record | {"custom": custom} if custom else record


def split_off_sources(note: str) -> tuple[str, str]:
    """Return a note without the lines in which an export named the work's sources, and the names."""
    label, lines = f"{SOURCE_FILES}: ", note.split("\n")
    sources = "; ".join(line.removeprefix(label) for line in lines if line.startswith(label))
    return "\n".join(line for line in lines if not line.startswith(label)), sources


def as_string(value: object) -> str:
    """Return any JSON value as one line of text. The items of a list are joined by semicolons."""
    if isinstance(value, str):
        return clean_text(value)
    if isinstance(value, list):
        return "; ".join(filter(None, map(as_string, value)))
    return "" if value is None or value == {} else clean_text(json.dumps(value, ensure_ascii=False))


def _parse_custom(values: dict[str, Any]) -> dict[str, str | list[str]]:
    """Convert values for `custom`. A list stays a list, except under the two keys that are read as strings later."""
    custom: dict[str, str | list[str]] = {}
    for name, value in values.items():
        is_list = isinstance(value, list) and name not in ("arxiv", "crossref")
        if cleaned := (list(filter(None, map(as_string, value))) if is_list else as_string(value)):
            custom[custom_key(name)] = cleaned
    return custom


def _parse_name_values(value: object) -> Iterator[Name]:
    if isinstance(value, str):
        yield from parse_names(clean_text(value))
        return
    for item in value if isinstance(value, list) else [value]:
        if name := _parse_name_object(item) if isinstance(item, dict) else parse_name(as_string(item)):
            yield name


def _parse_name_object(item: dict[str, Any]) -> Name:
    """Convert a CSL name object, or an object with only a `name`."""
    parts = {part: to_plain_text(as_string(item.get(part))) for part in _NAME_PARTS}
    family, given, suffix = name_parts(parts)
    if not given and (literal := to_plain_text(as_string(item.get("literal")))):
        return OTHERS if literal.rstrip(".") == "et al" else {"literal": literal}
    if not family:
        return parse_name(as_string(item.get("name")))
    return build_name(family, given, suffix) if given or suffix else {"family": family}


def _parse_date_object(value: dict[str, Any] | list[Any]) -> Date:
    """Convert a CSL date object, a bare list of date parts, or an object with a year, month and day."""
    date = value if isinstance(value, dict) else {"date-parts": value}
    ends = date.get("date-parts") or [[date.get("year"), date.get("month"), date.get("day")]]
    ends = ends if isinstance(ends, list) else [ends]
    ends = ends[:2] if isinstance(ends[0], list) else [ends]
    numbers = [_leading_numbers(end) for end in ends]
    if not numbers[0]:
        text = as_string(date.get("raw")) or as_string(date.get("literal")) or as_string(ends[0][:1])
        return parse_date(text, stored=True) if text else {}
    parsed: Date = {"date-parts": [valid_parts(*end) for end in numbers if end]}
    if season := as_string(date.get("season")):
        parsed["season"] = int(season) if season in ("1", "2", "3", "4") else season
    elif len(numbers[0]) > 1 and 13 <= numbers[0][1] <= 24:  # CSL's other way to give a season
        parsed["season"] = (numbers[0][1] - 1) % 4 + 1
    return parsed


def _leading_numbers(parts: object) -> list[int]:
    """Return the leading parts of a date that are whole numbers other than zero."""
    numbers = []
    for part in parts[:3] if isinstance(parts, list) else []:
        if not (match := _WHOLE_NUMBER.fullmatch(as_string(part))) or not int(match[1]):
            break
        numbers.append(int(match[1]))
    return numbers
