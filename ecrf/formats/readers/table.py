"""Turns the rows of a CSV file or a workbook into entries.

A sheet may hold several tables, each under its own header, with captions above them and totals below. An entry may go
on in the rows under it. Each row that is left out, joined to another or doubtful is reported with its line.

table_columns.py reads a header, table_cells.py cleans cells, and table_record.py builds the record.
"""

import marshal
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, filterfalse, islice
from typing import NamedTuple

from ecrf.document.text import translate_read_errors
from ecrf.errors import EcrfWarning, InputError
from ecrf.formats.readers.source import Damage, Entry, PastLimit, Source
from ecrf.formats.readers.table_cells import CONVENTIONAL_KEYS, Conventions
from ecrf.formats.readers.table_columns import Header, count_keys, is_certain_header, may_be_header, parse_header
from ecrf.formats.readers.table_record import CellReader, build_row_record, find_cell
from ecrf.formats.readers.table_rows import (
    Row,
    continues_entry,
    could_be_entry,
    follow_links,
    has_year,
    is_blank,
    is_shifted,
    is_total,
)
from ecrf.formats.readers.values import clean_text
from ecrf.object_types import Original
from ecrf.text.plurals import name_first

HEADER_ROWS = 50  # The first header must be among this many rows.
_LONE_HEADER_LINES = 4  # for one column; further down, a line that reads "Authors" is a heading in other text
_HELD_BYTES = 16 << 20  # of rows in memory
_BYTES_IN_CELL = 100  # besides its text
_LENGTH_BYTES = 8  # before each batch of rows in the temporary file
_MAX_LISTED = 30
_MAX_LISTED_CHARACTERS = 60


class Sheet(NamedTuple):
    """The rows of a CSV file, or of one sheet of a workbook."""

    name: str  # "" if messages need not name it
    rows: Iterable[Row]


@dataclass(slots=True)
class _Report:
    """Collects the warnings about one sheet, so that each is given once, with all its lines."""

    source: Source
    sheet: str
    lines: dict[str, set[int]] = field(default_factory=dict)  # by message

    def add(self, line: int, message: str) -> None:
        self.lines.setdefault(message, set()).add(line)

    def make_damage(self, line: int, problem: str) -> Damage:
        return self.source.make_damage(line, type(problem)(self._name_sheet(problem)))

    def give_warnings(self) -> None:
        """Give the warnings by their first lines. Rows may have been read far ahead of the building of entries."""
        for (first, *others), message in sorted((sorted(lines), message) for message, lines in self.lines.items()):
            listed = name_first(list(map(str, others)), _MAX_LISTED)
            place = f"{self.source.name}:{first}" + (f" (also {listed})" if others else "")
            warnings.warn(f"{place}: {self._name_sheet(message)}", EcrfWarning, stacklevel=1)

    def _name_sheet(self, message: str) -> str:
        return f'in the sheet "{self.sheet}", {message}' if self.sheet else message


def read_sheets(source: Source, format: str, sheets: Iterable[Sheet]) -> Iterator[Entry | Damage]:
    """Yield the entries of every sheet that has a header. It is an error if none has."""
    numbers = count(1)
    unread: list[tuple[_Report, list[Row]]] = []
    has_table = False
    for sheet in sheets:
        report = _Report(source, sheet.name)
        rows: Iterator[Row] = filterfalse(is_blank, sheet.rows)
        top = list(islice(rows, HEADER_ROWS))
        if (start := _find_header(top)) is None:
            unread += [(report, top)] if top else []
            continue
        has_table = True
        header_row: Row | None = top[start]
        rows = chain(_pick_entries_above(top, start, report), top[start + 1 :], rows)
        while header_row:
            table = _Table(parse_header(header_row.cells), header_row, report)
            yield from table.read(rows, format, numbers)
            header_row = table.next_header
        report.give_warnings()
    if not has_table:
        raise InputError(_explain_missing_header(source, format, unread[0][1] if unread else []))
    for report, top in unread:
        report.add(top[0].line, "no row names a column such as title or authors, so the sheet was left out")
        report.give_warnings()


def _find_header(rows: list[Row]) -> int | None:
    """Return the index of the first certain header, or else of the row that has the most known names."""
    candidates = (
        (index, list(row.cells.values()))
        for index, row in enumerate(rows)
        if may_be_header(row.cells.values()) and (row.width > 1 or len(row.cells) > 1 or _is_lone_header(row))
    )
    if not (first := next(candidates, None)):
        return None
    if is_certain_header(first[1]):
        return first[0]
    found = [first, *candidates]
    best, names = max(found, key=lambda pair: count_keys(pair[1]))
    if count_keys(names) < 2 and _runs_down(rows):
        return None
    return next((index for index, names in found if index <= best and is_certain_header(names)), best)


