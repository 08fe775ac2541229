"""Reads the masthead of a PDF from its first page and, where that leaves something out, from a few others."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ecrf.datatypes import Block, Record
from ecrf.document.pdf.page import build_block
from ecrf.document.pdf.reader import PdfPages
from ecrf.errors import EcrfError
from ecrf.extraction.model import Model
from ecrf.kinds.header.masthead.metadata import read_metadata
from ecrf.kinds.header.masthead.page_numbers import read_page_range
from ecrf.kinds.header.masthead.reading import read_masthead
from ecrf.text.patterns import lazy

_WANTED = frozenset({"container-title", "issued", "volume", "page", "DOI"})
_LATER_PAGES = 2  # since left and right pages have different heads
# The note's cue, and the rest of its paragraph. If the cue is a heading, the next paragraph goes with it.
_CLOSING_NOTE = lazy(
    r"(?im)^\W{0,3}(?:(?:please |to |how to )?cite (?:this|as)|citation:|c[oó]mo citar)"
    r"(?s:.{0,30}+(?:(?!\n\n).){0,600}+)"
)


def read_pdf_masthead(file: bytes | Path, pages: PdfPages, place: int, page: Block, tagger: Model | None) -> Record:
    """Return where a paper appeared. Its first page, `page`, stands at `place` in the file, after any covers."""
    metadata = read_metadata(file, pages, page.text)
    parts = [page, *(build_block(pages[cover], None) for cover in range(1, place))]
    record = read_masthead(parts, metadata, tagger)
    with suppress(EcrfError):  # A damaged later page takes nothing from the header.
        later = []
        if not record.keys() >= _WANTED:
            later = list(read_later_parts(pages, place))
        elif "-" in record["page"] and "issue" not in record:  # Numbered articles seldom have one.
            later = list(islice(_read_margins(pages, place), 1))
        if later:
            record = read_masthead([*parts, *later], metadata, tagger)
        if "container-title" in record and "-" not in record.get("page", ""):
            printed = read_page_range(pages, place)
            # A single number that the masthead gives is the article's, unless the pages start at it.
            if printed and record.get("page") in (None, printed.partition("-")[0]):
                record["page"] = printed
    return record


def read_later_parts(pages: PdfPages, place: int) -> Iterator[Block]:
    """Yield the heads and feet of the pages after the one at `place`, and any "cite this" note on the last page."""
    yield from _read_margins(pages, place)
    if pages.count > place and _CLOSING_NOTE.search(pages.read_plain_text(pages.count)):
        text = build_block(pages[pages.count], None).text
        if note := _CLOSING_NOTE.search(text):
            yield Block(note[0].strip())


def _read_margins(pages: PdfPages, place: int) -> Iterator[Block]:
    """Yield the heads and feet of each of the next pages, unless the first of them has none."""
    for number in range(place + 1, min(place + _LATER_PAGES, pages.count) + 1):
        if not (lines := pages[number].margin_lines):
            return
        yield build_block(replace(pages[number], lines=lines, rotated_lines=[]), None)
