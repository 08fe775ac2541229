"""TEI, in the elements that GROBID uses and in the order that TEI's schema demands.

`documents` lays out a file, `entries` writes a record as a `<biblStruct>`, `people` its names and affiliations, and
`elements` makes text safe for XML. Where TEI allows several forms, the one that GROBID's clients read is written.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ecrf.datatypes import Result, Shape
from ecrf.formats.items import record_or_text
from ecrf.formats.writers.keys import add_keys
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.tei.documents import DECLARATION, render_corpus, render_document, render_header
from ecrf.formats.writers.tei.entries import render_entry
from ecrf.object_types import Object


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    """Write references as one list, a paper's header as a document of its own, and several of those as a corpus."""
    yield DECLARATION
    if options.shape is not Shape.TITLE_PAGE:
        yield from render_document(render_header(), (_render_result(*pair) for pair in enumerate(results)))
        return
    headers = (render_header(record_or_text(result)) for result in results)
    first = list(islice(headers, 2))
    if len(first) > 1:
        yield from render_corpus(chain(first, headers))
    else:
        yield from render_document(first[0] if first else render_header())


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    records = (record | {"citation-key": key} for key, record in add_keys(objects, options))
    yield DECLARATION
    yield from render_document(render_header(), (render_entry(record, index) for index, record in enumerate(records)))


def _render_result(index: int, result: Result) -> str:
    return render_entry(record_or_text(result), index, printed=result.text if result.shape is Shape.CSL_ITEM else "")
