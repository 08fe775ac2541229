"""Reads a paper's header and its references from a PDF that is held in memory."""

import io
from typing import NamedTuple

from ecrf.api.extractor import Extractor
from ecrf.datatypes import Result
from ecrf.errors import InputError, NothingCitedError
from ecrf.formats.writers.repeats import fold_repeats


class Pdf(NamedTuple):
    """The content of a file that must be a PDF, and what messages call it."""

    content: bytes
    name: str


def select_pages(pdf: Pdf, first: int = 0, last: int = 0) -> Pdf:
    """Return the pages from `first` to `last`, which count from 1. A number below that sets no bound.

    A file that is no sound PDF is refused, such as the web page that a failed download leaves.
    """
    from ecrf.document.pdf.pdfium import open_pdf  # PDFium is slow to load, and only workers need it.

    name = pdf.name if pdf.name.lower().endswith(".pdf") else f"{pdf.name}.pdf"  # so that it never passes for text
    with open_pdf(*pdf) as file:
        count = file.page_count
        first, last = max(first, 1), min(last, count) if last > 0 else count
        if first > last:
            raise InputError(f"{pdf.name}: none of its pages was asked for; give a range within 1 to {count:,}")
        return Pdf(pdf.content if last - first + 1 == count else file.keep_pages(first, last), name)


def read_header(extractor: Extractor, pdf: Pdf) -> Result | None:
    """Return a paper's header, or None if its first page has no title and no author."""
    return next(extractor.extract_file(io.BytesIO(pdf.content), source=pdf.name, on_error=lambda error: None), None)


def read_references(extractor: Extractor, pdf: Pdf) -> list[Result]:
    """List the works that a paper cites, without the short forms that repeat them. There may be none."""
    try:
        return list(fold_repeats(extractor.extract_file(io.BytesIO(pdf.content), source=pdf.name)))
    except NothingCitedError:
        return []