def _is_lone_header(row: Row) -> bool:
    return row.line <= _LONE_HEADER_LINES and not any(":" in cell for cell in row.cells.values())


def _runs_down(rows: list[Row]) -> bool:
    """Whether the names stand in the first column, each beside its value."""
    names = [row.cells.get(0, "") for row in rows if len(row.cells) > 1]
    return count_keys(names) > 2 and may_be_header(names)


def _explain_missing_header(source: Source, format: str, rows: list[Row]) -> str:
    if _runs_down(rows):
        return (
            f"{source.name}: the fields' names run down the first column; give each field a column, and each work a row"
        )
    rows = [row for row in rows if all(len(cell) <= _MAX_LISTED_CHARACTERS for cell in row.cells.values())]
    widest = max(rows, key=lambda row: (count_keys(row.cells.values()), len(row.cells)), default=None)
    unknown = f" (line {widest.line} has {_list_names(widest.cells.values())})" if widest and widest.cells else ""
    cause = f"no row names a column such as title or authors{unknown}"
    remedy = f"give a table a header among its first {HEADER_ROWS} rows"
    if format != "csv":
        return f"{source.name}: {cause}; {remedy}"
    return (
        f"{source.name}: this is in no library format that ecrf knows, and {cause}; {remedy}, "
        "or read a plain list of references with `ecrf extract`"
    )


def _list_names(names: Iterable[str]) -> str:
    first = list(islice(names, _MAX_LISTED + 1))
    quoted = ", ".join(f'"{clean_text(name[:_MAX_LISTED_CHARACTERS])}"' for name in first[:_MAX_LISTED])
    return f"{quoted} and more" if first[_MAX_LISTED:] else quoted


def _pick_entries_above(rows: list[Row], start: int, report: _Report) -> list[Row]:
    """Return the entries that sorting has put above the header, at `start`. A lone cell up there is a caption."""
    header, first = parse_header(rows[start].cells), start
    below = rows[start + 1] if rows[start + 1 :] else rows[start]
    while first and rows[first].follows(rows[first - 1]) and could_be_entry(header, rows[first - 1], below):
        first -= 1
    for row in rows[:first]:
        if len(row.cells) > 1 or first < start:
            report.add(row.line, "left out a row above the header; if it is an entry, move the header to the top")
    for row in rows[first:start]:
        report.add(row.line, "read a row above the header as an entry; if it is none, remove it")
    return rows[first:start]


