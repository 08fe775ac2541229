"""The fields of a BibTeX entry: generated from a record, or those of an imported entry, revised."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from ecrf.datatypes import Object, Original
from ecrf.formats.items import (
    ACCESSIONS,
    ADDRESSES,
    DATABASES,
    FILES,
    MORE_URLS,
    NAME_KEYS,
    OTHERS,
    Name,
    as_text,
    date_parts,
    name_parts,
    separate_initials,
    split_keywords,
    year_of,
)
from ecrf.formats.readers.bibtex_fields import (
    PARENT_FIELDS,
    Fields,
    join_value,
    keys_of_fields,
    parse_fields,
    split_latex_keywords,
    strip_comments,
)
from ecrf.formats.readers.bibtex_syntax import Value, format_field_name
from ecrf.formats.readers.latex import decode_text
from ecrf.formats.writers.latex import (
    encode_rich_text,
    encode_title,
    escape,
    escape_signs,
    escape_stray_signs,
    spell_symbols,
)
from ecrf.formats.writers.latex_characters import find_unsettable
from ecrf.formats.writers.originals import Dialect, Part, Revision, Values, format_of_mention, is_united, revise
from ecrf.formats.writers.rich_values import find_rich_values
from ecrf.text.dates import MONTH_ABBREVIATIONS
from ecrf.text.patterns import lazy, word_set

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
_NAMED_BY_TYPE = ("container-title", "publisher", "issue", "number")
_UNWRITTEN_KEYS = ("id", "type", "citation-number", "citation-key")
_COMMON_KEYS = {f"custom.{name}" for name in (FILES, ADDRESSES, ACCESSIONS, DATABASES, MORE_URLS, "arxiv")}
_FILES = f"custom.{FILES}"
_LINKS = {f"custom.{name}" for name in PARENT_FIELDS}

# Styles print these fields. The others that biber knows are only stored, and so can hold more signs.
_PRINTED_FIELDS = word_set(
    "addendum address afterword annotator author bookauthor booksubtitle booktitle booktitleaddon chapter commentator "
    "edition editor editora editorb editorc eid eventtitle foreword holder howpublished institution introduction isbn "
    "issn issue issuesubtitle issuetitle journal journalsubtitle journaltitle language location mainsubtitle maintitle "
    "month note number organization origlocation origpublisher origtitle pages pagetotal part publisher pubstate "
    "school series shortauthor shortjournal shorttitle subtitle title titleaddon translator type venue version volume "
    "volumes year"
)
# biblatex sets these before it runs the preamble, and so before pdflatex has learnt any character.
_LABEL_FIELDS = ("shorttitle", "shortjournal", "shortseries", "shorthand")
_STORED_FIELDS = word_set("abstract annotation annote indexsorttitle indextitle keywords library sorttitle")

_MASTERS = lazy(r"(?i)master|magist|\bm\.? ?(?:sc?|a|eng|phil)\b|diplom|mestrado|maestría|硕士|修士")
_UNSAFE_IN_URL = lazy(r"[\\{}^ ]")
_UNSAFE_IN_PATH = lazy(r"[{}]|\\$")
_NAME_SEPARATOR = lazy(r"(?i),|(?<!\S)and(?!\S)")
_AND = lazy(r"(?i)(?<!\S)and(?!\S)")
_UNDERSCORE = lazy(r"\\?_")  # biblatex stops at that of a language such as "en_US"
_PAGE_RANGE = lazy(r"(?<=\w) ?[-–−] ?(?=\w)")
_NOT_IN_FIELD_NAME = lazy(r"^[^a-z]+|[^a-z0-9-]")


def choose_type(values: Values) -> str:
    entry_type = _TYPES.get(values.get("type", ""), "misc")
    is_masters = entry_type == "phdthesis" and _MASTERS.search(str(values.get("genre", "")))
    return "mastersthesis" if is_masters else entry_type


def generate_fields(values: Values) -> Fields:
    """Return the fields for a record that has no entry behind it."""
    generator = _Generator(values, {})
    return _name_once([part for key, value in values.items() for part in generator.generate(key, value)])


def revise_fields(stored: Object, values: Values) -> tuple[Revision, Fields]:
    """Return an object's revision and its fields, which include those that it inherits."""
    foreign = _find_foreign_keys(stored)
    values = {key: value for key, value in values.items() if key not in foreign}
    generator = _Generator(values, find_rich_values(stored))
    revision = revise(stored, values, _DIALECT, generator.generate)
    parts = revision.parts
    if revision.base and revision.base.original:
        if revision.changed:
            parts = _rename_parts(revision, revision.base.original, generator)
        parts = [part._replace(value=_mend_value(part.name, part.value)) for part in parts]
    return revision, _name_once(parts)


