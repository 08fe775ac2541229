"""RIS, as EndNote, Zotero and Mendeley import it."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from ecrf.datatypes import Record, Result
from ecrf.formats.items import (
    ACCESSIONS,
    ADDRESSES,
    DATABASES,
    FILES_KEY,
    MORE_URLS,
    NAME_KEYS,
    OTHER_KEYS,
    OTHERS,
    SOURCE_FILES,
    Name,
    as_text,
    date_parts,
    list_files,
    one_line,
    separate_initials,
    show_name,
    split_items,
    split_pages,
    year_of,
)
from ecrf.formats.readers.markup import strip_markup
from ecrf.formats.readers.ris import keys_of_fields
from ecrf.formats.readers.values import clean_text, strip_html, unescape_html
from ecrf.formats.writers.attachments import link_to_file
from ecrf.formats.writers.keys import assign_keys, open_export
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.originals import (
    UNWRITTEN_KEYS,
    Dialect,
    Part,
    Values,
    list_object_values,
    list_values,
    may_be_joined,
    revise,
)
from ecrf.object_types import Object, Original

_TYPES = {
    **{"article-journal": "JOUR", "article-magazine": "MGZN", "article-newspaper": "NEWS", "book": "BOOK"},
    **{"chapter": "CHAP", "paper-conference": "CONF", "thesis": "THES", "report": "RPRT", "patent": "PAT"},
    **{"standard": "STAND", "webpage": "ELEC", "post-weblog": "BLOG", "dataset": "DATA", "software": "COMP"},
    **{"manuscript": "MANSCPT", "personal_communication": "PCOMM", "motion_picture": "MPCT", "map": "MAP"},
    **{"entry-encyclopedia": "ENCYC", "entry-dictionary": "DICT", "legal_case": "CASE", "legislation": "STAT"},
    "bill": "BILL",
}
_ROLES = {"author": "AU", "editor": "A2", "translator": "A4"}
_TAGS = {
    **{"title": "TI", "container-title": "T2", "collection-title": "T3", "volume": "VL", "issue": "IS"},
    **{"number": "M1", "edition": "ET", "publisher": "PB", "publisher-place": "CY", "genre": "M3", "DOI": "DO"},
    **{"ISBN": "SN", "ISSN": "SN", "URL": "UR", "abstract": "AB", "language": "LA", "note": "N1"},
    **{"title-short": "ST", "container-title-short": "J2", "call-number": "CN", "number-of-volumes": "NV"},
    **{"section": "SE", "source": "DP", f"custom.{ADDRESSES}": "AD"},
}
# Each item of these lists has a line of its own.
_LIST_TAGS = {
    **{FILES_KEY: "L1", f"custom.{ACCESSIONS}": "AN", f"custom.{DATABASES}": "DB", f"custom.{MORE_URLS}": "UR"},
    **{"keyword": "KW", "affiliation": "AD"},
}
_NUMBERED_TYPES = ("report", "patent", "standard")
_OTHER_KEYS = f"custom.{OTHER_KEYS}"
_SOURCES_LABEL = f"custom.{SOURCE_FILES}: "

_Lines = list[tuple[str, str]]


class _Draft(NamedTuple):
    """A record that waits for its key."""

    type: str
    lines: _Lines
    key: str | None  # that the imported entry had; None if there is no such entry


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    return render_records(link_to_file(result, options) for result in results)


def render_records(records: Iterable[Record]) -> Iterator[str]:
    for key, record in assign_keys(records):
        values = list_values(record)
        tags = _choose_tags(values)
        lines = [line for name, value in values.items() for line in _generate_lines(tags, name, value)]
        yield _format_record(_choose_type(values), [("ID", key), *lines])


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    with open_export(objects, "ris", options, _draft_record) as export:
        for keys, (ris_type, lines, old_key), sources in export:
            if old_key is None or (keys.key != old_key and not keys.is_generated):
                lines = [("ID", keys.key), *(line for line in lines if line[0] != "ID")]
            if sources:
                lines = [line for line in lines if not line[1].startswith(_SOURCES_LABEL)]
                lines.append(("N1", _SOURCES_LABEL + sources))
            yield _format_record(ris_type, [*lines, *_generate_lines({}, _OTHER_KEYS, "; ".join(keys.others))])


def _format_record(ris_type: str, lines: _Lines) -> str:
    body = "".join(f"{tag}  - {text}\r\n" for tag, value in lines if (text := one_line(value)))
    return f"TY  - {one_line(ris_type)}\r\n{body}ER  - \r\n\r\n"


def _choose_type(values: Values) -> str:
    return _TYPES.get(values.get("type", ""), "GEN")


def _draft_record(stored: Object) -> _Draft:
    values = list_object_values(stored)
    tags = _choose_tags(values)

    def generate(key: str, value: Any) -> Iterator[Part]:
        return (Part(key, tag, text) for tag, text in _generate_lines(tags, key, value))

    revision = revise(stored, values, _DIALECT, generate)
    parts = [part for part in revision.parts if part.key != _OTHER_KEYS]
    original = revision.base and revision.base.original
    ris_type = original.type if original and original.type and not revision.is_retyped else _choose_type(values)
    if revision.changed:
        parts = _put_first_url_first(parts)
    if original and revision.changed:
        parts = _mend_tags(ris_type, parts, partial(_regenerate, values, tags))
        parts = _mend_tags(ris_type, parts, partial(_regenerate, values, {}))
    return _Draft(ris_type, [(tag, text) for _, tag, text in parts], original.key if original else None)


def _list_parts(original: Original) -> list[Part]:
    return [Part(key, *field) for key, field in zip(keys_of_fields(original), original.fields, strict=True)]


def _decode_part(part: Part) -> str:
    text = strip_html(strip_markup(clean_text(unescape_html(part.value))))
    return text.removeprefix(f"{part.key}: ")


_DIALECT = Dialect("ris", _list_parts, _decode_part)


def _put_first_url_first(parts: list[Part]) -> list[Part]:
    """Move the record's URL before the others, since readers take the first."""
    urls = iter(sorted((part for part in parts if part.name == "UR"), key=lambda part: part.key != "URL"))
    return [next(urls) if part.name == "UR" else part for part in parts]


