"""Reads BibTeX and biblatex files, expanding macros and inheriting fields from crossref and xdata parents.

bibtex_syntax.py parses the entries, bibtex_fields.py turns their fields into a record, and latex.py decodes their
values. These are written here because bibtexparser mishandles damaged entries and values that are joined with `#`.
"""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from ecrf.errors import EcrfError, EcrfWarning
from ecrf.formats.readers.bibtex_fields import Fields, build_entry_record, inherit_fields
from ecrf.formats.readers.bibtex_syntax import Piece, RawEntry, SyntaxFault, parse_entries
from ecrf.formats.readers.source import Damage, Entry, Source
from ecrf.formats.readers.values import clean_text
from ecrf.limits import MAX_ANCESTORS, MAX_ENTRY_CHARACTERS, MAX_MACRO_CHARACTERS
from ecrf.text.dates import MONTH_ABBREVIATIONS

_BUILT_IN_MACROS = {month: month.title() for month in MONTH_ABBREVIATIONS}
_NON_WORK_TYPES = ("string", "xdata", "set", "control", "ieeetranbstctl")
_PARENT_FIELDS = ("crossref", "xdata")


@dataclass(slots=True)
class _Definitions:
    """The macros and parent entries that a file defines, and those that it uses. Names and keys are in lower case."""

    macros: dict[str, str] = field(default_factory=lambda: dict(_BUILT_IN_MACROS))
    parents: dict[str, RawEntry] = field(default_factory=dict)
    used_macros: set[str] = field(default_factory=set)
    used_parents: set[str] = field(default_factory=set)


