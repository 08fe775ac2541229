"""A PDF's pages, read one at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.datatypes import Block
from ecrf.document.pdf.lines import Line
from ecrf.document.pdf.margins import repeated
from ecrf.document.pdf.page import Page, as_block, lay_out
from ecrf.document.pdf.pieces import is_legible
from ecrf.errors import EcrfError

if TYPE_CHECKING:
    from ecrf.document.pdf.pdfium import Document

_KEPT_PAGES = 8
_PROBED_PAGES = 5  # a file is refused if none of its first pages has usable text
_FEWEST_CHARACTERS = 200  # on a page with a picture that fills it: a scan may bear a library's stamp


class Pages:
    """The pages of an open file, by their numbers from 1. Each is laid out when it is first needed."""

    def __init__(self, document: "Document") -> None:
        self.count = document.page_count
        self.name = document.name
        self._document = document
        self._kept: dict[int, Page] = {}
        self._garbled: set[int] = set()

    def __getitem__(self, number: int) -> Page:
        if number not in self._kept:
            content = self._document.content(number)
            if not is_legible(content):
                self._garbled.add(number)
            if len(self._kept) == _KEPT_PAGES:
                del self._kept[next(iter(self._kept))]
            self._kept[number] = lay_out(content, number)
        return self._kept[number]

    def plain_text(self, number: int) -> str:
        """The page's text in the file's own order, which is quicker than laying it out."""
        return self._document.plain_text(number)

    def running_heads(self, number: int, offsets: Iterable[int]) -> list[Line]:
        """The page's heads and feet that also stand on one of the pages so far from it."""
        outer = self[number].outer
        others = [number + offset for offset in offsets if outer and 1 <= number + offset <= self.count]
        return repeated(outer, [line for other in others for line in self[other].outer])

    def require_text(self) -> None:
        """Raise an error that says why, if none of the first pages has text that can be used."""
        scanned = False
        for number in range(1, min(self.count, _PROBED_PAGES) + 1):
            page = self[number]
            length = sum(len(line.text) for line in page.lines)
            if length < _FEWEST_CHARACTERS and self._document.is_picture(number, has_text=length > 0):
                scanned = True
            elif (length or page.stamps) and number not in self._garbled:
                return
        if self._garbled:
            cause = "the PDF's fonts give no usable text; run OCR on it, or export it again"
        elif scanned:
            cause = "the PDF is a scan or a picture, with no text; it needs OCR, for example by ocrmypdf"
        else:
            cause = "the PDF's pages are empty; download or export it again"
        raise EcrfError(f"{self.name}: {cause}")


@contextmanager
def open_pages(file: bytes | Path, source: str | None) -> Iterator[Pages]:
    from ecrf.document.pdf.pdfium import opened

    with opened(file, source or ("the input" if isinstance(file, bytes) else str(file))) as document:
        yield Pages(document)


def read_pages(file: bytes | Path, source: str | None, *, numbers: Iterable[int] | None = None) -> Iterator[Block]:
    """Yield a block for each page, or for those of `numbers` (from 1) that the file has.

    Lines end in "\\n" and paragraphs in "\\n\\n". Rotated text comes last. A running head is kept only where it first
    appears, since there it may give the paper's DOI or date. `source` is what blocks and messages call the file.
    """
    with open_pages(file, source) as pages:
        pages.require_text()
        for number in range(1, pages.count + 1) if numbers is None else numbers:
            if 1 <= number <= pages.count:
                yield as_block(pages[number], source, without=pages.running_heads(number, (-1, -2)))
