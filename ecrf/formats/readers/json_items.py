"""A record from a JSON object, whatever the types of its values. Numbers arrive here as strings."""

import json
from collections.abc import Iterator
from typing import Any

from ecrf.datatypes import Record
from ecrf.formats.items import CSL_KEYS, CSL_TYPES, DATE_KEYS, NAME_KEYS, name_parts
from ecrf.formats.readers.people import inverted, people, person
from ecrf.formats.readers.record import Field, build_record, custom_key, number_is_issue
from ecrf.formats.readers.values import clean
from ecrf.formats.readers.vocabulary import key_of, type_of
from ecrf.text.dates import Date, parse_date, valid_parts
from ecrf.text.names import Name
from ecrf.text.patterns import lazy

_FLAT_KEYS = ("authors", "year", "venue", "journal")  # not CSL's, so the object follows BibTeX's use of words
_NAME_PARTS = ("family", "given", "suffix", "non-dropping-particle", "dropping-particle")
_WHOLE = lazy(r"(-?[0-9]{1,4})(?:\.0)?")


def is_flat(item: dict[str, Any]) -> bool:
    return not item.keys().isdisjoint(_FLAT_KEYS)


def item_record(item: dict[str, Any]) -> Record:
    """Names become lists of name objects, dates `date-parts` of integers or a `literal`, and all else strings."""
    stated, flat = as_string(item.get("type")), is_flat(item)
    item_type = stated if stated in CSL_TYPES and not flat else type_of(stated)
    fields = [] if item_type else [Field("type", "type", stated)]
    dates: dict[str, Date] = {}
    custom: dict[str, str | list[str]] = {}
    # CSL's own keys go first, so that they win over other names for the same thing.
    for name, value in sorted(item.items(), key=lambda pair: pair[0] not in CSL_KEYS):
        key = key_of(name)
        if name in ("id", "type"):
            continue
        if name == "custom" and isinstance(value, dict):
            custom |= _custom(value)
        elif key in NAME_KEYS:
            fields.append(Field(key, name, list(_names(value))))
        elif key in DATE_KEYS and isinstance(value, dict | list) and key not in dates:
            if date := _date(value):
                dates[key] = date
        elif key == "number" and flat and "issue" not in item and number_is_issue(item_type):
            fields.append(Field("issue", name, as_string(value)))
        elif key and not isinstance(value, dict):
            fields.append(Field(key, name, as_string(value)))
        else:
            custom |= _custom({name: value})
    record = build_record(fields, item_type) | dates
    custom = record.pop("custom", {}) | custom
    return record | {"custom": custom} if custom else record


def as_string(value: object) -> str:
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, list):
        return "; ".join(filter(None, map(as_string, value)))
    return "" if value is None or value == {} else clean(json.dumps(value, ensure_ascii=False))


def _custom(values: dict[str, Any]) -> dict[str, str | list[str]]:
    """A list stays a list of strings, except under the two keys that later code reads."""
    custom: dict[str, str | list[str]] = {}
    for name, value in values.items():
        is_list = isinstance(value, list) and name not in ("arxiv", "crossref")
        if cleaned := (list(filter(None, map(as_string, value))) if is_list else as_string(value)):
            custom[custom_key(name)] = cleaned
    return custom


def _names(value: object) -> Iterator[Name]:
    if isinstance(value, str):
        yield from people(clean(value))
        return
    for item in value if isinstance(value, list) else [value]:
        if name := _name(item) if isinstance(item, dict) else person(as_string(item)):
            yield name


def _name(item: dict[str, Any]) -> Name:
    parts = {part: as_string(item.get(part)) for part in _NAME_PARTS}
    family, given, suffix = name_parts(parts)
    if not given and (literal := as_string(item.get("literal"))):
        return {"literal": literal}
    if not family:
        return person(as_string(item.get("name")))
    return inverted(family, given, suffix) if given or suffix else {"family": family}


def _date(value: dict[str, Any] | list[Any]) -> Date:
    date = value if isinstance(value, dict) else {"date-parts": value}
    ends = date.get("date-parts") or [[date.get("year"), date.get("month"), date.get("day")]]
    ends = ends if isinstance(ends, list) else [ends]
    ends = ends[:2] if isinstance(ends[0], list) else [ends]
    numbers = [_numbers(end) for end in ends]
    if not numbers[0]:
        text = as_string(date.get("raw")) or as_string(date.get("literal")) or as_string(ends[0][:1])
        return parse_date(text, stored=True) if text else {}
    found: Date = {"date-parts": [valid_parts(*end) for end in numbers if end]}
    if season := as_string(date.get("season")):
        found["season"] = int(season) if season in ("1", "2", "3", "4") else season
    elif len(numbers[0]) > 1 and 13 <= numbers[0][1] <= 24:  # CSL's other way to give a season
        found["season"] = (numbers[0][1] - 1) % 4 + 1
    return found


def _numbers(parts: object) -> list[int]:
    numbers = []
    for part in parts[:3] if isinstance(parts, list) else []:
        if not (match := _WHOLE.fullmatch(as_string(part))) or not int(match[1]):
            break
        numbers.append(int(match[1]))
    return numbers
