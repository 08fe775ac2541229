"""Reads CSL-JSON arrays and JSON Lines. Either may hold CSL items, flat records like DBLP's, or ecrf's own output."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ecrf.datatypes import Original, Record
from ecrf.errors import EcrfError
from ecrf.formats.items import CSL_KEYS, CSL_TYPES, DATE_KEYS, NAME_KEYS, OTHERS, SCHEMA_NAMES, name_parts
from ecrf.formats.readers.dblp import add_event_title, parse_flat_record
from ecrf.formats.readers.people import build_name, parse_name, parse_names
from ecrf.formats.readers.record import Field, build_record, custom_key, is_number_an_issue
from ecrf.formats.readers.source import Damage, Entry, Source, is_code_fence
from ecrf.formats.readers.values import clean_text
from ecrf.formats.readers.vocabulary import csl_key, csl_type
from ecrf.formats.rich_text import to_plain_text
from ecrf.text.dates import Date, parse_date, valid_parts
from ecrf.text.names import Name
from ecrf.text.patterns import lazy


class _Number(str):
    """A JSON number as it was written, so that a version or an id keeps its digits."""

    __slots__ = ()


_decode = json.JSONDecoder(
    parse_int=_Number, parse_float=_Number, parse_constant=lambda _: None, strict=False
).raw_decode
_TOO_DEEP = "the item is nested too deeply; flatten it or remove it"
_BETWEEN_ITEMS = lazy(r"(?:[\s,\[\]]++|```[a-z]*+)*+")
# Where an item starts, as opposed to a name or a date inside one.
_NEXT_ITEM = lazy(
    r"(?:\}\s{0,99},\s{0,99}|\n[ \t]{0,99})"
    r'(?=\{\s*+"(?!family|given|literal|suffix|date-parts|raw|[\w-]*particle)[^"]*+")'
)
_LOOK_AHEAD = 1 << 16

_FLAT_KEYS = ("authors", "year", "venue", "journal")
_NAME_PARTS = ("family", "given", "suffix", "non-dropping-particle", "dropping-particle")
_OWN_NAMES = {name: key for key, name in SCHEMA_NAMES.items()}
_MAX_NUMBER_DIGITS = 15  # that every JSON program keeps
_WHOLE_NUMBER = lazy(r"(-?[0-9]{1,4})(?:\.0)?")


def read_json_lines(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a file that has one JSON object on each line."""
    proceedings = _read_proceedings_titles(source)
    number = 0
    for line, text in enumerate(source.lines(), 1):
        if (text := text.strip()) and (text[0] == "{" or not is_code_fence(text)):
            number += 1
            try:
                item, end = _decode(text)
                if end < len(text) and text[end:] != ",":
                    raise json.JSONDecodeError("Extra data", text, end)
                yield from _read_item(source, "jsonl", item, number, line, proceedings)
            except json.JSONDecodeError as error:
                yield source.make_damage(line, _describe_json_error(error))
            except RecursionError:
                yield source.make_damage(line, _TOO_DEEP)