@dataclass(slots=True)
class _Table:
    """One header, and the rows from it to the next header."""

    header: Header
    header_row: Row
    report: _Report
    next_header: Row | None = None
    conventions: Conventions = field(default_factory=Conventions)

    def read(self, rows: Iterator[Row], format: str, numbers: Iterator[int]) -> Iterator[Entry | Damage]:
        """Yield the entries, taking from `rows` only as far as the next header."""
        has_entries = has_titles = False
        linked = (follow_links(self.header, row) if row.links else row for row in self._take_rows(rows))
        groups = zip(self._group(self._survey(linked)), numbers, strict=False)
        parts = (group if isinstance(group, Damage) else (number, group) for group, number in groups)
        build = partial(_build_entry, format, self.report.sheet, CellReader(self.header, self.conventions))
        for entry in self.report.source.build(build, parts):
            if isinstance(entry, _Remark):
                self.report.add(*entry)
                continue
            if isinstance(entry, Entry):
                has_entries, has_titles = True, has_titles or "title" in entry.record
            yield entry
        if has_entries and not has_titles:
            names = [column.name for column in self.header.columns.values() if not column.key]
            unknown = f", and these columns are unknown: {_list_names(names)}" if names else ""
            self.report.add(self.header_row.line, f'no row has a title{unknown}; name the column of titles "title"')

    def _take_rows(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Yield the rows up to another header. The same one is skipped, since it repeats where files were joined."""
        previous, caption = self.header_row, None
        for row in rows:
            is_repeat = row.cells == self.header_row.cells
            if is_repeat or (not row.problem and is_certain_header(row.cells.values())):
                if caption:
                    self.report.add(caption.line, "left out a caption above a header")
                elif not is_repeat and row.follows(previous):
                    self.report.add(row.line, "read a row as the header of another table; check that it is no entry")
                if not is_repeat:
                    self.next_header = row
                    return
                caption = None
            else:
                if caption:
                    yield caption
                caption = row if len(row.cells) == 1 < len(self.header.columns) and not row.follows(previous) else None
                if not caption:
                    yield row
            previous = row
        yield from [caption] if caption else []

    def _survey(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Learn the columns' conventions from all the rows, and then yield them. Many wait in a temporary file."""
        observed = [
            (index, column.key) for index, column in self.header.columns.items() if column.key in CONVENTIONAL_KEYS
        ]
        held: list[Row] = []
        size = 0
        with translate_read_errors(self.report.source.name), tempfile.SpooledTemporaryFile(1) as spool:
            for row in rows:
                for index, key in observed:
                    if index in row.cells:
                        self.conventions.observe(index, key, row.cells[index])
                held.append(row)
                size += _BYTES_IN_CELL * (len(row.cells) + 2) + sum(map(len, row.cells.values()))
                if size > _HELD_BYTES:
                    packed = marshal.dumps(list(map(tuple, held)))
                    spool.writelines((len(packed).to_bytes(_LENGTH_BYTES), packed))
                    held, size = [], 0
            spool.seek(0)
            while length := spool.read(_LENGTH_BYTES):
                yield from map(Row._make, marshal.loads(spool.read(int.from_bytes(length))))
        yield from held

    def _group(self, rows: Iterator[Row]) -> Iterator[list[Row] | Damage]:
        """Yield the rows of each entry, or a `Damage` for a row that cannot be trusted."""
        group: list[Row] = []
        length, after_damage = 0, False
        for row in rows:
            is_dated = has_year(self.header, row)  # as most rows have, which answers two questions
            if not (row.problem or is_dated) and is_total(self.header, row):
                self.report.add(row.line, "left out a row of totals")
                continue
            problem = row.problem or self._check_cells(row, after_damage, not is_dated and is_shifted(self.header, row))
            after_damage = bool(problem) and (after_damage or bool(row.problem) or row.width > self.header.width)
            if group and not problem and continues_entry(self.header, row, group[0], group[-1]):
                self.report.add(row.line, "joined a row to the entry above it; if it is another work, give it a title")
            elif group:
                yield group
                group, length = [], 0
            if problem:
                yield self.report.make_damage(row.line, PastLimit(problem) if row.is_past_limit else problem)
                continue
            group.append(row)
            length += sum(map(len, row.cells.values()))
            self.report.source.check_length(length, group[0].line)
        yield from [group] if group else []

    def _check_cells(self, row: Row, after_damage: bool, shifted: bool) -> str:
        """Return why a row's cells cannot be matched to the columns, or "". Warns if they can, but in doubt."""
        width = self.header.width
        is_short = 0 < row.width < width
        is_long = row.width > 0 and max(row.cells) >= max(width, self.header_row.width)
        # After a damaged row, a short one may be the rest of it.
        if is_long or (is_short and (shifted or after_damage or row.width == 1 < width - 1)):
            return f"the header has {width} cells and this row {row.width}; check its delimiters and quotes"
        if is_short:
            self.report.add(row.line, "the row has fewer cells than the header; check that only its last are missing")
        elif shifted:
            self.report.add(row.line, "the row's cells seem to be in the wrong columns; check them")
        if row.unsaved:
            self.report.add(row.line, "a formula has no saved result; open the workbook in a spreadsheet, and save it")
        return ""


class _Remark(NamedTuple):
    """A warning about a row, for the `_Report`."""

    line: int
    message: str


def _build_entry(
    format: str, sheet: str, reader: CellReader, source: Source, number: int, rows: list[Row]
) -> list[Entry | Damage | _Remark]:
    """Return the entry of some rows, after any remarks on it."""
    line, header = rows[0].line, reader.header
    messages: list[str] = []
    cells = reader.read(rows, messages.append)
    entry_id, record = build_row_record(header, cells, messages.append)
    item_type = cell.text if "type" in header.keys and (cell := find_cell(cells, "type")) else ""
    columns = header.columns
    fields = tuple([(columns[index].name, text) for row in rows for index, text in row.cells.items()])
    entry = source.make_entry(entry_id, number, record, line, Original(format, item_type, entry_id, fields))
    if isinstance(entry, Damage):
        entry = _Report(source, sheet).make_damage(line, "the row has no values; fill it in or remove it")
    return [*(_Remark(line, message) for message in messages), entry] if messages else [entry]
