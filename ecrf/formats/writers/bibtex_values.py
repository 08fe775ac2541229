"""Generates BibTeX's type and fields from the values of a record."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from ecrf.formats.items import (
    FILES_KEY,
    MORE_URLS,
    NAME_KEYS,
    OTHERS,
    SHARED_KEYS,
    Name,
    as_text,
    date_parts,
    list_files,
    name_parts,
    separate_initials,
    split_keywords,
    year_of,
)
from ecrf.formats.readers.bibtex_fields import PARENT_FIELDS, split_latex_keywords
from ecrf.formats.readers.bibtex_syntax import Value
from ecrf.formats.readers.markup import decode_text
from ecrf.formats.writers.latex import encode_rich_text, encode_title, escape, escape_signs
from ecrf.formats.writers.latex_characters import find_unsettable
from ecrf.formats.writers.originals import UNWRITTEN_KEYS, Part, Values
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
    **{"page": "pages", "custom.arxiv": "eprint", "chapter-number": "chapter", "title-short": "shorttitle"},
    **{"container-title-short": "shortjournal", "container-author": "bookauthor", "event-title": "eventtitle"},
    "number-of-volumes": "volumes",
}
COMMON_KEYS = {f"custom.{name}" for name in ("arxiv", *SHARED_KEYS)}
# biblatex sets these before it runs the preamble, and so before pdflatex has learnt any character.
LABEL_FIELDS = ("shorttitle", "shortjournal", "shortseries", "shorthand")

_MASTERS = lazy(r"(?i)master|magist|\bm\.? ?(?:sc?|a|eng|phil)\b|diplom|mestrado|maestría|硕士|修士")
_UNSAFE_IN_URL = lazy(r"[\\{}^ ]")
_UNSAFE_IN_PATH = lazy(r"(\{[^{}\\]*+\})|[{}\x00-\x1f]|\\$")  # but for the group: BibTeX can hold braces that pair up
_SPECIAL_IN_PATH = lazy(r"[\\:;]")
_NAME_SEPARATOR = lazy(r"(?i),|(?<!\S)and(?!\S)")
_AND = lazy(r"(?i)(?<!\S)and(?!\S)")
UNDERSCORE = lazy(r"\\?_")  # biblatex stops at that of a language such as "en_US"
_PAGE_RANGE = lazy(r"(?<=\w) ?[-–−] ?(?=\w)")
_NOT_IN_FIELD_NAME = lazy(r"^[^a-z]+|[^a-z0-9-]")


def choose_type(values: Values) -> str:
    entry_type = _TYPES.get(values.get("type", ""), "misc")
    is_masters = entry_type == "phdthesis" and _MASTERS.search(str(values.get("genre", "")))
    return "mastersthesis" if is_masters else entry_type


class FieldGenerator:
    """Generates the fields for the values of one record. A key with no counterpart keeps its name."""

    def __init__(self, values: Values, rich: Mapping[str, str]) -> None:
        self._values, self._rich = values, rich
        entry_type = choose_type(values)
        self.names = _RENAMED | {
            "container-title": _CONTAINERS.get(entry_type, "howpublished"),
            "event-place": "venue" if "container-title" in values and entry_type in _CONTAINERS else "event-place",
            "publisher": _PUBLISHERS.get(entry_type, "publisher"),
            "issue": "issue" if "number" in values and entry_type != "article" else "number",
            "number": "eid" if "issue" in values and entry_type == "article" else "number",
        }

    def generate(self, key: str, value: Any) -> Iterator[Part]:
        if key in UNWRITTEN_KEYS or not (text := as_text(value)):
            return
        if key == "issued":
            yield from (Part(key, name, latex) for name, latex in _date_fields(value, text))
            return
        name, latex = self._choose_name(key), self._encode(key, value, text)
        if name in LABEL_FIELDS and find_unsettable(latex):
            name = key
        yield Part(key, "language-" if name == "language" and "\\" in latex else name, latex)  # biblatex looks it up
        if key == "custom.arxiv":
            yield Part(key, "archiveprefix", "arXiv")

    def _choose_name(self, key: str) -> str:
        if key in self.names:
            return self.names[key]
        name = key.removeprefix("custom.")
        if name != key and name in self._values and key not in COMMON_KEYS:
            name = f"custom-{name}"
        name = _NOT_IN_FIELD_NAME.sub("", name.lower()) or "custom"
        return f"{name}-" if name in PARENT_FIELDS else name  # readers would follow it

    def _encode(self, key: str, value: Any, text: str) -> str:
        if key in NAME_KEYS and isinstance(value, list):
            return " and ".join(filter(None, map(_format_name, value)))
        if key in ("URL", "DOI", "custom.arxiv"):
            return _encode_url(text)
        if key == f"custom.{MORE_URLS}":
            return "; ".join(map(_encode_url, text.split("; ")))
        if key == FILES_KEY:
            return ";".join(map(_encode_path, list_files(value)))
        if key == "keyword":
            keywords = map(as_text, value) if isinstance(value, list) else split_keywords(text)
            return join_keywords(map(escape, keywords))
        if key in self._rich and value == self._values[key]:
            return encode_rich_text(self._rich[key], is_title=key == "title")
        if key in ("publisher", "publisher-place"):  # lists to biblatex, which would cut "Wiley and Sons" in two
            return _AND.sub(r"{\g<0>}", escape(text))
        if key == "language":
            return escape(UNDERSCORE.sub("-", text))
        if key == "page":
            return _PAGE_RANGE.sub("--", escape_signs(text))
        return encode_title(text) if key == "title" else escape(text)


def _encode_url(text: str) -> str:
    """Write an address. It is read verbatim, so a backslash would become part of it."""
    return _UNSAFE_IN_URL.sub(lambda match: quote(match[0]), text)


def _encode_path(path: str) -> str:
    """Write the link to a file. One with a sign to escape takes the full form, "description:path:type"."""
    path = _UNSAFE_IN_PATH.sub(lambda match: match[1] or quote(match[0]), path)
    if not _SPECIAL_IN_PATH.search(path):
        return path
    escaped = _SPECIAL_IN_PATH.sub(r"\\\g<0>", path)
    return f":{escaped}:{'PDF' if path.lower().endswith('.pdf') else ''}"


def _date_fields(date: Any, text: str) -> Iterator[tuple[str, Value]]:
    parts = date_parts(date)
    yield "year", year_of(date) or guard_year(escape(text))
    if len(parts) > 1:
        yield "month", ["", MONTH_ABBREVIATIONS[parts[1] - 1], ""]  # a macro, which each style spells its own way
    if len(parts) > 2 or (parts and date_parts(date, end=True)):
        yield "date", text
    if season := as_text(date.get("season")):
        yield "season", escape(season)


def guard_year(latex: str) -> str:
    """Put an empty group before a year such as "à paraître", on which biblatex would loop for ever."""
    return latex if latex[:1].isascii() else f"{{}}{latex}"


def _format_name(name: Name) -> str:
    if name == OTHERS:
        return "others"
    family, given, suffix = name_parts(separate_initials(name))
    if not given and not suffix:
        return f"{{{escape(family)}}}" if family else ""  # braced, or its last word would become a family name
    parts = [family, suffix, given] if suffix else [family, given]
    if (text := ", ".join(parts)).count(",") > 2 or ",," in text:  # biber drops the entry, even if they are braced
        parts = [" ".join(part.replace(",", " ").split()) for part in parts]
    return ", ".join(
        f"{{{escape(part)}}}" if not part or _NAME_SEPARATOR.search(part) else escape(part) for part in parts
    )


def join_keywords(keywords: Iterable[str]) -> str:
    distinct: dict[str, str] = {}
    for latex in keywords:
        is_split = len(split_latex_keywords(latex)) > 1
        distinct.setdefault(decode_text(latex).casefold(), f"{{{latex}}}" if is_split else latex)
    return ", ".join(distinct.values())
