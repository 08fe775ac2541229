"""Tables of the links between papers: the citation graph, the most cited works, and the versions of works."""

from collections.abc import Iterable, Iterator, Sequence

from ecrf.datatypes import Record
from ecrf.formats.items import as_text, year_of
from ecrf.formats.writers.csv import render_table
from ecrf.formats.writers.jsonl import encode_line
from ecrf.formats.writers.objects import summarise_record
from ecrf.object_types import Citation, Cited, Object

TABLE_FORMATS = ("csv", "jsonl", "text")
_COLUMNS = ("author", "year", "title", "DOI")


def render_citations(links: Iterable[Citation], format: str) -> Iterator[str]:
    if format == "jsonl":
        return (encode_line(link.to_dict()) for link in links)
    if format == "text":
        return (f"{link.citing:>9}  cites {link.cited:>9}  {summarise_record(link.cited_record)}\n" for link in links)
    headings = ["citing", "cited", "number", *(f"{end}_{name}" for end in ("citing", "cited") for name in _COLUMNS)]
    rows = (
        [*map(as_text, link[:3]), *_make_cells(link.citing_record), *_make_cells(link.cited_record)] for link in links
    )
    return render_table(headings, rows)


def render_most_cited(ranking: Iterable[Cited], format: str) -> Iterator[str]:
    if format == "jsonl":
        return (encode_line(cited.to_dict()) for cited in ranking)
    if format == "text":
        return (f"{count:>6,}  object {work.id}  {summarise_record(work.record)}\n" for work, count in ranking)
    rows = ([str(work.id), str(count), *_make_cells(work.record)] for work, count in ranking)
    return render_table(["object", "citations", *_COLUMNS], rows)


def render_versions(pairs: Iterable[tuple[Object, Object]], format: str) -> Iterator[str]:
    if format == "jsonl":
        return (encode_line({"objects": [a.id, b.id], "records": [a.record, b.record]}) for a, b in pairs)
    if format == "text":
        return ("".join(f"{each.id:>9}  {summarise_record(each.record)}\n" for each in pair) + "\n" for pair in pairs)
    headings = ["first", "second", *(f"{end}_{name}" for end in ("first", "second") for name in _COLUMNS)]
    rows = ([str(a.id), str(b.id), *_make_cells(a.record), *_make_cells(b.record)] for a, b in pairs)
    return render_table(headings, rows)


def _make_cells(record: Record) -> Sequence[str]:
    return [year_of(record.get("issued")) if name == "year" else as_text(record.get(name)) for name in _COLUMNS]