def _mend_tags(ris_type: str, parts: list[Part], rewrite: Callable[[str], Iterable[Part]]) -> list[Part]:
    """Rewrite the values that would be misread. A tag's meaning depends on the type, and on the other tags."""
    read_keys = keys_of_fields(Original("ris", ris_type, "", tuple((tag, text) for _, tag, text in parts)))
    misread = {part.key for part, key in zip(parts, read_keys, strict=True) if key != part.key}
    pending = {key for key in misread if key and not may_be_joined(key)}
    rewritten = set(pending)
    mended: list[Part] = []
    for part in parts:
        if part.key not in rewritten:
            mended.append(part)
        elif part.key in pending:
            pending.remove(part.key)
            mended += rewrite(part.key)
    return mended


def _regenerate(values: Values, tags: dict[str, str], key: str) -> Iterator[Part]:
    return (Part(key, tag, text) for tag, text in _generate_lines(tags, key, values.get(key)))


def _choose_tags(values: Values) -> dict[str, str]:
    """Map each key to its tag in a record with these values."""
    tags, item_type = _ROLES | _TAGS | _LIST_TAGS, values.get("type")
    if "container-title" not in values:
        del tags["container-title-short"]  # it would be taken for the full title
    elif item_type == "paper-conference":
        tags |= {"container-title": "C3", "event-title": "T2"}
    if item_type == "book" and "editor" in values:
        tags |= {"editor": "A3", "collection-editor": "A2"}
    if item_type == "legal_case":
        tags["authority"] = tags.pop("publisher")
    elif item_type == "software":
        tags["version"] = tags.pop("edition")
    if item_type in _NUMBERED_TYPES:
        tags["number"] = "SN"
    if item_type not in ("book", "thesis"):  # whose lone SP is the number of pages
        tags["page"] = "SP"
    is_numeral = as_text(values.get("volume")).isdecimal()
    if item_type == ("webpage" if is_numeral else "thesis"):  # whose VL would be the year of access, or the degree
        del tags["volume"]
    if "URL" not in values:
        del tags[f"custom.{MORE_URLS}"]
    # Readers keep only one SN.
    for key in [key for key in ("number", "ISBN", "ISSN") if key in values and tags[key] == "SN"][1:]:
        del tags[key]
    return tags


def _generate_lines(tags: dict[str, str], key: str, value: Any) -> Iterator[tuple[str, str]]:
    """Yield (tag, text) for each line of a value. A key with no tag becomes a note, "key: value"."""
    if key in UNWRITTEN_KEYS or not (text := as_text(value)):
        return
    if key == "issued":
        yield from _generate_date_lines(value, text)
    elif key == "accessed" and date_parts(value):
        yield "Y2", _format_date(value)
    elif key == "page" and (key in tags or not text.isdecimal()):
        yield from (line for line in zip(("SP", "EP"), split_pages(text), strict=True) if line[1])
    elif key not in tags:
        yield "N1", f"{'arxiv' if key == 'custom.arxiv' else key}: {text}"
    elif key in NAME_KEYS:
        yield from ((tags[key], _format_name(name)) for name in value)
    elif key == FILES_KEY and isinstance(value, str):
        yield from ((tags[key], _encode_path(path)) for path in list_files(value))
    elif key in _LIST_TAGS and isinstance(value, list):
        yield from ((tags[key], as_text(item)) for item in value)
    elif key in _LIST_TAGS:
        yield from ((tags[key], item) for item in split_items(key, text))
    else:
        yield tags[key], text


def _encode_path(path: str) -> str:
    """Write a path as it is, or as a URL if a line would not keep it so, as with two spaces in a row."""
    if one_line(path) == path:
        return path
    return Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(path))


def _generate_date_lines(date: Record, text: str) -> Iterator[tuple[str, str]]:
    yield "PY", year_of(date) or text
    if len(date_parts(date)) > 1:
        yield "DA", _format_date(date)
    if date_parts(date, end=True):  # no tag holds a range
        yield "N1", f"issued: {text}"
    if season := date.get("season"):
        yield "N1", f"season: {season}"


def _format_name(name: Name) -> str:
    """Invert a name. One that must stay whole ends in a comma, or it would be read as "given family"."""
    text = show_name(separate_initials(name))
    return f"{text}," if " " in text and not name.get("given") and name != OTHERS else text


def _format_date(date: Record) -> str:
    return "/".join([*(f"{part:02}" for part in date_parts(date)), "", ""][:3]) + "/"
