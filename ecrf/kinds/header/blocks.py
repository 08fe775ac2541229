"""Finds the block that holds a paper's header. One file is one paper."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.datatypes import Block
from ecrf.document.latex import DOCUMENT_SIGN, LIST_SIGN
from ecrf.errors import InputError
from ecrf.extraction.model import Model
from ecrf.kinds.header.masthead.reading import TitlePage

if TYPE_CHECKING:
    from ecrf.document.pdf.reader import PdfPages

_MAX_TEXT_LENGTH = 12_000  # characters: more than a dense first page holds
_MAX_PAGES_PASSED_OVER = 4
_BLANK_PAGE = re.compile(r"(?i)[\W\d]*+(?:[a-z ]{0,30}\bblank\b[a-z ]{0,20}+[\W\d]*+)?")
# What repositories and archives print on the cover sheet that they put before a paper. A journal's own first page may
# have one such phrase, so a cover sheet needs two, or three if it is as full as such a page.
_COVER_PHRASES = re.compile(
    r"to cite this (?:version|article)|to link to this|link to publication|citation for (?:the )?published version"
    r"|(?:open access|institutional) (?:archive|repository)|repository copy|research (?:portal|online|explorer)"
    r"|downloaded from|download date|uploaded by|take ?-?down|general rights|document version|version of record"
    r"|terms (?:(?:and|&) conditions|of use)|(?:stable|permanent|persistent) (?:url|link)|citable link|your use of"
    r"|submitted on|see profile|author profiles|follow this and additional|recommended citation|brought to you"
    r"|accepted (?:version|manuscript)|peer[ -]reviewed version|publisher['’]s version|article views|deposit"
    r"|may also be interested|may be interested|you may also like|view the article online"
)
_MIN_COVER_PHRASES = 2
_FULL_PAGE = 2000  # characters


def is_cover_sheet(text: str) -> bool:
    """Whether a page is a repository's cover sheet: it has that sheet's phrases, and no "Introduction" heading."""
    phrases = set(_COVER_PHRASES.findall(" ".join(text.lower().split())))
    needed = _MIN_COVER_PHRASES + (len(text) > _FULL_PAGE)
    return len(phrases) >= needed and not re.search(r"(?im)^[\dI. ]{0,4}introduction$", text)


def find_header_in_pdf(file: bytes | Path, source: str | None, tagger: Model | None = None) -> Iterator[Block]:
    """Yield the paper's first page, with what the file says of where the paper appeared."""
    from ecrf.document.pdf.reader import open_pages
    from ecrf.kinds.header.masthead.in_pdf import read_pdf_masthead

    with open_pages(file, source) as pages:
        pages.check_text()
        place, page = find_first_page(pages, source)
        masthead = read_pdf_masthead(file, pages, place, page, tagger)
    yield TitlePage(page.text, source, 1, page.runs, page.page_size, masthead=masthead)


def find_first_page(pages: "PdfPages", source: str | None) -> tuple[int, Block]:
    """Return the first page that is neither blank nor a cover sheet, or else the first cover sheet, with its number."""
    from ecrf.document.pdf.page import build_block

    passed_over = []
    for number in range(1, min(pages.count, _MAX_PAGES_PASSED_OVER + 1) + 1):
        page = build_block(pages[number], source)
        is_blank = bool(_BLANK_PAGE.fullmatch(page.text))
        if not (is_blank or is_cover_sheet(page.text)):
            return number, page
        passed_over.append((is_blank, number, page))
    return min(passed_over)[1:]


def find_header_in_text(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    """Yield the start of a text, about a page of it, as one block."""
    kept: list[str] = []
    length = 0
    for line in lines:
        if kept or line.strip():
            kept.append(line.rstrip())
            length += len(line) + 1
        if length > _MAX_TEXT_LENGTH:
            break
    if any(DOCUMENT_SIGN.match(line) or LIST_SIGN.search(line) for line in kept):
        raise InputError(f"{source or 'the text'}: this is LaTeX, whose header is not read; give the PDF that it makes")
    if kept:
        yield Block("\n".join(kept).strip(), source)