def read_csl(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a JSON array of objects."""
    for number, (line, item) in enumerate(_stream_array(source), 1):
        try:
            yield from [item] if isinstance(item, Damage) else _read_item(source, "csl", item, number, line, {})
        except RecursionError:
            yield source.make_damage(line, _TOO_DEEP)


def _read_item(
    source: Source, format: str, item: object, number: int, line: int, proceedings: Mapping[str, str]
) -> Iterator[Entry | Damage]:
    """Yield the entry of one JSON value, or the entries that it wraps."""
    if not isinstance(item, dict):
        yield source.make_damage(line, "the item is not a JSON object; write each record in braces")
    elif _is_flat(item) and (record := parse_flat_record(item)) and "</" not in record.get("title", ""):
        add_event_title(record, proceedings)
        key = _as_string(item.pop("id", ""))  # The numbers of such a record stay text, which spares a pass.
        yield source.make_entry(key, number, record, line, Original(format, item.pop("type"), key, (*item.items(),)))
    elif isinstance(item.get("items"), list):  # the whole library, wrapped in an object
        for position, inner in enumerate(item["items"], number):
            yield from _read_item(source, format, inner, position, line, proceedings)
    elif isinstance(item.get("message"), dict):  # a web service's answer, as Crossref's
        yield from _read_item(source, format, item["message"], number, line, proceedings)
    elif isinstance(item.get("record"), dict) and _is_of_another_kind(item["record"]):
        yield source.make_damage(line, "the record is not a paper's; add it with `ecrf extract --db DB --save`")
    elif isinstance(item.get("record"), dict):
        entry_id = _as_string(item.get("object")) if "mentions" in item else ""
        original = _make_original(format, item["record"])
        yield source.make_entry(entry_id, number, build_item_record(item["record"]), line, original)
    elif (record := build_item_record(item)).keys() - {"type", "source"} == {"custom"} and "custom" not in item:
        yield source.make_damage(line, "the object has no key of a bibliographic record; give it one such as title")
    else:
        add_event_title(record, proceedings)
        original = _make_original(format, item)
        yield source.make_entry(original.key, number, record, line, original)


def _make_original(format: str, item: dict[str, Any]) -> Original:
    """Keep an item. Its id is a field too if that is a number, so that it can come back as one."""
    fields = (
        (_restore_json(name), _restore_json(value))
        for name, value in item.items()
        if name != "type" and (name != "id" or isinstance(value, _Number))
    )
    return Original(format, _as_string(item.get("type")), _as_string(item.get("id")), tuple(fields))


def _restore_json(value: Any) -> Any:
    """Return a decoded value with real numbers, and without the lone surrogates that UTF-8 cannot hold."""
    if isinstance(value, _Number):
        if len(value) > _MAX_NUMBER_DIGITS or "e" in value.lower():
            return str(value)
        return float(value) if "." in value else int(value)
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="ignore").decode()
    if isinstance(value, list):
        return list(map(_restore_json, value))
    if isinstance(value, dict):
        return {_restore_json(name): _restore_json(inner) for name, inner in value.items()}
    return value


def key_of_field(name: str) -> str:
    """Return the record's key for a key of a CSL item, or "" if it has none."""
    return _OWN_NAMES.get(name) or csl_key(name)


def _is_of_another_kind(record: dict[str, object]) -> bool:
    """Whether ecrf wrote this record for a person or a custom kind, whose values are all lists of strings."""
    lists = [value for value in record.values() if isinstance(value, list)]
    return 0 < len(lists) == len(record) and all(isinstance(part, str) for value in lists for part in value)


def _read_proceedings_titles(source: Source) -> dict[str, str]:
    """Map the id of each proceedings volume in a JSON Lines file to its title."""
    titles = {}
    with suppress(EcrfError):  # the second pass reports it, after the entries that come before
        for text in source.lines():
            if '"proceedings"' in text:
                with suppress(json.JSONDecodeError, RecursionError):
                    item = _decode(text.strip())[0]
                    if isinstance(item, dict) and item.get("type") == "proceedings" and "id" in item:
                        titles[_as_string(item["id"])] = _as_string(item.get("title"))
    return titles


def _stream_array(source: Source) -> Iterator[tuple[int, object]]:
    """Yield (line, value or Damage) for each value of an array, holding little more than one of them in memory."""
    chunks = source.chunks()
    text, position, line, is_exhausted = "", 0, 1, False
    look_ahead, is_resyncing, is_closed = _LOOK_AHEAD, False, True
    while True:
        if not is_exhausted and len(text) - position < look_ahead:
            source.check_length(len(text) - position, line)
            text, position = text[position:], 0
            while not is_exhausted and len(text) < 2 * look_ahead:
                chunk = next(chunks, None)
                text, is_exhausted = text + (chunk or ""), chunk is None
        if is_resyncing:  # after a damaged item, skip to the start of the next
            match = _NEXT_ITEM.search(text, position)
            is_resyncing, end = (
                not match,
                match.end() if match else len(text) - (0 if is_exhausted else _LOOK_AHEAD // 2),
            )
        elif (end := _BETWEEN_ITEMS.match(text, position).end()) > position:  # type: ignore[union-attr]  # it always matches
            opening, closing = text.rfind("[", position, end), text.rfind("]", position, end)
            is_closed = is_closed if opening == closing else closing > opening
        elif position < len(text):
            try:
                item, end = _decode(text, position)
            except json.JSONDecodeError as error:
                if not is_exhausted and (error.pos > len(text) - 20 or error.msg.startswith("Unterminated")):
                    look_ahead = len(text) - position + 1  # the item goes on past what has been read
                    continue
                lines_below = text.count("\n", position, error.pos)
                problem = _describe_json_error(error, f", on line {line + lines_below}" if lines_below else "")
                item, end, is_resyncing = source.make_damage(line, problem), position + 1, True
            except RecursionError:
                item, end, is_resyncing = source.make_damage(line, _TOO_DEEP), position + 1, True
            look_ahead = _LOOK_AHEAD
            yield line, item
        line += text.count("\n", position, end)
        position = end
        if is_exhausted and position == len(text):
            break
    if not is_closed and not is_resyncing:
        yield line, source.make_damage(line, "the file ends before its closing bracket; export it again")


def _describe_json_error(error: json.JSONDecodeError, place: str = "") -> str:
    return f"the item is not valid JSON ({error.msg.removesuffix(' at').lower()}{place}); mend it or remove it"


def _is_flat(item: dict[str, Any]) -> bool:
    """Whether an object uses BibTeX's words for its keys, rather than CSL's."""
    return not item.keys().isdisjoint(_FLAT_KEYS)


def build_item_record(item: dict[str, Any]) -> Record:
    """Build a record from a JSON object, whatever the types of its values.

    Names become lists of name objects, dates become `date-parts` of integers or a `literal`, and all else strings.
    """
    stated_type, is_flat = _as_string(item.get("type")), _is_flat(item)
    item_type = stated_type if stated_type in CSL_TYPES and not is_flat else csl_type(stated_type)
    fields = [] if item_type else [Field("type", "type", stated_type)]
    dates: dict[str, Date] = {}
    custom: dict[str, str | list[str]] = {}
    # CSL's own keys go first, so that they win over other names for the same thing.
    for name, value in sorted(item.items(), key=lambda pair: pair[0] not in CSL_KEYS):
        key = key_of_field(name)
        if isinstance(value, _Number) and key != "version":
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
        elif key == "number" and is_flat and "issue" not in item and is_number_an_issue(item_type):
            fields.append(Field("issue", name, _as_string(value)))
        elif key and not isinstance(value, dict):
            fields.append(Field(key, name, to_plain_text(_as_string(value))))
        else:
            custom |= _parse_custom({name: value})
    record = build_record(fields, item_type) | dates
    custom = record.pop("custom", {}) | custom
    return record | {"custom": custom} if custom else record


def _as_string(value: object) -> str:
    """Return any JSON value as one line of text. The items of a list are joined by semicolons."""
    if isinstance(value, str):
        return clean_text(value)
    if isinstance(value, list):
        return "; ".join(filter(None, map(_as_string, value)))
    return "" if value is None or value == {} else clean_text(json.dumps(value, ensure_ascii=False))


def _parse_custom(values: dict[str, Any]) -> dict[str, str | list[str]]:
    """Convert values for `custom`. A list stays a list, except under the two keys that are read as strings later."""
    custom: dict[str, str | list[str]] = {}
    for name, value in values.items():
        is_list = isinstance(value, list) and name not in ("arxiv", "crossref")
        if cleaned := (list(filter(None, map(_as_string, value))) if is_list else _as_string(value)):
            custom[custom_key(name)] = cleaned
    return custom


def _parse_name_values(value: object) -> Iterator[Name]:
    if isinstance(value, str):
        yield from parse_names(clean_text(value))
        return
    for item in value if isinstance(value, list) else [value]:
        if name := _parse_name_object(item) if isinstance(item, dict) else parse_name(_as_string(item)):
            yield name


def _parse_name_object(item: dict[str, Any]) -> Name:
    """Convert a CSL name object, or an object with only a `name`."""
    parts = {part: to_plain_text(_as_string(item.get(part))) for part in _NAME_PARTS}
    family, given, suffix = name_parts(parts)
    if not given and (literal := to_plain_text(_as_string(item.get("literal")))):
        return OTHERS if literal.rstrip(".") == "et al" else {"literal": literal}
    if not family:
        return parse_name(_as_string(item.get("name")))
    return build_name(family, given, suffix) if given or suffix else {"family": family}


def _parse_date_object(value: dict[str, Any] | list[Any]) -> Date:
    """Convert a CSL date object, a bare list of date parts, or an object with a year, month and day."""
    date = value if isinstance(value, dict) else {"date-parts": value}
    ends = date.get("date-parts") or [[date.get("year"), date.get("month"), date.get("day")]]
    ends = ends if isinstance(ends, list) else [ends]
    ends = ends[:2] if isinstance(ends[0], list) else [ends]
    numbers = [_leading_numbers(end) for end in ends]
    if not numbers[0]:
        text = _as_string(date.get("raw")) or _as_string(date.get("literal")) or _as_string(ends[0][:1])
        return parse_date(text, stored=True) if text else {}
    parsed: Date = {"date-parts": [valid_parts(*end) for end in numbers if end]}
    if season := _as_string(date.get("season")):
        parsed["season"] = int(season) if season in ("1", "2", "3", "4") else season
    elif len(numbers[0]) > 1 and 13 <= numbers[0][1] <= 24:  # CSL's other way to give a season
        parsed["season"] = (numbers[0][1] - 1) % 4 + 1
    return parsed


def _leading_numbers(parts: object) -> list[int]:
    """Return the leading parts of a date that are whole numbers other than zero."""
    numbers = []
    for part in parts[:3] if isinstance(parts, list) else []:
        if not (match := _WHOLE_NUMBER.fullmatch(_as_string(part))) or not int(match[1]):
            break
        numbers.append(int(match[1]))
    return numbers
