"""Where a document's header is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ecrf.datatypes import Block

_PAGE_OF_TEXT = 12_000  # characters: more than a dense first page holds
_MOST_COVERS = 2
# What repositories and archives say on the sheet that they put before a paper. A journal's own page may say one.
_COVER_PHRASES = re.compile(
    r"to cite this (?:version|article)|to link to this|link to publication|citation for (?:the )?published version"
    r"|(?:open access|institutional) (?:archive|repository)|repository copy|research (?:portal|online|explorer)"
    r"|downloaded from|download date|uploaded by|take ?-?down|general rights|document version|version of record"
    r"|terms (?:(?:and|&) conditions|of use)|(?:stable|permanent|persistent) (?:url|link)|citable link|your use of"
    r"|submitted on|see profile|author profiles|follow this and additional|recommended citation|brought to you"
    r"|accepted (?:version|manuscript)|peer[ -]reviewed version|publisher['’]s version|article views|deposit"
    r"|may also be interested|may be interested|you may also like|view the article online"
)
_LEAST_PHRASES = 2


def is_cover_sheet(text: str) -> bool:
    """Whether a page talks about the copy, as a repository does, and the paper itself does not start on it."""
    phrases = set(_COVER_PHRASES.findall(" ".join(text.lower().split())))
    return len(phrases) >= _LEAST_PHRASES and not re.search(r"(?im)^[\dI. ]{0,4}introduction$", text)


def header_of_pdf(file: bytes | Path, source: str | None) -> Iterator[Block]:
    """The first page that is no cover sheet; the first of all if there is no other."""
    from ecrf.document.pdf import read_pages

    pages = list(read_pages(file, source, numbers=[1]))
    if pages and is_cover_sheet(pages[0].text):
        later = read_pages(file, source, numbers=range(2, 2 + _MOST_COVERS))
        if paper := next((page for page in later if page.text.strip() and not is_cover_sheet(page.text)), None):
            pages = [paper]
    return (replace(page, number=1) for page in pages)


def header_of_text(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    """A text is one paper, and its header lies within the first page's worth of lines."""
    kept: list[str] = []
    length = 0
    for line in lines:
        if kept or line.strip():
            kept.append(line.rstrip())
            length += len(line) + 1
        if length > _PAGE_OF_TEXT:
            break
    if kept:
        yield Block("\n".join(kept).strip(), source)
