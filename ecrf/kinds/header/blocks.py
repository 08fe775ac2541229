"""Finds the block that holds a paper's header. One file is one paper."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ecrf.datatypes import Block

_MAX_TEXT_LENGTH = 12_000  # characters: more than a dense first page holds
_MAX_COVER_SHEETS = 2
# What repositories and archives print on the cover sheet that they put before a paper. A journal's own first page may
# have one such phrase, so a cover sheet needs two.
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


def is_cover_sheet(text: str) -> bool:
    """Whether a page is a repository's cover sheet: it has that sheet's phrases, and no "Introduction" heading."""
    phrases = set(_COVER_PHRASES.findall(" ".join(text.lower().split())))
    return len(phrases) >= _MIN_COVER_PHRASES and not re.search(r"(?im)^[\dI. ]{0,4}introduction$", text)


def find_header_in_pdf(file: bytes | Path, source: str | None) -> Iterator[Block]:
    """Yield the first page that is not a cover sheet, or the very first page if no other is found."""
    from ecrf.document.pdf import read_pages

    pages = list(read_pages(file, source, numbers=[1]))
    if pages and is_cover_sheet(pages[0].text):
        later_pages = read_pages(file, source, numbers=range(2, 2 + _MAX_COVER_SHEETS))
        if paper := next((page for page in later_pages if page.text.strip() and not is_cover_sheet(page.text)), None):
            pages = [paper]
    return (replace(page, number=1) for page in pages)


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
    if kept:
        yield Block("\n".join(kept).strip(), source)
