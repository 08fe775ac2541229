"""Finds the block that holds a manuscript's header: its first page, set as a PDF of it would be."""

from pathlib import Path

from ecrf.datatypes import Block
from ecrf.errors import EcrfError


def find_header_in_manuscript(file: bytes | Path, source: str | None) -> list[Block]:
    """Return the first page as one block. The rest of the file is not read."""
    from ecrf.document.office.page import MAX_PARAGRAPHS, set_first_page
    from ecrf.document.office.reader import read_manuscript

    manuscript = read_manuscript(file, source, max_paragraphs=MAX_PARAGRAPHS)
    page = set_first_page(manuscript, source)
    if not page.text:
        raise EcrfError(f"{manuscript.name}: there is no text at its start; if it holds scans, they need OCR")
    return [page]
