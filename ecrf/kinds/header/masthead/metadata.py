"""Reads what a PDF's Info dictionary and XMP say of where its paper appeared."""

from collections.abc import Mapping
from pathlib import Path

from ecrf.datatypes import Record
from ecrf.document.pdf.reader import PdfPages
from ecrf.document.pdf.xmp import read_xmp
from ecrf.kinds.header.masthead.dois import Sighting
from ecrf.kinds.header.masthead.reading import METADATA_WEIGHT, Metadata
from ecrf.kinds.header.masthead.statements import Statement
from ecrf.text.dates import date_parts
from ecrf.text.folding import fold
from ecrf.text.identifiers import search_doi
from ecrf.text.patterns import lazy

_MAX_SUBJECT_LENGTH = 250  # characters; a longer one is the abstract
_MIN_TITLE_WORDS = 4  # A shorter "title" is a file's name or the like.
_LONG_WORD = lazy(r"(?<!\S)[^\W\d_]{4,}+(?!\S)")
_POSITIVE = lazy(r"[A-Za-z]{0,5}0*+[1-9]")  # Typesetters leave "0" or "-1" where there is no number yet.


def read_metadata(file: bytes | Path, pages: PdfPages, page_text: str) -> Metadata:
    """Return what the file stores about its paper.

    A file that was made from another paper's keeps that one's metadata. So none is used whose title the page lacks.
    """
    subject, dois = "", []
    statements: list[Statement] = []
    if _fits_page(pages.read_info("Title"), page_text):
        subject = pages.read_info("Subject")
        dois = [search_doi(pages.read_info(key)) for key in ("doi", "DOI", "WPS-ARTICLEDOI", "Title")]
    for packet in read_xmp(file):
        if _fits_page(packet.get("title", ""), page_text):
            dois += [search_doi(packet.get(name, "")) for name in ("doi", "DOI", "identifier")]
            statements = statements or _read_prism(packet)
    sightings = [Sighting(doi, METADATA_WEIGHT) for doi in dict.fromkeys(dois) if doi]
    return Metadata(subject if len(subject) <= _MAX_SUBJECT_LENGTH else "", statements, sightings)


def _fits_page(title: str, page_text: str) -> bool:
    """Whether a stored title is no title at all, or has most of its words on the page."""
    words = _LONG_WORD.findall(fold(title))
    if len(words) < _MIN_TITLE_WORDS:
        return True
    page = fold(page_text)
    return 2 * sum(word in page for word in words) > len(words)


def _read_prism(packet: Mapping[str, str]) -> list[Statement]:
    """Return a packet's statement, if it has a volume. Without one, `publicationName` often names the publisher."""
    numbers = {name: value for name, value in packet.items() if _POSITIVE.match(value)}
    if "volume" not in numbers:
        return []
    first, last = numbers.get("startingPage"), numbers.get("endingPage")
    parts = date_parts(packet.get("coverDate") or packet.get("coverDisplayDate", ""))
    values: Record = {
        "container-title": packet.get("publicationName"),
        "volume": numbers["volume"],
        "issue": numbers.get("number") or numbers.get("issueIdentifier"),
        "page": f"{first}-{last}" if first and last and first != last else first or numbers.get("pageRange"),
        "issued": parts and {"date-parts": [parts[:2]]},
    }
    record = {key: value for key, value in values.items() if value}
    return [Statement(record, dict.fromkeys(record, METADATA_WEIGHT))]