def read_bibtex(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a BibTeX file, and then warn of macros and parents that were not found."""
    definitions = _collect_definitions(source)
    macros = dict(definitions.macros)  # a copy, in which each redefinition takes effect from its place in the file
    undefined: dict[str, int] = {}  # name -> line of first use
    absent: dict[str, int] = {}
    number, is_bibtex = 0, False
    for raw in parse_entries(source):
        is_bibtex = True
        number += isinstance(raw, SyntaxFault) or raw.type not in _NON_WORK_TYPES
        if isinstance(raw, SyntaxFault):
            yield source.make_damage(raw.line, raw.problem)
        elif raw.type == "string":
            if not _define_macros(raw, macros):
                yield source.make_damage(raw.line, f"a macro has over {MAX_MACRO_CHARACTERS:,} characters; shorten it")
        elif raw.type not in _NON_WORK_TYPES:
            try:
                fields = _resolve_fields(raw, macros, definitions.parents, undefined, absent)
            except OverflowError:
                yield source.make_damage(
                    raw.line, f"its macros give over {MAX_ENTRY_CHARACTERS:,} characters; shorten it"
                )
            else:
                yield source.make_entry(clean_text(raw.key), number, build_entry_record(raw.type, fields), raw.line)
    if not is_bibtex:
        raise EcrfError(
            f"{source.name}: there is no BibTeX entry in it; check the file, "
            "or read a plain list of references with `ecrf extract`"
        )
    _warn_of_missing(source, undefined, "macros with no @string were kept as their names")
    _warn_of_missing(source, absent, "crossref parents were not found, so their children may be incomplete")


def _warn_of_missing(source: Source, first_lines: Mapping[str, int], problem: str) -> None:
    """Warn of the missing names in `first_lines`, which gives the line on which each is first used."""
    if first_lines:
        names = ", ".join(clean_text(name)[:40] for name in list(first_lines)[:3])
        more = f" and {len(first_lines) - 3} more" if len(first_lines) > 3 else ""
        place = f"{source.name}:{min(first_lines.values())}"
        message = f"{place}: {problem} ({names}{more}); import the file that defines them together with this one"
        warnings.warn(message, EcrfWarning, stacklevel=1)


def _collect_definitions(source: Source) -> _Definitions:
    """Collect the macros and parents from the whole file. Its companions are opened only if some are missing."""
    definitions = _Definitions()
    file_strings = _add_definitions([source], definitions)
    if definitions.used_macros <= definitions.macros.keys() and definitions.used_parents <= definitions.parents.keys():
        return definitions
    with warnings.catch_warnings():  # a companion's faults are reported when it is imported itself
        warnings.simplefilter("ignore", EcrfWarning)
        definitions.macros = dict(_BUILT_IN_MACROS)
        companion_strings = _add_definitions(source.companions, definitions)
    # Macros of the file and of its companions may build on each other. The file's are defined last, so that they win.
    for raw in (*file_strings, *companion_strings, *file_strings):
        _define_macros(raw, definitions.macros)
    return definitions


def _add_definitions(sources: Iterable[Source], definitions: _Definitions) -> list[RawEntry]:
    """Add what `sources` define and use to `definitions`, and return their @string entries.

    A second pass fetches the parents, so that no other entries are kept in memory.
    """
    strings = []
    for raw in _valid_entries(sources):
        definitions.used_macros.update(
            piece.text.lower() for _, value in raw.fields for piece in value if piece.is_macro
        )
        if raw.type == "string":
            strings.append(raw)
            _define_macros(raw, definitions.macros)
        for name, value in raw.fields:
            if name in _PARENT_FIELDS:
                with suppress(OverflowError):
                    definitions.used_parents.update(
                        key.lower() for key in _split_keys(_expand_macros(value, definitions.macros, {}, 0))
                    )
    if definitions.used_parents - definitions.parents.keys():
        for raw in _valid_entries(sources):
            if raw.key.lower() in definitions.used_parents:
                definitions.parents.setdefault(raw.key.lower(), raw)
    return strings


def _valid_entries(sources: Iterable[Source]) -> Iterator[RawEntry]:
    """Yield the entries that have no syntax faults."""
    for source in sources:
        with suppress(EcrfError):  # the last pass reports it, after the entries that come before
            yield from (raw for raw in parse_entries(source) if isinstance(raw, RawEntry))


def _define_macros(raw: RawEntry, macros: dict[str, str]) -> bool:
    """Add the macros of a @string to `macros`. Returns False if one is too long, as when macros keep doubling."""
    try:
        for name, value in raw.fields:
            macros[name] = _expand_macros(value, macros, {}, raw.line, MAX_MACRO_CHARACTERS)
    except OverflowError:
        return False
    return True


def _expand_macros(
    value: list[Piece],
    macros: Mapping[str, str],
    undefined: dict[str, int],
    line: int,
    limit: int = MAX_ENTRY_CHARACTERS,
) -> str:
    """Join a value's pieces and expand its macros. Raises OverflowError if that gives over `limit` characters.

    An undefined macro stands for its own name, and is added to `undefined` with `line`.
    """
    texts = []
    for text, is_macro in value:
        is_date = text[:3].lower() in MONTH_ABBREVIATIONS or text[:1].isdigit()  # an unquoted "June" or "2019a"
        if is_macro and text.lower() not in macros and not is_date:
            undefined.setdefault(text, line)
        texts.append(macros.get(text.lower(), text) if is_macro else text)
    if sum(map(len, texts)) > limit:
        raise OverflowError
    return "".join(texts)


def _resolve_fields(
    raw: RawEntry,
    macros: Mapping[str, str],
    parents: Mapping[str, RawEntry],
    undefined: dict[str, int],
    absent: dict[str, int],
) -> Fields:
    """Return an entry's fields, followed by those that it inherits, from the nearest ancestor first.

    Missing macros are added to `undefined`, and missing parents to `absent`.
    """
    fields: Fields = []
    characters_left, seen = MAX_ENTRY_CHARACTERS, {raw.key.lower()}
    lineage = [raw]
    for entry in lineage:  # breadth first: the list grows as parents are met
        entry_fields: Fields = []
        for name, value in entry.fields:
            text = _expand_macros(value, macros, undefined, raw.line, characters_left)
            characters_left -= len(text)
            entry_fields.append((name, clean_text(text)))
            for key in _split_keys(text) if name in _PARENT_FIELDS else ():
                if key.lower() not in parents:
                    absent.setdefault(key, raw.line)
                elif key.lower() not in seen and len(lineage) <= MAX_ANCESTORS:
                    seen.add(key.lower())
                    lineage.append(parents[key.lower()])
        fields += entry_fields if entry is raw else inherit_fields(raw.type, fields, entry.type, entry_fields)
    return fields


def _split_keys(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split(","))))