def find_unsettable_characters(fields: Fields) -> set[str]:
    """Return the characters that pdflatex cannot set in the fields that styles print."""
    return find_unsettable(" ".join(join_value(value) for name, value in fields if name in _PRINTED_FIELDS))


def _list_parts(original: Original) -> list[Part]:
    """List an entry's fields, own and inherited. Its links to other entries belong to no key."""
    return [
        Part("" if name in (*PARENT_FIELDS, "ids") else key, name, value)
        for key, (name, value) in zip(keys_of_fields(original), original.fields, strict=True)
        if not name.startswith("@")
    ]


def _decode_part(part: Part) -> str:
    return as_text(parse_fields(Original("bibtex", "", "", ((part.name, part.value),)))[0].value)


_DIALECT = Dialect("bibtex", _list_parts, _decode_part)


def _find_foreign_keys(stored: Object) -> set[str]:
    """Find the keys of `custom` that only other formats gave. They may be so many that biber gives up."""
    foreign: set[str] = set()
    own = _COMMON_KEYS | stored.edits.keys()
    for mention in stored.mentions:
        keys = {f"custom.{name}" for name in mention.record.get("custom", ())}
        if mention.parsed or format_of_mention(mention) == "bibtex":
            # An entry's links and type are no fields to generate, but they are all that format 1 kept of them.
            own |= keys - {*_LINKS, "custom.entrytype"} if mention.original else keys
        foreign |= keys
    return foreign - own


class _Generator:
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
        if key in _UNWRITTEN_KEYS or not (text := as_text(value)):
            return
        if key == "issued":
            yield from (Part(key, name, latex) for name, latex in _date_fields(value, text))
            return
        name, latex = self._choose_name(key), self._encode(key, value, text)
        if name in _LABEL_FIELDS and find_unsettable(latex):
            name = key
        yield Part(key, "language-" if name == "language" and "\\" in latex else name, latex)  # biblatex looks it up
        if key == "custom.arxiv":
            yield Part(key, "archiveprefix", "arXiv")

    def _choose_name(self, key: str) -> str:
        if key in self.names:
            return self.names[key]
        name = key.removeprefix("custom.")
        if name != key and name in self._values and key not in _COMMON_KEYS:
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
        if key == _FILES:
            return ";".join(_UNSAFE_IN_PATH.sub(lambda match: quote(match[0]), path) for path in text.split("; "))
        if key == "keyword":
            keywords = map(as_text, value) if isinstance(value, list) else split_keywords(text)
            return _join_keywords(map(escape, keywords))
        if key in self._rich and value == self._values[key]:
            return encode_rich_text(self._rich[key], is_title=key == "title")
        if key in ("publisher", "publisher-place"):  # lists to biblatex, which would cut "Wiley and Sons" in two
            return _AND.sub(r"{\g<0>}", escape(text))
        if key == "language":
            return escape(_UNDERSCORE.sub("-", text))
        if key == "page":
            return _PAGE_RANGE.sub("--", escape_signs(text))
        return encode_title(text) if key == "title" else escape(text)


def _encode_url(text: str) -> str:
    """Write an address. It is read verbatim, so a backslash would become part of it."""
    return _UNSAFE_IN_URL.sub(lambda match: quote(match[0]), text)


