"""Converts drafts to JSON's types and back. What comes back may have been changed, so all of it is checked."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from ecrf.api.corrected import check_values
from ecrf.api.correcting.drafts import Draft
from ecrf.datatypes import Block, Example, Record, Result, Shape, Span
from ecrf.errors import InputError
from ecrf.extraction.blocks import check_block
from ecrf.extraction.kind import KindSpec
from ecrf.formats.items import CSL_TYPES, DATE_KEYS, DETAIL_KEYS, NAME_KEYS, OTHERS, TEXT_KEYS
from ecrf.formats.runs import attach_runs, encode_runs
from ecrf.kinds.registry import KINDS, find_kind
from ecrf.limits import MAX_BLOCK_CHARACTERS

__all__ = ["CSL_TYPES", "decode_draft", "decode_lister", "encode_draft", "encode_lister"]

_ORIGIN = "a draft"
_MAX_NUMBER = 1 << 31
_T = TypeVar("_T")


def encode_draft(draft: Draft) -> dict[str, Any]:
    """Return a draft as a dict. Beside its text, spans, record and confidence, it has only the keys in use."""
    result = draft.result
    optional = {
        "marks": draft.marks,
        "confirmed": draft.confirmed,
        "edits": draft.edits,
        "stands_alone": draft.stands_alone,
        "asides": draft.asides,
        "first_end": draft.first_end,
        "marker": draft.marker,
        "lost_before": draft.lost_before,
        "dropped_before": list(map(encode_draft, draft.dropped_before)),
        "stated": result.stated,
        "object": result.object,
    }
    row = {"text": result.text, "spans": result.spans, "record": result.record, "confidence": result.confidence}
    row |= {key: value for key, value in optional.items() if value}
    if result.split_confidence != 1:
        row["split_confidence"] = result.split_confidence
    if result.evidence is not None:
        row["evidence"] = result.evidence
    return row | json.loads(f"{{{encode_runs(result)}}}") if result.runs or result.page_size else row


def decode_draft(kind: KindSpec, row: Mapping[str, Any]) -> Draft:
    """Return the draft that `encode_draft` gave this dict for, once it has been through JSON."""
    text = _read(row, "text", "")
    if not 0 < len(text) <= MAX_BLOCK_CHARACTERS:
        raise _refuse("text")
    looks = attach_runs(Example(text, (), _ORIGIN), dict(row))
    if looks.runs:
        check_block(Block(text, runs=looks.runs, page_size=looks.page_size))
    spans, marks = _read_spans(row, "spans", kind.labels), _read_spans(row, "marks", ("", *kind.labels))
    _check_stretches("spans", [span[1:3] for span in spans], len(text))
    _check_marks(marks, len(text))
    result = Result(
        kind=kind.name,
        text=text,
        spans=spans,
        record=_check_record(kind.shape, _read(row, "record", {})),
        confidence=_check_probability("confidence", row.get("confidence")),
        object=_read(row, "object", 0) or None,
        evidence=_read_strings(row, "evidence") if "evidence" in row else None,
        runs=looks.runs,
        page_size=looks.page_size,
        stated=True if row.get("stated") is True else _read_strings(row, "stated"),
        split_confidence=_check_probability("split_confidence", row.get("split_confidence", 1)),
        shape=kind.shape,
        definition=kind.definition,
    )
    first_end = _read(row, "first_end", 0)
    if first_end and not max((span.end for span in spans), default=0) <= first_end <= len(text):
        raise _refuse("first_end")
    dropped: list[Any] = _read(row, "dropped_before", [])
    if not all(isinstance(each, dict) and "dropped_before" not in each for each in dropped):
        raise _refuse("dropped_before")
    return Draft(
        result,
        marks=marks,
        confirmed=_read(row, "confirmed", False),
        edits=_check_edits(kind.shape, _read(row, "edits", {})),
        stands_alone=_read(row, "stands_alone", False) and kind.back_references is not None,
        asides=_check_stretches("asides", _read(row, "asides", []), len(text)),
        first_end=first_end,
        marker=_read(row, "marker", ""),
        lost_before=_read(row, "lost_before", 0),
        dropped_before=tuple(decode_draft(kind, each) for each in dropped),
    )


def encode_lister(lister: Result) -> dict[str, Any]:
    """Return what a database needs of a document's own block."""
    return {"kind": lister.kind, "text": lister.text, "record": lister.record, "confidence": lister.confidence}


def decode_lister(row: Mapping[str, Any]) -> Result:
    """Return the result that `encode_lister` gave this dict for."""
    if (name := _read(row, "kind", "")) not in KINDS:
        raise _refuse("kind")
    kind = find_kind(name)
    return Result(
        kind=kind.name,
        text=_read(row, "text", ""),
        spans=(),
        record=_check_record(kind.shape, _read(row, "record", {})),
        confidence=_check_probability("confidence", row.get("confidence")),
        shape=kind.shape,
    )


