"""What the writers of a database's objects share."""

from collections.abc import Iterable, Iterator

from ecrf.datatypes import Link, Mention, Object, Record, Result, Shape, Span
from ecrf.formats.items import flattened, one_line, year_of

_QUOTED = 200  # characters
# (key, label, what comes before it), in the order of a plain reference.
_PRINTED = (
    *(("author", "author", ""), ("title", "title", ". "), ("editor", "editor", ". ")),
    *(("container-title", "container", ". "), ("collection-title", "series", ", "), ("volume", "volume", ", ")),
    *(("issue", "issue", ", no. "), ("page", "pages", ", pp. "), ("genre", "genre", ". ")),
    *(("publisher", "publisher", ". "), ("publisher-place", "location", ", "), ("issued", "date", ", ")),
    *(("DOI", "identifier", ". "), ("URL", "url", ". ")),
)


def keyed_records(objects: Iterable[Object]) -> Iterator[Record]:
    """Each record with the key that its library gave it, so that documents which cite it still work."""
    for each in objects:
        ids = [each.record.get("citation-key", ""), *(mention.id for mention in each.mentions if not mention.parsed)]
        own = next((id_ for id_ in map(str, ids) if id_ and not id_.isdecimal()), None)
        yield each.record | {"id": own} if own else each.record


def print_reference(record: Record, kind: str = "") -> Result:
    """A record as a plain reference, with its fields marked."""
    values = flattened(record)
    values["issued"] = year_of(record.get("issued")) or values.get("issued", "")
    text, spans = "", []
    for key, label, gap in _PRINTED:
        if value := values.get(key):
            text += (" " if gap == ". " and text.endswith((".", "?", "!")) else gap) if text else ""
            spans.append(Span(label, len(text), len(text) + len(value)))
            text += value
    return Result(kind=kind, text=text, spans=tuple(spans), record=record, confidence=1.0, shape=Shape.CSL_ITEM)


def summarise_object(each: Object) -> Result:
    """An object on one line, with its fields marked."""
    return _listed(each.record, each.kind) if each.columns else print_reference(each.record, each.kind)


def outline(record: Record) -> str:
    """A CSL item, or a record of lists of strings, on one line."""
    own = _without_context(record)
    return (_listed(own, "") if _is_listed(own) else print_reference(own)).text


def _without_context(record: Record) -> Record:
    return {key: value for key, value in record.items() if not key.startswith("_")}


def _is_listed(record: Record) -> bool:
    values = _without_context(record).values()
    return all(isinstance(value, list) and all(isinstance(item, str) for item in value) for value in values)


def linked(link: Link) -> str:
    return f"{link.kind} {link.id}  {outline(link.record)}"


def _listed(record: Record, kind: str) -> Result:
    """The first string of each list."""
    text, spans = "", []
    for key, values in record.items():
        if values and (value := one_line(values[0])):
            text += "; " if text else ""
            spans.append(Span(key, len(text), len(text) + len(value)))
            text += value
    return Result(kind=kind, text=text, spans=tuple(spans), record=record, confidence=1.0)


def origin(mention: Mention) -> str:
    source = "" if mention.source in (None, "-") else f"{mention.source} "
    return f"{source}#{mention.id}" if mention.parsed else f"{source}[{mention.id}]"


def wording(mention: Mention) -> str:
    """A page's text is too long to quote, so what was found there stands for it."""
    is_page = len(mention.text) > _QUOTED and _is_listed(mention.record)
    return mention.text if mention.text and not is_page else outline(mention.record)
