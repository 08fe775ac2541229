"""Reads citations and PDFs, and writes what it finds as GROBID's service does, in TEI or BibTeX.

Each function returns the text of an answer, or None if nothing was found. Those that take an extractor and one more
argument can run in a worker.
"""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import md5
from typing import NamedTuple

from ecrf.api.extractor import Extractor
from ecrf.api.serving.papers import Pdf, read_header, read_references, select_pages
from ecrf.datatypes import Record, Result
from ecrf.formats.items import one_line, record_or_text
from ecrf.formats.writers.bibtex import render_record
from ecrf.formats.writers.tei.documents import DECLARATION, render_document, render_header
from ecrf.formats.writers.tei.entries import render_entry
from ecrf.parallel.runner import explain_failure

_LONE_KEY = -1  # of a BibTeX entry that is in no list
_NO_WORK = frozenset({"type", "note", "citation-number"})  # A record with no other key describes none.


class Wanted(NamedTuple):
    """The form of an answer."""

    bibtex: bool = False  # or else TEI
    raw_citations: bool = False  # whether each reference comes with its text
    raw_affiliations: bool = False


class CitationList(NamedTuple):
    """Texts that are one reference each."""

    texts: Sequence[str]
    wanted: Wanted = Wanted()


class Paper(NamedTuple):
    """A PDF, of which only the pages from `start` to `end` are read. A number below 1 sets no bound."""

    pdf: Pdf
    wanted: Wanted = Wanted()
    start: int = 0
    end: int = 0


class PaperReaders(NamedTuple):
    """The extractors for the parts of a paper. A part that is not wanted has none."""

    header: Extractor | None
    references: Extractor | None


def process_citation(extractor: Extractor, text: str, wanted: Wanted) -> str | None:
    """Read one reference. Of several works it gives the first, and a lone "Ibid." gives none."""
    if not (stripped := _strip(text)):
        return None
    result = extractor.extract(stripped)
    if result.repeats == 0 or result.record.keys() <= _NO_WORK:
        return _render_bibtex({}, _LONE_KEY) if wanted.bibtex else None  # which JabRef knows as "nothing found"
    printed = text if wanted.raw_citations else ""
    if wanted.bibtex:
        return _render_bibtex(result.record, _LONE_KEY, printed)
    return render_entry(result.record, printed=printed)


def process_citation_list(extractor: Extractor, citations: CitationList) -> str:
    """Write one entry for each text, in order. That of a blank or unreadable text is empty.

    A short form such as "Ibid., 45" has the fields of the work that it repeats, even after a blank text.
    """
    texts = list(map(_strip, citations.texts))
    results = extractor.extract_many(filter(None, texts), on_error=lambda error: None)
    records = (record_or_text(next(results)) if text else {} for text in texts)
    return _render_answer(None, zip(records, citations.texts, strict=True), citations.wanted)


def process_paper(readers: PaperReaders, paper: Paper) -> str | None:
    """Read a paper's header, its references, or both. A file that cannot be read, such as a scan, is an error."""
    header: Result | None = None
    references: list[Result] = []
    try:
        pdf = select_pages(paper.pdf, paper.start, paper.end)
        if readers.header:
            # The paper's own page numbers are worked out from all its pages.
            header = read_header(readers.header, select_pages(paper.pdf, paper.start) if paper.end > 0 else pdf)
        if readers.references:
            references = read_references(readers.references, pdf)
    except Exception as error:
        raise explain_failure(paper.pdf.name, error) from None
    if not (header or references):
        return None
    record = header.record if header else {} if readers.header else None
    digest = md5(paper.pdf.content, usedforsecurity=False).hexdigest().upper() if readers.header else ""
    return _render_answer(record, ((record_or_text(each), each.text) for each in references), paper.wanted, digest)


def _strip(text: str) -> str:
    return text.removeprefix("\ufeff").strip()  # Clients send the lines of a file as they are.


def _render_answer(
    header: Record | None, references: Iterable[tuple[Record, str]], wanted: Wanted, digest: str = ""
) -> str:
    """Write a paper's header, if there is one, and references, each of which is a record with its text."""
    entries = _render_references(references, wanted)
    if wanted.bibtex:
        return "\n".join(entries if header is None else [_render_bibtex(header, _LONE_KEY), *entries])
    tei_header = render_header(header, md5=digest, raw_affiliations=wanted.raw_affiliations)
    return "".join([DECLARATION, *render_document(tei_header, entries, body="<body/>")])


def _render_references(references: Iterable[tuple[Record, str]], wanted: Wanted) -> Iterator[str]:
    for index, (record, text) in enumerate(references):
        printed = text if wanted.raw_citations else ""
        yield _render_bibtex(record, index, printed) if wanted.bibtex else render_entry(record, index, printed=printed)


def _render_bibtex(record: Record, key: int, printed: str = "") -> str:
    if raw := one_line(printed):
        record = record | {"raw": raw}
    return f"{render_record(record, str(key))}\n" if record else f"@misc{{{key},\n  author = {{}}\n}}\n"
