"""Reads BibTeX and biblatex files, expanding macros and inheriting fields from crossref and xdata parents.

bibtex_syntax.py parses the entries, bibtex_fields.py turns their fields into a record, and latex.py decodes their
values. These are written here because bibtexparser mishandles damaged entries and values that are joined with `#`.

An entry's `Original` stands alone. Its macros are expanded, but for months and undefined ones. After its own fields
comes, for each ancestor, a field ("@TYPE", KEY) and then the fields that it inherits from that ancestor.
"""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, groupby

from ecrf.errors import EcrfError, EcrfWarning, InputError, LimitError
from ecrf.formats.readers.bibtex_fields import (
    PARENT_FIELDS,
    Fields,
    build_entry_record,
    inherit_fields,
    join_value,
    split_keys,
)
from ecrf.formats.readers.bibtex_syntax import (
    Piece,
    RawEntry,
    SyntaxFault,
    format_entry,
    format_value,
    parse_entries,
    to_value,
)
from ecrf.formats.readers.source import Damage, Entry, PastLimit, Source
from ecrf.formats.readers.values import clean_text
from ecrf.limits import MAX_ANCESTORS, MAX_ENTRY_CHARACTERS, MAX_MACRO_CHARACTERS
from ecrf.object_types import Original
from ecrf.text.dates import MONTH_ABBREVIATIONS
from ecrf.text.plurals import name_first

# The start of the @preamble that ecrf's writer adds, and adds anew to each export that needs it.
OWN_PREAMBLE = r"\providecommand{\ecrfchar}"

_BUILT_IN_MACROS = {month: [Piece(month, True)] for month in MONTH_ABBREVIATIONS}  # each style spells them its own way
_DECLARATION_TYPES = ("preamble", "xdata", "set", "control", "ieeetranbstctl")
_HELD_CHARACTERS = 4 << 20  # of a file whose entries are kept in memory
_NON_WORK_TYPES = ("string", *_DECLARATION_TYPES)

_Macros = dict[str, list[Piece]]


@dataclass(slots=True)
class _Definitions:
    """The macros and parent entries that a file defines, and those that it uses. Names and keys are in lower case."""

    macros: _Macros = field(default_factory=lambda: dict(_BUILT_IN_MACROS))
    parents: dict[str, RawEntry] = field(default_factory=dict)
    declarations: list[RawEntry] = field(default_factory=list)
    used_macros: set[str] = field(default_factory=set)
    used_parents: set[str] = field(default_factory=set)


