"""BibTeX and biblatex files: macros are expanded, and entries inherit from their crossref and xdata parents."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from ecrf.errors import EcrfError, EcrfWarning
from ecrf.formats.readers.bibtex_fields import Fields, entry_record, inherited
from ecrf.formats.readers.bibtex_syntax import Fault, Piece, RawEntry, raw_entries
from ecrf.formats.readers.detection import detect_format
from ecrf.formats.readers.entries import Damage, Entry
from ecrf.formats.readers.source import Source, opened
from ecrf.formats.readers.values import clean
from ecrf.limits import MAX_ANCESTORS, MAX_ENTRY_CHARACTERS, MAX_MACRO_CHARACTERS
from ecrf.text.dates import MONTH_ABBREVIATIONS

_BUILT_IN = {month: month.title() for month in MONTH_ABBREVIATIONS}
_NOT_WORKS = ("string", "xdata", "set", "control", "ieeetranbstctl")
_LINKS = ("crossref", "xdata")


@dataclass(slots=True)
class _Definitions:
    """What entries refer to. Names and keys are in lower case."""

    macros: dict[str, str] = field(default_factory=lambda: dict(_BUILT_IN))
    parents: dict[str, RawEntry] = field(default_factory=dict)
    used_macros: set[str] = field(default_factory=set)
    used_parents: set[str] = field(default_factory=set)


def read_bibtex(source: Source, companions: Iterable[str | os.PathLike[str]] = ()) -> Iterator[Entry | Damage]:
    known = _definitions(source, companions)
    macros = dict(known.macros)  # a macro that is redefined has each meaning from there on
    undefined: dict[str, int] = {}  # name -> line of first use
    absent: dict[str, int] = {}
    number, is_bibtex = 0, False
    for raw in raw_entries(source):
        is_bibtex = True
        number += isinstance(raw, Fault) or raw.type not in _NOT_WORKS
        if isinstance(raw, Fault):
            yield source.damage(raw.line, raw.problem)
        elif raw.type == "string":
            if not _define(raw, macros):
                yield source.damage(raw.line, f"a macro has over {MAX_MACRO_CHARACTERS:,} characters; shorten it")
        elif raw.type not in _NOT_WORKS:
            try:
                fields = _with_ancestors(raw, macros, known.parents, undefined, absent)
            except OverflowError:
                yield source.damage(raw.line, f"its macros give over {MAX_ENTRY_CHARACTERS:,} characters; shorten it")
            else:
                yield source.entry(clean(raw.key), number, entry_record(raw.type, fields), raw.line)
    if not is_bibtex:
        raise EcrfError(
            f"{source.name}: there is no BibTeX entry in it; check the file, "
            "or read a plain list of references with `ecrf extract`"
        )
    _warn(source, undefined, "macros with no @string were kept as their names")
    _warn(source, absent, "crossref parents were not found, so their children may be incomplete")


def _warn(source: Source, first_lines: Mapping[str, int], problem: str) -> None:
    if first_lines:
        names = ", ".join(clean(name)[:40] for name in list(first_lines)[:3])
        more = f" and {len(first_lines) - 3} more" if len(first_lines) > 3 else ""
        place = f"{source.name}:{min(first_lines.values())}"
        message = f"{place}: {problem} ({names}{more}); import the file that defines them together with this one"
        warnings.warn(message, EcrfWarning, stacklevel=1)


def _definitions(source: Source, companions: Iterable[str | os.PathLike[str]]) -> _Definitions:
    """Macros and parents may stand anywhere in the file. Companions are opened only for those that it lacks."""
    known = _Definitions()
    own_strings = _gather([source], known)
    if known.used_macros <= known.macros.keys() and known.used_parents <= known.parents.keys():
        return known
    paths = [path for path in companions if os.fspath(path) != source.name and os.path.isfile(path)]  # never a pipe
    with warnings.catch_warnings():  # a companion's faults are reported when it is imported itself
        warnings.simplefilter("ignore", EcrfWarning)
        known.macros = dict(_BUILT_IN)
        strings = _gather(_Companions(paths, source.encoding), known)
    for raw in (*own_strings, *strings, *own_strings):  # either may build on the other, and the file's own win
        _define(raw, known.macros)
    return known


@dataclass(frozen=True, slots=True)
class _Companions:
    """Those of some files that are BibTeX, opened one at a time."""

    paths: list[str | os.PathLike[str]]
    encoding: str | None

    def __iter__(self) -> Iterator[Source]:
        for path in self.paths:
            with suppress(EcrfError), opened(path, self.encoding) as source:
                if detect_format(source) == "bibtex":
                    yield source


def _gather(sources: Iterable[Source], known: _Definitions) -> list[RawEntry]:
    """Add what `sources` define and use, in two passes so that only parents are kept. Returns their @strings."""
    strings = []
    for raw in _sound_entries(sources):
        known.used_macros.update(piece.text.lower() for _, value in raw.fields for piece in value if piece.is_macro)
        if raw.type == "string":
            strings.append(raw)
            _define(raw, known.macros)
        for name, value in raw.fields:
            if name in _LINKS:
                with suppress(OverflowError):
                    known.used_parents.update(key.lower() for key in _keys(_expanded(value, known.macros, {}, 0)))
    if known.used_parents - known.parents.keys():
        for raw in _sound_entries(sources):
            if raw.key.lower() in known.used_parents:
                known.parents.setdefault(raw.key.lower(), raw)
    return strings


def _sound_entries(sources: Iterable[Source]) -> Iterator[RawEntry]:
    for source in sources:
        with suppress(EcrfError):  # the last pass reports it, after the entries that come before
            yield from (raw for raw in raw_entries(source) if isinstance(raw, RawEntry))


def _define(raw: RawEntry, macros: dict[str, str]) -> bool:
    """False if a macro is too long, as one soon is that doubles the one before it."""
    try:
        for name, value in raw.fields:
            macros[name] = _expanded(value, macros, {}, raw.line, MAX_MACRO_CHARACTERS)
    except OverflowError:
        return False
    return True


def _expanded(
    value: list[Piece],
    macros: Mapping[str, str],
    undefined: dict[str, int],
    line: int,
    most: int = MAX_ENTRY_CHARACTERS,
) -> str:
    texts = []
    for text, is_macro in value:
        is_date = text[:3].lower() in MONTH_ABBREVIATIONS or text[:1].isdigit()  # an unquoted "June" or "2019a"
        if is_macro and text.lower() not in macros and not is_date:
            undefined.setdefault(text, line)
        texts.append(macros.get(text.lower(), text) if is_macro else text)
    if sum(map(len, texts)) > most:
        raise OverflowError
    return "".join(texts)


def _with_ancestors(
    raw: RawEntry,
    macros: Mapping[str, str],
    parents: Mapping[str, RawEntry],
    undefined: dict[str, int],
    absent: dict[str, int],
) -> Fields:
    """An entry's fields, and after them those that it inherits, from the nearest ancestor first."""
    fields: Fields = []
    room, seen = MAX_ENTRY_CHARACTERS, {raw.key.lower()}
    lineage = [raw]
    for entry in lineage:
        own: Fields = []
        for name, value in entry.fields:
            text = _expanded(value, macros, undefined, raw.line, room)
            room -= len(text)
            own.append((name, clean(text)))
            for key in _keys(text) if name in _LINKS else ():
                if key.lower() not in parents:
                    absent.setdefault(key, raw.line)
                elif key.lower() not in seen and len(lineage) <= MAX_ANCESTORS:
                    seen.add(key.lower())
                    lineage.append(parents[key.lower()])
        fields += own if entry is raw else inherited(raw.type, fields, entry.type, own)
    return fields


def _keys(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split(","))))