def _date_fields(date: Any, text: str) -> Iterator[tuple[str, Value]]:
    parts = date_parts(date)
    yield "year", year_of(date) or _guard_year(escape(text))
    if len(parts) > 1:
        yield "month", ["", MONTH_ABBREVIATIONS[parts[1] - 1], ""]  # a macro, which each style spells its own way
    if len(parts) > 2 or (parts and date_parts(date, end=True)):
        yield "date", text
    if season := as_text(date.get("season")):
        yield "season", escape(season)


def _guard_year(latex: str) -> str:
    """Put an empty group before a year such as "à paraître", on which biblatex would loop for ever."""
    return latex if latex[:1].isascii() else f"{{}}{latex}"


def _format_name(name: Name) -> str:
    if name == OTHERS:
        return "others"
    family, given, suffix = name_parts(separate_initials(name))
    if not given and not suffix:
        return f"{{{escape(family)}}}" if family else ""  # braced, or its last word would become a family name
    parts = (family, suffix, given) if suffix else (family, given)
    return ", ".join(
        f"{{{escape(part)}}}" if not part or _NAME_SEPARATOR.search(part) else escape(part) for part in parts
    )


def _join_keywords(keywords: Iterable[str]) -> str:
    distinct: dict[str, str] = {}
    for latex in keywords:
        is_split = len(split_latex_keywords(latex)) > 1
        distinct.setdefault(decode_text(latex).casefold(), f"{{{latex}}}" if is_split else latex)
    return ", ".join(distinct.values())


def _rename_parts(revision: Revision, base: Original, generator: _Generator) -> list[Part]:
    """Give new values the names that the base entry uses for their keys, or that its new type does."""
    old_names: dict[str, list[str]] = {}
    for part in _list_parts(base):
        old_names.setdefault(part.key, []).append(part.name)
    counts = Counter(part.key for part in revision.parts)
    parts = []
    for key, name, value in revision.parts:
        if key in _NAMED_BY_TYPE and counts[key] == 1 and (revision.is_retyped or key not in old_names):
            name = generator.names[key]
        elif key in revision.changed and key in old_names and key not in ("issued", "custom.arxiv"):
            is_single = counts[key] == len(old_names[key]) == 1
            name = old_names[key][0] if is_single or is_united(key) else name
        parts.append(Part(key, name, value))
    return parts


def _mend_value(name: str, value: Value) -> Value:
    """Escape the signs that would stop TeX in this field, and remove comments, which BibTeX takes for text."""
    if not isinstance(value, str):
        return [piece if index % 2 else join_value(_mend_value(name, piece)) for index, piece in enumerate(value)]
    if name in _LABEL_FIELDS and "$" not in value:
        value = spell_symbols(value)
    elif name == "year":
        value = _guard_year(value)
    elif name == "language":
        value = _UNDERSCORE.sub("-", value)
    if name in _PRINTED_FIELDS:
        return escape_stray_signs(strip_comments(name, value), "%#&_^$")
    return escape_stray_signs(strip_comments(name, value), "%#") if name in _STORED_FIELDS else value


def _name_once(parts: list[Part]) -> Fields:
    """Return fields whose names differ. A list's items are joined; any other repeat is named as in "title-"."""
    owners: dict[str, Part] = {}
    for part in sorted(parts, key=lambda part: (not part.value, part.key.startswith("custom."))):
        owners.setdefault(format_field_name(part.name), part)
    groups: dict[str, list[Part]] = {}
    for part in parts:
        owner = owners[name := format_field_name(part.name)]
        is_item = part.key.removeprefix("custom.") == owner.key or part.key == owner.key
        is_item = is_item and (is_united(owner.key) or owner.key == "affiliation")
        if part is owner or (part.value and part.value != owner.value):
            groups.setdefault(name if part is owner or is_item else f"{name}-", []).append(part)
    return [(name, group[0].value if len(group) == 1 else _join_parts(group)) for name, group in groups.items()]


def _join_parts(parts: list[Part]) -> str:
    texts = dict.fromkeys(join_value(part.value) for part in parts)
    if parts[0].key == "keyword":
        return _join_keywords(keyword for text in texts for keyword in split_latex_keywords(text))
    return (";" if parts[0].key == _FILES else "; ").join(texts)
