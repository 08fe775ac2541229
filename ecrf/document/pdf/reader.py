"""Reading a PDF's pages one at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.datatypes import Block
from ecrf.document.pdf.fonts import is_legible
from ecrf.document.pdf.lines import Line
from ecrf.document.pdf.margins import find_repeated_lines
from ecrf.document.pdf.page import PageLayout, build_block, lay_out_page
from ecrf.errors import InputError

if TYPE_CHECKING:
    from ecrf.document.pdf.pdfium import PdfFile

_CACHED_PAGES = 8
_PROBED_PAGES = 5  # a file is refused if none of its first pages has usable text
_MIN_CHARACTERS = 200  # a full-page picture with less text is a scan, perhaps with a library's stamp


class PdfPages:
    """The pages of an open PDF, indexed by their numbers from 1. Each is laid out when it is first needed."""

    def __init__(self, pdf: "PdfFile") -> None:
        self.count = pdf.page_count
        self.name = pdf.name
        self._pdf = pdf
        self._cache: dict[int, PageLayout] = {}
        self._illegible: set[int] = set()

    def __getitem__(self, number: int) -> PageLayout:
        if number not in self._cache:
            content = self._pdf.read_content(number)
            if not is_legible(content):
                self._illegible.add(number)
            if len(self._cache) == _CACHED_PAGES:
                del self._cache[next(iter(self._cache))]
            self._cache[number] = lay_out_page(content, number)
        return self._cache[number]

    def read_plain_text(self, number: int) -> str:
        """Return a page's text in the file's order, which is much quicker than laying the page out."""
        return self._pdf.read_plain_text(number)

    def read_info(self, key: str) -> str:
        """Return a field of the file's Info dictionary, such as "Subject", or ""."""
        return self._pdf.read_info(key)

    def find_running_heads(self, number: int, offsets: Iterable[int]) -> list[Line]:
        """Return a page's running heads and feet: its margin lines that recur on a page at one of these offsets."""
        margin_lines = self[number].margin_lines
        others = [number + offset for offset in offsets if margin_lines and 1 <= number + offset <= self.count]
        return find_repeated_lines(margin_lines, [line for other in others for line in self[other].margin_lines])

    def check_text(self) -> None:
        """Raise an `EcrfError` that gives the cause if none of the first few pages has usable text."""
        scanned = False
        for number in range(1, min(self.count, _PROBED_PAGES) + 1):
            page = self[number]
            length = sum(len(line.text) for line in page.lines)
            if length < _MIN_CHARACTERS and self._pdf.is_picture(number, has_text=length > 0):
                scanned = True
            elif (length or page.rotated_lines) and number not in self._illegible:
                return
        if self._illegible:
            cause = "the PDF's fonts give no usable text; run OCR on it, or export it again"
        elif scanned:
            cause = "the PDF is a scan or a picture, with no text; it needs OCR, for example by ocrmypdf"
        else:
            cause = "the PDF's pages are empty; download or export it again"
        raise InputError(f"{self.name}: {cause}")


@contextmanager
def open_pages(file: bytes | Path, source: str | None) -> Iterator[PdfPages]:
    """Open a PDF, given as bytes or a path. `source` is what messages call it."""
    from ecrf.document.pdf.pdfium import open_pdf  # PDFium is slow to load

    with open_pdf(file, source or ("the input" if isinstance(file, bytes) else str(file))) as pdf:
        yield PdfPages(pdf)


def read_pages(file: bytes | Path, source: str | None, *, numbers: Iterable[int] | None = None) -> Iterator[Block]:
    """Yield a block for each page, or for each of `numbers` (from 1) that the file has.

    Lines are separated by "\\n", and paragraphs and columns by "\\n\\n". A hyphen at a line's end is kept. Rotated text
    comes last. Page numbers, line numbers and text outside the crop box are left out. So is a running head or foot that
    one of the two previous pages has; its first appearance is kept, since it may give the paper's DOI or date. `source`
    is what blocks and messages call the file.
    """
    with open_pages(file, source) as pages:
        pages.check_text()
        for number in range(1, pages.count + 1) if numbers is None else numbers:
            if 1 <= number <= pages.count:
                yield build_block(pages[number], source, omit=pages.find_running_heads(number, (-1, -2)))
