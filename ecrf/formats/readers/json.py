"""CSL-JSON arrays and JSON Lines. Either may hold CSL items, flat records like DBLP's, or ecrf's own output."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress

from ecrf.errors import EcrfError
from ecrf.formats.readers.dblp import add_event, flat_record
from ecrf.formats.readers.entries import Damage, Entry
from ecrf.formats.readers.json_items import as_string, is_flat, item_record
from ecrf.formats.readers.source import Source, is_fence
from ecrf.text.patterns import lazy

_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False).raw_decode
_TOO_DEEP = "the item is nested too deeply; flatten it or remove it"
_BETWEEN_ITEMS = lazy(r"(?:[\s,\[\]]++|```[a-z]*+)*+")
# Where an item starts, as opposed to a name or a date inside one.
_NEXT_ITEM = lazy(
    r"(?:\}\s{0,99},\s{0,99}|\n[ \t]{0,99})"
    r'(?=\{\s*+"(?!family|given|literal|suffix|date-parts|raw|[\w-]*particle)[^"]*+")'
)
_LOOK_AHEAD = 1 << 16


def read_json_lines(source: Source) -> Iterator[Entry | Damage]:
    proceedings = _proceedings(source)
    number = 0
    for line, text in enumerate(source.lines(), 1):
        if (text := text.strip()) and (text[0] == "{" or not is_fence(text)):
            number += 1
            try:
                item, end = _decode(text)
                if end < len(text) and text[end:] != ",":
                    raise json.JSONDecodeError("Extra data", text, end)
                yield from _entries(source, item, number, line, proceedings)
            except json.JSONDecodeError as error:
                yield source.damage(line, _not_json(error))
            except RecursionError:
                yield source.damage(line, _TOO_DEEP)


def read_json_array(source: Source) -> Iterator[Entry | Damage]:
    for number, (line, item) in enumerate(_items(source), 1):
        try:
            yield from [item] if isinstance(item, Damage) else _entries(source, item, number, line, {})
        except RecursionError:
            yield source.damage(line, _TOO_DEEP)


def _entries(
    source: Source, item: object, number: int, line: int, proceedings: Mapping[str, str]
) -> Iterator[Entry | Damage]:
    if not isinstance(item, dict):
        yield source.damage(line, "the item is not a JSON object; write each record in braces")
    elif is_flat(item) and (record := flat_record(item)):
        add_event(record, proceedings)
        yield source.entry(as_string(item.get("id")), number, record, line)
    elif isinstance(item.get("items"), list):  # the whole library, wrapped in an object
        for position, inner in enumerate(item["items"], number):
            yield from _entries(source, inner, position, line, proceedings)
    elif isinstance(item.get("message"), dict):  # a web service's answer, as Crossref's
        yield from _entries(source, item["message"], number, line, proceedings)
    elif isinstance(item.get("record"), dict) and _is_of_another_kind(item["record"]):
        yield source.damage(line, "the record is not a paper's; add it with `ecrf extract --db DB --save`")
    elif isinstance(item.get("record"), dict):
        own_id = as_string(item.get("object")) if "mentions" in item else ""
        yield source.entry(own_id, number, item_record(item["record"]), line)
    elif (record := item_record(item)).keys() - {"type", "source"} == {"custom"} and "custom" not in item:
        yield source.damage(line, "the object has no key of a bibliographic record; give it one such as title")
    else:
        add_event(record, proceedings)
        yield source.entry(as_string(item.get("id")), number, record, line)


def _is_of_another_kind(record: dict[str, object]) -> bool:
    """In ecrf's output for a person or a user's kind, every value is a list of strings."""
    lists = [value for value in record.values() if isinstance(value, list)]
    return 0 < len(lists) == len(record) and all(isinstance(part, str) for value in lists for part in value)


def _proceedings(source: Source) -> dict[str, str]:
    """Titles by id."""
    titles = {}
    with suppress(EcrfError):  # the second pass reports it, after the entries that come before
        for text in source.lines():
            if '"proceedings"' in text:
                with suppress(json.JSONDecodeError, RecursionError):
                    item = _decode(text.strip())[0]
                    if isinstance(item, dict) and item.get("type") == "proceedings" and "id" in item:
                        titles[as_string(item["id"])] = as_string(item.get("title"))
    return titles


def _items(source: Source) -> Iterator[tuple[int, object]]:
    """(line, value or Damage) for the values of an array, holding little more than one of them in memory."""
    chunks = source.chunks()
    text, at, line, ended = "", 0, 1, False
    wanted, lost, closed = _LOOK_AHEAD, False, True  # lost: looking for the item after a damaged one
    while True:
        if not ended and len(text) - at < wanted:
            source.check_length(len(text) - at, line)
            text, at = text[at:], 0
            while not ended and len(text) < 2 * wanted:
                chunk = next(chunks, None)
                text, ended = text + (chunk or ""), chunk is None
        if lost:
            match = _NEXT_ITEM.search(text, at)
            lost, end = not match, match.end() if match else len(text) - (0 if ended else _LOOK_AHEAD // 2)
        elif (end := _BETWEEN_ITEMS.match(text, at).end()) > at:  # type: ignore[union-attr]  # it matches nothing too
            opening, closing = text.rfind("[", at, end), text.rfind("]", at, end)
            closed = closed if opening == closing else closing > opening
        elif at < len(text):
            try:
                item, end = _decode(text, at)
            except json.JSONDecodeError as error:
                if not ended and (error.pos > len(text) - 20 or error.msg.startswith("Unterminated")):
                    wanted = len(text) - at + 1  # the item goes on past what has been read
                    continue
                below = text.count("\n", at, error.pos)
                problem = _not_json(error, f", on line {line + below}" if below else "")
                item, end, lost = source.damage(line, problem), at + 1, True
            except RecursionError:
                item, end, lost = source.damage(line, _TOO_DEEP), at + 1, True
            wanted = _LOOK_AHEAD
            yield line, item
        line += text.count("\n", at, end)
        at = end
        if ended and at == len(text):
            break
    if not closed and not lost:
        yield line, source.damage(line, "the file ends before its closing bracket; export it again")


def _not_json(error: json.JSONDecodeError, place: str = "") -> str:
    return f"the item is not valid JSON ({error.msg.removesuffix(' at').lower()}{place}); mend it or remove it"
