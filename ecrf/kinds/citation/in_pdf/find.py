"""Finding what a PDF cites: the references of its lists, and the works in its notes."""

from collections.abc import Iterator
from pathlib import Path

from ecrf.datatypes import Block
from ecrf.document.pdf.reader import PdfPages, open_pages
from ecrf.errors import NothingCitedError
from ecrf.extraction.parts import ListedBlock
from ecrf.kinds.citation.in_pdf.entries import Entry
from ecrf.kinds.citation.in_pdf.lists import find_list_without_heading, find_lists
from ecrf.kinds.citation.in_pdf.notes.find import PrintedNote, find_notes, may_cite, select_pages
from ecrf.kinds.citation.in_pdf.notes.rows import Place, locate
from ecrf.kinds.citation.works.notes import Note, gather_citations


def find_in_pdf(file: bytes | Path, source: str | None) -> Iterator[Block]:
    """Yield a block for each reference of the PDF's lists, and then for each work that its notes cite.

    Raises `NothingCitedError` if there are none.
    """
    with open_pages(file, source) as pages:
        pages.check_text()
        entries, notes = _find_entries_and_notes(pages)
    references = (ListedBlock(_restore_guillemets("\n".join(row.text for row in entry)), source) for entry in entries)
    blocks = list(
        gather_citations(references, (Note(note.mark, _restore_guillemets(note.text)) for note in notes), source)
    )
    if not blocks:
        raise NothingCitedError(
            f"{pages.name}: no reference list was found in the PDF, and no note that cites a work; "
            "if it has references, copy them into a plain text file"
        )
    yield from blocks


def _find_entries_and_notes(pages: PdfPages) -> tuple[list[Entry], list[PrintedNote]]:
    numbers = range(1, pages.count + 1)
    texts = list(map(pages.read_plain_text, numbers))
    if entries := [entry for found in find_lists(pages, texts) for entry in found]:
        # Few papers with a list cite in notes too, so the likeliest pages are tried before all are laid out.
        listed = _locate_rows(entries)
        notes = find_notes(pages, select_pages(texts, entries), listed)
        return entries, find_notes(pages, numbers, listed) if any(map(may_cite, notes)) else notes
    notes = find_notes(pages, numbers, set())
    # Notes, too, are numbered from 1. Only those at the end with no heading may be a list instead.
    entries = find_list_without_heading(pages, texts)
    listed = _locate_rows(entries)
    shared = [note for note in notes if not listed.isdisjoint(map(locate, note.rows))]
    if 2 * sum(note.is_evident for note in shared) > len(shared):
        return [], notes
    return entries, [note for note in notes if listed.isdisjoint(map(locate, note.rows))]


def _restore_guillemets(text: str) -> str:
    """Put back the marks that were typed as << and >>. TeX's default fonts print them as inverted signs."""
    return text.replace("¡¡", "«").replace("¿¿", "»") if "¡¡" in text and "¿¿" in text else text


def _locate_rows(entries: list[Entry]) -> set[Place]:
    return {locate(row) for entry in entries for row in entry}
