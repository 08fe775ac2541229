"""Finding the references of a manuscript's lists, the records in its fields and the citations in its notes."""

import warnings
from collections.abc import Iterator
from pathlib import Path

from ecrf.datatypes import Block, Record
from ecrf.document.office import manuscript as office
from ecrf.document.office.reader import read_manuscript
from ecrf.errors import EcrfWarning, InputError
from ecrf.extraction.parts import cut_runs
from ecrf.extraction.stated import StatedBlock
from ecrf.kinds.citation.in_manuscript.lists import Reference, find_listed
from ecrf.kinds.citation.in_manuscript.managers import is_citation, read_records
from ecrf.kinds.citation.in_manuscript.pairing import drop_repeats, pair_records
from ecrf.kinds.citation.in_manuscript.typed_notes import lift_typed_notes
from ecrf.kinds.citation.in_text.markers import LAST_NUMBERED, MARKER
from ecrf.kinds.citation.works.notes import Note, gather_citations

_MAX_NAMES = 20  # that are printed of a record which no list prints


def find_in_manuscript(file: bytes | Path, source: str | None) -> Iterator[Block]:
    """Yield a block for each reference, each further stated record and each note that cites something.

    Raises `EcrfError` if there are none.
    """
    manuscript = lift_typed_notes(read_manuscript(file, source))
    records = _read_fields(manuscript)
    references = _add_records(find_listed(manuscript, source), records, source)
    notes = (_convert_note(note, number, records) for number, note in _number_notes(manuscript.notes))
    blocks = gather_citations(references, (note for note in notes if note.text), source)
    if (first := next(blocks, None)) is None:
        raise InputError(
            f"{manuscript.name}: no references were found in it; if it is a list, --one-per-line keeps every line"
        )
    yield first
    yield from blocks


def _read_fields(manuscript: office.Manuscript) -> dict[office.Field, list[Record]]:
    """Return the records of each field that has any, and warn of the citations whose fields have none."""
    fields = [*manuscript.fields, *(field for note in manuscript.notes for field in note.story.fields)]
    records = {field: read_records(field) for field in fields if is_citation(field)}
    if count := sum(not found for found in records.values()):
        message = f"no record could be read from {count} of its {len(records)} citation fields"
        warnings.warn(f"{manuscript.name}: {message}; the printed text is used", EcrfWarning, stacklevel=1)
    return {field: found for field, found in records.items() if found}


def _add_records(
    listed: list[Reference], by_field: dict[office.Field, list[Record]], source: str | None
) -> list[Block]:
    """Give each reference the record that it prints, if any, and add a block for each record that none prints."""
    blocks = [block for block, _ in listed]
    if not (records := drop_repeats(record for found in by_field.values() for record in found)):
        return blocks
    paired = pair_records(records, [(block.text, is_marked) for block, is_marked in listed])
    for index, number in paired.items():
        block, record = blocks[index], records[number]
        if (marker := MARKER.match(block.text)) and (form := marker.lastindex or 0) <= LAST_NUMBERED:
            record = record | {"citation-number": marker[form]}
        blocks[index] = StatedBlock(block.text, source, 1, block.runs, block.page_size, stated=record, is_whole=True)
    printed = set(paired.values())
    unprinted = (record for number, record in enumerate(records) if number not in printed)
    return blocks + [StatedBlock(_print_record(record), source, stated=record, is_whole=True) for record in unprinted]


def _print_record(record: Record) -> str:
    """Write a plain reference, to stand as the text of a record."""
    people = (record.get("author") or record.get("editor") or [])[:_MAX_NAMES]
    names = (" ".join(filter(None, map(person.get, ("given", "family", "literal")))) for person in people)
    year = (record.get("issued", {}).get("date-parts") or [[""]])[0][0]
    place = ", ".join(filter(None, (*map(record.get, ("container-title", "volume", "page")), str(year))))
    return " ".join(f"{part.removesuffix('.')}." for part in (", ".join(names), record.get("title"), place) if part)


def _number_notes(notes: list[office.Note]) -> Iterator[tuple[int, office.Note]]:
    """Number the footnotes from 1, and then the endnotes."""
    for is_endnote in False, True:
        yield from enumerate((note for note in notes if note.is_endnote == is_endnote), 1)


def _convert_note(note: office.Note, number: int, records: dict[office.Field, list[Record]]) -> Note:
    """Return a note without the text of the fields whose records are used. A Roman numeral is given in digits."""
    pieces = [piece for piece in office.join_paragraphs(note.story.paragraphs).pieces if piece.field not in records]
    whole = "".join([piece.text for piece in pieces])
    start, text = len(whole) - len(whole.lstrip(" \t\n\xa0.;,")), whole.lstrip(" \t\n\xa0.;,").rstrip()
    mark = str(number) if note.mark.isalpha() else note.mark
    return Note(mark, text, cut_runs(office.list_runs(pieces), start, start + len(text)))
