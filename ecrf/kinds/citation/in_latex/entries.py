"""Reads the entries that state a work field by field: those of biblatex's .bbl files, and amsrefs' \\bib.

Each is rewritten as the BibTeX entry that it came from, so that it gives the record that importing that would.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ecrf.datatypes import Record
from ecrf.formats.items import mark_cut_lists, name_parts, year_of
from ecrf.formats.readers.bibtex_fields import build_entry_record
from ecrf.formats.readers.bibtex_names import COMMA, split_outside_braces
from ecrf.kinds.citation.in_latex.expansion import Expander
from ecrf.kinds.citation.in_latex.tokens import Tokens, name_of, tokenise
from ecrf.object_types import Original
from ecrf.text.patterns import lazy, word_set

Fields = dict[str, str]  # LaTeX, by BibTeX's or biblatex's name

_ENTRY = lazy(r"(?m)^[ \t]*+\\entry\{([^{}]++)\}\{(\w++)\}")
_VERBATIM = lazy(r"\\verb\{(\w++)\}\s*+((?:\\verb [^\n]*+\s*+)*+)")
_VERBATIM_LINE = lazy(r"\\verb ([^\n]*+)")
# The fields that biber works out for sorting and labelling.
_DERIVED = lazy(r"(?:sort|label|extra|related|clone|entryset|presort|urlraw|crossref|xref)|.*(?:hash|era|source)$")
_DATE_PART = lazy(r"(url|orig|event|)(end)?(year|month|day|hour|minute|second|timezone|yeardivision|season)")
_NAME_PARTS = ("family", "given", "prefix", "suffix")
_REPEATED_FIELDS = word_set("author editor translator")
_PARENT_FIELDS = {"book": {"title": "booktitle"}, "conference": {"title": "eventtitle", "date": "eventdate"}}
_DESCRIBED_KEYS = ("title", "container-title", "volume", "page", "publisher")


class Entry(NamedTuple):
    """One work's fields."""

    key: str
    type: str
    fields: Fields


def read_biblatex(latex: str) -> Iterator[tuple[Entry | None, int]]:
    """Yield each entry of a .bbl file with its line, or None for one that is cut off.

    A key counts once, though each sorted list and each section repeats it. Sets and copies of entries are no works.
    """
    pieces = _ENTRY.split(latex)
    line, seen = 1 + pieces[0].count("\n"), set()
    for key, entry_type, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        body, end, _ = rest.partition("\\endentry")
        if not end:
            yield None, line
        elif key not in seen and entry_type != "set" and "\\field{clonesourcekey}" not in body:
            seen.add(key)
            yield Entry(key, entry_type, _read_biblatex_fields(body)), line
        line += rest.count("\n")


def _read_biblatex_fields(body: str) -> Fields:
    fields = {name: "".join(_VERBATIM_LINE.findall(lines)).strip() for name, lines in _VERBATIM.findall(body)}
    tokens = Tokens(tokenise(_VERBATIM.sub("", body)), budget=0)
    cut_lists = []
    while token := tokens.take():
        if (command := name_of(token)) not in ("field", "list", "name", "keyw", "true"):
            continue
        name = _take_text(tokens)
        if command == "field":
            fields[name] = _take_text(tokens)
        elif command == "keyw":
            fields["keywords"] = name
        elif command == "true":
            cut_lists.append(name.removeprefix("more"))
        else:
            tokens.take_argument()  # the count
            items = _split_groups(tokens.take_argument())
            if command == "name":
                items = items or _split_groups(tokens.take_argument())  # What came first was the options.
                fields[name] = " and ".join(map(_format_name, items))
            else:
                fields[name] = " and ".join(map("".join, items))
    fields |= {name: f"{fields[name]} and others" for name in _REPEATED_FIELDS.intersection(cut_lists, fields)}
    return _join_dates({name: value for name, value in fields.items() if not _DERIVED.match(name)})


def _take_text(tokens: Tokens) -> str:
    return "".join(tokens.take_argument())


def _split_groups(argument: list[str]) -> list[list[str]]:
    """Return the content of each outermost pair of braces."""
    tokens = Tokens(argument, budget=0)
    return [tokens.take_until("}") for token in iter(tokens.take, "") if token == "{"]


def _format_name(name: list[str]) -> str:
    """Write a name in biblatex's extended format. Old files give each part by its place, followed by its initials."""
    groups = ["".join(group) for group in _split_groups(name)[1:]]
    parts = dict(_split_pairs(groups[0])) if len(groups) == 1 else dict(zip(_NAME_PARTS, groups[::2], strict=False))
    given = [f"{part}={{{parts[part]}}}" for part in _NAME_PARTS if parts.get(part)]
    return ", ".join(given) if given[1:] else "".join(given).partition("=")[2]


def _split_pairs(latex: str) -> Iterator[tuple[str, str]]:
    """Yield the names and values of "name={value}, ..."."""
    for pair in split_outside_braces(latex, COMMA):
        name, _, value = map(str.strip, pair.partition("="))
        yield name.lower(), value[1:-1] if value.startswith("{") and value.endswith("}") else value


def _join_dates(fields: Fields) -> Fields:
    """Put together again the dates that biber has taken apart."""
    joined = {name: value for name, value in fields.items() if not _DATE_PART.fullmatch(name)}
    for prefix in ("", "url", "orig", "event"):
        dates = []
        for end in ("", "end"):
            parts = [fields.get(f"{prefix}{end}{part}", "") for part in ("year", "month", "day")]
            dates += ["-".join(part.zfill(2) for part in parts if part)] * bool(parts[0])
        if dates:
            joined[f"{prefix}date"] = "/".join(dates)
    return joined


def read_amsrefs(latex: str) -> Entry:
    """Read the arguments of \\bib."""
    tokens = Tokens(tokenise(latex), budget=0)
    key, entry_type, fields = _take_text(tokens), _take_text(tokens), Fields()
    names: dict[str, list[str]] = {}
    for name, value in _split_pairs(_take_text(tokens)):
        is_parent = name in _PARENT_FIELDS and re.match(r"\s*+\w++\s*+=", value)
        for inner, text in _split_pairs(value) if is_parent else [(name, value)]:
            if inner in _REPEATED_FIELDS:
                names.setdefault(inner, []).append(text)
            else:
                fields.setdefault(_PARENT_FIELDS[name].get(inner, inner) if is_parent else inner, text)
    if entry_type == "article" and "journal" not in fields and fields.keys() & {"booktitle", "eventtitle"}:
        entry_type = "inproceedings" if "eventtitle" in fields else "incollection"
    return Entry(key, entry_type, {role: " and ".join(each) for role, each in names.items()} | fields)


def build_record(entry: Entry, expander: Expander) -> Record:
    """Build an entry's record, with its key."""
    fields = tuple(
        (name, expander.expand(value)[0] if "\\" in value and name != "file" else value)
        for name, value in entry.fields.items()
    )
    record = build_entry_record(Original("bibtex", entry.type.lower(), entry.key, fields))
    return mark_cut_lists(record) | {"citation-key": entry.key}


def describe_record(record: Record) -> str:
    """Write a record as a plain reference, to be the text of its result."""
    names = record.get("author") or record.get("editor") or ()
    people = ", ".join(" ".join(filter(None, name_parts(name)[1::-1])) for name in names)
    year = year_of(record.get("issued"))
    parts = [f"{people} ({year})".strip() if year else people, *(record.get(key, "") for key in _DESCRIBED_KEYS)]
    return " ".join(f"{part.rstrip('.')}." for part in parts if part) or str(record["citation-key"])
