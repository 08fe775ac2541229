"""Handles what other programs export, when it is given as a list of references.

A library is refused, since each of its lines would pass for a reference. A table with a column of printed references
is read by that column.
"""

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from ecrf.document.unsupported import make_library_error
from ecrf.errors import EcrfWarning, InputError
from ecrf.text.patterns import lazy

TABLE_EXTENSIONS = (".csv", ".tsv")
_DELIMITERS = ",;\t"
_HEAD_LINES = 50
_ENTRY_LINES = 20  # enough to tell an entry's format
_HEAD_CHARACTERS = 10_000  # of one line
_REFERENCE_WORDS = 7  # A line with a year and fewer words may be the date of an export.
_YEAR = lazy(r"\b(?:1[5-9]|20)\d\d")
# These two only spare other texts the import of the readers, which decide.
_ENTRY_START = lazy(
    r'\s*+(?:@[A-Za-z]++ ?[{(]|TY\s{0,4}-|PMID ?-|%[0A-Z]\s|(?:FN|PT|RT) [A-Z]|\[\s*+(?:\{|$)|\{\s*+(?:"|$))'
)
_TITLE_COLUMN = lazy(r"(?i:title|titel|titre|titolo|t[ií]tulo|tytuł|标题|题名)|\bT[I1]\b")


def refuse_export(lines: Iterator[str], name: str) -> Iterator[str]:
    """Return the same lines, or raise `InputError` if a library's entries or table start before any reference."""
    head: list[str] = []
    for line in islice(lines, _HEAD_LINES):
        head.append(line)
        if _ENTRY_START.match(line):
            head += islice(lines, _ENTRY_LINES)
            _refuse_library(head, name)
            break
        if _TITLE_COLUMN.search(line):
            _refuse_library(head, name)
        if _may_be_reference(line) and not line.startswith("%"):
            break
    return chain(head, lines)


def pick_references(lines: Iterator[str], name: str) -> tuple[Iterator[str], bool]:
    """Return the cells of a table's column of references, and True. If there is none, return the lines and False."""
    head = list(islice(lines, _HEAD_LINES))
    lines = chain(head, lines)
    for delimiter in _DELIMITERS:
        with suppress(csv.Error):
            rows = [row for row in _split_rows(iter(head), delimiter) if any(row)]
            if (found := _find_column(rows[:-1] if len(head) == _HEAD_LINES else rows)) is not None:
                return _read_column(_split_rows(lines, delimiter), *found, name), True
    return lines, False


def warn_of_markup(name: str) -> None:
    """Say that a file whose extension names a format is read as text, so that any markup ends up in the fields."""
    message = f"{name}: read as plain text, markup and all; give the text as it is printed"
    warnings.warn(message, EcrfWarning, stacklevel=1)


def _split_rows(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader((f"{line}\n" for line in lines), delimiter=delimiter)


def _find_column(rows: list[list[str]]) -> tuple[int, list[str] | None] | None:
    """Return the index of the only column that holds mostly references, and the header if there is one.

    Several columns need a header, since the references of a plain list may all have one semicolon too.
    """
    if len(set(map(len, rows))) != 1:
        return None
    has_header = not any(_YEAR.search(cell) or len(cell.split()) >= _REFERENCE_WORDS for cell in rows[0])
    if not has_header and len(rows[0]) > 1:
        return None
    columns = enumerate(zip(*rows[has_header:], strict=True))
    found = [index for index, cells in columns if 2 * sum(map(_may_be_reference, cells)) > len(cells)]
    return (found[0], rows[0] if has_header else None) if len(found) == 1 else None


def _read_column(rows: Iterator[list[str]], column: int, header: list[str] | None, name: str) -> Iterator[str]:
    """Yield a line for each row. A row that does not fit the columns is kept whole."""
    width = len(header) if header else 1
    try:
        for row in rows:
            text = "" if row == header else row[column] if len(row) == width else ", ".join(row)
            yield " ".join(text.split())
    except csv.Error:
        raise InputError(f"{name}: a quoted cell is not closed; close it, or save the file as plain text") from None


def _may_be_reference(text: str) -> bool:
    return _YEAR.search(text) is not None and len(text.split()) >= _REFERENCE_WORDS


def _refuse_library(head: list[str], name: str) -> None:
    from ecrf.formats.readers import detect_library

    text = "\n".join(line[:_HEAD_CHARACTERS] for line in head)
    if format := detect_library((io.BytesIO(text.encode("utf-8", "replace")), "text")):
        raise make_library_error(name, format)
