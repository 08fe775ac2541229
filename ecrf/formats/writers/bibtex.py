"""BibTeX, in UTF-8. Fields that classic BibTeX lacks have biblatex's names."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from ecrf.datatypes import Object, Record, Result
from ecrf.formats.items import (
    NAME_KEYS,
    Name,
    assign_keys,
    date_parts,
    flatten_record,
    name_parts,
    record_or_text,
    separate_initials,
    year_of,
)
from ecrf.formats.writers.objects import add_imported_keys
from ecrf.formats.writers.options import Options
from ecrf.text.dates import MONTH_ABBREVIATIONS
from ecrf.text.patterns import lazy

_TYPES = {
    **dict.fromkeys(("article-journal", "article-magazine", "article-newspaper", "review"), "article"),
    **dict.fromkeys(("chapter", "entry-encyclopedia", "entry-dictionary"), "incollection"),
    **{"paper-conference": "inproceedings", "book": "book", "report": "techreport", "manuscript": "unpublished"},
    "thesis": "phdthesis",
}
_CONTAINERS = {"article": "journal", "inproceedings": "booktitle", "incollection": "booktitle", "book": "booktitle"}
_PUBLISHERS = {"phdthesis": "school", "mastersthesis": "school", "techreport": "institution"}
_RENAMED = {
    **{"collection-title": "series", "publisher-place": "address", "genre": "type", "number-of-pages": "pagetotal"},
    **{"accessed": "urldate", "original-date": "origdate", "status": "pubstate", "keyword": "keywords"},
    **{"page": "pages", "arxiv": "eprint", "chapter-number": "chapter", "title-short": "shorttitle"},
    **{"container-title-short": "shortjournal", "container-author": "bookauthor", "event-title": "eventtitle"},
    "number-of-volumes": "volumes",
}
_MASTERS = lazy(r"(?i)master|magist|\bm\.? ?(?:sc?|a|eng|phil)\b|diplom|mestrado|maestría|硕士|修士")

# BibTeX counts braces even after a backslash, so "\{" would let a lone one swallow the rest of the file.
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    | {"\\": r"{\textbackslash}", "{": r"{\textbraceleft}", "}": r"{\textbraceright}"}
    | {"~": r"{\textasciitilde}", "^": r"{\textasciicircum}", "<": r"{\textless}", ">": r"{\textgreater}"}
)
_LIGATURE = lazy(r"-(?=-)|'(?=')|[`!?](?=`)")  # TeX would print the pair as one dash or mark
_UNSAFE_VERBATIM = lazy(r"[\\{}^ ]")
_WORD_OR_OTHER = lazy(r"(\w+)")
_NAME_SEPARATOR = lazy(r"(?i),|(?<!\S)and(?!\S)")
_AND = lazy(r"(?i)(?<!\S)and(?!\S)")
_PAGE_RANGE = lazy(r"(?<=\w) ?[-–] ?(?=\w)")
_NOT_IN_FIELD_NAME = lazy(r"^[^a-z]+|[^a-z0-9-]")


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    return render_records(map(record_or_text, results))


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    return render_records(add_imported_keys(objects))


def render_records(records: Iterable[Record]) -> Iterator[str]:
    for key, record in assign_keys(records):
        entry_type = _TYPES.get(record.get("type", ""), "misc")
        if entry_type == "phdthesis" and _MASTERS.search(str(record.get("genre", ""))):
            entry_type = "mastersthesis"
        lines = "".join(f"  {name} = {value},\n" for name, value in _build_fields(record, entry_type).items())
        yield f"@{entry_type}{{{key},\n{lines}}}\n\n"


def _build_fields(record: Record, entry_type: str) -> dict[str, str]:
    """Return each field's name and delimited value. A key with no counterpart keeps its name, which styles ignore."""
    values = flatten_record(record)
    names = _RENAMED | {
        "container-title": _CONTAINERS.get(entry_type, "howpublished"),
        "event-place": "venue" if "container-title" in values and entry_type in _CONTAINERS else "event-place",
        "publisher": _PUBLISHERS.get(entry_type, "publisher"),
        "issue": "issue" if "number" in values and entry_type != "article" else "number",
        "number": "eid" if "issue" in values and entry_type == "article" else "number",
    }
    fields: dict[str, str] = {}
    for key, value in values.items():
        if key == "issued":
            fields |= _date_fields(record, value)
        elif key not in ("id", "type", "citation-number"):
            name = names.get(key) or _NOT_IN_FIELD_NAME.sub("", key.lower()) or "custom"
            while name in fields or name == "crossref":  # readers reject a repeated field, and would follow a crossref
                name += "-"
            fields[name] = f"{{{_format_value(key, value, record)}}}"
    if "arxiv" in values:
        fields["archiveprefix"] = "{arXiv}"
    return fields


def _format_value(key: str, text: str, record: Record) -> str:
    if key in NAME_KEYS and key in record:
        return " and ".join(filter(None, map(_format_name, record[key])))
    if key in ("URL", "DOI", "arxiv"):  # read verbatim, so a backslash would become part of the address
        return _UNSAFE_VERBATIM.sub(lambda match: quote(match[0]), text)
    if key == "title":
        return _protect_capitals(text)
    if key in ("publisher", "publisher-place"):  # lists to biblatex, which would cut "Wiley and Sons" in two
        return _AND.sub(r"{\g<0>}", _escape(text))
    return _PAGE_RANGE.sub("--", text.translate(_ESCAPES)) if key == "page" else _escape(text)


def _date_fields(record: Record, text: str) -> dict[str, str]:
    parts = date_parts(record["issued"])
    fields = {"year": f"{{{year_of(record['issued']) or _escape(text)}}}"}
    if len(parts) > 1:
        fields["month"] = MONTH_ABBREVIATIONS[parts[1] - 1]  # a macro, which each style spells its own way
    if len(parts) > 2 or (parts and date_parts(record["issued"], end=True)):
        fields["date"] = f"{{{text}}}"
    return fields


def _format_name(name: Name) -> str:
    family, given, suffix = name_parts(separate_initials(name))
    if not given and not suffix:
        return f"{{{_escape(family)}}}" if family else ""  # braced, or its last word would become a family name
    parts = (family, suffix, given) if suffix else (family, given)
    return ", ".join(
        f"{{{_escape(part)}}}" if not part or _NAME_SEPARATOR.search(part) else _escape(part) for part in parts
    )


def _protect_capitals(text: str) -> str:
    """Brace words such as "DNA" and "iPhone", since styles put titles in lower case."""
    pieces = _WORD_OR_OTHER.split(text)
    protect = not text.isupper()
    return "".join(
        f"{{{_escape(piece)}}}" if protect and piece[1:] != piece[1:].lower() else _escape(piece) for piece in pieces
    )


def _escape(text: str) -> str:
    return _LIGATURE.sub(r"\g<0>{}", text.translate(_ESCAPES))