def read_bibtex(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a BibTeX file, and then warn of macros and parents that were not found."""
    undefined: dict[str, int] = {}  # name -> line of first use
    absent: dict[str, int] = {}
    yield from source.build_originals(build_entry_record, _cut_originals(source, undefined, absent))
    _warn_of_missing(source, undefined, "macros with no @string were kept as their names")
    _warn_of_missing(source, absent, "crossref parents were not found, so their children may be incomplete")


def _cut_originals(
    source: Source, undefined: dict[str, int], absent: dict[str, int]
) -> Iterator[tuple[int, int, Original] | Damage]:
    """Yield each entry's number, line and original, and note the macros and parents that are missing."""
    held = _hold_entries(source)
    definitions = _collect_definitions(source, held)
    macros = dict(definitions.macros)  # a copy, in which each redefinition takes effect from its place in the file
    declarations = _format_declarations(source, definitions)
    number, is_bibtex = 0, False
    for raw in held or parse_entries(source):
        is_bibtex = True
        number += isinstance(raw, SyntaxFault) or raw.type not in _NON_WORK_TYPES
        if isinstance(raw, SyntaxFault):
            yield source.make_damage(raw.line, raw.problem)
        elif raw.type == "string":
            if not _define_macros(raw, macros):
                yield source.make_damage(
                    raw.line, PastLimit(f"a macro has over {MAX_MACRO_CHARACTERS:,} characters; shorten it")
                )
        elif raw.type not in _NON_WORK_TYPES:
            try:
                fields = _resolve_fields(raw, macros, definitions.parents, undefined, absent)
            except OverflowError:
                yield source.make_damage(
                    raw.line, PastLimit(f"its macros give over {MAX_ENTRY_CHARACTERS:,} characters; shorten it")
                )
            else:
                yield number, raw.line, Original("bibtex", raw.type, clean_text(raw.key), tuple(fields), declarations)
    if not is_bibtex:
        raise InputError(
            f"{source.name}: there is no BibTeX entry in it; check the file, "
            "or read a plain list of references with `ecrf extract`"
        )
    if declarations and not number and definitions.macros == _BUILT_IN_MACROS:
        problem = "it has no works, so its @preamble, @set and @xdata are not kept; move them to a file with works"
        warnings.warn(f"{source.name}: {problem}", EcrfWarning, stacklevel=1)


def _format_declarations(source: Source, definitions: _Definitions) -> tuple[str, ...]:
    """Write each @preamble, @set and @xdata with its macros expanded."""
    texts, characters_left = [], MAX_ENTRY_CHARACTERS
    for raw in definitions.declarations:
        fields = []
        for name, pieces in raw.fields:
            try:
                value = to_value(_expand_macros(pieces, definitions.macros, {}, raw.line, characters_left))
            except OverflowError:
                raise LimitError(
                    f"{source.name}:{raw.line}: the file's @preamble, @set and @xdata have over "
                    f"{MAX_ENTRY_CHARACTERS:,} characters; shorten them"
                ) from None
            characters_left -= len(join_value(value))
            fields.append((name, value))
        if raw.type != "preamble":
            texts.append(format_entry(raw.type, clean_text(raw.key), fields))
        elif (latex := join_value(fields[0][1])).strip() and not latex.startswith(OWN_PREAMBLE):
            texts.append(f"@preamble{{{format_value(fields[0][1])}}}")
    return tuple(dict.fromkeys(texts))


def _warn_of_missing(source: Source, first_lines: Mapping[str, int], problem: str) -> None:
    """Warn of the missing names in `first_lines`, which gives the line on which each is first used."""
    if first_lines:
        names = name_first([clean_text(name)[:40] for name in first_lines], 3)
        place = f"{source.name}:{min(first_lines.values())}"
        message = f"{place}: {problem} ({names}); import the file that defines them together with this one"
        warnings.warn(message, EcrfWarning, stacklevel=1)


def _hold_entries(source: Source) -> list[RawEntry | SyntaxFault]:
    """Parse a small file once for all the passes over it. Nothing is held of a large or a damaged one."""
    with suppress(EcrfError):
        if all(size <= _HELD_CHARACTERS for size in accumulate(map(len, source.chunks()))):
            return list(parse_entries(source))
    return []


def _collect_definitions(source: Source, held: list[RawEntry | SyntaxFault]) -> _Definitions:
    """Collect the macros and parents from the whole file. Its companions are opened only if some are missing."""
    definitions = _Definitions()
    file_strings = _add_definitions([source], definitions, held)
    if definitions.used_macros <= definitions.macros.keys() and definitions.used_parents <= definitions.parents.keys():
        return definitions
    own_declarations, definitions.declarations = definitions.declarations, []
    with warnings.catch_warnings():  # a companion's faults are reported when it is imported itself
        warnings.simplefilter("ignore", EcrfWarning)
        definitions.macros = dict(_BUILT_IN_MACROS)
        companion_strings = _add_definitions(source.companions, definitions)
    # A companion's macros may use the commands that its preamble defines.
    definitions.declarations = [raw for raw in definitions.declarations if raw.type == "preamble"] + own_declarations
    # Macros of the file and of its companions may build on each other. The file's are defined last, so that they win.
    for raw in (*file_strings, *companion_strings, *file_strings):
        _define_macros(raw, definitions.macros)
    return definitions


def _add_definitions(
    sources: Iterable[Source], definitions: _Definitions, held: Sequence[RawEntry | SyntaxFault] = ()
) -> list[RawEntry]:
    """Add what `sources` define and use to `definitions`, and return their @string entries.

    A second pass fetches the parents, so that no other entries are kept in memory, unless they are `held` already.
    """
    strings = []
    for raw in _valid_entries(sources, held):
        definitions.used_macros.update(
            piece.text.lower() for _, value in raw.fields for piece in value if piece.is_macro
        )
        if raw.type == "string":
            strings.append(raw)
            _define_macros(raw, definitions.macros)
        elif raw.type in _DECLARATION_TYPES:
            definitions.declarations.append(raw)
        for name, value in raw.fields:
            if name in PARENT_FIELDS:
                with suppress(OverflowError):
                    keys = split_keys(to_value(_expand_macros(value, definitions.macros, {}, 0)))
                    definitions.used_parents.update(map(str.lower, keys))
    if definitions.used_parents - definitions.parents.keys():
        for raw in _valid_entries(sources, held):
            if raw.key.lower() in definitions.used_parents:
                definitions.parents.setdefault(raw.key.lower(), raw)
    return strings


def _valid_entries(sources: Iterable[Source], held: Sequence[RawEntry | SyntaxFault]) -> Iterator[RawEntry]:
    """Yield the entries that have no syntax faults."""
    for source in sources:
        with suppress(EcrfError):  # the last pass reports it, after the entries that come before
            yield from (raw for raw in held or parse_entries(source) if isinstance(raw, RawEntry))


def _define_macros(raw: RawEntry, macros: _Macros) -> bool:
    """Add the macros of a @string to `macros`. Returns False if one is too long, as when macros keep doubling."""
    try:
        for name, value in raw.fields:
            macros[name] = _expand_macros(value, macros, {}, raw.line, MAX_MACRO_CHARACTERS)
    except OverflowError:
        return False
    return True


def _expand_macros(
    value: list[Piece], macros: _Macros, undefined: dict[str, int], line: int, limit: int = MAX_ENTRY_CHARACTERS
) -> list[Piece]:
    """Expand a value's macros, and join adjacent texts. Raises OverflowError if that gives over `limit` characters.

    An undefined macro stays a macro, and is added to `undefined` with `line`.
    """
    pieces: list[Piece] = []
    for piece in value:
        expansion = macros.get(piece.text.lower()) if piece.is_macro else [piece]
        if expansion is None:
            is_date = piece.text[:3].lower() in MONTH_ABBREVIATIONS or piece.text[:1].isdigit()  # "June" or "2019a"
            if not is_date:
                undefined.setdefault(piece.text, line)
            expansion = [Piece(piece.text, not is_date)]
        if (limit := limit - sum(len(text) for text, _ in expansion)) < 0:
            raise OverflowError
        pieces += expansion
    if len(pieces) < 2:
        return pieces
    joined: list[Piece] = []
    for is_macro, run in groupby(pieces, lambda piece: piece.is_macro):
        texts = [text for text, _ in run]
        joined += [Piece(text, is_macro) for text in (texts if is_macro else ["".join(texts)])]
    return joined


def _resolve_fields(
    raw: RawEntry, macros: _Macros, parents: Mapping[str, RawEntry], undefined: dict[str, int], absent: dict[str, int]
) -> Fields:
    """Return an entry's fields, followed by those that it inherits, from the nearest ancestor first.

    Missing macros are added to `undefined`, and missing parents to `absent`.
    """
    fields: Fields = []
    characters_left, seen = MAX_ENTRY_CHARACTERS, {raw.key.lower()}
    lineage = [raw]
    for entry in lineage:  # breadth first: the list grows as parents are met
        entry_fields: Fields = []
        for name, pieces in entry.fields:
            value = to_value(_expand_macros(pieces, macros, undefined, raw.line, characters_left))
            characters_left -= len(join_value(value))
            entry_fields.append((name, value))
            for key in split_keys(value) if name in PARENT_FIELDS else ():
                if key.lower() not in parents:
                    absent.setdefault(key, raw.line)
                elif key.lower() not in seen and len(lineage) <= MAX_ANCESTORS:
                    seen.add(key.lower())
                    lineage.append(parents[key.lower()])
        if entry is not raw:
            inherited = inherit_fields(raw.type, fields, entry.type, entry_fields)
            entry_fields = [(f"@{entry.type}", clean_text(entry.key)), *inherited]
        fields += entry_fields
    return fields
