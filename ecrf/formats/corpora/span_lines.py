"""Reads JSON Lines of spans: `{"text": ..., "spans": [[start, end, label], ...]}`, or `ecrf extract`'s output."""

import itertools
import json
from collections.abc import Iterable, Iterator
from typing import Any

from ecrf.datatypes import Example, Span
from ecrf.errors import InputError
from ecrf.formats.runs import attach_runs

_FORMAT_HINT = 'each line must be like {"text": "...", "spans": [[start, end, "label"]]}'


def read_span_lines(lines: Iterable[tuple[int, str]], name: str) -> list[Example]:
    """Read an example from each (number, line) of the file `name`. Those without text are left out."""
    return [example for example, _ in read_span_rows(lines, name)]


def read_span_rows(lines: Iterable[tuple[int, str]], name: str) -> Iterator[tuple[Example, dict[str, Any]]]:
    """Yield each example with the JSON object that it was read from."""
    rows = (_parse_row(line, f"{name}:{number}") for number, line in lines)
    return ((example, row) for example, row in rows if example.text.strip())


def _parse_row(line: str, origin: str) -> tuple[Example, dict[str, Any]]:
    if line.lstrip().startswith("["):
        raise InputError(f"{origin}: this is a JSON array, not JSON Lines; {_FORMAT_HINT}")
    try:
        row = json.loads(line, parse_float=_parse_number)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
        raise InputError(f"{origin}: malformed JSON ({cause}); {_FORMAT_HINT}") from None
    if not (isinstance(row, dict) and isinstance(row.get("text"), str) and isinstance(row.get("spans"), list)):
        raise InputError(f"{origin}: the text or the list of spans is missing; {_FORMAT_HINT}")
    spans = sorted((_parse_span(item, len(row["text"]), origin) for item in row["spans"]), key=lambda span: span.start)
    for before, after in itertools.pairwise(spans):
        if after.start < before.end:
            raise InputError(
                f"{origin}: {before.label} at {before.start}-{before.end} overlaps "
                f"{after.label} at {after.start}-{after.end}; give each character one label"
            )
    return attach_runs(Example(row["text"], tuple(spans), origin), row), row


def _parse_number(digits: str) -> float:
    """Parse a JSON float, as an int if it is whole. Data frames write the offset 3 as 3.0."""
    value = float(digits)
    return int(value) if value.is_integer() else value


def _parse_span(item: object, length: int, origin: str) -> Span:
    match item:
        case [int(start), int(end), str(label)] | {"start": int(start), "end": int(end), "label": str(label)} if label:
            if 0 <= start < end <= length:
                return Span(label, start, end)
            raise InputError(
                f"{origin}: {label} at {start}-{end} is no stretch of a text of {length} characters; "
                "count characters from 0, with the end excluded"
            )
    raise InputError(f"{origin}: {json.dumps(item)[:60]} is not a span; {_FORMAT_HINT}")
