"""Reads a paper's range of pages from the numbers that are printed on them."""

from ecrf.document.pdf.page import line_text
from ecrf.document.pdf.reader import PdfPages
from ecrf.text.patterns import lazy

# A page number stands alone, or at either end of a running head.
_AT_START = lazy(r"(?i)\W{0,3}(?:page |p\. ?)?([a-z]?)(\d{1,5})(?!\S)")
_AT_END = lazy(r"(?<!\S)([A-Za-z]?)(\d{1,5})\W{0,3}$")
_MAX_PAGES_ADDED = 2  # after the paper's last numbered page, such as a sheet of terms

Offset = tuple[str, int]  # a letter before the numbers, as in "S12", and a page's number less its place in the file


def read_page_range(pages: PdfPages, first: int) -> str:
    """Return the printed numbers of the page at the place `first` and of the paper's last, as in "311-318", or "".

    Two of the first three pages must count alike, since a first page often has no number. A paper that counts from 1
    gives nothing, as any manuscript does that.
    """
    seen: set[Offset] = set()
    for place in range(first, min(first + 2, pages.count) + 1):
        offsets = _list_offsets(pages, place)
        if agreed := seen & offsets:
            letter, offset = max(agreed)
            return _complete_range(pages, first, letter, offset) if first + offset > 1 else ""
        seen |= offsets
    return ""


def _complete_range(pages: PdfPages, first: int, letter: str, offset: int) -> str:
    """Return the range up to the last page that continues the count, or only the first number if the file goes on."""
    for last in range(pages.count, max(pages.count - _MAX_PAGES_ADDED - 1, first), -1):
        if (letter, offset) in _list_offsets(pages, last):
            return f"{letter}{first + offset}-{letter}{last + offset}"
    return f"{letter}{first + offset}"


def _list_offsets(pages: PdfPages, place: int) -> set[Offset]:
    page = pages[place]
    texts = list(map(line_text, (*page.page_numbers, *page.margin_lines)))
    matches = filter(None, (*map(_AT_START.match, texts), *map(_AT_END.search, texts)))
    return {(match[1], int(match[2]) - place) for match in matches}
