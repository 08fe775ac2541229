"""Stored objects, their mentions and their links in short forms, which several writers print."""

from ecrf.datatypes import Record, Result, Shape, Span
from ecrf.formats.items import flatten_record, one_line, year_of
from ecrf.object_types import Link, Mention, Object

_MAX_QUOTED_CHARACTERS = 200
# (key, label, what comes before it), in the order of a plain reference.
_REFERENCE_FIELDS = (
    *(("author", "author", ""), ("title", "title", ". "), ("editor", "editor", ". ")),
    *(("container-title", "container", ". "), ("collection-title", "series", ", "), ("volume", "volume", ", ")),
    *(("issue", "issue", ", no. "), ("page", "pages", ", pp. "), ("genre", "genre", ". ")),
    *(("publisher", "publisher", ". "), ("publisher-place", "location", ", "), ("issued", "date", ", ")),
    *(("DOI", "identifier", ". "), ("URL", "url", ". ")),
)


def print_reference(record: Record, kind: str = "") -> Result:
    """Lay a CSL item out as a plain reference, with a span for each field."""
    values = flatten_record(record)
    values["issued"] = year_of(record.get("issued")) or values.get("issued", "")
    text, spans = "", []
    for key, label, gap in _REFERENCE_FIELDS:
        if value := values.get(key):
            text += (" " if gap == ". " and text.endswith((".", "?", "!")) else gap) if text else ""
            spans.append(Span(label, len(text), len(text) + len(value)))
            text += value
    return Result(kind=kind, text=text, spans=tuple(spans), record=record, confidence=1.0, shape=Shape.CSL_ITEM)


def summarise_object(stored: Object) -> Result:
    """Lay an object out on one line, with a span for each field."""
    return (
        _join_first_values(stored.record, stored.kind)
        if stored.columns
        else print_reference(stored.record, stored.kind)
    )


def summarise_record(record: Record) -> str:
    """Write a CSL item, or a record of lists of strings, on one line."""
    record = _drop_private_keys(record)
    return (_join_first_values(record, "") if _has_only_lists(record) else print_reference(record)).text


def _drop_private_keys(record: Record) -> Record:
    return {key: value for key, value in record.items() if not key.startswith("_")}


def _has_only_lists(record: Record) -> bool:
    values = _drop_private_keys(record).values()
    return all(isinstance(value, list) and all(isinstance(item, str) for item in value) for value in values)


def describe_link(link: Link) -> str:
    return f"{link.kind} {link.id}  {summarise_record(link.record)}"


def _join_first_values(record: Record, kind: str) -> Result:
    """Lay out the first string of each list, with a span for each."""
    text, spans = "", []
    for key, values in record.items():
        if values and (value := one_line(values[0])):
            text += "; " if text else ""
            spans.append(Span(key, len(text), len(text) + len(value)))
            text += value
    return Result(kind=kind, text=text, spans=tuple(spans), record=record, confidence=1.0)


def describe_origin(mention: Mention) -> str:
    """Say where a mention came from: "refs.txt #3" for a parsed block, or "library.bib [knuth84]" for an entry."""
    source = "" if mention.source in (None, "-") else f"{mention.source} "
    return f"{source}#{mention.id}" if mention.parsed else f"{source}[{mention.id}]"


def quote_mention(mention: Mention) -> str:
    """Quote a mention's text. For an imported entry, or a page that is too long, its record stands in."""
    is_page = len(mention.text) > _MAX_QUOTED_CHARACTERS and _has_only_lists(mention.record)
    return mention.text if mention.text and not is_page else summarise_record(mention.record)
