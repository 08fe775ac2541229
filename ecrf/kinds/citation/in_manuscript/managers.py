"""Reading the records that reference managers leave in a manuscript's fields.

Zotero and Mendeley Desktop put CSL-JSON in a field's instruction, or in the name of a reference mark. Mendeley Cite
puts it, in base64, in a content control's tag. EndNote puts its XML in the instruction or, if that is long, in the
field's data.
"""

import base64
import io
from collections.abc import Iterator
from contextlib import suppress

from ecrf.datatypes import Record
from ecrf.document.office.manuscript import Field
from ecrf.formats.items import mark_cut_lists
from ecrf.text.patterns import lazy

_CSL_FIELD = lazy(
    r"(?:ADDIN )?(?:ZOTERO_ITEM|CSL_CITATION|Mendeley Citation\{[^}]{0,60}\} CSL_CITATION)[^{]{0,30}+(?=\{)"
)
_MENDELEY_TAG = lazy(r"MENDELEY_CITATION_v\d_")
_ENDNOTE_FIELD = lazy(r"ADDIN\s++EN\.CITE\b(?!\.DATA)")


def is_citation(field: Field) -> bool:
    """Whether a reference manager wrote the field, to cite something in text that is not hidden."""
    is_hidden = field.hides_text and not field.shows_text
    return not is_hidden and any(start.match(field.code) for start in (_CSL_FIELD, _MENDELEY_TAG, _ENDNOTE_FIELD))


def read_records(field: Field) -> list[Record]:
    """Return the records of the works that a citation's field holds. There are none if it is damaged."""
    with suppress(ValueError, RecursionError):
        if start := _CSL_FIELD.match(field.code):
            records = _read_csl(field.code[start.end() :])
        elif start := _MENDELEY_TAG.match(field.code):
            records = _read_csl(base64.urlsafe_b64decode(field.code[start.end() :] + "==").decode())
        else:
            records = _read_endnote(field)
        return [mark_cut_lists(record) for record in records if record.keys() & {"title", "author", "container-title"}]
    return []


def _read_csl(text: str) -> Iterator[Record]:
    from ecrf.formats.readers.json import decode_value  # The readers are slow to import, and few files need them.
    from ecrf.formats.readers.json_item import build_item_record

    citation, _ = decode_value(text)  # A random word may follow it.
    items = citation.get("citationItems") if isinstance(citation, dict) else None
    for item in items if isinstance(items, list) else ():
        if isinstance(item, dict) and isinstance(data := item.get("itemData"), dict):
            yield build_item_record(data)


def _read_endnote(field: Field) -> Iterator[Record]:
    from ecrf.formats.readers.endnote import read_endnote_xml
    from ecrf.formats.readers.source import Entry, Source

    xml = field.code.encode(errors="replace") if "<record>" in field.code else field.data
    start, end = xml.find(b"<record>"), xml.rfind(b"</record>")
    if 0 <= start < end:
        library = b"<records>%s</record></records>" % xml[start:end]
        entries = read_endnote_xml(Source("", io.BytesIO(library), "utf-8"))
        yield from (entry.record for entry in entries if isinstance(entry, Entry))
