"""Reads a table of doubtful pairs as a spreadsheet saves it, and checks its answers. Callers use pair_table.py."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ecrf.errors import EcrfError, EcrfWarning, InputError
from ecrf.text.patterns import lazy, word_set

if TYPE_CHECKING:
    from ecrf.formats.readers.source import LibraryFile
    from ecrf.formats.readers.table_rows import Row

ANSWER, NAMES = "same (yes/no)", ("record 1", "record 2")  # the headings of the columns that are read
NAME_PREFIX = "rec-"  # so that no spreadsheet takes a name for a number or a date

_NAME = lazy(rf"(?i){NAME_PREFIX}[0-9a-f]{{16}}")
_MAY_BE_HEADER = lazy(r"yes[\W_]{0,3}no")  # in lower case, since a search that ignores case is slow
_NOT_ALPHANUMERIC = lazy(r"[\W_]++")
_TICKS = word_set("✓ ✔ ☑ ✅")
# A spreadsheet saves TRUE and FALSE in its own language.
_YES = _TICKS | word_set("yes y x same duplicate merge 1 1.0 true ja oui si sí sì sim wahr vrai verdadero vero waar")
_NO = word_set("no n different distinct apart 0 0.0 false nein nee non não falsch faux falso onwaar") | {"not same"}


class PairRow(NamedTuple):
    """One row of a table that was handed back."""

    first: str  # the name of a record, as `name_record` gives it
    second: str  # the same as `first` if the pair is two equal records
    is_same: bool | None  # None if the answer is blank
    file: str
    place: str  # "FILE:LINE", for messages
    cells: Mapping[str, str]  # the other filled ones, by heading

    @property
    def names(self) -> frozenset[str]:
        return frozenset((self.first, self.second))


def read_rows(path: LibraryFile) -> list[PairRow]:
    """Return the pairs of a CSV file, or of every sheet of a workbook that has the header."""
    file = path[1] if isinstance(path, tuple) else os.fspath(path)
    pairs: list[PairRow] = []
    has_header = False
    for sheet, rows in _read_sheets(path):
        if header := next((row for row in rows if _is_header(row.cells.values())), None):
            has_header = True
            pairs += _read_sheet(file, sheet, header, rows)
        elif stray := next(filter(_has_name, rows), None):
            raise InputError(f"{_locate(file, sheet, stray)}: the sheet has pairs but no header; copy it there")
    if not has_header:
        raise InputError(
            f'{file}: no row names the columns "{ANSWER}", "{NAMES[0]}" and "{NAMES[1]}"; '
            "give the table of pairs that ecrf wrote, with its header, saved as CSV or .xlsx"
        )
    return pairs


def is_pair_table(path: LibraryFile) -> bool:
    """Whether a named stream, or the file at a path, has the header of a table of pairs."""
    with suppress(EcrfError):
        sheets = _read_sheets(path) if isinstance(path, tuple) or os.path.isfile(path) else []
        return any(_is_header(row.cells.values()) for _, rows in sheets for row in rows)
    return False


def _read_sheets(path: LibraryFile) -> list[tuple[str, list[Row]]]:
    """Return the name and rows of each sheet. A text file is one sheet, or none if no line of it is the header."""
    from ecrf.formats.readers import csv, find_signed_format, source  # Writing a new table needs none of the readers.

    # Names and answers read the same in whatever encoding is guessed, so the guess deserves no warning.
    with source.open_source(path, None) as opened, warnings.catch_warnings(action="ignore", category=EcrfWarning):
        if source.is_workbook(opened):
            from ecrf.formats.readers.xlsx import open_sheets

            with open_sheets(opened) as found:
                return [(sheet.name, list(sheet.rows)) for sheet in found]
        if find_signed_format(next(opened.chunks(), "")):  # It may be a long library, which need not be searched.
            return []
        lines = (line for line in opened.lines() if _MAY_BE_HEADER.search(line.lower()))
        splits = ((mark, line.split(mark)) for line in lines for mark in csv.DELIMITERS)
        layout = next(((mark, len(cells)) for mark, cells in splits if _is_header(cells)), None)
        return [("", list(csv.read_rows(opened, *layout)))] if layout else []


def _normalise(heading: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", heading).casefold()


def _is_header(cells: Iterable[str]) -> bool:
    return set(map(_normalise, cells)).issuperset(map(_normalise, (ANSWER, *NAMES)))


def _has_name(row: Row) -> bool:
    return any(map(_NAME.fullmatch, row.cells.values()))


def _locate(file: str, sheet: str, row: Row) -> str:
    return f'{file}:{row.line} of the sheet "{sheet}"' if sheet else f"{file}:{row.line}"


def _name_columns(header: Row, place: str) -> dict[int, str]:
    """Return the heading of each column. Those that are read get their own spelling, and a repeated one a number."""
    own = {_normalise(heading): heading for heading in (ANSWER, *NAMES)}
    columns: dict[str, int] = {}
    for index, cell in header.cells.items():
        heading = own.get(_normalise(cell), " ".join(cell.split()))
        if heading in columns and heading in own.values():
            raise InputError(f'{place}: two columns are called "{heading}"; rename the one that is not to count')
        columns[f"{heading} ({index + 1})" if heading in columns else heading] = index
    return {index: heading for heading, index in columns.items()}


def _read_sheet(file: str, sheet: str, header: Row, rows: Iterable[Row]) -> Iterator[PairRow]:
    """Yield the pairs, even those that sorting has put above the header. A title or a row of totals is none."""
    headings = _name_columns(header, _locate(file, sheet, header))
    marks: set[str] = set()
    for row in rows:
        place = _locate(file, sheet, row)
        if row.problem:
            raise InputError(f"{place}: {row.problem}")
        if _is_header(row.cells.values()):  # Tables may have been joined.
            headings = _name_columns(row, place)
            continue
        cells = {headings.get(index, f"column {index + 1}"): text for index, text in row.cells.items()}
        answer, first, second = (cells.pop(heading, "") for heading in (ANSWER, *NAMES))
        word = " ".join(answer.casefold().split()).strip("'\"\ufe0f").removesuffix(".")
        if not (_NAME.fullmatch(first) and _NAME.fullmatch(second)):
            if _has_name(row) or (word in _YES | _NO and not (word.isdecimal() and len(row.cells) < 3)):
                raise InputError(
                    f'{place}: the columns "{NAMES[0]}" and "{NAMES[1]}" do not both name a record; '
                    "restore the row's cells, or delete the row"
                )
            continue
        if answer and word not in _YES and word not in _NO:
            raise InputError(
                f"{place}: the answer {answer[:40]!r} is not understood; write yes or no, or leave it blank"
            )
        if row.unsaved and not answer:
            raise InputError(f"{place}: a formula has no saved result; open the workbook in a spreadsheet, and save it")
        marks.add(word)
        if "x" in marks and not marks.isdisjoint(_TICKS):
            raise InputError(f"{place}: beside ticks, an x may mean either answer; write yes or no")
        yield PairRow(first.lower(), second.lower(), word in _YES if answer else None, file, place, cells)


def check_consistent(rows: Sequence[PairRow]) -> None:
    """Raise `EcrfError` if a row parts two records that other rows join, directly or by way of further records."""
    joins: dict[str, list[tuple[str, PairRow]]] = {}
    for row in rows:
        if row.is_same:
            joins.setdefault(row.first, []).append((row.second, row))
            joins.setdefault(row.second, []).append((row.first, row))
    roots: dict[str, str] = {}
    for name in joins:
        if name not in roots:
            roots |= dict.fromkeys(_trace_joins(joins, name), name)
    for row in rows:
        if row.is_same is not False or row.first not in roots or roots[row.first] != roots.get(row.second):
            continue
        chain = [join for other, join in joins[row.first] if other == row.second][:1]
        if not chain:
            steps, name = _trace_joins(joins, row.first), row.second
            while step := steps[name]:
                name = step[0]
                chain.append(step[1])
        if chain:  # Two equal records may be different works, and yet one of them may be the same as a third.
            places = " and ".join(join.place for join in chain[:3]) + (" and further rows" if chain[3:] else "")
            raise InputError(f"{row.place}: this no contradicts the yes of {places}; change one of the answers")


def _trace_joins(joins: Mapping[str, list[tuple[str, PairRow]]], start: str) -> dict[str, tuple[str, PairRow] | None]:
    """Map each record that is joined to `start` to the record and the row by which a shortest chain reaches it."""
    steps: dict[str, tuple[str, PairRow] | None] = {start: None}
    queue = [start]
    for name in queue:
        for other, row in joins[name]:
            if other not in steps:
                steps[other] = name, row
                queue.append(other)
    return steps
