"""JSON Lines of spans: `{"text": ..., "spans": [[start, end, label], ...]}`, or the output of `ecrf extract`."""

import itertools
import json
from collections.abc import Iterable

from ecrf.datatypes import Example, Span
from ecrf.errors import EcrfError
from ecrf.formats.runs import with_runs

_SHAPE = 'each line must be like {"text": "...", "spans": [[start, end, "label"]]}'


def read_span_lines(lines: Iterable[tuple[int, str]], name: str) -> list[Example]:
    examples = (_example(line, f"{name}:{number}") for number, line in lines)
    return [example for example in examples if example.text.strip()]


def _example(line: str, origin: str) -> Example:
    if line.lstrip().startswith("["):
        raise EcrfError(f"{origin}: this is a JSON array, not JSON Lines; {_SHAPE}")
    try:
        row = json.loads(line, parse_float=_number)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
        raise EcrfError(f"{origin}: malformed JSON ({cause}); {_SHAPE}") from None
    if not (isinstance(row, dict) and isinstance(row.get("text"), str) and isinstance(row.get("spans"), list)):
        raise EcrfError(f"{origin}: the text or the list of spans is missing; {_SHAPE}")
    spans = sorted((_span(item, len(row["text"]), origin) for item in row["spans"]), key=lambda span: span.start)
    for before, after in itertools.pairwise(spans):
        if after.start < before.end:
            raise EcrfError(
                f"{origin}: {before.label} at {before.start}-{before.end} overlaps "
                f"{after.label} at {after.start}-{after.end}; give each character one label"
            )
    return with_runs(Example(row["text"], tuple(spans), origin), row)


def _number(digits: str) -> float:
    """Data frames write the offset 3 as 3.0."""
    value = float(digits)
    return int(value) if value.is_integer() else value


def _span(item: object, length: int, origin: str) -> Span:
    match item:
        case [int(start), int(end), str(label)] | {"start": int(start), "end": int(end), "label": str(label)} if label:
            if 0 <= start < end <= length:
                return Span(label, start, end)
            raise EcrfError(
                f"{origin}: {label} at {start}-{end} is no stretch of a text of {length} characters; "
                "count characters from 0, with the end excluded"
            )
    raise EcrfError(f"{origin}: {json.dumps(item)[:60]} is not a span; {_SHAPE}")
