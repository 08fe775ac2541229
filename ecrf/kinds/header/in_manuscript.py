"""Finds the block that holds a manuscript's header: its first page, set as a PDF of it would be."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.datatypes import Block, Span
from ecrf.errors import InputError
from ecrf.text.patterns import lazy

if TYPE_CHECKING:
    from ecrf.document.office.manuscript import Paragraph

# What a title page tells a journal's office, and the labels that it puts before values. No paper prints either.
_FOR_THE_OFFICE = lazy(
    r"(?i)\s*+(?:(?:(?:running|short) (?:title|head(?:line)?)|word count)\b[^:]{0,40}:|title page\s*+$)"
)
_LABEL = lazy(r"(?i)\s*+(?:(?P<title>(?:(?:full|article|manuscript) )?title)|authors?|affiliations?)\s*+(?::\s*+|$)")
_TITLE_WORDS = range(3, 60)
_STATED_TITLE = 0.9999  # the confidence in a title that the file names as such


def find_header_in_manuscript(file: bytes | Path, source: str | None) -> list[Block]:
    """Return the first page as one block. The rest of the file is not read."""
    from ecrf.document.office.page import MAX_PARAGRAPHS, set_first_page
    from ecrf.document.office.reader import read_manuscript

    manuscript = read_manuscript(file, source, max_paragraphs=MAX_PARAGRAPHS)
    paragraphs = [each for each in manuscript.paragraphs[:MAX_PARAGRAPHS] if not _FOR_THE_OFFICE.match(each.text)]
    page = set_first_page(list(map(_drop_label, paragraphs)), source)
    if not page.text:
        raise InputError(f"{manuscript.name}: there is no text at its start; if it holds scans, they need OCR")
    words = _find_stated_title(paragraphs).split()
    title = " ".join(words)
    start = page.text.replace("\n", " ").find(title)
    if start >= 0 and len(words) in _TITLE_WORDS and any(map(str.isalpha, title)):
        page = replace(page, constraints=(Span("title", start, start + len(title), _STATED_TITLE),))
    return [page]


def _drop_label(paragraph: Paragraph) -> Paragraph:
    """Remove a label such as "Title:" from the start of a paragraph."""
    if not (label := _LABEL.match(paragraph.text)):
        return paragraph
    pieces, length = [], label.end()
    for piece in paragraph.pieces:
        if length < len(piece.text):
            pieces.append(piece._replace(text=piece.text[max(length, 0) :]))
        length -= len(piece.text)
    return paragraph._replace(pieces=pieces)


def _find_stated_title(paragraphs: list[Paragraph]) -> str:
    """Return the text of the one paragraph that is labelled as the title or has that style, or else "".

    Where several have the style, it was used for its look, as it often is for the authors.
    """
    labelled = [each for each in paragraphs if (label := _LABEL.match(each.text)) and label["title"]]
    styled = [each for each in paragraphs if each.format.style.lower() == "title" and each.text.strip()]
    stated = labelled or styled
    if len(stated) != 1 or "\n" in stated[0].text.strip():
        return ""
    return "".join([piece.text for piece in _drop_label(stated[0]).pieces if not piece.note])
