"""Reads Web of Science's tagged format. Its tab-delimited files have the same tags, as the names of their columns."""

from collections.abc import Iterable, Iterator

from ecrf.datatypes import Record
from ecrf.formats.items import ACCESSIONS, ADDRESSES, NAME_KEYS
from ecrf.formats.readers.markup import strip_markup
from ecrf.formats.readers.people import parse_name
from ecrf.formats.readers.record import Field, build_record
from ecrf.formats.readers.source import Damage, Entry, Source
from ecrf.formats.readers.tagged import Syntax, is_indented, read_tagged
from ecrf.formats.readers.values import clean_text
from ecrf.object_types import Original
from ecrf.text.patterns import lazy, word_set

_KEYS = {
    **{"AF": "author", "AU": "author", "BE": "editor", "ED": "editor", "TI": "title", "SO": "container-title"},
    **{"BF": "container-author", "BA": "container-author", "JI": "container-title-short", "SE": "collection-title"},
    **{"J9": "container-title-short", "LA": "language", "DT": "genre", "CT": "event-title", "CY": "event-date"},
    **{"CL": "event-place", "DE": "keyword", "ID": "keyword", "AB": "abstract", "PU": "publisher", "SN": "ISSN"},
    **{"PI": "publisher-place", "EI": "ISSN", "BN": "ISBN", "PD": "issued", "PY": "year", "VL": "volume"},
    **{"IS": "issue", "BP": "page-first", "EP": "page-last", "AR": "number", "DI": "DOI", "PG": "number-of-pages"},
    **{"PM": "PMID", "FT": "original-title"},
}
_CUSTOM_NAMES = {"C1": ADDRESSES, "UT": ACCESSIONS}
_GROUP_TAGS = ("CA", "GP")  # authors that are organisations
_FULLER_TAGS = {"AU": "AF", "BA": "BF", "J9": "JI"}  # each says the same as its key, at more length
_TYPES = {"J": "article-journal", "B": "book", "S": "book", "C": "paper-conference", "P": "patent"}

_LINE = lazy(r"\s*+([A-Z][A-Z0-9])(?:[ \t\xa0](.*))?")
_FILE_TAGS = ("FN", "VR", "EF")


def read_wos(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a tagged Web of Science file."""
    return read_tagged(source, _SYNTAX, _build_record)


def _build_record(original: Original) -> Record:
    return build_wos_record([("PT", original.type), *original.fields])


def build_wos_record(pairs: Iterable[tuple[str, str]]) -> Record:
    """Build a record from (tag, value) pairs, PT among them. Names may come one a pair, or be parted by semicolons."""
    values = [(tag, text) for tag, value in pairs if (text := strip_markup(clean_text(value)))]
    first = dict(reversed(values))
    item_type = _find_type(first)
    keys = dict(_KEYS)
    if "PY" not in first and "PD" not in first:
        keys["EA"] = "issued"  # the date of early access
    if item_type == "patent":
        keys["PN"] = "number"
    elif item_type == "book" and "TI" not in first:
        keys["SO"] = "title"
    fields = []
    for tag, text in values:
        key = keys.get(tag, "")
        if tag == "PT" or _FULLER_TAGS.get(tag) in first or text == "[Anonymous]":
            continue
        if tag in _GROUP_TAGS and (tag == "CA" or not first.keys() & {"AU", "AF"}):
            fields.append(Field("author", tag, [{"literal": name} for name in text.split("; ")]))
        elif key in NAME_KEYS:
            fields.append(Field(key, tag, [name for part in text.split(";") if (name := parse_name(part.strip()))]))
        else:
            value = text.removeprefix("UNSP ").removeprefix("ARTN ") if tag == "AR" else text
            fields.append(Field(key, _CUSTOM_NAMES.get(tag, tag), value))
    return build_record(fields, item_type)


def _find_type(values: dict[str, str]) -> str:
    """Return the CSL type. PT tells what kind of publication holds the work, and DT what the work is."""
    publication, document = values.get("PT", "").upper()[:1], values.get("DT", "").lower()
    if "book chapter" in document:
        return "chapter"
    if "proceedings paper" in document and (publication != "J" or "article" not in document):
        return "paper-conference"
    if "preprint" in document:
        return "article"
    if "thesis" in document:
        return "thesis"
    if publication in ("B", "S") and "BP" in values and "TI" in values and document != "book":
        return "paper-conference" if "CT" in values else "chapter"
    return _TYPES.get(publication, "document")


def _split_tag(line: str, opening: str) -> tuple[str, str]:
    match = _LINE.fullmatch(line)
    if not match or is_indented(line, opening):
        return "", line
    return ("", "") if match[1] in _FILE_TAGS else (match[1], match[2] or "")


_SYNTAX = Syntax(
    "wos",
    "Web of Science",
    _split_tag,
    start_tag="PT",
    type_tag="PT",
    id_tag="UT",
    title_tags=word_set("TI"),
    year_tags=word_set("PY"),
    prose_tags=word_set("AB"),
    end_tag="ER",
    needs_end=True,
    leading_tags=word_set("AU AF TI SO PY UT"),
    list_tags=word_set("AU AF BA BF BE CA GP ED C1 CR"),
)
