"""Splits CSV and other delimited text into rows, which table.py turns into entries."""

import csv
import math
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import compress, islice

from ecrf.formats.readers.source import Damage, Entry, Source, is_code_fence
from ecrf.formats.readers.table import HEADER_ROWS, Sheet, read_sheets
from ecrf.formats.readers.table_columns import count_keys, is_certain_header, may_be_header
from ecrf.formats.readers.table_rows import Row
from ecrf.limits import MAX_ENTRY_CHARACTERS, MAX_TABLE_COLUMNS

DELIMITERS = ",;\t|%"
_NO_DELIMITER = "\x1f"  # for a table of one column
_HEADER_LINES = 10  # of one header, whose names may be wrapped
_MAX_REREAD_LINES = 200  # the longest row while lines are reread; without a limit, rereading is quadratic
_QUOTE_PROBLEM = "a quoted cell is not closed properly; close it, and double each quotation mark inside it"


def read_csv(source: Source) -> Iterator[Entry | Damage]:
    """Yield an entry for each row of a delimited table."""
    return read_sheets(source, "csv", [Sheet("", read_rows(source, *_find_layout(source)))])


def has_certain_header(source: Source) -> bool:
    """Whether an early row names a column of titles and another known one, which no list of references does."""
    rows = islice(read_rows(source, *_find_layout(source)), HEADER_ROWS)
    return any(is_certain_header(row.cells.values()) for row in rows)


def _find_layout(source: Source) -> tuple[str, int]:
    """Return the delimiter and the number of cells of the row that has the most known names, among the first lines."""
    lines = [f"{line}\n" for line in islice(source.lines(), HEADER_ROWS)]
    best, layout = (False, 0, 0), (DELIMITERS[0], 1)
    for start, line in enumerate(lines):
        if best[0] and best[1] > 2 and 0 <= line.count(layout[0]) + 1 - layout[1] <= 1:  # a row under that header
            continue
        is_plain = not any(mark in line for mark in DELIMITERS)
        for delimiter in _NO_DELIMITER if is_plain else DELIMITERS:
            try:
                names = next(_parse_rows(lines[start : start + _HEADER_LINES], delimiter), [])
            except csv.Error:
                names = line.split(delimiter)
            if len(names) > MAX_TABLE_COLUMNS or not (is_plain or names[1:]):
                continue
            is_header = may_be_header(names)
            # Without any header, the widest split gives the names for the error.
            score = (is_header, count_keys(names), 0 if is_header else len(names))
            if score > best:
                best, layout = score, (delimiter, len(names))
    return layout


def _parse_rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def read_rows(source: Source, delimiter: str, width: int) -> Iterator[Row]:
    """Yield the rows. An unclosed quote costs only its own row, because the lines that it ran over are read again."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ENTRY_CHARACTERS))
    lines, line = source.lines(), 1
    to_reread: deque[str] = deque()

    def feed_lines(row_lines: list[str], max_lines: float) -> Iterator[str]:
        """Yield a row's first line, and add further ones for as long as they are asked for and the row may grow."""
        length = 0
        while True:
            yield row_lines[-1] + "\n"
            length += len(row_lines[-1]) + 1
            if len(row_lines) >= max_lines or length > MAX_ENTRY_CHARACTERS:
                return
            if (text := to_reread.popleft() if to_reread else next(lines, None)) is None:
                return
            row_lines.append(text)

    while True:
        max_lines = _MAX_REREAD_LINES if to_reread else math.inf
        if (first := to_reread.popleft() if to_reread else next(lines, None)) is None:
            return
        row_lines = [first]
        try:
            if '"' in first:
                cells = next(_parse_rows(feed_lines(row_lines, max_lines), delimiter))
            else:  # many times as fast
                cells = first.split(delimiter) if first else []
            if is_certain_header(cells):  # A file may hold several tables.
                width = len(cells)
            is_misquoted = len(row_lines) > 1 and not _fills(cells, width)
        except csv.Error:
            is_misquoted = True
        problem = ""
        if is_misquoted:
            to_reread.extendleft(reversed(row_lines[1:]))
            del row_lines[1:]
            # A file that quotes nothing may have a title that starts with a quotation mark. Tables with tabs are often
            # such files, so there even a lone mark is text.
            cells = first.split(delimiter)
            if not _fills(cells, width) or (delimiter != "\t" and any(cell.count('"') % 2 for cell in cells)):
                problem = _QUOTE_PROBLEM
            cells = list(map(_unquote, cells))
        if len(cells) > MAX_TABLE_COLUMNS:
            yield Row(
                line,
                {},
                0,
                f"the row has over {MAX_TABLE_COLUMNS:,} cells; check the file's line ends",
                is_past_limit=True,
            )
        elif not is_code_fence(first):
            texts = list(map(str.strip, cells))
            yield Row(line, dict(compress(enumerate(texts), texts)), len(cells), problem, len(row_lines))
        line += len(row_lines)


def _fills(cells: list[str], width: int) -> bool:
    """Whether there is a cell for each of `width` columns, and no text beyond them."""
    return len(cells) >= width and not any(cells[width:])


def _unquote(cell: str) -> str:
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
