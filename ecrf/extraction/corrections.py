"""Blocks whose labels a person has corrected, and the results that keep those labels."""

import json
import warnings
from dataclasses import dataclass, field, replace

from ecrf.datatypes import Block, Record, Result, Span
from ecrf.errors import EcrfWarning
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.stated import add_stated


@dataclass(frozen=True, slots=True, kw_only=True)
class CorrectedBlock(Block):
    """A block with all its spans, each with the confidence that its file still states."""

    spans: tuple[Span, ...]
    origin: str  # "file:line", for messages
    record: Record | None = None  # as it stands in JSON Lines; it is only checked for edits
    marker: str = ""  # the number that it took over from its list, which its text does not show
    stands_alone: bool = False  # whether the person has said that it repeats no earlier block
    # What its document stated apart from the spans, as the file now gives it. A key that the file lacks has None.
    stated: Record = field(default_factory=dict, hash=False)
    is_whole: bool = False  # whether `stated` is the whole record


def correct_result(kind: KindSpec, found: Result, block: CorrectedBlock) -> Result:
    """Return the result that the model `found`, with the block's own spans and the record that they give."""
    spans = tuple(span._replace(confidence=1.0) for span in block.spans)
    record = kind.build_record(block, spans)
    if block.is_whole:
        if [span[:3] for span in spans] != [span[:3] for span in found.spans]:
            message = f"{block.origin}: the record is the one that its document states, so the spans do not change it"
            warnings.warn(f'{message}; correct the record itself, or remove "stated"', EcrfWarning, stacklevel=1)
        return add_stated(replace(found, spans=spans, corrected=True), block.stated, is_whole=True)
    if block.record is not None and (cut := _find_cut_word(block, found.spans)):
        message = (
            f"{block.origin}: the {cut.label} {block.text[cut.start : cut.end]!r:.60} starts or ends inside a word"
        )
        warnings.warn(f"{message}; if the text was changed, move the offsets too", EcrfWarning, stacklevel=1)
    elif keys := _find_edited_keys(kind, block, [record, found.record]):
        remedy = "correct the spans, or change a stored record with `ecrf db set`"
        message = f"{block.origin}: the record's {', '.join(keys)} does not follow from the spans and is not kept"
        warnings.warn(f"{message}; {remedy}", EcrfWarning, stacklevel=1)
    # `carry_over` leaves a result untied if it is given as its own full citation.
    repeats = block.number if block.stands_alone and kind.back_references else None
    record = _keep_stated(record, found.record, block.stated)
    stated = tuple(key for key in dict.fromkeys((*kind.stated_keys, *block.stated)) if key in record)
    return replace(found, spans=spans, record=record, confidence=1.0, corrected=True, repeats=repeats, stated=stated)


def _keep_stated(record: Record, found: Record, stated: Record) -> Record:
    """Put the stated values into the record. One that is just what the model finds gives way to corrected spans."""
    kept = {key: value for key, value in stated.items() if value != found.get(key)}
    return {key: value for key, value in (record | kept).items() if value is not None}


def _find_cut_word(block: CorrectedBlock, found: tuple[Span, ...]) -> Span | None:
    """Return the first span whose offsets look miscounted: it cuts a word or a number that the model left whole."""
    cuts = {offset for span in found for offset in (span.start, span.end)}
    for span in block.spans:
        for offset in {span.start, span.end} - cuts - {0, len(block.text)}:
            before, after = block.text[offset - 1], block.text[offset]
            if (before.isalpha() and after.islower()) or (before + after).isdecimal():
                return span
    return None


def _find_edited_keys(kind: KindSpec, block: CorrectedBlock, records: list[Record]) -> list[str]:
    """List the keys for which the file's record agrees with none of `records`.

    Where only spans were corrected, the file still has the model's record, so that one must be among them.
    """
    if (given := block.record) is None or given in records:
        return []
    if kind.back_references and kind.back_references.points_back(block.text):
        return []
    records = [*records, kind.build_record(block, block.spans)]  # Confidences may choose among like values.
    if kind.back_references and _has_names(given):
        fill = kind.back_references.fill_from_previous
        records += [fill(record, block.text, block.spans, given) for record in records]
    records = json.loads(json.dumps(records))
    keys = (given.keys() | records[0].keys()) - block.stated.keys()
    return sorted(key for key in keys if all(record.get(key) != given.get(key) for record in records))


def _has_names(record: Record) -> bool:
    """Whether a record has a well-formed list of names, which a ditto mark may have repeated."""
    names = record.get("author") or record.get("editor")
    return isinstance(names, list) and all(isinstance(name, dict) for name in names)
