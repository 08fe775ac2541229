"""RIS, as EndNote, Zotero and Mendeley import it."""

from collections.abc import Iterable, Iterator

from ecrf.datatypes import Object, Record, Result
from ecrf.formats.items import (
    Name,
    assign_keys,
    date_parts,
    flatten_record,
    invert_name,
    one_line,
    record_or_text,
    separate_initials,
    year_of,
)
from ecrf.formats.writers.objects import add_imported_keys
from ecrf.formats.writers.options import Options
from ecrf.text.patterns import lazy

_TYPES = {
    **{"article-journal": "JOUR", "article-magazine": "MGZN", "article-newspaper": "NEWS", "book": "BOOK"},
    **{"chapter": "CHAP", "paper-conference": "CONF", "thesis": "THES", "report": "RPRT", "patent": "PAT"},
    **{"standard": "STAND", "webpage": "ELEC", "post-weblog": "BLOG", "dataset": "DATA", "software": "COMP"},
    **{"manuscript": "UNPB", "personal_communication": "PCOMM", "motion_picture": "MPCT", "map": "MAP"},
    **{"entry-encyclopedia": "ENCYC", "entry-dictionary": "DICT", "legal_case": "CASE", "legislation": "STAT"},
}
_ROLES = {"author": "AU", "editor": "A2", "translator": "A4"}
_TAGS = {
    **{"title": "TI", "container-title": "T2", "collection-title": "T3", "volume": "VL", "issue": "IS"},
    **{"number": "M1", "edition": "ET", "publisher": "PB", "publisher-place": "CY", "genre": "M3", "DOI": "DO"},
    **{"ISBN": "SN", "ISSN": "SN", "URL": "UR", "abstract": "AB", "language": "LA", "keyword": "KW", "note": "N1"},
    **{"title-short": "ST", "container-title-short": "J2", "call-number": "CN", "number-of-volumes": "NV"},
    **{"section": "SE", "source": "DP"},
}
_PAGE_RANGE = lazy(r"(\w+) ?[-–] ?(\w+)")


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    return render_records(map(record_or_text, results))


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    return render_records(add_imported_keys(objects))


def render_records(records: Iterable[Record]) -> Iterator[str]:
    for key, record in assign_keys(records):
        lines = "".join(f"{tag}  - {value}\r\n" for tag, value in _tag_values(record) if value)
        yield f"TY  - {_TYPES.get(record.get('type', ''), 'GEN')}\r\nID  - {key}\r\n{lines}ER  - \r\n\r\n"


def _tag_values(record: Record) -> Iterator[tuple[str, str]]:
    """Yield (tag, value) for each line. A key with no tag becomes a note, "key: value"."""
    values = flatten_record(record, mark_custom=True)
    tags = dict(_TAGS)
    if "ISBN" in values:
        del tags["ISSN"]  # readers keep only one SN
    if "container-title" not in values:
        del tags["container-title-short"]  # it would be taken for the full title
    for key, value in values.items():
        if key in _ROLES and key in record:
            yield from ((_ROLES[key], _format_name(name)) for name in record[key])
        elif key == "issued":
            yield "PY", year_of(record[key]) or value
            if len(date_parts(record[key])) > 1:
                yield "DA", _format_date(record[key])
            if date_parts(record[key], end=True):  # no tag holds a range
                yield "N1", f"{key}: {value}"
        elif key == "accessed" and date_parts(record.get(key)):
            yield "Y2", _format_date(record[key])
        elif key == "page":
            yield from zip(("SP", "EP"), _split_pages(value), strict=True)
        elif key == "affiliation" and isinstance(record.get(key), list):
            yield from (("AD", one_line(each)) for each in record[key])
        elif key in tags:
            yield tags[key], value
        elif key not in ("id", "type", "citation-number"):
            yield "N1", " ".join(f"{key}: {value}".split())


def _format_name(name: Name) -> str:
    """Invert a name. One that must stay whole ends in a comma, or it would be read as "given family"."""
    text = invert_name(separate_initials(name))
    return f"{text}," if " " in text and not name.get("given") else text


def _split_pages(pages: str) -> tuple[str, str]:
    """Return the first and the last page. Each stands alone in its tag, so "737-8" ends on page 738."""
    if not (match := _PAGE_RANGE.fullmatch(pages)):
        return pages, ""
    first, last = match.groups()
    if last.isdecimal() and first[-len(last) - 1 :].isdecimal() and len(last) < len(first):
        last = whole if (whole := first[: -len(last)] + last) > first else last
    return first, last


def _format_date(date: Record) -> str:
    return "/".join([*(f"{part:02}" for part in date_parts(date)), "", ""][:3]) + "/"