def _refuse(key: str) -> InputError:
    return InputError(f"{_ORIGIN} has a damaged {key!r:.40}: undo the last change, or parse its text again")


def _read(row: Mapping[str, Any], key: str, default: _T) -> _T:
    """Return a value that must have the type of its default. A number must be a count."""
    value: _T = row.get(key, default)
    if type(value) is not type(default) or (isinstance(value, int) and not 0 <= value < _MAX_NUMBER):
        raise _refuse(key)
    return value


def _read_strings(row: Mapping[str, Any], key: str) -> tuple[str, ...]:
    if not _are_strings(values := row.get(key, [])):
        raise _refuse(key)
    return tuple(values)


def _are_strings(values: object) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) for value in values)


def _check_probability(key: str, value: object) -> float:
    if not (isinstance(value, int | float) and 0 <= value <= 1):
        raise _refuse(key)
    return float(value)


def _read_spans(row: Mapping[str, Any], key: str, labels: Sequence[str]) -> tuple[Span, ...]:
    items: list[Any] = _read(row, key, [])
    if not all(isinstance(item, list) and len(item) == 4 and item[0] in labels for item in items):
        raise _refuse(key)
    return tuple(Span(label, start, end, _check_probability(key, value)) for label, start, end, value in items)


def _check_stretches(key: str, pairs: Sequence[Any], length: int) -> tuple[tuple[int, int], ...]:
    """Check that some (start, end) are in order, apart, and within a text."""
    previous = 0
    for pair in pairs:
        is_pair = isinstance(pair, list | tuple) and len(pair) == 2 and type(pair[0]) is type(pair[1]) is int
        if not (is_pair and previous <= pair[0] < pair[1] <= length):
            raise _refuse(key)
        previous = pair[1]
    return tuple(map(tuple, pairs))


def _check_marks(marks: Sequence[Span], length: int) -> None:
    """Check that a word is given one label at most. It may be ruled out for several."""
    if any(mark.confidence not in (0, 1) for mark in marks):
        raise _refuse("marks")
    _check_stretches("marks", [mark[1:3] for mark in marks if mark.confidence], length)
    ruled_out = [mark for mark in marks if not mark.confidence]
    for label in {mark.label for mark in ruled_out}:
        _check_stretches("marks", [mark[1:3] for mark in ruled_out if mark.label == label], length)


def _check_record(shape: Shape, record: Record) -> Record:
    """Check that a record has the form on which writers and matchers rely."""
    if shape.is_csl:
        check_values(record, _ORIGIN)
        if record and not isinstance(record.get("type"), str):
            raise _refuse("type")
    for key, value in record.items():
        if not (_fits_item(key, value) if shape.is_csl else _fits_attribute(shape, value)):
            raise _refuse(key)
    return record


def _fits_attribute(shape: Shape, value: object) -> bool:
    return isinstance(value, str) if shape is Shape.OFFER else _are_strings(value)


def _fits_item(key: str, value: Any) -> bool:
    """Whether a value that `check_values` has passed is also sound within."""
    if key in NAME_KEYS:
        return bool(value) and all(map(_is_whole_name, value))
    if key in DATE_KEYS:
        return bool(value) and _is_sound_date(value)
    if key == "custom":
        return isinstance(value, dict) and all(isinstance(each, str) or _are_strings(each) for each in value.values())
    return isinstance(value, str) or (key not in TEXT_KEYS and _are_strings(value))


def _is_sound_date(date: dict[str, Any]) -> bool:
    return (
        isinstance(date.get("literal", ""), str)
        and all(isinstance(value, str | int) for key, value in date.items() if key != "date-parts")
        and all(abs(number) < _MAX_NUMBER for part in date.get("date-parts", ()) for number in part)
    )


def _is_whole_name(name: dict[str, Any]) -> bool:
    has_name = any(name.get(part, "").strip() for part in ("family", "given", "literal"))
    return has_name and all(
        _are_strings(value) if part in DETAIL_KEYS else isinstance(value, str | bool) for part, value in name.items()
    )


def _check_edits(shape: Shape, edits: Record) -> Record:
    """Check the values that a person has set, which are lists of names and the type."""
    for key, value in edits.items():
        if not shape.is_csl or not (key in NAME_KEYS or (key == "type" and isinstance(value, str))):
            raise _refuse("edits")
        if key == "type" and value not in CSL_TYPES:
            raise InputError(f"{value!r:.40} is no type of work: use one of CSL's, such as book")
        if key != "type" and value is not None:
            _check_record(shape, {"type": "document", key: value})
            if OTHERS in value:
                raise InputError('"others" is no name: remove it')
    return edits
