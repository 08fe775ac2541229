"""Reads CSL-JSON arrays and JSON Lines. Either may hold CSL items, flat records like DBLP's, or ecrf's own output."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from ecrf.errors import EcrfError
from ecrf.formats.readers.dblp import add_event_title, parse_flat_record
from ecrf.formats.readers.json_item import Number, as_string, build_item_record, is_flat
from ecrf.formats.readers.source import Damage, Entry, PastLimit, Source, is_code_fence
from ecrf.object_types import Original
from ecrf.text.patterns import lazy

decode_value = json.JSONDecoder(
    parse_int=Number, parse_float=Number, parse_constant=lambda _: None, strict=False
).raw_decode
_TOO_DEEP = PastLimit("the item is nested too deeply; flatten it or remove it")
_BETWEEN_ITEMS = lazy(r"(?:[\s,\[\]]++|```[a-z]*+)*+")
# Where an item starts, as opposed to a name or a date inside one.
_NEXT_ITEM = lazy(
    r"(?:\}\s{0,99},\s{0,99}|\n[ \t]{0,99})"
    r'(?=\{\s*+"(?!family|given|literal|suffix|date-parts|raw|[\w-]*particle)[^"]*+")'
)
_LOOK_AHEAD = 1 << 16

_MAX_NUMBER_DIGITS = 15  # that every JSON program keeps


def read_json_lines(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a file that has one JSON object on each line."""
    return source.build(partial(_read_line, _read_proceedings_titles(source)), _cut_lines(source))


def _cut_lines(source: Source) -> Iterator[tuple[int, int, str]]:
    """Yield the number, line and text of each item."""
    number = 0
    for line, text in enumerate(source.lines(), 1):
        if (text := text.strip()) and (text[0] == "{" or not is_code_fence(text)):
            number += 1
            yield number, line, text


def _read_line(
    proceedings: Mapping[str, str], source: Source, number: int, line: int, text: str
) -> Iterator[Entry | Damage]:
    try:
        item, end = decode_value(text)
        if end < len(text) and text[end:] != ",":
            raise json.JSONDecodeError("Extra data", text, end)
        yield from _read_item(source, "jsonl", item, number, line, proceedings)
    except json.JSONDecodeError as error:
        yield source.make_damage(line, _describe_json_error(error))
    except RecursionError:
        yield source.make_damage(line, _TOO_DEEP)


def read_csl(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a JSON array of objects."""
    items = enumerate(_stream_array(source), 1)
    parts = (item if isinstance(item, Damage) else (number, line, item) for number, (line, item) in items)
    return source.build(_read_array_item, parts)


def _read_array_item(source: Source, number: int, line: int, item: object) -> Iterator[Entry | Damage]:
    try:
        yield from _read_item(source, "csl", item, number, line, {})
    except RecursionError:
        yield source.make_damage(line, _TOO_DEEP)


def _read_item(
    source: Source, format: str, item: object, number: int, line: int, proceedings: Mapping[str, str]
) -> Iterator[Entry | Damage]:
    """Yield the entry of one JSON value, or the entries that it wraps."""
    if not isinstance(item, dict):
        yield source.make_damage(line, "the item is not a JSON object; write each record in braces")
    elif is_flat(item) and (record := parse_flat_record(item)) and not _has_html(record.get("title", "")):
        add_event_title(record, proceedings)
        key = as_string(item.pop("id", ""))  # The numbers of such a record stay text, which spares a pass.
        yield source.make_entry(key, number, record, line, Original(format, item.pop("type"), key, (*item.items(),)))
    elif isinstance(item.get("items"), list):  # the whole library, wrapped in an object
        for position, inner in enumerate(item["items"], number):
            yield from _read_item(source, format, inner, position, line, proceedings)
    elif isinstance(item.get("message"), dict):  # a web service's answer, as Crossref's
        yield from _read_item(source, format, item["message"], number, line, proceedings)
    elif isinstance(item.get("record"), dict) and _is_of_another_kind(item["record"]):
        yield source.make_damage(line, "the record is not a paper's; add it with `ecrf extract --db DB --save`")
    elif isinstance(item.get("record"), dict):
        entry_id = as_string(item.get("object")) if "mentions" in item else ""
        original = _make_original(format, item["record"])
        yield source.make_entry(entry_id, number, build_item_record(item["record"]), line, original)
    elif (record := build_item_record(item)).keys() - {"type", "source"} == {"custom"} and "custom" not in item:
        yield source.make_damage(line, "the object has no key of a bibliographic record; give it one such as title")
    else:
        add_event_title(record, proceedings)
        original = _make_original(format, item)
        yield source.make_entry(original.key, number, record, line, original)


def _has_html(text: str) -> bool:
    return "</" in text or ("&" in text and ";" in text)


def _make_original(format: str, item: dict[str, Any]) -> Original:
    """Keep an item. Its id is a field too if that is a number, so that it can come back as one."""
    fields = (
        (_restore_json(name), _restore_json(value))
        for name, value in item.items()
        if name != "type" and (name != "id" or isinstance(value, Number))
    )
    return Original(format, as_string(item.get("type")), as_string(item.get("id")), tuple(fields))


def _restore_json(value: Any) -> Any:
    """Return a decoded value with real numbers, and without the lone surrogates that UTF-8 cannot hold."""
    if isinstance(value, Number):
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
                    item = decode_value(text.strip())[0]
                    if isinstance(item, dict) and item.get("type") == "proceedings" and "id" in item:
                        titles[as_string(item["id"])] = as_string(item.get("title"))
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
                item, end = decode_value(text, position)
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
