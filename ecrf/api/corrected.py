"""Reads the XML or JSON Lines that `ecrf extract` wrote and a person corrected, as blocks that keep their labels."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from ecrf.datatypes import Example, Record, Span
from ecrf.errors import EcrfError, InputError
from ecrf.extraction.blocks import check_block
from ecrf.extraction.corrections import CorrectedBlock
from ecrf.extraction.examples import check_example, find_label
from ecrf.extraction.kind import KindSpec
from ecrf.formats.corpora.span_lines import read_span_rows
from ecrf.formats.corpora.tagged_xml import read_sequences
from ecrf.formats.items import DATE_KEYS, NAME_KEYS, TEXT_KEYS

_XML_START = r"(?s)(?:\s++|<\?xml[^>]*+>|<!--.*?-->|<!DOCTYPE[^>]*+>)*+<(?:dataset|sequence)[\s/>]"
_JSON_START = r'(?s)[\s\[]*+\{.*?"spans"\s*+:'


def is_corrected(head: Sequence[str]) -> bool:
    """Whether a text's first lines are those of tagged XML, or of JSON Lines with spans."""
    text = "\n".join(head)
    return bool(re.match(_XML_START, text) or re.match(_JSON_START, text))


def read_corrected(
    kind: KindSpec, lines: Iterator[tuple[int, str]], name: str, source: str | None
) -> list[CorrectedBlock]:
    """Read the blocks from the (number, line) pairs of the file `name`. One fault refuses the whole file."""
    first = next(lines)
    lines = chain([first], lines)
    rows: Iterable[tuple[Example, dict[str, Any]]]
    if first[1].lstrip().startswith("<"):
        rows = ((example, {"attributes": attributes}) for example, attributes in read_sequences(lines, name))
    else:
        rows = read_span_rows(lines, name)
    return [_make_block(kind, example, row, source, number) for number, (example, row) in enumerate(rows, 1)]


def _make_block(
    kind: KindSpec, example: Example, row: dict[str, Any], source: str | None, number: int
) -> CorrectedBlock:
    for span in example.spans:
        if find_label(kind, span.label) is None:
            raise InputError(
                f"{example.origin}: the kind {kind.name} has no label {span.label!r}; "
                f"name the kind that the file was made with, or use one of {', '.join(kind.labels)}"
            )
    example = check_example(kind, example, example.origin)
    stated, is_whole = _read_stated(kind, row, example.origin)
    confidences = {item["start"]: item.get("confidence") for item in row.get("spans", ()) if isinstance(item, dict)}
    record = row.get("record") if row.get("repeats") is None else None  # A short form's is not made from its spans.
    marker = ""
    if kind.division:
        key = kind.division.marker_key
        marker = _find_shared_marker(example, row.get("record", row.get("attributes")), key)
        if marker and isinstance(record, dict):
            record = {name: value for name, value in record.items() if name != key}
    block = CorrectedBlock(
        example.text,
        source,
        number,
        example.runs,
        example.page_size,
        spans=tuple(_restore_confidence(span, confidences.get(span.start)) for span in example.spans),
        origin=example.origin,
        record=record if isinstance(record, dict) and record else None,
        marker=marker,
        stands_alone=row.get("repeats") is False,
        stated=stated,
        is_whole=is_whole,
    )
    try:
        check_block(block)
    except EcrfError as error:
        raise type(error)(f"{example.origin}: {error}") from None
    return block


def _read_stated(kind: KindSpec, row: dict[str, Any], origin: str) -> tuple[Record, bool]:
    """Return the values of a row that do not come from its spans, and whether they are its whole record."""
    if "spans" in row:
        values, keys = row.get("record"), row.get("stated") or []
    else:
        attributes = row["attributes"]
        try:
            values = json.loads(attributes.get("stated", "{}"))
        except (ValueError, RecursionError):
            values = None
        if not isinstance(values, dict):
            raise InputError(f'{origin}: the attribute "stated" is no JSON object; mend it, or remove it')
        keys = attributes.get("whole") == "true" or list(values)
    if not (keys is True or (isinstance(keys, list) and all(isinstance(key, str) for key in keys))):
        raise InputError(f'{origin}: "stated" must be true or a list of the record\'s keys; mend it, or remove it')
    if not (isinstance(values, dict) and values):
        return {}, False
    if keys is not True:
        values = {key: values.get(key) for key in (*(kind.stated_keys if "spans" in row else ()), *keys)}
    if kind.shape.is_csl:
        check_values(values, origin)
    return values, keys is True


def check_values(values: Record, origin: str) -> None:
    """Raise `EcrfError` if a value lacks the form that CSL gives its key, on which matchers and writers rely."""
    for key, value in values.items():
        if value is None:
            continue
        if key in NAME_KEYS:
            form = "a list of names, each with its family and given parts"
            fits = isinstance(value, list) and all(isinstance(name, dict) and _is_name(name) for name in value)
        elif key in DATE_KEYS:
            form, fits = 'like {"date-parts": [[1999, 5]]}', isinstance(value, dict) and _is_date(value)
        else:
            form, fits = "text in quotes", isinstance(value, str) or key not in TEXT_KEYS
        if not fits:
            raise InputError(f"{origin}: the record's {key} is {json.dumps(value)[:40]}; it must be {form}")


def _is_name(name: dict[str, Any]) -> bool:
    return all(isinstance(name.get(part, ""), str) for part in ("family", "given", "literal", "suffix"))


def _is_date(date: dict[str, Any]) -> bool:
    parts = date.get("date-parts", [])
    return isinstance(parts, list) and all(
        isinstance(part, list) and part and all(isinstance(number, int) for number in part) for part in parts
    )


def _find_shared_marker(example: Example, values: object, key: str) -> str:
    """Return the number among `values` that neither a span nor the start of the text accounts for, or ""."""
    marker = values.get(key) if isinstance(values, dict) else None
    if not isinstance(marker, str) or any(span.label == key for span in example.spans):
        return ""
    lead = example.text[: example.spans[0].start] if example.spans else example.text
    return "" if unicodedata.normalize("NFKC", lead).lstrip("[( ").startswith(marker) else marker


def _restore_confidence(span: Span, confidence: object) -> Span:
    return span._replace(confidence=confidence) if isinstance(confidence, float) and 0 <= confidence <= 1 else span
