"""Lays out TEI documents: a header that describes a paper, no running text, and a list of references at the back."""

import time
from collections.abc import Iterable, Iterator

from ecrf.datatypes import Record
from ecrf.formats.items import as_text, split_keywords
from ecrf.formats.writers.tei.elements import escape
from ecrf.formats.writers.tei.entries import render_date, render_entry
from ecrf.version import __version__

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_NAMESPACE = 'xmlns="http://www.tei-c.org/ns/1.0"'  # Some clients look for exactly this text.


def render_document(header: str, entries: Iterable[str] = (), *, body: str = "<body><p/></body>") -> Iterator[str]:
    """Write a document piece by piece. The default `body` is the least that the schema allows."""
    yield f"<TEI {_NAMESPACE}>\n{header}<text>\n{body}\n"
    entries = iter(entries)
    if first := next(entries, None):  # The schema allows no empty list.
        yield f'<back><div type="references"><listBibl>\n{first}'
        yield from entries
        yield "</listBibl></div></back>\n"
    yield "</text>\n</TEI>\n"


def render_corpus(headers: Iterable[str]) -> Iterator[str]:
    """Write a corpus that has a document for each header."""
    yield f"<teiCorpus {_NAMESPACE}>\n{render_header()}"
    for header in headers:
        yield "".join(render_document(header))
    yield "</teiCorpus>\n"


def render_header(record: Record | None = None, *, md5: str = "", raw_affiliations: bool = False) -> str:
    """Write the `<teiHeader>` of a paper, whose file may have the digest `md5`. Without a record, it is a list's."""
    if record is None:
        record, source = {}, "<p/>\n"
    else:
        entry = {key: value for key, value in record.items() if key not in ("abstract", "keyword")}
        source = render_entry(entry, md5=md5, raw_affiliations=raw_affiliations)
    # The title and date are there even if they are empty, or clients would take those of the first reference.
    return f"""<teiHeader>
<fileDesc>
<titleStmt><title level="a" type="main">{escape(record.get("title"))}</title></titleStmt>
<publicationStmt>
  <publisher>{escape(record.get("publisher"))}</publisher>
  {render_date("published", record.get("issued"))}
</publicationStmt>
<sourceDesc>
{source}</sourceDesc>
</fileDesc>
<encodingDesc><appInfo>
  <application ident="ecrf" version="{__version__}" when="{time.strftime("%Y-%m-%d")}"><label>ecrf</label></application>
</appInfo></encodingDesc>
{_render_profile(record)}</teiHeader>
"""


def _render_profile(record: Record) -> str:
    lines = ""
    if keywords := split_keywords(as_text(record.get("keyword"))):
        terms = "".join(f"    <term>{escape(keyword)}</term>\n" for keyword in keywords)
        lines += f"  <textClass><keywords>\n{terms}  </keywords></textClass>\n"
    if abstract := record.get("abstract"):
        lines += f"  <abstract><p>{escape(abstract)}</p></abstract>\n"
    return lines and f"<profileDesc>\n{lines}</profileDesc>\n"
